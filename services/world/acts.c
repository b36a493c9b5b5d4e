// The life of an act: it waits for its locks, starts, takes its time, and gets exactly one result.
#include "world/acts.h"

#include "base/random.h"
#include "story/writing.h"

enum {
    LOCKS_MAX = LZ_RESOURCES_MAX + LZ_ARITY_MAX + 2
};

typedef struct lock_list {
    uint64_t keys[LOCKS_MAX];
    uint32_t count;
} lock_list;

static lock_list locks_of(const lz_world *world, const lz_act *act)
{
    const lz_action *action = lz_act_action(world, act);
    lock_list locks = {.count = 0};
    for (uint32_t bit = 0; action->resources >> bit != 0; bit++) {
        if ((action->resources >> bit & 1) != 0) {
            locks.keys[locks.count++] = lz_table_pair(lz_act_actor(world, act), bit);
        }
    }
    for (uint32_t i = 0; action->locks >> i != 0; i++) {
        if ((action->locks >> i & 1) != 0) {
            locks.keys[locks.count++] =
                lz_table_pair(lz_value_object(act->action.args[i]), LZ_LOCK_WHOLE_OBJECT);
        }
    }
    if (action->major > 0) {
        locks.keys[locks.count++] = lz_table_pair(LZ_NONE, LZ_LOCK_MAJOR_TURN);
    }
    if (lz_action_walks(action)) {
        locks.keys[locks.count++] = lz_table_pair(lz_act_actor(world, act), LZ_LOCK_FEET);
    }
    return locks;
}

static bool locks_are_free(const lz_world *world, const lz_act *act)
{
    lock_list locks = locks_of(world, act);
    for (uint32_t i = 0; i < locks.count; i++) {
        if (lz_table_get(&world->locks, locks.keys[i]) != LZ_NONE) {
            return false;
        }
    }
    return true;
}

const lz_running *lz_world_blocker(lz_world *world, const lz_act *act, lz_value *object)
{
    lock_list locks = locks_of(world, act);
    for (uint32_t i = 0; i < locks.count; i++) {
        uint32_t holder = lz_table_get(&world->locks, locks.keys[i]);
        if (holder != LZ_NONE) {
            *object = lz_object_value((uint32_t)(locks.keys[i] >> 32));
            return lz_acts_find(world, holder);
        }
    }
    return NULL;
}

static void hold_locks(lz_world *world, const lz_act *act, bool held)
{
    lock_list locks = locks_of(world, act);
    for (uint32_t i = 0; i < locks.count; i++) {
        if (held) {
            lz_table_put(&world->locks, locks.keys[i], act->id);
        } else {
            lz_table_remove(&world->locks, locks.keys[i]);
            world->queue_moved = true;
        }
    }
}

void lz_world_resume(lz_world *world, const lz_running *running)
{
    const lz_act *act = &running->act;
    lz_table_put(&world->by_id, act->id, world->acts.count);
    LZ_PUSH(&world->acts, *running);
    if (act->ticket != LZ_NONE) {
        lz_table_put(&world->by_ticket, lz_table_pair(lz_act_actor(world, act), act->ticket),
                     act->id);
    }
    if (running->ends == LZ_NONE) {
        LZ_PUSH(&world->waiting, act->id);
    } else {
        hold_locks(world, act, true);
    }
    if (running->ends < LZ_WALKING) {
        lz_heap_push(&world->due, lz_table_pair(running->ends, act->id));
    }
}

// An act that waited leaves its id in the queue, for `lz_world_start_waiting` to drop.
lz_running lz_acts_forget(lz_world *world, uint32_t id)
{
    lz_running *slot = lz_acts_find(world, id);
    lz_running gone = *slot;
    *slot = world->acts.items[--world->acts.count];
    lz_table_put(&world->by_id, slot->act.id, (uint32_t)(slot - world->acts.items));
    lz_table_remove(&world->by_id, id);
    lz_table_remove(&world->by_ticket,
                    lz_table_pair(lz_act_actor(world, &gone.act), gone.act.ticket));
    if (gone.ends != LZ_NONE) {
        hold_locks(world, &gone.act, false);
    } else {
        world->queue_moved = true;
    }
    return gone;
}

