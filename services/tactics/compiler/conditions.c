// Tests: WME tests, belief tests and mental tests between braces.
#include "tactics/compiler/parser.h"

typedef struct term_list {
    const lz_abl_term *first;
    lz_abl_term *last;
    uint32_t count;
} term_list;

typedef struct term_builder {
    lz_abl_term *term;
    lz_abl_check *last;
    bool has_key;
} term_builder;

void lz_abl_note_belief(lz_abl_parser *parser, uint32_t predicate, uint32_t mask)
{
    lz_ids *masks = &parser->library->predicates.items[predicate].masks;
    if (lz_ids_find(masks, mask) == LZ_NONE) {
        LZ_PUSH(masks, mask);
    }
}

static lz_abl_check *add_check(lz_abl_parser *parser, term_builder *builder,
                               lz_abl_operation operation, const lz_abl_code *operand)
{
    lz_abl_check *check = LZ_NEW(&parser->library->arena, lz_abl_check, 1);
    check->operation = operation;
    check->operand = operand;
    *(builder->last != NULL ? &builder->last->next : &builder->term->checks) = check;
    builder->last = check;
    return check;
}

/// The variable that takes a value of `type`. It is declared here if it is new.
static lz_abl_code *bind(lz_abl_parser *parser, lz_token name, lz_abl_type type)
{
    lz_abl_code *variable = lz_abl_find_variable(parser, name);
    if (variable == NULL) {
        return lz_abl_declare_local(parser, name, type);
    }
    if (!lz_abl_fits(parser->library, type, variable->type)) {
        lz_abl_error(parser, name.span, "'%s' has type %s, and cannot take a value of type %s",
                     lz_abl_spelling(parser, name),
                     lz_abl_type_name(parser->library, variable->type),
                     lz_abl_type_name(parser->library, type));
    }
    return variable;
}

static lz_abl_check *parse_binding(lz_abl_parser *parser, term_builder *builder, lz_abl_type type)
{
    lz_token name = lz_abl_take_name(parser, "a variable to bind");
    return add_check(parser, builder, LZ_ABL_ASSIGN, bind(parser, name, type));
}

/// Whether the code reads a variable that the term has bound so far.
static bool depends_on(const lz_abl_code *code, const lz_abl_term *term)
{
    for (const lz_abl_check *check = term->checks; check != NULL; check = check->next) {
        if (check->operation == LZ_ABL_ASSIGN && check->operand->operation == code->operation &&
            check->operand->number == code->number) {
            return true;
        }
    }
    for (const lz_abl_code *operand = code->first; operand != NULL; operand = operand->next) {
        if (depends_on(operand, term)) {
            return true;
        }
    }
    return false;
}

/// Reads `:: variable`, or a comparison. Returns NULL if neither is next.
static lz_abl_check *parse_check(lz_abl_parser *parser, term_builder *builder, lz_abl_type type,
                                 bool may_be_null)
{
    lz_token mark = parser->lexer.token;
    lz_abl_operation operation = LZ_ABL_EQUAL;
    if (lz_abl_accept(parser, "::")) {
        return parse_binding(parser, builder, type);
    }
    if (!lz_abl_accept(parser, "=") && !lz_abl_accept_comparison(parser, &operation)) {
        return NULL;
    }
    lz_abl_code *operand = lz_abl_parse_operand(parser);
    bool asks_null = may_be_null && operand->type == LZ_ABL_NULL;
    lz_abl_check_comparison(parser, operation, mark, asks_null ? LZ_ABL_NULL : type, operand->type);
    return add_check(parser, builder, operation, operand);
}

/// Makes the first suitable `==` of a WME test look its value up in an index.
static void try_key(lz_abl_parser *parser, term_builder *builder, lz_abl_check *check)
{
    lz_abl_type type = builder->term->subject;
    const lz_abl_field *field = check->field;
    if (builder->has_key || check->operation != LZ_ABL_EQUAL || lz_abl_is_mirror(type) ||
        lz_abl_is_real(field->type) || lz_abl_is_real(check->operand->type) ||
        depends_on(check->operand, builder->term)) {
        return;
    }
    lz_ids *indexed = &lz_abl_class_of(parser->library, type)->indexed_slots;
    if (lz_ids_find(indexed, field->slot) == LZ_NONE) {
        LZ_PUSH(indexed, field->slot);
    }
    check->is_key = builder->has_key = true;
}

