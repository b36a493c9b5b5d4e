// The map at the start of the story: which doors are open, and where everything stands.
#include "story/reader/terrain.h"

typedef LZ_ARRAY(lz_effect) effect_list;

static bool is_named(const lz_story *story, const lz_term *fact)
{
    bool named = true;
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        named &= !lz_story_is_anonymous(story, fact->args[i]);
    }
    return named;
}

static void connect_areas(lz_story *story, uint32_t door)
{
    const lz_terrain *terrain = &story->terrain;
    const lz_doorway *sides = &terrain->map->doors.items[door];
    const lz_threshold *thresholds = terrain->map->thresholds.items + sides->first_threshold;
    bool is_fixed = story->layouts.items[terrain->connects].home == LZ_HOME_FIXED;
    for (uint32_t from = 0; from < sides->threshold_count; from++) {
        for (uint32_t to = 0; to < sides->threshold_count; to++) {
            lz_term fact = {lz_relation(terrain->connects, false),
                            {lz_object_value(terrain->doors.items[door]),
                             lz_object_value(terrain->places.items[thresholds[from].area]),
                             lz_object_value(terrain->places.items[thresholds[to].area])}};
            if (from != to) {
                lz_store_add(is_fixed ? &story->fixed : &story->public, &fact, (lz_provenance){0});
            }
            if (from != to && is_fixed && is_named(story, &fact)) {
                lz_store_add(&story->fixed_named, &fact, (lz_provenance){0});
            }
        }
    }
}

// Those of a later district get the first district's facts, with their own copies in them.
static void make_known(const lz_story *story, effect_list *known, const lz_term *fact)
{
    if (story->districts.count > 1 && !is_named(story, fact)) {
        return;
    }
    lz_effect effect = {LZ_EFFECT_ADD, {fact->head}};
    for (; fact->args[effect.pattern.count] != LZ_NOTHING; effect.pattern.count++) {
        effect.pattern.args[effect.pattern.count] =
            (lz_operand){LZ_OPERAND_CONSTANT, fact->args[effect.pattern.count]};
    }
    LZ_PUSH(known, effect);
}

static void shut(lz_story *story, uint32_t door)
{
    lz_view view = lz_story_view(story, &story->truth, &story->public);
    lz_view_change(&view, &(lz_change){lz_terrain_door_fact(&story->terrain, door, false), true},
                   (lz_provenance){0}, NULL);
}

static void place_obstacles(lz_story *story, effect_list *known)
{
    lz_terrain *terrain = &story->terrain;
    lz_ids blocked = {0};
    for (lz_walk walk =
             lz_store_walk(&story->truth, &(lz_term){lz_relation(terrain->blocks, false)});
         lz_walk_next(&walk);) {
        uint32_t door = lz_terrain_door(terrain, walk.entry.fact.args[1]);
        if (door != LZ_NONE) {
            terrain->sites.items[lz_value_object(walk.entry.fact.args[0])].tile =
                terrain->map->doors.items[door].middle;
            make_known(story, known, &walk.entry.fact);
            LZ_PUSH(&blocked, door);
        }
    }
    for (uint32_t i = 0; i < blocked.count; i++) {
        shut(story, blocked.items[i]);
    }
    LZ_FREE(&blocked);
}

static void settle_doors(lz_story *story, effect_list *known)
{
    for (uint32_t door = 0; door < story->terrain.doors.count; door++) {
        lz_term fact = lz_terrain_door_fact(&story->terrain, door, true);
        if (!lz_store_has(&story->truth, &fact)) {
            shut(story, door);
            fact.head = lz_relation_opposite(fact.head);
        }
        make_known(story, known, &fact);
        connect_areas(story, door);
    }
}

// `starts` has, for each area, how far the search for a free start has come among the map's points.
static lz_tile first_tile(const lz_story *story, lz_value object, uint32_t area, uint32_t *starts)
{
    const lz_terrain *terrain = &story->terrain;
    if (lz_story_in_crowd(story, object)) {
        return lz_terrain_scatter(terrain, area, object);
    }
    while (lz_story_is_a(story, object, LZ_KIND_CHARACTER) &&
           starts[area] < terrain->map->points.count) {
        lz_point point = terrain->map->points.items[starts[area]++];
        if (point.mark == LZ_MAP_START &&
            lz_map_region(terrain->map, point.tile, LZ_SURFACE_FLOOR) == area) {
            return point.tile;
        }
    }
    return terrain->sites.items[terrain->places.items[area]].tile;
}

static void place_things(lz_story *story, effect_list *known)
{
    lz_terrain *terrain = &story->terrain;
    lz_view view = lz_story_view(story, &story->truth, &story->public);
    uint32_t *starts = lz_alloc(terrain->places.count, sizeof *starts);
    for (uint32_t object = 0; object < story->objects.count; object++) {
        lz_site *site = &terrain->sites.items[object];
        if (site->area != LZ_NONE || site->door != LZ_NONE) {
            continue;
        }
        lz_term at = {lz_relation(LZ_PREDICATE_AT, false), {lz_object_value(object)}};
        at.args[1] = lz_view_value(&view, &at);
        uint32_t area = lz_terrain_area(terrain, at.args[1]);
        if (area == LZ_NONE) {
            site->tile = LZ_NONE;
        } else if (lz_map_region(terrain->map, site->tile, LZ_SURFACE_FLOOR) != area) {
            site->tile = first_tile(story, at.args[0], area, starts);
        } else if (!lz_story_is_a(story, at.args[0], LZ_KIND_CHARACTER)) {
            make_known(story, known, &at);
        }
    }
    free(starts);
}

void lz_link_terrain(lz_story *story)
{
    lz_terrain *terrain = &story->terrain;
    lz_inherit_builds(story);
    if (terrain->map == NULL) {
        return;
    }
    while (terrain->sites.count < story->objects.count) {
        LZ_PUSH(&terrain->sites, (lz_site){LZ_NONE, LZ_NONE, LZ_NONE});
    }
    effect_list known = {0};
    place_things(story, &known);
    place_obstacles(story, &known);
    settle_doors(story, &known);
    lz_effects effects = {
        lz_arena_copy(&story->arena, known.items, known.count * sizeof *known.items), known.count};
    for (uint32_t role = 0; role < story->roles.count; role++) {
        LZ_INSERT(&story->roles.items[role].believes, 0, effects);
    }
    LZ_FREE(&known);
}