void lz_acts_report(lz_world *world, const lz_act *act, lz_status status, const char *reason)
{
    uint32_t actor = lz_act_actor(world, act);
    lz_event_send(
        world->outbox, LZ_NONE,
        &(lz_event){LZ_EVENT_ACTION, actor, act->id, status, act->action, .text = reason});
    if (status != LZ_STARTED && act->ticket != LZ_NONE && actor != LZ_NONE) {
        LZ_SEND(world->outbox, LZ_MAIL_RESULT, actor, LZ_NONE, (lz_result){act->ticket, status});
    } else if (status != LZ_STARTED && actor != LZ_NONE) {
        LZ_SEND(world->outbox, LZ_MAIL_DID, actor, LZ_NONE, (lz_did){act->action, status});
    }
}

// Every act is reported as started. For one that never really began, that event has the reason too.
static void report_stillborn(lz_world *world, const lz_act *act, lz_status status,
                             const char *reason)
{
    lz_acts_report(world, act, LZ_STARTED, reason);
    lz_acts_report(world, act, status, reason);
}

static uint32_t roll(lz_world *world, const lz_act *act, uint32_t bound)
{
    uint32_t actor = lz_act_actor(world, act);
    const char *name = actor != LZ_NONE ? lz_symbols_name(&world->story->object_names, actor) : "";
    uint32_t *draws = actor != LZ_NONE ? &world->draws.items[actor] : &LZ_LAST(&world->draws);
    lz_rng rng = lz_rng_stream(world->setup.seed, name, "acts");
    rng.state += (*draws)++;
    return lz_rng_below(&rng, bound);
}

// If the condition fails, writes why and teaches the performer.
static bool check(lz_world *world, const lz_act *act, const lz_condition *condition,
                  lz_bindings *bindings, lz_text *reason)
{
    if (lz_match_first(&world->view, condition, bindings)) {
        return true;
    }
    lz_bindings partial = *bindings;
    const lz_test *obstacle = lz_match_obstacle(&world->view, condition, &partial);
    lz_text_add(reason, "it needs ");
    lz_write_test(reason, world->story, obstacle, &partial);
    lz_world_correct(world, lz_performer(world->story, &act->action), obstacle, &partial);
    return false;
}

static bool wins(lz_world *world, const lz_act *act, lz_bindings bindings, lz_text *reason)
{
    const lz_action *action = lz_act_action(world, act);
    if (!check(world, act, &action->succeeds_if, &bindings, reason)) {
        return false;
    }
    if (action->chance < LZ_NUMBER_ONE && roll(world, act, LZ_NUMBER_ONE) >= action->chance) {
        lz_text_add(reason, "it lost a chance of ");
        lz_write_value(reason, world->story, lz_number_value(action->chance));
        return false;
    }
    return true;
}

// A walk needs what it says of where the performer is as it sets out, and the rest as it arrives,
// so that nobody learns from afar how things stand there. Other acts need everything both times.
bool lz_acts_check_needs(lz_world *world, const lz_act *act, bool at_start, lz_bindings *bindings,
                         lz_text *reason)
{
    const lz_action *action = lz_act_action(world, act);
    if (!lz_action_walks(action)) {
        return check(world, act, &action->true_needs, bindings, reason);
    }
    lz_test tests[LZ_TESTS_MAX];
    lz_condition part = {tests, 0};
    for (uint32_t i = 0; i < action->true_needs.count; i++) {
        const lz_test *test = &action->true_needs.tests[i];
        bool places_self = !lz_test_is_comparison(test) &&
                           lz_relation_predicate(test->pattern.head) == LZ_PREDICATE_AT &&
                           test->pattern.args[0].kind == LZ_OPERAND_VARIABLE &&
                           test->pattern.args[0].value == LZ_SELF;
        if (places_self == at_start) {
            tests[part.count++] = *test;
        }
    }
    return check(world, act, &part, bindings, reason);
}

