#include "planner/ground/bounds.h"

#include "base/table.h"
#include "planner/ground/focus.h"

// An end that is undefined is unbounded.
typedef struct interval {
    lz_amount least;
    lz_amount most;
} interval;

typedef struct survey {
    const lz_model *model;
    const bool *reached;
    bool *is_given;           // For each literal, whether it can become true after being false.
    interval *bases;          // For each variable, what it starts as or is set to.
    interval *drift;          // And what increases can add to that.
    lz_table spent;           // From a literal and a variable to `gains`.
    LZ_ARRAY(interval) gains; // What the operators that use up the literal, one at most, can add.
} survey;

static const interval unbounded = {LZ_AMOUNT_UNDEFINED, LZ_AMOUNT_UNDEFINED};

static interval widened(interval range, lz_amount value)
{
    // LZ_AMOUNT_UNDEFINED is the least of amounts, so only the upper end needs care.
    range.least = value < range.least ? value : range.least;
    bool raises =
        value == LZ_AMOUNT_UNDEFINED || (range.most != LZ_AMOUNT_UNDEFINED && value > range.most);
    range.most = raises ? value : range.most;
    return range;
}

static interval sum(interval left, interval right)
{
    return (interval){lz_amount_add(left.least, right.least), lz_amount_add(left.most, right.most)};
}

static interval negated(interval range)
{
    return (interval){lz_amount_subtract(0, range.most), lz_amount_subtract(0, range.least)};
}

static void mark_given(const survey *look, lz_model_range range)
{
    for (uint32_t i = 0; i < range.count; i++) {
        look->is_given[lz_model_literals(look->model, range)[i]] = true;
    }
}

static void find_given(const survey *look)
{
    const lz_model *model = look->model;
    for (uint32_t i = 0; i < model->operators.count; i++) {
        mark_given(look, model->operators.items[i].gives);
    }
    for (uint32_t i = 0; i < model->effects.count; i++) {
        mark_given(look, model->effects.items[i].gives);
    }
    for (uint32_t i = 0; i < model->axioms.count; i++) {
        look->is_given[lz_model_literal(model->axioms.items[i].head, true)] = true;
        look->is_given[lz_model_literal(model->axioms.items[i].head, false)] = true;
    }
}

// A need that an action uses up for good, or LZ_NONE.
static uint32_t find_spent(const survey *look, const lz_model_operator *action)
{
    const uint32_t *needs = lz_model_literals(look->model, action->needs);
    const uint32_t *gives = lz_model_literals(look->model, action->gives);
    for (uint32_t i = 0; i < action->needs.count; i++) {
        for (uint32_t k = 0; !look->is_given[needs[i]] && k < action->gives.count; k++) {
            if (gives[k] == (needs[i] ^ 1)) {
                return needs[i];
            }
        }
    }
    return LZ_NONE;
}

// A rule fires again only after its condition has been false.
static bool fires_once(const survey *look, const lz_model_operator *rule)
{
    for (uint32_t i = 0; i < rule->needs.count; i++) {
        if (look->is_given[lz_model_literals(look->model, rule->needs)[i] ^ 1]) {
            return false;
        }
    }
    return true;
}

// What an operator's increases of a variable come to at the extremes, if they are all constants.
static interval gain_of(const survey *look, const lz_model_operator *action, uint32_t variable)
{
    interval gain = {0, 0};
    for (uint32_t i = 0; i < action->effects.count; i++) {
        const lz_model_effect *effect = &look->model->effects.items[action->effects.first + i];
        if (effect->kind == LZ_CHANGE_INCREASE && effect->target == variable) {
            gain = sum(gain, widened((interval){0, 0},
                                     look->model->expressions.items[effect->amount].number));
        }
    }
    return gain;
}

static void add_shared_gain(survey *look, uint32_t literal, uint32_t variable, interval gain)
{
    uint64_t key = lz_table_pair(literal, variable);
    if (lz_table_get(&look->spent, key) == LZ_NONE) {
        lz_table_put(&look->spent, key, look->gains.count);
        LZ_PUSH(&look->gains, (interval){0, 0});
    }
    interval *shared = &look->gains.items[lz_table_get(&look->spent, key)];
    interval wider = widened(widened(*shared, gain.least), gain.most);
    interval growth = {lz_amount_subtract(wider.least, shared->least),
                       lz_amount_subtract(wider.most, shared->most)};
    look->drift[variable] = sum(look->drift[variable], growth);
    *shared = wider;
}

