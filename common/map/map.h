// A grid of tiles, divided into areas and the doors between them. It never changes once read:
// which doors are shut is for its users to know.
#pragma once

#include "base/diags.h"

enum {
    LZ_MAP_SIDE_MAX = 8192,
    LZ_MAP_TILES_MAX = 16000000,
    LZ_MAP_MARKS = 128,
    LZ_MAP_START = 'X',
};

/// A column and a row, both from 0 at the top left. LZ_NONE is nowhere.
typedef uint32_t lz_tile;

typedef enum lz_surface {
    LZ_SURFACE_UNKNOWN,
    LZ_SURFACE_WALL,
    LZ_SURFACE_GAP, // Can be seen across but not walked on.
    LZ_SURFACE_FLOOR,
    LZ_SURFACE_DOOR,
} lz_surface;

/// What a path may tread on. One that keeps to the floor stays in its area.
typedef enum lz_footing {
    LZ_ON_FLOOR,
    LZ_ON_DOORS,
    LZ_ON_BOTH,
    LZ_FOOTINGS
} lz_footing;

/// What ASCII characters stand for, beyond those of the file's format. A zeroed legend adds none.
typedef struct lz_legend {
    uint8_t surfaces[LZ_MAP_MARKS];
} lz_legend;

/// A point of interest: a start, or a tile with a mark of the legend.
typedef struct lz_point {
    lz_tile tile;
    char mark;
} lz_point;

/// Floor tiles that can all be reached from each other without passing a door.
typedef struct lz_area {
    uint32_t first_tile; // In the map's `floor`.
    uint32_t tile_count;
    lz_tile middle;
    lz_ids thresholds;
} lz_area;

/// Door tiles that touch are one door. It has a threshold in each area that it touches.
typedef struct lz_doorway {
    lz_tile middle;
    uint32_t first_threshold;
    uint32_t threshold_count;
} lz_doorway;

typedef struct lz_threshold {
    uint32_t door;
    uint32_t area;
    lz_tile outside; // In the area.
    lz_tile inside;  // Next to it, in the door.
} lz_threshold;

/// A bit for each tile that can be trodden on, in lines that run one way, with a border of zeros.
typedef struct lz_lanes {
    uint64_t *bits;
    uint32_t words; // In one line.
} lz_lanes;

typedef struct lz_map {
    uint32_t width;
    uint32_t height;
    uint8_t *surfaces;       // Row by row.
    uint32_t *regions;       // Likewise: a floor tile's area, or a door tile's door.
    LZ_ARRAY(lz_area) areas; // These three lists are in reading order.
    LZ_ARRAY(lz_doorway) doors;
    LZ_ARRAY(lz_point) points;
    LZ_ARRAY(lz_threshold) thresholds;
    lz_ids floor;                   // Every floor tile, by area.
    lz_lanes lanes[LZ_FOOTINGS][4]; // East, south, west and north.
} lz_map;

/// Reads Moving AI's format if the file starts with `type`, and otherwise that of CogBot's test
/// bed. `legend` may be NULL. On bad input, returns NULL and adds the reasons to `diags`.
lz_map *lz_map_read(const lz_source *source, const lz_legend *legend, lz_diags *diags);

/// Frees the map and sets `*map` to NULL. Does nothing if it is NULL already.
void lz_map_destroy(lz_map **map);

/// Frees most of the map's memory. Its areas and doors stay, but it has no tiles any more.
void lz_map_shed_tiles(lz_map *map);

/// For the reader: works out everything else from `surfaces`.
void lz_map_survey(lz_map *map);

static inline lz_tile lz_tile_at(int x, int y)
{
    return (uint32_t)y << 16 | (uint32_t)x;
}

static inline int lz_tile_x(lz_tile tile)
{
    return (int)(tile & 0xFFFF);
}

static inline int lz_tile_y(lz_tile tile)
{
    return (int)(tile >> 16);
}

static inline size_t lz_map_cell(const lz_map *map, lz_tile tile)
{
    return (size_t)lz_tile_y(tile) * map->width + (size_t)lz_tile_x(tile);
}

/// Beyond the edge is wall.
static inline lz_surface lz_map_surface(const lz_map *map, int x, int y)
{
    return (uint32_t)x < map->width && (uint32_t)y < map->height
               ? map->surfaces[lz_map_cell(map, lz_tile_at(x, y))]
               : LZ_SURFACE_WALL;
}

/// The tile's area if `surface` is floor, or its door if that is door. LZ_NONE for another surface.
static inline uint32_t lz_map_region(const lz_map *map, lz_tile tile, lz_surface surface)
{
    return lz_map_surface(map, lz_tile_x(tile), lz_tile_y(tile)) == surface
               ? map->regions[lz_map_cell(map, tile)]
               : LZ_NONE;
}

static inline bool lz_map_treads(const lz_map *map, lz_footing footing, int x, int y)
{
    lz_surface surface = lz_map_surface(map, x, y);
    return (surface == LZ_SURFACE_FLOOR && footing != LZ_ON_DOORS) ||
           (surface == LZ_SURFACE_DOOR && footing != LZ_ON_FLOOR);
}

/// Where a tile lies in the lanes that run in one direction.
typedef struct lz_lane_spot {
    uint32_t line;
    uint32_t along;
} lz_lane_spot;

static inline lz_lane_spot lz_map_lane_spot(const lz_map *map, int direction, int x, int y)
{
    uint32_t along = (uint32_t)(direction % 2 == 0 ? x : y);
    uint32_t length = direction % 2 == 0 ? map->width : map->height;
    return (lz_lane_spot){(uint32_t)(direction % 2 == 0 ? y : x) + 1,
                          direction < 2 ? along + 1 : length - along};
}
