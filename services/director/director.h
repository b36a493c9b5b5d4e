// The inside of the running director, shared by its files.
#pragma once

#include "bus/actor.h"
#include "director/book.h"

typedef enum lz_direction_phase {
    LZ_PLOT_UNOPENED,
    LZ_PLOT_RUNNING,
    LZ_PLOT_STUCK, // At a dead end. It goes on if the truth ever allows a repair again.
    LZ_PLOT_OVER,
} lz_direction_phase;

/// A step that is ready. It is a record.
typedef struct lz_order_given {
    lz_term action;
    uint32_t ticket;   // LZ_NONE while it waits for its cue.
    uint32_t deadline; // For the cue, and then for the performance.
} lz_order_given;

/// A repair that the book did not have, planned in this tick.
typedef struct lz_live_repair {
    uint64_t key;
    lz_repair repair;
} lz_live_repair;

typedef LZ_ARRAY(lz_foiled) lz_foiled_list;

typedef struct lz_director {
    lz_actor_setup setup;
    const lz_story *story;
    lz_moves foilable; // The player's moves that a `fail` clause names.
    lz_book book;
    lz_sketch truth;
    uint32_t phase;
    lz_course course;
    LZ_ARRAY(lz_order_given) orders;
    uint32_t tickets;      // How many it has handed out.
    lz_terms failures;     // Steps that could not be performed, since it last had no way round one.
    lz_foiled_list foiled; // As the world has them.

    // For the tick under way, in which it is stepped until its questions are answered.
    uint32_t tick;
    lz_outbox *outbox;
    lz_tree *tree;
    LZ_ARRAY(lz_live_repair) live;
    bool has_news;
    lz_term cause;  // The action that last changed the plot's facts. Its head may be LZ_NONE.
    lz_term failed; // A step that could not be performed. Likewise.
    lz_sketch trial;
    lz_terms facts;
} lz_director;

// steering.c
void lz_director_open(lz_director *self);
/// Changes course if the truth calls for it. Returns false if it waits for the planners.
bool lz_director_steer(lz_director *self);
/// Tells the world which of the player's actions are to fail. Returns likewise.
bool lz_director_guard(lz_director *self);

// saves.c
void lz_director_save(void *actor, lz_saving *saving, lz_reader inbox);
void lz_director_load(void *actor, lz_loading *loading);

// orders.c
/// Gives the orders for the steps that are ready, and takes back any others.
void lz_director_give_orders(lz_director *self);
/// An act has ended. Its event comes before those of the facts that it changed.
void lz_director_see_act(lz_director *self, const lz_term *action, lz_status status);
void lz_director_take_report(lz_director *self, const lz_report *report);
void lz_director_check_deadlines(lz_director *self);
/// The tick of the next deadline, or LZ_NONE.
uint32_t lz_director_next_deadline(const lz_director *self);
