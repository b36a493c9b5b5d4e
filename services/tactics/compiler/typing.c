#include "tactics/compiler/parser.h"

#include <string.h>

void lz_abl_chain_add(lz_abl_chain *chain, lz_abl_code *code)
{
    *(chain->last != NULL ? &chain->last->next : &chain->first) = code;
    chain->last = code;
    chain->count++;
    code->next = NULL;
}

lz_abl_code *lz_abl_make(lz_abl_parser *parser, lz_abl_operation operation, lz_abl_type type,
                         lz_span span, lz_abl_code *first)
{
    lz_abl_code *code = LZ_NEW(&parser->library->arena, lz_abl_code, 1);
    *code = (lz_abl_code){.operation = operation, .type = type, .first = first, .span = span};
    for (const lz_abl_code *operand = first; operand != NULL; operand = operand->next) {
        code->height = operand->height >= code->height ? operand->height + 1 : code->height;
    }
    if (code->height > LZ_ABL_MAX_HEIGHT) {
        lz_abl_error(parser, span, "this chains more than %d operations; split it up",
                     LZ_ABL_MAX_HEIGHT);
        lz_abl_give_up(parser);
    }
    return code;
}

lz_abl_code *lz_abl_make_pair(lz_abl_parser *parser, lz_abl_operation operation, lz_abl_type type,
                              lz_span span, lz_abl_code *left, lz_abl_code *right)
{
    left->next = right;
    return lz_abl_make(parser, operation, type, span, left);
}

lz_abl_code *lz_abl_make_constant(lz_abl_parser *parser, lz_abl_value value, lz_span span)
{
    lz_abl_code *code = lz_abl_make(parser, LZ_ABL_CONSTANT, value.type, span, NULL);
    code->constant = value;
    return code;
}

lz_abl_code *lz_abl_make_unknown(lz_abl_parser *parser)
{
    return lz_abl_make(parser, LZ_ABL_CONSTANT, LZ_ABL_UNKNOWN, parser->lexer.previous.span, NULL);
}

lz_abl_object *lz_abl_make_string(lz_abl_parser *parser, const char *bytes, size_t length)
{
    lz_abl_library *library = parser->library;
    lz_abl_object *string = lz_arena_alloc(&library->arena, sizeof *string + length + 1);
    string->type = LZ_ABL_STRING;
    string->count = (uint32_t)length;
    string->origin = library->strings.count;
    memcpy(string->slots, bytes, length);
    LZ_PUSH(&library->strings, string);
    return string;
}

static const char *name_of(const lz_abl_parser *parser, lz_abl_type type)
{
    return lz_abl_type_name(parser->library, type);
}

static lz_abl_code *convert(lz_abl_parser *parser, lz_abl_code *code, lz_abl_type type)
{
    if (code->type == type || !lz_abl_is_number(code->type) || !lz_abl_is_number(type)) {
        return code;
    }
    if (code->operation == LZ_ABL_CONSTANT) {
        return lz_abl_make_constant(parser, lz_abl_convert(code->constant, type), code->span);
    }
    return lz_abl_make(parser, LZ_ABL_CONVERT, type, code->span, code);
}

lz_abl_code *lz_abl_coerce(lz_abl_parser *parser, lz_abl_code *code, lz_abl_type type)
{
    if (!lz_abl_fits(parser->library, code->type, type)) {
        bool castable = lz_abl_fits(parser->library, type, code->type) && code->type != LZ_ABL_NULL;
        lz_abl_error(parser, code->span, "expected a value of type %s, found %s%s",
                     name_of(parser, type), name_of(parser, code->type),
                     castable ? "; add a cast" : "");
    }
    return convert(parser, code, type);
}

lz_abl_code *lz_abl_cast(lz_abl_parser *parser, lz_abl_code *code, lz_abl_type type)
{
    if (lz_abl_is_number(code->type) && lz_abl_is_number(type)) {
        return convert(parser, code, type);
    }
    if (!lz_abl_fits(parser->library, code->type, type) &&
        !lz_abl_fits(parser->library, type, code->type)) {
        lz_abl_error(parser, code->span, "a value of type %s cannot be cast to %s",
                     name_of(parser, code->type), name_of(parser, type));
    }
    return lz_abl_make(parser, type >= LZ_ABL_WME ? LZ_ABL_DOWNCAST : LZ_ABL_CONVERT, type,
                       code->span, code);
}

