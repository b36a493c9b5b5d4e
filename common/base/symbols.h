// Gives each distinct string of bytes a dense number, in order of first appearance. It serves for
// names, and for any other key that needs an id, such as a tuple of ids or a cached request.
// A zeroed set is empty and ready.
#pragma once

#include "base/arena.h"
#include "base/array.h"

typedef uint32_t lz_symbol;

typedef struct lz_symbol_entry {
    const char *bytes;
    uint32_t length;
    uint32_t hash;
} lz_symbol_entry;

typedef struct lz_symbols {
    LZ_ARRAY(lz_symbol_entry) entries;
    lz_ids slots; // Each holds a symbol plus one, or 0.
    lz_arena arena;
} lz_symbols;

/// Returns the symbol for these bytes, copying them if they are new.
lz_symbol lz_symbols_intern(lz_symbols *symbols, const void *bytes, size_t length);

/// Returns the symbol for these bytes, or LZ_NONE.
lz_symbol lz_symbols_find(const lz_symbols *symbols, const void *bytes, size_t length);

/// The symbol's bytes, followed by a NUL and aligned to 8. They stay put until the set is cleared.
static inline const char *lz_symbols_name(const lz_symbols *symbols, lz_symbol symbol)
{
    return symbols->entries.items[symbol].bytes;
}

static inline uint32_t lz_symbols_length(const lz_symbols *symbols, lz_symbol symbol)
{
    return symbols->entries.items[symbol].length;
}

static inline uint32_t lz_symbols_count(const lz_symbols *symbols)
{
    return symbols->entries.count;
}

/// Forgets every symbol, keeping the memory.
void lz_symbols_clear(lz_symbols *symbols);

void lz_symbols_free(lz_symbols *symbols);
