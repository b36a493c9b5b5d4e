// A role's `sense NAME { ... }`.
#include "story/reader/terrain.h"

enum {
    DEFAULT_RANGE = 8,
    DEFAULT_TRACKS = 8,
    DEFAULT_EVERY_MS = 300,
    ALL_ROUND = 360,
};

static lz_sense *current(lz_parser *parser)
{
    return &LZ_LAST(&parser->story->terrain.senses);
}

static bool read_range(lz_parser *parser)
{
    return lz_parser_whole(parser, 0, LZ_SENSE_RANGE_MAX, &current(parser)->range) &&
           lz_parser_stop(parser);
}

static bool read_cone(lz_parser *parser)
{
    return lz_parser_whole(parser, 1, ALL_ROUND, &current(parser)->cone) && lz_parser_stop(parser);
}

static bool read_tracks(lz_parser *parser)
{
    return lz_parser_whole(parser, 1, LZ_SENSE_TRACKS_MAX, &current(parser)->tracks) &&
           lz_parser_stop(parser);
}

static bool read_every(lz_parser *parser)
{
    return lz_parser_duration(parser, &current(parser)->every_ms) && lz_parser_stop(parser);
}

static bool read_walls(lz_parser *parser)
{
    current(parser)->through_walls = lz_token_is(parser->lexer.previous, "through");
    return (current(parser)->through_walls || lz_parser_expect(parser, "at")) &&
           lz_parser_expect(parser, "walls") && lz_parser_stop(parser);
}

static bool read_notices(lz_parser *parser)
{
    do {
        uint32_t kind = 0;
        if (!lz_parser_known(parser, &parser->kind_names, "kind", &kind)) {
            return false;
        }
        LZ_PUSH(&current(parser)->notices, kind);
    } while (lz_parser_accept(parser, ","));
    return lz_parser_stop(parser);
}

static bool read_conveys(lz_parser *parser)
{
    do {
        uint32_t index = 0;
        if (!lz_parser_known(parser, &parser->predicate_names, "predicate", &index)) {
            return false;
        }
        if (parser->story->predicates.items[index].visibility != LZ_VISIBLE) {
            return lz_parser_error(parser, parser->lexer.previous.span,
                                   "a sense conveys only what is declared 'visible'");
        }
        LZ_PUSH(&current(parser)->conveys, index);
    } while (lz_parser_accept(parser, ","));
    return lz_parser_stop(parser);
}

static void note_reading(void *context, const lz_pattern *pattern)
{
    lz_terrain *terrain = context;
    lz_operand about = pattern->args[0];
    LZ_PUSH(&terrain->ruled, lz_relation_predicate(pattern->head));
    if (about.kind != LZ_OPERAND_VARIABLE || about.value > LZ_SUBJECT) {
        LZ_PUSH(&terrain->ruled_afar, lz_relation_predicate(pattern->head));
    }
}

static bool check_effects(lz_parser *parser, lz_span span, const lz_sense_rule *rule)
{
    lz_terrain *terrain = &parser->story->terrain;
    bool alerts = rule->kind == LZ_SENSE_ALERTS;
    for (uint32_t i = 0; i < rule->effects.count; i++) {
        const lz_effect *effect = &rule->effects.items[i];
        lz_visibility visibility =
            lz_story_predicate(parser->story, effect->pattern.head)->visibility;
        lz_operand about = effect->pattern.args[0];
        if (alerts && (i > 0 || effect->kind != LZ_EFFECT_ADD || visibility != LZ_BELIEF ||
                       (lz_pattern_variables(&effect->pattern) >> LZ_SUBJECT & 1) == 0)) {
            return lz_parser_error(parser, span,
                                   "'alerts' takes one fact that is declared 'belief' and has "
                                   "'Subject' among its arguments");
        }
        if (!alerts && (visibility != LZ_VISIBLE || about.kind != LZ_OPERAND_VARIABLE ||
                        about.value != LZ_SUBJECT)) {
            return lz_parser_error(parser, span,
                                   "'shows' takes facts that are declared 'visible' and have "
                                   "'Subject' as their first argument");
        }
        if (!alerts) {
            note_reading(terrain, &effect->pattern);
            lz_expression_visit(effect->amount, note_reading, terrain);
        }
    }
    return true;
}

// The condition comes last and is read first, as it binds the variables of the effects.
static bool read_rule_parts(lz_parser *parser, lz_sense_rule *rule)
{
    lz_lexer effects = parser->lexer;
    while (parser->lexer.token.kind != LZ_TOKEN_END && !lz_parser_sees(parser, "when") &&
           !lz_parser_sees(parser, ".") && !lz_parser_sees(parser, "}")) {
        lz_lexer_advance(&parser->lexer);
    }
    uint32_t end = parser->lexer.token.span.offset;
    if ((lz_parser_accept(parser, "when") &&
         !lz_read_condition(parser, LZ_IN_TRUTH, &rule->when)) ||
        !lz_parser_stop(parser)) {
        return false;
    }
    parser->lexer = effects;
    bool read = rule->kind == LZ_SENSE_HIDES
                    ? lz_parser_expect(parser, "Subject")
                    : lz_read_effects(parser, LZ_IN_MIND, &rule->effects) &&
                          check_effects(parser, effects.token.span, rule);
    return read && (parser->lexer.token.span.offset == end ||
                    lz_lexer_unexpected(&parser->lexer, "'when' or '.'"));
}

