// Scenarios: a scripted player, and what the story is expected to do in answer.
#include "story/reader/parser.h"

#include <string.h>

enum {
    PATIENCE_MS = 3600000
}; // For a cue that states no limit of its own.

static lz_cue open_cue(lz_parser *parser, lz_cue_kind kind)
{
    lz_scope_open(parser, LZ_NONE);
    return (lz_cue){kind, parser->lexer.previous.span, PATIENCE_MS};
}

static bool close_cue(lz_parser *parser, lz_cue *cue, bool read)
{
    cue->span = lz_parser_since(parser, cue->span);
    LZ_PUSH(&parser->story->scenarios.items[parser->owner].cues, *cue);
    return read && lz_parser_stop(parser);
}

static bool read_mind(lz_parser *parser, uint32_t *character)
{
    lz_token name = parser->lexer.token;
    return lz_parser_known(parser, &parser->story->object_names, "character", character) &&
           (lz_story_role(parser->story, *character) != NULL ||
            lz_parser_error(parser, name.span, "'%.*s' has no mind; declare it with 'character'",
                            LZ_TOKEN_TEXT(name)));
}

static bool read_decision(lz_parser *parser, lz_cue *cue)
{
    cue->sign = LZ_SIGN_DECISION;
    if (!read_mind(parser, &cue->character) || !lz_parser_expect(parser, "chooses")) {
        return false;
    }
    if (lz_parser_accept(parser, "nothing")) {
        return true;
    }
    do {
        uint32_t goal = 0;
        if (!lz_parser_known(parser, &parser->goal_names, "behaviour", &goal)) {
            return false;
        }
        LZ_PUSH(&cue->chosen, goal);
    } while (lz_parser_accept(parser, ","));
    lz_ids_sort_unique(&cue->chosen);
    return true;
}

static bool read_speech(lz_parser *parser, lz_cue *cue)
{
    cue->sign = LZ_SIGN_SPEECH;
    return read_mind(parser, &cue->character) && lz_parser_expect(parser, "says") &&
           lz_parser_string(parser, &cue->words);
}

static bool read_ending(lz_parser *parser, lz_cue *cue)
{
    lz_token name = lz_lexer_advance(&parser->lexer);
    cue->sign = LZ_SIGN_ENDING;
    for (cue->ending = 0; cue->ending < parser->story->general_rules.count; cue->ending++) {
        const char *ending = parser->story->general_rules.items[cue->ending].ending;
        if (ending != NULL && lz_token_is(name, ending)) {
            return true;
        }
    }
    return lz_parser_error(parser, name.span, "the story has no ending '%.*s'",
                           LZ_TOKEN_TEXT(name));
}

static bool read_sign(lz_parser *parser, lz_cue *cue)
{
    lz_token token = parser->lexer.token;
    lz_token next = lz_lexer_peek(&parser->lexer);
    if (lz_token_is(next, "says")) {
        return read_speech(parser, cue);
    }
    if (lz_token_is(next, "chooses")) {
        return read_decision(parser, cue);
    }
    if (next.kind == LZ_TOKEN_NAME && lz_parser_accept(parser, "ending")) {
        return read_ending(parser, cue);
    }
    bool is_fact = token.kind != LZ_TOKEN_NAME || lz_token_is_capitalized(token) ||
                   lz_token_is(token, "not") || lz_token_is(token, "knows") ||
                   lz_token_find(token, &parser->predicate_names) != LZ_NONE;
    if (is_fact && lz_token_find(token, &parser->story->action_names) == LZ_NONE) {
        cue->sign = LZ_SIGN_FACTS;
        return lz_read_condition(parser, LZ_IN_TRUTH, &cue->facts);
    }
    cue->sign = LZ_SIGN_ACTION;
    if (!lz_read_action_call(parser, &cue->action)) {
        return false;
    }
    lz_parser_status(parser, &cue->status);
    return true;
}

static bool read_expect(lz_parser *parser)
{
    lz_cue cue = open_cue(parser, LZ_CUE_COUNT);
    bool read = true;
    if (lz_parser_accept(parser, "within")) {
        cue.kind = LZ_CUE_EXPECT;
        read = lz_parser_duration(parser, &cue.ms);
    } else if (lz_parser_accept(parser, "once")) {
        cue.times = 1;
    } else if (parser->lexer.token.kind == LZ_TOKEN_NUMBER) {
        read =
            lz_parser_whole(parser, 0, UINT32_MAX, &cue.times) && lz_parser_expect(parser, "times");
    } else if (!lz_parser_accept(parser, "never")) {
        read = lz_lexer_unexpected(&parser->lexer, "'within 10s', 'never', 'once' or '3 times'");
    }
    return close_cue(parser, &cue, read && read_sign(parser, &cue));
}

