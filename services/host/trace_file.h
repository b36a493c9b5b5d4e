// The file of a trace. A run that carries on writes its last ticks again: what the file has already
// is compared, and only the rest is added, so no line is lost or repeated.
#pragma once

#include "base/diags.h"

typedef struct lz_trace_file {
    const char *path; // NULL if there is no trace. Borrowed.
    int descriptor;
    bool is_regular;
    int64_t offset;     // Where the next bytes belong.
    bool has_leftovers; // Whether it still has bytes of an earlier process, to compare or remove.
    int64_t found;      // Where those to compare end.
} lz_trace_file;

// Each of these returns false after reporting, and does nothing if there is no trace.

/// Empties the file, unless the run `carries_on`. `path` may be NULL.
bool lz_trace_file_open(lz_trace_file *self, const char *path, bool carries_on, lz_diags *diags);

bool lz_trace_file_write(lz_trace_file *self, const char *bytes, size_t length, lz_diags *diags);

/// Ends the comparing, and removes what the file has beyond the offset.
bool lz_trace_file_trim(lz_trace_file *self, lz_diags *diags);

void lz_trace_file_close(lz_trace_file *self);
