// Heap allocation that never returns NULL. Inputs are bounded before they reach it, so running
// out of memory is not an error that a caller could handle: it aborts.
#pragma once

#include <stddef.h>
#include <stdint.h>

/// The id of nothing, wherever ids are dense indexes.
#define LZ_NONE UINT32_MAX

#define LZ_COUNT(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))
#define LZ_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/// Returns what a library has just allocated, unless that is NULL.
void *lz_allocated(void *block) __attribute__((returns_nonnull));

/// Returns `count` zeroed items. Release them with `free`.
void *lz_alloc(size_t count, size_t size) __attribute__((returns_nonnull));

/// Like `realloc`; the new part is not zeroed.
void *lz_realloc(void *block, size_t size) __attribute__((returns_nonnull));

/// Copies `length` bytes and adds a NUL. Release the copy with `free`.
char *lz_copy_bytes(const void *bytes, size_t length) __attribute__((returns_nonnull));

char *lz_copy_string(const char *string) __attribute__((returns_nonnull));

/// Starts to load the bytes into the processor's cache, ahead of their use. It never faults.
static inline void lz_prefetch(const void *bytes, size_t size)
{
    enum {
        CACHE_LINE = 64
    };
    const char *first = bytes;
    for (size_t offset = 0; offset < size; offset += CACHE_LINE) {
        __builtin_prefetch(first + offset);
    }
    if (size > 0) {
        __builtin_prefetch(first + size - 1);
    }
    __asm__ volatile(""); // Without it, GCC drops calls to a function that only prefetches.
}
