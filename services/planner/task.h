// A planning task before grounding: objects, relations, schemas with variables, and a goal. The
// PDDL reader and the story adapter both build one with these functions. A zeroed task is empty
// and ready. It copies the lists it is given, and borrows names, which must outlive it.
#pragma once

#include "base/arena.h"
#include "planner/amount.h"

/// A term is an object's id, or a variable's id with this bit set.
#define LZ_TASK_VARIABLE 0x80000000U

enum {
    LZ_TASK_MAX_ARITY = 32,
    LZ_TASK_MAX_GUARDS = 64,
    LZ_TASK_MAX_DERIVED = 1024,
};

typedef struct lz_task_terms {
    const uint32_t *items;
    uint32_t count;
} lz_task_terms;

typedef enum lz_formula_kind {
    LZ_FORMULA_ATOM, // `relation` holds of `terms`.
    LZ_FORMULA_SAME, // The two `terms` are one object.
    LZ_FORMULA_NOT,
    LZ_FORMULA_AND,
    LZ_FORMULA_OR,
    LZ_FORMULA_EXISTS, // `pattern` has a match.

    LZ_FORMULA_LESS, // Comparisons, of two numeric parts.
    LZ_FORMULA_AT_MOST,
    LZ_FORMULA_EQUAL,
    LZ_FORMULA_UNEQUAL,
    LZ_FORMULA_AT_LEAST,
    LZ_FORMULA_GREATER,

    LZ_FORMULA_NUMBER, // The rest are numeric.
    LZ_FORMULA_VALUE,  // The function `relation` at `terms`.
    LZ_FORMULA_ADD,
    LZ_FORMULA_SUBTRACT,
    LZ_FORMULA_MULTIPLY,
    LZ_FORMULA_DIVIDE,
} lz_formula_kind;

typedef struct lz_formula lz_formula;

typedef struct lz_formulas {
    const lz_formula *const *items;
    uint32_t count;
} lz_formulas;

typedef LZ_ARRAY(const lz_formula *) lz_formula_list;

/// A conjunction over some variables, split for matching.
typedef struct lz_task_pattern {
    lz_task_terms variables;
    lz_formulas guards; // Atoms that must hold, which are looked up to bind the variables.
    lz_formulas rest;
} lz_task_pattern;

struct lz_formula {
    lz_formula_kind kind;
    uint32_t relation;
    lz_task_terms terms;
    union {
        lz_formulas parts;
        const lz_task_pattern *pattern;
        lz_amount number;
    };
};

typedef struct lz_task_relation {
    const char *name;
    uint32_t arity;
    bool is_function;
    bool is_single_valued; // Adding a fact deletes those that differ only in the last argument.
    bool starts_at_zero;   // A function that is 0 where no value is given, instead of undefined.

    // The task fills in the rest.
    bool is_changed; // By some effect or axiom.
    bool is_derived;
    bool is_recursive;
    uint32_t stratum; // A derived relation depends only on strata up to its own.
} lz_task_relation;

typedef struct lz_task_type {
    lz_ids members;
    lz_ids bits;
} lz_task_type;

typedef enum lz_change_kind {
    LZ_CHANGE_ADD,
    LZ_CHANGE_DELETE,
    LZ_CHANGE_ASSIGN,
    LZ_CHANGE_INCREASE,
    LZ_CHANGE_SCALE_UP,
    LZ_CHANGE_SCALE_DOWN,
    LZ_CHANGE_COST, // Adds `amount` to the cost of the step, and has no target.
} lz_change_kind;

/// An action's effects all read the state before it, and its deletions come before its additions.
typedef struct lz_task_effect {
    lz_change_kind kind;
    const lz_formula *target; // An atom, or a value.
    const lz_formula *amount;
    const lz_task_pattern *each; // If not NULL, the effect happens once for each match.
} lz_task_effect;

typedef enum lz_schema_kind {
    LZ_SCHEMA_ACTION,
    LZ_SCHEMA_RULE,  // Fires after a step, once for each binding that has newly become true.
    LZ_SCHEMA_AXIOM, // Its one effect adds an atom, which holds only while some axiom gives it.
} lz_schema_kind;

typedef struct lz_task_schema {
    lz_schema_kind kind;
    const char *name;
    uint32_t tag;                 // For the builder's own use.
    const lz_task_pattern *needs; // Its variables are the parameters, and may include objects.
    const lz_task_effect *effects;
    uint32_t effect_count;
    lz_amount cost;
    lz_formulas readings; // Numeric formulas whose values a solution gives with each step.
} lz_task_schema;

