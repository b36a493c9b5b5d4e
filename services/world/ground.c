// Keeps the map and the facts in step: a door is open or shut, an obstacle shuts it, and a thing
// stands on a tile of the place that it is at.
#include "world/world.h"

void lz_world_lay_ground(lz_world *world)
{
    const lz_story *story = world->story;
    const lz_terrain *terrain = &story->terrain;
    LZ_RESIZE(&world->ground.poses, terrain->sites.count);
    for (uint32_t object = 0; object < terrain->sites.count; object++) {
        world->ground.poses.items[object] = lz_story_first_pose(story, object);
    }
}

void lz_world_free_ground(lz_world *world)
{
    lz_ground_state *ground = &world->ground;
    for (uint32_t i = 0; i < ground->journeys.count; i++) {
        LZ_FREE(&ground->journeys.items[i].leg.corners);
    }
    LZ_FREE(&ground->journeys);
    LZ_FREE(&ground->poses);
    LZ_FREE(&ground->due);
    lz_table_free(&ground->by_walker);
    lz_pathfinder_free(&ground->finder);
}

// The first fact that fits, or one with no arguments.
static lz_term find(const lz_world *world, uint32_t predicate, lz_value first, lz_value second)
{
    lz_walk walk =
        lz_view_walk(&world->view, &(lz_term){lz_relation(predicate, false), {first, second}});
    return lz_walk_next(&walk) ? walk.entry.fact : (lz_term){0};
}

static bool is_blocked(const lz_world *world, lz_value door)
{
    return find(world, world->story->terrain.blocks, LZ_NOTHING, door).args[0] != LZ_NOTHING;
}

lz_change lz_world_amend(const lz_world *world, lz_change change)
{
    const lz_terrain *terrain = &world->story->terrain;
    uint32_t door = lz_terrain_door_of(terrain, &change.fact);
    if (door == LZ_NONE) {
        return change;
    }
    bool opens = (change.holds != 0) != lz_relation_negated(change.fact.head);
    return (lz_change){
        lz_terrain_door_fact(terrain, door, opens && !is_blocked(world, change.fact.args[0])),
        true};
}

void lz_world_follow_up(const lz_world *world, const lz_change *done, lz_changes *wanted)
{
    const lz_terrain *terrain = &world->story->terrain;
    uint32_t door = lz_terrain_door(terrain, done->fact.args[1]);
    if (door != LZ_NONE && done->fact.head == lz_relation(terrain->blocks, false)) {
        LZ_PUSH(wanted, (lz_change){lz_terrain_door_fact(terrain, door, !done->holds), true});
    }
}

static bool stands_in(const lz_world *world, lz_value object, uint32_t area)
{
    return object != LZ_NOTHING && lz_map_region(world->story->terrain.map,
                                                 lz_world_pose(world, lz_value_object(object)).tile,
                                                 LZ_SURFACE_FLOOR) == area;
}

// What a performer puts down in its own place lands at its feet.
static lz_tile proper_tile(const lz_world *world, lz_value thing, lz_value performer)
{
    const lz_terrain *terrain = &world->story->terrain;
    uint32_t door =
        lz_terrain_door(terrain, find(world, terrain->blocks, thing, LZ_NOTHING).args[1]);
    if (door != LZ_NONE) {
        return terrain->map->doors.items[door].middle;
    }
    lz_value place = find(world, LZ_PREDICATE_AT, thing, LZ_NOTHING).args[1];
    uint32_t area = lz_terrain_area(terrain, place);
    if (area == LZ_NONE) {
        return LZ_NONE;
    }
    if (stands_in(world, thing, area) || stands_in(world, performer, area)) {
        return lz_world_pose(world,
                             lz_value_object(stands_in(world, thing, area) ? thing : performer))
            .tile;
    }
    return lz_story_in_crowd(world->story, thing)
               ? lz_terrain_scatter(terrain, area, thing)
               : terrain->sites.items[lz_value_object(place)].tile;
}

void lz_world_settle(lz_world *world, const lz_change *done, lz_value performer)
{
    const lz_terrain *terrain = &world->story->terrain;
    lz_value thing = done->fact.args[0];
    bool places_it = done->fact.head == lz_relation(LZ_PREDICATE_AT, false) ||
                     done->fact.head == lz_relation(terrain->blocks, false);
    if (terrain->map == NULL || world->story->external || !places_it ||
        lz_terrain_area(terrain, thing) != LZ_NONE || lz_terrain_door(terrain, thing) != LZ_NONE) {
        return;
    }
    lz_tile tile = proper_tile(world, thing, performer);
    if (tile != lz_world_pose(world, lz_value_object(thing)).tile) {
        lz_world_put(world, lz_value_object(thing), tile);
    }
}