void lz_acts_finish(lz_world *world, const lz_running *running)
{
    const lz_act *act = &running->act;
    const lz_action *action = lz_act_action(world, act);
    lz_bindings bindings = running->bindings;
    lz_text reason = {0};
    bool possible = lz_acts_check_needs(world, act, false, &bindings, &reason) &&
                    !lz_world_vetoes(world, &act->action, &reason);
    lz_status status = possible && wins(world, act, bindings, &reason) ? LZ_SUCCEEDED : LZ_FAILED;
    lz_acts_report(world, act, status, reason.count > 0 ? lz_text_string(&reason) : NULL);
    if (possible) {
        lz_world_apply(world, status == LZ_SUCCEEDED ? &action->makes : &action->otherwise,
                       &bindings, lz_performer(world->story, &act->action));
    }
    if (status == LZ_SUCCEEDED) {
        lz_world_share(world, &act->action, &bindings);
    }
    lz_world_teach(world, &act->action, status);
    LZ_FREE(&reason);
}

void lz_acts_miss(lz_world *world, const lz_act *act, lz_value gone, lz_text *reason)
{
    lz_write_value(reason, world->story, gone);
    lz_text_add(reason, " is gone");
    lz_world_tell(world, lz_performer(world->story, &act->action),
                  &(lz_change){{lz_relation(LZ_PREDICATE_AT, false), {gone}}, false},
                  LZ_ORIGIN_FAILURE, LZ_NOTHING);
}

static bool check_arguments(lz_world *world, const lz_act *act, lz_text *reason)
{
    lz_value gone = lz_absent_argument(&world->standings, &act->action);
    if (gone != LZ_NOTHING) {
        lz_acts_miss(world, act, gone, reason);
        return false;
    }
    const lz_signature *signature = &lz_act_action(world, act)->signature;
    for (uint32_t i = 0; i < signature->arity; i++) {
        if (!lz_story_is_a(world->story, act->action.args[i], signature->kinds[i])) {
            lz_write_value(reason, world->story, act->action.args[i]);
            lz_text_printf(reason, " is not of kind %s",
                           world->story->kinds.items[signature->kinds[i]].name);
            return false;
        }
    }
    return true;
}

uint32_t lz_acts_duration(lz_world *world, const lz_act *act)
{
    const lz_action *action = lz_act_action(world, act);
    uint32_t spread = action->most_ms - action->least_ms;
    return action->least_ms + (spread > 0 ? roll(world, act, spread + 1) : 0);
}

static void take_time(lz_world *world, lz_running running)
{
    uint32_t ms = lz_acts_duration(world, &running.act);
    uint32_t ends = lz_tick_after(world->tick, lz_ticks_in(ms, world->setup.rate));
    running.ends = ends < LZ_WALKING ? ends : LZ_WALKING - 1;
    if (ms == 0) {
        lz_acts_finish(world, &running);
    } else {
        lz_world_resume(world, &running);
    }
}

static void start(lz_world *world, const lz_act *act)
{
    const lz_action *action = lz_act_action(world, act);
    lz_bindings bindings = lz_action_bindings(&act->action);
    lz_text reason = {0};
    if (!check_arguments(world, act, &reason) ||
        !lz_acts_check_needs(world, act, true, &bindings, &reason)) {
        report_stillborn(world, act, LZ_FAILED, lz_text_string(&reason));
        LZ_FREE(&reason);
        return;
    }
    lz_acts_report(world, act, LZ_STARTED, NULL);
    lz_world_teach(world, &act->action, LZ_STARTED);
    if (world->story->external && (lz_action_walks(action) || lz_game_performs(world, act))) {
        lz_world_resume(world, &(lz_running){*act, LZ_WALKING, .bindings = bindings});
        lz_route_set_out(world, lz_acts_find(world, act->id));
    } else if (lz_action_walks(action)) {
        lz_world_resume(world, &(lz_running){*act, LZ_WALKING, .bindings = bindings});
        lz_world_set_out(world, act, lz_operand_value(action->destination, &bindings));
    } else {
        take_time(world, (lz_running){*act, .bindings = lz_action_bindings(&act->action)});
    }
}

