// Variables, arguments and literals, checked against their kinds.
#include "story/reader/life.h"
#include "story/reader/parser.h"

#include <string.h>

static const char *kind_name(const lz_parser *parser, uint32_t kind)
{
    return parser->story->kinds.items[kind].name;
}

void lz_scope_open(lz_parser *parser, uint32_t self_kind)
{
    parser->variables[LZ_SELF] = (lz_variable){"Self", self_kind};
    parser->variable_count = self_kind != LZ_NONE;
    parser->bound = self_kind != LZ_NONE;
}

lz_scope lz_scope_keep(lz_parser *parser)
{
    size_t size = parser->variable_count * sizeof *parser->variables;
    return (lz_scope){lz_arena_copy(&parser->story->arena, parser->variables, size),
                      parser->variable_count};
}

bool lz_scope_add(lz_parser *parser, lz_span span, const char *name, uint32_t kind,
                  lz_operand *operand)
{
    if (parser->variable_count == LZ_VARIABLES_MAX) {
        return lz_parser_error(parser, span, "a clause may have at most %d variables",
                               LZ_VARIABLES_MAX);
    }
    *operand = (lz_operand){LZ_OPERAND_VARIABLE, parser->variable_count};
    parser->variables[parser->variable_count++] = (lz_variable){name, kind};
    return true;
}

bool lz_scope_require(lz_parser *parser, lz_span span, uint32_t variables)
{
    for (uint32_t i = 0; i < parser->variable_count; i++) {
        if (((variables & ~parser->bound) >> i & 1) != 0) {
            return lz_parser_error(parser, span,
                                   "'%s' has no value here; it must be a parameter, or stand in a "
                                   "fact that the condition matches",
                                   parser->variables[i].name);
        }
    }
    return true;
}

bool lz_is_self(const lz_parser *parser, lz_operand operand)
{
    return operand.kind == LZ_OPERAND_VARIABLE &&
           strcmp(parser->variables[operand.value].name, "Self") == 0;
}

static uint32_t find_variable(const lz_parser *parser, lz_token name)
{
    for (uint32_t i = 0; i < parser->variable_count; i++) {
        if (lz_token_is(name, parser->variables[i].name)) {
            return i;
        }
    }
    return LZ_NONE;
}

static bool report_kind(lz_parser *parser, lz_token token, uint32_t found, uint32_t wanted)
{
    return lz_parser_error(parser, token.span, "'%.*s' is of kind '%s', but '%s' is needed here",
                           LZ_TOKEN_TEXT(token), kind_name(parser, found),
                           kind_name(parser, wanted));
}

static bool read_variable(lz_parser *parser, uint32_t kind, lz_operand *operand)
{
    lz_token name = lz_lexer_advance(&parser->lexer);
    uint32_t index = find_variable(parser, name);
    if (index == LZ_NONE && lz_token_is(name, "Self")) {
        return lz_parser_error(
            parser, name.span,
            "there is no 'Self' here; name the character, or use another variable");
    }
    if (index == LZ_NONE) {
        return lz_scope_add(parser, name.span, lz_parser_keep(parser, name), kind, operand);
    }
    *operand = (lz_operand){LZ_OPERAND_VARIABLE, index};
    uint32_t *known = &parser->variables[index].kind;
    if (kind == LZ_NONE || (*known != LZ_NONE && lz_kind_within(parser->story, *known, kind))) {
        return true;
    }
    if (*known != LZ_NONE && !lz_kind_within(parser->story, kind, *known)) {
        return report_kind(parser, name, *known, kind);
    }
    if ((parser->bound >> index & 1) == 0) {
        *known = kind;
    }
    return true;
}

bool lz_read_operand(lz_parser *parser, uint32_t kind, lz_operand *operand)
{
    lz_token token = parser->lexer.token;
    *operand = (lz_operand){LZ_OPERAND_ANY};
    if (lz_parser_accept(parser, "_")) {
        return true;
    }
    // The things in a scene are variables too.
    if (lz_token_is_capitalized(token) || find_variable(parser, token) != LZ_NONE) {
        return read_variable(parser, kind, operand);
    }
    uint32_t found = LZ_KIND_NUMBER;
    if (token.kind == LZ_TOKEN_NAME) {
        uint32_t object =
            lz_token_find(lz_lexer_advance(&parser->lexer), &parser->story->object_names);
        if (object == LZ_NONE) {
            return lz_parser_unknown(
                parser, token, &parser->story->object_names, "object",
                "declare it as 'NAME: KIND.', or start it with a capital to make it a variable");
        }
        *operand = (lz_operand){LZ_OPERAND_CONSTANT, lz_object_value(object)};
        found = parser->story->objects.items[object].kind;
    } else if (token.kind == LZ_TOKEN_NUMBER || lz_token_is(token, "-")) {
        int64_t number = 0;
        if (!lz_parser_number(parser, &number)) {
            return false;
        }
        *operand = (lz_operand){LZ_OPERAND_CONSTANT, lz_number_value(number)};
    } else {
        return lz_lexer_unexpected(&parser->lexer, "a name, a variable or a number");
    }
    return kind == LZ_NONE || lz_kind_within(parser->story, found, kind) ||
           report_kind(parser, token, found, kind);
}