static bool read_wait(lz_parser *parser)
{
    bool for_a_time = parser->lexer.token.kind == LZ_TOKEN_NUMBER;
    lz_cue cue = open_cue(parser, for_a_time ? LZ_CUE_WAIT : LZ_CUE_EXPECT);
    return close_cue(parser, &cue,
                     for_a_time ? lz_parser_duration(parser, &cue.ms) : read_sign(parser, &cue));
}

static bool check_doable(lz_parser *parser, lz_span span, const lz_pattern *action)
{
    for (uint32_t i = 0; i < action->count; i++) {
        if (action->args[i].kind != LZ_OPERAND_CONSTANT) {
            return lz_parser_error(parser, span, "an act takes names and numbers, not variables");
        }
    }
    lz_term term = lz_pattern_fill(action, &(lz_bindings){0});
    const char *refusal = lz_story_forbids(parser->story, &term);
    return refusal == NULL ||
           lz_parser_error(parser, span, "a scenario cannot do this: %s", refusal);
}

static bool read_do(lz_parser *parser)
{
    lz_cue cue = open_cue(parser, LZ_CUE_DO);
    cue.goes_on = lz_token_is(parser->lexer.previous, "start");
    lz_span span = parser->lexer.token.span;
    return close_cue(parser, &cue,
                     lz_read_action_call(parser, &cue.action) &&
                         check_doable(parser, span, &cue.action));
}

static bool read_choose(lz_parser *parser)
{
    lz_cue cue = open_cue(parser, LZ_CUE_CHOOSE);
    lz_token name = parser->lexer.token;
    bool read = lz_read_action_call(parser, &cue.action);
    if (read && parser->story->actions.items[cue.action.head].major == 0) {
        read = lz_parser_error(parser, name.span,
                               "'%.*s' is not a major action, so it never waits for its turn",
                               LZ_TOKEN_TEXT(name));
    }
    return close_cue(parser, &cue, read);
}

static bool read_makes(lz_parser *parser)
{
    lz_cue cue = open_cue(parser, LZ_CUE_MAKES);
    return close_cue(parser, &cue, lz_read_effects(parser, LZ_IN_TRUTH, &cue.makes));
}

static bool read_autoplay(lz_parser *parser)
{
    lz_cue cue = open_cue(parser, LZ_CUE_AUTOPLAY);
    lz_token name = parser->lexer.token;
    bool read = read_mind(parser, &cue.character);
    if (read && !lz_story_role(parser->story, cue.character)->played) {
        read =
            lz_parser_error(parser, name.span, "'%.*s' is not played, so it acts by itself already",
                            LZ_TOKEN_TEXT(name));
    }
    cue.times = lz_parser_accept(parser, "off") ? 0 : 1;
    return close_cue(parser, &cue, read);
}

bool lz_read_scenario(lz_parser *parser)
{
    static const lz_clause clauses[] = {
        {"wait", LZ_PASS_BODIES, read_wait},         {"do", LZ_PASS_BODIES, read_do},
        {"start", LZ_PASS_BODIES, read_do},          {"makes", LZ_PASS_BODIES, read_makes},
        {"autoplay", LZ_PASS_BODIES, read_autoplay}, {"choose", LZ_PASS_BODIES, read_choose},
        {"expect", LZ_PASS_BODIES, read_expect},     {0},
    };
    static const lz_grammar grammar = {clauses};
    lz_story *story = parser->story;
    lz_token name;
    if (!lz_parser_fresh(parser, &parser->scenario_names, "scenario", &name)) {
        return false;
    }
    parser->owner = story->scenarios.count;
    LZ_PUSH(&story->scenarios, (lz_scenario){lz_parser_keep(parser, name), ""});
    if (parser->lexer.token.kind == LZ_TOKEN_STRING) {
        lz_parser_string(parser, &LZ_LAST(&story->scenarios).title);
    }
    parser->pass = LZ_PASS_BODIES;
    bool read = lz_read_block(parser, &grammar);
    parser->pass = LZ_PASS_SCENARIOS;
    return read;
}
