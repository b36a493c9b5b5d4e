#include "tactics/runtime/index.h"

#include <assert.h>

uint32_t lz_abl_list_position(const lz_abl_list *list, uint64_t order, const void *item)
{
    uint32_t low = 0;
    uint32_t high = list->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const lz_abl_entry *entry = &list->items[middle];
        if (entry->order < order ||
            (entry->order == order && (uintptr_t)entry->item < (uintptr_t)item)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void *lz_abl_list_find(const lz_abl_list *list, uint64_t order)
{
    uint32_t position = 0;
    for (uint32_t left = list->count; left > 0; left /= 2) { // With no branch to mispredict.
        position += (left - left / 2) & -(uint32_t)(list->items[position + left / 2].order < order);
    }
    bool found = position < list->count && list->items[position].order == order;
    return found ? list->items[position].item : NULL;
}

void lz_abl_index_add(lz_abl_index *index, uint64_t key, uint64_t order, void *item)
{
    uint32_t position = lz_table_get(&index->positions, key);
    if (position == LZ_NONE) {
        if (index->spare.count > 0) {
            position = index->spare.items[--index->spare.count];
        } else {
            // Most keys never have a second entry.
            position = index->lists.count;
            LZ_PUSH(&index->lists, (lz_abl_list){lz_alloc(1, sizeof(lz_abl_entry)), 0, 1});
        }
        lz_table_put(&index->positions, key, position);
    }
    lz_abl_list_add(&index->lists.items[position], order, item);
}

void lz_abl_index_remove(lz_abl_index *index, uint64_t key, uint64_t order, const void *item)
{
    uint32_t position = lz_table_get(&index->positions, key);
    assert(position != LZ_NONE);
    lz_abl_list *list = &index->lists.items[position];
    lz_abl_list_remove(list, order, item);
    if (list->count == 0) {
        lz_table_remove(&index->positions, key);
        LZ_PUSH(&index->spare, position);
    }
}

lz_abl_list lz_abl_index_list(const lz_abl_index *index, uint64_t key)
{
    uint32_t position = lz_table_get(&index->positions, key);
    return position != LZ_NONE ? index->lists.items[position] : (lz_abl_list){0};
}

void *lz_abl_index_first(const lz_abl_index *index, uint64_t key)
{
    lz_abl_list list = lz_abl_index_list(index, key);
    return list.count > 0 ? list.items[0].item : NULL;
}

void lz_abl_index_free(lz_abl_index *index)
{
    for (uint32_t i = 0; i < index->lists.count; i++) {
        LZ_FREE(&index->lists.items[i]);
    }
    LZ_FREE(&index->lists);
    LZ_FREE(&index->spare);
    lz_table_free(&index->positions);
}
