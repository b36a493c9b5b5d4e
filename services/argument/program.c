#include "argument/program.h"

#include "argument/decimal.h"
#include "base/lexer.h"
#include "base/symbols.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct spelling {
    bool is_number;
    bool is_bare; // It has been written without quotes.
} spelling;

struct lz_delp_program {
    lz_delp_rules *rules;
    LZ_ARRAY(lz_delp_fact) facts;
    lz_symbols predicates; // The name, then the arity as one byte.
    lz_symbols constants;
    LZ_ARRAY(spelling) spellings;
    lz_arena arena;
};

typedef struct label_use {
    lz_span ranked_at; // Zeroed if no preference names it.
    bool on_defeasible_rule;
} label_use;

typedef LZ_ARRAY(lz_delp_literal) literal_list;

typedef struct parser {
    lz_delp_program *program;
    lz_lexer lexer;
    lz_diags *diags;
    bool in_query;
    lz_text text;
    lz_symbols labels; // A label's number is its symbol plus one.
    LZ_ARRAY(label_use) label_uses;
    // The rest belongs to the clause in hand.
    lz_arena terms;
    LZ_ARRAY(lz_span) variables;
    bool in_assumption;
    uint64_t wildcards;
    literal_list body;
    literal_list assumptions;
    LZ_ARRAY(lz_delp_comparison) comparisons;
} parser;

static const char *const LONG_MARKS[] = {"<-", "-<", "<=", ">=", "!=", ":-", "==", NULL};
static const lz_syntax SYNTAX = {.line_comment = "%", .long_marks = LONG_MARKS};

// In the order of lz_delp_operator. The last is `<` hard against a negative number.
static const char *const OPERATORS[] = {"=", "!=", "<", "<=", ">", ">=", "<-"};

// TweetyProject's names may hold hyphens, which the lexer splits off.
static lz_token take_word(lz_lexer *lexer)
{
    lz_token word = lz_lexer_advance(lexer);
    while (lexer->token.span.offset == word.span.offset + word.span.length &&
           (lexer->token.kind == LZ_TOKEN_NAME || lexer->token.kind == LZ_TOKEN_NUMBER ||
            lz_token_is(lexer->token, "-"))) {
        word.span = lz_span_join(word.span, lz_lexer_advance(lexer).span);
    }
    return word;
}

static lz_token token_after_word(const parser *reader)
{
    lz_lexer ahead = reader->lexer;
    ahead.diags = NULL;
    take_word(&ahead);
    return ahead.token;
}

// No word is reserved: it is special only where a predicate of that name could not stand.
static bool accept_keyword(parser *reader, const char *keyword)
{
    if (!lz_token_is(reader->lexer.token, keyword)) {
        return false;
    }
    lz_token next = lz_lexer_peek(&reader->lexer);
    return (next.kind == LZ_TOKEN_NAME || lz_token_is(next, "~")) &&
           lz_lexer_accept(&reader->lexer, keyword);
}

// The constant is in `reader->text`.
static lz_delp_term make_constant(parser *reader, bool is_bare)
{
    lz_delp_program *program = reader->program;
    const char *name = lz_text_string(&reader->text);
    lz_symbol symbol = lz_symbols_intern(&program->constants, name, reader->text.count);
    if (symbol == program->spellings.count) {
        LZ_PUSH(&program->spellings, (spelling){lz_decimal_is_canonical(name), is_bare});
    }
    return (lz_delp_term){.value = symbol};
}

static bool read_number(parser *reader, bool negative, lz_delp_term *term)
{
    if (reader->lexer.token.kind != LZ_TOKEN_NUMBER) {
        return lz_lexer_unexpected(&reader->lexer, "a number after '-'");
    }
    lz_span digits = lz_lexer_advance(&reader->lexer).span;
    reader->text.count = 0;
    lz_decimal_write(negative, lz_span_text(digits), digits.length, &reader->text);
    *term = make_constant(reader, true);
    return true;
}

