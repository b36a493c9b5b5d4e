// Walks in an external world, where places and doors are only names. The walker's mind picks the
// route. The game walks it, or else the world does, a door at a time.
#include "story/writing.h"
#include "world/acts.h"

enum {
    DOOR_MS = 3000 // From one door to the next, where the game does not walk.
};

static lz_value destination_of(const lz_world *world, const lz_running *running)
{
    return lz_operand_value(lz_act_action(world, &running->act)->destination, &running->bindings);
}

static lz_value place_of(const lz_world *world, lz_value thing)
{
    return lz_story_is_a(world->story, thing, LZ_KIND_PLACE)
               ? thing
               : lz_view_value(&world->view,
                               &(lz_term){lz_relation(LZ_PREDICATE_AT, false), {thing}});
}

static void move(lz_world *world, lz_value walker, lz_value place)
{
    lz_world_change(
        world, &(lz_change){{lz_relation(LZ_PREDICATE_AT, false), {walker, place}}, true}, walker);
}

static void follow(lz_world *world, lz_running *running, lz_reader route)
{
    lz_value destination = destination_of(world, running);
    if (running->abroad.custody != LZ_WITH_WORLD || lz_game_performs(world, &running->act)) {
        lz_game_hand_over(world, running, route);
    } else if (route.left > 0) {
        running->abroad.door = lz_read(&route);
        running->abroad.beyond = lz_read(&route);
        running->ends = lz_tick_after(world->tick, lz_ticks_in(DOOR_MS, world->setup.rate));
        lz_heap_push(&world->due, lz_table_pair(running->ends, running->act.id));
    } else {
        if (destination != LZ_NOTHING && !lz_story_is_a(world->story, destination, LZ_KIND_DOOR) &&
            place_of(world, destination) != LZ_NOTHING) {
            move(world, running->act.action.args[0], place_of(world, destination));
        }
        lz_world_end_walk(world, running->act.id, NULL);
    }
}

// There is nothing to choose without doors, or for a thing that the game keeps in no place.
static bool has_route(const lz_world *world, const lz_running *running)
{
    lz_value destination = destination_of(world, running);
    return destination != LZ_NOTHING && world->story->terrain.connects != 0 &&
           lz_story_role(world->story, lz_act_actor(world, &running->act)) != NULL &&
           (place_of(world, destination) != LZ_NOTHING ||
            lz_story_is_a(world->story, destination, LZ_KIND_DOOR));
}

static void ask(lz_world *world, const lz_running *running)
{
    LZ_SEND(world->outbox, LZ_MAIL_WHICH_WAY, lz_act_actor(world, &running->act), LZ_NONE,
            (lz_which_way){running->act.id, .destination = destination_of(world, running)});
}

void lz_route_set_out(lz_world *world, lz_running *running)
{
    if (has_route(world, running)) {
        ask(world, running);
    } else {
        follow(world, running, (lz_reader){0});
    }
}

void lz_world_reroute(lz_world *world, uint32_t walker)
{
    const lz_running *running =
        lz_acts_find(world, lz_table_get(&world->locks, lz_table_pair(walker, LZ_LOCK_FEET)));
    if (running != NULL && running->abroad.custody == LZ_WITH_GAME && has_route(world, running)) {
        ask(world, running);
    }
}

void lz_route_explain(const lz_world *world, const lz_running *running, lz_text *reason)
{
    bool is_lost = running->abroad.finding == LZ_ROUTE_NO_IDEA;
    lz_text_add(reason, is_lost ? "it does not know where " : "it knows no way to ");
    lz_write_value(reason, world->story, destination_of(world, running));
    lz_text_add(reason, is_lost ? " is" : "");
}

void lz_world_take_route(lz_world *world, lz_mail *mail)
{
    lz_itinerary answer;
    LZ_RECEIVE(mail, &answer);
    lz_reader route = lz_read_slice(&mail->body, lz_read(&mail->body));
    lz_running *running = lz_acts_find(world, answer.act);
    if (running == NULL || running->ends != LZ_WALKING || running->abroad.custody == LZ_RECALLED) {
        return;
    }
    running->abroad.finding = answer.finding;
    if (answer.finding == LZ_ROUTE_FOUND) {
        follow(world, running, route);
    } else if (running->abroad.custody == LZ_WITH_GAME) {
        lz_game_recall(world, running, LZ_ORDER_CANCELLED);
    } else {
        lz_text reason = {0};
        lz_route_explain(world, running, &reason);
        lz_acts_abort(world, answer.act, LZ_FAILED, lz_text_string(&reason));
        LZ_FREE(&reason);
    }
}

void lz_route_pass_door(lz_world *world, lz_running *running)
{
    uint32_t open = world->story->terrain.open;
    lz_value walker = running->act.action.args[0];
    lz_term shut = {lz_relation(open, true), {running->abroad.door}};
    running->abroad.door = LZ_NOTHING;
    running->ends = LZ_WALKING;
    if (open != 0 && lz_store_has(lz_view_store(&world->view, shut.head), &shut)) {
        if (lz_story_predicate(world->story, shut.head)->visibility != LZ_PUBLIC) {
            lz_world_tell(world, walker, &(lz_change){shut, true}, LZ_ORIGIN_FAILURE, LZ_NOTHING);
        }
    } else {
        move(world, walker, running->abroad.beyond);
    }
    ask(world, running);
}
