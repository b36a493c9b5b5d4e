// The one conjunctive matcher. Matches come in an order that depends only on the facts.
#pragma once

#include "facts/view.h"

/// Gets each match and returns whether to go on. It must not change the facts.
typedef bool lz_match_visitor(void *context, const lz_bindings *bindings);

typedef LZ_ARRAY(lz_bindings) lz_matches;

/// Finds every way to extend `bindings` so that the condition holds. Returns false if the visitor
/// stopped it.
bool lz_match_each(const lz_view *view, const lz_condition *condition, const lz_bindings *bindings,
                   lz_match_visitor *visit, void *context);

/// Appends matches until `matches` holds `limit`. Returns false if there were more.
bool lz_match_all(const lz_view *view, const lz_condition *condition, const lz_bindings *bindings,
                  uint32_t limit, lz_matches *matches);

/// Extends `bindings` with the first match. With none, leaves it alone and returns false.
bool lz_match_first(const lz_view *view, const lz_condition *condition, lz_bindings *bindings);

/// For a condition that does not hold: the first test that fails together with those before it.
/// A test that waits for a variable counts as after the one that binds it. Extends `bindings` with
/// a match of those before it.
const lz_test *lz_match_obstacle(const lz_view *view, const lz_condition *condition,
                                 lz_bindings *bindings);
