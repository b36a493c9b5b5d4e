// The small pieces that clauses are made of.
#include "story/reader/parser.h"

#include "base/numbers.h"
#include "base/suggest.h"
#include "story/writing.h"

#include <string.h>

bool lz_parser_error(lz_parser *parser, lz_span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lz_diags_add(parser->diags, true, span, format, arguments);
    va_end(arguments);
    return false;
}

bool lz_parser_accept(lz_parser *parser, const char *text)
{
    return lz_lexer_accept(&parser->lexer, text);
}

bool lz_parser_expect(lz_parser *parser, const char *text)
{
    return lz_lexer_expect(&parser->lexer, text);
}

bool lz_parser_sees(const lz_parser *parser, const char *text)
{
    return lz_token_is(parser->lexer.token, text);
}

bool lz_parser_stop(lz_parser *parser)
{
    lz_span last = parser->lexer.previous.span;
    if (lz_parser_accept(parser, ".")) {
        return true;
    }
    if (lz_span_line(last) == lz_span_line(parser->lexer.token.span)) {
        return lz_lexer_unexpected(&parser->lexer, "'.'");
    }
    return lz_parser_error(parser, (lz_span){last.source, last.offset + last.length, 0},
                           "expected '.' or ',' at the end of this line");
}

bool lz_parser_name(lz_parser *parser, const char *wanted, lz_token *name)
{
    *name = parser->lexer.token;
    if (name->kind != LZ_TOKEN_NAME || lz_token_is(*name, "_")) {
        return lz_lexer_unexpected(&parser->lexer, wanted);
    }
    if (lz_token_is_capitalized(*name)) {
        return lz_parser_error(parser, name->span,
                               "expected %s, found '%.*s'; only variables start with a capital",
                               wanted, LZ_TOKEN_TEXT(*name));
    }
    lz_lexer_advance(&parser->lexer);
    return true;
}

uint32_t lz_token_find(lz_token token, const lz_symbols *names)
{
    return lz_symbols_find(names, lz_span_text(token.span), token.span.length);
}

bool lz_parser_unknown(lz_parser *parser, lz_token name, const lz_symbols *names, const char *noun,
                       const char *advice)
{
    const char *near = lz_suggest(names, lz_span_text(name.span), name.span.length);
    if (near != NULL) {
        return lz_parser_error(parser, name.span, "unknown %s '%.*s'; did you mean '%s'?", noun,
                               LZ_TOKEN_TEXT(name), near);
    }
    return lz_parser_error(parser, name.span, "unknown %s '%.*s'; %s", noun, LZ_TOKEN_TEXT(name),
                           advice);
}

static bool name_of(lz_parser *parser, const char *noun, lz_token *name)
{
    lz_text wanted = {0};
    lz_text_printf(&wanted, "the name of %s %s", strchr("aeiou", noun[0]) != NULL ? "an" : "a",
                   noun);
    bool found = lz_parser_name(parser, lz_text_string(&wanted), name);
    LZ_FREE(&wanted);
    return found;
}

bool lz_parser_known(lz_parser *parser, const lz_symbols *names, const char *noun, uint32_t *index)
{
    lz_token name;
    if (!name_of(parser, noun, &name)) {
        return false;
    }
    *index = lz_token_find(name, names);
    return *index != LZ_NONE ||
           lz_parser_unknown(parser, name, names, noun, "the story declares none of that name");
}

bool lz_parser_fresh(lz_parser *parser, lz_symbols *names, const char *noun, lz_token *name)
{
    if (!name_of(parser, noun, name)) {
        return false;
    }
    if (lz_token_find(*name, names) != LZ_NONE) {
        return lz_parser_error(parser, name->span,
                               "'%.*s' is declared already; give this %s another name",
                               LZ_TOKEN_TEXT(*name), noun);
    }
    if (lz_symbols_count(names) >= LZ_DECLARATIONS_MAX) {
        return lz_parser_error(parser, name->span, "this %s is one more than the limit of %d", noun,
                               LZ_DECLARATIONS_MAX);
    }
    lz_symbols_intern(names, lz_span_text(name->span), name->span.length);
    return true;
}

const char *lz_parser_keep(lz_parser *parser, lz_token token)
{
    return lz_arena_string(&parser->story->arena, lz_span_text(token.span), token.span.length);
}

