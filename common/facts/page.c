#include "facts/page.h"

enum {
    ARITY_MIN = 2, // A search reads this many arguments of every row.
    PROVENANCE_WORDS = sizeof(lz_provenance) / sizeof(uint32_t),
    SPARE_ROWS = 4, // Most stores are one character's, so a page grows by little.
};

static bool is_dated(const lz_page *page)
{
    return page->stride > 1 + page->arity;
}

// Makes the shape of the page's rows, but not the rows, wide enough for the entry.
static void widen(lz_page *shape, const lz_entry *entry)
{
    bool dated = is_dated(shape) ||
                 memcmp(&entry->provenance, &(lz_provenance){0}, sizeof entry->provenance) != 0;
    uint32_t least = shape->arity > ARITY_MIN ? shape->arity : ARITY_MIN;
    uint32_t arity = LZ_ARITY_MAX;
    while (arity > least && entry->fact.args[arity - 1] == LZ_NOTHING) {
        arity--;
    }
    shape->arity = (uint8_t)arity;
    shape->stride = (uint8_t)(1 + arity + (dated ? PROVENANCE_WORDS : 0));
}

static void write_row(lz_page *page, uint32_t position, const lz_entry *entry)
{
    uint32_t *row = page->rows + (size_t)position * page->stride;
    row[0] = entry->fact.head;
    for (uint32_t i = 0; i < page->arity; i++) {
        row[1 + i] = entry->fact.args[i];
    }
    if (is_dated(page)) {
        memcpy(row + 1 + page->arity, &entry->provenance, sizeof entry->provenance);
    }
}

static void mend_fence(lz_page *page)
{
    if (page->count > 0) {
        const uint32_t *last = lz_page_row(page, page->count - 1U);
        page->fence = lz_lead_of(last[0], last[1]);
    }
}

// Gives `shape` rows of its own, which are copies of those of `from`, starting at `first`.
static lz_page repack(lz_page shape, const lz_page *from, uint32_t first)
{
    shape.rows = lz_realloc(NULL, (size_t)shape.capacity * shape.stride * sizeof *shape.rows);
    for (uint32_t i = 0; i < shape.count; i++) {
        lz_entry entry;
        lz_page_read(from, lz_page_row(from, first + i), &entry);
        write_row(&shape, i, &entry);
    }
    mend_fence(&shape);
    return shape;
}

static void make_room(lz_page *page, const lz_entry *entry, uint32_t count)
{
    lz_page shape = *page;
    widen(&shape, entry);
    if (count > page->capacity) {
        shape.capacity = (uint8_t)(page->capacity + SPARE_ROWS);
    }
    if (shape.stride != page->stride) {
        shape = repack(shape, page, 0);
        free(page->rows);
        *page = shape;
    } else if (shape.capacity != page->capacity) {
        page->capacity = shape.capacity;
        page->rows =
            lz_realloc(page->rows, (size_t)page->capacity * page->stride * sizeof(uint32_t));
    }
}

// The halving has no branch to mispredict. It leaves only longer facts to step over.
uint32_t lz_page_position(const lz_page *page, const lz_term *fact)
{
    uint64_t lead = lz_lead_of(fact->head, fact->args[0]);
    uint32_t low = 0;
    for (uint32_t left = page->count; left > 0; left /= 2) {
        const uint32_t *row = lz_page_row(page, low + left / 2);
        uint64_t own = lz_lead_of(row[0], row[1]);
        uint32_t before =
            (uint32_t)(own < lead) | ((uint32_t)(own == lead) & (row[2] < fact->args[1]));
        low += (left - left / 2) & -before;
    }
    bool is_long = (fact->args[2] | fact->args[3] | fact->args[4] | fact->args[5]) != LZ_NOTHING;
    while (is_long && low < page->count && lz_page_compare(page, low, fact) < 0) {
        low++;
    }
    return low;
}

void lz_page_insert(lz_page *page, uint32_t position, const lz_entry *entry)
{
    make_room(page, entry, page->count + 1U);
    uint32_t *gap = page->rows + (size_t)position * page->stride;
    memmove(gap + page->stride, gap, (size_t)(page->count - position) * page->stride * sizeof *gap);
    page->count++;
    write_row(page, position, entry);
    mend_fence(page);
}

void lz_page_replace(lz_page *page, uint32_t position, const lz_entry *entry)
{
    make_room(page, entry, page->count);
    write_row(page, position, entry);
}

void lz_page_remove(lz_page *page, uint32_t position)
{
    uint32_t *gap = page->rows + (size_t)position * page->stride;
    page->count--;
    memmove(gap, gap + page->stride, (size_t)(page->count - position) * page->stride * sizeof *gap);
    mend_fence(page);
}

static lz_page cut(const lz_page *page, uint32_t first, uint32_t count)
{
    lz_page shape = {.count = (uint8_t)count, .capacity = (uint8_t)count};
    for (uint32_t i = 0; i < count; i++) {
        lz_entry entry;
        lz_page_read(page, lz_page_row(page, first + i), &entry);
        widen(&shape, &entry);
    }
    return repack(shape, page, first);
}

lz_page lz_page_split(lz_page *page)
{
    uint32_t half = page->count / 2U;
    lz_page lower = cut(page, 0, half);
    lz_page upper = cut(page, half, page->count - half);
    free(page->rows);
    *page = lower;
    return upper;
}

void lz_page_prefetch(const lz_page *page)
{
    lz_prefetch(page->rows, (size_t)page->count * page->stride * sizeof *page->rows);
}
