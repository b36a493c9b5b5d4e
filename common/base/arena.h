// Memory for things that die together. A zeroed arena is empty and ready.
#pragma once

#include "base/memory.h"

typedef struct lz_arena_block lz_arena_block;

typedef struct lz_arena {
    lz_arena_block *first;
    lz_arena_block *current; // Blocks after this one are spare.
    size_t used;             // Bytes taken from `current`.
} lz_arena;

typedef struct lz_arena_mark {
    lz_arena_block *block;
    size_t used;
} lz_arena_mark;

#define LZ_NEW(arena, type, count) ((type *)lz_arena_alloc((arena), sizeof(type) * (count)))

/// Returns zeroed bytes, aligned to 8, that never move.
void *lz_arena_alloc(lz_arena *arena, size_t size) __attribute__((returns_nonnull));

/// Copies `size` bytes; `bytes` may be NULL when there are none.
void *lz_arena_copy(lz_arena *arena, const void *bytes, size_t size)
    __attribute__((returns_nonnull));

/// Copies `length` bytes and adds a NUL.
char *lz_arena_string(lz_arena *arena, const char *text, size_t length)
    __attribute__((returns_nonnull));

lz_arena_mark lz_arena_save(const lz_arena *arena);

/// Takes back everything allocated since `mark`, keeping the blocks for reuse.
void lz_arena_restore(lz_arena *arena, lz_arena_mark mark);

/// Takes back everything, keeping the blocks for reuse.
void lz_arena_reset(lz_arena *arena);

void lz_arena_free(lz_arena *arena);
