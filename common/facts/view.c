#include "facts/view.h"

#include <assert.h>

static const lz_layout *layout_of(const lz_view *view, uint32_t relation)
{
    return &view->layouts[lz_relation_predicate(relation)];
}

const lz_store *lz_view_store(const lz_view *view, uint32_t relation)
{
    lz_home home = layout_of(view, relation)->home;
    return home == LZ_HOME_OWN ? view->own : home == LZ_HOME_PUBLIC ? view->public : view->fixed;
}

lz_walk lz_view_walk(const lz_view *view, const lz_term *wanted)
{
    return lz_store_walk(lz_view_store(view, wanted->head), wanted);
}

static lz_value value_in(const lz_store *store, const lz_term *key, uint32_t single)
{
    lz_term wanted = *key;
    wanted.args[single] = LZ_NOTHING;
    lz_walk walk = lz_store_walk(store, &wanted);
    return lz_walk_next(&walk) ? walk.entry.fact.args[single] : LZ_NOTHING;
}

lz_value lz_view_value(const lz_view *view, const lz_term *key)
{
    return value_in(lz_view_store(view, key->head), key, layout_of(view, key->head)->single);
}

lz_value lz_view_evaluate(const lz_view *view, const lz_expression *expression,
                          const lz_bindings *bindings)
{
    if (expression->kind == LZ_EXPRESSION_OPERAND) {
        return lz_operand_value(expression->operand, bindings);
    }
    if (expression->kind == LZ_EXPRESSION_QUANTITY) {
        lz_term key = lz_pattern_fill(&expression->quantity, bindings);
        return lz_number_value(lz_value_number(lz_view_value(view, &key)));
    }
    return lz_calculate(expression->kind, lz_view_evaluate(view, expression->left, bindings),
                        lz_view_evaluate(view, expression->right, bindings));
}

static void take_out(lz_store *store, const lz_term *fact, lz_changes *done)
{
    if (lz_store_remove(store, fact) && done != NULL) {
        LZ_PUSH(done, (lz_change){*fact, false});
    }
}

void lz_view_change(const lz_view *view, const lz_change *change, lz_provenance provenance,
                    lz_changes *done)
{
    const lz_term *fact = &change->fact;
    const lz_layout *layout = layout_of(view, fact->head);
    assert(layout->home != LZ_HOME_FIXED);
    lz_store *store = layout->home == LZ_HOME_OWN ? view->own : view->public;
    if (!change->holds) {
        take_out(store, fact, done);
        return;
    }
    if (lz_store_has(store, fact)) {
        return;
    }
    lz_term rival = *fact;
    rival.head = lz_relation_opposite(fact->head);
    take_out(store, &rival, done);
    if (layout->single != LZ_NONE && !lz_relation_negated(fact->head)) {
        rival = *fact;
        rival.args[layout->single] = value_in(store, fact, layout->single);
        take_out(store, &rival, done);
    }
    lz_store_add(store, fact, provenance);
    if (done != NULL) {
        LZ_PUSH(done, (lz_change){*fact, true});
    }
}

// A removal with no `_` stands even if the view lacks the fact, as it may be for another's beliefs.
static void resolve_removal(const lz_view *view, const lz_effect *effect,
                            const lz_bindings *bindings, lz_changes *wanted)
{
    lz_term fact = lz_pattern_fill(&effect->pattern, bindings);
    bool open = false;
    for (uint32_t i = 0; i < effect->pattern.count; i++) {
        open |= fact.args[i] == LZ_NOTHING;
    }
    if (!open) {
        LZ_PUSH(wanted, (lz_change){fact, false});
        return;
    }
    for (lz_walk walk = lz_view_walk(view, &fact); lz_walk_next(&walk);) {
        LZ_PUSH(wanted, (lz_change){walk.entry.fact, false});
    }
}

// Changes from `first` on are from the same effects, so that two increases add up.
static void resolve_addition(const lz_view *view, const lz_effect *effect,
                             const lz_bindings *bindings, lz_changes *wanted, uint32_t first)
{
    lz_term fact = lz_pattern_fill(&effect->pattern, bindings);
    if (effect->kind != LZ_EFFECT_ADD) {
        uint32_t single = effect->pattern.count;
        lz_value value = lz_view_value(view, &fact);
        for (uint32_t i = first; i < wanted->count; i++) {
            if (lz_term_fits(&wanted->items[i].fact, &fact)) {
                value = wanted->items[i].fact.args[single];
            }
        }
        lz_value amount = lz_view_evaluate(view, effect->amount, bindings);
        lz_expression_kind sum =
            effect->kind == LZ_EFFECT_INCREASE ? LZ_EXPRESSION_ADD : LZ_EXPRESSION_SUBTRACT;
        fact.args[single] =
            effect->kind == LZ_EFFECT_ASSIGN ? amount : lz_calculate(sum, value, amount);
    }
    LZ_PUSH(wanted, (lz_change){fact, true});
}

void lz_view_resolve(const lz_view *view, const lz_effects *effects, const lz_bindings *bindings,
                     lz_value learner, lz_changes *wanted)
{
    for (uint32_t i = 0; i < effects->count; i++) {
        const lz_effect *effect = &effects->items[i];
        if (effect->kind == LZ_EFFECT_REMOVE &&
            lz_operand_value(effect->learner, bindings) == learner) {
            resolve_removal(view, effect, bindings, wanted);
        }
    }
    uint32_t first = wanted->count;
    for (uint32_t i = 0; i < effects->count; i++) {
        const lz_effect *effect = &effects->items[i];
        if (effect->kind != LZ_EFFECT_REMOVE &&
            lz_operand_value(effect->learner, bindings) == learner) {
            resolve_addition(view, effect, bindings, wanted, first);
        }
    }
}
