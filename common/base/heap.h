// A priority queue of 64-bit keys, the least first. A zeroed heap is empty and ready.
#pragma once

#include "base/array.h"

typedef LZ_ARRAY(uint64_t) lz_heap; // The least is `items[0]`.

void lz_heap_push(lz_heap *heap, uint64_t key);

/// Removes and returns the least key. The heap must not be empty.
uint64_t lz_heap_pop(lz_heap *heap);
