#include "facts/logic.h"

lz_term lz_pattern_fill(const lz_pattern *pattern, const lz_bindings *bindings)
{
    lz_term term = {.head = pattern->head};
    for (uint32_t i = 0; i < pattern->count; i++) {
        term.args[i] = lz_operand_value(pattern->args[i], bindings);
    }
    return term;
}

bool lz_pattern_unify(const lz_pattern *pattern, const lz_term *term, lz_bindings *bindings)
{
    if (pattern->head != term->head) {
        return false;
    }
    for (uint32_t i = 0; i < pattern->count; i++) {
        lz_value wanted = lz_operand_value(pattern->args[i], bindings);
        if (wanted != LZ_NOTHING && wanted != term->args[i]) {
            return false;
        }
        if (pattern->args[i].kind == LZ_OPERAND_VARIABLE) {
            bindings->values[pattern->args[i].value] = term->args[i];
        }
    }
    return true;
}

static uint32_t operand_variables(lz_operand operand)
{
    return operand.kind == LZ_OPERAND_VARIABLE ? 1U << operand.value : 0;
}

uint32_t lz_pattern_variables(const lz_pattern *pattern)
{
    uint32_t variables = 0;
    for (uint32_t i = 0; i < pattern->count; i++) {
        variables |= operand_variables(pattern->args[i]);
    }
    return variables;
}

uint32_t lz_expression_variables(const lz_expression *expression)
{
    if (expression == NULL) {
        return 0;
    }
    return operand_variables(expression->operand) | lz_pattern_variables(&expression->quantity) |
           lz_expression_variables(expression->left) | lz_expression_variables(expression->right);
}

lz_value lz_calculate(lz_expression_kind kind, lz_value left, lz_value right)
{
    int64_t first = lz_value_number(left);
    int64_t second = lz_value_number(right);
    switch (kind) {
    case LZ_EXPRESSION_ADD:
        return lz_number_value(first + second);
    case LZ_EXPRESSION_SUBTRACT:
        return lz_number_value(first - second);
    case LZ_EXPRESSION_MULTIPLY:
        return lz_number_value(first * second / LZ_NUMBER_ONE);
    default:
        return lz_number_value(second != 0 ? first * LZ_NUMBER_ONE / second : 0);
    }
}

bool lz_compare(lz_test_kind kind, lz_value left, lz_value right)
{
    if (kind == LZ_TEST_EQUAL || kind == LZ_TEST_UNEQUAL) {
        return (left == right) == (kind == LZ_TEST_EQUAL);
    }
    if (!lz_value_is_number(left) || !lz_value_is_number(right)) {
        return false;
    }
    // The encoding keeps the order of numbers.
    switch (kind) {
    case LZ_TEST_LESS:
        return left < right;
    case LZ_TEST_LESS_EQUAL:
        return left <= right;
    case LZ_TEST_GREATER:
        return left > right;
    default:
        return left >= right;
    }
}

void lz_expression_visit(const lz_expression *expression, lz_pattern_visitor *visit, void *context)
{
    if (expression == NULL) {
        return;
    }
    if (expression->kind == LZ_EXPRESSION_QUANTITY) {
        visit(context, &expression->quantity);
    }
    lz_expression_visit(expression->left, visit, context);
    lz_expression_visit(expression->right, visit, context);
}

void lz_test_visit(const lz_test *test, lz_pattern_visitor *visit, void *context)
{
    if (!lz_test_is_comparison(test)) {
        visit(context, &test->pattern);
    }
    lz_expression_visit(test->left, visit, context);
    lz_expression_visit(test->right, visit, context);
}

void lz_condition_visit(const lz_condition *condition, lz_pattern_visitor *visit, void *context)
{
    for (uint32_t i = 0; i < condition->count; i++) {
        lz_test_visit(&condition->tests[i], visit, context);
    }
}

void lz_collect_predicate(void *predicates, const lz_pattern *pattern)
{
    lz_ids *ids = predicates;
    LZ_PUSH(ids, lz_relation_predicate(pattern->head));
}
