// The inside of a grounding, shared by the stages that make it and by those that read it back.
// reach.c finds the atoms that could ever hold if nothing were deleted; conditions.c, numeric.c
// and operators.c then compile the schemas over those atoms into a model.
#pragma once

#include "base/symbols.h"
#include "base/table.h"
#include "planner/ground/atoms.h"
#include "planner/model.h"
#include "planner/planner.h"

/// A function at some objects.
typedef struct lz_ground_value {
    lz_amount at_start;
    uint32_t variable; // LZ_NONE if the model has no use for it, or it never changes.
} lz_ground_value;

struct lz_ground {
    const lz_task *task;
    lz_plan_options options;
    lz_plan_budget budget; // What grounding has left for the search.
    uint32_t *bindings;    // For each variable of the task, an object or LZ_NONE.

    lz_ground_atoms atoms;
    uint32_t reachable_count; // Later atoms are there only to be named in causal links.
    lz_ids start_atoms;
    int64_t matches;          // How many it took to find the reachable atoms.
    lz_ids atom_propositions; // LZ_NONE where the model has no use for the atom.
    lz_ids proposition_atoms; // LZ_NONE for disjunctions and comparisons.

    lz_symbols value_keys; // A relation and its objects.
    LZ_ARRAY(lz_ground_value) values;
    lz_ids variable_values;
    lz_symbols expression_keys;
    lz_table comparisons; // From a kind and an expression to a proposition.

    lz_model model;
    bool goal_is_impossible;
    lz_ids origins; // For each operator: its schema, objects and readings' expressions.

    // Used only while compiling.
    lz_ids stack; // The literals of the conditions under way.
    lz_ids gives;
    lz_symbols disjunction_keys;
    lz_ids disjunctions;
};

static inline uint32_t lz_ground_resolve(const lz_ground *ground, uint32_t term)
{
    return lz_task_resolve(ground->bindings, term);
}

static inline void lz_ground_resolve_all(const lz_ground *ground, lz_task_terms terms,
                                         uint32_t *objects)
{
    for (uint32_t i = 0; i < terms.count; i++) {
        objects[i] = lz_ground_resolve(ground, terms.items[i]);
    }
}

static inline const lz_task_relation *lz_ground_relation(const lz_ground *ground,
                                                         const lz_formula *atom)
{
    return &ground->task->relations.items[atom->relation];
}

// join.c

/// A walk over the ways to bind a pattern's variables so that its guards are known atoms.
typedef struct lz_ground_join {
    lz_ground *ground;
    const lz_task_pattern *pattern;
    bool (*visit)(struct lz_ground_join *join); // Returns whether to go on.
    void *context;
    uint32_t atom_limit;   // Atoms from this id on are not seen.
    uint32_t older_guards; // This many guards do not see the last atom under the limit either.
    uint32_t matched[LZ_TASK_MAX_GUARDS];
} lz_ground_join;

/// These return false if a visit or the budget stopped them, and leave the bindings as they were.
bool lz_ground_join_all(lz_ground_join *join);

/// Visits only the matches in which guard number `guard` is `atom`.
bool lz_ground_join_from(lz_ground_join *join, uint32_t guard, uint32_t atom);

/// Joins over the reachable atoms.
bool lz_ground_each(lz_ground *ground, const lz_task_pattern *pattern,
                    bool (*visit)(lz_ground_join *join), void *context);

/// The id of an atom whose terms are all bound, or LZ_NONE if it is not reachable.
uint32_t lz_ground_find(const lz_ground *ground, const lz_formula *atom);

// reach.c

/// Adds to `atoms` whatever the schemas could add, given those that are there.
void lz_ground_reach(lz_ground *ground);

// conditions.c

/// Pushes literals that together mean the bound formula, or its negation. Returns false if that
/// can never hold, and may then have pushed some.
bool lz_ground_conjoin(lz_ground *ground, const lz_formula *formula, bool positive);

/// Likewise, for the pattern that a join has just matched.
bool lz_ground_conjoin_match(const lz_ground_join *join);

void lz_ground_sort(uint32_t *literals, uint32_t count);

/// Sorts the stack above `mark` and drops repeats. Returns false if two literals are opposite.
bool lz_ground_tidy(lz_ground *ground, uint32_t mark);

/// Copies the stack above `mark` into the model, and pops it.
lz_model_range lz_ground_keep(lz_ground *ground, uint32_t mark);

/// A new proposition that stands for `atom`, which may be LZ_NONE.
uint32_t lz_ground_add_proposition(lz_ground *ground, uint32_t atom);

static inline uint32_t lz_ground_proposition(lz_ground *ground, uint32_t atom)
{
    uint32_t known = ground->atom_propositions.items[atom];
    return known != LZ_NONE ? known : lz_ground_add_proposition(ground, atom);
}

// numeric.c

/// The id of a function at some objects, or LZ_NONE if there is none and `create` is false.
uint32_t lz_ground_value_id(lz_ground *ground, uint32_t relation, const uint32_t *objects,
                            bool create);

/// Whether a bound numeric formula is the same in every state; if so, sets `*amount`.
bool lz_ground_constant(lz_ground *ground, const lz_formula *formula, lz_amount *amount);

uint32_t lz_ground_variable(lz_ground *ground, const lz_formula *value);
uint32_t lz_ground_expression(lz_ground *ground, const lz_formula *formula);

/// `lz_ground_conjoin` for a comparison.
bool lz_ground_conjoin_comparison(lz_ground *ground, const lz_formula *comparison, bool positive);

/// Sets `*proposition` if the model has one for a bound comparison. Otherwise returns false if the
/// comparison is false in every state.
bool lz_ground_find_comparison(lz_ground *ground, const lz_formula *comparison, bool positive,
                               uint32_t *proposition);

/// Notes in each numeric effect the comparisons that it may make true.
void lz_ground_link_effects(lz_ground *ground);

// operators.c

/// Fills in the model from the reachable atoms.
void lz_ground_compile(lz_ground *ground);

// ground.c

/// Returns the settled state of the whole model for a start.
uint64_t *lz_ground_state(lz_ground *ground, const lz_task_start *start, lz_arena *arena);
