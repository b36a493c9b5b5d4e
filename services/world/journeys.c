// Walking. The walker's mind names a door or a goal in the area that it is in, and the world walks
// that one leg, so that no path can show what the walker does not know.
#include "world/world.h"

static lz_journey *journey_of(const lz_world *world, uint32_t walker)
{
    uint32_t slot = lz_table_get(&world->ground.by_walker, walker);
    return slot != LZ_NONE ? &world->ground.journeys.items[slot] : NULL;
}

static const lz_threshold *threshold(const lz_world *world, uint32_t index)
{
    return &world->story->terrain.map->thresholds.items[index];
}

lz_pose lz_world_pose(const lz_world *world, uint32_t object)
{
    const lz_journey *journey = journey_of(world, object);
    if (journey == NULL || journey->state.stage == LZ_JOURNEY_ASKING) {
        return world->ground.poses.items[object];
    }
    lz_pose pose = lz_leg_pose(&journey->leg, world->setup.rate, world->tick);
    if (journey->state.stage == LZ_JOURNEY_CROSSING) {
        pose.tile = journey->leg.corners.items[0];
    }
    return pose;
}

static void send_leg(lz_world *world, uint32_t object, const lz_leg *leg)
{
    lz_words *body = lz_mail_begin(world->outbox, LZ_MAIL_LEG, LZ_NONE, LZ_NONE);
    lz_words_put(body, object);
    lz_leg_write(leg, body);
    lz_mail_end(world->outbox);
}

static void report_leg(lz_world *world, const lz_journey *journey, const lz_leg *leg)
{
    lz_event_send(world->outbox, LZ_NONE,
                  &(lz_event){LZ_EVENT_MOVE, journey->state.walker, journey->state.act,
                              lz_leg_end(leg, world->setup.rate),
                              .list = lz_reader_over(leg->corners.items, leg->corners.count)});
}

static void stand(lz_world *world, uint32_t object, lz_pose pose)
{
    const lz_journey *journey = journey_of(world, object);
    lz_leg still = {world->tick, 0, pose.facing, {&pose.tile, 1}};
    world->ground.poses.items[object] = pose;
    send_leg(world, object, &still);
    if (journey != NULL && journey->state.stage != LZ_JOURNEY_ASKING && pose.tile != LZ_NONE) {
        report_leg(world, journey, &still);
    }
}

// Members of a crowd spread over a place, and others go to its mark.
static lz_tile tile_of_destination(const lz_world *world, const lz_journey_state *state)
{
    const lz_terrain *terrain = &world->story->terrain;
    uint32_t area = lz_terrain_area(terrain, state->destination);
    if (area != LZ_NONE && lz_story_in_crowd(world->story, lz_object_value(state->walker))) {
        return lz_terrain_scatter(terrain, area, lz_table_pair(state->walker, state->act));
    }
    return lz_world_pose(world, lz_value_object(state->destination)).tile;
}

static void set_due(lz_world *world, lz_journey_state *state, lz_journey_stage stage, uint32_t tick)
{
    state->stage = stage;
    state->ends = tick;
    if (tick != LZ_NONE) {
        lz_heap_push(&world->ground.due, lz_table_pair(tick, state->walker));
    }
}

// One who is off the floor cannot ask, and its journey falls due at once, to fail.
static void ask(lz_world *world, lz_journey_state *state)
{
    lz_tile from = world->ground.poses.items[state->walker].tile;
    bool can_walk = lz_map_region(world->story->terrain.map, from, LZ_SURFACE_FLOOR) != LZ_NONE &&
                    lz_story_role(world->story, state->walker) != NULL;
    state->question = world->ground.questions++;
    set_due(world, state, LZ_JOURNEY_ASKING, can_walk ? LZ_NONE : world->tick);
    if (can_walk) {
        LZ_SEND(world->outbox, LZ_MAIL_WHICH_WAY, state->walker, LZ_NONE,
                (lz_which_way){state->question, from, state->destination,
                               tile_of_destination(world, state)});
    }
}

void lz_world_put(lz_world *world, uint32_t object, lz_tile tile)
{
    lz_journey *journey = journey_of(world, object);
    stand(world, object, (lz_pose){tile, lz_world_pose(world, object).facing});
    if (journey != NULL) {
        ask(world, &journey->state);
    }
}

static lz_journey *add_journey(lz_world *world, const lz_journey_state *state)
{
    lz_table_put(&world->ground.by_walker, state->walker, world->ground.journeys.count);
    LZ_PUSH(&world->ground.journeys, (lz_journey){*state});
    return &LZ_LAST(&world->ground.journeys);
}

void lz_world_set_out(lz_world *world, const lz_act *act, lz_value destination)
{
    lz_journey_state state = {act->id, lz_value_object(act->action.args[0]), destination};
    ask(world, &add_journey(world, &state)->state);
}

static void drop_journey(lz_world *world, lz_journey *journey)
{
    lz_ground_state *ground = &world->ground;
    uint32_t walker = journey->state.walker;
    LZ_FREE(&journey->leg.corners);
    *journey = ground->journeys.items[--ground->journeys.count];
    lz_table_put(&ground->by_walker, journey->state.walker,
                 (uint32_t)(journey - ground->journeys.items));
    lz_table_remove(&ground->by_walker, walker);
}