static void parse_field_test(lz_abl_parser *parser, term_builder *builder)
{
    lz_abl_type type = builder->term->subject;
    lz_token name = lz_abl_take_name(parser, "a field or ')'");
    const lz_abl_field *field =
        lz_abl_find_field(parser->library, type, lz_abl_spelling(parser, name));
    if (field == NULL) {
        lz_abl_error(parser, name.span, "%s has no field '%s'",
                     lz_abl_type_name(parser->library, type), lz_abl_spelling(parser, name));
        lz_abl_give_up(parser);
        return;
    }
    lz_abl_check *check = parse_check(parser, builder, field->type, field->is_property);
    if (check == NULL) {
        lz_abl_unexpected(parser, "'::' or a comparison");
        return;
    }
    check->field = field;
    try_key(parser, builder, check);
}

static void parse_wme_test(lz_abl_parser *parser, lz_abl_term *term)
{
    term_builder builder = {term};
    lz_abl_expect(parser, "(");
    lz_token name = lz_abl_take_name(parser, "a WME type");
    lz_abl_type type = lz_abl_look_up(parser, &parser->types, name);
    if (type == LZ_NONE || type < LZ_ABL_WME) {
        lz_abl_error(parser, name.span, "'%s' is not a WME type; %s", lz_abl_spelling(parser, name),
                     lz_abl_advise(parser, &parser->types, lz_abl_spelling(parser, name),
                                   "declare it with 'wme'"));
        lz_abl_give_up(parser);
        type = LZ_ABL_WME;
    }
    term->kind = LZ_ABL_TERM_WME;
    term->subject = type;
    parser->library->reflects |= lz_abl_is_mirror(type);
    lz_abl_class_of(parser->library, type)->is_scanned = true;
    for (uint32_t count = 0; lz_abl_more(parser, ")"); count++) {
        if (count == LZ_ABL_MAX_FIELDS) {
            lz_abl_unexpected(parser, "')' after so many field tests");
        }
        parse_field_test(parser, &builder);
    }
}

static bool at_new_variable(lz_abl_parser *parser)
{
    lz_token name = parser->lexer.token;
    lz_token after = lz_lexer_peek(&parser->lexer);
    return lz_token_is_capitalized(name) && !lz_token_is(name, "Self") &&
           (lz_token_is(after, ",") || lz_token_is(after, ")")) &&
           lz_abl_find_variable(parser, name) == NULL;
}

/// Returns whether the argument is known before the search.
static bool parse_belief_argument(lz_abl_parser *parser, term_builder *builder, uint32_t position,
                                  lz_abl_type type)
{
    if (lz_abl_accept(parser, "_")) {
        return false;
    }
    if (lz_abl_accept(parser, "::") || at_new_variable(parser)) {
        parse_binding(parser, builder, type)->position = position;
        return false;
    }
    const lz_abl_code *operand = lz_abl_coerce(parser, lz_abl_parse_expression(parser), type);
    lz_abl_check *check = add_check(parser, builder, LZ_ABL_EQUAL, operand);
    check->position = position;
    check->is_key = !depends_on(operand, builder->term);
    return check->is_key;
}

/// Returns the predicate, or gives up and returns LZ_NONE.
static uint32_t parse_predicate(lz_abl_parser *parser, const char *prefix)
{
    lz_token name = lz_abl_take_name(parser, "a predicate");
    lz_text whole = {0};
    lz_text_printf(&whole, "%s%s", prefix, lz_abl_spelling(parser, name));
    const char *text = lz_text_string(&whole);
    uint32_t predicate = lz_table_get(&parser->predicates, lz_abl_intern(parser, text));
    if (predicate == LZ_NONE || parser->gave_up) {
        lz_abl_error(parser, name.span, "'%s' is not a predicate that characters believe; %s", text,
                     lz_abl_advise(parser, &parser->predicates, text, "declare it in the story"));
        lz_abl_give_up(parser);
        predicate = LZ_NONE;
    }
    LZ_FREE(&whole);
    return predicate;
}

