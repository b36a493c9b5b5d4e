#include "story/writing.h"

#include <string.h>

// Every decision's reason has numbers in it, and printf would be most of its cost.
static void write_digits(lz_text *out, uint32_t number)
{
    if (number >= 10) {
        write_digits(out, number / 10);
    }
    LZ_PUSH(out, (char)('0' + number % 10));
}

static void write_number(lz_text *out, int32_t thousandths)
{
    uint32_t size = (uint32_t)abs(thousandths);
    lz_text_add(out, thousandths < 0 ? "-" : "");
    write_digits(out, size / LZ_NUMBER_ONE);
    lz_text_add(out, size % LZ_NUMBER_ONE != 0 ? "." : "");
    for (uint32_t rest = size % LZ_NUMBER_ONE; rest != 0; rest = rest * 10 % LZ_NUMBER_ONE) {
        write_digits(out, rest * 10 / LZ_NUMBER_ONE);
    }
}

void lz_write_value(lz_text *out, const lz_story *story, lz_value value)
{
    uint32_t object = lz_value_object(value);
    if (value == LZ_NOTHING) {
        lz_text_add(out, "_");
    } else if (lz_value_is_number(value)) {
        write_number(out, lz_value_number(value));
    } else if (object < story->objects.count) {
        lz_text_add(out, lz_symbols_name(&story->object_names, object));
    } else {
        lz_text_printf(out, "{%u}", object - story->objects.count);
    }
}

void lz_write_call(lz_text *out, const lz_story *story, const lz_signature *signature,
                   const lz_term *call)
{
    lz_text_add(out, signature->name);
    for (uint32_t i = 0; i < signature->arity; i++) {
        lz_text_add(out, i == 0 ? "(" : ", ");
        lz_write_value(out, story, call->args[i]);
    }
    lz_text_add(out, signature->arity > 0 ? ")" : "");
}

static void write_deed(lz_text *out, const lz_story *story, const lz_deed *deed,
                       const lz_term *fact)
{
    lz_signature signature = {deed->name,
                              .arity = lz_story_predicate(story, fact->head)->signature.arity - 1};
    lz_term call = {0};
    memcpy(call.args, fact->args + 1, signature.arity * sizeof *call.args);
    lz_text_add(out, "did(");
    lz_write_value(out, story, fact->args[0]);
    lz_text_add(out, ", ");
    lz_write_call(out, story, &signature, &call);
    lz_text_add(out, ")");
}

void lz_write_fact(lz_text *out, const lz_story *story, const lz_term *fact)
{
    const lz_predicate *predicate = lz_story_predicate(story, fact->head);
    const lz_deed *deed = lz_life_deed(&story->life, lz_relation_predicate(fact->head));
    lz_text_add(out, lz_relation_negated(fact->head) ? "~" : "");
    if (lz_relation_predicate(fact->head) == LZ_PREDICATE_RULES) {
        lz_text_printf(
            out, "rules %s",
            lz_symbols_name(&story->rule_sets, (uint32_t)lz_value_number(fact->args[0])));
    } else if (deed != NULL) {
        write_deed(out, story, deed, fact);
    } else if (predicate->known != LZ_NONE) {
        lz_term known = {.head = predicate->known};
        memcpy(known.args, fact->args + 1, (LZ_ARITY_MAX - 1) * sizeof *known.args);
        lz_text_add(out, "knows(");
        lz_write_value(out, story, fact->args[0]);
        lz_text_add(out, ", ");
        lz_write_fact(out, story, &known);
        lz_text_add(out, ")");
    } else {
        lz_write_call(out, story, &predicate->signature, fact);
    }
    if (predicate->is_quantity && fact->args[predicate->signature.arity] != LZ_NOTHING) {
        lz_text_add(out, " = ");
        lz_write_value(out, story, fact->args[predicate->signature.arity]);
    }
}

void lz_write_action(lz_text *out, const lz_story *story, const lz_term *action)
{
    lz_write_call(out, story, &story->actions.items[action->head].signature, action);
}

