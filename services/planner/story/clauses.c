// Translates the story's actions, general rules and goals into schemas and formulas.
#include "planner/story/errand.h"

#include <string.h>

typedef struct translator {
    lz_errand *errand;
    lz_task *task;
    lz_errand_clause *clause;
    lz_scope scope;
    uint32_t in_facts; // The variables that are arguments of some fact or quantity.
    lz_formula_list tests;
    LZ_ARRAY(lz_task_effect) effects;
} translator;

// The variables that a `_` or an unbound name stands for in one pattern.
typedef struct wildcards {
    uint32_t terms[LZ_ARITY_MAX];
    uint32_t count;
} wildcards;

static translator begin(lz_errand *errand, lz_scope scope)
{
    lz_errand_clause *clause = LZ_NEW(&errand->task.arena, lz_errand_clause, 1);
    memset(clause->terms, 0xff, sizeof clause->terms);
    return (translator){.errand = errand, .task = &errand->task, .clause = clause, .scope = scope};
}

static uint32_t term_for(translator *from, uint32_t variable)
{
    uint32_t *term = &from->clause->terms[variable];
    if (*term == LZ_NONE) {
        uint32_t kind = from->scope.items[variable].kind;
        uint32_t *types = from->errand->types;
        if (kind != LZ_NONE && types[kind] == LZ_NONE) {
            types[kind] = lz_task_add_type(from->task);
        }
        *term = lz_task_add_variable(from->task, kind != LZ_NONE ? types[kind] : LZ_NONE);
    }
    return *term;
}

static uint32_t operand_term(translator *from, lz_operand operand)
{
    return operand.kind == LZ_OPERAND_VARIABLE ? term_for(from, operand.value)
                                               : lz_errand_object(from->errand, operand.value);
}

// `bound` is the set of variables that are the clause's own, and not wildcards.
static const lz_formula *translate_pattern(translator *from, const lz_pattern *pattern,
                                           uint32_t bound, wildcards *any)
{
    uint32_t terms[LZ_ARITY_MAX];
    uint32_t local[LZ_VARIABLES_MAX] = {0};
    for (uint32_t i = 0; i < pattern->count; i++) {
        lz_operand operand = pattern->args[i];
        bool is_local = operand.kind == LZ_OPERAND_VARIABLE && (bound >> operand.value & 1) == 0;
        if (is_local && local[operand.value] != 0) {
            terms[i] = local[operand.value];
        } else if (is_local || operand.kind == LZ_OPERAND_ANY) {
            terms[i] = any->terms[any->count++] = lz_task_add_variable(from->task, LZ_NONE);
            if (is_local) {
                local[operand.value] = terms[i];
            }
        } else {
            terms[i] = operand_term(from, operand);
        }
    }
    return lz_formula_atom(from->task, from->errand->relations[pattern->head], terms);
}

static const lz_formula *translate_operand(translator *from, lz_operand operand)
{
    if (operand.kind == LZ_OPERAND_CONSTANT && lz_value_is_number(operand.value)) {
        return lz_formula_number(from->task, lz_value_number(operand.value) * LZ_ERRAND_SCALE);
    }
    if (operand.kind == LZ_OPERAND_VARIABLE && from->clause->numbers[operand.value] != NULL) {
        return from->clause->numbers[operand.value];
    }
    uint32_t term = operand_term(from, operand);
    return lz_formula_atom(from->task, from->errand->number_of, &term);
}

static const lz_formula *translate_expression(translator *from, const lz_expression *expression)
{
    if (expression->kind == LZ_EXPRESSION_OPERAND) {
        return translate_operand(from, expression->operand);
    }
    if (expression->kind == LZ_EXPRESSION_QUANTITY) {
        return translate_pattern(from, &expression->quantity, UINT32_MAX, &(wildcards){0});
    }
    lz_formula_kind kind = (lz_formula_kind)(LZ_FORMULA_ADD + expression->kind - LZ_EXPRESSION_ADD);
    const lz_formula *left = translate_expression(from, expression->left);
    const lz_formula *result =
        lz_formula_pair(from->task, kind, left, translate_expression(from, expression->right));
    if (kind == LZ_FORMULA_MULTIPLY || kind == LZ_FORMULA_DIVIDE) {
        // Scaling down and up again drops the places that the story's numbers do not have.
        const lz_formula *scale = lz_formula_number(from->task, LZ_ERRAND_SCALE * LZ_AMOUNT_ONE);
        result = lz_formula_pair(from->task, LZ_FORMULA_DIVIDE, result, scale);
        result = lz_formula_pair(from->task, LZ_FORMULA_MULTIPLY, result, scale);
    }
    return result;
}

static bool is_term(const translator *from, const lz_expression *expression)
{
    return expression->kind == LZ_EXPRESSION_OPERAND &&
           (expression->operand.kind != LZ_OPERAND_VARIABLE ||
            from->clause->numbers[expression->operand.value] == NULL);
}

