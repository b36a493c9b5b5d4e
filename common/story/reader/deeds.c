// Episodic memory: `did(C, goal(...))`, and `deeds last DURATION.`
#include "story/reader/life.h"

#include <string.h>

bool lz_sees_deed(const lz_parser *parser)
{
    return lz_parser_sees(parser, "did") &&
           lz_token_find(parser->lexer.token, &parser->predicate_names) == LZ_NONE;
}

// The predicate is called `did_NAME`, which is how ABL tests it.
static lz_deed *find_deed(lz_parser *parser, lz_token name, const lz_signature *action,
                          uint32_t arity)
{
    lz_life *life = &parser->story->life;
    for (uint32_t i = 0; i < life->deeds.count; i++) {
        if (lz_token_is(name, life->deeds.items[i].name)) {
            return &life->deeds.items[i];
        }
    }
    lz_text text = {0};
    lz_text_printf(&text, "did_%.*s", LZ_TOKEN_TEXT(name));
    lz_signature signature = {lz_arena_string(&parser->story->arena, text.items, text.count),
                              name.span,
                              arity + 1,
                              {LZ_KIND_CHARACTER}};
    LZ_FREE(&text);
    if (lz_symbols_intern(&parser->predicate_names, signature.name, strlen(signature.name)) !=
        parser->story->predicates.count) {
        lz_parser_error(parser, name.span,
                        "this memory is kept under the name '%s'; rename that predicate",
                        signature.name);
        return NULL;
    }
    if (action != NULL) {
        memcpy(signature.kinds + 1, action->kinds, arity * sizeof *action->kinds);
    }
    uint32_t predicate = lz_add_predicate(
        parser, (lz_predicate){signature, LZ_BELIEF, .kind = LZ_NONE, .known = LZ_NONE});
    LZ_PUSH(&parser->asserted, lz_relation(predicate, false));
    LZ_PUSH(&life->deeds, (lz_deed){lz_parser_keep(parser, name), predicate, LZ_NONE});
    return &LZ_LAST(&life->deeds);
}

// The parameters of the action after its performer, or NULL if there is no such action.
static const lz_signature *action_named(const lz_parser *parser, lz_token name)
{
    const lz_story *story = parser->story;
    uint32_t goal = lz_token_find(name, &parser->goal_names);
    bool is_action = goal != LZ_NONE && story->goals.items[goal].action != LZ_NONE;
    return is_action ? &story->goals.items[goal].signature : NULL;
}

bool lz_read_deed(lz_parser *parser, lz_pattern *pattern)
{
    lz_operand doer;
    lz_token name;
    lz_pattern call = {0};
    if (!lz_parser_expect(parser, "did") || !lz_parser_expect(parser, "(") ||
        !lz_read_operand(parser, LZ_KIND_CHARACTER, &doer) || !lz_parser_expect(parser, ",") ||
        !lz_parser_name(parser, "an action, a behaviour or a routine", &name)) {
        return false;
    }
    const lz_signature *action = action_named(parser, name);
    if (!lz_read_arguments(parser, name, action, &call) || !lz_parser_expect(parser, ")")) {
        return false;
    }
    if (call.count == LZ_ARITY_MAX) {
        return lz_parser_error(parser, name.span, "a deed may have at most %d arguments",
                               LZ_ARITY_MAX - 1);
    }
    lz_deed *deed = find_deed(parser, name, action, call.count);
    if (deed == NULL) {
        return false;
    }
    uint32_t arity = parser->story->predicates.items[deed->predicate].signature.arity - 1;
    if (call.count != arity) {
        return lz_parser_error(parser, name.span, "'%s' has %u arguments here and %u elsewhere",
                               deed->name, call.count, arity);
    }
    deed->is_witnessed |= !lz_is_self(parser, doer);
    *pattern = (lz_pattern){lz_relation(deed->predicate, false), call.count + 1, {doer}};
    memcpy(pattern->args + 1, call.args, call.count * sizeof *call.args);
    return true;
}

bool lz_read_deed_span(lz_parser *parser)
{
    uint32_t *ms = &parser->story->life.deeds_ms;
    if (!lz_parser_expect(parser, "last") || !lz_parser_duration(parser, ms)) {
        return false;
    }
    return *ms > 0 ? lz_parser_stop(parser)
                   : lz_parser_error(parser, parser->lexer.previous.span,
                                     "deeds must last at least 1ms");
}

// Forgetting it first gives a repeated deed the time of the latest.
static void add_lesson(lz_story *story, const lz_deed *deed, uint32_t action, lz_audience audience)
{
    const lz_signature *signature = &story->predicates.items[deed->predicate].signature;
    lz_pattern call = {action, signature->arity};
    for (uint32_t i = 0; i < call.count; i++) {
        call.args[i] = (lz_operand){LZ_OPERAND_VARIABLE, LZ_SELF + 1 + i};
    }
    lz_effect effects[] = {{LZ_EFFECT_REMOVE, call}, {LZ_EFFECT_ADD, call}};
    effects[0].pattern.head = effects[1].pattern.head = lz_relation(deed->predicate, false);
    lz_effects learns = {lz_arena_copy(&story->arena, effects, sizeof effects), LZ_COUNT(effects)};
    LZ_PUSH(&story->actions.items[action].lessons, story->lessons.count);
    LZ_PUSH(&story->lessons, (lz_lesson){signature->span, call, LZ_SUCCEEDED, audience,
                                         call.args[0], .learns = learns});
}

static void link_deed(lz_parser *parser, lz_deed *deed)
{
    lz_story *story = parser->story;
    const lz_signature *signature = &story->predicates.items[deed->predicate].signature;
    lz_token name = {.kind = LZ_TOKEN_NAME, .span = signature->span};
    deed->goal = lz_token_find(name, &parser->goal_names);
    if (deed->goal == LZ_NONE) {
        lz_parser_unknown(parser, name, &parser->goal_names, "deed",
                          "name an action that has a 'Self', a behaviour or a routine");
        return;
    }
    const lz_goal *goal = &story->goals.items[deed->goal];
    if (goal->signature.arity + 1 != signature->arity) {
        lz_parser_error(parser, name.span, "'%s' takes %u arguments, not %u", deed->name,
                        goal->signature.arity, signature->arity - 1);
    } else if (goal->action != LZ_NONE && deed->is_witnessed) {
        add_lesson(story, deed, goal->action, LZ_AUDIENCE_PARTICIPANTS);
        add_lesson(story, deed, goal->action, LZ_AUDIENCE_NEAR);
    } else if (goal->action != LZ_NONE) {
        add_lesson(story, deed, goal->action, LZ_AUDIENCE_ONE);
    }
}

void lz_link_deeds(lz_parser *parser)
{
    for (uint32_t i = 0; i < parser->story->life.deeds.count; i++) {
        link_deed(parser, &parser->story->life.deeds.items[i]);
    }
}
