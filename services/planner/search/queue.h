// A priority queue: the least key first, and among equal keys the earliest added.
// A zeroed queue is empty and ready.
#pragma once

#include "base/array.h"

#include <stdbool.h>

typedef struct lz_search_entry {
    int64_t key;
    uint32_t sequence;
    uint32_t item;
    uint32_t detail;
} lz_search_entry;

typedef struct lz_search_queue {
    LZ_ARRAY(lz_search_entry) heap;
    uint32_t added;
    bool latest_first; // Reverses the order of equal keys.
} lz_search_queue;

void lz_search_queue_push(lz_search_queue *queue, int64_t key, uint32_t item, uint32_t detail);

/// The queue must not be empty.
lz_search_entry lz_search_queue_pop(lz_search_queue *queue);
