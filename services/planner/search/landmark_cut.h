// A lower bound on the cost to the goal: the landmark cut of Helmert and Domshlak (2009).
#pragma once

#include "planner/budget.h"
#include "planner/search/queue.h"
#include "planner/search/relaxed.h"

typedef struct lz_landmark_cut {
    const lz_relaxed *graph;
    lz_relaxed_index givers;
    lz_amount *action_costs; // What is left of each, shared by all its moves.
    lz_amount *node_costs;
    uint32_t *dearest; // For each move, its costliest need, or LZ_NONE if it is not reached.
    uint32_t *waiting;
    uint8_t *zones;
    bool *is_cut; // For each action.
    uint32_t *stack;
    lz_ids cut; // For each action in the cut, one of its moves.
    lz_search_queue queue;
    int64_t work;
} lz_landmark_cut;

/// Borrows the graph, and keeps its tables in `arena`.
lz_landmark_cut lz_landmark_cut_make(const lz_relaxed *graph, lz_arena *arena);

/// Returns INT64_MAX if the goal cannot be reached. May stop early once it has reached `enough`.
lz_amount lz_landmark_cut_estimate(lz_landmark_cut *cuts, const uint64_t *state, lz_amount enough,
                                   lz_plan_budget *budget);

void lz_landmark_cut_free(lz_landmark_cut *cuts);
