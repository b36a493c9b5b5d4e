// Growable arrays of any type. A zeroed array is empty and ready. The macros evaluate `array`
// more than once, and growth moves the items.
#pragma once

#include "base/memory.h"

#include <stdlib.h>

#define LZ_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

typedef LZ_ARRAY(uint32_t) lz_ids;

/// Makes room for `needed` items in all.
#define LZ_RESERVE(array, needed)                                                                  \
    ((array)->items =                                                                              \
         lz_array_reserve((array)->items, &(array)->capacity, (needed), sizeof *(array)->items))

/// Appends a value, which must not be read from the same array.
#define LZ_PUSH(array, ...)                                                                        \
    (LZ_RESERVE(array, (size_t)(array)->count + 1),                                                \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

/// Sets the count; items beyond the old count are zeroed.
#define LZ_RESIZE(array, size)                                                                     \
    ((array)->items = lz_array_resize((array)->items, &(array)->count, &(array)->capacity, (size), \
                                      sizeof *(array)->items))

/// Inserts a value before position `index`, keeping the order of the rest.
#define LZ_INSERT(array, index, ...)                                                               \
    do {                                                                                           \
        uint32_t insert_at = (index);                                                              \
        LZ_RESERVE(array, (size_t)(array)->count + 1);                                             \
        lz_array_open((array)->items, &(array)->count, insert_at, sizeof *(array)->items);         \
        (array)->items[insert_at] = (__VA_ARGS__);                                                 \
    } while (0)

/// Removes the item at `index`, keeping the order of the rest.
#define LZ_REMOVE(array, index)                                                                    \
    lz_array_remove((array)->items, &(array)->count, (index), sizeof *(array)->items)

#define LZ_LAST(array) ((array)->items[(array)->count - 1])

#define LZ_SORT(array, compare)                                                                    \
    lz_array_sort((array)->items, (array)->count, sizeof *(array)->items, (compare))

/// Releases the items and leaves the array empty and ready.
#define LZ_FREE(array)                                                                             \
    (free((array)->items), (array)->items = NULL, (array)->count = 0, (void)((array)->capacity = 0))

void *lz_array_grow(void *items, uint32_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));
void *lz_array_resize(void *items, uint32_t *count, uint32_t *capacity, size_t wanted, size_t size)
    __attribute__((returns_nonnull));
void lz_array_open(void *items, uint32_t *count, uint32_t index, size_t size);
void lz_array_remove(void *items, uint32_t *count, uint32_t index, size_t size);
void lz_array_sort(void *items, size_t count, size_t size,
                   int (*compare)(const void *, const void *));

static inline void *lz_array_reserve(void *items, uint32_t *capacity, size_t needed, size_t size)
{
    return items != NULL && needed <= *capacity ? items
                                                : lz_array_grow(items, capacity, needed, size);
}

/// Returns -1, 0 or 1, for comparison functions.
static inline int lz_order(int64_t left, int64_t right)
{
    return (left > right) - (left < right);
}

/// Orders two uint32_t, for sorting and searching.
int lz_ids_compare(const void *left, const void *right);

/// Returns the first position of `id`, or LZ_NONE.
uint32_t lz_ids_find(const lz_ids *ids, uint32_t id);

/// Sorts in rising order and drops repeats.
void lz_ids_sort_unique(lz_ids *ids);