static bool read_rule(lz_parser *parser)
{
    lz_token keyword = parser->lexer.previous;
    if (current(parser)->rules.count == LZ_SENSE_RULES_MAX) {
        return lz_parser_error(parser, keyword.span, "a sense may have at most %d rules",
                               LZ_SENSE_RULES_MAX);
    }
    lz_sense_rule rule = {lz_token_is(keyword, "hides")   ? LZ_SENSE_HIDES
                          : lz_token_is(keyword, "shows") ? LZ_SENSE_SHOWS
                                                          : LZ_SENSE_ALERTS};
    lz_scope_open(parser, lz_parser_role(parser)->kind);
    lz_scope_add(parser, keyword.span, "Subject", LZ_KIND_THING, &(lz_operand){0});
    parser->bound |= 1U << LZ_SUBJECT;
    if (!read_rule_parts(parser, &rule)) {
        return false;
    }
    lz_terrain *terrain = &parser->story->terrain;
    lz_condition_visit(&rule.when, note_reading, terrain);
    lz_ids_sort_unique(&terrain->ruled);
    lz_ids_sort_unique(&terrain->ruled_afar);
    LZ_PUSH(&current(parser)->rules, rule);
    return true;
}

// Roles share the predicate of a sense's name.
static bool declare_strength(lz_parser *parser)
{
    lz_ids *strengths = &parser->story->terrain.strengths;
    lz_token name = parser->lexer.token;
    if (lz_ids_find(strengths, lz_token_find(name, &parser->predicate_names)) != LZ_NONE) {
        return true;
    }
    if (!lz_parser_fresh(parser, &parser->predicate_names, "sense", &name)) {
        return false;
    }
    lz_predicate strength = {{lz_parser_keep(parser, name), name.span, 1, {LZ_KIND_THING}},
                             LZ_BELIEF,
                             .is_quantity = true,
                             .kind = LZ_NONE,
                             .known = LZ_NONE};
    LZ_PUSH(strengths, lz_add_predicate(parser, strength));
    return true;
}

static bool add_sense(lz_parser *parser, lz_token name, uint32_t predicate)
{
    lz_terrain *terrain = &parser->story->terrain;
    lz_ids *senses = &lz_parser_build(parser)->senses;
    for (uint32_t i = 0; i < senses->count; i++) {
        if (terrain->senses.items[senses->items[i]].predicate == predicate) {
            return lz_parser_error(parser, name.span, "this role has a sense '%.*s' already",
                                   LZ_TOKEN_TEXT(name));
        }
    }
    LZ_PUSH(senses, terrain->senses.count);
    LZ_PUSH(&terrain->senses,
            (lz_sense){predicate, DEFAULT_RANGE, ALL_ROUND, lz_token_is(name, "hearing"),
                       DEFAULT_TRACKS, DEFAULT_EVERY_MS});
    if (lz_token_is(name, "hearing")) {
        LZ_PUSH(&current(parser)->conveys, LZ_PREDICATE_AT);
    }
    return true;
}

bool lz_read_sense(lz_parser *parser)
{
    static const lz_clause clauses[] = {
        {"range", LZ_PASS_BODIES, read_range},     {"cone", LZ_PASS_BODIES, read_cone},
        {"through", LZ_PASS_BODIES, read_walls},   {"stops", LZ_PASS_BODIES, read_walls},
        {"notices", LZ_PASS_BODIES, read_notices}, {"conveys", LZ_PASS_BODIES, read_conveys},
        {"tracks", LZ_PASS_BODIES, read_tracks},   {"every", LZ_PASS_BODIES, read_every},
        {"hides", LZ_PASS_BODIES, read_rule},      {"shows", LZ_PASS_BODIES, read_rule},
        {"alerts", LZ_PASS_BODIES, read_rule},     {0},
    };
    static const lz_grammar grammar = {clauses};
    if (parser->pass == LZ_PASS_HEADS) {
        lz_require_map(parser);
        return declare_strength(parser);
    }
    lz_token name = lz_lexer_advance(&parser->lexer);
    uint32_t predicate = lz_token_find(name, &parser->predicate_names);
    if (lz_ids_find(&parser->story->terrain.strengths, predicate) == LZ_NONE ||
        !add_sense(parser, name, predicate)) {
        return false;
    }
    return lz_parser_accept(parser, ".") || lz_read_block(parser, &grammar);
}
