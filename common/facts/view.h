// The facts as one party has them: the truth for the world, or one character's beliefs. Either way
// they lie in three stores, two of which are shared.
#pragma once

#include "facts/logic.h"
#include "facts/standing.h"
#include "facts/store.h"

typedef enum lz_home {
    LZ_HOME_OWN,
    LZ_HOME_PUBLIC, // Public facts that change: one copy for each shard.
    LZ_HOME_FIXED,  // Public facts that never change: they belong to the story.
} lz_home;

/// How the facts of one predicate are kept.
typedef struct lz_layout {
    lz_home home;
    /// For `at` and for quantities, the position of the argument that has only one value for the
    /// arguments before it. Otherwise LZ_NONE.
    uint32_t single;
    /// Optional, for a kind: a bit for each object says whether the store `mirrored` has it, which
    /// saves a search of the story's largest store.
    const lz_store *mirrored;
    const uint64_t *members;
    uint32_t objects; // How many bits there are.
} lz_layout;

typedef struct lz_view {
    const lz_layout *layouts; // By predicate.
    lz_store *own;
    lz_store *public;
    const lz_store *fixed;
    const lz_standings *standings; // Or NULL. Fixed facts about the absent match no test.
} lz_view;

typedef struct lz_change {
    lz_term fact;
    uint32_t holds; // 1 if it was added, 0 if it was removed.
} lz_change;

typedef LZ_ARRAY(lz_change) lz_changes;

/// The store that holds the facts of `relation`.
const lz_store *lz_view_store(const lz_view *view, uint32_t relation);

lz_walk lz_view_walk(const lz_view *view, const lz_term *wanted);

/// Whether a fact from one of the view's stores is to be passed over.
static inline bool lz_view_hides(const lz_view *view, const lz_term *fact)
{
    return view->standings != NULL && view->standings->count > 0 &&
           view->layouts[lz_relation_predicate(fact->head)].home == LZ_HOME_FIXED &&
           lz_absent_argument(view->standings, fact) != LZ_NOTHING;
}

/// The value that a single-valued fact has for the arguments of `key`, or LZ_NOTHING.
lz_value lz_view_value(const lz_view *view, const lz_term *key);

lz_value lz_view_evaluate(const lz_view *view, const lz_expression *expression,
                          const lz_bindings *bindings);

/// Adds or removes one fact. Adding displaces the opposite and any other single value. Appends
/// what really changed to `done`, unless that is NULL.
void lz_view_change(const lz_view *view, const lz_change *change, lz_provenance provenance,
                    lz_changes *done);

/// Appends the changes that the effects call for, without making them: those for `learner`, or
/// with LZ_NOTHING those that have no learner.
void lz_view_resolve(const lz_view *view, const lz_effects *effects, const lz_bindings *bindings,
                     lz_value learner, lz_changes *wanted);
