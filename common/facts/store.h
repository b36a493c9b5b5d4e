// A set of facts, kept in the order of `lz_term_compare`. What a walk yields, and in what order,
// depends only on what is in the store and never on how it got there. A zeroed store is ready.
#pragma once

#include "facts/page.h"

typedef struct lz_store {
    lz_page only;            // Holds all the facts for as long as they fit.
    LZ_ARRAY(lz_page) pages; // After that: at least two, of which none is empty.
    uint64_t heads;          // A bit for each head that may be present, which several heads share.
    uint32_t count;
    /// Set while the store is empty, to also find facts quickly by an argument other than the
    /// first. It pays for large stores; one character's beliefs do not need it.
    bool indexed;
} lz_store;

/// A walk over matching facts. Any change to the store ends it.
typedef struct lz_walk {
    const lz_store *store;
    lz_term wanted;
    uint32_t turned; // Which argument the index has moved to the front, or 0.
    uint32_t prefix; // How many leading arguments are given.
    bool takes_all;
    uint32_t page;
    uint32_t position;
    lz_entry entry; // The fact that `lz_walk_next` found.
} lz_walk;

/// Returns false, and keeps the older provenance, if the fact was there already.
bool lz_store_add(lz_store *store, const lz_term *fact, lz_provenance provenance);

/// Returns whether the fact was there.
bool lz_store_remove(lz_store *store, const lz_term *fact);

bool lz_store_has(const lz_store *store, const lz_term *fact);

/// Changes the provenance of a fact. Does nothing if the fact is not there.
void lz_store_redate(lz_store *store, const lz_term *fact, lz_provenance provenance);

/// Starts a walk over every fact.
lz_walk lz_store_walk_all(const lz_store *store);

/// Starts a walk over the facts that fit `wanted`, where LZ_NOTHING matches anything.
lz_walk lz_store_walk(const lz_store *store, const lz_term *wanted);

/// Moves a new walk on to the first fact whose first open argument is `least` or later.
void lz_walk_skip_to(lz_walk *walk, lz_value least);

bool lz_walk_next(lz_walk *walk);

/// Starts to load a small store into the processor's cache, ahead of several look-ups in it.
static inline void lz_store_prefetch(const lz_store *store)
{
    lz_page_prefetch(&store->only);
}

/// Adds every fact of `from`.
void lz_store_add_all(lz_store *store, const lz_store *from);

void lz_store_snapshot(const lz_store *store, lz_words *words);

/// Replaces the content.
void lz_store_restore(lz_store *store, lz_reader *reader);

/// Leaves the store empty and ready.
void lz_store_free(lz_store *store);
