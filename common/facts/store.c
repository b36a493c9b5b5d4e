// The index lives in the same sorted pages as the facts: for each later argument there is a copy
// with that argument moved to the front, marked in the top bits of the head so that it sorts last.
#include "facts/store.h"

enum {
    TURN_SHIFT = 28,
    // In a snapshot, a fact starts with a word that has its head above these.
    ARITY_BITS = 3,
    DATED = 1 << ARITY_BITS,
    HEAD_SHIFT = ARITY_BITS + 1,
};

static lz_term turn(const lz_term *fact, uint32_t position)
{
    lz_term turned = *fact;
    turned.head |= position << TURN_SHIFT;
    turned.args[0] = fact->args[position];
    memcpy(turned.args + 1, fact->args, position * sizeof *fact->args);
    return turned;
}

static void turn_back(lz_term *term, uint32_t position)
{
    lz_value moved = term->args[0];
    term->head &= (1U << TURN_SHIFT) - 1;
    memmove(term->args, term->args + 1, position * sizeof *term->args);
    term->args[position] = moved;
}

// Few facts are negated, so they take the bits of predicates that are far away.
static uint64_t head_bit(uint32_t head)
{
    return (uint64_t)1 << (lz_relation_predicate(head) + (lz_relation_negated(head) ? 32 : 0)) % 64;
}

static bool may_hold(const lz_store *store, const lz_term *fact)
{
    return (store->heads & head_bit(fact->head)) != 0;
}

static uint32_t count_pages(const lz_store *store)
{
    return store->pages.count > 0 ? store->pages.count : 1;
}

static const lz_page *page_at(const lz_store *store, uint32_t index)
{
    return store->pages.count > 0 ? &store->pages.items[index] : &store->only;
}

// The first page that could hold `fact`.
static uint32_t page_for(const lz_store *store, const lz_term *fact)
{
    uint64_t lead = lz_lead_of(fact->head, fact->args[0]);
    uint32_t low = 0;
    for (uint32_t left = count_pages(store) - 1; left > 0; left /= 2) {
        const lz_page *page = &store->pages.items[low + left / 2];
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that a freed store has no pages.
        uint32_t before = page->fence < lead;
        if (page->fence == lead) {
            before = lz_page_compare(page, page->count - 1U, fact) < 0;
        }
        low += (left - left / 2) & -before;
    }
    if (store->pages.count > 0) {
        lz_page_prefetch(&store->pages.items[low]); // So that its search waits for memory once.
    }
    return low;
}

// Where a fact is, or would go.
typedef struct spot {
    uint32_t page;
    uint32_t position;
    bool taken;
} spot;

static spot spot_for(const lz_store *store, const lz_term *fact)
{
    uint32_t index = page_for(store, fact);
    const lz_page *page = page_at(store, index);
    uint32_t position = lz_page_position(page, fact);
    return (spot){index, position,
                  position < page->count && lz_page_compare(page, position, fact) == 0};
}

static lz_page *page_to_change(lz_store *store, spot at)
{
    return store->pages.count > 0 ? &store->pages.items[at.page] : &store->only;
}

static void split(lz_store *store, uint32_t index)
{
    if (store->pages.count == 0) {
        LZ_PUSH(&store->pages, store->only);
        store->only = (lz_page){0};
    }
    lz_page upper = lz_page_split(&store->pages.items[index]);
    LZ_INSERT(&store->pages, index + 1, upper);
}

static bool insert(lz_store *store, lz_entry entry)
{
    spot at = spot_for(store, &entry.fact);
    if (at.taken) {
        return false;
    }
    lz_page *page = page_to_change(store, at);
    lz_page_insert(page, at.position, &entry);
    store->heads |= head_bit(entry.fact.head);
    if (page->count == LZ_PAGE_MAX) {
        split(store, at.page);
    }
    return true;
}

static void drop_page(lz_store *store, uint32_t index)
{
    free(store->pages.items[index].rows);
    LZ_REMOVE(&store->pages, index);
    if (store->pages.count == 1) {
        store->only = store->pages.items[0];
        LZ_FREE(&store->pages); // NOLINT(clang-analyzer-unix.Malloc): it misses the NULL.
    }
}

