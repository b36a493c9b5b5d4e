// Searches over a model. Plans are lists of its actions.
#pragma once

#include "planner/search/relaxed.h"
#include "planner/search/space.h"

/// Replaces `plan` with one, or returns false if there is none or the budget is spent.
bool lz_search_any(lz_search_space *space, const lz_relaxed *graph, lz_ids *plan);

/// Returns the cheapest goal node that costs less than `bound`, or LZ_NONE if there is none or the
/// budget is spent. With a `weight` above 1 it is quicker, and may be that many times too dear.
uint32_t lz_search_cheapest(lz_search_space *space, const lz_relaxed *graph, lz_amount bound,
                            uint32_t weight);

/// Removes steps that a plan can do without, for as long as the budget lasts.
void lz_search_shorten(lz_search_space *space, lz_ids *plan);

/// The cost of a valid plan from the space's start.
lz_amount lz_search_cost(lz_search_space *space, const lz_ids *plan);
