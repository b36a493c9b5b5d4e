// A character routes over the doors that it believes open, to where it believes its destination is.
#include "mind/senses/senses.h"

static bool believes_open(const void *context, uint32_t door)
{
    const lz_thought *thought = context;
    lz_term open = lz_terrain_door_fact(&thought->story->terrain, door, true);
    return lz_store_has(thought->view.own, &open);
}

// The second argument of what it believes of `thing` under `predicate`, or LZ_NOTHING.
static lz_value whereabouts(const lz_thought *thought, uint32_t predicate, lz_value thing)
{
    lz_walk walk = lz_view_walk(&thought->view, &(lz_term){lz_relation(predicate, false), {thing}});
    return lz_walk_next(&walk) ? walk.entry.fact.args[1] : LZ_NOTHING;
}

// Any side of a door will do.
static void add_door(const lz_map *map, uint32_t door, lz_ids *goals)
{
    for (uint32_t i = 0; door != LZ_NONE && i < map->doors.items[door].threshold_count; i++) {
        LZ_PUSH(goals, map->thresholds.items[map->doors.items[door].first_threshold + i].outside);
    }
}

static void find_goals(const lz_thought *thought, const lz_which_way *asked, lz_ids *goals)
{
    const lz_terrain *terrain = &thought->story->terrain;
    lz_value destination = asked->destination;
    goals->count = 0;
    if (lz_terrain_door(terrain, destination) != LZ_NONE) {
        add_door(terrain->map, lz_terrain_door(terrain, destination), goals);
        return;
    }
    lz_value place = lz_terrain_area(terrain, destination) != LZ_NONE
                         ? destination
                         : whereabouts(thought, LZ_PREDICATE_AT, destination);
    uint32_t area = lz_terrain_area(terrain, place);
    if (area == LZ_NONE) {
        add_door(terrain->map,
                 lz_terrain_door(terrain, whereabouts(thought, terrain->blocks, destination)),
                 goals);
    } else if (lz_map_region(terrain->map, asked->there, LZ_SURFACE_FLOOR) == area) {
        LZ_PUSH(goals, asked->there);
    } else {
        LZ_PUSH(goals, terrain->sites.items[lz_value_object(place)].tile);
    }
}

void lz_wayfinding_answer(lz_thought *thought, lz_senses_scratch *scratch, lz_mail *mail)
{
    lz_which_way asked;
    LZ_RECEIVE(mail, &asked);
    find_goals(thought, &asked, &scratch->goals);
    lz_this_way answer = {asked.question, scratch->goals.count > 0,
                          lz_route_find(&scratch->router, thought->story->terrain.map, asked.from,
                                        &scratch->goals, believes_open, thought)};
    LZ_SEND(thought->outbox, LZ_MAIL_HEADING, LZ_NONE, thought->character->id, answer);
}
