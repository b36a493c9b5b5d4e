// A ground task, and what its operators do to a state. Every condition is a list of literals:
// disjunctions and comparisons are propositions of their own, kept up to date in each state.
#pragma once

#include "planner/task.h"

enum {
    LZ_MODEL_MAX_RULE_ROUNDS = 16
};

typedef struct lz_model_range {
    uint32_t first;
    uint32_t count;
} lz_model_range;

/// A conditional or numeric effect.
typedef struct lz_model_effect {
    lz_change_kind kind;
    uint32_t target; // A literal to make true, or a variable.
    uint32_t amount; // An expression.
    lz_model_range condition;
    /// The literals that it may make true. Only a rule cares that a comparison turns false, so
    /// without rules those are left out.
    lz_model_range gives;
} lz_model_effect;

/// An action or a rule.
typedef struct lz_model_operator {
    lz_model_range needs;
    lz_model_range gives; // Literals made true whatever the state.
    lz_model_range effects;
    uint32_t origin; // Where the grounding keeps its schema and objects.
    lz_amount cost;
} lz_model_operator;

typedef struct lz_model_axiom {
    uint32_t head; // A proposition.
    lz_model_range body;
} lz_model_axiom;

typedef struct lz_model_stratum {
    uint32_t end; // Of its axioms, which start where the previous stratum's end.
    bool is_recursive;
} lz_model_stratum;

typedef struct lz_model_expression {
    lz_formula_kind kind;
    uint32_t left; // An expression, or for LZ_FORMULA_VALUE a variable.
    uint32_t right;
    lz_amount number;
    uint64_t reads; // Has bit `variable % 64` for each variable in it.
} lz_model_expression;

/// Compares an expression with zero.
typedef struct lz_model_comparison {
    uint32_t proposition;
    lz_formula_kind kind;
    uint32_t expression;
} lz_model_comparison;

typedef struct lz_model {
    uint32_t proposition_count;
    lz_ids literals;                       // What the ranges of literals point into.
    LZ_ARRAY(lz_model_operator) operators; // The actions, and then the rules.
    uint32_t action_count;
    LZ_ARRAY(lz_model_effect) effects;
    LZ_ARRAY(lz_model_axiom) axioms;
    LZ_ARRAY(lz_model_stratum) strata;
    LZ_ARRAY(lz_model_expression) expressions;
    LZ_ARRAY(lz_model_comparison) comparisons;
    lz_ids slots; // For each variable, the word of a state that holds it, or LZ_NONE.
    lz_model_range goal;
    uint32_t state_words; // A state has a bit for each proposition, then a word for each value.
} lz_model;

/// A literal is twice a proposition, plus one if it is negated, so `literal ^ 1` is its opposite.
static inline uint32_t lz_model_literal(uint32_t proposition, bool positive)
{
    return proposition * 2 + !positive;
}

static inline const uint32_t *lz_model_literals(const lz_model *model, lz_model_range range)
{
    return model->literals.items + range.first;
}

static inline uint32_t lz_model_bit_words(const lz_model *model)
{
    return model->proposition_count / 64 + 1;
}

static inline bool lz_model_holds(const uint64_t *state, uint32_t literal)
{
    return ((state[literal / 128] >> (literal / 2 % 64) ^ literal) & 1) != 0;
}

static inline void lz_model_make(uint64_t *state, uint32_t literal)
{
    uint64_t bit = UINT64_C(1) << (literal / 2 % 64);
    state[literal / 128] = (state[literal / 128] & ~bit) | (literal % 2 == 0 ? bit : 0);
}

static inline bool lz_model_all_hold(const lz_model *model, const uint64_t *state,
                                     lz_model_range range)
{
    const uint32_t *literals = lz_model_literals(model, range);
    for (uint32_t i = 0; i < range.count; i++) {
        if (!lz_model_holds(state, literals[i])) {
            return false;
        }
    }
    return true;
}

static inline bool lz_model_has_rules(const lz_model *model)
{
    return model->operators.count > model->action_count;
}

static inline bool lz_model_is_numeric(const lz_model_effect *effect)
{
    return effect->kind >= LZ_CHANGE_ASSIGN;
}

lz_amount lz_model_evaluate(const lz_model *model, const uint64_t *state, uint32_t expression);

/// Adds the variables that an expression reads, perhaps with repeats.
void lz_model_list_variables(const lz_model *model, uint32_t expression, lz_ids *variables);

/// Works out the comparisons and derived propositions from the rest of the state.
void lz_model_settle(const lz_model *model, uint64_t *state);

/// Sees an operator just before its effects apply. Its conditions are read in `state`.
typedef void lz_model_observer(void *context, const lz_model_operator *applied,
                               const uint64_t *state);

/// Applies actions. It holds the states between rounds of rules.
typedef struct lz_model_stepper {
    const lz_model *model;
    uint64_t *earlier;
    uint64_t *later;
    int64_t work; // About how many steps of budget one action takes.
    lz_model_observer *observe;
    void *context;
} lz_model_stepper;

lz_model_stepper lz_model_stepper_make(const lz_model *model, lz_arena *arena);

/// Writes the state after an action whose needs hold, and after the rules that it sets off.
/// Returns its cost, or LZ_AMOUNT_UNDEFINED if it cannot be done because it uses an undefined
/// value.
lz_amount lz_model_step(const lz_model_stepper *stepper, uint32_t action, const uint64_t *before,
                        uint64_t *after);

void lz_model_free(lz_model *model);
