// Roles, characters and crowds, which all take the same clauses.
#include "story/reader/life.h"
#include "story/reader/parser.h"
#include "story/reader/psyche.h"
#include "story/reader/terrain.h"

static uint32_t add_role(lz_parser *parser, uint32_t kind, uint32_t parent)
{
    LZ_PUSH(&parser->story->roles, (lz_role){kind, parent, parser->lexer.previous.span,
                                             parser->story->roles.count, .pursues.head = LZ_NONE});
    return parser->story->roles.count - 1;
}

static lz_effects keep_effect(lz_parser *parser, lz_effect effect)
{
    effect.span = parser->lexer.previous.span;
    return (lz_effects){lz_arena_copy(&parser->story->arena, &effect, sizeof effect), 1};
}

static bool read_place(lz_parser *parser)
{
    lz_effect effect = {LZ_EFFECT_ADD,
                        {lz_relation(LZ_PREDICATE_AT, false), 2, {{LZ_OPERAND_VARIABLE, LZ_SELF}}}};
    lz_token place = parser->lexer.token;
    lz_scope_open(parser, LZ_NONE);
    if (!lz_read_operand(parser, LZ_KIND_PLACE, &effect.pattern.args[1])) {
        return false;
    }
    if (effect.pattern.args[1].kind != LZ_OPERAND_CONSTANT) {
        return lz_parser_error(parser, place.span, "expected the name of a place, found '%.*s'",
                               LZ_TOKEN_TEXT(place));
    }
    LZ_PUSH(&lz_parser_role(parser)->initially, keep_effect(parser, effect));
    return true;
}

static bool read_at(lz_parser *parser)
{
    return read_place(parser) && lz_parser_stop(parser);
}

static bool read_own_facts(lz_parser *parser)
{
    bool believed = lz_token_is(parser->lexer.previous, "believes");
    lz_role *role = lz_parser_role(parser);
    lz_effects effects;
    lz_scope_open(parser, role->kind);
    if (!lz_read_effects(parser, believed ? LZ_IN_MIND : LZ_IN_OPENING, &effects)) {
        return false;
    }
    if (believed) {
        LZ_PUSH(&role->believes, effects);
    } else {
        LZ_PUSH(&role->initially, effects);
    }
    return lz_parser_stop(parser);
}

static bool read_held_rules(lz_parser *parser)
{
    do {
        lz_effect effect;
        if (!lz_read_holding(parser, true, &effect)) {
            return false;
        }
        LZ_PUSH(&lz_parser_role(parser)->believes, keep_effect(parser, effect));
    } while (lz_parser_accept(parser, ","));
    return lz_parser_stop(parser);
}

static bool read_flag(lz_parser *parser)
{
    lz_role *role = lz_parser_role(parser);
    role->autoplays |= lz_token_is(parser->lexer.previous, "autoplay");
    role->played |= lz_token_is(parser->lexer.previous, "played") || role->autoplays;
    role->quiet |= lz_token_is(parser->lexer.previous, "quiet");
    role->absent |= lz_token_is(parser->lexer.previous, "absent");
    return lz_parser_stop(parser);
}

static bool read_role_block(lz_parser *parser, uint32_t role)
{
    static const lz_clause clauses[] = {
        {"at", LZ_PASS_BODIES, read_at},
        {"initially", LZ_PASS_BODIES, read_own_facts},
        {"believes", LZ_PASS_BODIES, read_own_facts},
        {"played", LZ_PASS_BODIES, read_flag},
        {"autoplay", LZ_PASS_BODIES, read_flag},
        {"quiet", LZ_PASS_BODIES, read_flag},
        {"absent", LZ_PASS_BODIES, read_flag},
        {"rules", LZ_PASS_BODIES, read_held_rules},
        {"prefer", LZ_PASS_LINKS, lz_read_preference},
        {"supertask", LZ_PASS_BODIES, lz_read_supertask},
        {"persona", LZ_PASS_LINKS, lz_read_persona},
        {"pursues", LZ_PASS_LINKS, lz_read_pursues},
        {"reflex", LZ_PASS_BODIES, lz_read_reflex},
        {"want", LZ_PASS_BODIES, lz_read_want},
        {"emotion", LZ_PASS_HEADS | LZ_PASS_BODIES, lz_read_emotion},
        {"feels", LZ_PASS_BODIES, lz_read_appraisal},
        {"remembered", LZ_PASS_HEADS | LZ_PASS_BODIES, lz_read_remembered},
        {"scene", LZ_PASS_BODIES, lz_read_scene},
        {"memory", LZ_PASS_LINKS, lz_read_episode},
        {"recall", LZ_PASS_BODIES, lz_read_recall},
        {"reasons", LZ_PASS_BODIES, lz_read_modes},
        {"script", LZ_PASS_BODIES, lz_read_script_decider},
        {"decides", LZ_PASS_BODIES, lz_read_shift},
        {"sense", LZ_PASS_HEADS | LZ_PASS_BODIES, lz_read_sense},
        {"speed", LZ_PASS_BODIES, lz_read_speed},
        {"faces", LZ_PASS_BODIES, lz_read_facing},
        {"assumes", LZ_PASS_BODIES, lz_read_lapse},
        {"routine", LZ_PASS_BODIES, lz_read_routine},
        {0},
    };
    static const lz_grammar grammar = {clauses,
                                       lz_is_rule,
                                       {NULL, LZ_PASS_HEADS | LZ_PASS_BODIES, lz_read_rule},
                                       "a rule with '<-' or '-<'"};
    parser->role = role;
    parser->rule_set = LZ_NONE;
    if (lz_parser_sees(parser, "{")) {
        return lz_read_block(parser, &grammar);
    }
    return parser->pass != LZ_PASS_BODIES || lz_parser_stop(parser);
}

