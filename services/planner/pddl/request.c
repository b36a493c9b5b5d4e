#include "planner/pddl/request.h"

#include "planner/pddl/pddl.h"

static json_t *plan_reply(const lz_task *task, const lz_solution *solution, const lz_diags *diags)
{
    json_t *steps = json_array();
    lz_text text = {0};
    for (uint32_t i = 0; i < solution->steps.count; i++) {
        text.count = 0;
        lz_pddl_write_step(task, &solution->steps.items[i], &text);
        json_array_append_new(steps, json_stringn(text.items, text.count));
    }
    json_t *reply = lz_reply_ok();
    json_object_set_new(reply, "steps", steps);
    json_object_set_new(reply, "cost", json_real((double)solution->cost / (double)LZ_AMOUNT_ONE));
    if (diags->warnings > 0) {
        text.count = 0;
        lz_diags_format(diags, &text);
        json_object_set_new(reply, "warnings", json_stringn(text.items, text.count));
    }
    LZ_FREE(&text);
    return reply;
}

static json_t *solve(const lz_pddl *pddl, const lz_plan_options *options, const lz_diags *diags)
{
    lz_solution solution = lz_task_solve(&pddl->task, &pddl->start, options);
    json_t *reply = NULL;
    if (solution.kind == LZ_SOLUTION_NO_PLAN) {
        lz_text reason = {0};
        lz_pddl_write_obstacle(&pddl->task, &solution, &reason);
        reply = lz_reply_error("no_plan", "%s", lz_text_string(&reason));
        LZ_FREE(&reason);
    } else if (solution.kind == LZ_SOLUTION_OUT_OF_BUDGET) {
        reply = lz_reply_error("budget", "the budget ran out before a plan was found or ruled out");
    } else if (options->cheapest_steps > 0 && !solution.is_cheapest) {
        reply = lz_reply_error("budget", "there is a plan, but the budget ran out before the "
                                         "cheapest was found; ask without 'optimal'");
    } else {
        reply = plan_reply(&pddl->task, &solution, diags);
    }
    lz_solution_free(&solution);
    return reply;
}

static lz_source *source_of(const json_t *request, const char *field, lz_diags *diags)
{
    const json_t *text = json_object_get(request, field);
    return lz_source_create(field, json_string_value(text), json_string_length(text), diags);
}

static json_t *read_and_solve(const json_t *request, const lz_plan_options *options)
{
    lz_diags diags = {0};
    lz_source *domain = source_of(request, "domain", &diags);
    lz_source *problem = source_of(request, "problem", &diags);
    lz_pddl pddl = {0};
    bool read = domain != NULL && problem != NULL && lz_pddl_read(&pddl, domain, problem, &diags);
    json_t *reply = read ? solve(&pddl, options, &diags) : lz_reply_diags(&diags);
    lz_pddl_free(&pddl);
    lz_source_destroy(&domain);
    lz_source_destroy(&problem);
    lz_diags_free(&diags);
    return reply;
}

json_t *lz_pddl_answer(const json_t *request)
{
    if (!json_is_string(json_object_get(request, "domain")) ||
        !json_is_string(json_object_get(request, "problem"))) {
        return lz_reply_error("bad_request", "'domain' and 'problem' must be strings of PDDL");
    }
    const json_t *optimal = json_object_get(request, "optimal");
    if (optimal != NULL && !json_is_boolean(optimal)) {
        return lz_reply_error("bad_request", "'optimal' must be true or false");
    }
    const json_t *budget = json_object_get(request, "budget");
    int64_t steps = budget != NULL ? json_integer_value(budget) : LZ_PDDL_REQUEST_STEPS;
    if (steps < 1 || steps > LZ_PDDL_REQUEST_STEPS) {
        return lz_reply_error("bad_request",
                              "'budget' must be a whole number of steps from 1 to %d",
                              LZ_PDDL_REQUEST_STEPS);
    }
    lz_plan_options options = {.budget = {steps, LZ_PDDL_REQUEST_BYTES},
                               .cheapest_steps = json_is_true(optimal) ? steps : 0};
    return read_and_solve(request, &options);
}
