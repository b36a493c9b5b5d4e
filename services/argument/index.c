// Hash chains in the query's arena. Unlike a table that is cleared and reused, they cost a small
// query nothing after a large one.
#include "argument/search.h"

enum {
    FIRST_BUCKETS = 32
};

typedef struct pair_entry {
    delp_entry entry;
    uint64_t key;
    uint64_t payload[];
} pair_entry;

static void link_entry(delp_index *index, delp_entry *entry)
{
    entry->next = index->buckets[entry->hash & index->mask];
    index->buckets[entry->hash & index->mask] = entry;
}

static void grow(delp_search *search, delp_index *index)
{
    delp_index old = *index;
    uint32_t size = old.count > 0 ? (old.mask + 1) * 4 : FIRST_BUCKETS;
    index->buckets = lz_delp_allocate(search, size * sizeof *index->buckets);
    index->mask = size - 1;
    for (uint32_t i = 0; old.count > 0 && i <= old.mask; i++) {
        while (old.buckets[i] != NULL) {
            delp_entry *entry = old.buckets[i];
            old.buckets[i] = entry->next;
            link_entry(index, entry);
        }
    }
}

void lz_delp_insert(delp_search *search, delp_index *index, delp_entry *entry, uint32_t hash)
{
    if (index->count >= index->mask) {
        grow(search, index);
    }
    entry->hash = hash;
    entry->id = index->count++;
    link_entry(index, entry);
}

void *lz_delp_pair(delp_search *search, delp_index *index, uint32_t first, uint32_t second,
                   size_t size, bool *is_new)
{
    uint64_t key = lz_table_pair(first, second);
    uint32_t hash = (uint32_t)lz_hash_mix(key);
    for (delp_entry *entry = lz_delp_chain(index, hash); entry != NULL; entry = entry->next) {
        if (((pair_entry *)entry)->key == key) {
            *is_new = false;
            return ((pair_entry *)entry)->payload;
        }
    }
    pair_entry *pair = lz_delp_allocate(search, sizeof *pair + size);
    pair->key = key;
    lz_delp_insert(search, index, &pair->entry, hash);
    *is_new = true;
    return pair->payload;
}
