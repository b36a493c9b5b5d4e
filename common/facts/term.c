#include "facts/term.h"

bool lz_term_fits(const lz_term *term, const lz_term *wanted)
{
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        if (wanted->args[i] != LZ_NOTHING && wanted->args[i] != term->args[i]) {
            return false;
        }
    }
    return term->head == wanted->head;
}

static int compare_terms(const void *left, const void *right)
{
    return lz_term_compare(left, right);
}

void lz_terms_sort_unique(lz_terms *terms)
{
    LZ_SORT(terms, compare_terms);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < terms->count; i++) {
        if (kept == 0 || !lz_term_equal(&terms->items[kept - 1], &terms->items[i])) {
            terms->items[kept++] = terms->items[i];
        }
    }
    terms->count = kept;
}

void lz_words_put_term(lz_words *words, const lz_term *term)
{
    lz_words_put_record(words, term, sizeof *term);
}

lz_term lz_read_term(lz_reader *reader)
{
    lz_term term;
    lz_read_record(reader, &term, sizeof term);
    return term;
}

void lz_words_put_terms(lz_words *words, const lz_terms *terms)
{
    LZ_PUT_RECORDS(words, terms);
}

void lz_read_terms(lz_reader *reader, lz_terms *terms)
{
    LZ_READ_RECORDS(reader, terms);
}
