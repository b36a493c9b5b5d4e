// A file that is built into the program, by `lazzi_embed` in cmake/embed.cmake.
#pragma once

#include <stddef.h>

/// A list of them ends with a zeroed one.
typedef struct lz_embedded_file {
    const char *name;
    const char *text; // With a NUL after it.
    size_t length;
} lz_embedded_file;
