// A copy of the facts that bear on a plot, in which actions can be tried and taken back. It follows
// the world's rules, and leaves out crowds.
#pragma once

#include "facts/match.h"
#include "story/plot.h"

typedef struct lz_sketch {
    const lz_story *story;
    uint32_t bearings; // It holds and changes only predicates that have one of these.
    lz_store store;
    lz_ids rules;   // The general rules that change them.
    lz_changes log; // Its count is a mark for `lz_sketch_undo`.
    lz_changes wanted;
} lz_sketch;

/// An empty sketch, for a story that has a plot.
lz_sketch lz_sketch_make(const lz_story *story, uint32_t bearings);

static inline lz_view lz_sketch_view(lz_sketch *sketch)
{
    return (lz_view){sketch->story->layouts.items, &sketch->store, &sketch->store,
                     &sketch->story->fixed_named};
}

/// These three replace the content. The last takes the truth as it is when the story opens.
void lz_sketch_load(lz_sketch *sketch, const lz_term *facts, uint32_t count);
void lz_sketch_copy(lz_sketch *sketch, const lz_view *view);
void lz_sketch_open(lz_sketch *sketch);

/// Replaces the content of `facts` with those that have one of the bearings, in order.
void lz_sketch_list(const lz_sketch *sketch, uint32_t bearings, lz_terms *facts);

/// Makes the effects, and lets the general rules follow.
void lz_sketch_apply(lz_sketch *sketch, const lz_effects *effects, const lz_bindings *bindings);

/// Takes back every change since the log had `mark` entries.
void lz_sketch_undo(lz_sketch *sketch, uint32_t mark);

void lz_sketch_free(lz_sketch *sketch);

/// The `never` that the action would make true if it succeeded among these facts, or LZ_NONE.
uint32_t lz_plot_breach(const lz_story *story, const lz_view *view, const lz_term *action);

/// Appends "never CONDITION (file:line)".
void lz_plot_write_never(lz_text *out, const lz_story *story, uint32_t never);