typedef struct lz_task {
    LZ_ARRAY(const char *) objects;
    LZ_ARRAY(lz_task_type) types;
    lz_ids variable_types;
    LZ_ARRAY(lz_task_relation) relations;
    LZ_ARRAY(lz_task_schema) schemas;
    const lz_formula *goal;
    lz_arena arena;
} lz_task;

typedef struct lz_task_fact {
    uint32_t relation;
    uint32_t first_object; // In the start's `objects`.
    lz_amount value;       // Of a function.
} lz_task_fact;

/// What holds at the start. It is apart from the task so that one grounding can serve many starts.
/// A zeroed start is empty and ready.
typedef struct lz_task_start {
    LZ_ARRAY(lz_task_fact) facts;
    lz_ids objects;
} lz_task_start;

/// Each of these returns a dense id.
uint32_t lz_task_add_object(lz_task *task, const char *name);
uint32_t lz_task_add_type(lz_task *task);
uint32_t lz_task_add_relation(lz_task *task, lz_task_relation relation);

/// A type is any set of objects. Returns false if the object was a member already.
bool lz_task_add_member(lz_task *task, uint32_t type, uint32_t object);

/// Returns a new term that ranges over `type`, or over every object if that is LZ_NONE.
/// Use each variable in one pattern only.
uint32_t lz_task_add_variable(lz_task *task, uint32_t type);

void lz_task_add_schema(lz_task *task, lz_task_schema schema);

/// Orders the derived relations; call it after the last axiom. Returns one that depends on its own
/// negation, which leaves the task unusable, or else LZ_NONE.
uint32_t lz_task_stratify(lz_task *task);

void lz_task_free(lz_task *task);

/// The object that a term stands for, given an object or LZ_NONE for each variable.
static inline uint32_t lz_task_resolve(const uint32_t *bindings, uint32_t term)
{
    return (term & LZ_TASK_VARIABLE) != 0 ? bindings[term & ~LZ_TASK_VARIABLE] : term;
}

static inline bool lz_task_is_member(const lz_task *task, uint32_t type, uint32_t object)
{
    if (type == LZ_NONE) {
        return true;
    }
    const lz_ids *bits = &task->types.items[type].bits;
    return object / 32 < bits->count && (bits->items[object / 32] >> object % 32 & 1) != 0;
}

/// An atom, or a value if the relation is a function. `terms` has one for each of its arguments.
const lz_formula *lz_formula_atom(lz_task *task, uint32_t relation, const uint32_t *terms);
const lz_formula *lz_formula_same(lz_task *task, uint32_t left, uint32_t right);
const lz_formula *lz_formula_number(lz_task *task, lz_amount number);
const lz_formula *lz_formula_not(lz_task *task, const lz_formula *formula);

/// `kind` is LZ_FORMULA_AND or LZ_FORMULA_OR.
const lz_formula *lz_formula_group(lz_task *task, lz_formula_kind kind, lz_formulas parts);

/// A conjunction, a disjunction, a comparison or a piece of arithmetic.
const lz_formula *lz_formula_pair(lz_task *task, lz_formula_kind kind, const lz_formula *left,
                                  const lz_formula *right);

const lz_formula *lz_formula_exists(lz_task *task, lz_task_terms variables, const lz_formula *body);
const lz_formula *lz_formula_forall(lz_task *task, lz_task_terms variables, const lz_formula *body);

/// `condition` may be NULL for one that always holds.
const lz_task_pattern *lz_formula_pattern(lz_task *task, lz_task_terms variables,
                                          const lz_formula *condition);

/// The comparison that holds of two numbers just when `comparison` does not.
lz_formula_kind lz_formula_opposite(lz_formula_kind comparison);

/// Applies one of the four kinds of arithmetic.
lz_amount lz_formula_calculate(lz_formula_kind kind, lz_amount left, lz_amount right);

/// Whether a comparison holds, given its left side minus its right. Nothing undefined compares.
bool lz_formula_compare(lz_formula_kind comparison, lz_amount difference);

/// `value` is ignored unless the relation is a function. A later value replaces an earlier one.
void lz_task_start_add(lz_task_start *start, const lz_task *task, uint32_t relation,
                       const uint32_t *objects, lz_amount value);

void lz_task_start_free(lz_task_start *start);
