// The one grammar for conditions, and the check that every variable gets a value.
#include "story/reader/parser.h"

#include <string.h>

typedef struct test_list {
    lz_test items[LZ_TESTS_MAX];
    uint32_t count;
} test_list;

// Counts operators and brackets, which bounds how deep anything recurses over an expression.
typedef struct expression_reader {
    lz_parser *parser;
    lz_setting setting;
    uint32_t size;
} expression_reader;

bool lz_check_setting(lz_parser *parser, lz_span span, lz_setting setting, uint32_t relation)
{
    const lz_predicate *predicate = lz_story_predicate(parser->story, relation);
    if (predicate->visibility == LZ_CONCLUDED && setting != LZ_IN_RULE) {
        return lz_parser_error(
            parser, span,
            "only rules conclude '%s', and conclusions are not stored, so only rules and 'assumes' "
            "can use it; here, test the facts that it follows from",
            predicate->signature.name);
    }
    if (predicate->visibility == LZ_BELIEF &&
        (setting == LZ_IN_TRUTH || setting == LZ_IN_OPENING)) {
        return lz_parser_error(
            parser, span, "'%s' is a belief and exists only in heads, but this is about the truth",
            predicate->signature.name);
    }
    return true;
}

static const lz_expression *keep_expression(lz_parser *parser, lz_expression expression)
{
    return lz_arena_copy(&parser->story->arena, &expression, sizeof expression);
}

static const lz_predicate *predicate_at(const lz_parser *parser)
{
    uint32_t index = lz_token_find(parser->lexer.token, &parser->predicate_names);
    return index != LZ_NONE ? &parser->story->predicates.items[index] : NULL;
}

static bool read_sum(expression_reader *reader, const lz_expression **result);

static bool read_factor(expression_reader *reader, const lz_expression **result)
{
    lz_parser *parser = reader->parser;
    lz_span start = parser->lexer.token.span;
    if (++reader->size > LZ_NESTING_MAX) {
        return lz_parser_error(parser, start, "an expression may have at most %d parts",
                               LZ_NESTING_MAX);
    }
    if (lz_parser_accept(parser, "(")) {
        return read_sum(reader, result) && lz_parser_expect(parser, ")");
    }
    lz_expression factor = {LZ_EXPRESSION_OPERAND};
    const lz_predicate *predicate = predicate_at(parser);
    bool open = false;
    if (predicate != NULL && predicate->is_quantity) {
        lz_operand knower;
        factor.kind = LZ_EXPRESSION_QUANTITY;
        if (!lz_read_literal(parser, &factor.quantity, &knower) ||
            !lz_check_setting(parser, start, reader->setting, factor.quantity.head)) {
            return false;
        }
        for (uint32_t i = 0; i < factor.quantity.count; i++) {
            open |= factor.quantity.args[i].kind == LZ_OPERAND_ANY;
        }
    } else if (parser->lexer.token.kind == LZ_TOKEN_NAME &&
               lz_token_is(lz_lexer_peek(&parser->lexer), "(")) {
        return lz_parser_error(
            parser, start, "'%.*s' is not a quantity; declare one as 'visible NAME(KIND): number.'",
            LZ_TOKEN_TEXT(parser->lexer.token));
    } else if (lz_read_operand(parser, LZ_NONE, &factor.operand)) {
        open = factor.operand.kind == LZ_OPERAND_ANY;
    } else {
        return false;
    }
    *result = keep_expression(parser, factor);
    return !open ||
           lz_parser_error(parser, start, "'_' has no value to compare or add; use a variable");
}

static bool read_product(expression_reader *reader, const lz_expression **result)
{
    bool read = read_factor(reader, result);
    while (read &&
           (lz_parser_accept(reader->parser, "*") || lz_parser_accept(reader->parser, "/"))) {
        lz_expression product = {lz_token_is(reader->parser->lexer.previous, "*")
                                     ? LZ_EXPRESSION_MULTIPLY
                                     : LZ_EXPRESSION_DIVIDE,
                                 .left = *result};
        read = read_factor(reader, &product.right);
        *result = keep_expression(reader->parser, product);
    }
    return read;
}

static bool read_sum(expression_reader *reader, const lz_expression **result)
{
    bool read = read_product(reader, result);
    while (read &&
           (lz_parser_accept(reader->parser, "+") || lz_parser_accept(reader->parser, "-"))) {
        lz_expression sum = {lz_token_is(reader->parser->lexer.previous, "+")
                                 ? LZ_EXPRESSION_ADD
                                 : LZ_EXPRESSION_SUBTRACT,
                             .left = *result};
        read = read_product(reader, &sum.right);
        *result = keep_expression(reader->parser, sum);
    }
    return read;
}

bool lz_read_expression(lz_parser *parser, lz_setting setting, const lz_expression **expression)
{
    return read_sum(&(expression_reader){parser, setting, 0}, expression);
}

