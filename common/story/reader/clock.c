// The time of day: `clock advances HOURS every DURATION.`
#include "story/reader/life.h"

#include <string.h>

void lz_declare_time(lz_parser *parser)
{
    lz_predicate time = {
        {"time"}, LZ_PUBLIC, .is_quantity = true, .kind = LZ_NONE, .known = LZ_NONE};
    lz_symbols_intern(&parser->predicate_names, time.signature.name, strlen(time.signature.name));
    parser->story->life.time = lz_add_predicate(parser, time);
}

bool lz_read_clock(lz_parser *parser)
{
    lz_life *life = &parser->story->life;
    int64_t step = 0;
    if (life->clock_ms > 0) {
        return lz_parser_error(parser, parser->lexer.previous.span,
                               "the story has a clock already; keep one");
    }
    if (!lz_parser_expect(parser, "advances") || !lz_parser_number(parser, &step)) {
        return false;
    }
    if (step <= 0 || step >= (int64_t)LZ_HOURS_IN_A_DAY * LZ_NUMBER_ONE) {
        return lz_parser_error(parser, parser->lexer.previous.span,
                               "a clock advances by more than 0 hours and fewer than %d",
                               LZ_HOURS_IN_A_DAY);
    }
    if (!lz_parser_expect(parser, "every") || !lz_parser_duration(parser, &life->clock_ms)) {
        return false;
    }
    if (life->clock_ms == 0) {
        return lz_parser_error(parser, parser->lexer.previous.span,
                               "a clock's steps must be at least 1ms apart");
    }
    life->clock_step = (uint32_t)step;
    parser->story->layouts.items[life->time].home = LZ_HOME_PUBLIC;
    return lz_parser_stop(parser);
}
