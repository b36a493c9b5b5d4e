// Writes a run's events out: as narration, and as a trace of JSON Lines.
#pragma once

#include "bus/ensemble.h"

#include <stdio.h>

typedef struct lz_reporter {
    const lz_production *production;
    FILE *narration; // Either may be NULL.
    FILE *trace;
    const char *trace_path;
    lz_text lines;
    bool reader_left; // Whether the narration's pipe has been closed.
} lz_reporter;

/// Opens the trace unless `trace_path` is NULL. Returns false after reporting.
bool lz_reporter_open(lz_reporter *reporter, const lz_production *production, FILE *narration,
                      const char *trace_path, lz_diags *diags);

void lz_reporter_write(lz_reporter *reporter, uint32_t tick, const lz_event *event);

/// Returns false after reporting if the trace cannot be written.
bool lz_reporter_flush(lz_reporter *reporter, lz_diags *diags);

void lz_reporter_close(lz_reporter *reporter);
