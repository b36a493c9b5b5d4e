// The inside of the world, shared by its files.
#pragma once

#include "base/heap.h"
#include "base/table.h"
#include "bus/actor.h"
#include "facts/match.h"
#include "wire/direction.h"
#include "wire/game.h"
#include "wire/terrain.h"

enum {
    LZ_ACTS_AHEAD = 4 // How far ahead of its turn an act is expected.
};

/// As the tick at which an act ends: it is still on its way, or the game has it.
#define LZ_WALKING (LZ_NONE - 1)

typedef enum lz_custody {
    LZ_WITH_WORLD,
    LZ_WITH_GAME,
    LZ_RECALLED, // The game has been asked to stop it.
} lz_custody;

/// How an act stands in an external world. It is a record.
typedef struct lz_abroad {
    uint32_t custody;
    uint32_t ms;      // How long the game was told that it takes.
    uint32_t route;   // A digest of the route that the game was last given.
    uint32_t finding; // An lz_route_finding: why a walk was recalled, if not by its performer.
    uint32_t lost;    // The variables whose characters have been removed meanwhile.
    lz_value door;    // For a walk that the game does not perform: the next door,
    lz_value beyond;  // and the place behind it.
} lz_abroad;

/// An act that waits for its locks or is under way. It is a record.
typedef struct lz_running {
    lz_act act;
    uint32_t ends;        // The tick, or LZ_NONE while it waits.
    uint32_t offered;     // 1 once clients have been told that it waits for its turn.
    uint32_t chosen;      // 1 if the player wants it next.
    lz_bindings bindings; // Its parameters, and for a walk what was bound by where it set out from.
    lz_abroad abroad;
} lz_running;

/// Orders them by id, for sorting.
static inline int lz_running_compare(const void *left, const void *right)
{
    return lz_order(((const lz_running *)left)->act.id, ((const lz_running *)right)->act.id);
}

typedef enum lz_journey_stage {
    LZ_JOURNEY_ASKING,      // It stands and waits for its mind's answer.
    LZ_JOURNEY_APPROACHING, // A door.
    LZ_JOURNEY_CROSSING,
    LZ_JOURNEY_ARRIVING,
} lz_journey_stage;

/// It is a record.
typedef struct lz_journey_state {
    uint32_t act;
    uint32_t walker;
    lz_value destination;
    uint32_t stage;
    uint32_t ends; // The tick at which the stage does, or LZ_NONE.
    uint32_t question;
    lz_heading heading;
} lz_journey_state;

typedef struct lz_journey {
    lz_journey_state state;
    lz_leg leg;
} lz_journey;

/// Where everything is. It is empty in a story with no map.
typedef struct lz_ground_state {
    LZ_ARRAY(lz_pose) poses;       // By object. A walker's is where its leg began.
    LZ_ARRAY(lz_journey) journeys; // In no order.
    lz_table by_walker;
    lz_heap due; // Tick and walker. A stage that was cut short leaves its entry behind.
    uint32_t questions;
    lz_pathfinder finder;
} lz_ground_state;

typedef struct lz_world {
    lz_actor_setup setup;
    const lz_story *story;
    lz_store truth;
    lz_store public;
    lz_view view;
    lz_ids draws; // By performer, and last for the world itself: how often it has rolled the dice.
    bool has_ended;
    bool author_has_turns;
    lz_ground_state ground;
    LZ_ARRAY(lz_foiled) foiled;
    lz_standings standings;
    lz_ids repertoire; // By action: 1 if the game performs it. Empty until it has said.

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
    lz_table departed; // The characters that were removed, though they may be back.
} lz_world;

// truth.c
/// Makes the effects, tells those who know of such changes, and lets the general rules follow.
void lz_world_apply(lz_world *world, const lz_effects *effects, const lz_bindings *bindings,
                    lz_value performer);
/// Likewise for one change.
void lz_world_change(lz_world *world, const lz_change *change, lz_value performer);
/// Likewise for several at once. It may add to them.
void lz_world_change_all(lz_world *world, lz_changes *wanted, lz_value performer);
/// The two halves of that. The first appends to `done`, and the second frees
/// it. A `newcomer`, unless it is LZ_NOTHING, has just come to match the fixed facts about it.
void lz_world_make(lz_world *world, lz_changes *wanted, lz_value performer, lz_changes *done);
void lz_world_follow(lz_world *world, lz_changes *done, lz_value newcomer);
/// Fires those of the general rules from `first` to before `end` that hold, as at the start.
void lz_world_fire_rules(lz_world *world, uint32_t first, uint32_t end);