// With no signature, any arguments will do.
static bool read_operands(lz_parser *parser, const lz_signature *signature, lz_pattern *pattern)
{
    if (!lz_parser_accept(parser, "(") || lz_parser_accept(parser, ")")) {
        return true;
    }
    do {
        if (pattern->count == LZ_ARITY_MAX) {
            return lz_parser_error(parser, parser->lexer.token.span,
                                   "there may be at most %d arguments", LZ_ARITY_MAX);
        }
        uint32_t kind = signature != NULL && pattern->count < signature->arity
                            ? signature->kinds[pattern->count]
                            : LZ_NONE;
        if (!lz_read_operand(parser, kind, &pattern->args[pattern->count++])) {
            return false;
        }
    } while (lz_parser_accept(parser, ","));
    return lz_parser_accept(parser, ")") || lz_lexer_unexpected(&parser->lexer, "',' or ')'");
}

static bool check_count(lz_parser *parser, lz_token name, const lz_signature *signature,
                        const lz_pattern *pattern)
{
    return pattern->count == signature->arity ||
           lz_parser_error(parser, name.span, "'%s' takes %u argument%s, not %u", signature->name,
                           signature->arity, signature->arity == 1 ? "" : "s", pattern->count);
}

bool lz_read_arguments(lz_parser *parser, lz_token name, const lz_signature *signature,
                       lz_pattern *pattern)
{
    return read_operands(parser, signature, pattern) &&
           (signature == NULL || check_count(parser, name, signature, pattern));
}

bool lz_read_parameters(lz_parser *parser, lz_signature *signature)
{
    if (!lz_parser_accept(parser, "(") || lz_parser_accept(parser, ")")) {
        return true;
    }
    do {
        lz_token name = parser->lexer.token;
        if (!lz_token_is_capitalized(name)) {
            return lz_lexer_unexpected(&parser->lexer, "a parameter such as 'Target: character'");
        }
        if (find_variable(parser, name) != LZ_NONE ||
            (lz_token_is(name, "Self") && parser->variable_count > 0)) {
            return lz_parser_error(
                parser, name.span,
                "'%.*s' cannot be a parameter here: each has its own name, and 'Self' comes first",
                LZ_TOKEN_TEXT(name));
        }
        if (signature->arity == LZ_ARITY_MAX) {
            return lz_parser_error(parser, name.span, "there may be at most %d parameters",
                                   LZ_ARITY_MAX);
        }
        lz_lexer_advance(&parser->lexer);
        uint32_t kind = 0;
        lz_operand operand = {0};
        if (!lz_parser_expect(parser, ":") ||
            !lz_parser_known(parser, &parser->kind_names, "kind", &kind) ||
            !lz_scope_add(parser, name.span, lz_parser_keep(parser, name), kind, &operand)) {
            return false;
        }
        signature->kinds[signature->arity++] = kind;
        parser->bound |= 1U << operand.value;
    } while (lz_parser_accept(parser, ","));
    return lz_parser_accept(parser, ")") || lz_lexer_unexpected(&parser->lexer, "',' or ')'");
}

static bool read_plain_literal(lz_parser *parser, lz_pattern *pattern)
{
    if (lz_sees_deed(parser)) {
        return lz_read_deed(parser, pattern);
    }
    bool negated = lz_parser_accept(parser, "~");
    lz_token name;
    if (!lz_parser_name(parser, "a fact such as 'at(Self, Place)'", &name)) {
        return false;
    }
    uint32_t index = lz_token_find(name, &parser->predicate_names);
    if (index == LZ_NONE) {
        return lz_parser_unknown(parser, name, &parser->predicate_names, "predicate",
                                 "declare it with 'public', 'visible', 'secret' or 'belief'");
    }
    lz_predicate predicate = parser->story->predicates.items[index];
    if (negated && (predicate.is_quantity || predicate.kind != LZ_NONE)) {
        return lz_parser_error(parser, name.span, "'%s' cannot take '~'; use 'not' or a comparison",
                               predicate.signature.name);
    }
    *pattern = (lz_pattern){.head = lz_relation(index, negated)};
    return lz_read_arguments(parser, name, &predicate.signature, pattern);
}

bool lz_read_literal(lz_parser *parser, lz_pattern *pattern, lz_operand *knower)
{
    lz_span start = parser->lexer.token.span;
    *knower = (lz_operand){LZ_OPERAND_ANY};
    if (!lz_parser_accept(parser, "knows")) {
        return read_plain_literal(parser, pattern);
    }
    if (!lz_parser_expect(parser, "(") || !lz_read_operand(parser, LZ_KIND_CHARACTER, knower) ||
        !lz_parser_expect(parser, ",") || !read_plain_literal(parser, pattern) ||
        !lz_parser_expect(parser, ")")) {
        return false;
    }
    const lz_predicate *known = lz_story_predicate(parser->story, pattern->head);
    if (knower->kind == LZ_OPERAND_ANY || known->is_quantity || known->visibility == LZ_PUBLIC ||
        pattern->count == LZ_ARITY_MAX) {
        return lz_parser_error(parser, start,
                               "'knows' takes a character, and a fact of at most %d arguments that "
                               "is neither public nor a quantity",
                               LZ_ARITY_MAX - 1);
    }
    return true;
}