bool lz_parser_string(lz_parser *parser, const char **text)
{
    if (parser->lexer.token.kind != LZ_TOKEN_STRING) {
        return lz_lexer_unexpected(&parser->lexer, "text in straight double quotes");
    }
    lz_text content = {0};
    lz_token_unquote(lz_lexer_advance(&parser->lexer), &content);
    *text = lz_arena_string(&parser->story->arena, content.items, content.count);
    LZ_FREE(&content);
    return true;
}

bool lz_parser_number(lz_parser *parser, int64_t *thousandths)
{
    bool negative = lz_parser_accept(parser, "-");
    lz_token token = parser->lexer.token;
    if (token.kind != LZ_TOKEN_NUMBER) {
        return lz_lexer_unexpected(&parser->lexer, "a number");
    }
    lz_lexer_advance(&parser->lexer);
    const char *text = lz_span_text(token.span);
    size_t digits = strspn(text, "0123456789");
    size_t decimals = token.span.length > digits ? token.span.length - digits - 1 : 0;
    uint64_t number = 0;
    bool fits = decimals <= 3 && lz_parse_whole(text, digits, 0, LZ_NUMBER_MAX, &number);
    for (size_t i = 0; fits && i < 3; i++) {
        number = number * 10 + (i < decimals ? (uint64_t)(text[digits + 1 + i] - '0') : 0);
    }
    if (!fits || number > LZ_NUMBER_MAX) {
        return lz_parser_error(
            parser, token.span,
            "'%.*s' does not fit: numbers go up to %d, with at most three decimals",
            LZ_TOKEN_TEXT(token), LZ_NUMBER_MAX / LZ_NUMBER_ONE);
    }
    *thousandths = negative ? -(int64_t)number : (int64_t)number;
    return true;
}

bool lz_parser_whole(lz_parser *parser, uint32_t least, uint32_t most, uint32_t *number)
{
    lz_token token = parser->lexer.token;
    uint64_t value = 0;
    if (!lz_parse_whole(lz_span_text(token.span), token.span.length, least, most, &value)) {
        return lz_parser_error(parser, token.span,
                               "expected a whole number from %u to %u, found '%.*s'", least, most,
                               LZ_TOKEN_TEXT(token));
    }
    lz_lexer_advance(&parser->lexer);
    *number = (uint32_t)value;
    return true;
}

bool lz_parser_duration(lz_parser *parser, uint32_t *ms)
{
    enum {
        HOUR = 3600000,
        HOURS_MAX = 1000
    };
    static const struct {
        const char *name;
        int64_t ms;
    } units[] = {{"ms", 1}, {"s", 1000}, {"min", 60000}, {"h", HOUR}};
    lz_span start = parser->lexer.token.span;
    int64_t amount = 0;
    if (!lz_parser_number(parser, &amount)) {
        return false;
    }
    for (size_t i = 0; i < LZ_COUNT(units); i++) {
        if (lz_parser_accept(parser, units[i].name)) {
            int64_t total = amount * units[i].ms / LZ_NUMBER_ONE;
            *ms = (uint32_t)total;
            return (amount >= 0 && total <= (int64_t)HOURS_MAX * HOUR) ||
                   lz_parser_error(parser, start, "a duration goes from 0s to %dh", HOURS_MAX);
        }
    }
    return lz_lexer_unexpected(&parser->lexer, "a unit of time (ms, s, min or h)");
}

bool lz_parser_status(lz_parser *parser, lz_status *status)
{
    for (lz_status each = LZ_STARTED; each <= LZ_CANCELLED; each++) {
        if (lz_parser_accept(parser, lz_status_name(each))) {
            *status = each;
            return true;
        }
    }
    return false;
}

bool lz_parser_resource(lz_parser *parser, uint32_t *resources)
{
    lz_token name;
    if (!name_of(parser, "resource", &name)) {
        return false;
    }
    lz_symbol bit =
        lz_symbols_intern(&parser->story->resources, lz_span_text(name.span), name.span.length);
    if (bit >= LZ_RESOURCES_MAX) {
        return lz_parser_error(parser, name.span, "a story may name at most %d resources",
                               LZ_RESOURCES_MAX);
    }
    *resources |= 1U << bit;
    return true;
}

lz_statement *lz_parser_statement(lz_parser *parser)
{
    return &parser->statements.items[parser->statement];
}
