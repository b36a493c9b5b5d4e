// An effect with no variables, which is how a client states a fact.
#pragma once

#include "facts/view.h"

/// It is a record.
typedef struct lz_assertion {
    uint32_t kind; // An lz_effect_kind.
    lz_term fact; // A removal may have LZ_NOTHING for `_`. A quantity has the amount as its number.
} lz_assertion;

/// Appends the changes that it calls for, without making them.
void lz_assertion_resolve(const lz_view *view, const lz_assertion *assertion, lz_changes *wanted);
