// `emotion NAME { TRAITS }` and `feels EMOTION AMOUNT when CONDITION`.
#include "story/reader/psyche.h"

#include <string.h>

enum {
    STEEPNESS_MAX = 100 * LZ_NUMBER_ONE,
    FADES_MAX = 100 * LZ_NUMBER_ONE
};

static uint32_t find_emotion(const lz_psyche *psyche, lz_value name)
{
    for (uint32_t i = 0; i < psyche->emotions.count; i++) {
        if (psyche->emotions.items[i].name == name) {
            return i;
        }
    }
    return LZ_NONE;
}

static uint32_t *traits_being_read(lz_parser *parser)
{
    return LZ_LAST(&lz_parser_psyche(parser)->emotions).traits;
}

static bool read_valence(lz_parser *parser)
{
    traits_being_read(parser)[LZ_TRAIT_POSITIVE] = lz_token_is(parser->lexer.previous, "positive");
    return lz_parser_stop(parser);
}

static bool read_trait(lz_parser *parser)
{
    static const struct {
        const char *keyword;
        lz_trait trait;
        uint32_t most;
    } traits[] = {{"gain", LZ_TRAIT_GAIN, LZ_NUMBER_ONE},
                  {"midpoint", LZ_TRAIT_MIDPOINT, LZ_NUMBER_ONE},
                  {"steepness", LZ_TRAIT_STEEPNESS, STEEPNESS_MAX},
                  {"fades", LZ_TRAIT_FADES, FADES_MAX},
                  {"rests", LZ_TRAIT_RESTS, LZ_NUMBER_ONE}};
    size_t i = 0;
    while (i + 1 < LZ_COUNT(traits) && !lz_token_is(parser->lexer.previous, traits[i].keyword)) {
        i++;
    }
    return lz_read_amount(parser, traits[i].most, &traits_being_read(parser)[traits[i].trait]) &&
           lz_parser_stop(parser);
}

// An emotion is an object, which every role that has it shares.
static bool declare_emotion(lz_parser *parser)
{
    lz_story *story = parser->story;
    uint32_t object = lz_token_find(parser->lexer.token, &story->object_names);
    if (object != LZ_NONE && story->objects.items[object].kind == story->psyches->emotion_kind) {
        return true;
    }
    lz_token name;
    if (!lz_parser_fresh(parser, &story->object_names, "emotion", &name)) {
        return false;
    }
    LZ_PUSH(&story->objects, (lz_object){story->psyches->emotion_kind, LZ_NONE});
    return true;
}

bool lz_read_emotion(lz_parser *parser)
{
    static const lz_clause clauses[] = {
        {"positive", LZ_PASS_BODIES, read_valence}, {"negative", LZ_PASS_BODIES, read_valence},
        {"gain", LZ_PASS_BODIES, read_trait},       {"midpoint", LZ_PASS_BODIES, read_trait},
        {"steepness", LZ_PASS_BODIES, read_trait},  {"fades", LZ_PASS_BODIES, read_trait},
        {"rests", LZ_PASS_BODIES, read_trait},      {0}};
    static const lz_grammar grammar = {clauses};
    if (parser->pass == LZ_PASS_HEADS) {
        return declare_emotion(parser);
    }
    lz_token name = lz_lexer_advance(&parser->lexer);
    uint32_t object = lz_token_find(name, &parser->story->object_names);
    if (object == LZ_NONE) {
        return false;
    }
    lz_emotion emotion = {name.span, lz_object_value(object)};
    memset(emotion.traits, 0xFF, sizeof emotion.traits);
    lz_psyche *psyche = lz_parser_psyche(parser);
    if (find_emotion(psyche, emotion.name) != LZ_NONE) {
        return lz_parser_error(parser, name.span, "this role already has the emotion '%.*s'",
                               LZ_TOKEN_TEXT(name));
    }
    LZ_PUSH(&psyche->emotions, emotion);
    return lz_read_block(parser, &grammar);
}