void lz_world_end_walk(lz_world *world, uint32_t id, const char *failure)
{
    lz_running running = lz_acts_forget(world, id);
    if (failure == NULL) {
        take_time(world, running);
    } else {
        lz_acts_report(world, &running.act, LZ_FAILED, failure);
        lz_world_teach(world, &running.act.action, LZ_FAILED);
    }
}

// Tactics sent it in the last tick, before the game's word about its performer.
static bool is_overtaken(lz_world *world, const lz_act *act)
{
    uint32_t actor = lz_act_actor(world, act);
    if (act->ticket == LZ_NONE || actor == LZ_NONE) {
        return false;
    }
    bool rests = (lz_standing(&world->standings, actor) & LZ_RESTING) != 0;
    bool has_left = world->departed.count > 0 && lz_table_get(&world->departed, actor) != LZ_NONE;
    if (rests && !has_left) {
        report_stillborn(world, act, LZ_CANCELLED, "its performer is dormant or taken");
    }
    return rests || has_left;
}

// A crowd goes on by itself, and what a client does is the author's own doing.
bool lz_world_awaits_author(const lz_world *world, const lz_running *running)
{
    return world->author_has_turns && !running->chosen && running->act.ticket != LZ_NONE &&
           lz_act_actor(world, &running->act) < world->story->named_objects;
}

void lz_world_request(lz_world *world, const lz_act *act)
{
    if (is_overtaken(world, act)) {
        return;
    }
    // Major acts always queue, so that those of one tick go by rank.
    lz_running waiting = {*act, LZ_NONE};
    if (lz_act_action(world, act)->major == 0 && !lz_world_awaits_author(world, &waiting) &&
        locks_are_free(world, act)) {
        start(world, act);
    } else {
        lz_world_resume(world, &waiting);
        world->queue_moved = true;
    }
}

void lz_acts_abort(lz_world *world, uint32_t id, lz_status status, const char *reason)
{
    lz_game_recall(world, lz_acts_find(world, id), LZ_ORDER_WITHDRAWN);
    lz_running gone = lz_acts_forget(world, id);
    lz_act act = gone.act;
    if (gone.ends == LZ_WALKING && !world->story->external) {
        lz_world_halt(world, lz_act_actor(world, &act));
    }
    if (gone.ends != LZ_NONE) {
        lz_acts_report(world, &act, status, reason);
        lz_world_teach(world, &act.action, status);
    } else {
        report_stillborn(world, &act, status,
                         reason != NULL ? reason : "it was still waiting for its turn");
    }
}

void lz_world_cancel(lz_world *world, uint32_t character, uint32_t ticket)
{
    lz_running *running =
        lz_acts_find(world, lz_table_get(&world->by_ticket, lz_table_pair(character, ticket)));
    if (running != NULL && running->abroad.custody != LZ_WITH_WORLD) {
        lz_game_recall(world, running, LZ_ORDER_CANCELLED);
    } else if (running != NULL) {
        lz_acts_abort(world, running->act.id, LZ_CANCELLED, NULL);
    }
}

void lz_world_choose(lz_world *world, uint32_t id)
{
    lz_running *running = lz_acts_find(world, id);
    if (running != NULL) {
        running->chosen = 1;
        world->queue_moved = true;
    }
}

uint32_t lz_world_next_due(lz_world *world)
{
    while (world->due.count > 0 && lz_acts_find(world, (uint32_t)world->due.items[0]) == NULL) {
        lz_heap_pop(&world->due);
    }
    return world->due.count > 0 ? (uint32_t)(world->due.items[0] >> 32) : LZ_NONE;
}

void lz_world_expect(const lz_world *world, const lz_act *act)
{
    uint32_t actor = lz_act_actor(world, act);
    lock_list locks = locks_of(world, act);
    lz_table_prefetch(&world->by_id, act->id);
    lz_table_prefetch(&world->by_ticket, lz_table_pair(actor, act->ticket));
    for (uint32_t i = 0; i < locks.count; i++) {
        lz_table_prefetch(&world->locks, locks.keys[i]);
    }
    if (actor < world->story->objects.count) {
        lz_prefetch(&world->draws.items[actor], sizeof *world->draws.items);
        lz_prefetch(&world->story->objects.items[actor], sizeof(lz_object));
        lz_prefetch(&world->story->object_names.entries.items[actor], sizeof(lz_symbol_entry));
    }
}