static bool add_test(lz_parser *parser, test_list *tests, lz_test test)
{
    if (tests->count == LZ_TESTS_MAX) {
        return lz_parser_error(parser, test.span, "a condition may have at most %d tests",
                               LZ_TESTS_MAX);
    }
    tests->items[tests->count++] = test;
    return true;
}

// DeLP compares plain terms, so `fame(X) > 2` becomes `fame(X, N), N > 2`.
static bool flatten_for_rule(lz_parser *parser, test_list *tests, lz_span span,
                             const lz_expression **side)
{
    if ((*side)->kind == LZ_EXPRESSION_OPERAND) {
        return true;
    }
    if ((*side)->kind != LZ_EXPRESSION_QUANTITY) {
        return lz_parser_error(parser, span, "a rule can compare numbers but cannot do arithmetic");
    }
    lz_test reading = {LZ_TEST_PRESENT, (*side)->quantity, .span = span};
    lz_operand *number = &reading.pattern.args[reading.pattern.count++];
    if (!lz_scope_add(parser, span, "_", LZ_KIND_NUMBER, number)) {
        return false;
    }
    *side = keep_expression(parser, (lz_expression){LZ_EXPRESSION_OPERAND, *number});
    return add_test(parser, tests, reading);
}

static bool read_comparison(lz_parser *parser, lz_setting setting, test_list *tests)
{
    static const char *const signs[] = {"=", "!=", "<", "<=", ">", ">="};
    lz_test test = {.kind = LZ_TEST_EQUAL, .span = parser->lexer.token.span};
    if (!lz_read_expression(parser, setting, &test.left)) {
        return false;
    }
    while (!lz_parser_accept(parser, signs[test.kind - LZ_TEST_EQUAL])) {
        if (test.kind++ == LZ_TEST_GREATER_EQUAL) {
            return lz_lexer_unexpected(&parser->lexer,
                                       "a comparison ('=', '!=', '<', '<=', '>' or '>=')");
        }
    }
    if (!lz_read_expression(parser, setting, &test.right)) {
        return false;
    }
    test.span = lz_parser_since(parser, test.span);
    if (setting == LZ_IN_RULE && (!flatten_for_rule(parser, tests, test.span, &test.left) ||
                                  !flatten_for_rule(parser, tests, test.span, &test.right))) {
        return false;
    }
    return add_test(parser, tests, test);
}

static bool starts_literal(const lz_parser *parser)
{
    lz_token token = parser->lexer.token;
    if (token.kind != LZ_TOKEN_NAME || lz_token_is_capitalized(token)) {
        return lz_token_is(token, "~");
    }
    const lz_predicate *predicate = predicate_at(parser);
    lz_token next = lz_lexer_peek(&parser->lexer);
    bool compared = next.kind == LZ_TOKEN_MARK && strchr("=!<>", *lz_span_text(next.span)) != NULL;
    return !compared && (predicate == NULL || !predicate->is_quantity);
}

static bool read_test(lz_parser *parser, lz_setting setting, test_list *tests)
{
    if (!starts_literal(parser)) {
        return read_comparison(parser, setting, tests);
    }
    lz_test test = {.span = parser->lexer.token.span};
    test.kind = lz_parser_accept(parser, "not") ? LZ_TEST_ABSENT : LZ_TEST_PRESENT;
    lz_operand knower;
    if (!lz_read_literal(parser, &test.pattern, &knower)) {
        return false;
    }
    test.span = lz_parser_since(parser, test.span);
    if (lz_story_predicate(parser->story, test.pattern.head)->is_quantity) {
        return lz_parser_error(parser, test.span,
                               "a quantity cannot take 'not'; turn the comparison round");
    }
    if (knower.kind != LZ_OPERAND_ANY && !lz_is_self(parser, knower)) {
        test.pattern = lz_knowing(parser, knower, &test.pattern);
    }
    for (uint32_t i = 0;
         setting == LZ_IN_RULE && test.kind == LZ_TEST_PRESENT && i < test.pattern.count; i++) {
        lz_operand *argument = &test.pattern.args[i];
        if (argument->kind == LZ_OPERAND_ANY &&
            !lz_scope_add(parser, test.span, "_", LZ_NONE, argument)) {
            return false;
        }
    }
    return lz_check_setting(parser, test.span, setting, test.pattern.head) &&
           add_test(parser, tests, test);
}

static bool is_unbound_variable(const lz_expression *expression, uint32_t bound)
{
    return expression->kind == LZ_EXPRESSION_OPERAND &&
           (lz_expression_variables(expression) & ~bound) != 0;
}