static void note_effect(survey *look, uint32_t index, const lz_model_effect *effect)
{
    const lz_model_operator *action = &look->model->operators.items[index];
    const lz_model_expression *amount = &look->model->expressions.items[effect->amount];
    interval *drift = &look->drift[effect->target];
    if (amount->kind != LZ_FORMULA_NUMBER || effect->kind > LZ_CHANGE_INCREASE) {
        *drift = unbounded;
        return;
    }
    if (effect->kind == LZ_CHANGE_ASSIGN) {
        look->bases[effect->target] = widened(look->bases[effect->target], amount->number);
        return;
    }
    bool is_rule = index >= look->model->action_count;
    uint32_t spent = is_rule ? LZ_NONE : find_spent(look, action);
    if (spent != LZ_NONE) {
        add_shared_gain(look, spent, effect->target, gain_of(look, action, effect->target));
    } else if (is_rule && fires_once(look, action)) {
        *drift = sum(*drift, widened((interval){0, 0}, amount->number));
    } else {
        drift->least = amount->number < 0 ? LZ_AMOUNT_UNDEFINED : drift->least;
        drift->most = amount->number > 0 ? LZ_AMOUNT_UNDEFINED : drift->most;
    }
}

static void note_operator(survey *look, uint32_t index)
{
    const lz_model *model = look->model;
    const lz_model_operator *action = &model->operators.items[index];
    for (uint32_t i = 0; i < action->effects.count; i++) {
        const lz_model_effect *effect = &model->effects.items[action->effects.first + i];
        if (lz_model_is_numeric(effect) && effect->kind != LZ_CHANGE_COST &&
            lz_focus_all(model, look->reached, action->needs)) {
            note_effect(look, index, effect);
        }
    }
}

static interval range_of(const survey *look, uint32_t expression)
{
    const lz_model_expression *node = &look->model->expressions.items[expression];
    switch (node->kind) {
    case LZ_FORMULA_NUMBER:
        return (interval){node->number, node->number};
    case LZ_FORMULA_VALUE:
        return sum(look->bases[node->left], look->drift[node->left]);
    case LZ_FORMULA_ADD:
        return sum(range_of(look, node->left), range_of(look, node->right));
    case LZ_FORMULA_SUBTRACT:
        return sum(range_of(look, node->left), negated(range_of(look, node->right)));
    default:
        return unbounded;
    }
}

static bool can_hold(const survey *look, const lz_model_comparison *comparison)
{
    interval range = range_of(look, comparison->expression);
    lz_amount least = range.least != LZ_AMOUNT_UNDEFINED ? range.least : -INT64_MAX;
    lz_amount most = range.most != LZ_AMOUNT_UNDEFINED ? range.most : INT64_MAX;
    return lz_formula_compare(comparison->kind, least) ||
           lz_formula_compare(comparison->kind, most) ||
           (comparison->kind == LZ_FORMULA_EQUAL && least < 0 && most > 0);
}

bool lz_bounds_rule_out(const lz_model *model, const uint64_t *state, const bool *reached,
                        bool *ruled_out, lz_arena *arena)
{
    survey look = {model, reached, LZ_NEW(arena, bool, 2 * model->proposition_count),
                   LZ_NEW(arena, interval, model->slots.count),
                   LZ_NEW(arena, interval, model->slots.count)};
    for (uint32_t i = 0; i < model->slots.count; i++) {
        lz_amount value = (lz_amount)state[model->slots.items[i]];
        look.bases[i] = (interval){value, value};
    }
    find_given(&look);
    for (uint32_t i = 0; i < model->operators.count; i++) {
        note_operator(&look, i);
    }
    bool found = false;
    for (uint32_t i = 0; i < model->comparisons.count; i++) {
        uint32_t literal = lz_model_literal(model->comparisons.items[i].proposition, true);
        if (reached[literal] && !can_hold(&look, &model->comparisons.items[i])) {
            ruled_out[literal] = true;
            found = true;
        }
    }
    lz_table_free(&look.spent);
    LZ_FREE(&look.gains);
    return found;
}