bool lz_read_role(lz_parser *parser)
{
    lz_story *story = parser->story;
    lz_statement *statement = lz_parser_statement(parser);
    if (parser->pass == LZ_PASS_KINDS) {
        if (!lz_declare_kind(parser, LZ_KIND_CHARACTER)) {
            return false;
        }
        statement->index = add_role(parser, story->kinds.count - 1, LZ_NONE);
        LZ_LAST(&story->kinds).role = statement->index;
        return true;
    }
    if (statement->index == LZ_NONE) {
        return false;
    }
    lz_lexer_advance(&parser->lexer);
    if (parser->pass == LZ_PASS_PARENTS) {
        lz_role *role = &story->roles.items[statement->index];
        bool read = lz_read_parent(parser, role->kind, 1);
        role->parent = story->kinds.items[story->kinds.items[role->kind].parent].role;
        return read;
    }
    if (lz_parser_accept(parser, "extends")) {
        lz_lexer_advance(&parser->lexer);
    }
    return read_role_block(parser, statement->index);
}

static uint32_t read_character_kind(lz_parser *parser)
{
    uint32_t kind = LZ_NONE;
    if (lz_parser_known(parser, &parser->kind_names, "role", &kind) &&
        !lz_kind_within(parser->story, kind, LZ_KIND_CHARACTER)) {
        lz_parser_error(parser, parser->lexer.previous.span,
                        "'%.*s' is not a role or a kind of character",
                        LZ_TOKEN_TEXT(parser->lexer.previous));
        return LZ_KIND_CHARACTER;
    }
    return kind != LZ_NONE ? kind : LZ_KIND_CHARACTER;
}

bool lz_read_character(lz_parser *parser)
{
    lz_story *story = parser->story;
    lz_statement *statement = lz_parser_statement(parser);
    if (parser->pass == LZ_PASS_NAMES) {
        lz_token name;
        if (!lz_parser_fresh(parser, &story->object_names, "character", &name)) {
            return false;
        }
        uint32_t kind =
            lz_parser_accept(parser, ":") ? read_character_kind(parser) : LZ_KIND_CHARACTER;
        statement->index = add_role(parser, kind, story->kinds.items[kind].role);
        LZ_PUSH(&story->objects, (lz_object){kind, statement->index});
        return true;
    }
    lz_lexer_advance(&parser->lexer);
    if (lz_parser_accept(parser, ":")) {
        lz_lexer_advance(&parser->lexer);
    }
    return statement->index != LZ_NONE && read_role_block(parser, statement->index);
}

bool lz_read_crowd(lz_parser *parser)
{
    lz_statement *statement = lz_parser_statement(parser);
    if (parser->pass == LZ_PASS_NAMES) {
        bool is_spare = lz_token_is(parser->lexer.previous, "spare");
        lz_crowd crowd = {parser->lexer.token.span};
        if (!lz_parser_whole(parser, 0, LZ_OBJECTS_MAX, &crowd.size)) {
            return false;
        }
        uint32_t kind = read_character_kind(parser);
        crowd.role = add_role(parser, kind, parser->story->kinds.items[kind].role);
        statement->index = crowd.role;
        parser->story->roles.items[crowd.role].absent = is_spare;
        if (is_spare) {
            LZ_PUSH(&parser->spares, crowd);
        } else {
            LZ_PUSH(&parser->crowds, crowd);
        }
        return true;
    }
    if (statement->index == LZ_NONE) {
        return false;
    }
    lz_lexer_advance(&parser->lexer);
    lz_lexer_advance(&parser->lexer);
    parser->role = statement->index;
    if (lz_parser_accept(parser, "in")) {
        if (parser->pass != LZ_PASS_BODIES) {
            lz_lexer_advance(&parser->lexer);
        } else if (!read_place(parser)) {
            return false;
        }
    }
    return read_role_block(parser, statement->index);
}
