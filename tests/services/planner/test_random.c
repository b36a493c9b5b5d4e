// Random small tasks, checked against an interpreter and an exhaustive search that share no code
// with the planner. A state is a bit for each atom, and above those a counter.
#include "base/random.h"
#include "planner/planner.h"
#include "support/support.h"

#include <string.h>

enum {
    TASKS = 1500,
    BASIC = 6,
    DERIVED = BASIC, // The last two relations.
    COUNTER = BASIC + 1,
    LARGEST = 3,
    STATES = (LARGEST + 1) << BASIC,
    ACTIONS = 7,
    RULE_ROUNDS = 16,
};

typedef struct sample {
    lz_task task;
    lz_rng rng;
    const lz_formula *definition; // Of the derived atom.
} sample;

static uint32_t draw(sample *made, uint32_t bound)
{
    return lz_rng_below(&made->rng, bound);
}

static const lz_formula *number(sample *made, int64_t value)
{
    return lz_formula_number(&made->task, value * LZ_AMOUNT_ONE);
}

static const lz_formula *count_is(sample *made, lz_formula_kind kind, int64_t value)
{
    return lz_formula_pair(&made->task, kind, lz_formula_atom(&made->task, COUNTER, NULL),
                           number(made, value));
}

static const lz_formula *random_condition(sample *made, uint32_t depth)
{
    uint32_t choice = draw(made, depth > 0 ? 10 : 6);
    if (choice == 0) {
        lz_formula_kind kind = (lz_formula_kind)(LZ_FORMULA_LESS + draw(made, 6));
        return count_is(made, kind, draw(made, LARGEST + 1));
    }
    if (choice < 6) {
        return lz_formula_atom(&made->task, draw(made, BASIC + (made->definition != NULL)), NULL);
    }
    const lz_formula *left = random_condition(made, depth - 1);
    if (choice == 6) {
        return lz_formula_not(&made->task, left);
    }
    return lz_formula_pair(&made->task, choice == 7 ? LZ_FORMULA_OR : LZ_FORMULA_AND, left,
                           random_condition(made, depth - 1));
}

static const lz_task_pattern *pattern_of(sample *made, const lz_formula *condition)
{
    return lz_formula_pattern(&made->task, (lz_task_terms){0}, condition);
}

static lz_task_effect random_count_effect(sample *made)
{
    lz_task_effect effect = {LZ_CHANGE_INCREASE, lz_formula_atom(&made->task, COUNTER, NULL)};
    uint32_t choice = draw(made, 3);
    if (choice == 0) {
        effect.kind = LZ_CHANGE_ASSIGN;
        effect.amount = number(made, draw(made, LARGEST + 1));
    } else {
        effect.amount = number(made, choice == 1 ? 1 : -1);
        effect.each =
            pattern_of(made, count_is(made, LZ_FORMULA_UNEQUAL, choice == 1 ? LARGEST : 0));
    }
    return effect;
}

static void add_random_schema(sample *made, lz_schema_kind kind)
{
    lz_task_effect effects[4];
    lz_task_schema schema = {kind, "step", .effects = effects, .effect_count = 1 + draw(made, 3)};
    schema.needs = pattern_of(made, random_condition(made, 2));
    for (uint32_t i = 0; i < schema.effect_count; i++) {
        effects[i] = (lz_task_effect){draw(made, 3) > 0 ? LZ_CHANGE_ADD : LZ_CHANGE_DELETE};
        effects[i].target = lz_formula_atom(&made->task, draw(made, BASIC), NULL);
        effects[i].each = draw(made, 4) == 0 ? pattern_of(made, random_condition(made, 1)) : NULL;
    }
    if (kind == LZ_SCHEMA_ACTION) {
        schema.cost = draw(made, 5) * LZ_AMOUNT_ONE;
        if (draw(made, 3) == 0) {
            effects[schema.effect_count++] = random_count_effect(made);
        }
    }
    lz_task_add_schema(&made->task, schema);
}

static sample random_sample(uint64_t seed)
{
    sample made = {.rng = lz_rng_stream(seed, "planner", "test")};
    for (uint32_t i = 0; i <= COUNTER; i++) {
        lz_task_add_relation(&made.task, (lz_task_relation){"p", .is_function = i == COUNTER});
    }
    made.definition = random_condition(&made, 2);
    lz_task_effect head = {LZ_CHANGE_ADD, lz_formula_atom(&made.task, DERIVED, NULL)};
    lz_task_add_schema(&made.task, (lz_task_schema){LZ_SCHEMA_AXIOM, "p", 0,
                                                    pattern_of(&made, made.definition), &head, 1});
    assert_int_equal(lz_task_stratify(&made.task), LZ_NONE);
    for (uint32_t i = 0, count = ACTIONS + draw(&made, 3); i < count; i++) {
        add_random_schema(&made, i < ACTIONS ? LZ_SCHEMA_ACTION : LZ_SCHEMA_RULE);
    }
    const lz_formula *first = random_condition(&made, 2);
    made.task.goal = lz_formula_pair(&made.task, LZ_FORMULA_AND, first, random_condition(&made, 2));
    return made;
}

