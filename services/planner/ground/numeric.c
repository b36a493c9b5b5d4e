// Compiles values, arithmetic and comparisons, and finds which effects may help which comparisons.
#include "planner/ground/ground.h"

#include <string.h>

enum {
    BYTES_FOR_ENTRY = 128
};

static lz_amount default_value(const lz_task_relation *function)
{
    return function->starts_at_zero ? 0 : LZ_AMOUNT_UNDEFINED;
}

uint32_t lz_ground_value_id(lz_ground *ground, uint32_t relation, const uint32_t *objects,
                            bool create)
{
    const lz_task_relation *function = &ground->task->relations.items[relation];
    uint32_t key[1 + LZ_TASK_MAX_ARITY];
    key[0] = relation;
    memcpy(key + 1, objects, function->arity * sizeof *key);
    size_t size = (1 + function->arity) * sizeof *key;
    if (!create) {
        return lz_symbols_find(&ground->value_keys, key, size);
    }
    uint32_t id = lz_symbols_intern(&ground->value_keys, key, size);
    if (id == ground->values.count) {
        LZ_PUSH(&ground->values, (lz_ground_value){default_value(function), LZ_NONE});
    }
    return id;
}

static uint32_t bound_value_id(lz_ground *ground, const lz_formula *value, bool create)
{
    uint32_t objects[LZ_TASK_MAX_ARITY];
    lz_ground_resolve_all(ground, value->terms, objects);
    return lz_ground_value_id(ground, value->relation, objects, create);
}

bool lz_ground_constant(lz_ground *ground, const lz_formula *formula, lz_amount *amount)
{
    if (formula->kind == LZ_FORMULA_NUMBER) {
        *amount = formula->number;
        return true;
    }
    if (formula->kind == LZ_FORMULA_VALUE) {
        const lz_task_relation *function = lz_ground_relation(ground, formula);
        if (!function->is_changed) {
            uint32_t id = bound_value_id(ground, formula, false);
            *amount = id != LZ_NONE ? ground->values.items[id].at_start : default_value(function);
        }
        return !function->is_changed;
    }
    lz_amount left = 0;
    lz_amount right = 0;
    if (!lz_ground_constant(ground, formula->parts.items[0], &left) ||
        !lz_ground_constant(ground, formula->parts.items[1], &right)) {
        return false;
    }
    *amount = lz_formula_calculate(formula->kind, left, right);
    return true;
}

uint32_t lz_ground_variable(lz_ground *ground, const lz_formula *value)
{
    uint32_t id = bound_value_id(ground, value, true);
    if (ground->values.items[id].variable == LZ_NONE) {
        ground->values.items[id].variable = ground->variable_values.count;
        LZ_PUSH(&ground->variable_values, id);
        ground->budget.bytes -= BYTES_FOR_ENTRY;
    }
    return ground->values.items[id].variable;
}

typedef struct expression_key {
    uint64_t words[3];
} expression_key;

static expression_key key_of(lz_model_expression node)
{
    return (expression_key){
        {node.kind, lz_table_pair(node.left, node.right), (uint64_t)node.number}};
}

static uint32_t intern(lz_ground *ground, lz_model_expression node)
{
    expression_key key = key_of(node);
    uint32_t id = lz_symbols_intern(&ground->expression_keys, &key, sizeof key);
    if (id == ground->model.expressions.count) {
        LZ_PUSH(&ground->model.expressions, node);
        ground->budget.bytes -= BYTES_FOR_ENTRY;
    }
    return id;
}

static uint32_t combine(lz_ground *ground, lz_formula_kind kind, lz_formulas parts)
{
    uint32_t left = lz_ground_expression(ground, parts.items[0]);
    uint32_t right = lz_ground_expression(ground, parts.items[1]);
    const lz_model_expression *nodes = ground->model.expressions.items;
    return intern(ground, (lz_model_expression){.kind = kind,
                                                .left = left,
                                                .right = right,
                                                .reads = nodes[left].reads | nodes[right].reads});
}

uint32_t lz_ground_expression(lz_ground *ground, const lz_formula *formula)
{
    lz_amount number = 0;
    ground->budget.steps--;
    if (lz_ground_constant(ground, formula, &number)) {
        return intern(ground, (lz_model_expression){.kind = LZ_FORMULA_NUMBER, .number = number});
    }
    if (formula->kind != LZ_FORMULA_VALUE) {
        return combine(ground, formula->kind, formula->parts);
    }
    uint32_t variable = lz_ground_variable(ground, formula);
    return intern(ground, (lz_model_expression){.kind = LZ_FORMULA_VALUE,
                                                .left = variable,
                                                .reads = UINT64_C(1) << variable % 64});
}

// As in `strength(A) > strength(B)` where A is B, which bounds on the value would not rule out.
static bool is_absurd(const lz_ground *ground, lz_formula_kind kind, uint32_t difference)
{
    const lz_model_expression *node = &ground->model.expressions.items[difference];
    return node->left == node->right && !lz_formula_compare(kind, 0);
}