/// Reads the arguments after the first `given`, of which those in `mask` are known in advance.
static void parse_belief_arguments(lz_abl_parser *parser, term_builder *builder, uint32_t given,
                                   uint32_t mask)
{
    const lz_abl_signature *signature = &parser->vocabulary->predicates[builder->term->subject];
    lz_span span = parser->lexer.previous.span;
    uint32_t count = given;
    bool has_brackets = count < signature->count || lz_token_is(lz_lexer_peek(&parser->lexer), ")");
    if (has_brackets && lz_abl_accept(parser, "(")) {
        for (; lz_abl_more_items(parser, count - given); count++) {
            lz_abl_type type =
                count < signature->count ? signature->parameters[count] : LZ_ABL_UNKNOWN;
            mask |= (uint32_t)parse_belief_argument(parser, builder, count, type) << count;
        }
    }
    if (count != signature->count) {
        lz_abl_error(parser, span, "'%s' takes %u arguments, found %u", signature->name,
                     signature->count - given, count - given);
    }
    lz_abl_note_belief(parser, builder->term->subject, mask);
}

/// `knows(C, p(X))` is the predicate "knows p" of C and X.
static void parse_knowledge(lz_abl_parser *parser, term_builder *builder)
{
    lz_abl_expect(parser, "(");
    bool is_known = parse_belief_argument(parser, builder, 0, LZ_ABL_THING);
    lz_abl_expect(parser, ",");
    builder->term->subject =
        parse_predicate(parser, lz_abl_accept(parser, "~") ? "knows ~" : "knows ");
    if (builder->term->subject != LZ_NONE) {
        parse_belief_arguments(parser, builder, 1, is_known);
        lz_abl_expect(parser, ")");
    }
}

static void parse_belief_test(lz_abl_parser *parser, lz_abl_term *term)
{
    term_builder builder = {term};
    term->kind = LZ_ABL_TERM_BELIEF;
    if (lz_abl_accept(parser, "knows")) {
        parse_knowledge(parser, &builder);
        return;
    }
    term->subject = parse_predicate(parser, "");
    if (term->subject == LZ_NONE) {
        return;
    }
    const lz_abl_signature *signature = &parser->vocabulary->predicates[term->subject];
    parse_belief_arguments(parser, &builder, 0, 0);
    lz_abl_check *number = signature->result == LZ_ABL_DOUBLE
                               ? parse_check(parser, &builder, LZ_ABL_DOUBLE, false)
                               : NULL;
    if (number != NULL) {
        number->position = signature->count;
    }
}

/// `( Type )` and `( name name` open a WME test.
static bool opens_wme_test(const lz_abl_parser *parser, lz_lexer ahead)
{
    if (!lz_lexer_accept(&ahead, "(")) {
        return false;
    }
    lz_token name = lz_lexer_advance(&ahead);
    lz_abl_type type = lz_abl_look_up(parser, &parser->types, name);
    if (lz_token_is(ahead.token, ")")) {
        return type != LZ_NONE && type >= LZ_ABL_WME;
    }
    return name.kind == LZ_TOKEN_NAME && ahead.token.kind == LZ_TOKEN_NAME &&
           !lz_token_is(name, "new") && !lz_token_is(ahead.token, "instanceof");
}

static void parse_mental_test(lz_abl_parser *parser, lz_abl_term *term)
{
    if (!lz_abl_accept(parser, "(")) {
        lz_abl_unexpected(parser, "a test, such as '(SomeWME field == 1)' or '(n > 0)'");
    }
    term->code = lz_abl_coerce(parser, lz_abl_parse_expression(parser), LZ_ABL_BOOLEAN);
    lz_abl_expect(parser, ")");
}

