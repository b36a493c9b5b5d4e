// Tables as spreadsheets save them: cells between commas, semicolons or tabs, in quotes where
// needed.
#pragma once

#include "base/arena.h"
#include "base/diags.h"

typedef struct lz_cell {
    const char *text;
    lz_span span;
} lz_cell;

typedef struct lz_csv {
    const lz_source *source;
    uint32_t offset;
    char separator;
    bool is_padded;        // Whether the first row has a space after its first separator.
    LZ_ARRAY(lz_cell) row; // The one that was read last.
} lz_csv;

/// Takes the separator from the first row, or from a first line such as `sep=;`. Free `row` after.
lz_csv lz_csv_start(const lz_source *source);

/// Reads the next row that is not blank, with its text in `arena`. Returns false at the end, or
/// after reporting a quote that is never closed.
bool lz_csv_next(lz_csv *csv, lz_arena *arena, lz_diags *diags);

/// Appends a cell, with no separator. One that a spreadsheet would run as a formula gets an
/// apostrophe before it, which reading takes off.
void lz_csv_write(lz_text *out, const char *text);