// A large store keeps the bits of heads that have gone, which costs it only a search.
static void recount_heads(lz_store *store, uint32_t position, uint32_t head)
{
    const lz_page *page = &store->only;
    if ((position > 0 && *lz_page_row(page, position - 1) == head) ||
        (position < page->count && *lz_page_row(page, position) == head)) {
        return;
    }
    store->heads = 0;
    for (uint32_t i = 0; i < page->count; i++) {
        store->heads |= head_bit(*lz_page_row(page, i));
    }
}

static bool erase(lz_store *store, const lz_term *fact)
{
    spot at = spot_for(store, fact);
    if (!at.taken) {
        return false;
    }
    lz_page *page = page_to_change(store, at);
    lz_page_remove(page, at.position);
    if (store->pages.count == 0) {
        recount_heads(store, at.position, fact->head);
    } else if (page->count == 0) {
        drop_page(store, at.page);
    }
    return true;
}

bool lz_store_add(lz_store *store, const lz_term *fact, lz_provenance provenance)
{
    if (!insert(store, (lz_entry){*fact, provenance})) {
        return false;
    }
    for (uint32_t i = 1; store->indexed && i < LZ_ARITY_MAX && fact->args[i] != LZ_NOTHING; i++) {
        insert(store, (lz_entry){turn(fact, i), provenance});
    }
    store->count++;
    return true;
}

bool lz_store_remove(lz_store *store, const lz_term *fact)
{
    if (!may_hold(store, fact) || !erase(store, fact)) {
        return false;
    }
    for (uint32_t i = 1; store->indexed && i < LZ_ARITY_MAX && fact->args[i] != LZ_NOTHING; i++) {
        lz_term turned = turn(fact, i);
        erase(store, &turned);
    }
    store->count--;
    return true;
}

bool lz_store_has(const lz_store *store, const lz_term *fact)
{
    return may_hold(store, fact) && spot_for(store, fact).taken;
}

void lz_store_redate(lz_store *store, const lz_term *fact, lz_provenance provenance)
{
    for (uint32_t i = 0;
         i == 0 || (store->indexed && i < LZ_ARITY_MAX && fact->args[i] != LZ_NOTHING); i++) {
        lz_entry entry = {turn(fact, i), provenance};
        spot at = spot_for(store, &entry.fact);
        if (at.taken) {
            lz_page_replace(page_to_change(store, at), at.position, &entry);
        }
    }
}

void lz_walk_skip_to(lz_walk *walk, lz_value least)
{
    lz_term first = {.head = walk->wanted.head};
    for (uint32_t i = 0; i < LZ_ARITY_MAX; i++) {
        first.args[i] = i < walk->prefix    ? walk->wanted.args[i]
                        : i == walk->prefix ? least
                                            : LZ_NOTHING;
    }
    walk->page = page_for(walk->store, &first);
    walk->position = lz_page_position(page_at(walk->store, walk->page), &first);
}

lz_walk lz_store_walk_all(const lz_store *store)
{
    return (lz_walk){.store = store, .takes_all = true};
}

lz_walk lz_store_walk(const lz_store *store, const lz_term *wanted)
{
    lz_walk walk = {.store = store, .wanted = *wanted};
    for (uint32_t i = 1; store->indexed && walk.wanted.args[0] == LZ_NOTHING && i < LZ_ARITY_MAX;
         i++) {
        if (wanted->args[i] != LZ_NOTHING) {
            walk.wanted = turn(wanted, i);
            walk.turned = i;
        }
    }
    while (walk.prefix < LZ_ARITY_MAX && walk.wanted.args[walk.prefix] != LZ_NOTHING) {
        walk.prefix++;
    }
    if (may_hold(store, wanted)) {
        lz_walk_skip_to(&walk, LZ_NOTHING);
    } else {
        walk.page = LZ_NONE;
    }
    return walk;
}

