// Errors and warnings about input, collected so that an author sees every mistake in one run.
// A zeroed list is empty and ready. It copies what it is given, so it may outlive the sources.
#pragma once

#include "base/source.h"
#include "base/text.h"

#include <stdbool.h>

/// Errors past this many are counted and not kept, and likewise warnings.
enum {
    LZ_DIAGS_MAX = 100
};

typedef struct lz_diag {
    bool is_error;
    char *file; // NULL when the problem has no place.
    uint32_t line;
    uint32_t column;
    uint32_t width; // How many characters of that line it is about.
    char *message;
    char *excerpt;   // The line, or the part of a long one round the column. NULL with no place.
    uint32_t indent; // How many characters of the excerpt come before the column.
} lz_diag;

struct lz_diags {
    LZ_ARRAY(lz_diag) list;
    uint32_t errors;
    uint32_t warnings;
};

/// Say what was found and what would work. `span` may be zeroed for a problem with no place.
void lz_diags_error(lz_diags *diags, lz_span span, const char *format, ...) LZ_PRINTF(3, 4);
void lz_diags_warning(lz_diags *diags, lz_span span, const char *format, ...) LZ_PRINTF(3, 4);
void lz_diags_add(lz_diags *diags, bool is_error, lz_span span, const char *format,
                  va_list arguments) LZ_PRINTF(4, 0);

/// True once there are so many errors that a reader should stop.
bool lz_diags_full(const lz_diags *diags);

void lz_diags_remove(lz_diags *diags, uint32_t index);

/// Orders the entries by place and drops repeats, for a reader that makes several passes.
void lz_diags_tidy(lz_diags *diags);

/// Adds one `file:line:column: error: message` line for each entry.
void lz_diags_format(const lz_diags *diags, lz_text *out);

/// The same, with each entry's source line and a caret beneath it.
void lz_diags_show(const lz_diags *diags, lz_text *out);

void lz_diags_free(lz_diags *diags);
