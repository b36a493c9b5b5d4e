// Sorted lists of pointers, and an index that keeps one for each key. Zeroed, both are ready.
#pragma once

#include "base/array.h"
#include "base/table.h"

#include <stdbool.h>

typedef struct lz_abl_entry {
    uint64_t order;
    void *item;
} lz_abl_entry;

/// In rising order. Entries of equal order lie by address, which must never decide anything.
typedef LZ_ARRAY(lz_abl_entry) lz_abl_list;

typedef struct lz_abl_index {
    lz_table positions;
    LZ_ARRAY(lz_abl_list) lists;
    lz_ids spare;
} lz_abl_index;

/// The position of the first entry that is not before this one.
uint32_t lz_abl_list_position(const lz_abl_list *list, uint64_t order, const void *item);

static inline void lz_abl_list_add(lz_abl_list *list, uint64_t order, void *item)
{
    if (list->count == 0 || LZ_LAST(list).order < order) {
        LZ_PUSH(list, (lz_abl_entry){order, item});
    } else {
        uint32_t position = lz_abl_list_position(list, order, item);
        LZ_INSERT(list, position, (lz_abl_entry){order, item});
    }
}

/// The entry must be there.
static inline void lz_abl_list_remove(lz_abl_list *list, uint64_t order, const void *item)
{
    if (LZ_LAST(list).item == item && LZ_LAST(list).order == order) {
        list->count--;
    } else {
        LZ_REMOVE(list, lz_abl_list_position(list, order, item));
    }
}

/// Returns an item of that order, or NULL.
void *lz_abl_list_find(const lz_abl_list *list, uint64_t order);

void lz_abl_index_add(lz_abl_index *index, uint64_t key, uint64_t order, void *item);
void lz_abl_index_remove(lz_abl_index *index, uint64_t key, uint64_t order, const void *item);

/// The key's list, valid until an entry is added or removed under that key.
lz_abl_list lz_abl_index_list(const lz_abl_index *index, uint64_t key);

/// The first item of the key's list, or NULL.
void *lz_abl_index_first(const lz_abl_index *index, uint64_t key);

void lz_abl_index_free(lz_abl_index *index);