lz_abl_code *lz_abl_coerce_all(lz_abl_parser *parser, lz_abl_code *first, const lz_abl_type *types)
{
    lz_abl_chain chain = {0};
    while (first != NULL) {
        lz_abl_code *next = first->next;
        first->next = NULL;
        lz_abl_chain_add(&chain, lz_abl_coerce(parser, first, types[chain.count]));
        first = next;
    }
    return chain.first;
}

static lz_abl_code *refuse_operands(lz_abl_parser *parser, lz_token mark, lz_abl_type left,
                                    lz_abl_type right)
{
    if (left != LZ_ABL_UNKNOWN && right != LZ_ABL_UNKNOWN) {
        lz_abl_error(parser, mark.span, "'%s' does not apply to %s and %s",
                     lz_abl_spelling(parser, mark), name_of(parser, left), name_of(parser, right));
    }
    return lz_abl_make_unknown(parser);
}

void lz_abl_check_comparison(lz_abl_parser *parser, lz_abl_operation operation, lz_token mark,
                             lz_abl_type left, lz_abl_type right)
{
    bool related =
        lz_abl_fits(parser->library, left, right) || lz_abl_fits(parser->library, right, left);
    bool ordered = lz_abl_is_number(left) || (left == LZ_ABL_STRING && right == LZ_ABL_STRING);
    if (!related || left == LZ_ABL_VOID || (operation >= LZ_ABL_LESS && !ordered)) {
        refuse_operands(parser, mark, left, right);
    }
}

static bool reads_clock(const lz_abl_code *code)
{
    for (const lz_abl_code *operand = code->first; operand != NULL; operand = operand->next) {
        if (reads_clock(operand)) {
            return true;
        }
    }
    return code->operation == LZ_ABL_CALL && code->number == LZ_ABL_CALL_TIME;
}

/// Whether the code is the clock, give or take something that does not depend on the clock.
static bool follows_clock(const lz_abl_code *code)
{
    const lz_abl_code *left = code->first;
    switch (code->operation) {
    case LZ_ABL_CALL:
        return code->number == LZ_ABL_CALL_TIME;
    case LZ_ABL_CONVERT:
        return code->type == LZ_ABL_DOUBLE && follows_clock(left);
    case LZ_ABL_ADD:
        return reads_clock(left) ? follows_clock(left) && !reads_clock(left->next)
                                 : follows_clock(left->next);
    case LZ_ABL_SUBTRACT:
        return follows_clock(left) && !reads_clock(left->next);
    default:
        return false;
    }
}

static lz_abl_code *make_deadline(lz_abl_parser *parser, lz_abl_operation comparison, lz_span span,
                                  lz_abl_code *clock, lz_abl_code *limit)
{
    lz_abl_code *code =
        lz_abl_make_pair(parser, LZ_ABL_DEADLINE, LZ_ABL_BOOLEAN, span, clock, limit);
    code->number = comparison;
    return code;
}

static lz_abl_code *make_comparison(lz_abl_parser *parser, lz_abl_operation operation,
                                    lz_token mark, lz_abl_code *left, lz_abl_code *right)
{
    if (left->operation == LZ_ABL_GET && left->field->is_property && right->type == LZ_ABL_NULL) {
        left->operation = LZ_ABL_GET_OR_NULL;
        left->type = LZ_ABL_NULL;
    }
    lz_abl_check_comparison(parser, operation, mark, left->type, right->type);
    // A test that waits for a time sleeps until then, if we can tell when that is.
    if (parser->in_test && operation >= LZ_ABL_LESS) {
        static const lz_abl_operation mirrored[] = {LZ_ABL_GREATER, LZ_ABL_AT_LEAST, LZ_ABL_LESS,
                                                    LZ_ABL_AT_MOST};
        if (follows_clock(left) && !reads_clock(right)) {
            return make_deadline(parser, operation, mark.span, left, right);
        }
        if (follows_clock(right) && !reads_clock(left)) {
            return make_deadline(parser, mirrored[operation - LZ_ABL_LESS], mark.span, right, left);
        }
    }
    return lz_abl_make_pair(parser, operation, LZ_ABL_BOOLEAN, mark.span, left, right);
}