void lz_world_halt(lz_world *world, uint32_t walker)
{
    stand(world, walker, lz_world_pose(world, walker));
    drop_journey(world, journey_of(world, walker));
}

// Ends a journey whose walker stands still. `failure` is NULL if it has arrived, and otherwise a
// format with one %s, for the destination.
static void conclude(lz_world *world, lz_journey *journey, const char *failure)
{
    lz_journey_state state = journey->state;
    lz_text reason = {0};
    if (failure != NULL) {
        lz_text_printf(
            &reason, failure,
            lz_symbols_name(&world->story->object_names, lz_value_object(state.destination)));
    }
    drop_journey(world, journey);
    lz_world_end_walk(world, state.act, failure != NULL ? lz_text_string(&reason) : NULL);
    LZ_FREE(&reason);
}

// The leg's corners have been found.
static void begin_leg(lz_world *world, lz_journey *journey, lz_journey_stage stage, lz_tile faces)
{
    const lz_story *story = world->story;
    uint32_t walker = journey->state.walker;
    lz_leg *leg = &journey->leg;
    lz_tile last = LZ_LAST(&leg->corners);
    leg->start = world->tick;
    leg->speed = story->terrain.builds.items[story->objects.items[walker].role].speed;
    leg->facing = world->ground.poses.items[walker].facing;
    if (faces != LZ_NONE) {
        leg->facing = lz_facing_towards(last, faces);
    } else if (leg->corners.count > 1) {
        leg->facing = lz_facing_towards(leg->corners.items[leg->corners.count - 2], last);
    }
    set_due(world, &journey->state, stage, lz_leg_end(leg, world->setup.rate));
    send_leg(world, walker, leg);
    if (leg->corners.count > 1) {
        report_leg(world, journey, leg);
    }
}

// The door that a destination is, or stands in; or LZ_NONE.
static uint32_t door_of(const lz_world *world, lz_value destination)
{
    return lz_map_region(world->story->terrain.map,
                         world->ground.poses.items[lz_value_object(destination)].tile,
                         LZ_SURFACE_DOOR);
}

// The tile of `door` that lies beyond the threshold at `tile`, or LZ_NONE.
static lz_tile doorway_at(const lz_world *world, uint32_t door, lz_tile tile)
{
    const lz_map *map = world->story->terrain.map;
    for (uint32_t i = 0; door != LZ_NONE && i < map->doors.items[door].threshold_count; i++) {
        const lz_threshold *side = threshold(world, map->doors.items[door].first_threshold + i);
        if (side->outside == tile) {
            return side->inside;
        }
    }
    return LZ_NONE;
}

void lz_world_head(lz_world *world, uint32_t walker, const lz_this_way *answer)
{
    lz_journey *journey = journey_of(world, walker);
    if (journey == NULL || journey->state.question != answer->question) {
        return;
    }
    lz_heading heading = answer->heading;
    if (heading.goal == LZ_NONE) {
        conclude(world, journey,
                 answer->located ? "it knows no way to %s" : "it does not know where %s is");
        return;
    }
    bool is_last = heading.entry == LZ_NONE;
    lz_tile to = is_last ? heading.goal : threshold(world, heading.entry)->outside;
    journey->state.heading = heading;
    journey->leg.corners.count = 0;
    lz_path_find(&world->ground.finder, world->story->terrain.map, LZ_ON_FLOOR,
                 world->ground.poses.items[walker].tile, to, &journey->leg.corners);
    begin_leg(world, journey, is_last ? LZ_JOURNEY_ARRIVING : LZ_JOURNEY_APPROACHING,
              is_last ? doorway_at(world, door_of(world, journey->state.destination), to)
                      : threshold(world, heading.entry)->inside);
}

// One who is in a doorway will ask on the other side anyway.
void lz_world_rethink(lz_world *world, uint32_t walker)
{
    const lz_journey *journey = journey_of(world, walker);
    if (journey != NULL && (journey->state.stage == LZ_JOURNEY_APPROACHING ||
                            journey->state.stage == LZ_JOURNEY_ARRIVING)) {
        lz_world_put(world, walker, lz_world_pose(world, walker).tile);
    }
}

static void learn(lz_world *world, const lz_journey *journey, lz_change change, lz_origin origin)
{
    lz_world_tell(world, lz_object_value(journey->state.walker), &change, origin, LZ_NOTHING);
}

static void try_door(lz_world *world, lz_journey *journey)
{
    const lz_terrain *terrain = &world->story->terrain;
    const lz_threshold *entry = threshold(world, journey->state.heading.entry);
    const lz_threshold *exit = threshold(world, journey->state.heading.exit);
    lz_term shut = lz_terrain_door_fact(terrain, entry->door, false);
    if (lz_store_has(&world->truth, &shut)) {
        learn(world, journey, (lz_change){shut, true}, LZ_ORIGIN_FAILURE);
        ask(world, &journey->state);
        return;
    }
    lz_ids *corners = &journey->leg.corners;
    corners->count = 0;
    LZ_PUSH(corners, entry->outside);
    lz_path_find(&world->ground.finder, terrain->map, LZ_ON_DOORS, entry->inside, exit->inside,
                 corners);
    LZ_PUSH(corners, exit->outside);
    begin_leg(world, journey, LZ_JOURNEY_CROSSING, LZ_NONE);
}

