#include "tactics/compiler/parser.h"

typedef enum level {
    LEVEL_OR = 1,
    LEVEL_AND,
    LEVEL_BIT_OR,
    LEVEL_BIT_XOR,
    LEVEL_BIT_AND,
    LEVEL_EQUALITY,
    LEVEL_ORDER,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
} level;

typedef struct infix {
    const char *mark;
    const char *assigning_mark;
    lz_abl_operation operation;
    level level;
} infix;

static const infix infixes[] = {
    {"||", NULL, LZ_ABL_OR, LEVEL_OR},
    {"&&", NULL, LZ_ABL_AND, LEVEL_AND},
    {"|", "|=", LZ_ABL_BIT_OR, LEVEL_BIT_OR},
    {"^", "^=", LZ_ABL_BIT_XOR, LEVEL_BIT_XOR},
    {"&", "&=", LZ_ABL_BIT_AND, LEVEL_BIT_AND},
    {"==", NULL, LZ_ABL_EQUAL, LEVEL_EQUALITY},
    {"!=", NULL, LZ_ABL_UNEQUAL, LEVEL_EQUALITY},
    {"<", NULL, LZ_ABL_LESS, LEVEL_ORDER},
    {"<=", NULL, LZ_ABL_AT_MOST, LEVEL_ORDER},
    {">", NULL, LZ_ABL_GREATER, LEVEL_ORDER},
    {">=", NULL, LZ_ABL_AT_LEAST, LEVEL_ORDER},
    {"instanceof", NULL, LZ_ABL_INSTANCE_OF, LEVEL_ORDER},
    {"<<", "<<=", LZ_ABL_SHIFT_LEFT, LEVEL_SHIFT},
    {">>", ">>=", LZ_ABL_SHIFT_RIGHT, LEVEL_SHIFT},
    {">>>", ">>>=", LZ_ABL_SHIFT_UNSIGNED, LEVEL_SHIFT},
    {"+", "+=", LZ_ABL_ADD, LEVEL_SUM},
    {"-", "-=", LZ_ABL_SUBTRACT, LEVEL_SUM},
    {"*", "*=", LZ_ABL_MULTIPLY, LEVEL_PRODUCT},
    {"/", "/=", LZ_ABL_DIVIDE, LEVEL_PRODUCT},
    {"%", "%=", LZ_ABL_REMAINDER, LEVEL_PRODUCT},
};

static lz_abl_code *parse_unary(lz_abl_parser *parser);

static const infix *next_infix(const lz_abl_parser *parser, bool assigning)
{
    for (size_t i = 0; i < LZ_COUNT(infixes); i++) {
        const char *mark = assigning ? infixes[i].assigning_mark : infixes[i].mark;
        if (mark != NULL && lz_abl_at(parser, mark)) {
            return &infixes[i];
        }
    }
    return NULL;
}

bool lz_abl_accept_comparison(lz_abl_parser *parser, lz_abl_operation *operation)
{
    const infix *found = next_infix(parser, false);
    if (found == NULL || found->operation < LZ_ABL_EQUAL || found->operation > LZ_ABL_AT_LEAST) {
        return false;
    }
    *operation = found->operation;
    lz_lexer_advance(&parser->lexer);
    return true;
}

static lz_abl_code *make_integer(lz_abl_parser *parser, int64_t whole, lz_token mark)
{
    return lz_abl_make_constant(parser, lz_abl_whole(LZ_ABL_INT, whole), mark.span);
}

static lz_abl_code *make_update(lz_abl_parser *parser, lz_abl_operation operation, lz_token mark,
                                lz_abl_code *variable, lz_abl_code *operand)
{
    lz_abl_code *value = lz_abl_make_binary(parser, operation, mark, variable, operand);
    if (lz_abl_is_number(variable->type) && lz_abl_is_number(value->type)) {
        value = lz_abl_cast(parser, value, variable->type);
    }
    return lz_abl_make_assignment(parser, variable, value);
}

static lz_abl_code *make_increment(lz_abl_parser *parser, lz_token mark, lz_abl_code *variable)
{
    lz_abl_code *change = make_integer(parser, lz_token_is(mark, "++") ? -1 : 1, mark);
    return make_update(parser, LZ_ABL_SUBTRACT, mark, variable, change);
}

static lz_abl_code *parse_word(lz_abl_parser *parser)
{
    lz_token word = parser->lexer.token;
    if (lz_abl_accept(parser, "true") || lz_abl_accept(parser, "false")) {
        return lz_abl_make_constant(parser, lz_abl_boolean(lz_token_is(word, "true")), word.span);
    }
    if (lz_abl_accept(parser, "null")) {
        return lz_abl_make_constant(parser, lz_abl_zero(LZ_ABL_NULL), word.span);
    }
    if (lz_abl_accept(parser, "Self")) {
        return lz_abl_make(parser, LZ_ABL_SELF, LZ_ABL_THING, word.span, NULL);
    }
    if (lz_abl_accept(parser, "new")) {
        return lz_abl_parse_new(parser);
    }
    lz_abl_code *variable = lz_abl_find_variable(parser, word);
    if (variable == NULL || lz_abl_at_call(parser)) {
        return lz_abl_parse_named(parser);
    }
    lz_lexer_advance(&parser->lexer);
    return variable;
}

static lz_abl_code *parse_primary(lz_abl_parser *parser)
{
    lz_token token = parser->lexer.token;
    if (token.kind == LZ_TOKEN_NUMBER ||
        (lz_abl_at(parser, ".") && lz_lexer_peek(&parser->lexer).kind == LZ_TOKEN_NUMBER)) {
        return lz_abl_parse_number(parser, false);
    }
    if (token.kind == LZ_TOKEN_STRING) {
        return lz_abl_parse_string(parser);
    }
    if (token.kind == LZ_TOKEN_NAME) {
        return parse_word(parser);
    }
    if (!lz_abl_accept(parser, "(")) {
        lz_abl_unexpected(parser, "a value");
        return lz_abl_make_unknown(parser);
    }
    lz_abl_code *code = lz_abl_parse_expression(parser);
    lz_abl_expect(parser, ")");
    return code;
}