lz_pattern lz_knowing(lz_parser *parser, lz_operand knower, const lz_pattern *pattern)
{
    const lz_signature *known = &lz_story_predicate(parser->story, pattern->head)->signature;
    lz_text name = {0};
    lz_text_printf(&name, "knows %s%s", lz_relation_negated(pattern->head) ? "~" : "", known->name);
    uint32_t index = lz_symbols_find(&parser->predicate_names, name.items, name.count);
    if (index == LZ_NONE) {
        lz_symbols_intern(&parser->predicate_names, name.items, name.count);
        lz_signature signature = {lz_arena_string(&parser->story->arena, name.items, name.count),
                                  known->span,
                                  known->arity + 1,
                                  {LZ_KIND_CHARACTER}};
        memcpy(signature.kinds + 1, known->kinds, known->arity * sizeof *known->kinds);
        index = lz_add_predicate(
            parser, (lz_predicate){signature, LZ_SECRET, .kind = LZ_NONE, .known = pattern->head});
    }
    LZ_FREE(&name);
    lz_pattern knowing = {lz_relation(index, false), pattern->count + 1, {knower}};
    memcpy(knowing.args + 1, pattern->args, pattern->count * sizeof *pattern->args);
    return knowing;
}

bool lz_read_action_call(lz_parser *parser, lz_pattern *pattern)
{
    lz_token name = parser->lexer.token;
    *pattern = (lz_pattern){0};
    return lz_parser_known(parser, &parser->story->action_names, "action", &pattern->head) &&
           lz_read_arguments(parser, name, &parser->story->actions.items[pattern->head].signature,
                             pattern);
}

static uint32_t operand_kind(const lz_parser *parser, lz_operand operand)
{
    if (operand.kind == LZ_OPERAND_VARIABLE) {
        uint32_t kind = parser->variables[operand.value].kind;
        return kind != LZ_NONE ? kind : LZ_KIND_THING;
    }
    uint32_t object = lz_value_object(operand.value);
    return object != LZ_NONE ? parser->story->objects.items[object].kind : LZ_KIND_NUMBER;
}

// A goal that only ABL serves takes its kinds from its uses: the narrowest that cover them all.
static bool widen_goal(lz_parser *parser, lz_token name, lz_signature *signature,
                       const lz_pattern *pattern)
{
    for (uint32_t i = 0; i < pattern->count; i++) {
        uint32_t used = operand_kind(parser, pattern->args[i]);
        uint32_t common = signature->kinds[i] != LZ_NONE ? signature->kinds[i] : used;
        while (common != LZ_NONE && !lz_kind_within(parser->story, used, common)) {
            common = parser->story->kinds.items[common].parent;
        }
        if (common == LZ_NONE) {
            return lz_parser_error(
                parser, name.span,
                "argument %u of '%s' is a number in one place and an object in another", i + 1,
                signature->name);
        }
        signature->kinds[i] = common;
    }
    return true;
}

bool lz_read_goal_call(lz_parser *parser, lz_pattern *pattern)
{
    lz_story *story = parser->story;
    lz_token name;
    if (!lz_parser_name(parser, "the name of a behaviour", &name)) {
        return false;
    }
    *pattern = (lz_pattern){.head = lz_token_find(name, &parser->goal_names)};
    bool is_action =
        pattern->head != LZ_NONE && story->goals.items[pattern->head].action != LZ_NONE;
    if (!lz_read_arguments(parser, name,
                           is_action ? &story->goals.items[pattern->head].signature : NULL,
                           pattern)) {
        return false;
    }
    for (uint32_t i = 0; i < pattern->count; i++) {
        if (pattern->args[i].kind == LZ_OPERAND_ANY) {
            return lz_parser_error(parser, name.span, "a behaviour's arguments cannot be '_'");
        }
    }
    if (pattern->head == LZ_NONE) {
        pattern->head =
            lz_symbols_intern(&parser->goal_names, lz_span_text(name.span), name.span.length);
        lz_goal goal = {{lz_parser_keep(parser, name), name.span, pattern->count}, LZ_NONE};
        memset(goal.signature.kinds, 0xFF, sizeof goal.signature.kinds);
        LZ_PUSH(&story->goals, goal);
    }
    story->goals.items[pattern->head].is_title = false;
    lz_signature *signature = &story->goals.items[pattern->head].signature;
    return is_action || (check_count(parser, name, signature, pattern) &&
                         widen_goal(parser, name, signature, pattern));
}
