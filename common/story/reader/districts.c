// `districts of N.`: repeats the map, and what its legend puts on it, for each N members of crowds.
#include "map/repeat.h"
#include "story/reader/terrain.h"

bool lz_read_districts(lz_parser *parser)
{
    lz_districts *districts = &parser->story->districts;
    if (districts->size != 0) {
        return lz_parser_error(parser, parser->lexer.previous.span,
                               "the size of a district has been given already");
    }
    districts->span = parser->lexer.previous.span;
    if (!lz_require_map(parser) || !lz_parser_expect(parser, "of") ||
        !lz_parser_whole(parser, 1, LZ_OBJECTS_MAX, &districts->size)) {
        return false;
    }
    const lz_map *map = parser->story->terrain.map;
    lz_tile leak = map != NULL ? lz_map_find_leak(map) : LZ_NONE;
    if (leak != LZ_NONE) {
        return lz_parser_error(parser, districts->span,
                               "the tile at %d, %d would run into the next district, as the tile "
                               "on the opposite edge is of its sort; make one of them a wall, or "
                               "make one a door and the other floor",
                               lz_tile_x(leak), lz_tile_y(leak));
    }
    return lz_parser_stop(parser);
}

static void list_originals(lz_story *story)
{
    lz_districts *districts = &story->districts;
    const lz_terrain *terrain = &story->terrain;
    for (uint32_t object = 0; object < story->named_objects; object++) {
        bool is_scenery = object < terrain->sites.count &&
                          terrain->sites.items[object].tile != LZ_NONE &&
                          story->objects.items[object].role == LZ_NONE;
        LZ_PUSH(&districts->ranks, is_scenery ? districts->originals.count : LZ_NONE);
        if (is_scenery) {
            LZ_PUSH(&districts->originals, object);
        }
    }
}

// `market_2` is the market of the second district. A name that is taken gets a longer tail.
static void add_copy(lz_story *story, uint32_t original, uint32_t district, lz_text *name)
{
    name->count = 0;
    lz_text_printf(name, "%s_%u", lz_symbols_name(&story->object_names, original), district + 1);
    while (lz_symbols_intern(&story->object_names, name->items, name->count) !=
           story->objects.count) {
        lz_text_printf(name, "_%u", district + 1);
    }
    lz_object copy = story->objects.items[original];
    LZ_PUSH(&story->objects, copy);
}

// The whole map numbers its areas and doors afresh, also those of the first district.
static void settle(lz_terrain *terrain, uint32_t object, lz_site site)
{
    if (site.area != LZ_NONE) {
        site.area = lz_map_region(terrain->map, site.tile, LZ_SURFACE_FLOOR);
        terrain->places.items[site.area] = object;
    } else if (site.door != LZ_NONE) {
        site.door = lz_map_region(terrain->map, site.tile, LZ_SURFACE_DOOR);
        terrain->doors.items[site.door] = object;
    }
    terrain->sites.items[object] = site;
}

static void repeat_map(lz_story *story, lz_repetition repetition)
{
    lz_terrain *terrain = &story->terrain;
    lz_map *whole = lz_map_repeat(terrain->map, repetition);
    lz_map_destroy(&terrain->map);
    terrain->map = whole;
    LZ_RESIZE(&terrain->places, whole->areas.count);
    LZ_RESIZE(&terrain->doors, whole->doors.count);
    while (terrain->sites.count < story->objects.count) {
        LZ_PUSH(&terrain->sites, (lz_site){LZ_NONE, LZ_NONE, LZ_NONE});
    }
    const lz_ids *originals = &story->districts.originals;
    for (uint32_t district = 0; district < repetition.copies; district++) {
        for (uint32_t i = 0; i < originals->count; i++) {
            lz_value copy =
                lz_district_value(story, district, lz_object_value(originals->items[i]));
            lz_site site = terrain->sites.items[originals->items[i]];
            site.tile = lz_repetition_tile(repetition, district, site.tile);
            settle(terrain, lz_value_object(copy), site);
        }
    }
}

// So far the truth has only what the legend says: that doors are open, and where things stand.
static void repeat_truth(lz_story *story)
{
    lz_terms facts = {0};
    uint32_t predicates[] = {LZ_PREDICATE_AT, story->terrain.open};
    for (size_t i = 0; i < LZ_COUNT(predicates); i++) {
        for (lz_walk walk =
                 lz_store_walk(&story->truth, &(lz_term){lz_relation(predicates[i], false)});
             lz_walk_next(&walk);) {
            if (story->districts.ranks.items[lz_value_object(walk.entry.fact.args[0])] != LZ_NONE) {
                LZ_PUSH(&facts, walk.entry.fact);
            }
        }
    }
    for (uint32_t district = 1; district < story->districts.count; district++) {
        for (uint32_t i = 0; i < facts.count; i++) {
            lz_term fact = facts.items[i];
            lz_district_term(story, district, &fact);
            lz_store_add(&story->truth, &fact, (lz_provenance){0});
        }
    }
    LZ_FREE(&facts);
}

void lz_link_districts(lz_parser *parser, uint64_t members)
{
    lz_story *story = parser->story;
    lz_districts *districts = &story->districts;
    districts->count = 1;
    if (districts->size == 0 || members <= districts->size || members > LZ_OBJECTS_MAX ||
        parser->diags->errors > 0) {
        return;
    }
    list_originals(story);
    uint32_t count = (uint32_t)((members + districts->size - 1) / districts->size);
    lz_repetition repetition = lz_repetition_of(story->terrain.map, count);
    if (!lz_repetition_fits(repetition) ||
        (uint64_t)count * districts->originals.count + story->objects.count > LZ_OBJECTS_MAX) {
        lz_parser_error(parser, districts->span,
                        "%u districts are past the limit of %d tiles, %d to a side, or that of %d "
                        "objects; make the crowd smaller or put more of it in each district",
                        count, LZ_MAP_TILES_MAX, LZ_MAP_SIDE_MAX, LZ_OBJECTS_MAX);
        return;
    }
    districts->count = count;
    lz_text name = {0};
    for (uint32_t district = 1; district < count; district++) {
        for (uint32_t i = 0; i < districts->originals.count; i++) {
            add_copy(story, districts->originals.items[i], district, &name);
        }
    }
    LZ_FREE(&name);
    repeat_map(story, repetition);
    repeat_truth(story);
}
