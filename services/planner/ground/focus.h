// Narrows a model to what matters for one start: the operators that can come about from it and
// can serve the goal, and the propositions and values that they can change.
#pragma once

#include "planner/budget.h"
#include "planner/model.h"

/// For each literal, whether it could come to hold if nothing true were ever lost. The result is
/// in `arena`, and is incomplete if the budget is spent.
const bool *lz_focus_reach(const lz_model *model, const uint64_t *state, lz_arena *arena,
                           lz_plan_budget *budget);

typedef struct lz_focus {
    lz_model model;  // Its operators' `origin` is their number in the whole model.
    uint64_t *start; // In the arena.
} lz_focus;

/// The goal must be among the `reached` literals. Release the result's model with `lz_model_free`.
lz_focus lz_focus_make(const lz_model *whole, const uint64_t *state, const bool *reached,
                       lz_arena *arena, lz_plan_budget *budget);

static inline bool lz_focus_all(const lz_model *model, const bool *marked, lz_model_range range)
{
    const uint32_t *literals = lz_model_literals(model, range);
    for (uint32_t i = 0; i < range.count; i++) {
        if (!marked[literals[i]]) {
            return false;
        }
    }
    return true;
}