bool lz_ground_conjoin_comparison(lz_ground *ground, const lz_formula *comparison, bool positive)
{
    lz_formula_kind kind = positive ? comparison->kind : lz_formula_opposite(comparison->kind);
    lz_formula difference = {.kind = LZ_FORMULA_SUBTRACT, .parts = comparison->parts};
    lz_amount constant = 0;
    if (lz_ground_constant(ground, &difference, &constant)) {
        return lz_formula_compare(kind, constant);
    }
    uint32_t expression = combine(ground, difference.kind, difference.parts);
    if (is_absurd(ground, kind, expression)) {
        return false;
    }
    uint64_t key = lz_table_pair(kind, expression);
    uint32_t proposition = lz_table_get(&ground->comparisons, key);
    if (proposition == LZ_NONE) {
        proposition = lz_ground_add_proposition(ground, LZ_NONE);
        lz_table_put(&ground->comparisons, key, proposition);
        LZ_PUSH(&ground->model.comparisons, (lz_model_comparison){proposition, kind, expression});
    }
    LZ_PUSH(&ground->stack, lz_model_literal(proposition, true));
    return true;
}

// Like `lz_ground_expression`, but adds nothing: it returns LZ_NONE instead.
static uint32_t find_expression(lz_ground *ground, const lz_formula *formula)
{
    lz_model_expression node = {.kind = formula->kind};
    if (lz_ground_constant(ground, formula, &node.number)) {
        node.kind = LZ_FORMULA_NUMBER;
    } else if (formula->kind == LZ_FORMULA_VALUE) {
        uint32_t id = bound_value_id(ground, formula, false);
        node.left = id != LZ_NONE ? ground->values.items[id].variable : LZ_NONE;
    } else {
        node.left = find_expression(ground, formula->parts.items[0]);
        node.right = find_expression(ground, formula->parts.items[1]);
    }
    expression_key key = key_of(node);
    return lz_symbols_find(&ground->expression_keys, &key, sizeof key);
}

bool lz_ground_find_comparison(lz_ground *ground, const lz_formula *comparison, bool positive,
                               uint32_t *proposition)
{
    lz_formula_kind kind = positive ? comparison->kind : lz_formula_opposite(comparison->kind);
    lz_formula difference = {.kind = LZ_FORMULA_SUBTRACT, .parts = comparison->parts};
    lz_amount constant = 0;
    if (lz_ground_constant(ground, &difference, &constant)) {
        return lz_formula_compare(kind, constant);
    }
    uint32_t expression = find_expression(ground, &difference);
    *proposition = lz_table_get(&ground->comparisons, lz_table_pair(kind, expression));
    return expression == LZ_NONE || !is_absurd(ground, kind, expression);
}

// The ways in which an expression may move, as a set.
enum {
    RISES = 1,
    FALLS = 2,
    EITHER = RISES | FALLS
};

static uint32_t reversed(uint32_t ways)
{
    return ways == RISES || ways == FALLS ? ways ^ EITHER : ways;
}

static uint32_t scaled(uint32_t ways, const lz_model_expression *factor)
{
    if (ways == 0 || factor->kind != LZ_FORMULA_NUMBER) {
        return ways != 0 ? EITHER : 0;
    }
    return factor->number < 0 ? reversed(ways) : ways;
}

// How an expression may move when `variable` rises.
static uint32_t response(const lz_model *model, uint32_t expression, uint32_t variable)
{
    const lz_model_expression *nodes = model->expressions.items;
    const lz_model_expression *node = &nodes[expression];
    if (node->kind == LZ_FORMULA_NUMBER || node->kind == LZ_FORMULA_VALUE) {
        return node->kind == LZ_FORMULA_VALUE && node->left == variable ? RISES : 0;
    }
    uint32_t left = response(model, node->left, variable);
    uint32_t right = response(model, node->right, variable);
    switch (node->kind) {
    case LZ_FORMULA_ADD:
        return left | right;
    case LZ_FORMULA_SUBTRACT:
        return left | reversed(right);
    case LZ_FORMULA_MULTIPLY:
        return scaled(left, &nodes[node->right]) | scaled(right, &nodes[node->left]);
    default:
        return scaled(left, &nodes[node->right]) | (right != 0 ? EITHER : 0);
    }
}

// The expression's value if `variable` had `value`. Returns false if that leaves it open.
static bool substitute(const lz_model *model, uint32_t expression, uint32_t variable,
                       lz_amount value, lz_amount *result)
{
    const lz_model_expression *node = &model->expressions.items[expression];
    if (node->kind == LZ_FORMULA_NUMBER || node->kind == LZ_FORMULA_VALUE) {
        *result = node->kind == LZ_FORMULA_NUMBER ? node->number : value;
        return node->kind == LZ_FORMULA_NUMBER || node->left == variable;
    }
    lz_amount left = 0;
    lz_amount right = 0;
    bool known = substitute(model, node->left, variable, value, &left) &&
                 substitute(model, node->right, variable, value, &right);
    *result = lz_formula_calculate(node->kind, left, right);
    return known;
}

