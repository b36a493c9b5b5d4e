#include "facts/standing.h"

void lz_standing_set(lz_standings *standings, uint32_t object, uint32_t standing)
{
    uint32_t difference = lz_standing(standings, object) ^ standing;
    if (difference == 0) {
        return;
    }
    if (object / 8 >= standings->count) {
        LZ_RESIZE(standings, object / 8 + 1);
    }
    standings->items[object / 8] ^= difference << object % 8 * 4;
}

lz_value lz_absent_argument(const lz_standings *standings, const lz_term *term)
{
    for (int i = 0; standings != NULL && standings->count > 0 && i < LZ_ARITY_MAX; i++) {
        if (lz_is_absent(standings, lz_value_object(term->args[i]))) {
            return term->args[i];
        }
    }
    return LZ_NOTHING;
}
