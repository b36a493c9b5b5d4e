// Java's numbers and strings, which have more forms than the shared lexer knows.
#include "tactics/compiler/parser.h"

#include <math.h>
#include <string.h>

static const char decimal_digits[] = "0123456789";

static unsigned digit_value(char character)
{
    unsigned letter = ((unsigned)character | 0x20U) - 'a';
    return character >= '0' && character <= '9' ? (unsigned)(character - '0')
           : letter < 26                        ? letter + 10
                                                : UINT8_MAX;
}

static bool is_one_of(char character, const char *set)
{
    return character != '\0' && strchr(set, character) != NULL;
}

static bool is_hexadecimal(const char *text)
{
    return text[0] == '0' && is_one_of(text[1], "xX");
}

static uint32_t literal_length(const char *text)
{
    uint32_t length = 1;
    while (digit_value(text[length]) != UINT8_MAX || is_one_of(text[length], "._") ||
           (is_one_of(text[length], "+-") && is_one_of(text[length - 1], "eE") &&
            !is_hexadecimal(text))) {
        length++;
    }
    return length;
}

static bool read_whole(const char *text, bool negative, lz_abl_value *value)
{
    unsigned base = is_hexadecimal(text) ? 16 : text[0] == '0' ? 8 : 10;
    const char *digits = text + (base == 16 ? 2 : 0);
    const char *at = digits;
    uint64_t total = 0;
    for (; digit_value(*at) < base; at++) {
        if (total > (UINT64_MAX - digit_value(*at)) / base) {
            return false;
        }
        total = total * base + digit_value(*at);
    }
    bool is_long = is_one_of(*at, "lL");
    uint64_t all_bits = is_long ? UINT64_MAX : UINT32_MAX;
    *value = lz_abl_convert(lz_abl_whole(LZ_ABL_LONG, (int64_t)(negative ? 0 - total : total)),
                            is_long ? LZ_ABL_LONG : LZ_ABL_INT);
    return at > digits && at[is_long] == '\0' &&
           total <= (base == 10 ? all_bits / 2 + negative : all_bits);
}

/// The number goes to `strtod` without its point, whose spelling depends on the locale.
static bool read_real(const char *text, bool negative, lz_abl_value *value)
{
    int whole = (int)strspn(text, decimal_digits);
    const char *fraction = text + whole + (text[whole] == '.');
    int places = (int)strspn(fraction, decimal_digits);
    const char *rest = fraction + places;
    long exponent = 0;
    if (is_one_of(*rest, "eE") && digit_value(rest[1 + is_one_of(rest[1], "+-")]) < 10) {
        char *end = NULL;
        exponent = strtol(rest + 1, &end, 10);
        rest = end;
    }
    if (exponent < -9999 || exponent > 9999 || rest[is_one_of(*rest, "fFdD")] != '\0') {
        return false;
    }
    lz_text plain = {0};
    lz_text_printf(&plain, "%s%.*s%.*se%ld", negative ? "-" : "", whole, text, places, fraction,
                   exponent - places);
    *value = is_one_of(*rest, "fF")
                 ? lz_abl_real(LZ_ABL_FLOAT, strtof(lz_text_string(&plain), NULL))
                 : lz_abl_real(LZ_ABL_DOUBLE, strtod(lz_text_string(&plain), NULL));
    LZ_FREE(&plain);
    return !isinf(value->real);
}

lz_abl_code *lz_abl_parse_number(lz_abl_parser *parser, bool negative)
{
    parser->lexer.token.span.length = literal_length(lz_span_text(parser->lexer.token.span));
    lz_span span = lz_lexer_advance(&parser->lexer).span;
    lz_text digits = {0};
    for (uint32_t i = 0; i < span.length; i++) {
        if (lz_span_text(span)[i] != '_') {
            LZ_PUSH(&digits, lz_span_text(span)[i]);
        }
    }
    const char *text = lz_text_string(&digits);
    lz_abl_value value = {0};
    bool is_real = !is_hexadecimal(text) && strpbrk(text, ".eEfFdD") != NULL;
    bool valid = is_real ? read_real(text, negative, &value) : read_whole(text, negative, &value);
    if (!valid) {
        lz_abl_error(parser, span,
                     "'%.40s' is malformed or too large; numbers look like 12, 12L, 0x1F, 1.5 or "
                     "1.5f",
                     text);
    }
    LZ_FREE(&digits);
    return valid ? lz_abl_make_constant(parser, value, span) : lz_abl_make_unknown(parser);
}

/// Reads `\uXXXX`, or returns 0.
static uint32_t read_unit(const char *at)
{
    if (at[0] != '\\' || at[1] != 'u') {
        return 0;
    }
    uint32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        if (digit_value(at[i]) >= 16) {
            return 0;
        }
        unit = unit * 16 + digit_value(at[i]);
    }
    return unit;
}

/// Adds the escape at `at` and returns its length, or 0 if it is none.
static uint32_t read_escape(const char *at, lz_text *out)
{
    static const char letters[] = "btnfr\"'\\";
    if (is_one_of(at[1], letters)) {
        LZ_PUSH(out, "\b\t\n\f\r\"'\\"[strchr(letters, at[1]) - letters]);
        return 2;
    }
    uint32_t unit = read_unit(at);
    if (unit >> 10 == 0x36 && read_unit(at + 6) >> 10 == 0x37) {
        lz_text_add_code_point(out, 0x10000 + ((unit & 0x3FF) << 10 | (read_unit(at + 6) & 0x3FF)));
        return 12;
    }
    if (unit == 0 || unit >> 11 == 0x1B) {
        return 0;
    }
    lz_text_add_code_point(out, unit);
    return 6;
}

lz_abl_code *lz_abl_parse_string(lz_abl_parser *parser)
{
    lz_span span = lz_lexer_advance(&parser->lexer).span;
    const char *text = lz_span_text(span);
    lz_text content = {0};
    for (uint32_t at = 1; at + 1 < span.length;) {
        if (text[at] != '\\') {
            LZ_PUSH(&content, text[at++]);
            continue;
        }
        uint32_t length = read_escape(text + at, &content);
        if (length == 0) {
            lz_abl_error(parser, (lz_span){span.source, span.offset + at, 1},
                         "unknown escape; write '\\\\' for a backslash");
            break;
        }
        at += length;
    }
    lz_abl_value value = {.type = LZ_ABL_STRING};
    value.object = lz_abl_make_string(parser, lz_text_string(&content), content.count);
    LZ_FREE(&content);
    return lz_abl_make_constant(parser, value, span);
}