static bool holds(const sample *made, const lz_formula *formula, uint32_t state)
{
    const lz_formula *const *parts = formula->parts.items;
    switch (formula->kind) {
    case LZ_FORMULA_ATOM:
        return formula->relation == DERIVED ? holds(made, made->definition, state)
                                            : (state >> formula->relation & 1) != 0;
    case LZ_FORMULA_NOT:
        return !holds(made, parts[0], state);
    case LZ_FORMULA_AND:
        return holds(made, parts[0], state) && holds(made, parts[1], state);
    case LZ_FORMULA_OR:
        return holds(made, parts[0], state) || holds(made, parts[1], state);
    default: {
        int64_t gap = (state >> BASIC) - parts[1]->number / LZ_AMOUNT_ONE;
        bool results[] = {gap<0, gap <= 0, gap == 0, gap != 0, gap >= 0, gap> 0};
        return results[formula->kind - LZ_FORMULA_LESS];
    }
    }
}

static bool matches(const sample *made, const lz_task_pattern *pattern, uint32_t state)
{
    bool all = true;
    for (uint32_t i = 0; pattern != NULL && i < pattern->guards.count + pattern->rest.count; i++) {
        uint32_t guards = pattern->guards.count;
        all &= holds(made, i < guards ? pattern->guards.items[i] : pattern->rest.items[i - guards],
                     state);
    }
    return all;
}

static uint32_t apply(const sample *made, const lz_task_schema *schema, uint32_t read,
                      uint32_t state)
{
    uint32_t added = 0;
    for (uint32_t i = 0; i < schema->effect_count; i++) {
        const lz_task_effect *effect = &schema->effects[i];
        if (!matches(made, effect->each, read)) {
            continue;
        }
        if (effect->amount != NULL) {
            state = effect->kind == LZ_CHANGE_ASSIGN ? state % (1U << BASIC) : state;
            state += (uint32_t)(effect->amount->number / LZ_AMOUNT_ONE) << BASIC;
        } else {
            state &= ~(1U << effect->target->relation);
            added |= (uint32_t)(effect->kind == LZ_CHANGE_ADD) << effect->target->relation;
        }
    }
    return state | added;
}

// Returns LZ_NONE if the action cannot be done.
static uint32_t after(const sample *made, uint32_t action, uint32_t before)
{
    const lz_task_schema *schemas = made->task.schemas.items;
    if (!matches(made, schemas[action].needs, before)) {
        return LZ_NONE;
    }
    uint32_t state = apply(made, &schemas[action], before, before);
    for (uint32_t round = 0; round < RULE_ROUNDS; round++) {
        uint32_t now = state;
        for (uint32_t i = 1 + ACTIONS; i < made->task.schemas.count; i++) {
            if (matches(made, schemas[i].needs, now) && !matches(made, schemas[i].needs, before)) {
                state = apply(made, &schemas[i], now, state);
            }
        }
        before = now;
    }
    return state;
}

// Returns INT64_MAX if there is no plan.
static lz_amount least_cost(const sample *made, uint32_t start)
{
    lz_amount costs[STATES];
    for (uint32_t state = 0; state < STATES; state++) {
        costs[state] = state == start ? 0 : INT64_MAX;
    }
    lz_ids open = {0};
    LZ_PUSH(&open, start);
    lz_amount least = INT64_MAX;
    for (uint32_t i = 0; i < open.count; i++) {
        uint32_t state = open.items[i];
        least = costs[state] < least && holds(made, made->task.goal, state) ? costs[state] : least;
        for (uint32_t action = 1; action <= ACTIONS; action++) {
            uint32_t next = after(made, action, state);
            lz_amount cost = costs[state] + made->task.schemas.items[action].cost;
            if (next != LZ_NONE && cost < costs[next]) {
                costs[next] = cost;
                LZ_PUSH(&open, next);
            }
        }
    }
    LZ_FREE(&open);
    return least;
}

static lz_task_start start_at(const sample *made, uint32_t state)
{
    lz_task_start start = {0};
    for (uint32_t i = 0; i < BASIC; i++) {
        if ((state >> i & 1) != 0) {
            lz_task_start_add(&start, &made->task, i, NULL, 0);
        }
    }
    lz_task_start_add(&start, &made->task, COUNTER, NULL, (state >> BASIC) * LZ_AMOUNT_ONE);
    return start;
}

