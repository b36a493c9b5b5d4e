#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BLOCK = 4096,
    LARGEST_BLOCK = 1 << 20,
    ALIGNMENT = 8
};

struct lz_arena_block {
    lz_arena_block *next;
    size_t size;
    unsigned char bytes[];
};

static void advance(lz_arena *arena, size_t size)
{
    lz_arena_block **link = arena->current != NULL ? &arena->current->next : &arena->first;
    // A spare block that is too small goes, or the chain would grow with every reset.
    while (*link != NULL && (*link)->size < size) {
        lz_arena_block *small = *link;
        *link = small->next;
        free(small);
    }
    if (*link == NULL) {
        size_t usual = arena->current != NULL ? arena->current->size * 2 : FIRST_BLOCK;
        usual = usual < LARGEST_BLOCK ? usual : LARGEST_BLOCK;
        size_t room = size > usual ? size : usual;
        *link = lz_realloc(NULL, sizeof **link + room);
        (*link)->next = NULL;
        (*link)->size = room;
    }
    arena->current = *link;
    arena->used = 0;
}

void *lz_arena_alloc(lz_arena *arena, size_t size)
{
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (arena->current == NULL || size > arena->current->size - arena->used) {
        advance(arena, size);
    }
    unsigned char *bytes = arena->current->bytes + arena->used;
    arena->used += size;
    return memset(bytes, 0, size);
}

void *lz_arena_copy(lz_arena *arena, const void *bytes, size_t size)
{
    void *copy = lz_arena_alloc(arena, size);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

char *lz_arena_string(lz_arena *arena, const char *text, size_t length)
{
    char *copy = lz_arena_alloc(arena, length + 1);
    return length > 0 ? memcpy(copy, text, length) : copy;
}

lz_arena_mark lz_arena_save(const lz_arena *arena)
{
    return (lz_arena_mark){arena->current, arena->used};
}

void lz_arena_restore(lz_arena *arena, lz_arena_mark mark)
{
    arena->current = mark.block;
    arena->used = mark.used;
}

void lz_arena_reset(lz_arena *arena)
{
    lz_arena_restore(arena, (lz_arena_mark){0});
}

void lz_arena_free(lz_arena *arena)
{
    while (arena->first != NULL) {
        lz_arena_block *block = arena->first;
        arena->first = block->next;
        free(block);
    }
    *arena = (lz_arena){0};
}