// Returns all that is bound after the tests, and sets their inputs. In `X = ...`, the variable that
// gets its value there is put on the left.
static uint32_t settle(test_list *tests, uint32_t bound)
{
    for (lz_test *test = tests->items; test < tests->items + tests->count; test++) {
        bound |= test->kind == LZ_TEST_PRESENT ? lz_pattern_variables(&test->pattern) : 0;
        test->inputs = lz_expression_variables(test->left) | lz_expression_variables(test->right);
    }
    for (uint32_t round = 0; round < tests->count; round++) {
        for (lz_test *test = tests->items; test < tests->items + tests->count; test++) {
            if (test->kind != LZ_TEST_EQUAL) {
                continue;
            }
            if (is_unbound_variable(test->right, bound) &&
                (lz_expression_variables(test->left) & ~bound) == 0) {
                const lz_expression *other = test->left;
                test->left = test->right;
                test->right = other;
            }
            if (is_unbound_variable(test->left, bound) &&
                (lz_expression_variables(test->right) & ~bound) == 0) {
                test->inputs = lz_expression_variables(test->right);
                bound |= lz_expression_variables(test->left);
            }
        }
    }
    for (lz_test *test = tests->items; test < tests->items + tests->count; test++) {
        test->inputs |=
            test->kind == LZ_TEST_ABSENT ? lz_pattern_variables(&test->pattern) & bound : 0;
    }
    return bound;
}

// A variable that stands only in comparisons ranges over the objects of its kind.
static bool range_over_kinds(lz_parser *parser, test_list *tests)
{
    uint32_t bound = settle(tests, parser->bound);
    for (uint32_t t = 0; t < tests->count; t++) {
        for (uint32_t i = 0; i < parser->variable_count; i++) {
            uint32_t kind = parser->variables[i].kind;
            if (((tests->items[t].inputs & ~bound) >> i & 1) == 0 || kind == LZ_NONE ||
                kind == LZ_KIND_NUMBER) {
                continue;
            }
            lz_pattern pattern = {lz_relation(parser->story->kinds.items[kind].predicate, false),
                                  1,
                                  {{LZ_OPERAND_VARIABLE, i}}};
            if (!add_test(parser, tests,
                          (lz_test){LZ_TEST_PRESENT, pattern, .span = tests->items[t].span})) {
                return false;
            }
            bound |= 1U << i;
        }
    }
    return true;
}

static lz_condition keep_tests(lz_parser *parser, const test_list *tests)
{
    return (lz_condition){
        lz_arena_copy(&parser->story->arena, tests->items, tests->count * sizeof *tests->items),
        tests->count};
}

static bool continues_condition(lz_parser *parser)
{
    bool meets_step =
        parser->is_among_steps &&
        lz_token_find(lz_lexer_peek(&parser->lexer), &parser->story->action_names) != LZ_NONE;
    return !meets_step && lz_parser_accept(parser, ",");
}

bool lz_read_condition(lz_parser *parser, lz_setting setting, lz_condition *condition)
{
    test_list tests = {.count = 0};
    *condition = (lz_condition){0};
    if (lz_parser_accept(parser, "true")) {
        return true;
    }
    do {
        if (!read_test(parser, setting, &tests)) {
            return false;
        }
    } while (continues_condition(parser));
    if (!range_over_kinds(parser, &tests)) {
        return false;
    }
    parser->bound = settle(&tests, parser->bound);
    for (const lz_test *test = tests.items; test < tests.items + tests.count; test++) {
        uint32_t assumed = setting == LZ_IN_RULE ? lz_pattern_variables(&test->pattern) : 0;
        if (!lz_scope_require(parser, test->span, test->inputs | assumed)) {
            return false;
        }
    }
    *condition = keep_tests(parser, &tests);
    return true;
}

typedef struct belief_search {
    const lz_story *story;
    bool found;
} belief_search;

static void note_belief(void *context, const lz_pattern *pattern)
{
    belief_search *search = context;
    search->found |= lz_story_predicate(search->story, pattern->head)->visibility == LZ_BELIEF;
}

lz_condition lz_true_part(lz_parser *parser, const lz_condition *condition, uint32_t given)
{
    test_list kept = {.count = 0};
    uint64_t settled = 0;
    parser->bound = given;
    // A test that needs a variable which only a belief binds goes too.
    for (uint32_t round = 0; round < condition->count; round++) {
        for (uint32_t i = 0; i < condition->count; i++) {
            const lz_test *test = &condition->tests[i];
            belief_search search = {parser->story, false};
            lz_test_visit(test, note_belief, &search);
            if (!search.found && (test->inputs & ~parser->bound) == 0) {
                settled |= (uint64_t)1 << i;
                parser->bound |= test->kind == LZ_TEST_PRESENT
                                     ? lz_pattern_variables(&test->pattern)
                                     : lz_expression_variables(test->left);
            }
        }
    }
    for (uint32_t i = 0; i < condition->count; i++) {
        if ((settled >> i & 1) != 0) {
            kept.items[kept.count++] = condition->tests[i];
        }
    }
    return keep_tests(parser, &kept);
}
