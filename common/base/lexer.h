// Tokens for the languages made of names, numbers, quoted strings and punctuation. Keywords are
// ordinary names, so a parser decides where a word is special.
#pragma once

#include "base/diags.h"

typedef enum lz_token_kind {
    LZ_TOKEN_END,
    LZ_TOKEN_NAME,   // Letters of any script, digits and `_`, not starting with a digit.
    LZ_TOKEN_NUMBER, // Digits, and perhaps a point and more digits. A sign is a mark.
    LZ_TOKEN_STRING, // The span includes the quotes.
    LZ_TOKEN_MARK,   // One of the syntax's long marks, or any other single character.
} lz_token_kind;

typedef struct lz_token {
    lz_token_kind kind;
    lz_span span;
} lz_token;

typedef struct lz_syntax {
    const char *line_comment;      // What starts a comment that runs to the end of the line.
    bool block_comments;           // Whether C's block comments are allowed.
    const char *const *long_marks; // Ends with NULL. The first that matches wins.
} lz_syntax;

/// To look ahead, copy the lexer, set the copy's `diags` to NULL and advance it.
typedef struct lz_lexer {
    const lz_syntax *syntax;
    lz_diags *diags;
    lz_token token;    // The next token, not yet taken.
    lz_token previous; // The last token taken.
} lz_lexer;

lz_lexer lz_lexer_start(const lz_source *source, const lz_syntax *syntax, lz_diags *diags);

/// Takes the next token and returns it.
lz_token lz_lexer_advance(lz_lexer *lexer);

/// Returns the token after the next one.
lz_token lz_lexer_peek(const lz_lexer *lexer);

/// Takes the next token if it is this name or mark.
bool lz_lexer_accept(lz_lexer *lexer, const char *text);

/// Like `lz_lexer_accept`, but reports what was found instead.
bool lz_lexer_expect(lz_lexer *lexer, const char *text);

/// Reports "expected `wanted`, found ..." at the next token. Always returns false.
bool lz_lexer_unexpected(lz_lexer *lexer, const char *wanted);

bool lz_token_is(lz_token token, const char *text);

/// Whether a name starts with a capital letter: Latin, with or without accents, Greek or Cyrillic.
bool lz_token_is_capitalized(lz_token token);

/// Adds a string token's content, with `\n`, `\t`, `\"` and `\\` resolved.
void lz_token_unquote(lz_token token, lz_text *out);

/// The length in bytes of the white space at `text`, or 0. A no-break space counts.
uint32_t lz_space_length(const char *text);