/// As in a story, `X != Self` needs no brackets.
static bool at_comparison(const lz_abl_parser *parser)
{
    lz_abl_parser ahead = *parser;
    lz_abl_operation operation = LZ_ABL_EQUAL;
    lz_token name = lz_lexer_advance(&ahead.lexer);
    return name.kind == LZ_TOKEN_NAME &&
           lz_abl_look_up(parser, &parser->predicates, name) == LZ_NONE &&
           lz_abl_accept_comparison(&ahead, &operation);
}

static void parse_comparison(lz_abl_parser *parser, lz_abl_term *term)
{
    lz_abl_code *left = lz_abl_parse_operand(parser);
    lz_token mark = parser->lexer.token;
    lz_abl_operation operation = LZ_ABL_EQUAL;
    lz_abl_accept_comparison(parser, &operation);
    term->code = lz_abl_make_binary(parser, operation, mark, left, lz_abl_parse_operand(parser));
}

static void parse_term_body(lz_abl_parser *parser, lz_abl_term *term)
{
    lz_token first = parser->lexer.token;
    if (at_comparison(parser)) {
        parse_comparison(parser, term);
    } else if (first.kind == LZ_TOKEN_NAME && lz_token_is(lz_lexer_peek(&parser->lexer), "=") &&
               lz_abl_look_up(parser, &parser->predicates, first) == LZ_NONE) {
        lz_lexer_advance(&parser->lexer);
        lz_lexer_advance(&parser->lexer);
        parse_wme_test(parser, term);
        term->code = bind(parser, first, term->subject);
    } else if (first.kind == LZ_TOKEN_NAME || lz_abl_accept(parser, "~")) {
        term->is_denied = first.kind != LZ_TOKEN_NAME;
        parse_belief_test(parser, term);
    } else if (opens_wme_test(parser, parser->lexer)) {
        parse_wme_test(parser, term);
    } else {
        parse_mental_test(parser, term);
    }
}

static void parse_term(lz_abl_parser *parser, term_list *terms, uint32_t memory)
{
    lz_abl_term *term = LZ_NEW(&parser->library->arena, lz_abl_term, 1);
    term->span = parser->lexer.token.span;
    term->memory = memory;
    term->is_absent = lz_abl_accept(parser, "!") || lz_abl_accept(parser, "not");
    uint32_t scope = parser->scope.count;
    parse_term_body(parser, term);
    if (term->is_absent) {
        parser->scope.count = scope;
    }
    *(terms->last != NULL ? &terms->last->next : &terms->first) = term;
    terms->last = term;
    if (++terms->count > LZ_ABL_MAX_TERMS) {
        lz_abl_error(parser, term->span, "a test has at most %d terms", LZ_ABL_MAX_TERMS);
        lz_abl_give_up(parser);
    }
}

/// A name at the start of a group is a memory, unless it reads as a belief or a variable.
static uint32_t parse_memory(lz_abl_parser *parser, uint32_t otherwise)
{
    lz_token name = parser->lexer.token;
    lz_lexer ahead = parser->lexer;
    lz_lexer_advance(&ahead);
    bool called = lz_abl_at_call(parser) && !opens_wme_test(parser, ahead);
    if (name.kind != LZ_TOKEN_NAME || called || at_comparison(parser) || lz_token_is(name, "not") ||
        lz_token_is(ahead.token, "=") || lz_token_is(ahead.token, "}") ||
        lz_abl_look_up(parser, &parser->predicates, name) != LZ_NONE) {
        return otherwise;
    }
    parser->lexer = ahead;
    return lz_abl_memory_named(parser, lz_abl_spelling(parser, name), name.span);
}

static void parse_group(lz_abl_parser *parser, term_list *terms, uint32_t memory, bool outermost)
{
    lz_abl_expect(parser, "{");
    memory = parse_memory(parser, memory);
    do {
        if (outermost && lz_abl_at(parser, "{")) {
            parse_group(parser, terms, memory, false);
        } else {
            parse_term(parser, terms, memory);
        }
        lz_abl_accept(parser, ",");
    } while (lz_abl_more(parser, "}"));
}

const lz_abl_term *lz_abl_parse_test(lz_abl_parser *parser)
{
    term_list terms = {0};
    parser->in_test = true;
    parse_group(parser, &terms, 0, true);
    parser->in_test = false;
    return terms.first;
}
