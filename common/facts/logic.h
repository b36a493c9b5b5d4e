// Conditions and effects with variables, as the story compiles them. Variables are numbered within
// their clause, and a set of them is a bit mask.
#pragma once

#include "base/source.h"
#include "facts/term.h"

enum {
    LZ_VARIABLES_MAX = 16,
    LZ_TESTS_MAX = 64
};

/// A variable is unbound while its value is LZ_NOTHING.
typedef struct lz_bindings {
    lz_value values[LZ_VARIABLES_MAX];
} lz_bindings;

typedef enum lz_operand_kind {
    LZ_OPERAND_ANY, // `_`, or an unused place.
    LZ_OPERAND_CONSTANT,
    LZ_OPERAND_VARIABLE,
} lz_operand_kind;

typedef struct lz_operand {
    lz_operand_kind kind;
    uint32_t value; // An lz_value, or the variable's number.
} lz_operand;

/// A term with variables. For a quantity, `count` leaves out the number.
typedef struct lz_pattern {
    uint32_t head;
    uint32_t count;
    lz_operand args[LZ_ARITY_MAX];
} lz_pattern;

typedef enum lz_expression_kind {
    LZ_EXPRESSION_OPERAND,
    LZ_EXPRESSION_QUANTITY, // One that was never set is 0.
    LZ_EXPRESSION_ADD,
    LZ_EXPRESSION_SUBTRACT,
    LZ_EXPRESSION_MULTIPLY,
    LZ_EXPRESSION_DIVIDE, // Dividing by 0 gives 0.
} lz_expression_kind;

typedef struct lz_expression {
    lz_expression_kind kind;
    lz_operand operand;
    lz_pattern quantity;
    const struct lz_expression *left;
    const struct lz_expression *right;
} lz_expression;

typedef enum lz_test_kind {
    LZ_TEST_PRESENT,
    LZ_TEST_ABSENT, // `not`. Its variables outside `inputs` stand for anything.
    LZ_TEST_EQUAL,  // Binds `left` if that is a lone unbound variable.
    LZ_TEST_UNEQUAL,
    LZ_TEST_LESS,
    LZ_TEST_LESS_EQUAL,
    LZ_TEST_GREATER,
    LZ_TEST_GREATER_EQUAL,
} lz_test_kind;

typedef struct lz_test {
    lz_test_kind kind;
    lz_pattern pattern;        // For PRESENT and ABSENT.
    const lz_expression *left; // For the comparisons.
    const lz_expression *right;
    uint32_t inputs; // The variables that must be bound before it can be tried.
    lz_span span;
} lz_test;

/// A conjunction. The order of its tests does not change which bindings satisfy it.
typedef struct lz_condition {
    const lz_test *tests;
    uint32_t count;
} lz_condition;

typedef enum lz_effect_kind {
    LZ_EFFECT_ADD,    // Also removes the opposite, and the old value of `at`.
    LZ_EFFECT_REMOVE, // `_` removes every match.
    LZ_EFFECT_ASSIGN,
    LZ_EFFECT_INCREASE,
    LZ_EFFECT_DECREASE,
} lz_effect_kind;

typedef struct lz_effect {
    lz_effect_kind kind;
    lz_pattern pattern;
    const lz_expression *amount; // For the three that change a quantity.
    /// Unless this is LZ_OPERAND_ANY, the effect changes that character's beliefs, not the truth.
    lz_operand learner;
    lz_span span; // Zeroed for one that the author did not write.
} lz_effect;

/// Amounts and wildcards are read before any effect applies, and removals apply first.
typedef struct lz_effects {
    const lz_effect *items;
    uint32_t count;
} lz_effects;

static inline bool lz_test_is_comparison(const lz_test *test)
{
    return test->kind >= LZ_TEST_EQUAL;
}

static inline lz_value lz_operand_value(lz_operand operand, const lz_bindings *bindings)
{
    return operand.kind == LZ_OPERAND_VARIABLE ? bindings->values[operand.value] : operand.value;
}

/// The pattern with its variables filled in; what is unbound stays LZ_NOTHING.
lz_term lz_pattern_fill(const lz_pattern *pattern, const lz_bindings *bindings);

/// Binds the pattern's variables to the term's arguments. On failure some may have been bound.
bool lz_pattern_unify(const lz_pattern *pattern, const lz_term *term, lz_bindings *bindings);

uint32_t lz_pattern_variables(const lz_pattern *pattern);
uint32_t lz_expression_variables(const lz_expression *expression);

/// Applies one of the four arithmetic kinds.
lz_value lz_calculate(lz_expression_kind kind, lz_value left, lz_value right);

/// Applies one of the six comparisons. Only numbers are less or greater.
bool lz_compare(lz_test_kind kind, lz_value left, lz_value right);

/// Calls `visit` with each pattern that the test reads: its own, or its quantities.
typedef void lz_pattern_visitor(void *context, const lz_pattern *pattern);
void lz_test_visit(const lz_test *test, lz_pattern_visitor *visit, void *context);
void lz_expression_visit(const lz_expression *expression, lz_pattern_visitor *visit, void *context);
void lz_condition_visit(const lz_condition *condition, lz_pattern_visitor *visit, void *context);

/// A visitor that appends each pattern's predicate to an lz_ids.
void lz_collect_predicate(void *predicates, const lz_pattern *pattern);
