#include "planner/model.h"

#include <string.h>

lz_amount lz_model_evaluate(const lz_model *model, const uint64_t *state, uint32_t expression)
{
    const lz_model_expression *node = &model->expressions.items[expression];
    if (node->kind == LZ_FORMULA_NUMBER) {
        return node->number;
    }
    if (node->kind == LZ_FORMULA_VALUE) {
        return (lz_amount)state[model->slots.items[node->left]];
    }
    return lz_formula_calculate(node->kind, lz_model_evaluate(model, state, node->left),
                                lz_model_evaluate(model, state, node->right));
}

void lz_model_list_variables(const lz_model *model, uint32_t expression, lz_ids *variables)
{
    const lz_model_expression *node = &model->expressions.items[expression];
    if (node->kind == LZ_FORMULA_VALUE) {
        LZ_PUSH(variables, node->left);
    } else if (node->kind != LZ_FORMULA_NUMBER) {
        lz_model_list_variables(model, node->left, variables);
        lz_model_list_variables(model, node->right, variables);
    }
}

static void update_comparisons(const lz_model *model, uint64_t *state, uint64_t changed)
{
    for (uint32_t i = 0; changed != 0 && i < model->comparisons.count; i++) {
        const lz_model_comparison *comparison = &model->comparisons.items[i];
        if ((model->expressions.items[comparison->expression].reads & changed) != 0) {
            lz_amount difference = lz_model_evaluate(model, state, comparison->expression);
            bool holds = lz_formula_compare(comparison->kind, difference);
            lz_model_make(state, lz_model_literal(comparison->proposition, holds));
        }
    }
}

static bool derive_once(const lz_model *model, uint64_t *state, uint32_t first, uint32_t end)
{
    bool grew = false;
    for (uint32_t i = first; i < end; i++) {
        const lz_model_axiom *axiom = &model->axioms.items[i];
        uint32_t head = lz_model_literal(axiom->head, true);
        if (!lz_model_holds(state, head) && lz_model_all_hold(model, state, axiom->body)) {
            lz_model_make(state, head);
            grew = true;
        }
    }
    return grew;
}

static void derive(const lz_model *model, uint64_t *state)
{
    for (uint32_t i = 0; i < model->axioms.count; i++) {
        lz_model_make(state, lz_model_literal(model->axioms.items[i].head, false));
    }
    uint32_t first = 0;
    for (uint32_t i = 0; i < model->strata.count; i++) {
        lz_model_stratum stratum = model->strata.items[i];
        bool again = true;
        while (again) {
            again = derive_once(model, state, first, stratum.end) && stratum.is_recursive;
        }
        first = stratum.end;
    }
}

void lz_model_settle(const lz_model *model, uint64_t *state)
{
    update_comparisons(model, state, UINT64_MAX);
    derive(model, state);
}

static lz_amount updated(lz_change_kind kind, lz_amount old, lz_amount amount)
{
    switch (kind) {
    case LZ_CHANGE_INCREASE:
        return lz_amount_add(old != LZ_AMOUNT_UNDEFINED ? old : 0, amount);
    case LZ_CHANGE_SCALE_UP:
        return lz_amount_multiply(old, amount);
    case LZ_CHANGE_SCALE_DOWN:
        return lz_amount_divide(old, amount);
    default:
        return amount;
    }
}

typedef struct outcome {
    lz_amount cost;
    uint64_t changed; // Like an expression's `reads`.
} outcome;

static void apply_numeric(const lz_model *model, const lz_model_effect *effect,
                          const uint64_t *before, uint64_t *after, outcome *result)
{
    lz_amount amount = lz_model_evaluate(model, before, effect->amount);
    if (effect->kind == LZ_CHANGE_COST) {
        bool is_refund = amount < 0 && amount != LZ_AMOUNT_UNDEFINED;
        result->cost = lz_amount_add(result->cost, is_refund ? 0 : amount);
        return;
    }
    uint64_t *slot = &after[model->slots.items[effect->target]];
    lz_amount value = updated(effect->kind, (lz_amount)*slot, amount);
    *slot = (uint64_t)value;
    result->changed |= UINT64_C(1) << effect->target % 64;
    if (value == LZ_AMOUNT_UNDEFINED) {
        result->cost = LZ_AMOUNT_UNDEFINED;
    }
}