void lz_write_spoken(lz_text *out, const lz_story *story, lz_value value)
{
    uint32_t start = out->count;
    lz_write_value(out, story, value);
    for (uint32_t i = start; i < out->count; i++) {
        out->items[i] = (char)(out->items[i] == '_' ? ' ' : out->items[i]);
    }
    char *first = &out->items[start];
    if (lz_story_is_a(story, value, LZ_KIND_CHARACTER) && *first >= 'a' && *first <= 'z') {
        *first = (char)(*first - 'a' + 'A');
    }
}

void lz_write_action_text(lz_text *out, const lz_story *story, const lz_term *action)
{
    const lz_action *declared = &story->actions.items[action->head];
    if (declared->text == NULL) {
        lz_write_action(out, story, action);
        return;
    }
    // The reader has checked that every brace holds a parameter.
    for (const char *at = declared->text; *at != '\0';) {
        size_t length = strcspn(at + 1, *at == '{' ? "}" : "{");
        if (*at != '{') {
            lz_text_add_bytes(out, at, length + 1);
            at += length + 1;
            continue;
        }
        for (uint32_t i = 0; i < declared->signature.arity; i++) {
            const char *name = declared->scope.items[i].name;
            if (strlen(name) == length && memcmp(name, at + 1, length) == 0) {
                lz_write_spoken(out, story, action->args[i]);
            }
        }
        at += length + 2;
    }
}

static void write_pattern(lz_text *out, const lz_story *story, const lz_pattern *pattern,
                          const lz_bindings *bindings)
{
    lz_term fact = lz_pattern_fill(pattern, bindings);
    lz_write_fact(out, story, &fact);
}

static void write_expression(lz_text *out, const lz_story *story, const lz_expression *expression,
                             const lz_bindings *bindings, bool nested)
{
    if (expression->kind == LZ_EXPRESSION_OPERAND) {
        lz_write_value(out, story, lz_operand_value(expression->operand, bindings));
    } else if (expression->kind == LZ_EXPRESSION_QUANTITY) {
        write_pattern(out, story, &expression->quantity, bindings);
    } else {
        lz_text_add(out, nested ? "(" : "");
        write_expression(out, story, expression->left, bindings, true);
        lz_text_printf(out, " %c ", "+-*/"[expression->kind - LZ_EXPRESSION_ADD]);
        write_expression(out, story, expression->right, bindings, true);
        lz_text_add(out, nested ? ")" : "");
    }
}

void lz_write_test(lz_text *out, const lz_story *story, const lz_test *test,
                   const lz_bindings *bindings)
{
    static const char *const signs[] = {"=", "!=", "<", "<=", ">", ">="};
    if (lz_test_is_comparison(test)) {
        write_expression(out, story, test->left, bindings, false);
        lz_text_printf(out, " %s ", signs[test->kind - LZ_TEST_EQUAL]);
        write_expression(out, story, test->right, bindings, false);
    } else {
        lz_text_add(out, test->kind == LZ_TEST_ABSENT ? "not " : "");
        write_pattern(out, story, &test->pattern, bindings);
    }
}

void lz_write_condition(lz_text *out, const lz_story *story, const lz_condition *condition,
                        const lz_bindings *bindings)
{
    lz_text_add(out, condition->count == 0 ? "true" : "");
    for (uint32_t i = 0; i < condition->count; i++) {
        lz_text_add(out, i > 0 ? ", " : "");
        lz_write_test(out, story, &condition->tests[i], bindings);
    }
}

void lz_write_place(lz_text *out, lz_span span)
{
    const char *slash = strrchr(span.source->label, '/');
    lz_text_printf(out, "%s:%u", slash != NULL ? slash + 1 : span.source->label,
                   lz_span_line(span));
}

const char *lz_status_name(lz_status status)
{
    static const char *const names[] = {"started", "succeeded", "failed", "cancelled"};
    return names[status];
}
