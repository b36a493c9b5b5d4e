// A large map made of copies of a small one, laid out in rows.
#pragma once

#include "map/map.h"

typedef struct lz_repetition {
    uint32_t copies;
    uint32_t across; // Copies in a row. The last row may be short, and is filled up with wall.
    uint32_t width;  // Of one copy, in tiles.
    uint32_t height;
} lz_repetition;

/// Lays `copies` of the pattern out in a square, as nearly as they fill one.
lz_repetition lz_repetition_of(const lz_map *pattern, uint32_t copies);

/// Whether the whole is within the limits of a map.
bool lz_repetition_fits(lz_repetition repetition);

/// Where a tile of the pattern lies in one of the copies. Copy 0 is at the top left.
lz_tile lz_repetition_tile(lz_repetition repetition, uint32_t copy, lz_tile tile);

/// The whole, which must fit. Only the first copy has points of interest. The caller owns it.
lz_map *lz_map_repeat(const lz_map *pattern, lz_repetition repetition);

/// A tile on the pattern's left or top edge whose area or door would run into one of the copy
/// beside it, or LZ_NONE. A door that meets a floor there just joins the two copies.
lz_tile lz_map_find_leak(const lz_map *pattern);