static void apply(const lz_model_stepper *stepper, const lz_model_operator *applied,
                  const uint64_t *before, uint64_t *after, outcome *result)
{
    const lz_model *model = stepper->model;
    if (stepper->observe != NULL) {
        stepper->observe(stepper->context, applied, before);
    }
    for (uint32_t i = 0; i < applied->effects.count; i++) {
        const lz_model_effect *effect = &model->effects.items[applied->effects.first + i];
        if (effect->kind == LZ_CHANGE_DELETE &&
            lz_model_all_hold(model, before, effect->condition)) {
            lz_model_make(after, effect->target);
        }
    }
    const uint32_t *gives = lz_model_literals(model, applied->gives);
    for (uint32_t i = 0; i < applied->gives.count; i++) {
        lz_model_make(after, gives[i]);
    }
    for (uint32_t i = 0; i < applied->effects.count; i++) {
        const lz_model_effect *effect = &model->effects.items[applied->effects.first + i];
        if (effect->kind == LZ_CHANGE_DELETE ||
            !lz_model_all_hold(model, before, effect->condition)) {
            continue;
        }
        if (effect->kind == LZ_CHANGE_ADD) {
            lz_model_make(after, effect->target);
        } else {
            apply_numeric(model, effect, before, after, result);
        }
    }
}

static void finish_changes(const lz_model *model, uint64_t *state, outcome *result)
{
    update_comparisons(model, state, result->changed);
    result->changed = 0;
    derive(model, state);
}

// Each round fires the rules that hold now and did not hold before the last round's changes.
static void fire_rules(const lz_model_stepper *stepper, const uint64_t *before, uint64_t *state,
                       outcome *result)
{
    const lz_model *model = stepper->model;
    uint64_t *spare[] = {stepper->earlier, stepper->later};
    for (uint32_t round = 0; round < LZ_MODEL_MAX_RULE_ROUNDS; round++) {
        uint64_t *now = memcpy(spare[round % 2], state, model->state_words * sizeof *state);
        bool fired = false;
        for (uint32_t i = model->action_count; i < model->operators.count; i++) {
            const lz_model_operator *rule = &model->operators.items[i];
            if (lz_model_all_hold(model, now, rule->needs) &&
                !lz_model_all_hold(model, before, rule->needs)) {
                apply(stepper, rule, now, state, result);
                fired = true;
            }
        }
        if (!fired) {
            return;
        }
        finish_changes(model, state, result);
        before = now;
    }
}

lz_model_stepper lz_model_stepper_make(const lz_model *model, lz_arena *arena)
{
    return (lz_model_stepper){
        .model = model,
        .earlier = LZ_NEW(arena, uint64_t, model->state_words),
        .later = LZ_NEW(arena, uint64_t, model->state_words),
        .work = 4 + (int64_t)model->state_words + model->axioms.count + model->comparisons.count +
                (model->operators.count - model->action_count) +
                model->effects.count / (model->operators.count + 1),
    };
}

lz_amount lz_model_step(const lz_model_stepper *stepper, uint32_t action, const uint64_t *before,
                        uint64_t *after)
{
    const lz_model *model = stepper->model;
    outcome result = {.cost = model->operators.items[action].cost};
    memcpy(after, before, model->state_words * sizeof *after);
    apply(stepper, &model->operators.items[action], before, after, &result);
    finish_changes(model, after, &result);
    if (lz_model_has_rules(model)) {
        fire_rules(stepper, before, after, &result);
    }
    return result.cost;
}

void lz_model_free(lz_model *model)
{
    LZ_FREE(&model->literals);
    LZ_FREE(&model->operators);
    LZ_FREE(&model->effects);
    LZ_FREE(&model->axioms);
    LZ_FREE(&model->strata);
    LZ_FREE(&model->expressions);
    LZ_FREE(&model->comparisons);
    LZ_FREE(&model->slots);
}
