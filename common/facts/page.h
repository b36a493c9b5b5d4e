// A short sorted run of facts, packed into rows. A row is as wide as the widest fact that its page
// has held, and has a provenance only once some fact in the page has had one. For the store alone.
#pragma once

#include "facts/term.h"

#include <string.h>

enum {
    LZ_PAGE_MAX = 64
};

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

/// It is a record.
typedef struct lz_provenance {
    uint32_t origin; // An lz_origin.
    lz_value from;   // Who told it or acted, or LZ_NOTHING.
    uint32_t tick;
} lz_provenance;

typedef struct lz_entry {
    lz_term fact;
    lz_provenance provenance;
} lz_entry;

/// A zeroed page is empty and ready.
typedef struct lz_page {
    uint32_t *rows; // Each is a head, `arity` arguments, and perhaps a provenance.
    uint64_t fence; // The last fact's lead, so that a search among pages need not visit the rows.
    uint8_t count;
    uint8_t capacity;
    uint8_t arity;
    uint8_t stride; // Words in a row.
} lz_page;

/// The head and the first argument, which settle most comparisons.
static inline uint64_t lz_lead_of(uint32_t head, lz_value first)
{
    return (uint64_t)head << 32 | first;
}

static inline const uint32_t *lz_page_row(const lz_page *page, uint32_t position)
{
    return page->rows + (size_t)position * page->stride;
}

static inline lz_value lz_page_argument(const lz_page *page, const uint32_t *row, uint32_t index)
{
    return index < page->arity ? row[1 + index] : LZ_NOTHING;
}

static inline void lz_page_read(const lz_page *page, const uint32_t *row, lz_entry *entry)
{
    *entry = (lz_entry){{row[0], {row[1], row[2]}}};
    for (uint32_t i = 2; i < page->arity; i++) {
        entry->fact.args[i] = row[1 + i];
    }
    if (page->stride > 1 + page->arity) {
        memcpy(&entry->provenance, row + 1 + page->arity, sizeof entry->provenance);
    }
}

/// Like `lz_term_compare`, with the fact at `position` on the left.
static inline int lz_page_compare(const lz_page *page, uint32_t position, const lz_term *fact)
{
    const uint32_t *row = lz_page_row(page, position);
    if (row[0] != fact->head) {
        return row[0] < fact->head ? -1 : 1;
    }
    for (uint32_t i = 0; i < LZ_ARITY_MAX; i++) {
        lz_value own = lz_page_argument(page, row, i);
        if (own != fact->args[i]) {
            return own < fact->args[i] ? -1 : 1;
        }
    }
    return 0;
}

/// The position of the first fact that is not before `fact`.
uint32_t lz_page_position(const lz_page *page, const lz_term *fact);

/// The page must not be full.
void lz_page_insert(lz_page *page, uint32_t position, const lz_entry *entry);
void lz_page_replace(lz_page *page, uint32_t position, const lz_entry *entry);
void lz_page_remove(lz_page *page, uint32_t position);

/// Moves the upper half to a new page. Each half is then packed as tightly as its facts allow.
lz_page lz_page_split(lz_page *page);

/// Starts to load the rows into the processor's cache.
void lz_page_prefetch(const lz_page *page);
