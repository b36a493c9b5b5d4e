// How a role's characters move and how their beliefs lapse, and the clauses that make an action
// a walk or a briefing.
#include "story/reader/terrain.h"

enum {
    DEFAULT_SPEED = 3 * LZ_NUMBER_ONE,
    SPEED_MAX = 100 * LZ_NUMBER_ONE,
};

static void cover_roles(lz_story *story)
{
    while (story->terrain.builds.count < story->roles.count) {
        LZ_PUSH(&story->terrain.builds, (lz_build){.facing = LZ_NONE});
    }
}

lz_build *lz_parser_build(lz_parser *parser)
{
    cover_roles(parser->story);
    return &parser->story->terrain.builds.items[parser->role];
}

bool lz_read_speed(lz_parser *parser)
{
    int64_t speed = 0;
    if (!lz_require_map(parser) || !lz_parser_number(parser, &speed)) {
        return false;
    }
    if (speed <= 0 || speed > SPEED_MAX) {
        return lz_parser_error(parser, parser->lexer.previous.span,
                               "a speed is above 0 and at most %d tiles a second",
                               SPEED_MAX / LZ_NUMBER_ONE);
    }
    lz_parser_build(parser)->speed = (uint32_t)speed;
    return lz_parser_stop(parser);
}

bool lz_read_facing(lz_parser *parser)
{
    static const char *const names[LZ_FACINGS] = {"east", "southeast", "south", "southwest",
                                                  "west", "northwest", "north", "northeast"};
    if (!lz_require_map(parser)) {
        return false;
    }
    for (lz_facing facing = 0; facing < LZ_FACINGS; facing++) {
        if (lz_parser_accept(parser, names[facing])) {
            lz_parser_build(parser)->facing = facing;
            return lz_parser_stop(parser);
        }
    }
    return lz_lexer_unexpected(&parser->lexer, "a direction such as 'north' or 'southeast'");
}

bool lz_read_lapse(lz_parser *parser)
{
    lz_scope_open(parser, lz_parser_role(parser)->kind);
    lz_lapse lapse = {.reverses = !lz_parser_accept(parser, "not")};
    lz_span span = parser->lexer.token.span;
    lz_operand knower;
    if (!lz_read_literal(parser, &lapse.belief, &knower)) {
        return false;
    }
    if (knower.kind != LZ_OPERAND_ANY && !lz_is_self(parser, knower)) {
        lapse.belief = lz_knowing(parser, knower, &lapse.belief);
    }
    const lz_predicate *predicate = lz_story_predicate(parser->story, lapse.belief.head);
    if (predicate->visibility == LZ_PUBLIC || predicate->visibility == LZ_CONCLUDED) {
        return lz_parser_error(parser, span,
                               "'%s' cannot lapse; only what is visible, secret or a belief can",
                               predicate->signature.name);
    }
    if (lapse.reverses && predicate->is_quantity) {
        return lz_parser_error(parser, span, "a quantity has no opposite; say 'assumes not %s'",
                               predicate->signature.name);
    }
    if (!lz_parser_expect(parser, "after") || !lz_parser_duration(parser, &lapse.ms)) {
        return false;
    }
    if (lapse.ms == 0) {
        return lz_parser_error(parser, span, "a belief must last for longer than 0s");
    }
    if (lapse.reverses) {
        LZ_PUSH(&parser->asserted, lapse.belief.head);
        lapse.belief.head = lz_relation_opposite(lapse.belief.head);
    }
    LZ_PUSH(&lz_parser_build(parser)->lapses, lapse);
    return lz_parser_stop(parser);
}

