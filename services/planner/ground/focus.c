// Both analyses sweep a shrinking list of unfinished operators until nothing changes. The sweeps
// are few, and cheaper than building the indexes that would avoid them.
#include "planner/ground/focus.h"

#include "planner/ground/bounds.h"

#include <string.h>

typedef struct analysis {
    const lz_model *model;
    const bool *reached;
    bool *marks; // For each literal: reached in the first analysis, wanted in the second.
    bool grew;
    bool *ruled_out; // For each literal.

    const uint64_t *start;
    bool *is_read;   // For each variable.
    bool *is_useful; // For each operator.
    lz_ids variables;
} analysis;

// Calls `finish` on each item, and again on those for which it returned false, while marks grow.
static inline void sweep(analysis *run, uint32_t count, bool (*finish)(analysis *, uint32_t),
                         lz_plan_budget *budget)
{
    uint32_t *pending = lz_realloc(NULL, (count + 1) * sizeof *pending);
    for (uint32_t i = 0; i < count; i++) {
        pending[i] = i;
    }
    uint32_t first = 0;
    uint32_t end = count;
    run->grew = true;
    // Changing direction lets a chain finish in one sweep whichever way it is numbered.
    for (bool forwards = true; run->grew && !lz_plan_budget_spent(budget); forwards = !forwards) {
        run->grew = false;
        uint32_t total = end - first;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < total; i++) {
            uint32_t item = pending[forwards ? first + i : end - 1 - i];
            if (!finish(run, item)) {
                pending[forwards ? first + kept : end - 1 - kept] = item;
                kept++;
            }
        }
        first = forwards ? first : end - kept;
        end = first + kept;
        budget->steps -= total;
    }
    free(pending);
}

static inline void mark(analysis *run, uint32_t literal)
{
    run->grew |= !run->marks[literal];
    run->marks[literal] = true;
}

static inline void mark_all(analysis *run, lz_model_range range)
{
    const uint32_t *literals = lz_model_literals(run->model, range);
    for (uint32_t i = 0; i < range.count; i++) {
        mark(run, literals[i]);
    }
}

// A rule whose condition always holds is never newly true.
static bool can_fail(const analysis *run, lz_model_range condition)
{
    for (uint32_t i = 0; i < condition.count; i++) {
        if (run->marks[lz_model_literals(run->model, condition)[i] ^ 1]) {
            return true;
        }
    }
    return false;
}

// Items are the operators and then the axioms.
static bool reach_item(analysis *run, uint32_t item)
{
    const lz_model *model = run->model;
    if (item >= model->operators.count) {
        const lz_model_axiom *axiom = &model->axioms.items[item - model->operators.count];
        bool fires = lz_focus_all(model, run->marks, axiom->body);
        if (fires) {
            mark(run, lz_model_literal(axiom->head, true));
        }
        return fires;
    }
    const lz_model_operator *action = &model->operators.items[item];
    if (!lz_focus_all(model, run->marks, action->needs) ||
        (item >= model->action_count && !can_fail(run, action->needs))) {
        return false;
    }
    mark_all(run, action->gives);
    bool finished = true;
    for (uint32_t i = 0; i < action->effects.count; i++) {
        const lz_model_effect *effect = &model->effects.items[action->effects.first + i];
        if (!lz_focus_all(model, run->marks, effect->condition)) {
            finished = false;
            continue;
        }
        const uint32_t *gives = lz_model_literals(model, effect->gives);
        for (uint32_t k = 0; k < effect->gives.count; k++) {
            if (!run->ruled_out[gives[k]]) {
                mark(run, gives[k]);
            }
        }
    }
    return finished;
}

static void reach_from(analysis *run, const uint64_t *state, lz_plan_budget *budget)
{
    const lz_model *model = run->model;
    memset(run->marks, 0, 2 * (size_t)model->proposition_count);
    for (uint32_t i = 0; i < model->proposition_count; i++) {
        mark(run, lz_model_literal(i, lz_model_holds(state, lz_model_literal(i, true))));
    }
    for (uint32_t i = 0; i < model->axioms.count; i++) {
        mark(run, lz_model_literal(model->axioms.items[i].head, false));
    }
    for (uint32_t i = 0; !lz_model_has_rules(model) && i < model->comparisons.count; i++) {
        mark(run, lz_model_literal(model->comparisons.items[i].proposition, false));
    }
    sweep(run, model->operators.count + model->axioms.count, reach_item, budget);
}

