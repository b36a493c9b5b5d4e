// Finds where clauses end, and hands each to the function that reads it.
#include "base/suggest.h"
#include "story/reader/parser.h"

#include <string.h>

// A line at the margin that can only be a new statement ends the one before it, so that one
// missing '.' or '}' is one error.
static bool starts_statement(const lz_lexer *lexer, uint32_t depth)
{
    static const char *const blocks[] = {"action", "role",     "character", "crowd",
                                         "on",     "scenario", "plot"};
    static const char *const lines[] = {"kind",      "public",   "visible", "secret",    "belief",
                                        "initially", "whenever", "include", "behaviors", "ending"};
    lz_token token = lexer->token;
    if (token.kind != LZ_TOKEN_NAME || token.span.offset == 0 ||
        lz_span_text(token.span)[-1] != '\n' || lz_token_is(lexer->previous, ",")) {
        return false;
    }
    bool is_keyword = false;
    for (size_t i = 0; i < LZ_COUNT(blocks); i++) {
        is_keyword |= lz_token_is(token, blocks[i]);
    }
    for (size_t i = 0; depth == 0 && i < LZ_COUNT(lines); i++) {
        is_keyword |= lz_token_is(token, lines[i]);
    }
    return is_keyword && lz_lexer_peek(lexer).kind != LZ_TOKEN_MARK;
}

void lz_skip_clause(lz_lexer *lexer)
{
    uint32_t depth = 0;
    do {
        lz_token token = lz_lexer_advance(lexer);
        if (lz_token_is(token, "{")) {
            depth++;
        } else if (lz_token_is(token, "}") && (depth == 0 || --depth == 0)) {
            lz_lexer_accept(lexer, ".");
            return;
        } else if (lz_token_is(token, ".") && depth == 0) {
            return;
        }
    } while (lexer->token.kind != LZ_TOKEN_END && !(depth == 0 && lz_token_is(lexer->token, "}")) &&
             !starts_statement(lexer, depth));
}

static bool report_misspelt_keyword(lz_parser *parser, const lz_grammar *grammar)
{
    lz_token word = parser->lexer.token;
    lz_symbols keywords = {0};
    for (const lz_clause *clause = grammar->clauses; clause->keyword != NULL; clause++) {
        lz_symbols_intern(&keywords, clause->keyword, strlen(clause->keyword));
    }
    bool is_near = word.kind == LZ_TOKEN_NAME &&
                   lz_suggest(&keywords, lz_span_text(word.span), word.span.length) != NULL;
    if (is_near) {
        lz_parser_unknown(parser, word, &keywords, "keyword", "");
    }
    lz_symbols_free(&keywords);
    return is_near;
}

static void report_unknown_clause(lz_parser *parser, const lz_grammar *grammar)
{
    if (report_misspelt_keyword(parser, grammar)) {
        return;
    }
    lz_text wanted = {0};
    lz_text_add(&wanted, grammar->wanted != NULL ? grammar->wanted : "");
    for (const lz_clause *clause = grammar->clauses; clause->keyword != NULL; clause++) {
        const char *joint = wanted.count == 0 ? "" : clause[1].keyword == NULL ? " or " : ", ";
        lz_text_printf(&wanted, "%s'%s'", joint, clause->keyword);
    }
    lz_lexer_unexpected(&parser->lexer, lz_text_string(&wanted));
    LZ_FREE(&wanted);
}

void lz_read_clause(lz_parser *parser, const lz_grammar *grammar)
{
    const lz_clause *clause = &grammar->other;
    if (grammar->is_other == NULL || !grammar->is_other(parser)) {
        clause = grammar->clauses;
        while (clause->keyword != NULL && !lz_parser_accept(parser, clause->keyword)) {
            clause++;
        }
    }
    if (clause->read == NULL && parser->pass == LZ_PASS_BODIES) {
        report_unknown_clause(parser, grammar);
    } else if (clause->read != NULL && (clause->passes & parser->pass) != 0) {
        clause->read(parser);
    }
}

bool lz_read_block(lz_parser *parser, const lz_grammar *grammar)
{
    lz_span opening = parser->lexer.token.span;
    if (!lz_parser_expect(parser, "{")) {
        return false;
    }
    while (!lz_parser_accept(parser, "}") && !lz_diags_full(parser->diags)) {
        if (parser->lexer.token.kind == LZ_TOKEN_END || starts_statement(&parser->lexer, 1)) {
            return lz_parser_error(parser, opening,
                                   "this '{' is never closed; add a '}' before line %u",
                                   lz_span_line(parser->lexer.token.span));
        }
        lz_lexer start = parser->lexer;
        lz_read_clause(parser, grammar);
        parser->lexer = start;
        lz_skip_clause(&parser->lexer);
    }
    return true;
}
