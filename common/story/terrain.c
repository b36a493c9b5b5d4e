#include "story/terrain.h"

#include "base/hash.h"

lz_tile lz_terrain_scatter(const lz_terrain *terrain, uint32_t area, uint64_t key)
{
    const lz_area *tiles = &terrain->map->areas.items[area];
    return terrain->map->floor.items[tiles->first_tile + lz_hash_mix(key) % tiles->tile_count];
}

void lz_terrain_free(lz_terrain *terrain)
{
    for (uint32_t i = 0; i < terrain->senses.count; i++) {
        LZ_FREE(&terrain->senses.items[i].notices);
        LZ_FREE(&terrain->senses.items[i].conveys);
        LZ_FREE(&terrain->senses.items[i].rules);
    }
    for (uint32_t i = 0; i < terrain->builds.count; i++) {
        LZ_FREE(&terrain->builds.items[i].senses);
        LZ_FREE(&terrain->builds.items[i].lapses);
    }
    lz_map_destroy(&terrain->map);
    LZ_FREE(&terrain->places);
    LZ_FREE(&terrain->doors);
    LZ_FREE(&terrain->sites);
    LZ_FREE(&terrain->builds);
    LZ_FREE(&terrain->senses);
    LZ_FREE(&terrain->strengths);
    LZ_FREE(&terrain->ruled);
    LZ_FREE(&terrain->ruled_afar);
}
