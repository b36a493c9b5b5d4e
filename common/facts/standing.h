// How each character stands: whether it is here, at what level of detail, and who has its body.
#pragma once

#include "facts/term.h"

/// A standing is a set of these. With none, the character is here, in full, and its own.
enum {
    LZ_ABSENT = 1,
    LZ_BACKGROUND = 2,
    LZ_DORMANT = 4,
    LZ_TAKEN = 8,
    LZ_RESTING = LZ_DORMANT | LZ_TAKEN, // With either, it performs nothing of its own.
};

/// Four bits for each object, up to the last that has had any. A zeroed value is ready.
typedef lz_words lz_standings;

/// `object` may be LZ_NONE, which has none.
static inline uint32_t lz_standing(const lz_standings *standings, uint32_t object)
{
    return object / 8 < standings->count ? standings->items[object / 8] >> object % 8 * 4 & 15 : 0;
}

static inline bool lz_is_absent(const lz_standings *standings, uint32_t object)
{
    return (lz_standing(standings, object) & LZ_ABSENT) != 0;
}

void lz_standing_set(lz_standings *standings, uint32_t object, uint32_t standing);

/// The first of the term's arguments that is absent, or LZ_NOTHING. `standings` may be NULL.
lz_value lz_absent_argument(const lz_standings *standings, const lz_term *term);
