// What a story leaves to the game that runs it: the world, some public facts, and spare characters.
#include "story/reader/parser.h"

#include <string.h>

bool lz_read_world(lz_parser *parser)
{
    parser->story->external = true;
    return lz_parser_expect(parser, "external") && lz_parser_stop(parser);
}

bool lz_read_game_changes(lz_parser *parser)
{
    lz_story *story = parser->story;
    if (!lz_parser_expect(parser, "changes")) {
        return false;
    }
    do {
        uint32_t index = 0;
        if (!lz_parser_known(parser, &parser->predicate_names, "predicate", &index)) {
            return false;
        }
        const lz_predicate *predicate = &story->predicates.items[index];
        if (predicate->visibility != LZ_PUBLIC || predicate->kind != LZ_NONE) {
            return lz_parser_error(parser, parser->lexer.previous.span,
                                   "'game changes' is for predicates declared 'public', and '%s' "
                                   "is not one; a game may always state visible and secret facts",
                                   predicate->signature.name);
        }
        story->layouts.items[index].home = LZ_HOME_PUBLIC;
        story->predicates.items[index].is_game_stated = true;
    } while (lz_parser_accept(parser, ","));
    return lz_parser_stop(parser);
}

static bool add_spares(lz_parser *parser, const lz_crowd *spares)
{
    lz_story *story = parser->story;
    if (spares->size > LZ_OBJECTS_MAX - story->objects.count) {
        return lz_parser_error(parser, spares->span,
                               "these spares take the story past the limit of %d objects",
                               LZ_OBJECTS_MAX);
    }
    LZ_PUSH(&story->reserves, (lz_reserve){spares->role, story->objects.count, spares->size});
    lz_text name = {0};
    for (uint32_t i = 0; i < spares->size; i++) {
        name.count = 0;
        lz_text_printf(&name, LZ_SPARE_PREFIX "%u", story->objects.count - story->first_spare);
        lz_symbols_intern(&story->object_names, name.items, name.count);
        LZ_PUSH(&story->objects, (lz_object){story->roles.items[spares->role].kind, spares->role});
    }
    LZ_FREE(&name);
    return true;
}

void lz_link_cast(lz_parser *parser)
{
    lz_story *story = parser->story;
    story->first_spare = story->objects.count;
    for (uint32_t i = 0;
         i < parser->spares.count && add_spares(parser, &parser->spares.items[i]);) {
        i++;
    }
    for (uint32_t object = 0; object < story->objects.count; object++) {
        const lz_role *role = lz_story_role(story, object);
        if (role == NULL || !role->absent) {
            continue;
        }
        lz_standing_set(&story->standings, object, LZ_ABSENT);
        if (object < story->named_objects) {
            lz_term fact = {lz_relation(LZ_PREDICATE_ABSENT, false), {lz_object_value(object)}};
            lz_store_add(&story->public, &fact, (lz_provenance){0});
        }
    }
}

// The predicate of that name over a door and so many more arguments, or 0, which is `at`.
static uint32_t door_predicate(const lz_parser *parser, const char *name, uint32_t arity)
{
    const lz_story *story = parser->story;
    uint32_t index = lz_symbols_find(&parser->predicate_names, name, strlen(name));
    const lz_predicate *predicate = index != LZ_NONE ? &story->predicates.items[index] : NULL;
    return predicate != NULL && predicate->signature.arity == arity && !predicate->is_quantity &&
                   lz_kind_within(story, predicate->signature.kinds[0], LZ_KIND_DOOR)
               ? index
               : 0;
}

void lz_link_doors(lz_parser *parser)
{
    lz_terrain *terrain = &parser->story->terrain;
    if (parser->story->external && terrain->map == NULL) {
        terrain->connects = door_predicate(parser, "connects", 3);
        terrain->open = door_predicate(parser, "open", 1);
    }
}
