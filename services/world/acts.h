// The parts of an act's life that the files about acts share.
#pragma once

#include "world/world.h"

// A lock is an object and one of its resources. These three stand beside the story's resources.
enum {
    LZ_LOCK_WHOLE_OBJECT = LZ_RESOURCES_MAX,
    LZ_LOCK_MAJOR_TURN,
    LZ_LOCK_FEET,
};

static inline const lz_action *lz_act_action(const lz_world *world, const lz_act *act)
{
    return &world->story->actions.items[act->action.head];
}

static inline uint32_t lz_act_actor(const lz_world *world, const lz_act *act)
{
    return lz_value_object(lz_performer(world->story, &act->action));
}

static inline bool lz_action_walks(const lz_action *action)
{
    return action->destination.kind != LZ_OPERAND_ANY;
}

/// The act, valid until one starts or ends, or NULL.
static inline lz_running *lz_acts_find(lz_world *world, uint32_t id)
{
    uint32_t slot = lz_table_get(&world->by_id, id);
    return slot != LZ_NONE ? &world->acts.items[slot] : NULL;
}

// acts.c
/// Takes an act out of the tables, and frees its locks.
lz_running lz_acts_forget(lz_world *world, uint32_t id);
void lz_acts_report(lz_world *world, const lz_act *act, lz_status status, const char *reason);
/// Ends an act at once, with no effects, whether it waits, runs or is the game's.
void lz_acts_abort(lz_world *world, uint32_t id, lz_status status, const char *reason);
/// Rolls the dice for how long it takes.
uint32_t lz_acts_duration(lz_world *world, const lz_act *act);
/// Tests what it needs at its start or at its end. If that fails, writes why and teaches the
/// performer.
bool lz_acts_check_needs(lz_world *world, const lz_act *act, bool at_start, lz_bindings *bindings,
                         lz_text *reason);
/// Writes that one of its arguments has been removed, and teaches the performer.
void lz_acts_miss(lz_world *world, const lz_act *act, lz_value gone, lz_text *reason);
/// Judges a forgotten act by the story, and makes its effects.
void lz_acts_finish(lz_world *world, const lz_running *running);

// game.c
bool lz_game_performs(const lz_world *world, const lz_act *act);
/// Gives the game an act that has started, or a new route for one that it has.
void lz_game_hand_over(lz_world *world, lz_running *running, lz_reader route);
/// Asks the game to stop an act, or with LZ_ORDER_WITHDRAWN takes it back.
void lz_game_recall(lz_world *world, lz_running *running, lz_order_status status);

// routes.c
/// Goes on with a started act of an external world that walks, or that the game performs.
void lz_route_set_out(lz_world *world, lz_running *running);
void lz_route_pass_door(lz_world *world, lz_running *running);
void lz_route_explain(const lz_world *world, const lz_running *running, lz_text *reason);
