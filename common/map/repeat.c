#include "map/repeat.h"

#include <string.h>

static uint32_t rows_of(lz_repetition repetition)
{
    return (repetition.copies + repetition.across - 1) / repetition.across;
}

lz_repetition lz_repetition_of(const lz_map *pattern, uint32_t copies)
{
    lz_repetition repetition = {copies, 1, pattern->width, pattern->height};
    while (repetition.across < copies && (uint64_t)repetition.across * pattern->width <
                                             (uint64_t)rows_of(repetition) * pattern->height) {
        repetition.across++;
    }
    return repetition;
}

bool lz_repetition_fits(lz_repetition repetition)
{
    uint64_t width = (uint64_t)repetition.across * repetition.width;
    uint64_t height = (uint64_t)rows_of(repetition) * repetition.height;
    return width <= LZ_MAP_SIDE_MAX && height <= LZ_MAP_SIDE_MAX &&
           width * height <= LZ_MAP_TILES_MAX;
}

lz_tile lz_repetition_tile(lz_repetition repetition, uint32_t copy, lz_tile tile)
{
    return tile + lz_tile_at((int)(copy % repetition.across * repetition.width),
                             (int)(copy / repetition.across * repetition.height));
}

lz_map *lz_map_repeat(const lz_map *pattern, lz_repetition repetition)
{
    lz_map *map = lz_alloc(1, sizeof *map);
    map->width = repetition.across * pattern->width;
    map->height = rows_of(repetition) * pattern->height;
    map->surfaces = lz_alloc((size_t)map->width * map->height, sizeof *map->surfaces);
    memset(map->surfaces, LZ_SURFACE_WALL, (size_t)map->width * map->height);
    for (uint32_t copy = 0; copy < repetition.copies; copy++) {
        for (int y = 0; y < (int)pattern->height; y++) {
            lz_tile row = lz_tile_at(0, y);
            memcpy(map->surfaces + lz_map_cell(map, lz_repetition_tile(repetition, copy, row)),
                   pattern->surfaces + lz_map_cell(pattern, row), pattern->width);
        }
    }
    for (uint32_t i = 0; i < pattern->points.count; i++) {
        LZ_PUSH(&map->points, pattern->points.items[i]);
    }
    lz_map_survey(map);
    return map;
}

static bool would_merge(lz_surface one, lz_surface other)
{
    return one == other && (one == LZ_SURFACE_FLOOR || one == LZ_SURFACE_DOOR);
}

lz_tile lz_map_find_leak(const lz_map *pattern)
{
    int right = (int)pattern->width - 1;
    int bottom = (int)pattern->height - 1;
    for (int y = 0; y <= bottom; y++) {
        if (would_merge(lz_map_surface(pattern, 0, y), lz_map_surface(pattern, right, y))) {
            return lz_tile_at(0, y);
        }
    }
    for (int x = 0; x <= right; x++) {
        if (would_merge(lz_map_surface(pattern, x, 0), lz_map_surface(pattern, x, bottom))) {
            return lz_tile_at(x, 0);
        }
    }
    return LZ_NONE;
}
