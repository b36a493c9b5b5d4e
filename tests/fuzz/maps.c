// A map in either format, and Moving AI's scenario files.
#include "fuzz.h"
#include "map/path.h"
#include "map/trips.h"

static const char grid[] = "type octile\nheight 3\nwidth 5\nmap\n..@.G\n.TW.S\n...O.\n";

static void walk(const lz_map *map, lz_trip trip)
{
    lz_pathfinder finder = {0};
    lz_ids corners = {0};
    lz_path_find(&finder, map, LZ_ON_BOTH, trip.from, trip.to, &corners);
    LZ_FREE(&corners);
    lz_pathfinder_free(&finder);
}

static lz_map *read_map(const char *bytes, size_t length, lz_diags *diags)
{
    lz_source *source = lz_source_create("fuzz.map", bytes, length, diags);
    lz_map *map = source != NULL ? lz_map_read(source, NULL, diags) : NULL;
    lz_source_destroy(&source);
    return map;
}

static bool run_map(const char *bytes, size_t length)
{
    lz_diags diags = {0};
    lz_map *map = read_map(bytes, length, &diags);
    if (map != NULL) {
        walk(map,
             (lz_trip){lz_tile_at(0, 0), lz_tile_at((int)map->width - 1, (int)map->height - 1)});
    }
    if (map != NULL && map->areas.count > 0) {
        walk(map, (lz_trip){map->areas.items[0].middle, LZ_LAST(&map->areas).middle});
    }
    lz_map_destroy(&map);
    return lz_fuzz_settle(&diags);
}

static void seed_map(lz_sower *sow)
{
    sow(grid, strlen(grid));
    lz_fuzz_sow_files(sow, "configs/stories/*.map");
}

static bool run_scen(const char *bytes, size_t length)
{
    lz_diags diags = {0};
    lz_trips trips = {0};
    lz_map *map = read_map(grid, strlen(grid), &diags);
    lz_source *source = lz_source_create("fuzz.scen", bytes, length, &diags);
    if (source != NULL && lz_trips_read(source, map, &trips, &diags)) {
        walk(map, LZ_LAST(&trips));
    }
    LZ_FREE(&trips);
    lz_source_destroy(&source);
    lz_map_destroy(&map);
    return lz_fuzz_settle(&diags);
}

static void seed_scen(lz_sower *sow)
{
    static const char text[] = "version 1\n0\tgrid.map\t5\t3\t0\t0\t2\t2\t4\n"
                               "1 a grid.map 5 3 4 0 0 0 7.41421356\n";
    sow(text, strlen(text));
}

const lz_fuzz_target lz_fuzz_map = {"map", run_map, seed_map};
const lz_fuzz_target lz_fuzz_scen = {"scen", run_scen, seed_scen};
