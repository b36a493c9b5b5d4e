// Times shortest paths between random tiles of made-up maps of 512 by 512.
#include "base/random.h"
#include "map/path.h"
#include "measure.h"

#include <stdio.h>

enum {
    SIDE = 512,
    ROOM = 32,
    PATHS = 200
};

static bool is_wall_of_rooms(uint32_t x, uint32_t y, lz_rng *rng)
{
    (void)rng;
    return (x % ROOM == 0 && y % ROOM != 1 + x / ROOM * 7 % (ROOM - 1)) ||
           (y % ROOM == 0 && x % ROOM != 1 + y / ROOM * 11 % (ROOM - 1));
}

static bool is_rubble(uint32_t x, uint32_t y, lz_rng *rng)
{
    return x + y > 0 && lz_rng_below(rng, 100) < 20;
}

static lz_map *make_map(bool (*is_wall)(uint32_t, uint32_t, lz_rng *), lz_rng *rng)
{
    lz_map *map = lz_alloc(1, sizeof *map);
    *map = (lz_map){SIDE, SIDE, lz_alloc(SIDE * SIDE, sizeof *map->surfaces)};
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        map->surfaces[i] = is_wall(i % SIDE, i / SIDE, rng) ? LZ_SURFACE_WALL : LZ_SURFACE_FLOOR;
    }
    lz_map_survey(map);
    return map;
}

static void measure(const char *name, bool (*is_wall)(uint32_t, uint32_t, lz_rng *))
{
    lz_rng rng = lz_rng_stream(1, "bench", name);
    lz_map *map = make_map(is_wall, &rng);
    lz_pathfinder finder = {0};
    double samples[PATHS];
    uint64_t total = 0;
    for (uint32_t found = 0; found < PATHS;) {
        lz_tile from = map->floor.items[lz_rng_below(&rng, map->floor.count)];
        lz_tile to = map->floor.items[lz_rng_below(&rng, map->floor.count)];
        double start = lz_cpu_seconds();
        uint64_t length = lz_path_find(&finder, map, LZ_ON_BOTH, from, to, NULL);
        if (length != LZ_NO_PATH) {
            samples[found++] = (lz_cpu_seconds() - start) * 1e6;
            total += length;
        }
    }
    printf("%-22s mean length %4.0f, median %6.0f us\n", name, (double)total / PATHS / LZ_STRAIGHT,
           lz_quantile(samples, PATHS, 0.5));
    lz_pathfinder_free(&finder);
    lz_map_destroy(&map);
}

int main(void)
{
    measure("rooms of 32 by 32", is_wall_of_rooms);
    measure("20% rubble", is_rubble);
    return 0;
}
