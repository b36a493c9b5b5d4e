// Solves tasks. The same task, start and options always give the same solution.
#pragma once

#include "planner/budget.h"
#include "planner/task.h"

/// A task with its variables replaced by every choice of objects that could come about.
/// Use from one thread at a time.
typedef struct lz_ground lz_ground;

typedef struct lz_plan_options {
    lz_plan_budget budget; // For grounding and search together.
    /// Once there is a plan, how many of the remaining steps may go to finding the cheapest.
    int64_t cheapest_steps;
    bool partial_order; // Fill in the solution's links and orderings.
    bool reusable;      // Ground in a way that lets `lz_ground_serves` accept other starts.
} lz_plan_options;

typedef enum lz_solution_kind {
    LZ_SOLUTION_PLAN,
    LZ_SOLUTION_EMPTY, // The goal holds already.
    LZ_SOLUTION_NO_PLAN,
    LZ_SOLUTION_OUT_OF_BUDGET,
} lz_solution_kind;

typedef struct lz_solution_step {
    uint32_t schema;
    const uint32_t *objects;   // One for each parameter.
    const lz_amount *readings; // One for each of the schema's, taken just before the step.
} lz_solution_step;

/// Step `consumer` relies on step `producer` to leave an atom true or false, or a value as it is.
typedef struct lz_solution_link {
    uint32_t producer; // LZ_NONE for the start.
    uint32_t consumer; // LZ_NONE for the goal.
    uint32_t relation;
    bool negated;
    const uint32_t *objects;
} lz_solution_link;

typedef struct lz_solution_ordering {
    uint32_t before;
    uint32_t after;
} lz_solution_ordering;

/// Something that cannot be brought about.
typedef struct lz_solution_need {
    const lz_formula *formula; // The task's formula, which `bindings` completes.
    bool negated;
    const uint32_t *bindings; // An object or LZ_NONE for each variable of the task.
    uint32_t needed_by;       // A schema that would achieve the need before, or LZ_NONE.
} lz_solution_need;

typedef enum lz_obstacle_kind {
    LZ_OBSTACLE_UNACHIEVABLE, // Nothing achieves the last need.
    LZ_OBSTACLE_LOOP,         // The last need is an earlier one again.
    LZ_OBSTACLE_CONFLICT,     // The actions exist, but no order of them achieves the one need.
} lz_obstacle_kind;

typedef struct lz_solution {
    lz_solution_kind kind;
    LZ_ARRAY(lz_solution_step) steps;
    lz_amount cost;
    bool is_cheapest; // Proved so.

    /// Any order of the steps that keeps the orderings is also a plan.
    LZ_ARRAY(lz_solution_link) links;
    LZ_ARRAY(lz_solution_ordering) orderings;

    /// With no plan: a part of the goal, then what that would take, and so on.
    LZ_ARRAY(lz_solution_need) needs;
    lz_obstacle_kind obstacle;

    lz_plan_budget left;
    uint32_t ground_actions;
    uint32_t states;
    lz_arena arena;
} lz_solution;

/// Grounds and solves. The solution points into the task; release it with `lz_solution_free`.
lz_solution lz_task_solve(const lz_task *task, const lz_task_start *start,
                          const lz_plan_options *options);

/// Borrows `task`, which must outlive the result and stay unchanged. Never returns NULL: a
/// grounding that ran out of budget gives solutions that say so.
lz_ground *lz_ground_create(const lz_task *task, const lz_task_start *start,
                            const lz_plan_options *options);

/// Whether grounding from `start` would give this same reusable grounding, so that solving from it
/// gives the same solution, to the last step of budget.
bool lz_ground_serves(lz_ground *ground, const lz_task_start *start);

/// `start` is the one that the grounding was made from, or one that it serves.
lz_solution lz_ground_solve(lz_ground *ground, const lz_task_start *start);

/// Roughly the memory that the grounding holds.
size_t lz_ground_bytes(const lz_ground *ground);

/// Frees the grounding and sets `*ground` to NULL. Does nothing if it is NULL already.
void lz_ground_destroy(lz_ground **ground);

void lz_solution_free(lz_solution *solution);

typedef void lz_solution_need_writer(const void *context, const lz_solution_need *need,
                                     lz_text *out);

/// Adds a sentence that says why there is no plan, with the needs in the caller's notation.
void lz_solution_write_obstacle(const lz_task *task, const lz_solution *solution,
                                lz_solution_need_writer *write_need, const void *context,
                                lz_text *out);
