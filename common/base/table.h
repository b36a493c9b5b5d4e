// A hash table from 64-bit keys to ids. It only answers look-ups, so it never decides an order.
// A zeroed table is empty and ready.
#pragma once

#include "base/memory.h"

typedef struct lz_table_slot lz_table_slot;

typedef struct lz_table {
    lz_table_slot *slots;
    uint32_t count;
    uint32_t capacity;
} lz_table;

/// Returns the key's id, or LZ_NONE.
uint32_t lz_table_get(const lz_table *table, uint64_t key);

/// Starts to load the key's place into the processor's cache.
void lz_table_prefetch(const lz_table *table, uint64_t key);

/// Adds or replaces. `id` must not be LZ_NONE.
void lz_table_put(lz_table *table, uint64_t key, uint32_t id);

void lz_table_remove(lz_table *table, uint64_t key);

/// Empties the table in time proportional to its capacity, keeping the memory.
void lz_table_clear(lz_table *table);

void lz_table_free(lz_table *table);

static inline uint64_t lz_table_pair(uint32_t high, uint32_t low)
{
    return high * (UINT64_C(1) << 32) + low;
}