static bool in_range(const lz_walk *walk, const lz_page *page, const uint32_t *row)
{
    if (row[0] != walk->wanted.head) {
        return walk->takes_all && row[0] >> TURN_SHIFT == 0;
    }
    for (uint32_t i = 0; i < walk->prefix; i++) {
        if (lz_page_argument(page, row, i) != walk->wanted.args[i]) {
            return false;
        }
    }
    return true;
}

static bool fits_the_rest(const lz_walk *walk, const lz_page *page, const uint32_t *row)
{
    for (uint32_t i = walk->prefix + 1; i < LZ_ARITY_MAX; i++) {
        lz_value wanted = walk->wanted.args[i];
        if (wanted != LZ_NOTHING && wanted != lz_page_argument(page, row, i)) {
            return false;
        }
    }
    return true;
}

bool lz_walk_next(lz_walk *walk)
{
    for (; walk->page < count_pages(walk->store); walk->page++, walk->position = 0) {
        const lz_page *page = page_at(walk->store, walk->page);
        while (walk->position < page->count) {
            const uint32_t *row = lz_page_row(page, walk->position);
            if (!in_range(walk, page, row)) {
                return false;
            }
            walk->position++;
            if (!fits_the_rest(walk, page, row)) {
                continue;
            }
            lz_page_read(page, row, &walk->entry);
            if (walk->turned > 0) {
                turn_back(&walk->entry.fact, walk->turned);
            }
            return true;
        }
    }
    return false;
}

void lz_store_add_all(lz_store *store, const lz_store *from)
{
    for (lz_walk walk = lz_store_walk_all(from); lz_walk_next(&walk);) {
        lz_store_add(store, &walk.entry.fact, walk.entry.provenance);
    }
}

// How a page is packed depends on its history, so each fact is written at its own width.
static void put_row(const lz_page *page, const uint32_t *row, lz_words *words)
{
    const uint32_t *provenance = row + 1 + page->arity;
    uint32_t provenance_words = page->stride - 1U - page->arity;
    uint32_t arity = page->arity;
    while (arity > 0 && row[arity] == LZ_NOTHING) {
        arity--;
    }
    uint32_t dated = 0;
    for (uint32_t i = 0; i < provenance_words; i++) {
        dated |= provenance[i];
    }
    uint32_t *next = words->items + words->count;
    *next++ = row[0] << HEAD_SHIFT | (dated != 0 ? DATED : 0) | arity;
    for (uint32_t i = 0; i < arity; i++) {
        *next++ = row[1 + i];
    }
    for (uint32_t i = 0; dated != 0 && i < provenance_words; i++) {
        *next++ = provenance[i];
    }
    words->count = (uint32_t)(next - words->items);
}

void lz_store_snapshot(const lz_store *store, lz_words *words)
{
    uint32_t left = store->count;
    lz_words_put(words, left);
    for (const lz_page *page = page_at(store, 0); left > 0; page++) {
        LZ_RESERVE(words, words->count + (size_t)page->count * page->stride);
        for (uint32_t i = 0; i < page->count && left > 0; i++, left--) {
            put_row(page, lz_page_row(page, i), words);
        }
    }
}

void lz_store_restore(lz_store *store, lz_reader *reader)
{
    lz_store_free(store);
    for (uint32_t left = lz_read_count(reader); left > 0 && !reader->failed; left--) {
        uint32_t shape = lz_read(reader);
        uint32_t arity = shape % DATED;
        lz_entry entry = {{shape >> HEAD_SHIFT}};
        reader->failed |= arity > LZ_ARITY_MAX;
        for (uint32_t i = 0; i < arity && i < LZ_ARITY_MAX; i++) {
            entry.fact.args[i] = lz_read(reader);
        }
        if ((shape & DATED) != 0) {
            lz_read_record(reader, &entry.provenance, sizeof entry.provenance);
        }
        lz_store_add(store, &entry.fact, entry.provenance);
    }
}

void lz_store_free(lz_store *store)
{
    free(store->only.rows);
    for (uint32_t i = 0; i < store->pages.count; i++) {
        free(store->pages.items[i].rows);
    }
    free(store->pages.items);
    *store = (lz_store){.indexed = store->indexed};
}
