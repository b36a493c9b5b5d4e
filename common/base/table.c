#include "base/table.h"

#include "base/hash.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct lz_table_slot {
    uint64_t key;
    uint32_t id_plus_one; // 0 marks a free slot.
};

static uint32_t home_of(const lz_table *table, uint64_t key)
{
    return (uint32_t)lz_hash_mix(key) & (table->capacity - 1);
}

static uint32_t position_of(const lz_table *table, uint64_t key)
{
    uint32_t at = home_of(table, key);
    while (table->slots[at].id_plus_one != 0 && table->slots[at].key != key) {
        at = (at + 1) & (table->capacity - 1);
    }
    return at;
}

static void grow(lz_table *table)
{
    lz_table old = *table;
    table->capacity = old.capacity > 0 ? old.capacity * 2 : 8;
    table->slots = lz_alloc(table->capacity, sizeof *table->slots);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].id_plus_one != 0) {
            table->slots[position_of(table, old.slots[i].key)] = old.slots[i];
        }
    }
    free(old.slots);
}

uint32_t lz_table_get(const lz_table *table, uint64_t key)
{
    return table->count > 0 ? table->slots[position_of(table, key)].id_plus_one - 1 : LZ_NONE;
}

void lz_table_prefetch(const lz_table *table, uint64_t key)
{
    if (table->capacity > 0) {
        lz_prefetch(&table->slots[home_of(table, key)], 2 * sizeof *table->slots);
    }
}

void lz_table_put(lz_table *table, uint64_t key, uint32_t id)
{
    assert(id != LZ_NONE);
    if (table->count >= table->capacity / 2) {
        grow(table);
    }
    lz_table_slot *slot = &table->slots[position_of(table, key)];
    table->count += slot->id_plus_one == 0;
    *slot = (lz_table_slot){key, id + 1};
}

void lz_table_remove(lz_table *table, uint64_t key)
{
    if (lz_table_get(table, key) == LZ_NONE) {
        return;
    }
    // Later entries of the run move back into the gap, so no tombstones are needed.
    uint32_t mask = table->capacity - 1;
    uint32_t gap = position_of(table, key);
    for (uint32_t at = (gap + 1) & mask; table->slots[at].id_plus_one != 0; at = (at + 1) & mask) {
        uint32_t home = home_of(table, table->slots[at].key);
        if (((at - home) & mask) >= ((at - gap) & mask)) {
            table->slots[gap] = table->slots[at];
            gap = at;
        }
    }
    table->slots[gap].id_plus_one = 0;
    table->count--;
}

void lz_table_clear(lz_table *table)
{
    if (table->count > 0) {
        memset(table->slots, 0, table->capacity * sizeof *table->slots);
        table->count = 0;
    }
}

void lz_table_free(lz_table *table)
{
    free(table->slots);
    *table = (lz_table){0};
}