const bool *lz_focus_reach(const lz_model *model, const uint64_t *state, lz_arena *arena,
                           lz_plan_budget *budget)
{
    analysis run = {.model = model,
                    .marks = LZ_NEW(arena, bool, 2 * model->proposition_count),
                    .ruled_out = LZ_NEW(arena, bool, 2 * model->proposition_count)};
    do {
        reach_from(&run, state, budget);
    } while (model->comparisons.count > 0 && !lz_plan_budget_spent(budget) &&
             lz_bounds_rule_out(model, state, run.marks, run.ruled_out, arena));
    return run.marks;
}

static inline bool can_change(const analysis *run, uint32_t literal)
{
    return run->reached[literal] && run->reached[literal ^ 1];
}

static inline void want(analysis *run, uint32_t literal)
{
    if (can_change(run, literal)) {
        mark(run, literal);
    }
}

// `flip` is 1 to want the opposite of each literal.
static inline void want_all(analysis *run, lz_model_range range, uint32_t flip)
{
    const uint32_t *literals = lz_model_literals(run->model, range);
    for (uint32_t i = 0; i < range.count; i++) {
        want(run, literals[i] ^ flip);
    }
}

static void want_both_ways(analysis *run, lz_model_range range)
{
    want_all(run, range, 0);
    want_all(run, range, 1);
}

static void read_expression(analysis *run, uint32_t expression)
{
    run->variables.count = 0;
    lz_model_list_variables(run->model, expression, &run->variables);
    for (uint32_t i = 0; i < run->variables.count; i++) {
        run->grew |= !run->is_read[run->variables.items[i]];
        run->is_read[run->variables.items[i]] = true;
    }
}

static bool is_kept(const analysis *run, uint32_t literal)
{
    return run->marks[literal] || run->marks[literal ^ 1];
}

// Whether an effect can happen, and changes something that the narrowed model keeps.
static bool effect_matters(const analysis *run, const lz_model_effect *effect)
{
    bool matters =
        effect->kind == LZ_CHANGE_COST ||
        (lz_model_is_numeric(effect) ? run->is_read[effect->target] : is_kept(run, effect->target));
    return matters && lz_focus_all(run->model, run->reached, effect->condition);
}

// An action is of use if it gives something wanted. A rule cannot be declined, so it counts even
// if it only does harm.
static bool is_of_use(const analysis *run, const lz_model_operator *action, bool is_rule)
{
    const uint32_t *gives = lz_model_literals(run->model, action->gives);
    for (uint32_t i = 0; i < action->gives.count; i++) {
        if (run->marks[gives[i]] || (is_rule && run->marks[gives[i] ^ 1])) {
            return true;
        }
    }
    for (uint32_t i = 0; i < action->effects.count; i++) {
        const lz_model_effect *effect = &run->model->effects.items[action->effects.first + i];
        bool helps = lz_model_is_numeric(effect) ? effect->kind != LZ_CHANGE_COST
                                                 : run->marks[effect->target];
        if ((helps || is_rule) && effect_matters(run, effect)) {
            return true;
        }
    }
    return false;
}

static bool may_be_undefined(const analysis *run, uint32_t expression)
{
    const lz_model_expression *nodes = run->model->expressions.items;
    const lz_model_expression *node = &nodes[expression];
    if (node->kind == LZ_FORMULA_NUMBER || node->kind == LZ_FORMULA_VALUE) {
        return lz_model_evaluate(run->model, run->start, expression) == LZ_AMOUNT_UNDEFINED;
    }
    bool may_divide_by_zero = node->kind == LZ_FORMULA_DIVIDE && nodes[node->right].number == 0;
    return may_divide_by_zero || may_be_undefined(run, node->left) ||
           may_be_undefined(run, node->right);
}

// An effect with an undefined result rules its action out, even if nothing reads the result.
static void keep_if_fallible(analysis *run, const lz_model_effect *effect)
{
    if (lz_model_is_numeric(effect) && effect->kind != LZ_CHANGE_COST &&
        !run->is_read[effect->target] &&
        (effect->kind >= LZ_CHANGE_SCALE_UP || may_be_undefined(run, effect->amount))) {
        run->is_read[effect->target] = true;
        run->grew = true;
    }
}

