// Every clause of a story that has a condition or gives facts, in one form: when it applies, and
// what it then brings about.
#pragma once

#include "story/story.h"

/// The values that an argument could have: one, or with LZ_NOTHING any of a kind. It is a record.
typedef struct lz_range {
    lz_value value;
    uint32_t kind; // LZ_NONE for any.
} lz_range;

#define LZ_ANY_RANGE ((lz_range){LZ_NOTHING, LZ_NONE})

typedef struct lz_ranges {
    lz_range of[LZ_VARIABLES_MAX];
} lz_ranges;

/// What a condition is tested against, or where a fact goes.
typedef enum lz_realm {
    LZ_REALM_TRUTH,
    LZ_REALM_BELIEF,   // That of `Self`.
    LZ_REALM_ARGUMENT, // Its beliefs, and what its rules conclude.
} lz_realm;

typedef struct lz_passage {
    const char *fate; // What to tell the author if it never applies, or NULL for nothing.
    lz_ranges ranges;
    lz_condition when_true;
    lz_condition when_held;
    lz_realm held_in; // For `when_held`.
    lz_effects makes;
    lz_effects otherwise;
    lz_realm made_in;
    const lz_pattern *concludes; // Or NULL.
    bool is_performed;           // Whether `Self` learns the truths that it makes.
} lz_passage;

typedef LZ_ARRAY(lz_passage) lz_passages;

/// The caller frees the list, which borrows the story.
lz_passages lz_passages_of(const lz_story *story);

/// What `Self` could be in the clauses of a role.
lz_ranges lz_ranges_of_role(const lz_story *story, uint32_t role);

/// Narrows each variable to its kind.
void lz_ranges_apply_scope(const lz_story *story, const lz_scope *scope, lz_ranges *ranges);

/// Narrows each variable to the kinds of the arguments where it stands in a fact that must hold.
void lz_ranges_apply_condition(const lz_story *story, const lz_condition *condition,
                               lz_ranges *ranges);

lz_range lz_range_of(const lz_story *story, lz_operand operand, const lz_ranges *ranges);

bool lz_ranges_meet(const lz_story *story, lz_range first, lz_range second);

/// Whether the role itself states the clause, which is in `own`, rather than inheriting it.
#define LZ_ROLE_STATES(story, role, list, clause)                                                  \
    ((role)->parent == LZ_NONE ||                                                                  \
     lz_ids_find(&(story)->roles.items[(role)->parent].list, (clause)) == LZ_NONE)
