// A set of facts, kept in the order of `lz_term_compare`. What a walk yields, and in what order,
// depends only on what is in the store and never on how it got there. A zeroed store is ready.
#pragma once

#include "facts/term.h"

/// How a character came by a belief.
typedef enum lz_origin {
    LZ_ORIGIN_STORY,
    LZ_ORIGIN_SELF, // Its own state, or the effect of its own act.
    LZ_ORIGIN_SEEN,
    LZ_ORIGIN_TOLD,
    LZ_ORIGIN_EVENT,   // An update rule.
    LZ_ORIGIN_FAILURE, // An act of its own failed for this reason.
    LZ_ORIGIN_ASSUMED, // It took the place of a belief that lapsed.
} lz_origin;

typedef struct lz_provenance {
    uint32_t origin; // An lz_origin.
    lz_value from;   // Who told it or acted, or LZ_NOTHING.
    uint32_t tick;
} lz_provenance;

typedef struct lz_entry {
    lz_term fact;
    lz_provenance provenance;
} lz_entry;

typedef struct lz_page {
    lz_entry *items;
    uint32_t count;
    uint32_t capacity;
    uint64_t fence; // The last fact's head and first argument, so that a search need not visit it.
} lz_page;

typedef struct lz_store {
    LZ_ARRAY(lz_page) pages; // None is empty.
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
    uint32_t page;
    uint32_t position;
    lz_entry entry; // The fact that `lz_walk_next` found.
} lz_walk;

/// Returns false, and keeps the older provenance, if the fact was there already.
bool lz_store_add(lz_store *store, const lz_term *fact, lz_provenance provenance);

/// Returns whether the fact was there.
bool lz_store_remove(lz_store *store, const lz_term *fact);

/// Returns the entry, valid until the store changes, or NULL.
const lz_entry *lz_store_find(const lz_store *store, const lz_term *fact);

/// Starts a walk over the facts that fit `wanted`, where LZ_NOTHING matches anything.
lz_walk lz_store_walk(const lz_store *store, const lz_term *wanted);

/// Moves a new walk on to the first fact whose first open argument is `least` or later.
void lz_walk_skip_to(lz_walk *walk, lz_value least);

bool lz_walk_next(lz_walk *walk);

/// Starts to load a small store into the processor's cache, ahead of several look-ups in it.
void lz_store_prefetch(const lz_store *store);

/// Adds every fact of `from`.
void lz_store_add_all(lz_store *store, const lz_store *from);

void lz_store_snapshot(const lz_store *store, lz_words *words);

/// Replaces the content.
void lz_store_restore(lz_store *store, lz_reader *reader);

/// Leaves the store empty and ready.
void lz_store_free(lz_store *store);
