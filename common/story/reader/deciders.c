// The clauses of a role that make a character act: supertasks, reflexes and wants.
#include "story/reader/parser.h"

#include <string.h>

enum {
    ASSUMPTIONS_MAX = 32
};

static lz_supertask *current(lz_parser *parser)
{
    return &parser->story->supertasks.items[parser->owner];
}

static bool read_resources(lz_parser *parser, uint32_t *resources)
{
    bool read = true;
    if (lz_parser_accept(parser, "uses")) {
        *resources = 0;
        do {
            read = lz_parser_resource(parser, resources);
        } while (read && lz_parser_accept(parser, ","));
    }
    return read;
}

static bool read_assumption(lz_parser *parser, lz_behavior *behavior)
{
    lz_span span = parser->lexer.token.span;
    lz_pattern pattern;
    lz_operand knower;
    if (lz_parser_sees(parser, "not")) {
        return lz_parser_error(parser, span,
                               "an assumption is argued, so it cannot take 'not'; assume '~p' and "
                               "add the presumption '~p -< true.'");
    }
    if (!lz_read_literal(parser, &pattern, &knower)) {
        return false;
    }
    bool open = lz_story_predicate(parser->story, pattern.head)->is_quantity;
    for (uint32_t i = 0; i < pattern.count; i++) {
        open |= pattern.args[i].kind == LZ_OPERAND_ANY;
    }
    if (open) {
        return lz_parser_error(parser, span,
                               "an assumption is one definite fact; to test a quantity or '_', "
                               "conclude a fact from it with a rule");
    }
    if (knower.kind != LZ_OPERAND_ANY && !lz_is_self(parser, knower)) {
        pattern = lz_knowing(parser, knower, &pattern);
    }
    lz_supertask *supertask = current(parser);
    uint32_t index = 0;
    while (index < supertask->assumptions.count &&
           memcmp(&supertask->assumptions.items[index], &pattern, sizeof pattern) != 0) {
        index++;
    }
    if (index == ASSUMPTIONS_MAX) {
        return lz_parser_error(parser, span, "a supertask may have at most %d assumptions",
                               ASSUMPTIONS_MAX);
    }
    if (index == supertask->assumptions.count) {
        LZ_PUSH(&supertask->assumptions, pattern);
    }
    behavior->assumptions |= 1U << index;
    return lz_scope_require(parser, span, lz_pattern_variables(&pattern));
}

static bool read_behavior(lz_parser *parser)
{
    lz_span span = parser->lexer.token.span;
    lz_behavior behavior = {.span = span};
    if (current(parser)->behaviors.count == LZ_BEHAVIORS_MAX) {
        return lz_parser_error(parser, span, "a supertask may have at most %d behaviours",
                               LZ_BEHAVIORS_MAX);
    }
    if (!lz_read_goal_call(parser, &behavior.goal)) {
        return false;
    }
    bool read = lz_scope_require(parser, span, lz_pattern_variables(&behavior.goal));
    if (read && lz_parser_accept(parser, "assumes")) {
        do {
            read = read_assumption(parser, &behavior);
        } while (read && lz_parser_accept(parser, ","));
    }
    read = read && read_resources(parser, &behavior.resources) && lz_parser_stop(parser);
    LZ_PUSH(&current(parser)->behaviors, behavior);
    return read;
}

static bool read_incompatible(lz_parser *parser)
{
    lz_supertask *supertask = current(parser);
    uint32_t group = 0;
    do {
        uint32_t goal = 0;
        uint32_t named = 0;
        if (!lz_parser_known(parser, &parser->goal_names, "behaviour", &goal)) {
            return false;
        }
        for (uint32_t i = 0; i < supertask->behaviors.count; i++) {
            named |= (uint32_t)(supertask->behaviors.items[i].goal.head == goal) << i;
        }
        if (named == 0) {
            return lz_parser_error(parser, parser->lexer.previous.span,
                                   "'%.*s' is not a behaviour of this supertask",
                                   LZ_TOKEN_TEXT(parser->lexer.previous));
        }
        group |= named;
    } while (lz_parser_accept(parser, ","));
    for (uint32_t i = 0; i < supertask->behaviors.count; i++) {
        supertask->behaviors.items[i].incompatible |=
            (group >> i & 1) != 0 ? group & ~(1U << i) : 0;
    }
    return lz_parser_stop(parser);
}

static uint32_t find_supertask(const lz_story *story, const lz_role *role, lz_token name)
{
    for (uint32_t i = 0; i < role->supertasks.count; i++) {
        if (lz_token_is(name, story->supertasks.items[role->supertasks.items[i]].signature.name)) {
            return role->supertasks.items[i];
        }
    }
    return LZ_NONE;
}

bool lz_read_supertask(lz_parser *parser)
{
    static const lz_clause clauses[] = {{"behavior", LZ_PASS_BODIES, read_behavior},
                                        {"incompatible", LZ_PASS_LINKS, read_incompatible},
                                        {0}};
    static const lz_grammar grammar = {clauses};
    lz_story *story = parser->story;
    lz_token name;
    if (!lz_parser_name(parser, "the name of a supertask", &name)) {
        return false;
    }
    if (find_supertask(story, lz_parser_role(parser), name) != LZ_NONE) {
        return lz_parser_error(parser, name.span, "this role already has a supertask '%.*s'",
                               LZ_TOKEN_TEXT(name));
    }
    lz_supertask supertask = {{lz_parser_keep(parser, name), name.span}};
    lz_scope_open(parser, lz_parser_role(parser)->kind);
    if (!lz_read_parameters(parser, &supertask.signature)) {
        return false;
    }
    parser->owner = story->supertasks.count;
    LZ_PUSH(&story->supertasks, supertask);
    LZ_PUSH(&lz_parser_role(parser)->supertasks, parser->owner);
    lz_lexer block = parser->lexer;
    lz_read_block(parser, &grammar);
    parser->lexer = block;
    parser->pass = LZ_PASS_LINKS;
    bool read = lz_read_block(parser, &grammar);
    parser->pass = LZ_PASS_BODIES;
    return read;
}

