#include "tactics/compiler/parser.h"

static lz_abl_code *parse_statement(lz_abl_parser *parser);

static lz_abl_code *make_block(lz_abl_parser *parser, lz_abl_code *first)
{
    return lz_abl_make(parser, LZ_ABL_BLOCK, LZ_ABL_VOID, parser->lexer.previous.span, first);
}

void lz_abl_parse_variables(lz_abl_parser *parser, bool global, lz_abl_chain *chain)
{
    lz_abl_type type = lz_abl_parse_type(parser);
    do {
        lz_token name = lz_abl_take_name(parser, "a name for the variable");
        if (lz_abl_at(parser, "(")) {
            lz_abl_error(parser, name.span, "methods are not supported; write a behaviour");
            lz_abl_give_up(parser);
        }
        lz_abl_code *value = lz_abl_accept(parser, "=")
                                 ? lz_abl_parse_expression(parser)
                                 : lz_abl_make_constant(parser, lz_abl_zero(type), name.span);
        lz_abl_code *variable = global ? lz_abl_declare_global(parser, name, type)
                                       : lz_abl_declare_local(parser, name, type);
        lz_abl_chain_add(chain, lz_abl_make_assignment(parser, variable, value));
    } while (lz_abl_accept(parser, ","));
    if (lz_abl_at(parser, ":")) {
        lz_abl_error(parser, parser->lexer.token.span,
                     "the 'for (T x : list)' loop is not supported; count with an int");
        lz_abl_give_up(parser);
    }
    lz_abl_expect(parser, ";");
}

static lz_abl_code *parse_effect(lz_abl_parser *parser)
{
    lz_abl_code *code = lz_abl_parse_expression(parser);
    bool acts = code->operation == LZ_ABL_ASSIGN || code->operation == LZ_ABL_ASSIGN_LATE ||
                code->operation >= LZ_ABL_NEW || code->type == LZ_ABL_UNKNOWN;
    if (!acts && (lz_abl_at(parser, ";") || lz_abl_at(parser, ")"))) {
        lz_abl_error(parser, code->span, "this does nothing; a statement assigns or calls");
    }
    return code;
}

static lz_abl_code *parse_effects(lz_abl_parser *parser, const char *closer)
{
    lz_abl_chain effects = {0};
    while (lz_abl_more(parser, closer)) {
        if (effects.count > 0) {
            lz_abl_expect(parser, ",");
        }
        lz_abl_chain_add(&effects, parse_effect(parser));
    }
    return make_block(parser, effects.first);
}

static lz_abl_code *parse_truth(lz_abl_parser *parser)
{
    return lz_abl_coerce(parser, lz_abl_parse_expression(parser), LZ_ABL_BOOLEAN);
}

static lz_abl_code *parse_condition(lz_abl_parser *parser)
{
    lz_abl_expect(parser, "(");
    lz_abl_code *condition = parse_truth(parser);
    lz_abl_expect(parser, ")");
    return condition;
}

static lz_abl_code *parse_if(lz_abl_parser *parser, lz_span span)
{
    lz_abl_chain parts = {0};
    lz_abl_chain_add(&parts, parse_condition(parser));
    lz_abl_chain_add(&parts, parse_statement(parser));
    if (lz_abl_accept(parser, "else")) {
        lz_abl_chain_add(&parts, parse_statement(parser));
    }
    return lz_abl_make(parser, LZ_ABL_IF, LZ_ABL_VOID, span, parts.first);
}

static lz_abl_code *parse_loop_body(lz_abl_parser *parser)
{
    parser->loops++;
    lz_abl_code *body = parse_statement(parser);
    parser->loops--;
    return body;
}

static lz_abl_code *parse_do(lz_abl_parser *parser, lz_span span)
{
    lz_abl_code *body = parse_loop_body(parser);
    lz_abl_expect(parser, "while");
    lz_abl_code *loop =
        lz_abl_make_pair(parser, LZ_ABL_LOOP, LZ_ABL_VOID, span, parse_condition(parser), body);
    loop->number = 1;
    lz_abl_expect(parser, ";");
    return loop;
}

