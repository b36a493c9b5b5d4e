#include "base/lexer.h"

#include <string.h>

static bool starts_with(const char *text, const char *start)
{
    return text[0] == start[0] && strncmp(text, start, strlen(start)) == 0;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

uint32_t lz_space_length(const char *text)
{
    if (*text == ' ' || (*text >= '\t' && *text <= '\r')) {
        return 1;
    }
    if (starts_with(text, "\xC2\xA0")) {
        return 2;
    }
    bool wide =
        starts_with(text, "\xE2\x80") && ((unsigned char)text[2] <= 0x8B || text[2] == '\xAF');
    return wide || starts_with(text, "\xE3\x80\x80") ? 3 : 0;
}

// Beyond ASCII everything counts as a letter, except the blocks that hold curly quotes, dashes,
// arrows and mathematical signs: a word processor's punctuation must not melt into a name.
static uint32_t letter_length(const char *text)
{
    unsigned char byte = (unsigned char)*text;
    if (byte < 0x80) {
        return byte == '_' || is_digit(*text) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
    }
    return byte == 0xC2 || byte == 0xE2 || lz_space_length(text) > 0
               ? 0
               : (uint32_t)lz_utf8_length(text, 4);
}

static void report(const lz_lexer *lexer, const char *at, const char *message)
{
    const lz_source *source = lexer->token.span.source;
    if (lexer->diags != NULL) {
        lz_diags_error(lexer->diags, (lz_span){source, (uint32_t)(at - source->text), 1}, "%s",
                       message);
    }
}

static const char *skip_blanks(const lz_lexer *lexer, const char *at)
{
    for (;;) {
        uint32_t space = lz_space_length(at);
        if (space > 0) {
            at += space;
        } else if (starts_with(at, lexer->syntax->line_comment)) {
            at += strcspn(at, "\n");
        } else if (lexer->syntax->block_comments && starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            if (end == NULL) {
                report(lexer, at, "this comment never ends; close it with '*/'");
            }
            at = end != NULL ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static const char *end_of_string(const lz_lexer *lexer, const char *start)
{
    const char *at = start + 1;
    while (*at != '"') {
        if (*at == '\0' || *at == '\n') {
            report(lexer, start, "this string never ends; close it with '\"' on the same line");
            return at;
        }
        at += *at == '\\' && (at[1] == '"' || at[1] == '\\') ? 2 : 1;
    }
    return at + 1;
}

static const char *end_of_number(const char *at)
{
    at += strspn(at, "0123456789");
    return *at == '.' && is_digit(at[1]) ? at + 1 + strspn(at + 1, "0123456789") : at;
}

static const char *end_of_name(const char *at)
{
    for (uint32_t step = letter_length(at); step > 0; step = letter_length(at)) {
        at += step;
    }
    return at;
}

static const char *end_of_mark(const lz_syntax *syntax, const char *at)
{
    for (const char *const *mark = syntax->long_marks; *mark != NULL; mark++) {
        if (starts_with(at, *mark)) {
            return at + strlen(*mark);
        }
    }
    return at + lz_utf8_length(at, 4);
}

lz_token lz_lexer_advance(lz_lexer *lexer)
{
    lexer->previous = lexer->token;
    const lz_source *source = lexer->token.span.source;
    const char *start =
        skip_blanks(lexer, lz_span_text(lexer->token.span) + lexer->token.span.length);
    const char *end = start;
    lz_token_kind kind = LZ_TOKEN_END;
    if (*start == '"') {
        kind = LZ_TOKEN_STRING;
        end = end_of_string(lexer, start);
    } else if (is_digit(*start)) {
        kind = LZ_TOKEN_NUMBER;
        end = end_of_number(start);
    } else if (letter_length(start) > 0) {
        kind = LZ_TOKEN_NAME;
        end = end_of_name(start);
    } else if (*start != '\0') {
        kind = LZ_TOKEN_MARK;
        end = end_of_mark(lexer->syntax, start);
    }
    lexer->token =
        (lz_token){kind, {source, (uint32_t)(start - source->text), (uint32_t)(end - start)}};
    return lexer->previous;
}

lz_lexer lz_lexer_start(const lz_source *source, const lz_syntax *syntax, lz_diags *diags)
{
    lz_lexer lexer = {.syntax = syntax, .diags = diags, .token.span.source = source};
    lz_lexer_advance(&lexer);
    return lexer;
}

lz_token lz_lexer_peek(const lz_lexer *lexer)
{
    lz_lexer ahead = *lexer;
    ahead.diags = NULL;
    lz_lexer_advance(&ahead);
    return ahead.token;
}

bool lz_token_is(lz_token token, const char *text)
{
    return strlen(text) == token.span.length &&
           memcmp(lz_span_text(token.span), text, token.span.length) == 0;
}

bool lz_lexer_accept(lz_lexer *lexer, const char *text)
{
    bool found = lz_token_is(lexer->token, text);
    if (found) {
        lz_lexer_advance(lexer);
    }
    return found;
}

bool lz_lexer_expect(lz_lexer *lexer, const char *text)
{
    if (lz_lexer_accept(lexer, text)) {
        return true;
    }
    lz_text wanted = {0};
    lz_text_printf(&wanted, "'%s'", text);
    lz_lexer_unexpected(lexer, lz_text_string(&wanted));
    LZ_FREE(&wanted);
    return false;
}

bool lz_lexer_unexpected(lz_lexer *lexer, const char *wanted)
{
    lz_span span = lexer->token.span;
    const char *found = lz_span_text(span);
    if (lexer->diags == NULL) {
        return false;
    }
    if (lexer->token.kind == LZ_TOKEN_END) {
        lz_diags_error(lexer->diags, span, "expected %s, found the end of the file", wanted);
    } else if ((unsigned char)*found < ' ') {
        lz_diags_error(lexer->diags, span, "expected %s, found the control character 0x%02X",
                       wanted, (unsigned)*found);
    } else {
        lz_diags_error(lexer->diags, span, "expected %s, found '%.*s'", wanted,
                       (int)lz_utf8_clip(found, span.length, 60), found);
    }
    return false;
}

bool lz_token_is_capitalized(lz_token token)
{
    const unsigned char *at = (const unsigned char *)lz_span_text(token.span);
    if (token.kind != LZ_TOKEN_NAME || at[0] >= 0xE0) {
        return false;
    }
    uint32_t letter = at[0] < 0x80 ? at[0] : (at[0] & 0x1FU) << 6 | (at[1] & 0x3FU);
    if (letter >= 0x100 && letter <= 0x17E) {
        // Latin Extended-A alternates capital and small, and changes step twice.
        bool odd_run = (letter >= 0x138 && letter <= 0x148) || letter >= 0x179;
        return letter % 2 == (odd_run ? 1 : 0);
    }
    return (letter >= 'A' && letter <= 'Z') || (letter >= 0xC0 && letter <= 0xDE) ||
           (letter >= 0x386 && letter <= 0x3AB) || (letter >= 0x400 && letter <= 0x42F);
}

void lz_token_unquote(lz_token token, lz_text *out)
{
    const char *end = lz_span_text(token.span) + token.span.length;
    for (const char *at = lz_span_text(token.span) + 1; at < end && *at != '"'; at++) {
        char character = *at;
        if (character == '\\' && at + 1 < end && strchr("nt\"\\", at[1]) != NULL) {
            at++;
            character = (char)(*at == 'n' ? '\n' : *at == 't' ? '\t' : *at);
        }
        LZ_PUSH(out, character);
    }
}
