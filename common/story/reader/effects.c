// The one grammar for effects.
#include "story/reader/parser.h"

typedef LZ_ARRAY(lz_effect) effect_list;

bool lz_read_holding(lz_parser *parser, bool held, lz_effect *effect)
{
    uint32_t set = 0;
    if (!lz_parser_known(parser, &parser->story->rule_sets, "rule set", &set)) {
        return false;
    }
    lz_pattern holding = {
        lz_relation(LZ_PREDICATE_RULES, false), 1, {{LZ_OPERAND_CONSTANT, lz_number_value(set)}}};
    *effect = (lz_effect){held ? LZ_EFFECT_ADD : LZ_EFFECT_REMOVE, holding};
    return true;
}

static bool read_amount(lz_parser *parser, lz_setting setting, lz_span start, lz_effect *effect)
{
    if (effect->kind == LZ_EFFECT_REMOVE) {
        return lz_parser_error(parser, start, "a quantity cannot take 'not'; set it with '= 0'");
    }
    if (lz_parser_accept(parser, "=")) {
        effect->kind = LZ_EFFECT_ASSIGN;
    } else if (lz_parser_accept(parser, "+=")) {
        effect->kind = LZ_EFFECT_INCREASE;
    } else if (lz_parser_accept(parser, "-=")) {
        effect->kind = LZ_EFFECT_DECREASE;
    } else {
        return lz_lexer_unexpected(&parser->lexer, "'=', '+=' or '-=' after a quantity");
    }
    if (!lz_read_expression(parser, setting == LZ_IN_MIND ? LZ_IN_MIND : LZ_IN_TRUTH,
                            &effect->amount)) {
        return false;
    }
    lz_operand lone = effect->amount->operand;
    uint32_t kind = lone.kind == LZ_OPERAND_VARIABLE ? parser->variables[lone.value].kind : LZ_NONE;
    bool is_object = (lone.kind == LZ_OPERAND_CONSTANT && !lz_value_is_number(lone.value)) ||
                     (kind != LZ_NONE && kind != LZ_KIND_NUMBER);
    return !is_object || lz_parser_error(parser, start, "a quantity holds a number, not an object");
}

static bool check_target(lz_parser *parser, lz_setting setting, lz_span span,
                         const lz_effect *effect)
{
    const lz_predicate *predicate = lz_story_predicate(parser->story, effect->pattern.head);
    if (predicate->kind != LZ_NONE) {
        return lz_parser_error(
            parser, span,
            "'%s' is a kind, and an object's kind never changes; declare a predicate for this",
            predicate->signature.name);
    }
    if (lz_relation_predicate(effect->pattern.head) == LZ_PREDICATE_ABSENT) {
        return lz_parser_error(parser, span,
                               "only a client changes 'absent', by 'spawn' and 'remove'; for a "
                               "character that starts so, put 'absent.' in its block");
    }
    if (predicate->visibility == LZ_PUBLIC && setting == LZ_IN_MIND) {
        return lz_parser_error(
            parser, span,
            "'%s' is public, so nobody believes otherwise; declare it 'visible' or 'secret'",
            predicate->signature.name);
    }
    for (uint32_t i = 0; i < effect->pattern.count; i++) {
        bool may_be_open =
            effect->kind == LZ_EFFECT_REMOVE && effect->learner.kind == LZ_OPERAND_ANY;
        if (effect->pattern.args[i].kind == LZ_OPERAND_ANY && !may_be_open) {
            return lz_parser_error(
                parser, span,
                "'_' can stand only in a plain 'not' effect, where it removes every match");
        }
    }
    uint32_t learner =
        effect->learner.kind == LZ_OPERAND_VARIABLE ? 1U << effect->learner.value : 0;
    return lz_check_setting(parser, span,
                            effect->learner.kind != LZ_OPERAND_ANY ? LZ_IN_MIND : setting,
                            effect->pattern.head) &&
           lz_scope_require(parser, span,
                            lz_pattern_variables(&effect->pattern) |
                                lz_expression_variables(effect->amount) | learner);
}

static bool add_effect(lz_parser *parser, lz_setting setting, lz_span span, lz_effect effect,
                       effect_list *effects)
{
    if (!check_target(parser, setting, span, &effect)) {
        return false;
    }
    lz_layout *layout = &parser->story->layouts.items[lz_relation_predicate(effect.pattern.head)];
    if (layout->home == LZ_HOME_FIXED && setting != LZ_IN_OPENING) {
        layout->home = LZ_HOME_PUBLIC;
    }
    if (effect.kind != LZ_EFFECT_REMOVE) {
        LZ_PUSH(&parser->asserted, effect.pattern.head);
    }
    effect.span = span;
    LZ_PUSH(effects, effect);
    return true;
}

// `knows(C, p)` changes what C believes, and for anyone else records that C has been told.
static bool add_telling(lz_parser *parser, lz_setting setting, lz_span span, lz_effect effect,
                        lz_operand knower, effect_list *effects)
{
    if (setting == LZ_IN_OPENING) {
        return lz_parser_error(
            parser, span, "give a character its first beliefs with 'believes' in its own block");
    }
    lz_effect record = effect;
    if (!lz_is_self(parser, knower)) {
        record.pattern = lz_knowing(parser, knower, &effect.pattern);
        if (!add_effect(parser, setting, span, record, effects)) {
            return false;
        }
        if (setting == LZ_IN_MIND) {
            return true;
        }
    }
    effect.learner = setting == LZ_IN_MIND ? effect.learner : knower;
    return add_effect(parser, setting, span, effect, effects);
}

static bool read_effect(lz_parser *parser, lz_setting setting, effect_list *effects)
{
    lz_span start = parser->lexer.token.span;
    lz_effect effect = {lz_parser_accept(parser, "not") ? LZ_EFFECT_REMOVE : LZ_EFFECT_ADD};
    if (setting == LZ_IN_MIND && lz_parser_sees(parser, "rules") &&
        lz_lexer_peek(&parser->lexer).kind == LZ_TOKEN_NAME) {
        lz_lexer_advance(&parser->lexer);
        return lz_read_holding(parser, effect.kind == LZ_EFFECT_ADD, &effect) &&
               add_effect(parser, setting, start, effect, effects);
    }
    lz_operand knower;
    if (!lz_read_literal(parser, &effect.pattern, &knower)) {
        return false;
    }
    if (knower.kind != LZ_OPERAND_ANY) {
        return add_telling(parser, setting, start, effect, knower, effects);
    }
    const lz_predicate *predicate = lz_story_predicate(parser->story, effect.pattern.head);
    if (setting == LZ_IN_ACTION && predicate->visibility == LZ_BELIEF) {
        if (predicate->is_quantity) {
            return lz_parser_error(
                parser, start, "'%s' is a number that only heads hold; change it in an 'on' rule",
                predicate->signature.name);
        }
        effect.learner = (lz_operand){LZ_OPERAND_VARIABLE, LZ_SELF};
    }
    return (!predicate->is_quantity || read_amount(parser, setting, start, &effect)) &&
           add_effect(parser, setting, start, effect, effects);
}

bool lz_read_effects(lz_parser *parser, lz_setting setting, lz_effects *effects)
{
    effect_list list = {0};
    bool read = read_effect(parser, setting, &list);
    while (read && lz_parser_accept(parser, ",")) {
        read = read_effect(parser, setting, &list);
    }
    *effects = (lz_effects){
        lz_arena_copy(&parser->story->arena, list.items, list.count * sizeof *list.items),
        list.count};
    LZ_FREE(&list);
    return read;
}
