#include "base/heap.h"

void lz_heap_push(lz_heap *heap, uint64_t key)
{
    LZ_PUSH(heap, key);
    uint32_t at = heap->count - 1;
    for (; at > 0 && heap->items[(at - 1) / 2] > key; at = (at - 1) / 2) {
        heap->items[at] = heap->items[(at - 1) / 2];
    }
    heap->items[at] = key;
}

uint64_t lz_heap_pop(lz_heap *heap)
{
    uint64_t least = heap->items[0];
    uint64_t last = heap->items[--heap->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < heap->count; child = 2 * at + 1) {
        child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
        if (last <= heap->items[child]) {
            break;
        }
        heap->items[at] = heap->items[child];
        at = child;
    }
    heap->items[at] = last;
    return least;
}
