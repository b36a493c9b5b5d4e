// Actions, general rules and endings: the ways in which the truth changes.
#include "story/reader/parser.h"
#include "story/reader/terrain.h"

#include <string.h>

static lz_action *current(lz_parser *parser)
{
    return &parser->story->actions.items[parser->owner];
}

static bool once(lz_parser *parser, bool given_already)
{
    lz_token keyword = parser->lexer.previous;
    return !given_already ||
           lz_parser_error(parser, keyword.span,
                           "this action already has '%.*s'; join the two with a comma",
                           LZ_TOKEN_TEXT(keyword));
}

static bool read_needs(lz_parser *parser)
{
    lz_action *action = current(parser);
    uint32_t parameters = parser->bound;
    if (!once(parser, action->needs.count > 0) ||
        !lz_read_condition(parser, action->has_performer ? LZ_IN_ACTION : LZ_IN_TRUTH,
                           &action->needs)) {
        parser->bound = UINT32_MAX; // Spares the author errors that only follow from this one.
        return false;
    }
    action->true_needs = lz_true_part(parser, &action->needs, parameters);
    return lz_parser_stop(parser);
}

static bool read_succeeds(lz_parser *parser)
{
    uint32_t bound = parser->bound;
    bool read = once(parser, current(parser)->succeeds_if.count > 0) &&
                lz_parser_expect(parser, "if") &&
                lz_read_condition(parser, LZ_IN_TRUTH, &current(parser)->succeeds_if) &&
                lz_parser_stop(parser);
    parser->bound = bound;
    return read;
}

static bool read_effects_into(lz_parser *parser, lz_effects *effects)
{
    return once(parser, effects->count > 0) &&
           lz_read_effects(parser, current(parser)->has_performer ? LZ_IN_ACTION : LZ_IN_TRUTH,
                           effects) &&
           lz_parser_stop(parser);
}

static bool read_makes(lz_parser *parser)
{
    return read_effects_into(parser, &current(parser)->makes);
}

static bool read_otherwise(lz_parser *parser)
{
    return lz_parser_expect(parser, "makes") &&
           read_effects_into(parser, &current(parser)->otherwise);
}

static bool read_amount(lz_parser *parser, int32_t most, uint32_t *amount)
{
    lz_token keyword = parser->lexer.previous;
    int64_t number = 0;
    if (!lz_parser_number(parser, &number)) {
        return false;
    }
    if (number < 0 || number > most) {
        return lz_parser_error(parser, parser->lexer.previous.span, "a %.*s goes from 0 to %d",
                               LZ_TOKEN_TEXT(keyword), most / LZ_NUMBER_ONE);
    }
    *amount = (uint32_t)number;
    return lz_parser_stop(parser);
}

static bool read_chance(lz_parser *parser)
{
    return read_amount(parser, LZ_NUMBER_ONE, &current(parser)->chance);
}

static bool read_cost(lz_parser *parser)
{
    return read_amount(parser, LZ_NUMBER_MAX, &current(parser)->cost);
}

static bool read_takes(lz_parser *parser)
{
    lz_action *action = current(parser);
    lz_span start = parser->lexer.token.span;
    if (!lz_parser_duration(parser, &action->least_ms)) {
        return false;
    }
    action->most_ms = action->least_ms;
    if (lz_parser_accept(parser, "to") && !lz_parser_duration(parser, &action->most_ms)) {
        return false;
    }
    return action->least_ms <= action->most_ms
               ? lz_parser_stop(parser)
               : lz_parser_error(parser, start, "put the shorter time first");
}

static bool read_uses(lz_parser *parser)
{
    lz_action *action = current(parser);
    do {
        lz_token token = parser->lexer.token;
        lz_operand object;
        if (!lz_token_is_capitalized(token)) {
            if (!lz_parser_resource(parser, &action->resources)) {
                return false;
            }
        } else if (lz_read_operand(parser, LZ_KIND_THING, &object) &&
                   object.value < action->signature.arity) {
            action->locks |= 1U << object.value;
        } else {
            return lz_parser_error(
                parser, token.span,
                "an action uses resources such as 'hands', or objects among its parameters");
        }
    } while (lz_parser_accept(parser, ","));
    return lz_parser_stop(parser);
}

static bool read_major(lz_parser *parser)
{
    current(parser)->major = 1;
    return (parser->lexer.token.kind != LZ_TOKEN_NUMBER ||
            lz_parser_whole(parser, 1, 1000, &current(parser)->major)) &&
           lz_parser_stop(parser);
}

static bool read_text(lz_parser *parser)
{
    lz_span span = parser->lexer.token.span;
    const char *text = NULL;
    if (!lz_parser_string(parser, &text)) {
        return false;
    }
    for (const char *brace = strchr(text, '{'); brace != NULL; brace = strchr(brace + 1, '{')) {
        size_t length = strcspn(brace + 1, "}");
        bool known = false;
        for (uint32_t i = 0; brace[1 + length] == '}' && i < current(parser)->signature.arity;
             i++) {
            known |= strlen(parser->variables[i].name) == length &&
                     memcmp(parser->variables[i].name, brace + 1, length) == 0;
        }
        if (!known) {
            return lz_parser_error(parser, span, "'{%.*s}' is not one of the action's parameters",
                                   (int)length, brace + 1);
        }
    }
    current(parser)->text = text;
    return lz_parser_stop(parser);
}