static bool want_for_operator(analysis *run, uint32_t index)
{
    const lz_model *model = run->model;
    const lz_model_operator *action = &model->operators.items[index];
    bool is_rule = index >= model->action_count;
    if (!run->is_useful[index]) {
        if (!is_of_use(run, action, is_rule)) {
            return false;
        }
        if (!lz_focus_all(model, run->reached, action->needs)) {
            return true;
        }
        run->is_useful[index] = true;
        want_all(run, action->needs, 0);
        if (is_rule) {
            want_all(run, action->needs, 1);
        }
    }
    bool finished = true;
    for (uint32_t i = 0; i < action->effects.count; i++) {
        const lz_model_effect *effect = &model->effects.items[action->effects.first + i];
        keep_if_fallible(run, effect);
        if (!effect_matters(run, effect)) {
            finished = false;
            continue;
        }
        want_both_ways(run, effect->condition);
        if (lz_model_is_numeric(effect)) {
            read_expression(run, effect->amount);
        }
    }
    return finished;
}

static bool want_for_axiom(analysis *run, const lz_model_axiom *axiom)
{
    if (!lz_focus_all(run->model, run->reached, axiom->body)) {
        return true;
    }
    uint32_t head = lz_model_literal(axiom->head, true);
    for (uint32_t flip = 0; flip < 2; flip++) {
        if (run->marks[head ^ flip]) {
            want_all(run, axiom->body, flip);
        }
    }
    return run->marks[head] && run->marks[head ^ 1];
}

// Items are the operators, the axioms and then the comparisons.
static bool want_for_item(analysis *run, uint32_t item)
{
    const lz_model *model = run->model;
    if (item < model->operators.count) {
        return want_for_operator(run, item);
    }
    item -= model->operators.count;
    if (item < model->axioms.count) {
        return want_for_axiom(run, &model->axioms.items[item]);
    }
    const lz_model_comparison *comparison = &model->comparisons.items[item - model->axioms.count];
    bool kept = is_kept(run, lz_model_literal(comparison->proposition, true));
    if (kept) {
        read_expression(run, comparison->expression);
    }
    return kept;
}

typedef struct copier {
    const analysis *run;
    const lz_model *whole;
    lz_model *narrow;
    uint32_t *propositions; // New numbers, or LZ_NONE.
} copier;

// A literal that is left out is either always true or of no interest.
static inline lz_model_range copy_literals(const copier *copy, lz_model_range range)
{
    lz_ids *kept = &copy->narrow->literals;
    uint32_t first = kept->count;
    LZ_RESERVE(kept, (size_t)first + range.count);
    const uint32_t *literals = lz_model_literals(copy->whole, range);
    uint32_t end = first;
    for (uint32_t i = 0; i < range.count; i++) {
        uint32_t proposition = copy->propositions[literals[i] / 2];
        kept->items[end] = proposition * 2 + literals[i] % 2;
        end += proposition != LZ_NONE;
    }
    kept->count = end;
    return (lz_model_range){first, end - first};
}

static void copy_operator(const copier *copy, uint32_t index)
{
    lz_model *narrow = copy->narrow;
    lz_model_operator action = copy->whole->operators.items[index];
    uint32_t first_effect = narrow->effects.count;
    for (uint32_t i = 0; i < action.effects.count; i++) {
        lz_model_effect effect = copy->whole->effects.items[action.effects.first + i];
        if (effect_matters(copy->run, &effect)) {
            effect.condition = copy_literals(copy, effect.condition);
            effect.gives = copy_literals(copy, effect.gives);
            if (!lz_model_is_numeric(&effect)) {
                effect.target = narrow->literals.items[effect.gives.first];
            }
            LZ_PUSH(&narrow->effects, effect);
        }
    }
    action.effects = (lz_model_range){first_effect, narrow->effects.count - first_effect};
    action.needs = copy_literals(copy, action.needs);
    action.gives = copy_literals(copy, action.gives);
    action.origin = index;
    LZ_PUSH(&narrow->operators, action);
    narrow->action_count += index < copy->whole->action_count;
}

