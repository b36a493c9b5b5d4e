#include "planner/planner.h"

#include "planner/explain.h"
#include "planner/ground/focus.h"
#include "planner/search/search.h"

enum {
    LEAST_SHORTENING_STEPS = 2000000,
    HASTY_WEIGHT = 3,
};

typedef struct attempt {
    lz_focus focus;
    lz_relaxed graph;
    lz_ids plan;
    lz_solution *solution;
    lz_arena *arena;
} attempt;

// Returns a budget of at most `steps`, and takes them from the whole.
static lz_plan_budget set_aside(lz_plan_budget *whole, int64_t steps)
{
    lz_plan_budget part = {steps < whole->steps ? steps : whole->steps, whole->bytes};
    whole->steps -= part.steps;
    return part;
}

static void give_back(lz_plan_budget *whole, const lz_plan_budget *part)
{
    whole->steps += part->steps > 0 ? part->steps : 0;
}

static bool find_any(attempt *run)
{
    lz_solution *solution = run->solution;
    lz_arena_mark mark = lz_arena_save(run->arena);
    lz_plan_budget before = solution->left;
    lz_search_space space =
        lz_search_space_make(&run->focus.model, run->focus.start, run->arena, &solution->left);
    bool found = lz_search_any(&space, &run->graph, &run->plan);
    if (found) {
        solution->left.bytes = before.bytes;
        int64_t searched = before.steps - solution->left.steps;
        lz_plan_budget part = set_aside(&solution->left, searched / 2 + LEAST_SHORTENING_STEPS);
        space.budget = &part;
        lz_search_shorten(&space, &run->plan);
        solution->cost = lz_search_cost(&space, &run->plan);
        give_back(&solution->left, &part);
    }
    solution->states += space.nodes.count;
    lz_search_space_free(&space);
    lz_arena_restore(run->arena, mark);
    return found;
}

// Returns whether the search finished.
static bool find_cheaper(attempt *run, int64_t steps, uint32_t weight)
{
    lz_solution *solution = run->solution;
    lz_arena_mark mark = lz_arena_save(run->arena);
    lz_plan_budget part = set_aside(&solution->left, steps);
    lz_search_space space =
        lz_search_space_make(&run->focus.model, run->focus.start, run->arena, &part);
    uint32_t goal = lz_search_cheapest(&space, &run->graph, solution->cost, weight);
    bool finished = goal != LZ_NONE || !lz_plan_budget_spent(&part);
    if (goal != LZ_NONE) {
        lz_search_space_path(&space, goal, &run->plan);
        if (weight > 1) {
            lz_search_shorten(&space, &run->plan);
        }
        solution->cost = lz_search_cost(&space, &run->plan);
    }
    solution->states += space.nodes.count;
    give_back(&solution->left, &part);
    lz_search_space_free(&space);
    lz_arena_restore(run->arena, mark);
    return finished;
}

// The first plan took no account of costs, so if the cheapest is out of reach, a hastier search
// gets the last quarter of the steps.
static void lower_cost(attempt *run, int64_t steps)
{
    steps = steps < run->solution->left.steps ? steps : run->solution->left.steps;
    run->solution->is_cheapest = find_cheaper(run, steps - steps / 4, 1);
    if (!run->solution->is_cheapest) {
        find_cheaper(run, steps / 4, HASTY_WEIGHT);
    }
}

static lz_solution_step describe_step(const lz_ground *ground, uint32_t action,
                                      const uint64_t *state, lz_arena *arena)
{
    const uint32_t *origin = &ground->origins.items[ground->model.operators.items[action].origin];
    const lz_task_schema *schema = &ground->task->schemas.items[origin[0]];
    uint32_t arity = schema->needs->variables.count;
    lz_amount *readings = LZ_NEW(arena, lz_amount, schema->readings.count);
    for (uint32_t i = 0; i < schema->readings.count; i++) {
        readings[i] = lz_model_evaluate(&ground->model, state, origin[1 + arity + i]);
    }
    return (lz_solution_step){origin[0], lz_arena_copy(arena, origin + 1, arity * sizeof *origin),
                              readings};
}

