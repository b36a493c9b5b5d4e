#include "base/suggest.h"

enum {
    LENGTH_MAX = 64
};

static size_t smaller(size_t first, size_t second)
{
    return first < second ? first : second;
}

// Swapping two neighbours counts as one edit.
static size_t edit_distance(const char *from, size_t from_length, const char *to, size_t to_length)
{
    size_t rows[3][LENGTH_MAX + 1];
    for (size_t i = 0; i <= from_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= to_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            size_t replaced = above[j - 1] + (from[i - 1] != to[j - 1]);
            row[j] = smaller(replaced, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[from_length % 3][to_length];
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
