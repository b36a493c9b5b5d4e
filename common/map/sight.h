// What can be seen from where, in whole numbers.
#pragma once

#include "map/map.h"

enum {
    LZ_DEGREE = 1000
};

/// One of eight directions, clockwise from 0 for east.
typedef uint32_t lz_facing;

enum {
    LZ_EAST = 0,
    LZ_SOUTH = 2,
    LZ_WEST = 4,
    LZ_NORTH = 6,
    LZ_FACINGS = 8
};

/// The direction that is nearest to that from one tile to another.
lz_facing lz_facing_towards(lz_tile from, lz_tile to);

/// How far `to` lies off the line of `facing`: from 0 to 180 times LZ_DEGREE, and within a tenth of
/// a degree. A tile is straight ahead of itself.
uint32_t lz_angle_off(lz_tile from, lz_facing facing, lz_tile to);

/// Whether no wall or shut door lies between two tiles, which is the same both ways. `shut` is by
/// door. A door does not hide its own tiles, and nothing is seen between two walls that touch.
bool lz_map_in_sight(const lz_map *map, const bool *shut, lz_tile from, lz_tile to);

static inline uint32_t lz_distance_squared(lz_tile from, lz_tile to)
{
    int across = lz_tile_x(from) - lz_tile_x(to);
    int down = lz_tile_y(from) - lz_tile_y(to);
    return (uint32_t)(across * across + down * down);
}