// The plan is replayed in the whole model, which has the values that the search had no use for.
static void write_plan(lz_ground *ground, const uint64_t *start, attempt *run)
{
    lz_solution *solution = run->solution;
    solution->kind = LZ_SOLUTION_PLAN;
    lz_model_stepper stepper = lz_model_stepper_make(&ground->model, run->arena);
    uint64_t *states[] = {LZ_NEW(run->arena, uint64_t, ground->model.state_words),
                          LZ_NEW(run->arena, uint64_t, ground->model.state_words)};
    const uint64_t *state = start;
    for (uint32_t i = 0; i < run->plan.count; i++) {
        uint32_t action = run->focus.model.operators.items[run->plan.items[i]].origin;
        run->plan.items[i] = action;
        LZ_PUSH(&solution->steps, describe_step(ground, action, state, &solution->arena));
        lz_model_step(&stepper, action, state, states[i % 2]);
        state = states[i % 2];
    }
    if (ground->options.partial_order) {
        lz_explain_order(ground, start, &run->plan, solution);
    }
}

static void search(lz_ground *ground, const uint64_t *start, const bool *reached, lz_arena *arena,
                   lz_solution *solution)
{
    attempt run = {.solution = solution, .arena = arena};
    run.focus = lz_focus_make(&ground->model, start, reached, arena, &solution->left);
    if (lz_plan_budget_spent(&solution->left)) {
        return;
    }
    run.graph = lz_relaxed_make(&run.focus.model, arena);
    if (find_any(&run)) {
        if (ground->options.cheapest_steps > 0) {
            lower_cost(&run, ground->options.cheapest_steps);
        }
        write_plan(ground, start, &run);
    }
    LZ_FREE(&run.plan);
    lz_relaxed_free(&run.graph);
    lz_model_free(&run.focus.model);
}

static void solve(lz_ground *ground, const uint64_t *start, lz_arena *arena, lz_solution *solution)
{
    const lz_model *model = &ground->model;
    if (!ground->goal_is_impossible && lz_model_all_hold(model, start, model->goal)) {
        solution->kind = LZ_SOLUTION_EMPTY;
        solution->is_cheapest = true;
        if (ground->options.partial_order) {
            lz_explain_order(ground, start, &(lz_ids){0}, solution);
        }
        return;
    }
    const bool *reached = lz_focus_reach(model, start, arena, &solution->left);
    if (!ground->goal_is_impossible && lz_focus_all(model, reached, model->goal)) {
        search(ground, start, reached, arena, solution);
    }
    if (solution->kind != LZ_SOLUTION_PLAN && !lz_plan_budget_spent(&solution->left)) {
        solution->kind = LZ_SOLUTION_NO_PLAN;
        lz_explain_obstacle(ground, reached, solution);
    }
}

lz_solution lz_ground_solve(lz_ground *ground, const lz_task_start *start)
{
    lz_solution solution = {.kind = LZ_SOLUTION_OUT_OF_BUDGET,
                            .left = ground->budget,
                            .ground_actions = ground->model.action_count};
    if (!lz_plan_budget_spent(&ground->budget)) {
        lz_arena arena = {0};
        solve(ground, lz_ground_state(ground, start, &arena), &arena, &solution);
        lz_arena_free(&arena);
    }
    return solution;
}

lz_solution lz_task_solve(const lz_task *task, const lz_task_start *start,
                          const lz_plan_options *options)
{
    lz_ground *ground = lz_ground_create(task, start, options);
    lz_solution solution = lz_ground_solve(ground, start);
    lz_ground_destroy(&ground);
    return solution;
}

void lz_solution_free(lz_solution *solution)
{
    LZ_FREE(&solution->steps);
    LZ_FREE(&solution->links);
    LZ_FREE(&solution->orderings);
    LZ_FREE(&solution->needs);
    lz_arena_free(&solution->arena);
}
