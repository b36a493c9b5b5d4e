// A story's plot, as its author wrote it. docs/director.md describes the syntax.
#pragma once

#include "story/story.h"

enum {
    LZ_PLOT_CLAUSES_MAX = 64, // Of each sort.
    LZ_PLOT_DEPTH_MAX = 64,
};

typedef struct lz_plot_step {
    lz_term action;
    uint32_t thread;  // Which `steps` line it is on. The steps of one line happen in order.
    lz_condition cue; // Its `when`.
    lz_span span;
} lz_plot_step;

/// An `outcome` or a `never`.
typedef struct lz_plot_condition {
    lz_span span;
    lz_scope scope;
    lz_condition condition;
} lz_plot_condition;

/// `instead of ACTION try GOAL`: another way to perform a step that would break a `never`.
typedef struct lz_plot_way {
    lz_pattern action;
    lz_pattern goal;
    lz_span span;
} lz_plot_way;

/// `fail ACTION "TEXT"`: the player's action fails where it would leave no repair.
typedef struct lz_plot_foil {
    lz_pattern action;
    const char *text;
    lz_span span;
} lz_plot_foil;

/// Sets of predicates, as bits. Each holds all that general rules read to change its members.
typedef enum lz_plot_bearing {
    LZ_BEARS_ON_PLAN = 1,   // The steps, the outcomes and any repair read only these.
    LZ_BEARS_ON_PLAYER = 2, // Those, and what the player needs in order to change them.
    LZ_BEARS_ON_NEVER = 4,
    LZ_BEARS_ON_CUE = 8,
} lz_plot_bearing;

typedef struct lz_plot {
    const char *name;
    lz_span span;
    uint32_t depth;       // How many threats in a row the tree looks ahead.
    uint32_t patience_ms; // How long the director waits for a cue, or for a character.
    uint32_t step_count;
    uint32_t outcome_count;
    uint32_t never_count;
    uint32_t way_count;
    uint32_t foil_count;
    lz_plot_step steps[LZ_PLOT_CLAUSES_MAX];
    lz_plot_condition outcomes[LZ_PLOT_CLAUSES_MAX]; // The best first.
    lz_plot_condition nevers[LZ_PLOT_CLAUSES_MAX];
    lz_plot_way ways[LZ_PLOT_CLAUSES_MAX];
    lz_plot_foil foils[LZ_PLOT_CLAUSES_MAX];
    uint8_t *bearings; // By predicate.
} lz_plot;

static inline bool lz_plot_bears(const lz_story *story, uint32_t relation, uint32_t bearings)
{
    return (story->plot->bearings[lz_relation_predicate(relation)] & bearings) != 0;
}

/// Whether any of the effects changes the truth of a predicate with one of the bearings.
bool lz_plot_touched_by(const lz_story *story, const lz_effects *effects, uint32_t bearings);

/// Whether the object takes directives: it has a name and a mind, and is not played.
bool lz_plot_directs(const lz_story *story, uint32_t object);

/// Whether a played character, or else the director or one whom it directs, can perform the action.
bool lz_plot_can_perform(const lz_story *story, const lz_action *action, bool played);

/// Whether the term names a member of a crowd. The director sees no such fact or action.
bool lz_plot_overlooks(const lz_story *story, const lz_term *term);

/// The first `fail` clause that fits the action, or LZ_NONE.
uint32_t lz_plot_foil_for(const lz_story *story, const lz_term *action);
