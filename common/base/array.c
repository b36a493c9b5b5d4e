#include "base/array.h"

#include <assert.h>
#include <string.h>

enum {
    SHORT_LIST = 128 // Up to here, insertion sorts faster than qsort.
};

void *lz_array_grow(void *items, uint32_t *capacity, size_t needed, size_t size)
{
    assert(needed < UINT32_MAX);
    size_t grown = *capacity < 2 ? 2 : (size_t)*capacity * 2;
    if (grown < needed || grown >= UINT32_MAX) {
        grown = needed;
    }
    *capacity = (uint32_t)grown;
    return lz_realloc(items, grown * size);
}

void *lz_array_resize(void *items, uint32_t *count, uint32_t *capacity, size_t wanted, size_t size)
{
    char *bytes = lz_array_reserve(items, capacity, wanted, size);
    if (wanted > *count) {
        memset(bytes + *count * size, 0, (wanted - *count) * size);
    }
    *count = (uint32_t)wanted;
    return bytes;
}

void lz_array_open(void *items, uint32_t *count, uint32_t index, size_t size)
{
    assert(index <= *count);
    char *gap = (char *)items + index * size;
    memmove(gap + size, gap, (*count - index) * size);
    *count += 1;
}

void lz_array_remove(void *items, uint32_t *count, uint32_t index, size_t size)
{
    assert(index < *count);
    char *gap = (char *)items + index * size;
    *count -= 1;
    memmove(gap, gap + size, (*count - index) * size);
}

void lz_array_sort(void *items, size_t count, size_t size,
                   int (*compare)(const void *, const void *))
{
    if (count > 1) {
        qsort(items, count, size, compare);
    }
}

uint32_t lz_ids_find(const lz_ids *ids, uint32_t id)
{
    for (uint32_t i = 0; i < ids->count; i++) {
        if (ids->items[i] == id) {
            return i;
        }
    }
    return LZ_NONE;
}

int lz_ids_compare(const void *left, const void *right)
{
    return lz_order(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void sort_by_insertion(lz_ids *ids)
{
    for (uint32_t i = 1; i < ids->count; i++) {
        uint32_t moving = ids->items[i];
        uint32_t at = i;
        for (; at > 0 && ids->items[at - 1] > moving; at--) {
            ids->items[at] = ids->items[at - 1];
        }
        ids->items[at] = moving;
    }
}

void lz_ids_sort_unique(lz_ids *ids)
{
    if (ids->count > SHORT_LIST) {
        LZ_SORT(ids, lz_ids_compare);
    } else {
        sort_by_insertion(ids);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ids->count; i++) {
        if (kept == 0 || ids->items[kept - 1] != ids->items[i]) {
            ids->items[kept++] = ids->items[i];
        }
    }
    ids->count = kept;
}
