#include "commands.h"
#include "planner/pddl/pddl.h"

#include <inttypes.h>
#include <stdio.h>

#define DEFAULT_STEPS UINT64_C(50000000000)

enum {
    DEFAULT_MEGABYTES = 2048,
    MOST_MEGABYTES = 32768
};

static void write_order(const lz_task *task, const lz_solution *solution, lz_text *out)
{
    for (uint32_t i = 0; i < solution->links.count; i++) {
        const lz_solution_link *link = &solution->links.items[i];
        lz_text_printf(out, link->producer != LZ_NONE ? "; link %u" : "; link start",
                       link->producer + 1);
        lz_text_printf(out, link->consumer != LZ_NONE ? " %u " : " goal ", link->consumer + 1);
        lz_pddl_write_link(task, link, out);
        lz_text_add(out, "\n");
    }
    for (uint32_t i = 0; i < solution->orderings.count; i++) {
        lz_solution_ordering ordering = solution->orderings.items[i];
        lz_text_printf(out, "; order %u %u\n", ordering.before + 1, ordering.after + 1);
    }
}

static void write_plan(const lz_task *task, const lz_solution *solution, lz_text *out)
{
    for (uint32_t i = 0; i < solution->steps.count; i++) {
        lz_pddl_write_step(task, &solution->steps.items[i], out);
        lz_text_add(out, "\n");
    }
    write_order(task, solution, out);
    if (solution->kind == LZ_SOLUTION_EMPTY) {
        lz_text_add(out, "; the goal holds already\n");
    }
    lz_text_printf(out, "; %u step%s, cost ", solution->steps.count,
                   solution->steps.count == 1 ? "" : "s");
    lz_amount_format(solution->cost, out);
    lz_text_add(out, solution->is_cheapest ? ", the cheapest\n" : "\n");
}

static lz_exit write_solution(const lz_task *task, const lz_solution *solution, bool wants_cheapest,
                              lz_text *out)
{
    if (solution->kind == LZ_SOLUTION_NO_PLAN) {
        lz_text_add(out, "; no plan: ");
        lz_pddl_write_obstacle(task, solution, out);
        lz_text_add(out, "\n");
        return LZ_EXIT_NO;
    }
    if (solution->kind == LZ_SOLUTION_OUT_OF_BUDGET) {
        lz_text_printf(out,
                       "; the budget ran out before a plan was found or ruled out; raise --%s\n",
                       solution->left.bytes < 0 ? "memory" : "budget");
        return LZ_EXIT_BUDGET;
    }
    write_plan(task, solution, out);
    if (wants_cheapest && !solution->is_cheapest) {
        lz_text_add(
            out,
            "; the budget ran out, so there may be a cheaper plan; raise --budget or --memory\n");
        return LZ_EXIT_BUDGET;
    }
    return LZ_EXIT_DONE;
}

static lz_exit solve(const lz_arguments *arguments, const lz_pddl *pddl, lz_plan_budget budget)
{
    bool optimal = lz_flag_text(arguments, "optimal") != NULL;
    lz_plan_options options = {.budget = budget,
                               .cheapest_steps = optimal ? budget.steps : 0,
                               .partial_order = lz_flag_text(arguments, "links") != NULL};
    lz_solution solution = lz_task_solve(&pddl->task, &pddl->start, &options);
    lz_text out = {0};
    lz_exit status = write_solution(&pddl->task, &solution, optimal, &out);
    if (lz_flag_text(arguments, "statistics") != NULL) {
        lz_text_printf(&out, "; %u ground actions, %u states, %" PRId64 " steps of budget\n",
                       solution.ground_actions, solution.states,
                       budget.steps - solution.left.steps);
    }
    fputs(lz_text_string(&out), stdout);
    LZ_FREE(&out);
    lz_solution_free(&solution);
    return status;
}

static lz_exit run(const lz_arguments *arguments)
{
    uint64_t steps = DEFAULT_STEPS;
    uint64_t megabytes = DEFAULT_MEGABYTES;
    if (!lz_flag_number(arguments, "budget", 1, INT64_MAX / 2, &steps) ||
        !lz_flag_number(arguments, "memory", 1, MOST_MEGABYTES, &megabytes)) {
        return LZ_EXIT_BAD_INPUT;
    }
    lz_diags diags = {0};
    lz_source *domain = lz_source_read(arguments->operands.items[0], (lz_span){0}, &diags);
    lz_source *problem = lz_source_read(arguments->operands.items[1], (lz_span){0}, &diags);
    lz_pddl pddl = {0};
    if (domain != NULL && problem != NULL) {
        lz_pddl_read(&pddl, domain, problem, &diags);
    }
    lz_source_destroy(&domain);
    lz_source_destroy(&problem);
    lz_plan_budget budget = {(int64_t)steps, (int64_t)megabytes << 20};
    lz_exit status =
        lz_command_report(&diags) ? solve(arguments, &pddl, budget) : LZ_EXIT_BAD_INPUT;
    lz_pddl_free(&pddl);
    return status;
}

static const lz_flag flags[] = {
    {"optimal", NULL, "Find the cheapest plan"},
    {"links", NULL, "Add the plan's causal links and the orderings that it needs"},
    {"budget", "STEPS", "Give up after this many steps of work (default 50000000000)"},
    {"memory", "MB", "Give up at about this much memory (default 2048)"},
    {"statistics", NULL, "Add how much work it took"},
    {0},
};

const lz_command lz_command_plan = {
    .name = "plan",
    .operands = "DOMAIN PROBLEM",
    .summary = "Find a plan for a PDDL problem",
    .setup = "echo '(define (domain hut) (:predicates (lit) (warm))' > domain.pddl\n"
             "echo '(:action light :effect (lit))' >> domain.pddl\n"
             "echo '(:action heat :precondition (lit) :effect (warm)))' >> domain.pddl\n"
             "echo '(define (problem cold) (:domain hut) (:goal (warm)))' > problem.pddl",
    .example = "lazzi plan domain.pddl problem.pddl --optimal",
    .least_operands = 2,
    .most_operands = 2,
    .flags = flags,
    .run = run,
};