// How an effect may move its variable. Giving a first value counts as either way.
static uint32_t movement(const lz_ground *ground, const lz_model_effect *effect)
{
    const lz_model_expression *amount = &ground->model.expressions.items[effect->amount];
    uint32_t value = ground->variable_values.items[effect->target];
    bool may_be_undefined = ground->values.items[value].at_start == LZ_AMOUNT_UNDEFINED;
    return effect->kind == LZ_CHANGE_INCREASE && !may_be_undefined ? scaled(RISES, amount) : EITHER;
}

static bool sets_constant(const lz_model *model, const lz_model_effect *effect)
{
    return effect->kind == LZ_CHANGE_ASSIGN &&
           model->expressions.items[effect->amount].kind == LZ_FORMULA_NUMBER;
}

static bool may_help(const lz_ground *ground, const lz_model_effect *effect,
                     const lz_model_comparison *comparison)
{
    const lz_model *model = &ground->model;
    lz_amount difference = 0;
    if (sets_constant(model, effect) &&
        substitute(model, comparison->expression, effect->target,
                   model->expressions.items[effect->amount].number, &difference)) {
        return difference == LZ_AMOUNT_UNDEFINED ||
               lz_formula_compare(comparison->kind, difference);
    }
    uint32_t moves = movement(ground, effect);
    uint32_t ways = response(model, comparison->expression, effect->target);
    ways = ((moves & RISES) != 0 ? ways : 0) | ((moves & FALLS) != 0 ? reversed(ways) : 0);
    uint32_t wanted = comparison->kind <= LZ_FORMULA_AT_MOST    ? FALLS
                      : comparison->kind >= LZ_FORMULA_AT_LEAST ? RISES
                                                                : EITHER;
    return (ways & wanted) != 0;
}

static lz_model_range list_helped(lz_ground *ground, const lz_model_effect *effect,
                                  const lz_ids *readers)
{
    for (uint32_t i = 0; i < readers->count; i++) {
        const lz_model_comparison *comparison = &ground->model.comparisons.items[readers->items[i]];
        if (may_help(ground, effect, comparison)) {
            LZ_PUSH(&ground->stack, lz_model_literal(comparison->proposition, true));
        }
        lz_model_comparison opposite = {.kind = lz_formula_opposite(comparison->kind),
                                        .expression = comparison->expression};
        if (lz_model_has_rules(&ground->model) && may_help(ground, effect, &opposite)) {
            LZ_PUSH(&ground->stack, lz_model_literal(comparison->proposition, false));
        }
    }
    ground->budget.steps -= readers->count;
    return lz_ground_keep(ground, 0);
}

// For each variable, the comparisons that read it.
static lz_ids *find_readers(const lz_ground *ground)
{
    const lz_model *model = &ground->model;
    lz_ids *readers = lz_alloc(ground->variable_values.count, sizeof *readers);
    lz_ids variables = {0};
    for (uint32_t i = 0; i < model->comparisons.count; i++) {
        variables.count = 0;
        lz_model_list_variables(model, model->comparisons.items[i].expression, &variables);
        lz_ids_sort_unique(&variables);
        for (uint32_t k = 0; k < variables.count; k++) {
            LZ_PUSH(&readers[variables.items[k]], i);
        }
    }
    LZ_FREE(&variables);
    return readers;
}

void lz_ground_link_effects(lz_ground *ground)
{
    lz_model *model = &ground->model;
    lz_ids *readers = find_readers(ground);
    lz_table alike = {0}; // The first effect that moves each variable in each way.
    for (uint32_t i = 0; i < model->effects.count && !lz_plan_budget_spent(&ground->budget); i++) {
        lz_model_effect *effect = &model->effects.items[i];
        if (!lz_model_is_numeric(effect) || effect->kind == LZ_CHANGE_COST) {
            continue;
        }
        uint32_t way =
            sets_constant(model, effect) ? EITHER + 1 + effect->amount : movement(ground, effect);
        uint64_t key = lz_table_pair(effect->target, way);
        uint32_t earlier = lz_table_get(&alike, key);
        if (earlier == LZ_NONE) {
            effect->gives = list_helped(ground, effect, &readers[effect->target]);
            lz_table_put(&alike, key, i);
        } else {
            effect->gives = model->effects.items[earlier].gives;
            ground->budget.bytes -= (int64_t)(effect->gives.count * 3 * sizeof(uint32_t));
        }
    }
    for (uint32_t i = 0; i < ground->variable_values.count; i++) {
        LZ_FREE(&readers[i]);
    }
    free(readers);
    lz_table_free(&alike);
}