static bool make_variable(parser *reader, lz_token word, lz_delp_term *term)
{
    uint32_t index = lz_token_is(word, "_") ? reader->variables.count : 0;
    for (; index < reader->variables.count; index++) {
        lz_span known = reader->variables.items[index];
        if (known.length == word.span.length &&
            memcmp(lz_span_text(known), lz_span_text(word.span), known.length) == 0) {
            break;
        }
    }
    if (index == LZ_DELP_MAX_VARIABLES) {
        lz_diags_error(reader->diags, word.span, "a clause may have at most %d variables; split it",
                       LZ_DELP_MAX_VARIABLES);
        return false;
    }
    if (index == reader->variables.count) {
        LZ_PUSH(&reader->variables, word.span);
    }
    reader->wildcards |= (uint64_t)(reader->in_assumption && lz_token_is(word, "_")) << index;
    *term = (lz_delp_term){index, true};
    return true;
}

static bool read_term(parser *reader, lz_delp_term *term)
{
    lz_lexer *lexer = &reader->lexer;
    if (lexer->token.kind == LZ_TOKEN_NUMBER || lz_token_is(lexer->token, "-")) {
        return read_number(reader, lz_lexer_accept(lexer, "-"), term);
    }
    reader->text.count = 0;
    if (lexer->token.kind == LZ_TOKEN_STRING) {
        lz_token_unquote(lz_lexer_advance(lexer), &reader->text);
        *term = make_constant(reader, false);
        return true;
    }
    if (lexer->token.kind != LZ_TOKEN_NAME) {
        return lz_lexer_unexpected(lexer, "a name, a number or a string in double quotes");
    }
    lz_token word = take_word(lexer);
    if (lz_token_is_capitalized(word) || lz_token_is(word, "_")) {
        return make_variable(reader, word, term);
    }
    lz_text_add_bytes(&reader->text, lz_span_text(word.span), word.span.length);
    *term = make_constant(reader, true);
    return true;
}

static uint32_t find_predicate(parser *reader, lz_span name, uint32_t arity)
{
    lz_delp_program *program = reader->program;
    lz_text *key = &reader->text;
    key->count = 0;
    lz_text_add_bytes(key, lz_span_text(name), name.length);
    LZ_PUSH(key, (char)arity);
    uint32_t predicate = lz_symbols_find(&program->predicates, key->items, key->count);
    if (predicate != LZ_NONE || reader->in_query) {
        return predicate;
    }
    lz_symbols_intern(&program->predicates, key->items, key->count--);
    return lz_delp_add_predicate(program->rules, lz_text_string(key), arity);
}

static bool read_arguments(parser *reader, lz_delp_term *terms, uint32_t *arity)
{
    do {
        if (*arity == LZ_DELP_MAX_ARITY) {
            lz_diags_error(reader->diags, reader->lexer.token.span,
                           "a predicate may have at most %d arguments", LZ_DELP_MAX_ARITY);
            return false;
        }
        if (!read_term(reader, &terms[(*arity)++])) {
            return false;
        }
    } while (lz_lexer_accept(&reader->lexer, ","));
    return lz_lexer_accept(&reader->lexer, ")") ||
           lz_lexer_unexpected(&reader->lexer, "',' or ')'");
}

static bool read_literal(parser *reader, lz_delp_literal *literal, uint32_t *arity)
{
    lz_lexer *lexer = &reader->lexer;
    literal->negated = lz_lexer_accept(lexer, "~");
    if (lexer->token.kind != LZ_TOKEN_NAME) {
        return lz_lexer_unexpected(lexer, "a literal such as 'flies(X)' or '~flies(X)'");
    }
    lz_token name = take_word(lexer);
    lz_delp_term terms[LZ_DELP_MAX_ARITY];
    *arity = 0;
    if (lz_lexer_accept(lexer, "(") && !read_arguments(reader, terms, arity)) {
        return false;
    }
    if (lz_token_is(name, "not") && *arity == 1) {
        lz_diags_warning(reader->diags, name.span,
                         "this is a predicate named 'not'; an assumption has no brackets: 'not p'");
    }
    literal->predicate = find_predicate(reader, name.span, *arity);
    literal->terms = lz_arena_copy(&reader->terms, terms, *arity * sizeof *terms);
    return true;
}

static uint32_t find_operator(lz_token token)
{
    for (uint32_t i = 0; token.kind == LZ_TOKEN_MARK && i < LZ_COUNT(OPERATORS); i++) {
        if (lz_token_is(token, OPERATORS[i])) {
            return i;
        }
    }
    return LZ_NONE;
}

