// Knowledge-update rules: `on ACTION STATUS { AUDIENCE learns EFFECTS when CONDITION if CONDITION.
// }`
#include "story/reader/parser.h"

#include <string.h>

static bool read_audience(lz_parser *parser, lz_lesson *lesson)
{
    if (lz_parser_accept(parser, "participants")) {
        lesson->audience = LZ_AUDIENCE_PARTICIPANTS;
    } else if (lz_parser_accept(parser, "everyone")) {
        lesson->audience = LZ_AUDIENCE_EVERYONE;
    } else if (lz_parser_accept(parser, "witnesses")) {
        lesson->audience = LZ_AUDIENCE_NEAR;
        if (lz_parser_accept(parser, "of") &&
            !lz_read_operand(parser, LZ_KIND_THING, &lesson->who)) {
            return false;
        }
        if (lesson->who.kind == LZ_OPERAND_ANY && lesson->action.count == 0) {
            return lz_parser_error(
                parser, lesson->span,
                "this action happens nowhere in particular; say 'witnesses of PLACE'");
        }
    } else {
        lesson->audience = LZ_AUDIENCE_ONE;
        if (!lz_read_operand(parser, LZ_KIND_CHARACTER, &lesson->who)) {
            return false;
        }
    }
    return lz_parser_accept(parser, "learn") || lz_parser_accept(parser, "learns") ||
           lz_lexer_unexpected(&parser->lexer, "'learn' or 'learns'");
}

// Moves to `when`, `if` or the end of the line. A predicate of such a name follows a comma.
static void skip_effects(lz_parser *parser)
{
    lz_lexer_advance(&parser->lexer);
    while (parser->lexer.token.kind != LZ_TOKEN_END && !lz_parser_sees(parser, ".") &&
           !lz_parser_sees(parser, "}")) {
        bool is_word = lz_parser_sees(parser, "when") || lz_parser_sees(parser, "if");
        if (is_word && !lz_token_is(parser->lexer.previous, ",")) {
            return;
        }
        lz_lexer_advance(&parser->lexer);
    }
}

static void note_self(void *context, const lz_pattern *pattern)
{
    *(bool *)context |= (lz_pattern_variables(pattern) >> LZ_SELF & 1) != 0;
}

static bool read_conditions(lz_parser *parser, lz_lesson *lesson)
{
    if (lz_parser_accept(parser, "when") &&
        !lz_read_condition(parser, LZ_IN_TRUTH, &lesson->when)) {
        return false;
    }
    bool names_self = lz_is_self(parser, lesson->who);
    lz_condition_visit(&lesson->when, note_self, &names_self);
    for (uint32_t i = 0; i < lesson->when.count; i++) {
        names_self |= (lesson->when.tests[i].inputs >> LZ_SELF & 1) != 0;
    }
    if (names_self) {
        return lz_parser_error(
            parser, lesson->span,
            "here 'Self' is whoever learns, so it can stand only in what is learnt and after 'if'");
    }
    if (lesson->audience == LZ_AUDIENCE_ONE && lesson->who.kind == LZ_OPERAND_ANY) {
        return lz_parser_error(parser, lesson->span, "'_' cannot learn; say 'everyone'");
    }
    if (lesson->who.kind == LZ_OPERAND_VARIABLE &&
        !lz_scope_require(parser, lesson->span, 1U << lesson->who.value)) {
        return false;
    }
    return (!lz_parser_accept(parser, "if") ||
            lz_read_condition(parser, LZ_IN_MIND, &lesson->if_believed)) &&
           lz_parser_stop(parser);
}

// The conditions come last and are read first, as they bind the variables of what is learnt.
static bool read_lesson_parts(lz_parser *parser, lz_lesson *lesson)
{
    if (!read_audience(parser, lesson)) {
        return false;
    }
    lz_lexer effects = parser->lexer;
    skip_effects(parser);
    uint32_t end = parser->lexer.token.span.offset;
    if (!read_conditions(parser, lesson)) {
        return false;
    }
    parser->lexer = effects;
    return lz_read_effects(parser, LZ_IN_MIND, &lesson->learns) &&
           (parser->lexer.token.span.offset == end || lz_parser_stop(parser));
}

// The rule's head waits at the end of the story's lessons while its lines are read.
static bool read_lesson(lz_parser *parser)
{
    lz_story *story = parser->story;
    lz_parser outer = *parser;
    lz_lesson lesson = LZ_LAST(&story->lessons);
    lesson.span = parser->lexer.token.span;
    bool read = read_lesson_parts(parser, &lesson);
    if (read) {
        uint32_t index = story->lessons.count - 1;
        LZ_INSERT(&story->lessons, index, lesson);
        LZ_PUSH(&story->actions.items[lesson.action.head].lessons, index);
    }
    memcpy(parser->variables, outer.variables, sizeof outer.variables);
    parser->variable_count = outer.variable_count;
    parser->bound = outer.bound;
    return read;
}

static bool always(const lz_parser *parser)
{
    (void)parser;
    return true;
}

bool lz_read_update_rule(lz_parser *parser)
{
    static const lz_grammar grammar = {.is_other = always,
                                       .other = {NULL, LZ_PASS_BODIES, read_lesson}};
    lz_lesson head = {parser->lexer.token.span, .status = LZ_SUCCEEDED};
    lz_scope_open(parser, LZ_KIND_CHARACTER);
    if (!lz_read_action_call(parser, &head.action)) {
        return false;
    }
    if ((lz_pattern_variables(&head.action) >> LZ_SELF & 1) != 0) {
        return lz_parser_error(
            parser, head.span,
            "in an 'on' rule 'Self' is whoever learns; give the performer another name");
    }
    if (!lz_parser_status(parser, &head.status) && !lz_parser_sees(parser, "{")) {
        return lz_lexer_unexpected(&parser->lexer,
                                   "'started', 'succeeded', 'failed', 'cancelled' or '{'");
    }
    parser->bound |= lz_pattern_variables(&head.action);
    LZ_PUSH(&parser->story->lessons, head);
    bool read = lz_read_block(parser, &grammar);
    parser->story->lessons.count--;
    return read;
}
