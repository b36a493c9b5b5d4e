#include "facts/assertion.h"

void lz_assertion_resolve(const lz_view *view, const lz_assertion *assertion, lz_changes *wanted)
{
    lz_term fact = assertion->fact;
    if (assertion->kind == LZ_EFFECT_REMOVE) {
        for (lz_walk walk = lz_view_walk(view, &fact); lz_walk_next(&walk);) {
            LZ_PUSH(wanted, (lz_change){walk.entry.fact, false});
        }
        return;
    }
    if (assertion->kind == LZ_EFFECT_INCREASE || assertion->kind == LZ_EFFECT_DECREASE) {
        lz_value *number = &fact.args[view->layouts[lz_relation_predicate(fact.head)].single];
        *number = lz_calculate(assertion->kind == LZ_EFFECT_INCREASE ? LZ_EXPRESSION_ADD
                                                                     : LZ_EXPRESSION_SUBTRACT,
                               lz_view_value(view, &fact), *number);
    }
    LZ_PUSH(wanted, (lz_change){fact, true});
}
