// `handler GOAL on BELIEF.`
#include "story/reader/life.h"

bool lz_read_handler(lz_parser *parser)
{
    lz_span goal_span = parser->lexer.token.span;
    lz_handler handler = {.span = goal_span};
    lz_operand knower;
    lz_scope_open(parser, LZ_KIND_CHARACTER);
    if (!lz_read_goal_call(parser, &handler.goal) || !lz_parser_expect(parser, "on")) {
        return false;
    }
    lz_span span = parser->lexer.token.span;
    if (!lz_read_literal(parser, &handler.belief, &knower)) {
        return false;
    }
    const lz_predicate *predicate = lz_story_predicate(parser->story, handler.belief.head);
    if (predicate->visibility != LZ_BELIEF || predicate->is_quantity ||
        knower.kind != LZ_OPERAND_ANY) {
        return lz_parser_error(parser, span,
                               "a handler uses up the fact that it answers, so that must be a "
                               "plain 'belief'; to react to anything else, write a 'reflex'");
    }
    parser->bound |= lz_pattern_variables(&handler.belief);
    LZ_PUSH(&parser->story->life.handlers, handler);
    return lz_scope_require(parser, goal_span, lz_pattern_variables(&handler.goal)) &&
           lz_parser_stop(parser);
}
