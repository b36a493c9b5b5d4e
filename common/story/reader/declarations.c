// Kinds, objects and predicates.
#include "story/reader/life.h"
#include "story/reader/parser.h"
#include "story/reader/psyche.h"

#include <string.h>

uint32_t lz_add_predicate(lz_parser *parser, lz_predicate predicate)
{
    lz_story *story = parser->story;
    // A public predicate is fixed until some effect is found to change it.
    lz_layout layout = {predicate.visibility == LZ_PUBLIC ? LZ_HOME_FIXED : LZ_HOME_OWN,
                        predicate.is_quantity ? predicate.signature.arity : LZ_NONE};
    LZ_PUSH(&story->predicates, predicate);
    LZ_PUSH(&story->layouts, layout);
    return story->predicates.count - 1;
}

// The name must have been added to the predicates' names.
static void add_kind(lz_parser *parser, const char *name, lz_span span, uint32_t parent)
{
    uint32_t kind = lz_symbols_intern(&parser->kind_names, name, strlen(name));
    lz_signature signature = {name, span, 1, {LZ_KIND_THING}};
    uint32_t predicate = lz_add_predicate(parser, (lz_predicate){.signature = signature,
                                                                 .visibility = LZ_PUBLIC,
                                                                 .kind = kind,
                                                                 .known = LZ_NONE});
    LZ_PUSH(&parser->story->kinds, (lz_kind){name, parent, predicate, LZ_NONE});
}

uint32_t lz_declare_built_in_kind(lz_parser *parser, const char *name, uint32_t parent)
{
    lz_symbols_intern(&parser->predicate_names, name, strlen(name));
    add_kind(parser, name, (lz_span){0}, parent);
    return parser->story->kinds.count - 1;
}

void lz_declare_built_ins(lz_parser *parser)
{
    static const char *const kinds[] = {"thing", "number", "character", "place", "door", "item"};
    static const lz_predicate predicates[] = {
        [LZ_PREDICATE_AT] = {{"at", {0}, 2, {LZ_KIND_THING, LZ_KIND_PLACE}},
                             LZ_VISIBLE,
                             .kind = LZ_NONE,
                             .known = LZ_NONE},
        [LZ_PREDICATE_RULES] = {{"held rules", {0}, 1, {LZ_KIND_NUMBER}},
                                LZ_BELIEF,
                                .kind = LZ_NONE,
                                .known = LZ_NONE},
        [LZ_PREDICATE_ABSENT] = {{"absent", {0}, 1, {LZ_KIND_CHARACTER}},
                                 LZ_PUBLIC,
                                 .kind = LZ_NONE,
                                 .known = LZ_NONE},
    };
    for (size_t i = 0; i < LZ_COUNT(predicates); i++) {
        lz_symbols_intern(&parser->predicate_names, predicates[i].signature.name,
                          strlen(predicates[i].signature.name));
        lz_add_predicate(parser, predicates[i]);
    }
    parser->story->layouts.items[LZ_PREDICATE_AT].single = 1;
    parser->story->layouts.items[LZ_PREDICATE_ABSENT].home = LZ_HOME_PUBLIC;
    for (size_t i = 0; i < LZ_COUNT(kinds); i++) {
        lz_declare_built_in_kind(parser, kinds[i], i > LZ_KIND_NUMBER ? LZ_KIND_THING : LZ_NONE);
    }
    lz_declare_time(parser);
    lz_declare_psyches(parser);
}

static bool read_predicate_name(lz_parser *parser, const char *noun, lz_token *name)
{
    if (lz_parser_sees(parser, "knows") || lz_parser_sees(parser, "not") ||
        lz_parser_sees(parser, "true")) {
        return lz_parser_error(parser, parser->lexer.token.span,
                               "'%.*s' has a meaning in every condition; give this %s another name",
                               LZ_TOKEN_TEXT(parser->lexer.token), noun);
    }
    return lz_parser_fresh(parser, &parser->predicate_names, noun, name);
}

bool lz_declare_kind(lz_parser *parser, uint32_t parent)
{
    lz_token name = {0};
    if (!read_predicate_name(parser, "kind", &name)) {
        return false;
    }
    add_kind(parser, lz_parser_keep(parser, name), name.span, parent);
    return true;
}

bool lz_read_parent(lz_parser *parser, uint32_t first_kind, uint32_t count)
{
    lz_story *story = parser->story;
    if (!lz_parser_accept(parser, "extends")) {
        return true;
    }
    lz_span span = parser->lexer.token.span;
    uint32_t parent = 0;
    if (!lz_parser_known(parser, &parser->kind_names, "kind", &parent)) {
        return false;
    }
    for (uint32_t index = first_kind; index < first_kind + count; index++) {
        lz_kind *kind = &story->kinds.items[index];
        const lz_kind *above = &story->kinds.items[parent];
        bool fits = kind->role != LZ_NONE ? above->role != LZ_NONE || parent == LZ_KIND_CHARACTER
                                          : above->role == LZ_NONE && parent != LZ_KIND_NUMBER;
        if (!fits) {
            return lz_parser_error(parser, span,
                                   "'%s' cannot extend '%s': a role extends a role, and a kind "
                                   "extends a kind of object",
                                   kind->name, above->name);
        }
        if (lz_kind_within(story, parent, index)) {
            return lz_parser_error(parser, span, "'%s' would extend itself through '%s'",
                                   kind->name, above->name);
        }
        kind->parent = parent;
    }
    return true;
}