// saves.c
void lz_world_save(void *actor, lz_saving *saving, lz_reader inbox);
void lz_world_load(void *actor, lz_loading *loading);

// acts.c
/// A hint that the act will soon start or end. It loads what that needs into the processor's cache.
void lz_world_expect(const lz_world *world, const lz_act *act);
void lz_world_request(lz_world *world, const lz_act *act);
void lz_world_cancel(lz_world *world, uint32_t character, uint32_t ticket);
void lz_world_choose(lz_world *world, uint32_t id);
bool lz_world_awaits_author(const lz_world *world, const lz_running *running);
void lz_world_finish_due(lz_world *world);
void lz_world_start_waiting(lz_world *world);
/// The act that holds a lock that `act` needs, or NULL. Sets `*object` to what the lock is on: the
/// performer, another object, or LZ_NOTHING for the turn of major acts.
const lz_running *lz_world_blocker(lz_world *world, const lz_act *act, lz_value *object);

/// The tick at which the next act ends, or LZ_NONE.
uint32_t lz_world_next_due(lz_world *world);
/// Goes on with an act whose walk is over, or with a `failure` ends it.
void lz_world_end_walk(lz_world *world, uint32_t id, const char *failure);
/// Takes up an act from a snapshot. They must come in the order of their ids.
void lz_world_resume(lz_world *world, const lz_running *running);

// game.c
/// Does nothing unless the letter carries one of a game's inputs.
void lz_world_take_input(lz_world *world, lz_mail *mail);

// cast.c
void lz_world_recast(lz_world *world, const lz_recasting *recasting);

// routes.c
void lz_world_take_route(lz_world *world, lz_mail *mail);
/// The walker's beliefs about doors have changed.
void lz_world_reroute(lz_world *world, uint32_t walker);

// veto.c
/// Whether the plot has the action fail. If so, appends why.
bool lz_world_vetoes(const lz_world *world, const lz_term *action, lz_text *reason);

// ground.c
void lz_world_lay_ground(lz_world *world);
void lz_world_free_ground(lz_world *world);
/// The change as it can be made: a door of the map is `open` or `~open`, and shut while blocked.
lz_change lz_world_amend(const lz_world *world, lz_change change);
/// Appends what follows for a door from a change that has been made.
void lz_world_follow_up(const lz_world *world, const lz_change *done, lz_changes *wanted);
/// Moves a thing to the tile that a change calls for, if it calls for one.
void lz_world_settle(lz_world *world, const lz_change *done, lz_value performer);

// journeys.c
/// One who is passing through a door counts as still in front of it.
lz_pose lz_world_pose(const lz_world *world, uint32_t object);
/// Moves an object at once. If it was walking, it finds its way again from there.
void lz_world_put(lz_world *world, uint32_t object, lz_tile tile);
void lz_world_set_out(lz_world *world, const lz_act *act, lz_value destination);
void lz_world_head(lz_world *world, uint32_t walker, const lz_this_way *answer);
void lz_world_rethink(lz_world *world, uint32_t walker);
/// Ends the journey of an act that is cancelled.
void lz_world_halt(lz_world *world, uint32_t walker);
void lz_world_walk_due(lz_world *world);
/// The tick at which the next leg ends, or LZ_NONE.
uint32_t lz_world_next_step(lz_world *world);
void lz_world_snapshot_journeys(const lz_world *world, lz_words *words);
void lz_world_restore_journeys(lz_world *world, lz_reader *reader);

// teaching.c
void lz_world_tell(lz_world *world, lz_value character, const lz_change *change, lz_origin origin,
                   lz_value from);
/// Has the performer of an action that `shares` tell its listener.
void lz_world_share(lz_world *world, const lz_term *action, const lz_bindings *bindings);
/// Sends the lessons that the update rules draw from an action.
void lz_world_teach(lz_world *world, const lz_term *action, lz_status status);
/// Teaches a performer the truth about the test that it failed, unless that is secret.
void lz_world_correct(lz_world *world, lz_value performer, const lz_test *test,
                      const lz_bindings *bindings);

static inline lz_value lz_performer(const lz_story *story, const lz_term *action)
{
    return story->actions.items[action->head].has_performer ? action->args[0] : LZ_NOTHING;
}
