// What a goal needs of its performer: `uses hands, Tool at Place seems calm`.
#include "story/reader/life.h"

#include <string.h>

static bool read_thing(lz_parser *parser, lz_operand *thing)
{
    if (lz_parser_sees(parser, "_")) {
        return lz_lexer_unexpected(&parser->lexer, "a name or a variable");
    }
    return lz_read_operand(parser, LZ_KIND_THING, thing);
}

static bool sees_object(const lz_parser *parser)
{
    return lz_token_is_capitalized(parser->lexer.token) ||
           lz_token_find(parser->lexer.token, &parser->story->object_names) != LZ_NONE;
}

bool lz_read_demanded_resources(lz_parser *parser, lz_demands *demands)
{
    uint32_t objects = 0;
    demands->resources = 0;
    memset(demands->objects, 0, sizeof demands->objects);
    if (lz_parser_accept(parser, "nothing")) {
        return true;
    }
    bool read = true;
    do {
        if (!sees_object(parser)) {
            read = lz_parser_resource(parser, &demands->resources);
        } else if (objects < LZ_DEMANDED_OBJECTS_MAX) {
            read = read_thing(parser, &demands->objects[objects++]);
        } else {
            read = lz_parser_error(parser, parser->lexer.token.span,
                                   "a goal may use at most %d objects", LZ_DEMANDED_OBJECTS_MAX);
        }
    } while (read && lz_parser_accept(parser, ","));
    return read;
}

bool lz_read_demanded_place(lz_parser *parser, lz_demands *demands)
{
    return read_thing(parser, &demands->place);
}

bool lz_read_demanded_manner(lz_parser *parser, lz_demands *demands)
{
    lz_token name;
    if (!lz_parser_name(parser, "an emotional state such as 'calm'", &name)) {
        return false;
    }
    demands->manner = 1 + lz_symbols_intern(&parser->story->life.manners, lz_span_text(name.span),
                                            name.span.length);
    return true;
}

bool lz_read_demands(lz_parser *parser, lz_demands *demands)
{
    for (bool read = true; read;) {
        if (lz_parser_accept(parser, "uses")) {
            read = lz_read_demanded_resources(parser, demands);
        } else if (lz_parser_accept(parser, "at")) {
            read = lz_read_demanded_place(parser, demands);
        } else if (lz_parser_accept(parser, "seems")) {
            read = lz_read_demanded_manner(parser, demands);
        } else {
            return true;
        }
    }
    return false;
}

uint32_t lz_demands_variables(const lz_demands *demands)
{
    lz_pattern all = {.count = 1 + LZ_DEMANDED_OBJECTS_MAX, .args = {demands->place}};
    memcpy(all.args + 1, demands->objects, sizeof demands->objects);
    return lz_pattern_variables(&all);
}

bool lz_read_proviso(lz_parser *parser, lz_span span, uint32_t variables, lz_condition *when)
{
    return (!lz_parser_accept(parser, "when") || lz_read_condition(parser, LZ_IN_MIND, when)) &&
           lz_scope_require(parser, span, variables);
}

bool lz_read_announcement(lz_parser *parser)
{
    lz_span span = parser->lexer.token.span;
    lz_announcement announcement = {0};
    lz_form *form = &announcement.form;
    lz_scope_open(parser, LZ_KIND_CHARACTER);
    if (!lz_read_goal_call(parser, &form->goal)) {
        return false;
    }
    parser->bound |= lz_pattern_variables(&form->goal);
    if (!lz_read_demands(parser, &form->demands) ||
        !lz_read_proviso(parser, span, lz_demands_variables(&form->demands), &announcement.when)) {
        return false;
    }
    LZ_PUSH(&parser->story->life.announcements, announcement);
    return lz_parser_stop(parser);
}
