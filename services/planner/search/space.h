// The states that a search has met, each stored once, with the best way found to it.
#pragma once

#include "planner/budget.h"
#include "planner/model.h"

typedef struct lz_search_node {
    uint32_t parent; // LZ_NONE for the start, which is node 0.
    uint32_t action;
    uint32_t hash;
    uint32_t length;
    lz_amount cost;
    int64_t estimate; // LZ_SEARCH_UNKNOWN until the search has looked at the state.
} lz_search_node;

#define LZ_SEARCH_UNKNOWN INT64_C(-1)
#define LZ_SEARCH_DEAD_END INT64_MAX

typedef struct lz_search_space {
    const lz_model *model;
    lz_plan_budget *budget;
    lz_arena *arena;
    lz_model_stepper stepper;
    bool by_cost; // Whether "best" means cheapest, or shortest.
    LZ_ARRAY(lz_search_node) nodes;
    LZ_ARRAY(uint64_t *) states;
    uint64_t *spare;
    lz_ids slots; // Each holds a node plus one, or 0.

    // Each action is filed under one of its needs; the last list holds those with no such need.
    uint32_t *first_filed;
    uint32_t *next_filed;
} lz_search_space;

/// Borrows all its arguments, and keeps the states in `arena`.
lz_search_space lz_search_space_make(const lz_model *model, const uint64_t *start, lz_arena *arena,
                                     lz_plan_budget *budget);

/// Does an action whose needs hold. Returns the node that it leads to, or LZ_NONE if it cannot be
/// done. Sets `*improved`, unless that is NULL, to whether this is the best way there so far.
uint32_t lz_search_space_step(lz_search_space *space, uint32_t node, uint32_t action,
                              bool *improved);

/// Replaces `actions` with those whose needs hold at a node.
void lz_search_space_actions(lz_search_space *space, uint32_t node, lz_ids *actions);

/// Replaces `actions` with the way from the start to a node.
void lz_search_space_path(const lz_search_space *space, uint32_t node, lz_ids *actions);

void lz_search_space_free(lz_search_space *space);

static inline bool lz_search_space_is_goal(const lz_search_space *space, uint32_t node)
{
    return lz_model_all_hold(space->model, space->states.items[node], space->model->goal);
}
