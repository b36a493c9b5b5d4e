#include "base/symbols.h"

#include "base/hash.h"

#include <string.h>

static uint32_t *slot_of(const lz_symbols *symbols, const lz_symbol_entry *wanted)
{
    uint32_t mask = symbols->slots.count - 1;
    for (uint32_t at = wanted->hash & mask;; at = (at + 1) & mask) {
        uint32_t *slot = &symbols->slots.items[at];
        if (*slot == 0) {
            return slot;
        }
        const lz_symbol_entry *entry = &symbols->entries.items[*slot - 1];
        if (entry->hash == wanted->hash && entry->length == wanted->length &&
            (entry->length == 0 || memcmp(entry->bytes, wanted->bytes, entry->length) == 0)) {
            return slot;
        }
    }
}

static void grow(lz_symbols *symbols)
{
    uint32_t size = symbols->slots.count > 0 ? symbols->slots.count * 2 : 16;
    symbols->slots.count = 0;
    LZ_RESIZE(&symbols->slots, size);
    for (uint32_t i = 0; i < symbols->entries.count; i++) {
        *slot_of(symbols, &symbols->entries.items[i]) = i + 1;
    }
}

static lz_symbol_entry entry_for(const void *bytes, size_t length)
{
    return (lz_symbol_entry){bytes, (uint32_t)length, (uint32_t)lz_hash_bytes(bytes, length)};
}

lz_symbol lz_symbols_intern(lz_symbols *symbols, const void *bytes, size_t length)
{
    if (symbols->entries.count >= symbols->slots.count / 2) {
        grow(symbols);
    }
    lz_symbol_entry entry = entry_for(bytes, length);
    uint32_t *slot = slot_of(symbols, &entry);
    if (*slot == 0) {
        entry.bytes = lz_arena_string(&symbols->arena, bytes, length);
        LZ_PUSH(&symbols->entries, entry);
        *slot = symbols->entries.count;
    }
    return *slot - 1;
}

lz_symbol lz_symbols_find(const lz_symbols *symbols, const void *bytes, size_t length)
{
    lz_symbol_entry entry = entry_for(bytes, length);
    return symbols->entries.count > 0 ? *slot_of(symbols, &entry) - 1 : LZ_NONE;
}

void lz_symbols_clear(lz_symbols *symbols)
{
    symbols->entries.count = 0;
    symbols->slots.count = 0;
    lz_arena_reset(&symbols->arena);
}

void lz_symbols_free(lz_symbols *symbols)
{
    LZ_FREE(&symbols->entries);
    LZ_FREE(&symbols->slots);
    lz_arena_free(&symbols->arena);
}
