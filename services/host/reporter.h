// Writes a run's events out: as narration, and as a trace of JSON Lines. Nothing leaves until it is
// flushed, so the lines of a tick that does not finish can be dropped.
#pragma once

#include "bus/ensemble.h"
#include "host/trace_file.h"

#include <stdio.h>

typedef struct lz_reporter {
    const lz_production *production;
    FILE *narration; // Or NULL.
    lz_trace_file trace;
    lz_text narrated;
    lz_text traced;
    bool chronicles;   // Whether it gathers events for the recording,
    lz_text chronicle; // as the trace has them but without a large crowd's.
    bool reader_left;  // Whether the narration's pipe has been closed.
} lz_reporter;

/// Opens the trace as `lz_trace_file_open` does. Returns false after reporting.
bool lz_reporter_open(lz_reporter *reporter, const lz_production *production, FILE *narration,
                      const char *trace_path, bool carries_on, lz_diags *diags);

void lz_reporter_write(lz_reporter *reporter, uint32_t tick, const lz_event *event);

/// Likewise, for the trace alone.
void lz_reporter_trace(lz_reporter *reporter, uint32_t tick, const lz_event *event);

/// Returns false after reporting if the trace cannot be written.
bool lz_reporter_flush(lz_reporter *reporter, lz_diags *diags);

void lz_reporter_drop(lz_reporter *reporter);

void lz_reporter_close(lz_reporter *reporter);
