// A role's `routine NAME { ... }`.
#include "story/reader/life.h"

#include <string.h>

static lz_routine *current(lz_parser *parser)
{
    return &LZ_LAST(&parser->story->life.routines);
}

// Drops the variables of the bid or goal before, and keeps those of `while`.
static lz_span open_clause(lz_parser *parser)
{
    parser->variable_count = current(parser)->variables;
    parser->bound &= (1U << parser->variable_count) - 1;
    return parser->lexer.token.span;
}

static bool read_while(lz_parser *parser)
{
    if (current(parser)->lasts.count > 0) {
        return lz_parser_error(parser, parser->lexer.previous.span,
                               "this routine already has 'while'; join the two with a comma");
    }
    if (!lz_read_condition(parser, LZ_IN_MIND, &current(parser)->lasts)) {
        parser->bound = UINT32_MAX; // Spares the author errors that only follow from this one.
        return false;
    }
    return lz_parser_stop(parser);
}

static bool read_bid(lz_parser *parser)
{
    lz_span span = open_clause(parser);
    lz_bid bid = {.span = span};
    if (!lz_read_expression(parser, LZ_IN_MIND, &bid.amount) ||
        !lz_read_proviso(parser, span, lz_expression_variables(bid.amount), &bid.when)) {
        return false;
    }
    lz_operand lone = bid.amount->operand;
    if (lone.kind == LZ_OPERAND_CONSTANT && !lz_value_is_number(lone.value)) {
        return lz_parser_error(parser, span, "a bid is a number, not an object");
    }
    LZ_PUSH(&current(parser)->bids, bid);
    return lz_parser_stop(parser);
}

static bool read_shared_demands(lz_parser *parser)
{
    lz_token keyword = parser->lexer.previous;
    lz_span span = open_clause(parser);
    lz_demands demands = current(parser)->demands;
    bool read = lz_token_is(keyword, "uses") ? lz_read_demanded_resources(parser, &demands)
                : lz_token_is(keyword, "at") ? lz_read_demanded_place(parser, &demands)
                                             : lz_read_demanded_manner(parser, &demands);
    if (!read || !lz_read_demands(parser, &demands) ||
        !lz_scope_require(parser, span, lz_demands_variables(&demands))) {
        return false;
    }
    current(parser)->demands = demands;
    return lz_parser_stop(parser);
}

static bool read_rest(lz_parser *parser)
{
    return lz_parser_duration(parser, &current(parser)->rest_ms) && lz_parser_stop(parser);
}

static bool read_lines(lz_parser *parser)
{
    lz_lines *lines = lz_token_is(parser->lexer.previous, "leaving") ? &current(parser)->leaving
                                                                     : &current(parser)->returning;
    do {
        const char *line = NULL;
        if (!lz_parser_string(parser, &line)) {
            return false;
        }
        LZ_PUSH(lines, line);
        lz_text form = {0};
        lz_form_add_text(&form, line, strlen(line));
        lz_dialogue_add(&parser->story->dialogue, lz_text_string(&form),
                        parser->lexer.previous.span);
        LZ_FREE(&form);
    } while (lz_parser_accept(parser, ","));
    return lz_parser_stop(parser);
}

static bool read_after(lz_parser *parser, uint32_t *after)
{
    const lz_routine *routine = current(parser);
    do {
        lz_token name;
        uint32_t named = 0;
        if (!lz_parser_name(parser, "the name of an earlier goal", &name)) {
            return false;
        }
        uint32_t goal = lz_token_find(name, &parser->goal_names);
        for (uint32_t i = 0; i + 1 < routine->goals.count; i++) {
            named |= (uint32_t)(routine->goals.items[i].forms[0].goal.head == goal) << i;
        }
        if (named == 0) {
            return lz_parser_error(parser, name.span,
                                   "'%.*s' is not a goal above this one in the routine",
                                   LZ_TOKEN_TEXT(name));
        }
        *after |= named;
    } while (lz_parser_accept(parser, ","));
    return true;
}

static uint32_t form_variables(const lz_form *form)
{
    return lz_pattern_variables(&form->goal) | lz_demands_variables(&form->demands);
}

static lz_routine_goal *add_goal(lz_routine *routine, lz_span span)
{
    LZ_PUSH(
        &routine->goals,
        (lz_routine_goal){.form_count = 1, .forms = {{.demands = routine->demands}}, .span = span});
    return &LZ_LAST(&routine->goals);
}

static bool read_goal(lz_parser *parser)
{
    lz_routine *routine = current(parser);
    bool comes_last = lz_token_is(parser->lexer.previous, "then");
    lz_span span = open_clause(parser);
    if (routine->goals.count == LZ_ROUTINE_GOALS_MAX) {
        return lz_parser_error(parser, span, "a routine may have at most %d goals",
                               LZ_ROUTINE_GOALS_MAX);
    }
    uint32_t earlier = (1U << routine->goals.count) - 1;
    lz_routine_goal *goal = add_goal(routine, span);
    lz_form *form = &goal->forms[0];
    goal->after = comes_last ? earlier : 0;
    return lz_read_goal_call(parser, &form->goal) &&
           (!lz_parser_accept(parser, "after") || read_after(parser, &goal->after)) &&
           lz_read_demands(parser, &form->demands) &&
           lz_read_proviso(parser, span, form_variables(form), &goal->when) &&
           lz_parser_stop(parser);
}

