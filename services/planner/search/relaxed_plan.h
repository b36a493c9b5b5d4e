// Estimates the steps to the goal by the length of a relaxed plan (Hoffmann and Nebel 2001).
#pragma once

#include "planner/budget.h"
#include "planner/search/relaxed.h"

typedef struct lz_relaxed_support {
    uint32_t layer;  // LZ_NONE if the node is not reached.
    uint32_t weight; // Roughly how hard it is; this chooses between moves of one layer.
    uint32_t move;
} lz_relaxed_support;

typedef struct lz_relaxed_plan {
    const lz_relaxed *graph;
    uint32_t seed; // Unless it is 0, it makes some moves a little heavier than others.

    // The results of the last estimate.
    lz_ids moves;   // The relaxed plan, with the goal's move, in no particular order.
    lz_ids helpful; // Actions that may be doable now and give something that the plan needs next.

    lz_relaxed_support *supports;
    uint32_t *need_counts;
    uint32_t *waiting; // For each move, how many of its needs are not reached.
    uint32_t *queue;
    uint32_t *ready;
    uint32_t doable_count; // The moves at the front of `ready` that need nothing more.
    uint8_t *marks;
    uint32_t *repeats;     // For each action, how many times the plan uses it.
    uint32_t *comparisons; // For each proposition that is a comparison, its number.
    uint64_t *trial;
} lz_relaxed_plan;

/// Borrows the graph, and keeps its tables in `arena`.
lz_relaxed_plan lz_relaxed_plan_make(const lz_relaxed *graph, lz_arena *arena);

/// Returns LZ_NONE if the goal cannot be reached from the state.
uint32_t lz_relaxed_plan_estimate(lz_relaxed_plan *plan, const uint64_t *state,
                                  lz_plan_budget *budget);

void lz_relaxed_plan_free(lz_relaxed_plan *plan);