bool lz_read_persona(lz_parser *parser)
{
    do {
        uint32_t goal = 0;
        if (!lz_parser_known(parser, &parser->goal_names, "behaviour", &goal)) {
            return false;
        }
        LZ_PUSH(&lz_parser_role(parser)->persona, goal);
    } while (lz_parser_accept(parser, ","));
    return lz_parser_stop(parser);
}

bool lz_read_pursues(lz_parser *parser)
{
    const lz_story *story = parser->story;
    lz_token name;
    if (!lz_parser_name(parser, "the name of a supertask", &name)) {
        return false;
    }
    lz_pattern call = {.head = LZ_NONE};
    for (uint32_t role = parser->role; role != LZ_NONE && call.head == LZ_NONE;
         role = story->roles.items[role].parent) {
        call.head = find_supertask(story, &story->roles.items[role], name);
    }
    if (call.head == LZ_NONE) {
        return lz_parser_error(parser, name.span,
                               "'%.*s' is not a supertask of this character or its role",
                               LZ_TOKEN_TEXT(name));
    }
    if (lz_parser_role(parser)->pursues.head != LZ_NONE) {
        return lz_parser_error(parser, name.span,
                               "a character pursues one supertask, and this is a second");
    }
    lz_scope_open(parser, lz_parser_role(parser)->kind);
    if (!lz_read_arguments(parser, name, &story->supertasks.items[call.head].signature, &call)) {
        return false;
    }
    for (uint32_t i = 0; i < call.count; i++) {
        if (call.args[i].kind != LZ_OPERAND_CONSTANT && !lz_is_self(parser, call.args[i])) {
            return lz_parser_error(parser, name.span,
                                   "'pursues' takes names, numbers or 'Self' as its arguments");
        }
    }
    lz_parser_role(parser)->pursues = call;
    return lz_parser_stop(parser);
}

static lz_ids watched_by(const lz_condition *condition)
{
    lz_ids predicates = {0};
    lz_condition_visit(condition, lz_collect_predicate, &predicates);
    lz_ids_sort_unique(&predicates);
    return predicates;
}

// Reads what follows `when` first, as it binds the variables of what comes before. Leaves the
// lexer where it was, and `*rest` after the condition.
static bool read_trigger(lz_parser *parser, lz_condition *when, lz_lexer *rest)
{
    lz_lexer start = parser->lexer;
    lz_scope_open(parser, lz_parser_role(parser)->kind);
    do {
        lz_lexer_advance(&parser->lexer);
    } while (parser->lexer.token.kind != LZ_TOKEN_END && !lz_parser_sees(parser, ".") &&
             !lz_parser_sees(parser, "}") && !lz_parser_sees(parser, "when"));
    *rest = (lz_lexer){0};
    if (lz_parser_accept(parser, "when")) {
        if (!lz_read_condition(parser, LZ_IN_MIND, when)) {
            return false;
        }
        *rest = parser->lexer;
    }
    parser->lexer = start;
    return true;
}

static bool pass_trigger(lz_parser *parser, const lz_lexer *rest)
{
    if (!lz_parser_expect(parser, "when")) {
        return false;
    }
    parser->lexer = *rest;
    return true;
}

bool lz_read_reflex(lz_parser *parser)
{
    lz_reflex reflex = {parser->lexer.token.span, .resources = LZ_WHOLE_CHARACTER};
    lz_lexer rest;
    if (!read_trigger(parser, &reflex.when, &rest) || !lz_read_goal_call(parser, &reflex.goal) ||
        !pass_trigger(parser, &rest) ||
        !lz_scope_require(parser, reflex.span, lz_pattern_variables(&reflex.goal)) ||
        !read_resources(parser, &reflex.resources)) {
        return false;
    }
    reflex.watches = watched_by(&reflex.when);
    LZ_PUSH(&lz_parser_role(parser)->reflexes, parser->story->reflexes.count);
    LZ_PUSH(&parser->story->reflexes, reflex);
    return lz_parser_stop(parser);
}

bool lz_read_want(lz_parser *parser)
{
    lz_want want = {parser->lexer.token.span};
    lz_lexer rest;
    if (!read_trigger(parser, &want.when, &rest)) {
        return false;
    }
    uint32_t given = parser->bound;
    if (!lz_read_condition(parser, LZ_IN_MIND, &want.goal)) {
        return false;
    }
    parser->bound = given;
    for (const lz_test *test = want.goal.tests; test < want.goal.tests + want.goal.count; test++) {
        uint32_t variables = lz_pattern_variables(&test->pattern) |
                             lz_expression_variables(test->left) |
                             lz_expression_variables(test->right);
        if (!lz_scope_require(parser, test->span, variables)) {
            return false;
        }
    }
    if ((rest.syntax != NULL && !pass_trigger(parser, &rest)) ||
        (lz_parser_accept(parser, "priority") &&
         !lz_parser_whole(parser, 0, 1000, &want.priority))) {
        return false;
    }
    want.scope = lz_scope_keep(parser);
    want.watches = watched_by(&want.when);
    LZ_PUSH(&lz_parser_role(parser)->wants, parser->story->wants.count);
    LZ_PUSH(&parser->story->wants, want);
    return lz_parser_stop(parser);
}