static lz_abl_code *parse_postfix(lz_abl_parser *parser)
{
    lz_abl_code *code = parse_primary(parser);
    while (lz_abl_accept(parser, ".")) {
        code = lz_abl_parse_method(parser, code);
    }
    if (lz_abl_accept(parser, "++") || lz_abl_accept(parser, "--")) {
        code = make_increment(parser, parser->lexer.previous, code);
        code->operation = LZ_ABL_ASSIGN_LATE;
    }
    return code;
}

static bool at_cast(lz_abl_parser *parser)
{
    if (!lz_abl_at(parser, "(")) {
        return false;
    }
    lz_lexer ahead = parser->lexer;
    lz_lexer_advance(&ahead);
    lz_token name = lz_lexer_advance(&ahead);
    return lz_token_is(ahead.token, ")") &&
           lz_abl_look_up(parser, &parser->types, name) != LZ_NONE &&
           lz_abl_find_variable(parser, name) == NULL;
}

static lz_abl_code *parse_prefixed(lz_abl_parser *parser)
{
    lz_token mark = parser->lexer.token;
    if (lz_abl_accept(parser, "-") && parser->lexer.token.kind == LZ_TOKEN_NUMBER) {
        return lz_abl_parse_number(parser, true);
    }
    if (lz_token_is(mark, "-") || lz_abl_accept(parser, "+")) {
        lz_abl_code *sign = make_integer(parser, lz_token_is(mark, "-") ? -1 : 1, mark);
        return lz_abl_make_binary(parser, LZ_ABL_MULTIPLY, mark, sign, parse_unary(parser));
    }
    if (lz_abl_accept(parser, "~")) {
        lz_abl_code *ones = make_integer(parser, -1, mark);
        return lz_abl_make_binary(parser, LZ_ABL_BIT_XOR, mark, ones, parse_unary(parser));
    }
    if (lz_abl_accept(parser, "!")) {
        lz_abl_code *operand = lz_abl_coerce(parser, parse_unary(parser), LZ_ABL_BOOLEAN);
        return lz_abl_make(parser, LZ_ABL_NOT, LZ_ABL_BOOLEAN, mark.span, operand);
    }
    if (lz_abl_accept(parser, "++") || lz_abl_accept(parser, "--")) {
        return make_increment(parser, mark, parse_unary(parser));
    }
    if (!at_cast(parser)) {
        return parse_postfix(parser);
    }
    lz_abl_expect(parser, "(");
    lz_abl_type type = lz_abl_parse_type(parser);
    lz_abl_expect(parser, ")");
    return lz_abl_cast(parser, parse_unary(parser), type);
}

static lz_abl_code *parse_unary(lz_abl_parser *parser)
{
    lz_abl_code *code = lz_abl_nest(parser) ? parse_prefixed(parser) : lz_abl_make_unknown(parser);
    parser->nesting--;
    return code;
}

static lz_abl_code *parse_instance_of(lz_abl_parser *parser, lz_token mark, lz_abl_code *operand)
{
    lz_abl_type type = lz_abl_parse_type(parser);
    if (!lz_abl_fits(parser->library, type, LZ_ABL_WME)) {
        lz_abl_error(parser, mark.span, "'instanceof' takes a WME type");
    }
    lz_abl_code *code = lz_abl_make(parser, LZ_ABL_INSTANCE_OF, LZ_ABL_BOOLEAN, mark.span,
                                    lz_abl_coerce(parser, operand, LZ_ABL_WME));
    code->number = type;
    return code;
}

static lz_abl_code *parse_binary(lz_abl_parser *parser, level loosest)
{
    lz_abl_code *left = parse_unary(parser);
    for (const infix *found = next_infix(parser, false); found != NULL && found->level >= loosest;
         found = next_infix(parser, false)) {
        lz_token mark = lz_lexer_advance(&parser->lexer);
        left = found->operation == LZ_ABL_INSTANCE_OF
                   ? parse_instance_of(parser, mark, left)
                   : lz_abl_make_binary(parser, found->operation, mark, left,
                                        parse_binary(parser, found->level + 1));
    }
    return left;
}

lz_abl_code *lz_abl_parse_operand(lz_abl_parser *parser)
{
    return parse_binary(parser, LEVEL_SHIFT);
}

static lz_abl_code *parse_right_side(lz_abl_parser *parser)
{
    lz_abl_code *code =
        lz_abl_nest(parser) ? lz_abl_parse_expression(parser) : lz_abl_make_unknown(parser);
    parser->nesting--;
    return code;
}

lz_abl_code *lz_abl_parse_expression(lz_abl_parser *parser)
{
    lz_abl_code *left = parse_binary(parser, LEVEL_OR);
    if (lz_abl_accept(parser, "?")) {
        lz_abl_code *yes = parse_right_side(parser);
        lz_abl_expect(parser, ":");
        return lz_abl_make_choice(parser, left, yes, parse_right_side(parser));
    }
    if (lz_abl_accept(parser, "=")) {
        return lz_abl_make_assignment(parser, left, parse_right_side(parser));
    }
    const infix *update = next_infix(parser, true);
    if (update == NULL) {
        return left;
    }
    lz_token mark = lz_lexer_advance(&parser->lexer);
    return make_update(parser, update->operation, mark, left, parse_right_side(parser));
}