bool lz_read_kinds(lz_parser *parser)
{
    lz_statement *statement = lz_parser_statement(parser);
    uint32_t first = parser->story->kinds.count;
    if (parser->pass == LZ_PASS_KINDS) {
        do {
            if (!lz_declare_kind(parser, LZ_KIND_THING)) {
                return false;
            }
        } while (lz_parser_accept(parser, ","));
        statement->index = first;
        return true;
    }
    uint32_t count = 0;
    do {
        lz_lexer_advance(&parser->lexer);
        count++;
    } while (lz_parser_accept(parser, ","));
    return statement->index != LZ_NONE && lz_read_parent(parser, statement->index, count) &&
           lz_parser_stop(parser);
}

bool lz_read_objects(lz_parser *parser)
{
    lz_story *story = parser->story;
    uint32_t first = story->objects.count;
    do {
        lz_token name = {0};
        if (!lz_parser_fresh(parser, &story->object_names, "object", &name)) {
            return false;
        }
        LZ_PUSH(&story->objects, (lz_object){LZ_KIND_THING, LZ_NONE});
    } while (lz_parser_accept(parser, ","));
    uint32_t kind = 0;
    if (!lz_parser_expect(parser, ":") ||
        !lz_parser_known(parser, &parser->kind_names, "kind", &kind)) {
        return false;
    }
    if (kind == LZ_KIND_NUMBER) {
        return lz_parser_error(
            parser, parser->lexer.previous.span,
            "an object cannot be a number; declare a quantity as 'public NAME: number.'");
    }
    for (uint32_t i = first; i < story->objects.count; i++) {
        story->objects.items[i].kind = kind;
    }
    return lz_parser_stop(parser);
}

static bool read_predicate_kinds(lz_parser *parser, lz_predicate *predicate)
{
    lz_signature *signature = &predicate->signature;
    if (lz_parser_accept(parser, "(") && !lz_parser_accept(parser, ")")) {
        do {
            if (signature->arity == LZ_ARITY_MAX) {
                return lz_parser_error(parser, parser->lexer.token.span,
                                       "there may be at most %d arguments", LZ_ARITY_MAX);
            }
            uint32_t kind = LZ_KIND_THING;
            lz_parser_known(parser, &parser->kind_names, "kind", &kind);
            signature->kinds[signature->arity++] = kind != LZ_NONE ? kind : LZ_KIND_THING;
        } while (lz_parser_accept(parser, ","));
        if (!lz_parser_expect(parser, ")")) {
            return false;
        }
    }
    predicate->is_quantity = lz_parser_accept(parser, ":");
    if (predicate->is_quantity && !lz_parser_expect(parser, "number")) {
        return false;
    }
    if (predicate->is_quantity && signature->arity == LZ_ARITY_MAX) {
        predicate->is_quantity = false;
        return lz_parser_error(parser, signature->span, "a quantity may have at most %d arguments",
                               LZ_ARITY_MAX - 1);
    }
    if (predicate->visibility == LZ_VISIBLE &&
        (signature->arity == 0 || signature->kinds[0] == LZ_KIND_NUMBER)) {
        return lz_parser_error(parser, signature->span,
                               "a visible fact is seen on its first argument, so that must be an "
                               "object; or declare it 'public'");
    }
    return true;
}

bool lz_read_predicates(lz_parser *parser)
{
    static const char *const keywords[] = {[LZ_PUBLIC] = "public",
                                           [LZ_VISIBLE] = "visible",
                                           [LZ_SECRET] = "secret",
                                           [LZ_BELIEF] = "belief"};
    lz_visibility visibility = LZ_PUBLIC;
    while (visibility < LZ_BELIEF && !lz_token_is(parser->lexer.previous, keywords[visibility])) {
        visibility++;
    }
    do {
        lz_token name = {0};
        if (!read_predicate_name(parser, "predicate", &name)) {
            return false;
        }
        lz_predicate predicate = {.signature = {lz_parser_keep(parser, name), name.span},
                                  .visibility = visibility,
                                  .kind = LZ_NONE,
                                  .known = LZ_NONE};
        bool read = read_predicate_kinds(parser, &predicate);
        lz_add_predicate(parser, predicate);
        if (!read) {
            return false;
        }
    } while (lz_parser_accept(parser, ","));
    return lz_parser_stop(parser);
}
