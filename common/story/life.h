// The everyday life of a story's characters: routines, what goals demand of their performer,
// remembered deeds, handlers and the clock. It is part of the compiled story.
#pragma once

#include "base/symbols.h"
#include "facts/logic.h"

enum {
    LZ_ROUTINE_GOALS_MAX = 16,
    LZ_FORMS_MAX = 4, // Of one goal, with the full one.
    LZ_DEMANDED_OBJECTS_MAX = 4,
    LZ_HOURS_IN_A_DAY = 24,
};

/// What a goal needs while it is performed. In all its clauses `Self` is variable 0.
typedef struct lz_demands {
    uint32_t resources;
    uint32_t manner;  // The emotional state that it shows: a symbol plus one, or 0 for any.
    lz_operand place; // Or a thing, for wherever that is believed to be.
    lz_operand objects[LZ_DEMANDED_OBJECTS_MAX];
} lz_demands;

/// One way to perform a goal.
typedef struct lz_form {
    lz_pattern goal;
    lz_demands demands;
} lz_form;

/// A `demands` statement.
typedef struct lz_announcement {
    lz_form form;
    lz_condition when;
} lz_announcement;

typedef struct lz_routine_goal {
    lz_condition when;
    uint32_t after; // As bits that index the routine's goals, all of them earlier ones.
    uint32_t form_count;
    lz_form forms[LZ_FORMS_MAX]; // The full one, and then the reduced ones.
    lz_span span;
} lz_routine_goal;

typedef struct lz_bid {
    const lz_expression *amount;
    lz_condition when;
    lz_span span;
} lz_bid;

typedef LZ_ARRAY(const char *) lz_lines;

typedef struct lz_routine {
    uint32_t name;      // The goal that stands for it in decisions and deeds.
    lz_condition lasts; // `while`.
    uint32_t variables; // How many `lasts` has. Each bid and goal numbers its own after them.
    uint32_t rest_ms;
    lz_demands demands; // What its goals need unless they say otherwise.
    LZ_ARRAY(lz_bid) bids;
    LZ_ARRAY(lz_routine_goal) goals;
    lz_lines leaving;
    lz_lines returning;
    lz_ids watches; // The predicates in all its conditions and bids.
    lz_span span;
} lz_routine;

/// `did(C, goal(X))` is a belief `(C, X)` of a predicate of its own.
typedef struct lz_deed {
    const char *name;
    uint32_t predicate;
    uint32_t goal;
    bool is_witnessed; // Whether any condition asks it of another than `Self`.
} lz_deed;

/// `handler GOAL on BELIEF`.
typedef struct lz_handler {
    lz_pattern goal;
    lz_pattern belief;
    lz_span span;
} lz_handler;

typedef struct lz_life {
    LZ_ARRAY(lz_routine) routines;
    LZ_ARRAY(lz_announcement) announcements;
    LZ_ARRAY(lz_handler) handlers;
    LZ_ARRAY(lz_deed) deeds;
    lz_symbols manners;
    uint32_t deeds_ms;   // How long a deed is remembered, or 0 for no limit.
    uint32_t time;       // The predicate.
    uint32_t clock_ms;   // How often the clock advances, or 0 if there is none,
    uint32_t clock_step; // and by how many thousandths of an hour.
} lz_life;

/// The deed that the predicate stands for, or NULL.
const lz_deed *lz_life_deed(const lz_life *life, uint32_t predicate);

void lz_life_free(lz_life *life);