// `needs` is read a pass before the rest, as it binds the variables that they use.
static const lz_clause action_clauses[] = {
    {"needs", LZ_PASS_HEADS, read_needs},
    {"succeeds", LZ_PASS_BODIES, read_succeeds},
    {"chance", LZ_PASS_BODIES, read_chance},
    {"makes", LZ_PASS_BODIES, read_makes},
    {"otherwise", LZ_PASS_BODIES, read_otherwise},
    {"walks", LZ_PASS_BODIES, lz_read_walking},
    {"shares", LZ_PASS_BODIES, lz_read_sharing},
    {"takes", LZ_PASS_BODIES, read_takes},
    {"cost", LZ_PASS_BODIES, read_cost},
    {"uses", LZ_PASS_BODIES, read_uses},
    {"major", LZ_PASS_BODIES, read_major},
    {"text", LZ_PASS_BODIES, read_text},
    {0},
};

static void add_goal_for(lz_parser *parser, lz_action *action, uint32_t index)
{
    lz_goal goal = {action->signature, index};
    goal.signature.arity--;
    memmove(goal.signature.kinds, goal.signature.kinds + 1,
            goal.signature.arity * sizeof *goal.signature.kinds);
    action->goal =
        lz_symbols_intern(&parser->goal_names, goal.signature.name, strlen(goal.signature.name));
    LZ_PUSH(&parser->story->goals, goal);
}

static bool declare_action(lz_parser *parser)
{
    lz_story *story = parser->story;
    lz_token name;
    if (!lz_parser_fresh(parser, &story->action_names, "action", &name)) {
        return false;
    }
    lz_action action = {{lz_parser_keep(parser, name), name.span},
                        .chance = LZ_NUMBER_ONE,
                        .cost = LZ_NUMBER_ONE,
                        .goal = LZ_NONE};
    bool read = lz_read_parameters(parser, &action.signature);
    action.has_performer =
        action.signature.arity > 0 && strcmp(parser->variables[0].name, "Self") == 0;
    if (action.has_performer &&
        !lz_kind_within(story, action.signature.kinds[0], LZ_KIND_CHARACTER)) {
        read =
            lz_parser_error(parser, name.span, "an action's 'Self' must be a character or a role");
    }
    if (action.has_performer) {
        add_goal_for(parser, &action, story->actions.count);
    }
    lz_parser_statement(parser)->index = read ? story->actions.count : LZ_NONE;
    LZ_PUSH(&story->actions, action);
    return read;
}

bool lz_read_action(lz_parser *parser)
{
    static const lz_grammar grammar = {action_clauses};
    lz_scope_open(parser, LZ_NONE);
    if (parser->pass == LZ_PASS_NAMES) {
        return declare_action(parser);
    }
    parser->owner = lz_parser_statement(parser)->index;
    lz_lexer_advance(&parser->lexer);
    if (parser->owner == LZ_NONE || !lz_read_parameters(parser, &(lz_signature){0})) {
        return false;
    }
    if (!lz_parser_accept(parser, ".")) {
        lz_lexer block = parser->lexer;
        parser->pass = LZ_PASS_HEADS;
        lz_read_block(parser, &grammar);
        parser->lexer = block;
        parser->pass = LZ_PASS_BODIES;
        lz_read_block(parser, &grammar);
    }
    current(parser)->scope = lz_scope_keep(parser);
    return true;
}

static bool add_general_rule(lz_parser *parser, lz_general_rule rule)
{
    rule.scope = lz_scope_keep(parser);
    LZ_PUSH(&parser->story->general_rules, rule);
    return lz_parser_stop(parser);
}

bool lz_read_whenever(lz_parser *parser)
{
    lz_general_rule rule = {parser->lexer.previous.span};
    lz_scope_open(parser, LZ_NONE);
    return lz_read_condition(parser, LZ_IN_TRUTH, &rule.condition) &&
           lz_parser_expect(parser, "makes") && lz_read_effects(parser, LZ_IN_TRUTH, &rule.makes) &&
           add_general_rule(parser, rule);
}

bool lz_read_ending(lz_parser *parser)
{
    lz_general_rule rule = {parser->lexer.previous.span};
    lz_token name;
    lz_scope_open(parser, LZ_NONE);
    if (!lz_parser_name(parser, "the name of an ending", &name)) {
        return false;
    }
    rule.ending = lz_parser_keep(parser, name);
    return lz_parser_expect(parser, "when") &&
           lz_read_condition(parser, LZ_IN_TRUTH, &rule.condition) &&
           add_general_rule(parser, rule);
}