static bool read_comparison(parser *reader)
{
    lz_delp_comparison comparison = {0};
    if (!read_term(reader, &comparison.left)) {
        return false;
    }
    uint32_t found = find_operator(reader->lexer.token);
    bool negative = found == LZ_COUNT(OPERATORS) - 1;
    if (found == LZ_NONE || (negative && lz_lexer_peek(&reader->lexer).kind != LZ_TOKEN_NUMBER)) {
        return lz_lexer_unexpected(&reader->lexer,
                                   negative ? "',' or '.'" : "'=', '!=', '<', '<=', '>' or '>='");
    }
    lz_lexer_advance(&reader->lexer);
    comparison.test = negative ? LZ_DELP_LESS : (lz_delp_operator)found;
    if (negative ? !read_number(reader, true, &comparison.right)
                 : !read_term(reader, &comparison.right)) {
        return false;
    }
    LZ_PUSH(&reader->comparisons, comparison);
    return true;
}

static bool read_literal_into(parser *reader, literal_list *list)
{
    lz_delp_literal literal;
    uint32_t arity = 0;
    if (!read_literal(reader, &literal, &arity)) {
        return false;
    }
    LZ_PUSH(list, literal);
    return true;
}

// Takes the word `true` if it stands alone.
static bool accept_true(parser *reader)
{
    if (!lz_token_is(reader->lexer.token, "true")) {
        return false;
    }
    lz_token next = lz_lexer_peek(&reader->lexer);
    return (lz_token_is(next, ".") || lz_token_is(next, ",")) &&
           lz_lexer_accept(&reader->lexer, "true");
}

static bool read_item(parser *reader, bool defeasible)
{
    lz_token first = reader->lexer.token;
    if (reader->body.count + reader->assumptions.count + reader->comparisons.count ==
        LZ_DELP_MAX_BODY) {
        lz_diags_error(reader->diags, first.span, "a rule may have at most %d conditions; split it",
                       LZ_DELP_MAX_BODY);
        return false;
    }
    reader->in_assumption = accept_keyword(reader, "not");
    if (reader->in_assumption) {
        if (!defeasible) {
            lz_diags_error(reader->diags, first.span,
                           "'not' may stand only in a defeasible rule; write '-<' for '<-'");
        }
        return read_literal_into(reader, &reader->assumptions) && defeasible;
    }
    if (first.kind == LZ_TOKEN_NUMBER || first.kind == LZ_TOKEN_STRING || lz_token_is(first, "-")) {
        return read_comparison(reader);
    }
    lz_token after = token_after_word(reader);
    if (first.kind == LZ_TOKEN_NAME &&
        (find_operator(after) != LZ_NONE || lz_token_is(after, "=="))) {
        return read_comparison(reader);
    }
    return accept_true(reader) || read_literal_into(reader, &reader->body);
}

static bool read_label(parser *reader, uint32_t *label, lz_span *span)
{
    lz_token_kind kind = reader->lexer.token.kind;
    if (kind != LZ_TOKEN_NAME) {
        return lz_lexer_unexpected(&reader->lexer, "a label, which is a name");
    }
    *span = take_word(&reader->lexer).span;
    lz_symbol symbol = lz_symbols_intern(&reader->labels, lz_span_text(*span), span->length);
    if (symbol == reader->label_uses.count) {
        LZ_PUSH(&reader->label_uses, (label_use){0});
        lz_delp_add_label(reader->program->rules, lz_symbols_name(&reader->labels, symbol));
    }
    *label = symbol + 1;
    return true;
}

static bool read_ranked_label(parser *reader, uint32_t *label, lz_span *span)
{
    if (!read_label(reader, label, span)) {
        return false;
    }
    reader->label_uses.items[*label - 1].ranked_at = *span;
    return true;
}