static const lz_formula *translate_comparison(translator *from, const lz_test *test)
{
    static const lz_formula_kind kinds[] = {LZ_FORMULA_EQUAL,   LZ_FORMULA_UNEQUAL,
                                            LZ_FORMULA_LESS,    LZ_FORMULA_AT_MOST,
                                            LZ_FORMULA_GREATER, LZ_FORMULA_AT_LEAST};
    bool of_terms =
        test->kind <= LZ_TEST_UNEQUAL && is_term(from, test->left) && is_term(from, test->right);
    const lz_formula *formula = NULL;
    if (of_terms) {
        uint32_t left = operand_term(from, test->left->operand);
        formula = lz_formula_same(from->task, left, operand_term(from, test->right->operand));
    } else {
        const lz_formula *left = translate_expression(from, test->left);
        formula = lz_formula_pair(from->task, kinds[test->kind - LZ_TEST_EQUAL], left,
                                  translate_expression(from, test->right));
    }
    LZ_PUSH(&from->errand->sources, (lz_errand_source){formula, test, from->clause});
    return of_terms && test->kind == LZ_TEST_UNEQUAL ? lz_formula_not(from->task, formula)
                                                     : formula;
}

static const lz_formula *translate_test(translator *from, const lz_test *test)
{
    if (lz_test_is_comparison(test)) {
        return translate_comparison(from, test);
    }
    bool is_absent = test->kind == LZ_TEST_ABSENT;
    wildcards any = {0};
    const lz_formula *formula =
        translate_pattern(from, &test->pattern, is_absent ? test->inputs : UINT32_MAX, &any);
    if (any.count > 0) {
        formula = lz_formula_exists(from->task, (lz_task_terms){any.terms, any.count}, formula);
    }
    return is_absent ? lz_formula_not(from->task, formula) : formula;
}

static void note_pattern(void *context, const lz_pattern *pattern)
{
    *(uint32_t *)context |= lz_pattern_variables(pattern);
}

static void note_effects(translator *from, const lz_effects *effects)
{
    for (uint32_t i = 0; i < effects->count; i++) {
        note_pattern(&from->in_facts, &effects->items[i].pattern);
    }
}

// The variable that a test such as `N = fame(X)` gives a number to, or LZ_NONE.
static uint32_t number_named_by(const translator *from, const lz_test *test)
{
    if (test->kind != LZ_TEST_EQUAL || !is_term(from, test->left) ||
        test->left->operand.kind != LZ_OPERAND_VARIABLE) {
        return LZ_NONE;
    }
    uint32_t variable = test->left->operand.value;
    bool is_number =
        !is_term(from, test->right) || from->scope.items[variable].kind == LZ_KIND_NUMBER;
    bool is_free =
        (from->in_facts >> variable & 1) == 0 && from->clause->terms[variable] == LZ_NONE;
    return is_number && is_free ? variable : LZ_NONE;
}

// Names numbers in the order in which they depend on each other. Returns the tests that it used.
static uint64_t name_numbers(translator *from, const lz_condition *condition)
{
    uint64_t used = 0;
    for (bool grew = true; grew;) {
        grew = false;
        uint32_t unnamed = 0;
        for (uint32_t i = 0; i < condition->count; i++) {
            uint32_t variable = number_named_by(from, &condition->tests[i]);
            unnamed |= variable != LZ_NONE ? 1U << variable : 0;
        }
        for (uint32_t i = 0; i < condition->count; i++) {
            const lz_test *test = &condition->tests[i];
            uint32_t variable = number_named_by(from, test);
            if (variable != LZ_NONE && (lz_expression_variables(test->right) & unnamed) == 0) {
                from->clause->numbers[variable] = translate_expression(from, test->right);
                used |= UINT64_C(1) << i;
                grew = true;
            }
        }
    }
    return used;
}

static void add_tests(translator *from, const lz_condition *condition)
{
    lz_condition_visit(condition, note_pattern, &from->in_facts);
    uint64_t used = name_numbers(from, condition);
    for (uint32_t i = 0; i < condition->count; i++) {
        if ((used >> i & 1) == 0) {
            const lz_formula *test = translate_test(from, &condition->tests[i]);
            LZ_PUSH(&from->tests, test);
        }
    }
}

static void add_change(translator *from, lz_task_effect change, const lz_pattern *pattern,
                       const lz_formula *condition)
{
    if (from->errand->relations[pattern->head] == LZ_NONE) {
        return;
    }
    wildcards any = {0};
    change.target = translate_pattern(from, pattern, UINT32_MAX, &any);
    if (any.count > 0) {
        condition = condition != NULL
                        ? lz_formula_pair(from->task, LZ_FORMULA_AND, condition, change.target)
                        : change.target;
    }
    if (condition != NULL) {
        change.each =
            lz_formula_pattern(from->task, (lz_task_terms){any.terms, any.count}, condition);
    }
    LZ_PUSH(&from->effects, change);
}

