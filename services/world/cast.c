// Characters that come and go, fall dormant or are taken over: what becomes of their facts and
// acts.
#include "world/acts.h"

static void add_opening(const lz_world *world, const lz_recasting *spawn, const lz_effects *effects,
                        lz_changes *wanted)
{
    const lz_story *story = world->story;
    lz_value self = lz_object_value(spawn->character);
    lz_changes all = {0};
    lz_view_resolve(&world->view, effects, &(lz_bindings){{self}}, LZ_NOTHING, &all);
    for (lz_change *change = all.items; change < all.items + all.count; change++) {
        lz_district_term(story, lz_district_of(story, spawn->character), &change->fact);
        bool is_overridden = spawn->place != LZ_NOTHING && change->fact.args[0] == self &&
                             change->fact.head == lz_relation(LZ_PREDICATE_AT, false);
        if (!is_overridden && lz_view_store(&world->view, change->fact.head) != &story->fixed) {
            LZ_PUSH(wanted, *change);
        }
    }
    LZ_FREE(&all);
}

static void note_absence(const lz_world *world, uint32_t character, bool holds, lz_changes *wanted)
{
    if (character < world->story->named_objects) {
        LZ_PUSH(wanted,
                (lz_change){{lz_relation(LZ_PREDICATE_ABSENT, false), {lz_object_value(character)}},
                            holds});
    }
}

static void bring_in(lz_world *world, const lz_recasting *spawn)
{
    const lz_role *role = lz_story_role(world->story, spawn->character);
    lz_value self = lz_object_value(spawn->character);
    lz_changes wanted = {0};
    lz_changes done = {0};
    for (uint32_t i = 0; role != NULL && i < role->initially.count; i++) {
        add_opening(world, spawn, &role->initially.items[i], &wanted);
        lz_world_make(world, &wanted, LZ_NOTHING, &done);
        wanted.count = 0;
    }
    if (spawn->place != LZ_NOTHING) {
        LZ_PUSH(&wanted,
                (lz_change){{lz_relation(LZ_PREDICATE_AT, false), {self, spawn->place}}, true});
    }
    note_absence(world, spawn->character, false, &wanted);
    lz_world_make(world, &wanted, LZ_NOTHING, &done);
    lz_world_follow(world, &done, self);
    LZ_FREE(&wanted);
}

static void add_removals(const lz_world *world, uint32_t relation, lz_value gone,
                         lz_changes *wanted)
{
    const lz_signature *signature = &lz_story_predicate(world->story, relation)->signature;
    for (uint32_t position = 0; position < signature->arity; position++) {
        lz_term key = {relation};
        key.args[position] = gone;
        if (!lz_story_is_a(world->story, gone, signature->kinds[position])) {
            continue;
        }
        for (lz_walk walk = lz_view_walk(&world->view, &key); lz_walk_next(&walk);) {
            LZ_PUSH(wanted, (lz_change){walk.entry.fact, false});
        }
    }
}

// `at` goes last, so that those who share its place see the rest go.
static void erase(lz_world *world, uint32_t character)
{
    const lz_story *story = world->story;
    lz_changes wanted = {0};
    lz_changes done = {0};
    note_absence(world, character, true, &wanted);
    for (uint32_t relation = lz_relation(story->predicates.count, false); relation-- > 0;) {
        if (lz_view_store(&world->view, relation) != &story->fixed &&
            !lz_story_outlasts(story, relation, lz_object_value(character))) {
            add_removals(world, relation, lz_object_value(character), &wanted);
        }
    }
    lz_world_make(world, &wanted, LZ_NOTHING, &done);
    lz_world_follow(world, &done, LZ_NOTHING);
    LZ_FREE(&wanted);
}

static uint32_t variables_bound_to(const lz_running *running, lz_value value)
{
    uint32_t variables = 0;
    for (uint32_t i = 0; i < LZ_VARIABLES_MAX; i++) {
        bool is_argument = i < LZ_ARITY_MAX && running->act.action.args[i] == value;
        variables |= (uint32_t)(is_argument || running->bindings.values[i] == value) << i;
    }
    return variables;
}

// The ids, rising, of the acts that it performs or is otherwise part of.
static lz_ids acts_with(const lz_world *world, uint32_t character, bool only_its_own)
{
    lz_ids ids = {0};
    for (const lz_running *running = world->acts.items;
         running < world->acts.items + world->acts.count; running++) {
        if (only_its_own ? lz_act_actor(world, &running->act) == character
                         : variables_bound_to(running, lz_object_value(character)) != 0) {
            LZ_PUSH(&ids, running->act.id);
        }
    }
    lz_ids_sort_unique(&ids);
    return ids;
}

// What only its needs bound is found to be missing when the act ends.
static void deprive(lz_world *world, lz_running *running, lz_value gone)
{
    lz_act act = running->act;
    uint32_t variables = variables_bound_to(running, gone);
    bool is_argument = (variables & ((1U << lz_act_action(world, &act)->signature.arity) - 1)) != 0;
    running->abroad.lost |= variables;
    if (lz_performer(world->story, &act.action) == gone) {
        lz_acts_abort(world, act.id, LZ_CANCELLED, "its performer was removed");
    } else if (is_argument && running->abroad.custody != LZ_WITH_WORLD) {
        lz_game_recall(world, running, LZ_ORDER_CANCELLED);
    } else if (is_argument) {
        lz_text reason = {0};
        lz_acts_miss(world, &act, gone, &reason);
        lz_acts_abort(world, act.id, LZ_FAILED, lz_text_string(&reason));
        LZ_FREE(&reason);
    }
}

// The game no longer shows the performer, so the world carries on with the act.
static void take_back(lz_world *world, lz_running *running)
{
    if (running->abroad.custody == LZ_RECALLED) {
        lz_acts_abort(world, running->act.id, LZ_CANCELLED, NULL);
    } else if (running->abroad.custody == LZ_WITH_GAME) {
        lz_game_recall(world, running, LZ_ORDER_WITHDRAWN);
        lz_route_set_out(world, running);
    }
}

static void settle_act(lz_world *world, lz_running *running, const lz_recasting *recasting)
{
    if (recasting->change == LZ_CAST_REMOVED) {
        deprive(world, running, lz_object_value(recasting->character));
    } else if (recasting->change == LZ_CAST_BACKGROUND) {
        take_back(world, running);
    } else if (recasting->change == LZ_CAST_DORMANT) {
        lz_acts_abort(world, running->act.id, LZ_CANCELLED, "its performer is dormant");
    } else if (running->act.ticket != LZ_NONE) {
        lz_world_cancel(world, recasting->character, running->act.ticket);
    }
}

void lz_world_recast(lz_world *world, const lz_recasting *recasting)
{
    uint32_t character = recasting->character;
    lz_cast_change change = recasting->change;
    lz_standings_recast(&world->standings, recasting);
    lz_event_send(world->outbox, LZ_NONE,
                  &(lz_event){LZ_EVENT_CHARACTER, character, .status = change});
    if (change == LZ_CAST_SPAWNED) {
        bring_in(world, recasting);
    }
    if (change == LZ_CAST_SPAWNED || change == LZ_CAST_FULL || change == LZ_CAST_RELEASED) {
        return;
    }
    lz_ids ids = acts_with(world, character, change != LZ_CAST_REMOVED);
    for (uint32_t i = 0; i < ids.count; i++) {
        settle_act(world, lz_acts_find(world, ids.items[i]), recasting);
    }
    LZ_FREE(&ids);
    if (change == LZ_CAST_REMOVED) {
        lz_table_put(&world->departed, character, 0);
        erase(world, character);
    }
}