static void rank(parser *reader, uint32_t better, uint32_t worse, lz_span span)
{
    lz_delp_ranking ranking = lz_delp_prefer(reader->program->rules, better, worse);
    if (ranking == LZ_DELP_RANK_CYCLE) {
        lz_diags_error(reader->diags, span,
                       "preferring '%s' to '%s' makes a cycle; remove one of its preferences",
                       lz_symbols_name(&reader->labels, better - 1),
                       lz_symbols_name(&reader->labels, worse - 1));
    } else if (ranking == LZ_DELP_RANK_FULL) {
        lz_diags_error(reader->diags, span,
                       "at most %d labels may be ranked; let rules share a label",
                       LZ_DELP_MAX_RANKED);
    }
}

static bool read_preference(parser *reader)
{
    uint32_t better = 0;
    lz_span span = {0};
    if (!read_ranked_label(reader, &better, &span) || !lz_lexer_expect(&reader->lexer, ">")) {
        return false;
    }
    do {
        uint32_t worse = 0;
        if (!read_ranked_label(reader, &worse, &span)) {
            return false;
        }
        rank(reader, better, worse, span);
        better = worse;
    } while (lz_lexer_accept(&reader->lexer, ">"));
    return lz_lexer_accept(&reader->lexer, ".") ||
           lz_lexer_unexpected(&reader->lexer, "'>' or '.'");
}

static void add_fact(lz_delp_program *program, const lz_delp_rule *rule, uint32_t arity)
{
    uint32_t *arguments = LZ_NEW(&program->arena, uint32_t, arity);
    for (uint32_t i = 0; i < arity; i++) {
        arguments[i] = rule->head.terms[i].value;
    }
    LZ_PUSH(&program->facts,
            (lz_delp_fact){rule->head.predicate, rule->head.negated, arguments, rule->span});
}

static bool read_body(parser *reader, lz_delp_rule *rule)
{
    do {
        if (!read_item(reader, rule->defeasible)) {
            return false;
        }
    } while (lz_lexer_accept(&reader->lexer, ","));
    rule->wildcards = reader->wildcards;
    rule->body = reader->body.items;
    rule->body_count = reader->body.count;
    rule->assumptions = reader->assumptions.items;
    rule->assumption_count = reader->assumptions.count;
    rule->comparisons = reader->comparisons.items;
    rule->comparison_count = reader->comparisons.count;
    return true;
}

static bool read_rule(parser *reader)
{
    lz_lexer *lexer = &reader->lexer;
    lz_delp_rule rule = {.span = lexer->token.span};
    lz_span label_span;
    uint32_t arity = 0;
    if (lz_lexer_accept(lexer, "[") &&
        !(read_label(reader, &rule.label, &label_span) && lz_lexer_expect(lexer, "]"))) {
        return false;
    }
    if (!read_literal(reader, &rule.head, &arity)) {
        return false;
    }
    rule.defeasible = lz_lexer_accept(lexer, "-<");
    bool has_body = rule.defeasible || lz_lexer_accept(lexer, "<-");
    if (rule.label != 0) {
        reader->label_uses.items[rule.label - 1].on_defeasible_rule |= rule.defeasible;
    }
    if (has_body && !read_body(reader, &rule)) {
        return false;
    }
    if (!lz_lexer_accept(lexer, ".")) {
        return lz_lexer_unexpected(lexer, has_body ? "',' or '.'" : "'<-', '-<' or '.'");
    }
    rule.span = lz_span_join(rule.span, lexer->previous.span);
    if (has_body || reader->variables.count > 0) {
        lz_delp_add_rule(reader->program->rules, &rule);
    } else {
        add_fact(reader->program, &rule, arity);
    }
    return true;
}

static bool read_clause(parser *reader)
{
    lz_arena_reset(&reader->terms);
    reader->variables.count = 0;
    reader->in_assumption = false;
    reader->wildcards = 0;
    reader->body.count = 0;
    reader->assumptions.count = 0;
    reader->comparisons.count = 0;
    if (accept_true(reader)) {
        return lz_lexer_expect(&reader->lexer, ".");
    }
    return accept_keyword(reader, "prefer") ? read_preference(reader) : read_rule(reader);
}

static void skip_clause(lz_lexer *lexer)
{
    while (lexer->token.kind != LZ_TOKEN_END && !lz_lexer_accept(lexer, ".")) {
        lz_lexer_advance(lexer);
    }
}

