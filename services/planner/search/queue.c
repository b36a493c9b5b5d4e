#include "planner/search/queue.h"

static bool precedes(const lz_search_entry *left, const lz_search_entry *right)
{
    return left->key != right->key ? left->key < right->key : left->sequence < right->sequence;
}

void lz_search_queue_push(lz_search_queue *queue, int64_t key, uint32_t item, uint32_t detail)
{
    lz_search_entry entry = {key, queue->latest_first ? ~queue->added : queue->added, item, detail};
    queue->added++;
    LZ_RESERVE(&queue->heap, (size_t)queue->heap.count + 64);
    lz_search_entry *heap = queue->heap.items;
    uint32_t at = queue->heap.count++;
    for (; at > 0 && precedes(&entry, &heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = entry;
}

lz_search_entry lz_search_queue_pop(lz_search_queue *queue)
{
    lz_search_entry *heap = queue->heap.items;
    lz_search_entry least = heap[0];
    uint32_t count = --queue->heap.count;
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &heap[count])) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = heap[count];
    return least;
}