static void copy_axioms(const copier *copy)
{
    const lz_model *whole = copy->whole;
    lz_model *narrow = copy->narrow;
    uint32_t next = 0;
    for (uint32_t i = 0; i < whole->strata.count; i++) {
        lz_model_stratum stratum = whole->strata.items[i];
        uint32_t first = narrow->axioms.count;
        for (; next < stratum.end; next++) {
            lz_model_axiom axiom = whole->axioms.items[next];
            axiom.head = copy->propositions[axiom.head];
            if (axiom.head != LZ_NONE && lz_focus_all(whole, copy->run->reached, axiom.body)) {
                axiom.body = copy_literals(copy, axiom.body);
                LZ_PUSH(&narrow->axioms, axiom);
            }
        }
        stratum.end = narrow->axioms.count;
        if (stratum.end > first) {
            LZ_PUSH(&narrow->strata, stratum);
        }
    }
}

static void copy_numbers(const copier *copy)
{
    const lz_model *whole = copy->whole;
    lz_model *narrow = copy->narrow;
    for (uint32_t i = 0; i < whole->expressions.count; i++) {
        LZ_PUSH(&narrow->expressions, whole->expressions.items[i]);
    }
    for (uint32_t i = 0; i < whole->comparisons.count; i++) {
        lz_model_comparison comparison = whole->comparisons.items[i];
        comparison.proposition = copy->propositions[comparison.proposition];
        if (comparison.proposition != LZ_NONE) {
            LZ_PUSH(&narrow->comparisons, comparison);
        }
    }
    narrow->state_words = lz_model_bit_words(narrow);
    for (uint32_t i = 0; i < whole->slots.count; i++) {
        LZ_PUSH(&narrow->slots, copy->run->is_read[i] ? narrow->state_words++ : LZ_NONE);
    }
}

static uint64_t *copy_state(const copier *copy, const uint64_t *state, lz_arena *arena)
{
    uint64_t *narrowed = LZ_NEW(arena, uint64_t, copy->narrow->state_words);
    for (uint32_t i = 0; i < copy->whole->proposition_count; i++) {
        if (copy->propositions[i] != LZ_NONE && lz_model_holds(state, lz_model_literal(i, true))) {
            lz_model_make(narrowed, lz_model_literal(copy->propositions[i], true));
        }
    }
    for (uint32_t i = 0; i < copy->whole->slots.count; i++) {
        if (copy->run->is_read[i]) {
            narrowed[copy->narrow->slots.items[i]] = state[copy->whole->slots.items[i]];
        }
    }
    return narrowed;
}

static lz_focus copy_wanted(const analysis *run, const uint64_t *state, lz_arena *arena)
{
    const lz_model *whole = run->model;
    lz_focus focus = {0};
    copier copy = {run, whole, &focus.model, LZ_NEW(arena, uint32_t, whole->proposition_count)};
    for (uint32_t i = 0; i < whole->proposition_count; i++) {
        bool kept = is_kept(run, lz_model_literal(i, true));
        copy.propositions[i] = kept ? focus.model.proposition_count++ : LZ_NONE;
    }
    LZ_RESERVE(&focus.model.literals, whole->literals.count);
    LZ_RESERVE(&focus.model.operators, whole->operators.count);
    for (uint32_t i = 0; i < whole->operators.count; i++) {
        if (run->is_useful[i]) {
            copy_operator(&copy, i);
        }
    }
    copy_axioms(&copy);
    copy_numbers(&copy);
    focus.model.goal = copy_literals(&copy, whole->goal);
    focus.start = copy_state(&copy, state, arena);
    return focus;
}

lz_focus lz_focus_make(const lz_model *whole, const uint64_t *state, const bool *reached,
                       lz_arena *arena, lz_plan_budget *budget)
{
    analysis run = {
        .model = whole,
        .reached = reached,
        .start = state,
        .marks = LZ_NEW(arena, bool, 2 * whole->proposition_count),
        .is_read = LZ_NEW(arena, bool, whole->slots.count),
        .is_useful = LZ_NEW(arena, bool, whole->operators.count),
    };
    want_all(&run, whole->goal, 0);
    sweep(&run, whole->operators.count + whole->axioms.count + whole->comparisons.count,
          want_for_item, budget);
    LZ_FREE(&run.variables);
    return lz_plan_budget_spent(budget) ? (lz_focus){0} : copy_wanted(&run, state, arena);
}