static void add_effect(translator *from, const lz_effect *effect, lz_value planner)
{
    const lz_formula *condition = NULL;
    if (effect->learner.kind != LZ_OPERAND_ANY) {
        uint32_t learner = operand_term(from, effect->learner);
        condition = lz_formula_same(from->task, learner, lz_errand_object(from->errand, planner));
    }
    lz_task_effect change = {effect->kind == LZ_EFFECT_ADD ? LZ_CHANGE_ADD : LZ_CHANGE_DELETE};
    if (effect->kind == LZ_EFFECT_ADD) {
        lz_pattern opposite = effect->pattern;
        opposite.head = lz_relation_opposite(opposite.head);
        add_change(from, (lz_task_effect){LZ_CHANGE_DELETE}, &opposite, condition);
    } else if (effect->kind != LZ_EFFECT_REMOVE &&
               from->errand->relations[effect->pattern.head] != LZ_NONE) {
        change.kind = effect->kind == LZ_EFFECT_ASSIGN ? LZ_CHANGE_ASSIGN : LZ_CHANGE_INCREASE;
        change.amount = translate_expression(from, effect->amount);
        if (effect->kind == LZ_EFFECT_DECREASE) {
            change.amount = lz_formula_pair(from->task, LZ_FORMULA_SUBTRACT,
                                            lz_formula_number(from->task, 0), change.amount);
        }
    }
    add_change(from, change, &effect->pattern, condition);
}

static const lz_formula *conjunction(translator *from)
{
    const lz_formula *all = lz_formula_group(from->task, LZ_FORMULA_AND,
                                             (lz_formulas){from->tests.items, from->tests.count});
    LZ_FREE(&from->tests);
    return all;
}

// Every variable with a term is a parameter of the schema, the clause's own parameters first.
static void finish(translator *from, lz_task_schema schema, const lz_effects *makes,
                   lz_value planner)
{
    for (uint32_t i = 0; i < makes->count; i++) {
        add_effect(from, &makes->items[i], planner);
    }
    uint32_t parameters[LZ_VARIABLES_MAX];
    uint32_t count = 0;
    for (uint32_t i = 0; i < from->scope.count; i++) {
        if (from->clause->terms[i] != LZ_NONE) {
            parameters[count++] = from->clause->terms[i];
        }
    }
    schema.needs =
        lz_formula_pattern(from->task, (lz_task_terms){parameters, count}, conjunction(from));
    schema.effects = from->effects.items;
    schema.effect_count = from->effects.count;
    lz_task_add_schema(from->task, schema);
    LZ_PUSH(&from->errand->clauses, from->clause);
    LZ_FREE(&from->effects);
}

void lz_errand_add_action(lz_errand *errand, uint32_t index, lz_value performer)
{
    const lz_action *action = &errand->story->actions.items[index];
    translator from = begin(errand, action->scope);
    from.clause->terms[LZ_SELF] = lz_errand_object(errand, performer);
    note_effects(&from, &action->makes);
    add_tests(&from, &action->needs);
    add_tests(&from, &action->succeeds_if);
    const lz_formula *readings[LZ_ARITY_MAX];
    lz_task_schema schema = {.kind = LZ_SCHEMA_ACTION,
                             .name = action->signature.name,
                             .tag = index,
                             .cost = action->cost * LZ_ERRAND_SCALE,
                             .readings.items = readings};
    for (uint32_t i = 0; i < action->signature.arity; i++) {
        if (from.clause->numbers[i] != NULL) {
            readings[schema.readings.count++] = from.clause->numbers[i];
        } else {
            term_for(&from, i);
        }
    }
    finish(&from, schema, &action->makes, performer);
}

void lz_errand_add_rule(lz_errand *errand, const lz_general_rule *rule, lz_value planner)
{
    translator from = begin(errand, rule->scope);
    note_effects(&from, &rule->makes);
    add_tests(&from, &rule->condition);
    finish(&from, (lz_task_schema){.kind = LZ_SCHEMA_RULE, .name = "a general rule"}, &rule->makes,
           planner);
}

void lz_errand_set_goal(lz_errand *errand)
{
    translator from = begin(errand, errand->want->scope);
    for (uint32_t i = 0; i < from.scope.count; i++) {
        if (errand->bindings.values[i] != LZ_NOTHING) {
            from.clause->terms[i] = lz_errand_object(errand, errand->bindings.values[i]);
        }
    }
    add_tests(&from, &errand->want->goal);
    uint32_t open[LZ_VARIABLES_MAX];
    uint32_t count = 0;
    for (uint32_t i = 0; i < from.scope.count; i++) {
        if (errand->bindings.values[i] == LZ_NOTHING && from.clause->terms[i] != LZ_NONE) {
            open[count++] = from.clause->terms[i];
        }
    }
    const lz_formula *goal = conjunction(&from);
    errand->task.goal =
        count > 0 ? lz_formula_exists(from.task, (lz_task_terms){open, count}, goal) : goal;
}
