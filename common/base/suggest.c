#include "base/suggest.h"

enum {
    LENGTH_MAX = 64
};

static size_t smaller(size_t first, size_t second)
{
    return first < second ? first : second;
}

static size_t edit_distance(const char *from, size_t from_length, const char *to, size_t to_length)
{
    size_t row[LENGTH_MAX + 1];
    for (size_t j = 0; j <= to_length; j++) {
        row[j] = j;
    }
    for (size_t i = 1; i <= from_length; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= to_length; j++) {
            size_t replaced = diagonal + (from[i - 1] != to[j - 1]);
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[to_length];
}

const char *lz_suggest(const lz_symbols *names, const char *word, size_t length)
{
    const char *best = NULL;
    size_t best_distance = length < 4 ? 2 : 3;
    for (lz_symbol name = 0; length <= LENGTH_MAX && name < lz_symbols_count(names); name++) {
        size_t name_length = lz_symbols_length(names, name);
        if (name_length >= length + best_distance || length >= name_length + best_distance) {
            continue;
        }
        size_t distance = edit_distance(lz_symbols_name(names, name), name_length, word, length);
        if (distance < best_distance) {
            best = lz_symbols_name(names, name);
            best_distance = distance;
        }
    }
    return best;
}