/// The type of an arithmetic or bitwise operation, or LZ_ABL_VOID if it does not apply.
static lz_abl_type arithmetic_type(lz_abl_operation operation, lz_abl_type left, lz_abl_type right)
{
    lz_abl_type wider = left > right ? left : right;
    if (left == LZ_ABL_BOOLEAN && right == LZ_ABL_BOOLEAN) {
        return operation >= LZ_ABL_BIT_AND && operation <= LZ_ABL_BIT_XOR ? left : LZ_ABL_VOID;
    }
    if (!lz_abl_is_number(left) || !lz_abl_is_number(right) ||
        (operation >= LZ_ABL_BIT_AND && lz_abl_is_real(wider))) {
        return LZ_ABL_VOID;
    }
    return operation >= LZ_ABL_SHIFT_LEFT ? left : wider;
}

lz_abl_code *lz_abl_make_binary(lz_abl_parser *parser, lz_abl_operation operation, lz_token mark,
                                lz_abl_code *left, lz_abl_code *right)
{
    if (operation == LZ_ABL_AND || operation == LZ_ABL_OR) {
        left = lz_abl_coerce(parser, left, LZ_ABL_BOOLEAN);
        right = lz_abl_coerce(parser, right, LZ_ABL_BOOLEAN);
        return lz_abl_make_pair(parser, operation, LZ_ABL_BOOLEAN, mark.span, left, right);
    }
    if (operation >= LZ_ABL_EQUAL) {
        return make_comparison(parser, operation, mark, left, right);
    }
    if (operation == LZ_ABL_ADD && (left->type == LZ_ABL_STRING || right->type == LZ_ABL_STRING) &&
        left->type != LZ_ABL_VOID && right->type != LZ_ABL_VOID) {
        return lz_abl_make_pair(parser, LZ_ABL_JOIN, LZ_ABL_STRING, mark.span, left, right);
    }
    lz_abl_type type = arithmetic_type(operation, left->type, right->type);
    if (type == LZ_ABL_VOID) {
        return refuse_operands(parser, mark, left->type, right->type);
    }
    left = convert(parser, left, type);
    right = convert(parser, right, type);
    return lz_abl_make_pair(parser, operation, type, mark.span, left, right);
}

lz_abl_code *lz_abl_make_choice(lz_abl_parser *parser, lz_abl_code *condition, lz_abl_code *yes,
                                lz_abl_code *no)
{
    const lz_abl_library *library = parser->library;
    lz_abl_type type = lz_abl_fits(library, yes->type, no->type) ? no->type : yes->type;
    while (type > LZ_ABL_WME && !lz_abl_fits(library, no->type, type)) {
        type = lz_abl_class_of(library, type)->parent;
    }
    lz_abl_chain operands = {0};
    lz_abl_chain_add(&operands, lz_abl_coerce(parser, condition, LZ_ABL_BOOLEAN));
    lz_abl_chain_add(&operands, lz_abl_coerce(parser, yes, type));
    lz_abl_chain_add(&operands, lz_abl_coerce(parser, no, type));
    return lz_abl_make(parser, LZ_ABL_CHOOSE, type, condition->span, operands.first);
}

void lz_abl_check_effect(lz_abl_parser *parser, lz_span span)
{
    if (parser->in_test) {
        lz_abl_error(parser, span,
                     "a test may not change anything; compare with '==', or do this in a "
                     "mental_act");
    }
}

lz_abl_code *lz_abl_make_assignment(lz_abl_parser *parser, lz_abl_code *variable,
                                    lz_abl_code *value)
{
    lz_abl_check_effect(parser, variable->span);
    if (variable->operation != LZ_ABL_LOCAL && variable->operation != LZ_ABL_GLOBAL &&
        variable->type != LZ_ABL_UNKNOWN) {
        lz_abl_error(parser, variable->span,
                     "only a variable can be assigned; a WME's field has a setter");
    }
    // A copy, because `n += 1` uses the variable in the value too.
    lz_abl_code *target = lz_arena_copy(&parser->library->arena, variable, sizeof *variable);
    return lz_abl_make_pair(parser, LZ_ABL_ASSIGN, target->type, target->span, target,
                            lz_abl_coerce(parser, value, target->type));
}

void lz_abl_describe_call(const lz_abl_library *library, const char *name, const lz_abl_type *types,
                          uint32_t count, lz_text *out)
{
    lz_text_printf(out, "%s(", name);
    for (uint32_t i = 0; i < count; i++) {
        lz_text_printf(out, "%s%s", i > 0 ? ", " : "", lz_abl_type_name(library, types[i]));
    }
    lz_text_add(out, ")");
}
