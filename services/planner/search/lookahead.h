// Follows a relaxed plan in the real task for as long as that does it no harm (after Vidal 2004).
// An action does harm if it undoes something that the rest of the relaxed plan needs.
#pragma once

#include "planner/search/relaxed_plan.h"
#include "planner/search/space.h"

typedef struct lz_lookahead {
    const lz_relaxed_plan *plan;
    lz_search_space *space;
    uint32_t *demand; // For each node, how many of the pending moves need it.
    lz_ids pending;
} lz_lookahead;

/// Borrows its arguments.
lz_lookahead lz_lookahead_make(const lz_relaxed_plan *plan, lz_search_space *space);

/// Takes up the plan's last estimate.
void lz_lookahead_begin(lz_lookahead *ahead);

/// Ranks an action whose needs hold, lower being more promising.
uint32_t lz_lookahead_rank(const lz_lookahead *ahead, const uint64_t *state, uint32_t action);

/// Returns the node at which no harmless move is left, which may be `node` itself.
uint32_t lz_lookahead_follow(lz_lookahead *ahead, uint32_t node);

void lz_lookahead_free(lz_lookahead *ahead);
