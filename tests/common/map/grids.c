#include "grids.h"

#include <string.h>

lz_map *lz_test_map(const char *rows)
{
    size_t width = strcspn(rows, "\n");
    lz_text text = {0};
    lz_text_printf(&text, "height %zu\nwidth %zu\nmap\n%s", strlen(rows) / (width + 1), width,
                   rows);
    lz_source *source = lz_test_source("test.map", lz_text_string(&text));
    lz_diags diags = {0};
    lz_map *map = lz_map_read(source, NULL, &diags);
    assert_non_null(map);
    lz_source_destroy(&source);
    LZ_FREE(&text);
    return map;
}

lz_map *lz_test_random_map(lz_rng *rng, uint32_t most_side)
{
    uint32_t width = 1 + lz_rng_below(rng, most_side);
    uint32_t height = 1 + lz_rng_below(rng, most_side);
    uint32_t walls = lz_rng_below(rng, 45);
    uint32_t doors = lz_rng_below(rng, 12);
    lz_text rows = {0};
    for (uint32_t i = 0; i < width * height; i++) {
        uint32_t roll = i > 0 ? lz_rng_below(rng, 100) : 100;
        lz_text_add(&rows, roll < walls ? "@" : roll < walls + doors ? "D" : ".");
        lz_text_add(&rows, i % width == width - 1 ? "\n" : "");
    }
    lz_map *map = lz_test_map(lz_text_string(&rows));
    LZ_FREE(&rows);
    return map;
}

lz_tile lz_test_floor(const lz_map *map, lz_rng *rng)
{
    return map->floor.items[lz_rng_below(rng, map->floor.count)];
}
