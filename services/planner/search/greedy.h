// A greedy best-first search that can be run a little at a time.
#pragma once

#include "planner/search/relaxed.h"
#include "planner/search/space.h"

typedef struct lz_greedy lz_greedy;

typedef struct lz_greedy_style {
    uint32_t seed; // Unless it is 0, it breaks ties in its own way.
    bool follows;  // Whether to follow the harmless part of each relaxed plan.
    bool rushes;   // And to go on beyond that.
} lz_greedy_style;

/// Borrows the space, which must be new, and the graph.
lz_greedy *lz_greedy_create(lz_search_space *space, const lz_relaxed *graph, lz_greedy_style style);

/// Evaluates up to `evaluations` more states, as the budget allows. Returns a goal node, or
/// LZ_NONE.
uint32_t lz_greedy_run(lz_greedy *search, uint32_t evaluations);

/// Whether every state has been tried, so that there is no plan.
bool lz_greedy_is_exhausted(const lz_greedy *search);

/// Frees the search and sets `*search` to NULL.
void lz_greedy_destroy(lz_greedy **search);