static bool read_partner(lz_parser *parser, uint32_t kind, lz_operand *partner)
{
    lz_span span = parser->lexer.token.span;
    if (!parser->story->actions.items[parser->owner].has_performer) {
        return lz_parser_error(parser, span, "only an action with a 'Self' can walk or share");
    }
    if (partner->kind != LZ_OPERAND_ANY) {
        return lz_parser_error(parser, span, "this action has such a line already");
    }
    if (!lz_read_operand(parser, kind, partner)) {
        return false;
    }
    if (partner->kind == LZ_OPERAND_ANY || lz_is_self(parser, *partner)) {
        return lz_parser_error(parser, span, "expected a name, or a variable other than 'Self'");
    }
    return (partner->kind != LZ_OPERAND_VARIABLE ||
            lz_scope_require(parser, span, 1U << partner->value)) &&
           lz_parser_stop(parser);
}

bool lz_read_walking(lz_parser *parser)
{
    lz_action *action = &parser->story->actions.items[parser->owner];
    if (!lz_require_map(parser) || !lz_parser_expect(parser, "to")) {
        return false;
    }
    lz_span span = parser->lexer.token.span;
    return read_partner(parser, LZ_KIND_THING, &action->destination) &&
           (action->destination.kind == LZ_OPERAND_CONSTANT ||
            action->destination.value < action->signature.arity ||
            lz_parser_error(parser, span,
                            "an action walks to one of its parameters, or to a name"));
}

static bool read_shared(lz_parser *parser, lz_ids *predicates)
{
    do {
        uint32_t index = 0;
        if (!lz_parser_known(parser, &parser->predicate_names, "predicate", &index)) {
            return false;
        }
        const lz_predicate *predicate = &parser->story->predicates.items[index];
        if (predicate->visibility == LZ_PUBLIC || predicate->visibility == LZ_CONCLUDED ||
            lz_ids_find(&parser->story->terrain.strengths, index) != LZ_NONE) {
            return lz_parser_error(
                parser, parser->lexer.previous.span,
                "'%s' cannot be shared; only what is visible, secret or a belief can",
                predicate->signature.name);
        }
        LZ_PUSH(predicates, index);
    } while (lz_parser_accept(parser, ","));
    return true;
}

bool lz_read_sharing(lz_parser *parser)
{
    lz_sharing *sharing = &parser->story->actions.items[parser->owner].sharing;
    lz_ids predicates = {0};
    bool read = read_shared(parser, &predicates) && lz_parser_expect(parser, "with") &&
                read_partner(parser, LZ_KIND_CHARACTER, &sharing->listener);
    sharing->predicates = lz_arena_copy(&parser->story->arena, predicates.items,
                                        predicates.count * sizeof *predicates.items);
    sharing->count = predicates.count;
    LZ_FREE(&predicates);
    return read;
}

static bool has_sense(const lz_terrain *terrain, const lz_build *build, uint32_t predicate)
{
    bool has = false;
    for (uint32_t i = 0; i < build->senses.count; i++) {
        has |= terrain->senses.items[build->senses.items[i]].predicate == predicate;
    }
    return has;
}

// A role's own sense replaces its parent's of the same name, and its own lapses are tried first.
static void inherit(const lz_terrain *terrain, lz_build *build, const lz_build *parent)
{
    build->speed = build->speed != 0 ? build->speed : parent->speed;
    build->facing = build->facing != LZ_NONE ? build->facing : parent->facing;
    for (uint32_t i = 0; i < parent->senses.count; i++) {
        uint32_t sense = parent->senses.items[i];
        if (!has_sense(terrain, build, terrain->senses.items[sense].predicate)) {
            LZ_PUSH(&build->senses, sense);
        }
    }
    for (uint32_t i = 0; i < parent->lapses.count; i++) {
        LZ_PUSH(&build->lapses, parent->lapses.items[i]);
    }
}

void lz_inherit_builds(lz_story *story)
{
    static const lz_build usual = {DEFAULT_SPEED, LZ_SOUTH};
    cover_roles(story);
    lz_build *builds = story->terrain.builds.items;
    lz_ids order = lz_roles_parents_first(story);
    for (uint32_t i = 0; i < order.count; i++) {
        uint32_t parent = story->roles.items[order.items[i]].parent;
        inherit(&story->terrain, &builds[order.items[i]],
                parent != LZ_NONE ? &builds[parent] : &usual);
    }
    LZ_FREE(&order);
}