// A routine that lists no goals has one, of its own name.
static void ensure_goal(lz_parser *parser)
{
    lz_routine *routine = current(parser);
    if (routine->goals.count == 0) {
        add_goal(routine, routine->span)->forms[0].goal.head = routine->name;
        parser->story->goals.items[routine->name].is_title = false;
    }
}

static bool read_reduced(lz_parser *parser)
{
    lz_span span = parser->lexer.token.span;
    ensure_goal(parser);
    lz_routine_goal *goal = &LZ_LAST(&current(parser)->goals);
    if (goal->form_count == LZ_FORMS_MAX) {
        return lz_parser_error(parser, span, "a goal may have at most %d reduced forms",
                               LZ_FORMS_MAX - 1);
    }
    lz_form *form = &goal->forms[goal->form_count++];
    return lz_read_goal_call(parser, &form->goal) && lz_read_demands(parser, &form->demands) &&
           lz_scope_require(parser, span, form_variables(form)) && lz_parser_stop(parser);
}

static void find_watches(lz_routine *routine)
{
    lz_condition_visit(&routine->lasts, lz_collect_predicate, &routine->watches);
    for (uint32_t i = 0; i < routine->bids.count; i++) {
        lz_expression_visit(routine->bids.items[i].amount, lz_collect_predicate, &routine->watches);
        lz_condition_visit(&routine->bids.items[i].when, lz_collect_predicate, &routine->watches);
    }
    for (uint32_t i = 0; i < routine->goals.count; i++) {
        lz_condition_visit(&routine->goals.items[i].when, lz_collect_predicate, &routine->watches);
    }
    lz_ids_sort_unique(&routine->watches);
}

static bool declare_routine(lz_parser *parser)
{
    lz_story *story = parser->story;
    lz_ids *own = &lz_parser_role(parser)->routines;
    lz_token name;
    if (!lz_parser_name(parser, "the name of a routine", &name)) {
        return false;
    }
    uint32_t goal =
        lz_symbols_intern(&parser->goal_names, lz_span_text(name.span), name.span.length);
    if (goal == story->goals.count) {
        LZ_PUSH(&story->goals,
                (lz_goal){{lz_parser_keep(parser, name), name.span}, LZ_NONE, .is_title = true});
    }
    if (story->goals.items[goal].signature.arity > 0) {
        return lz_parser_error(parser, name.span,
                               "'%.*s' takes arguments; give the routine another name, and list "
                               "this in it with 'goal'",
                               LZ_TOKEN_TEXT(name));
    }
    for (uint32_t i = 0; i < own->count; i++) {
        if (story->life.routines.items[own->items[i]].name == goal) {
            return lz_parser_error(parser, name.span, "this role already has a routine '%.*s'",
                                   LZ_TOKEN_TEXT(name));
        }
    }
    LZ_PUSH(own, story->life.routines.count);
    LZ_PUSH(&story->life.routines,
            (lz_routine){goal, .demands.resources = LZ_WHOLE_CHARACTER, .span = name.span});
    return true;
}

// The block is read three times: `while` binds the variables of the rest, and goals take their
// demands from the routine.
static bool read_clauses(lz_parser *parser)
{
    static const lz_clause clauses[] = {
        {"while", LZ_PASS_HEADS, read_while},
        {"bid", LZ_PASS_BODIES, read_bid},
        {"uses", LZ_PASS_BODIES, read_shared_demands},
        {"at", LZ_PASS_BODIES, read_shared_demands},
        {"seems", LZ_PASS_BODIES, read_shared_demands},
        {"rests", LZ_PASS_BODIES, read_rest},
        {"leaving", LZ_PASS_BODIES, read_lines},
        {"returning", LZ_PASS_BODIES, read_lines},
        {"goal", LZ_PASS_LINKS, read_goal},
        {"then", LZ_PASS_LINKS, read_goal},
        {"reduced", LZ_PASS_LINKS, read_reduced},
        {0},
    };
    static const lz_grammar grammar = {clauses};
    lz_lexer block = parser->lexer;
    bool read = true;
    for (uint32_t pass = LZ_PASS_HEADS; read && pass <= LZ_PASS_LINKS; pass <<= 1) {
        parser->lexer = block;
        parser->pass = pass;
        read = lz_read_block(parser, &grammar);
        if (pass == LZ_PASS_HEADS) {
            current(parser)->variables = parser->variable_count;
        }
        open_clause(parser);
    }
    parser->pass = LZ_PASS_BODIES;
    return read;
}

bool lz_read_routine(lz_parser *parser)
{
    if (!declare_routine(parser)) {
        return false;
    }
    lz_scope_open(parser, lz_parser_role(parser)->kind);
    current(parser)->variables = parser->variable_count;
    if (!lz_parser_accept(parser, ".") && !read_clauses(parser)) {
        return false;
    }
    ensure_goal(parser);
    find_watches(current(parser));
    return true;
}