// Does the steps in the solution's order, or in a random one that keeps its orderings.
static bool reaches_goal(sample *made, const lz_solution *solution, uint32_t state, bool shuffled)
{
    uint32_t count = solution->steps.count;
    uint64_t done = 0;
    assert_true(count < 64);
    while (state != LZ_NONE && done != (UINT64_C(1) << count) - 1) {
        uint32_t step = shuffled ? draw(made, count) : (uint32_t)__builtin_popcountll(done);
        bool is_ready = (done >> step & 1) == 0;
        for (uint32_t i = 0; i < solution->orderings.count; i++) {
            lz_solution_ordering ordering = solution->orderings.items[i];
            is_ready &= ordering.after != step || (done >> ordering.before & 1) != 0;
        }
        if (is_ready) {
            state = after(made, solution->steps.items[step].schema, state);
            done |= UINT64_C(1) << step;
        }
    }
    return state != LZ_NONE && holds(made, made->task.goal, state);
}

static bool is_right(sample *made, const lz_plan_options *options, uint32_t state, uint32_t *plans)
{
    lz_task_start start = start_at(made, state);
    lz_solution solution = lz_task_solve(&made->task, &start, options);
    lz_amount least = least_cost(made, state);
    bool right = solution.kind == LZ_SOLUTION_NO_PLAN && solution.needs.count > 0;
    if (least != INT64_MAX) {
        right = solution.kind ==
                    (holds(made, made->task.goal, state) ? LZ_SOLUTION_EMPTY : LZ_SOLUTION_PLAN) &&
                (options->cheapest_steps == 0 || (solution.is_cheapest && solution.cost == least));
        for (int i = 0; right && i < 8; i++) {
            right = reaches_goal(made, &solution, state, options->partial_order && i > 0);
        }
    }
    *plans += solution.steps.count > 1;
    lz_solution_free(&solution);
    lz_task_start_free(&start);
    return right;
}

static void check_samples(lz_plan_options options)
{
    options.budget = (lz_plan_budget){100000000, 64 << 20};
    uint32_t plans = 0;
    for (uint32_t seed = 0; seed < TASKS; seed++) {
        sample made = random_sample(seed);
        for (int i = 0; i < 3; i++) {
            if (!is_right(&made, &options, draw(&made, STATES), &plans)) {
                fail_msg("seed %u", seed);
            }
        }
        lz_task_free(&made.task);
    }
    assert_true(plans > TASKS / 3);
}

static void test_planner_finds_a_plan_just_when_there_is_one(void **state)
{
    (void)state;
    check_samples((lz_plan_options){0});
}

static void test_planner_finds_the_least_cost(void **state)
{
    (void)state;
    check_samples((lz_plan_options){.cheapest_steps = 100000000});
}

static void test_planner_allows_any_order_that_keeps_the_orderings(void **state)
{
    (void)state;
    check_samples((lz_plan_options){.partial_order = true});
}

static bool are_same(const lz_solution *left, const lz_solution *right)
{
    bool same = left->kind == right->kind && left->steps.count == right->steps.count &&
                left->left.steps == right->left.steps && left->left.bytes == right->left.bytes &&
                left->needs.count == right->needs.count;
    for (uint32_t i = 0; same && i < left->steps.count; i++) {
        same = left->steps.items[i].schema == right->steps.items[i].schema;
    }
    return same;
}

static void test_planner_reused_grounding_gives_the_same_solution_and_budget(void **state)
{
    (void)state;
    uint32_t kinds[LZ_SOLUTION_OUT_OF_BUDGET + 1] = {0};
    for (uint32_t seed = 0; seed < TASKS; seed++) {
        sample made = random_sample(seed);
        lz_plan_options options = {{50 + draw(&made, 600), 64 << 20}, 300, .reusable = true};
        lz_task_start first = start_at(&made, draw(&made, STATES));
        lz_ground *ground = lz_ground_create(&made.task, &first, &options);
        for (int i = 0; i < 6; i++) {
            lz_task_start other = start_at(&made, draw(&made, STATES));
            if (lz_ground_serves(ground, &other)) {
                lz_solution hit = lz_ground_solve(ground, &other);
                lz_solution miss = lz_task_solve(&made.task, &other, &options);
                if (!are_same(&hit, &miss)) {
                    fail_msg("seed %u", seed);
                }
                kinds[hit.kind]++;
                lz_solution_free(&hit);
                lz_solution_free(&miss);
            }
            lz_task_start_free(&other);
        }
        lz_ground_destroy(&ground);
        lz_task_start_free(&first);
        lz_task_free(&made.task);
    }
    for (size_t i = 0; i < LZ_COUNT(kinds); i++) {
        assert_true(kinds[i] > 50);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_planner_finds_a_plan_just_when_there_is_one),
        cmocka_unit_test(test_planner_finds_the_least_cost),
        cmocka_unit_test(test_planner_allows_any_order_that_keeps_the_orderings),
        cmocka_unit_test(test_planner_reused_grounding_gives_the_same_solution_and_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