// Each stage reads what the stage before it has fetched.
static void expect_endings(lz_world *world, const uint32_t *ids, uint32_t count)
{
    if (count > 3 * LZ_ACTS_AHEAD) {
        lz_table_prefetch(&world->by_id, ids[3 * LZ_ACTS_AHEAD]);
    }
    const lz_running *far =
        count > 2 * LZ_ACTS_AHEAD ? lz_acts_find(world, ids[2 * LZ_ACTS_AHEAD]) : NULL;
    const lz_running *near = count > LZ_ACTS_AHEAD ? lz_acts_find(world, ids[LZ_ACTS_AHEAD]) : NULL;
    lz_prefetch(far, far != NULL ? sizeof *far : 0);
    if (near != NULL) {
        lz_world_expect(world, &near->act);
    }
}

static void end_act(lz_world *world, lz_running *running)
{
    if (running->abroad.door != LZ_NOTHING) {
        lz_route_pass_door(world, running);
    } else {
        lz_running due = lz_acts_forget(world, running->act.id);
        lz_acts_finish(world, &due);
    }
}

void lz_world_finish_due(lz_world *world)
{
    lz_ids ending = {0};
    while (lz_world_next_due(world) <= world->tick) {
        ending.count = 0;
        while (world->due.count > 0 && world->due.items[0] >> 32 <= world->tick) {
            LZ_PUSH(&ending, (uint32_t)lz_heap_pop(&world->due));
        }
        for (uint32_t i = 0; i < ending.count; i++) {
            expect_endings(world, ending.items + i, ending.count - i);
            lz_running *running = lz_acts_find(world, ending.items[i]);
            if (running != NULL) {
                end_act(world, running);
            }
        }
    }
    LZ_FREE(&ending);
}

// The player's choice, else the highest rank, and then the longest wait.
static lz_running *next_major(lz_world *world)
{
    lz_running *best = NULL;
    uint64_t best_claim = 0;
    uint32_t ready = 0;
    for (uint32_t i = 0; i < world->waiting.count; i++) {
        lz_running *running = lz_acts_find(world, world->waiting.items[i]);
        if (running == NULL || running->ends != LZ_NONE ||
            lz_act_action(world, &running->act)->major == 0 ||
            lz_world_awaits_author(world, running) || !locks_are_free(world, &running->act)) {
            continue;
        }
        ready++;
        uint64_t claim = lz_table_pair(running->chosen, lz_act_action(world, &running->act)->major);
        if (best == NULL || claim > best_claim) {
            best = running;
            best_claim = claim;
        }
    }
    return ready > 1 && world->story->turns_by_choice && !best->chosen ? NULL : best;
}

static void start_queued(lz_world *world, uint32_t id)
{
    lz_act act = lz_acts_forget(world, id).act;
    start(world, &act);
}

void lz_world_start_waiting(lz_world *world)
{
    if (!world->queue_moved) {
        return;
    }
    for (lz_running *major = next_major(world); major != NULL; major = next_major(world)) {
        start_queued(world, major->act.id);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->waiting.count; i++) {
        lz_running *running = lz_acts_find(world, world->waiting.items[i]);
        if (running == NULL || running->ends != LZ_NONE) {
            continue;
        }
        bool takes_turns = lz_act_action(world, &running->act)->major > 0 ||
                           lz_world_awaits_author(world, running);
        if (!takes_turns && locks_are_free(world, &running->act)) {
            start_queued(world, running->act.id);
            continue;
        }
        if (takes_turns && !running->offered) {
            running->offered = 1;
            lz_event_send(world->outbox, LZ_NONE,
                          &(lz_event){LZ_EVENT_CHOICE, lz_act_actor(world, &running->act),
                                      running->act.id, .term = running->act.action});
        }
        world->waiting.items[kept++] = running->act.id;
    }
    world->waiting.count = kept;
    world->queue_moved = false;
}