bool lz_read_feeling(lz_parser *parser, lz_feeling *feeling)
{
    const lz_story *story = parser->story;
    uint32_t object = 0;
    if (!lz_parser_known(parser, &story->object_names, "emotion", &object)) {
        return false;
    }
    if (story->objects.items[object].kind != story->psyches->emotion_kind) {
        return lz_parser_error(parser, parser->lexer.previous.span, "'%.*s' is not an emotion",
                               LZ_TOKEN_TEXT(parser->lexer.previous));
    }
    feeling->emotion = lz_object_value(object);
    return lz_read_amount(parser, LZ_NUMBER_ONE, &feeling->amount);
}

bool lz_read_appraisal(lz_parser *parser)
{
    lz_psyches *all = parser->story->psyches;
    lz_appraisal appraisal = {parser->lexer.token.span, .role = parser->role};
    lz_scope_open(parser, lz_parser_role(parser)->kind);
    if (!lz_read_feeling(parser, &appraisal.stimulus) || !lz_parser_expect(parser, "when") ||
        !lz_read_condition(parser, LZ_IN_MIND, &appraisal.when)) {
        return false;
    }
    lz_add_tested(&appraisal.watches, &appraisal.when);
    lz_psyche *psyche = lz_parser_psyche(parser);
    LZ_PUSH(&psyche->appraisals, all->appraisals.count);
    LZ_PUSH(&all->appraisals, appraisal);
    return lz_parser_stop(parser);
}

static void fill_traits(lz_emotion *emotion, const uint32_t *from)
{
    for (int i = 0; i < LZ_TRAITS; i++) {
        emotion->traits[i] = emotion->traits[i] != LZ_NONE ? emotion->traits[i] : from[i];
    }
}

void lz_inherit_emotions(lz_parser *parser, lz_psyche *psyche, const lz_psyche *parent)
{
    static const uint32_t defaults[LZ_TRAITS] = {
        [LZ_TRAIT_POSITIVE] = LZ_NONE, [LZ_TRAIT_GAIN] = 1000, [LZ_TRAIT_MIDPOINT] = 500,
        [LZ_TRAIT_STEEPNESS] = 8000,   [LZ_TRAIT_FADES] = 100, [LZ_TRAIT_RESTS] = 0};
    for (uint32_t i = 0; parent != NULL && i < parent->emotions.count; i++) {
        const lz_emotion *inherited = &parent->emotions.items[i];
        uint32_t own = find_emotion(psyche, inherited->name);
        if (own == LZ_NONE) {
            LZ_PUSH(&psyche->emotions, *inherited);
        } else {
            fill_traits(&psyche->emotions.items[own], inherited->traits);
        }
    }
    if (parent != NULL) {
        lz_words_append(&psyche->appraisals, parent->appraisals.items, parent->appraisals.count);
    }
    if (psyche->emotions.count > LZ_EMOTIONS_MAX) {
        lz_parser_error(parser, psyche->emotions.items[0].span,
                        "a character may have at most %d emotions", LZ_EMOTIONS_MAX);
        psyche->emotions.count = LZ_EMOTIONS_MAX;
    }
    for (uint32_t i = 0; i < psyche->emotions.count; i++) {
        lz_emotion *emotion = &psyche->emotions.items[i];
        fill_traits(emotion, defaults);
        if (emotion->traits[LZ_TRAIT_POSITIVE] == LZ_NONE) {
            lz_parser_error(parser, emotion->span,
                            "say whether this emotion is 'positive' or 'negative'");
        }
    }
}

void lz_check_feeling(lz_parser *parser, uint32_t role, lz_span span, lz_feeling feeling)
{
    const lz_story *story = parser->story;
    if (find_emotion(&story->psyches->roles.items[role], feeling.emotion) == LZ_NONE) {
        const char *name = lz_symbols_name(&story->object_names, lz_value_object(feeling.emotion));
        lz_parser_error(parser, span, "this role cannot feel '%s'; give it 'emotion %s { ... }'",
                        name, name);
    }
}
