// Follows a relaxed plan in the real task for as long as that does it no harm (after Vidal 2004).
// An action does harm if it undoes something that the rest of the relaxed plan needs.
#pragma once

#include "planner/search/relaxed_plan.h"
#include "planner/search/space.h"

typedef struct lz_lookahead {
    const lz_relaxed_plan *plan;
    lz_search_space *space;
    uint32_t *demand; // For each node, how many of the pending moves need it.
    bool *is_planned; // For each action.
    lz_ids pending;
    lz_relaxed_index givers; // Made when first needed.
} lz_lookahead;

/// Borrows its arguments.
lz_lookahead lz_lookahead_make(const lz_relaxed_plan *plan, lz_search_space *space);

/// Takes up the plan's last estimate.
void lz_lookahead_begin(lz_lookahead *ahead);

/// How many times the other pending moves need something that an action undoes.
uint32_t lz_lookahead_harm(const lz_lookahead *ahead, const uint64_t *state, uint32_t action);

/// Returns the node at which no harmless move is left, which may be `node` itself.
uint32_t lz_lookahead_follow(lz_lookahead *ahead, uint32_t node);

/// Goes on from where `lz_lookahead_follow` stopped, doing the least harm, for as long as it can.
/// With `repairs`, a move that cannot be done may be swapped for one that can.
uint32_t lz_lookahead_rush(lz_lookahead *ahead, uint32_t node, bool repairs);

void lz_lookahead_free(lz_lookahead *ahead);
