// Action elimination (Nakhost and Müller 2010): leave out a step and every later one that then
// cannot be done, and keep the result if it still reaches the goal.
#include "base/words.h"
#include "planner/search/search.h"

#include <string.h>

typedef struct replay {
    lz_search_space *space;
    uint64_t *state;
    uint64_t *spare;
} replay;

static replay replay_make(lz_search_space *space)
{
    size_t size = space->model->state_words * sizeof(uint64_t);
    return (replay){space, lz_arena_copy(space->arena, space->states.items[0], size),
                    lz_arena_alloc(space->arena, size)};
}

// Returns the action's cost, or LZ_AMOUNT_UNDEFINED if it was not done.
static lz_amount attempt(replay *run, uint32_t action)
{
    lz_search_space *space = run->space;
    space->budget->steps--;
    if (!lz_model_all_hold(space->model, run->state, space->model->operators.items[action].needs)) {
        return LZ_AMOUNT_UNDEFINED;
    }
    space->budget->steps -= space->stepper.work;
    lz_amount cost = lz_model_step(&space->stepper, action, run->state, run->spare);
    if (cost != LZ_AMOUNT_UNDEFINED) {
        uint64_t *after = run->spare;
        run->spare = run->state;
        run->state = after;
    }
    return cost;
}

void lz_search_shorten(lz_search_space *space, lz_ids *plan)
{
    const lz_model *model = space->model;
    replay prefix = replay_make(space);
    replay trial = replay_make(space);
    lz_ids rest = {0};
    for (uint32_t at = 0; at < plan->count && !lz_plan_budget_spent(space->budget);) {
        memcpy(trial.state, prefix.state, model->state_words * sizeof *trial.state);
        rest.count = 0;
        for (uint32_t i = at + 1; i < plan->count; i++) {
            if (attempt(&trial, plan->items[i]) != LZ_AMOUNT_UNDEFINED) {
                LZ_PUSH(&rest, plan->items[i]);
            }
        }
        if (lz_model_all_hold(model, trial.state, model->goal)) {
            plan->count = at;
            lz_words_append(plan, rest.items, rest.count);
        } else {
            attempt(&prefix, plan->items[at++]);
        }
    }
    LZ_FREE(&rest);
}

lz_amount lz_search_cost(lz_search_space *space, const lz_ids *plan)
{
    replay run = replay_make(space);
    lz_amount cost = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        cost = lz_amount_add(cost, attempt(&run, plan->items[i]));
    }
    return cost;
}
