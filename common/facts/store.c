// The index lives in the same sorted pages as the facts: for each later argument there is a copy
// with that argument moved to the front, marked in the top bits of the head so that it sorts last.
#include "facts/store.h"

#include <string.h>

enum {
    PAGE_MAX = 64,
    TURN_SHIFT = 28,
    PREFETCHED_PAGES = 2,
    CACHE_LINE = 64,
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

static uint64_t lead_of(const lz_term *fact)
{
    return (uint64_t)fact->head << 32 | fact->args[0];
}

static void mend_fence(lz_page *page)
{
    page->fence = lead_of(&LZ_LAST(page).fact);
}

static void prefetch(const lz_page *page)
{
    for (size_t offset = 0; offset < page->count * sizeof *page->items; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)page->items + offset);
    }
}

void lz_store_prefetch(const lz_store *store)
{
    for (uint32_t i = 0; i < store->pages.count && i < PREFETCHED_PAGES; i++) {
        prefetch(&store->pages.items[i]);
    }
}

// The first page that could hold `fact`. The store must have a page.
static uint32_t page_for(const lz_store *store, const lz_term *fact)
{
    uint32_t low = 0;
    uint32_t high = store->pages.count - 1;
    uint64_t lead = lead_of(fact);
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const lz_page *page = &store->pages.items[middle];
        if (page->fence != lead ? page->fence < lead
                                : lz_term_compare(&LZ_LAST(page).fact, fact) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static uint32_t position_for(const lz_page *page, const lz_term *fact)
{
    uint32_t low = 0;
    uint32_t high = page->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (lz_term_compare(&page->items[middle].fact, fact) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool holds_at(const lz_page *page, uint32_t position, const lz_term *fact)
{
    return position < page->count && lz_term_equal(&page->items[position].fact, fact);
}

// Facts that arrive in order never come back to the lower half, so it gives up its spare room.
static void split(lz_store *store, uint32_t index)
{
    lz_page upper = {0};
    LZ_RESIZE(&upper, PAGE_MAX / 2);
    lz_page *lower = &store->pages.items[index];
    lower->count -= upper.count;
    memcpy(upper.items, lower->items + lower->count, upper.count * sizeof *upper.items);
    lower->capacity = lower->count;
    lower->items = lz_realloc(lower->items, lower->count * sizeof *lower->items);
    mend_fence(lower);
    mend_fence(&upper);
    LZ_INSERT(&store->pages, index + 1, upper);
}

static bool insert(lz_store *store, lz_entry entry)
{
    if (store->pages.count == 0) {
        LZ_PUSH(&store->pages, (lz_page){0});
    }
    uint32_t index = page_for(store, &entry.fact);
    lz_page *page = &store->pages.items[index];
    uint32_t position = position_for(page, &entry.fact);
    if (holds_at(page, position, &entry.fact)) {
        return false;
    }
    LZ_INSERT(page, position, entry);
    mend_fence(page);
    if (page->count == PAGE_MAX) {
        split(store, index);
    }
    return true;
}

static bool erase(lz_store *store, const lz_term *fact)
{
    if (store->pages.count == 0) {
        return false;
    }
    uint32_t index = page_for(store, fact);
    lz_page *page = &store->pages.items[index];
    uint32_t position = position_for(page, fact);
    if (!holds_at(page, position, fact)) {
        return false;
    }
    LZ_REMOVE(page, position);
    if (page->count == 0) {
        LZ_FREE(page);
        LZ_REMOVE(&store->pages, index);
    } else {
        mend_fence(page);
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
    lz_term gone = *fact; // The caller's may lie in a page.
    if (!erase(store, &gone)) {
        return false;
    }
    for (uint32_t i = 1; store->indexed && i < LZ_ARITY_MAX && gone.args[i] != LZ_NOTHING; i++) {
        lz_term turned = turn(&gone, i);
        erase(store, &turned);
    }
    store->count--;
    return true;
}

const lz_entry *lz_store_find(const lz_store *store, const lz_term *fact)
{
    if (store->pages.count == 0) {
        return NULL;
    }
    const lz_page *page = &store->pages.items[page_for(store, fact)];
    uint32_t position = position_for(page, fact);
    return holds_at(page, position, fact) ? &page->items[position] : NULL;
}

void lz_walk_skip_to(lz_walk *walk, lz_value least)
{
    lz_term first = {.head = walk->wanted.head};
    memcpy(first.args, walk->wanted.args, walk->prefix * sizeof *first.args);
    if (walk->prefix < LZ_ARITY_MAX) {
        first.args[walk->prefix] = least;
    }
    if (walk->store->pages.count > 0) {
        walk->page = page_for(walk->store, &first);
        walk->position = position_for(&walk->store->pages.items[walk->page], &first);
    }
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
    lz_walk_skip_to(&walk, LZ_NOTHING);
    return walk;
}

static bool in_range(const lz_walk *walk, const lz_term *fact)
{
    for (uint32_t i = 0; i < walk->prefix; i++) {
        if (fact->args[i] != walk->wanted.args[i]) {
            return false;
        }
    }
    return fact->head == walk->wanted.head;
}

bool lz_walk_next(lz_walk *walk)
{
    for (; walk->page < walk->store->pages.count; walk->page++, walk->position = 0) {
        const lz_page *page = &walk->store->pages.items[walk->page];
        while (walk->position < page->count) {
            const lz_entry *entry = &page->items[walk->position];
            if (!in_range(walk, &entry->fact)) {
                return false;
            }
            walk->position++;
            if (lz_term_fits(&entry->fact, &walk->wanted)) {
                walk->entry = *entry;
                turn_back(&walk->entry.fact, walk->turned);
                return true;
            }
        }
    }
    return false;
}

void lz_store_add_all(lz_store *store, const lz_store *from)
{
    uint32_t left = from->count;
    for (const lz_page *page = from->pages.items; left > 0; page++) {
        for (uint32_t i = 0; i < page->count && left > 0; i++, left--) {
            lz_store_add(store, &page->items[i].fact, page->items[i].provenance);
        }
    }
}

void lz_store_snapshot(const lz_store *store, lz_words *words)
{
    uint32_t left = store->count;
    lz_words_put(words, left);
    for (const lz_page *page = store->pages.items; left > 0; page++) {
        uint32_t taken = page->count < left ? page->count : left;
        lz_words_put_record(words, page->items, taken * sizeof *page->items);
        left -= taken;
    }
}

void lz_store_restore(lz_store *store, lz_reader *reader)
{
    lz_store_free(store);
    for (uint32_t left = lz_read_count(reader); left > 0; left--) {
        lz_entry entry;
        lz_read_record(reader, &entry, sizeof entry);
        lz_store_add(store, &entry.fact, entry.provenance);
    }
}

void lz_store_free(lz_store *store)
{
    for (uint32_t i = 0; i < store->pages.count; i++) {
        LZ_FREE(&store->pages.items[i]);
    }
    LZ_FREE(&store->pages);
    store->count = 0;
}
