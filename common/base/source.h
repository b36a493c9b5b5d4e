// The text of a file that a person wrote, in one clean form: UTF-8 with no byte-order mark, "\n"
// line ends and a final NUL. Every reader starts from this, so all accept the same files.
#pragma once

#include "base/array.h"

enum {
    LZ_SOURCE_MAX_BYTES = 16 << 20
};

typedef struct lz_diags lz_diags;

typedef struct lz_source {
    char *name;  // Its path, which may be any bytes.
    char *label; // The same as UTF-8, for messages and JSON.
    char *text;
    uint32_t length;
    lz_ids line_starts;
} lz_source;

/// A stretch of a source, which must outlive it.
typedef struct lz_span {
    const lz_source *source;
    uint32_t offset;
    uint32_t length;
} lz_span;

/// Makes a source from UTF-8, UTF-16 with a byte-order mark, or Windows-1252, with any line ends.
/// Copies its arguments. Returns NULL and adds the reason if the bytes are too many or not text.
lz_source *lz_source_create(const char *name, const void *bytes, size_t length, lz_diags *diags);

/// Reads a file with `lz_source_create`. Engines never call this: their callers do. An error about
/// the file as a whole is reported at `wanted_at` if that has a source.
lz_source *lz_source_read(const char *path, lz_span wanted_at, lz_diags *diags);

/// Frees the source and sets `*source` to NULL. Does nothing if it is NULL already.
void lz_source_destroy(lz_source **source);

/// Lines and columns count from 1. A column counts characters, not bytes.
uint32_t lz_span_line(lz_span span);
uint32_t lz_span_column(lz_span span);

static inline const char *lz_span_text(lz_span span)
{
    return span.source->text + span.offset;
}

/// The stretch from the start of `first` to the end of `last`.
static inline lz_span lz_span_join(lz_span first, lz_span last)
{
    uint32_t end = last.offset + last.length;
    return (lz_span){first.source, first.offset, end > first.offset ? end - first.offset : 0};
}