static lz_abl_code *parse_for(lz_abl_parser *parser, lz_span span)
{
    uint32_t scope = parser->scope.count;
    lz_abl_chain whole = {0};
    lz_abl_expect(parser, "(");
    if (lz_abl_at_declaration(parser)) {
        lz_abl_parse_variables(parser, false, &whole);
    } else {
        lz_abl_chain_add(&whole, parse_effects(parser, ";"));
    }
    lz_abl_chain parts = {0};
    lz_abl_chain_add(&parts, lz_abl_at(parser, ";")
                                 ? lz_abl_make_constant(parser, lz_abl_boolean(true), span)
                                 : parse_truth(parser));
    lz_abl_expect(parser, ";");
    lz_abl_code *update = parse_effects(parser, ")");
    lz_abl_chain_add(&parts, parse_loop_body(parser));
    lz_abl_chain_add(&parts, update);
    lz_abl_chain_add(&whole, lz_abl_make(parser, LZ_ABL_LOOP, LZ_ABL_VOID, span, parts.first));
    parser->scope.count = scope;
    return make_block(parser, whole.first);
}

/// A statement that ends with a semicolon.
static lz_abl_code *parse_simple(lz_abl_parser *parser)
{
    lz_token word = parser->lexer.token;
    if (lz_abl_accept(parser, "break") || lz_abl_accept(parser, "continue")) {
        if (parser->loops == 0) {
            lz_abl_error(parser, word.span, "'%s' is outside any loop",
                         lz_abl_spelling(parser, word));
        }
        return lz_abl_make(parser, lz_token_is(word, "break") ? LZ_ABL_BREAK : LZ_ABL_CONTINUE,
                           LZ_ABL_VOID, word.span, NULL);
    }
    if (lz_abl_accept(parser, "assert")) {
        lz_abl_code *claim = parse_truth(parser);
        claim->next = lz_abl_accept(parser, ":") ? lz_abl_parse_expression(parser) : NULL;
        return lz_abl_make(parser, LZ_ABL_ASSERT, LZ_ABL_VOID, word.span, claim);
    }
    if (word.kind == LZ_TOKEN_NAME && lz_token_is(lz_lexer_peek(&parser->lexer), ":")) {
        lz_abl_error(parser, word.span, "labels are not supported; use a boolean to leave a loop");
        lz_abl_give_up(parser);
    }
    return lz_abl_at(parser, ";") ? make_block(parser, NULL) : parse_effect(parser);
}

static lz_abl_code *parse_any_statement(lz_abl_parser *parser)
{
    lz_span span = parser->lexer.token.span;
    if (lz_abl_at(parser, "{")) {
        return lz_abl_parse_code_block(parser);
    }
    if (lz_abl_accept(parser, "if")) {
        return parse_if(parser, span);
    }
    if (lz_abl_accept(parser, "while")) {
        lz_abl_code *condition = parse_condition(parser);
        return lz_abl_make_pair(parser, LZ_ABL_LOOP, LZ_ABL_VOID, span, condition,
                                parse_loop_body(parser));
    }
    if (lz_abl_accept(parser, "do")) {
        return parse_do(parser, span);
    }
    if (lz_abl_accept(parser, "for")) {
        return parse_for(parser, span);
    }
    lz_abl_code *code = parse_simple(parser);
    lz_abl_expect(parser, ";");
    return code;
}

static lz_abl_code *parse_statement(lz_abl_parser *parser)
{
    lz_abl_code *code =
        lz_abl_nest(parser) ? parse_any_statement(parser) : lz_abl_make_unknown(parser);
    parser->nesting--;
    return code;
}

lz_abl_code *lz_abl_parse_code_block(lz_abl_parser *parser)
{
    uint32_t scope = parser->scope.count;
    lz_abl_chain statements = {0};
    lz_abl_expect(parser, "{");
    while (lz_abl_more(parser, "}")) {
        if (lz_abl_at_declaration(parser)) {
            lz_abl_parse_variables(parser, false, &statements);
        } else {
            lz_abl_chain_add(&statements, parse_statement(parser));
        }
    }
    parser->scope.count = scope;
    return statements.count == 1 ? statements.first : make_block(parser, statements.first);
}