static lz_change being_in(const lz_world *world, lz_value object, uint32_t area, bool holds)
{
    lz_value place = lz_object_value(world->story->terrain.places.items[area]);
    return (lz_change){{lz_relation(LZ_PREDICATE_AT, false), {object, place}}, holds};
}

static void come_through(lz_world *world, lz_journey *journey)
{
    const lz_threshold *exit = threshold(world, journey->state.heading.exit);
    lz_value walker = lz_object_value(journey->state.walker);
    ask(world, &journey->state);
    lz_change arrival = being_in(world, walker, exit->area, true);
    lz_world_change(world, &arrival, walker);
}

// A thing may have moved meanwhile. In the same area it is followed, and elsewhere it is lost.
static void arrive(lz_world *world, lz_journey *journey)
{
    const lz_terrain *terrain = &world->story->terrain;
    lz_value sought = journey->state.destination;
    lz_tile here = world->ground.poses.items[journey->state.walker].tile;
    lz_tile there = lz_world_pose(world, lz_value_object(sought)).tile;
    uint32_t area = lz_map_region(terrain->map, here, LZ_SURFACE_FLOOR);
    bool shares_area = lz_map_region(terrain->map, there, LZ_SURFACE_FLOOR) == area;
    if (lz_terrain_area(terrain, sought) != LZ_NONE ||
        doorway_at(world, door_of(world, sought), here) != LZ_NONE ||
        (shares_area && lz_distance_squared(here, there) <= 2)) {
        conclude(world, journey, NULL);
    } else if (shares_area) {
        learn(world, journey, being_in(world, sought, area, true), LZ_ORIGIN_SEEN);
        ask(world, &journey->state);
    } else {
        learn(world, journey, being_in(world, sought, area, false), LZ_ORIGIN_FAILURE);
        learn(world, journey, (lz_change){{lz_relation(terrain->blocks, false), {sought}}, false},
              LZ_ORIGIN_FAILURE);
        conclude(world, journey, "%s is not where it thought");
    }
}

static void advance(lz_world *world, lz_journey *journey)
{
    lz_journey_stage stage = journey->state.stage;
    if (stage == LZ_JOURNEY_ASKING) {
        conclude(world, journey,
                 lz_story_role(world->story, journey->state.walker) != NULL
                     ? "it is not on the map, so it cannot walk to %s"
                     : "it has no mind to find the way to %s");
        return;
    }
    world->ground.poses.items[journey->state.walker] =
        (lz_pose){LZ_LAST(&journey->leg.corners), journey->leg.facing};
    if (stage == LZ_JOURNEY_APPROACHING) {
        try_door(world, journey);
    } else if (stage == LZ_JOURNEY_CROSSING) {
        come_through(world, journey);
    } else {
        arrive(world, journey);
    }
}

uint32_t lz_world_next_step(lz_world *world)
{
    lz_heap *due = &world->ground.due;
    for (; due->count > 0; lz_heap_pop(due)) {
        const lz_journey *journey = journey_of(world, (uint32_t)due->items[0]);
        if (journey != NULL && journey->state.ends == due->items[0] >> 32) {
            return journey->state.ends;
        }
    }
    return LZ_NONE;
}

void lz_world_walk_due(lz_world *world)
{
    while (lz_world_next_step(world) <= world->tick) {
        advance(world, journey_of(world, (uint32_t)lz_heap_pop(&world->ground.due)));
    }
}

void lz_world_snapshot_journeys(const lz_world *world, lz_words *words)
{
    const lz_ground_state *ground = &world->ground;
    LZ_PUT_RECORDS(words, &ground->poses);
    lz_words_put(words, ground->questions);
    lz_words_put(words, ground->journeys.count);
    for (uint32_t object = 0; object < ground->poses.count; object++) {
        const lz_journey *journey = journey_of(world, object);
        if (journey != NULL) {
            lz_words_put_record(words, &journey->state, sizeof journey->state);
            lz_leg_write(&journey->leg, words);
        }
    }
}

void lz_world_restore_journeys(lz_world *world, lz_reader *reader)
{
    LZ_READ_RECORDS(reader, &world->ground.poses);
    reader->failed |= world->ground.poses.count != world->story->terrain.sites.count;
    world->ground.questions = lz_read(reader);
    for (uint32_t left = lz_read_count(reader); left > 0 && !reader->failed; left--) {
        lz_journey_state state;
        lz_read_record(reader, &state, sizeof state);
        lz_journey *journey = add_journey(world, &state);
        lz_leg_read(&journey->leg, reader);
        set_due(world, &journey->state, state.stage, state.ends);
    }
}
