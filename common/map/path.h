// Shortest paths in eight directions, with no cutting of corners. A path is a list of corners:
// from each to the next is a straight or a diagonal line.
#pragma once

#include "base/heap.h"
#include "base/table.h"
#include "map/map.h"

/// The lengths of one step. Their ratio is so close to the root of 2 that it orders two paths
/// exactly unless they differ by more than 30,000 diagonal steps.
enum {
    LZ_STRAIGHT = 33461,
    LZ_DIAGONAL = 47321
};

#define LZ_NO_PATH UINT64_MAX

typedef struct lz_jump_point {
    lz_tile tile;
    uint32_t parent;
    uint64_t length; // From the start.
    bool closed;
} lz_jump_point;

/// Memory for searches, which grows with their work and not with the map. A zeroed finder is ready.
typedef struct lz_pathfinder {
    LZ_ARRAY(lz_jump_point) points;
    lz_table by_tile;
    lz_heap open;
} lz_pathfinder;

/// Returns the length of a shortest path, or LZ_NO_PATH. Unless `corners` is NULL, appends the
/// path to it, both ends included.
uint64_t lz_path_find(lz_pathfinder *finder, const lz_map *map, lz_footing footing, lz_tile from,
                      lz_tile to, lz_ids *corners);

/// A quick test that, if true, shows that the shortest path has the length of `lz_octile`.
bool lz_path_is_direct(const lz_map *map, lz_footing footing, lz_tile from, lz_tile to);

void lz_pathfinder_free(lz_pathfinder *finder);

/// The length of the shortest path if nothing were in the way.
static inline uint64_t lz_octile(lz_tile from, lz_tile to)
{
    int across = abs(lz_tile_x(from) - lz_tile_x(to));
    int down = abs(lz_tile_y(from) - lz_tile_y(to));
    return (uint64_t)(across < down ? across : down) * LZ_DIAGONAL +
           (uint64_t)abs(across - down) * LZ_STRAIGHT;
}
