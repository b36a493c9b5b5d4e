// The bytes of a save: a sealed map of named parts. docs/saves.md describes the layout.
#pragma once

#include "wire/loading.h"

enum {
    LZ_SAVE_FORMAT = 1, // The newest that this build reads, and the one that it writes.
    LZ_SAVE_MAX_BYTES = 2000 << 20,
};

/// Appends the save that holds the parts.
void lz_blob_seal(const lz_saving *saving, lz_text *save);

/// Lists the parts of bytes that may hold anything, into zeroed `parts`. Returns false after
/// appending what is wrong, as in "is cut short". Free the parts either way.
bool lz_blob_open(const void *bytes, size_t length, lz_save_parts *parts, lz_text *problem);

/// Seals a save anew without one of its parts. Bytes that are not a sound save stay as they are.
void lz_blob_drop_part(lz_text *save, const char *part);

/// Whether these first bytes are of a save that may be longer.
bool lz_blob_may_go_on(const void *bytes, size_t length);

void lz_blob_free(lz_save_parts *parts);
