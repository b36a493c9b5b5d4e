// An exploration's findings, each with a command that shows it again.
#pragma once

#include "author/explore/expedition.h"

#include <jansson.h>

typedef struct lz_report {
    const lz_expedition *expedition;
    const char *config; // Quoted for a shell.
    const char *flags;  // What every command needs to play the same story, each after a space.
    const char *limit;  // Likewise, for those of `explore`.
} lz_report;

/// Lists up to `top` findings of each kind, and always the storylines of scenarios.
void lz_report_write(const lz_report *report, uint32_t top, lz_text *out);

/// The caller owns the result.
json_t *lz_report_describe(const lz_report *report);

/// Says where the parts that were sought are first used. Returns whether they are.
bool lz_report_write_search(const lz_report *report, lz_text *out);

/// The parts of that name, or at that `FILE:LINE`. The caller frees the list.
lz_ids lz_parts_named(const lz_parts *parts, const char *name);
