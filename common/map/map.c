// Finds areas and doors by connected-component labelling. As no path cuts a corner, tiles are
// connected by their sides alone.
#include "map/map.h"

#include <string.h>

static const int steps[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

// Labels the tiles of one surface that are connected to `seed`, and appends them to `tiles`.
static void flood(lz_map *map, lz_tile seed, uint32_t label, lz_ids *tiles)
{
    lz_surface surface = map->surfaces[lz_map_cell(map, seed)];
    map->regions[lz_map_cell(map, seed)] = label;
    LZ_PUSH(tiles, seed);
    for (uint32_t next = tiles->count - 1; next < tiles->count; next++) {
        for (int way = 0; way < 4; way++) {
            int x = lz_tile_x(tiles->items[next]) + steps[way][0];
            int y = lz_tile_y(tiles->items[next]) + steps[way][1];
            if (lz_map_surface(map, x, y) == surface &&
                map->regions[lz_map_cell(map, lz_tile_at(x, y))] == LZ_NONE) {
                map->regions[lz_map_cell(map, lz_tile_at(x, y))] = label;
                LZ_PUSH(tiles, lz_tile_at(x, y));
            }
        }
    }
}

// The position of the tile that is nearest to the centre of them all.
static uint32_t middle_of(const lz_tile *tiles, uint32_t count)
{
    int64_t sum_x = 0;
    int64_t sum_y = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum_x += lz_tile_x(tiles[i]);
        sum_y += lz_tile_y(tiles[i]);
    }
    uint32_t best = 0;
    int64_t least = INT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        int64_t off = llabs(lz_tile_x(tiles[i]) * (int64_t)count - sum_x) +
                      llabs(lz_tile_y(tiles[i]) * (int64_t)count - sum_y);
        if (off < least) {
            least = off;
            best = i;
        }
    }
    return best;
}

static void add_area(lz_map *map, lz_tile seed)
{
    lz_area area = {map->floor.count};
    flood(map, seed, map->areas.count, &map->floor);
    const lz_tile *tiles = map->floor.items + area.first_tile;
    area.tile_count = map->floor.count - area.first_tile;
    area.middle = tiles[middle_of(tiles, area.tile_count)];
    LZ_PUSH(&map->areas, area);
}

static void add_thresholds(lz_map *map, lz_tile inside)
{
    uint32_t door = map->doors.count;
    for (int way = 0; way < 4; way++) {
        int x = lz_tile_x(inside) + steps[way][0];
        int y = lz_tile_y(inside) + steps[way][1];
        if (lz_map_surface(map, x, y) != LZ_SURFACE_FLOOR) {
            continue;
        }
        uint32_t area = map->regions[lz_map_cell(map, lz_tile_at(x, y))];
        lz_ids *known = &map->areas.items[area].thresholds;
        if (known->count == 0 || map->thresholds.items[LZ_LAST(known)].door != door) {
            LZ_PUSH(known, map->thresholds.count);
            LZ_PUSH(&map->thresholds, (lz_threshold){door, area, lz_tile_at(x, y), inside});
        }
    }
}

// A wide door is passed at its middle where it can be.
static void add_door(lz_map *map, lz_tile seed)
{
    lz_ids tiles = {0};
    flood(map, seed, map->doors.count, &tiles);
    lz_doorway door = {tiles.items[middle_of(tiles.items, tiles.count)], map->thresholds.count};
    add_thresholds(map, door.middle);
    for (uint32_t i = 0; i < tiles.count; i++) {
        add_thresholds(map, tiles.items[i]);
    }
    door.threshold_count = map->thresholds.count - door.first_threshold;
    LZ_PUSH(&map->doors, door);
    LZ_FREE(&tiles);
}

static void label(lz_map *map, lz_surface surface, void (*add)(lz_map *, lz_tile))
{
    for (int y = 0; y < (int)map->height; y++) {
        for (int x = 0; x < (int)map->width; x++) {
            size_t cell = lz_map_cell(map, lz_tile_at(x, y));
            if (map->surfaces[cell] == surface && map->regions[cell] == LZ_NONE) {
                add(map, lz_tile_at(x, y));
            }
        }
    }
}

static lz_lanes make_lanes(const lz_map *map, lz_footing footing, int direction)
{
    uint32_t length = direction % 2 == 0 ? map->width : map->height;
    size_t lines = (direction % 2 == 0 ? map->height : map->width) + 2;
    lz_lanes lanes = {.words = (length + 1) / 64 + 1};
    lanes.bits = lz_alloc(lines * lanes.words, sizeof *lanes.bits);
    for (int y = 0; y < (int)map->height && (footing != LZ_ON_DOORS || map->doors.count > 0); y++) {
        for (int x = 0; x < (int)map->width; x++) {
            lz_lane_spot spot = lz_map_lane_spot(map, direction, x, y);
            lanes.bits[spot.line * lanes.words + spot.along / 64] |=
                (uint64_t)lz_map_treads(map, footing, x, y) << spot.along % 64;
        }
    }
    return lanes;
}

void lz_map_survey(lz_map *map)
{
    size_t tiles = (size_t)map->width * map->height;
    map->regions = lz_alloc(tiles, sizeof *map->regions);
    memset(map->regions, 0xFF, tiles * sizeof *map->regions);
    label(map, LZ_SURFACE_FLOOR, add_area);
    label(map, LZ_SURFACE_DOOR, add_door);
    for (lz_footing footing = 0; footing < LZ_FOOTINGS; footing++) {
        for (int direction = 0; direction < 4; direction++) {
            map->lanes[footing][direction] = make_lanes(map, footing, direction);
        }
    }
}

void lz_map_shed_tiles(lz_map *map)
{
    for (lz_footing footing = 0; footing < LZ_FOOTINGS; footing++) {
        for (int direction = 0; direction < 4; direction++) {
            free(map->lanes[footing][direction].bits);
            map->lanes[footing][direction] = (lz_lanes){0};
        }
    }
    free(map->surfaces);
    free(map->regions);
    LZ_FREE(&map->floor);
    map->surfaces = NULL;
    map->regions = NULL;
    map->width = map->height = 0;
}

void lz_map_destroy(lz_map **map)
{
    lz_map *gone = *map;
    if (gone == NULL) {
        return;
    }
    for (uint32_t i = 0; i < gone->areas.count; i++) {
        LZ_FREE(&gone->areas.items[i].thresholds);
    }
    lz_map_shed_tiles(gone);
    LZ_FREE(&gone->areas);
    LZ_FREE(&gone->doors);
    LZ_FREE(&gone->points);
    LZ_FREE(&gone->thresholds);
    free(gone);
    *map = NULL;
}