static void check_labels(parser *reader)
{
    for (uint32_t i = 0; i < reader->label_uses.count; i++) {
        label_use use = reader->label_uses.items[i];
        if (use.ranked_at.source != NULL && !use.on_defeasible_rule) {
            const char *name = lz_symbols_name(&reader->labels, i);
            lz_diags_error(reader->diags, use.ranked_at,
                           "no defeasible rule is labelled '%s'; write '[%s] head -< body.'", name,
                           name);
        }
    }
}

static void free_parser(parser *reader)
{
    LZ_FREE(&reader->text);
    lz_symbols_free(&reader->labels);
    LZ_FREE(&reader->label_uses);
    lz_arena_free(&reader->terms);
    LZ_FREE(&reader->variables);
    LZ_FREE(&reader->body);
    LZ_FREE(&reader->assumptions);
    LZ_FREE(&reader->comparisons);
}

lz_delp_program *lz_delp_program_read(const lz_source *source, lz_diags *diags)
{
    uint32_t errors = diags->errors;
    lz_delp_program *program = lz_alloc(1, sizeof *program);
    program->rules = lz_delp_rules_create();
    parser reader = {program, lz_lexer_start(source, &SYNTAX, diags), diags};
    while (reader.lexer.token.kind != LZ_TOKEN_END && !lz_diags_full(diags)) {
        if (!read_clause(&reader)) {
            skip_clause(&reader.lexer);
        }
    }
    if (diags->errors == errors) {
        check_labels(&reader);
    }
    free_parser(&reader);
    if (diags->errors > errors || lz_diags_full(diags)) {
        lz_delp_program_destroy(&program);
    }
    return program;
}

void lz_delp_program_destroy(lz_delp_program **program)
{
    lz_delp_program *old = *program;
    if (old == NULL) {
        return;
    }
    lz_delp_rules_destroy(&old->rules);
    LZ_FREE(&old->facts);
    lz_symbols_free(&old->predicates);
    lz_symbols_free(&old->constants);
    LZ_FREE(&old->spellings);
    lz_arena_free(&old->arena);
    free(old);
    *program = NULL;
}

static bool order_constants(const void *context, uint32_t left, uint32_t right, int *sign)
{
    const lz_delp_program *program = context;
    if (!program->spellings.items[left].is_number || !program->spellings.items[right].is_number) {
        return false;
    }
    *sign = lz_decimal_order(lz_symbols_name(&program->constants, left),
                             lz_symbols_name(&program->constants, right));
    return true;
}

static void write_constant(const void *context, uint32_t constant, lz_text *out)
{
    const lz_delp_program *program = context;
    const char *name = lz_symbols_name(&program->constants, constant);
    if (program->spellings.items[constant].is_bare) {
        lz_text_add(out, name);
    } else {
        lz_text_add_quoted(out, name);
    }
}

lz_delp_case lz_delp_program_case(const lz_delp_program *program, uint64_t budget)
{
    return (lz_delp_case){.rules = program->rules,
                          .facts = program->facts.items,
                          .fact_count = program->facts.count,
                          .constants = {program, order_constants, write_constant},
                          .budget = budget};
}

static void read_query(parser *reader, lz_delp_query *query)
{
    uint32_t arity = 0;
    if (!read_literal(reader, &query->literal, &arity)) {
        return;
    }
    query->literal.terms = lz_arena_copy(&reader->program->arena, query->literal.terms,
                                         arity * sizeof *query->literal.terms);
    query->has_variables = reader->variables.count > 0;
    lz_lexer_accept(&reader->lexer, ".");
    if (reader->lexer.token.kind != LZ_TOKEN_END) {
        lz_lexer_unexpected(&reader->lexer, "the end of the query, which is one literal");
    }
}

bool lz_delp_program_query(lz_delp_program *program, uint32_t number, const char *text,
                           lz_delp_query *query, lz_diags *diags)
{
    uint32_t errors = diags->errors;
    char name[32];
    snprintf(name, sizeof name, "query %" PRIu32, number);
    lz_source *source = lz_source_create(name, text, strlen(text), diags);
    if (source != NULL) {
        parser reader = {program, lz_lexer_start(source, &SYNTAX, diags), diags, .in_query = true};
        read_query(&reader, query);
        free_parser(&reader);
    }
    lz_source_destroy(&source);
    return diags->errors == errors;
}
