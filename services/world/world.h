// The inside of the world, shared by its files.
#pragma once

#include "base/heap.h"
#include "base/table.h"
#include "bus/actor.h"
#include "facts/match.h"
#include "wire/direction.h"

/// An act that waits for its locks or is under way. It is a record.
typedef struct lz_running {
    lz_act act;
    uint32_t ends;    // The tick, or LZ_NONE while it waits.
    uint32_t offered; // 1 once clients have been told that it waits for its turn.
    uint32_t chosen;  // 1 if the player wants it next.
} lz_running;

typedef struct lz_world {
    lz_actor_setup setup;
    const lz_story *story;
    lz_store truth;
    lz_store public;
    lz_view view;
    lz_ids draws; // By performer, and last for the world itself: how often it has rolled the dice.
    bool has_ended;
    LZ_ARRAY(lz_foiled) foiled;

    LZ_ARRAY(lz_running) acts; // In no order.
    lz_table by_id;
    lz_table by_ticket;
    lz_table locks;
    lz_ids waiting;   // Ids, rising.
    lz_heap due;      // Tick and id. An act that was cancelled leaves its entry behind.
    bool queue_moved; // Whether a waiting act may now be able to start.

    // For the step under way.
    uint32_t tick;
    lz_outbox *outbox;
} lz_world;

// truth.c
/// Makes the effects, tells those who know of such changes, and lets the general rules follow.
void lz_world_apply(lz_world *world, const lz_effects *effects, const lz_bindings *bindings,
                    lz_value performer);
/// Fires the general rules that hold at the start.
void lz_world_open(lz_world *world);

// acts.c
void lz_world_request(lz_world *world, const lz_act *act);
void lz_world_cancel(lz_world *world, uint32_t character, uint32_t ticket);
void lz_world_choose(lz_world *world, uint32_t id);
void lz_world_finish_due(lz_world *world);
void lz_world_start_waiting(lz_world *world);
/// The tick at which the next act ends, or LZ_NONE.
uint32_t lz_world_next_due(lz_world *world);
/// Takes up an act from a snapshot. They must come in the order of their ids.
void lz_world_resume(lz_world *world, const lz_running *running);

// veto.c
/// Whether the plot has the action fail. If so, appends why.
bool lz_world_vetoes(const lz_world *world, const lz_term *action, lz_text *reason);

// teaching.c
void lz_world_tell(lz_world *world, lz_value character, const lz_change *change, lz_origin origin,
                   lz_value from);
/// Sends the lessons that the update rules draw from an action.
void lz_world_teach(lz_world *world, const lz_term *action, lz_status status);
/// Teaches a performer the truth about the test that it failed, unless that is secret.
void lz_world_correct(lz_world *world, lz_value performer, const lz_test *test,
                      const lz_bindings *bindings);

static inline lz_value lz_performer(const lz_story *story, const lz_term *action)
{
    return story->actions.items[action->head].has_performer ? action->args[0] : LZ_NOTHING;
}
