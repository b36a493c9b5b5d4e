// Completes a story that has been read: inheritance, the members of crowds and the opening facts.
#include "story/reader/life.h"
#include "story/reader/parser.h"
#include "story/reader/terrain.h"
#include "story/writing.h"

#include <string.h>

enum {
    INHERITED_MAX = 10000000 // Each heir gets a copy, so a small file could ask for a vast number.
};

#define PREPEND(to, from)                                                                          \
    do {                                                                                           \
        uint32_t own = (to)->count;                                                                \
        if ((from)->count > 0) {                                                                   \
            LZ_RESIZE(to, (size_t)own + (from)->count);                                            \
            memmove((to)->items + (from)->count, (to)->items, own * sizeof *(to)->items);          \
            memcpy((to)->items, (from)->items, (from)->count * sizeof *(to)->items);               \
        }                                                                                          \
    } while (0)

static uint64_t count_clauses(const lz_role *role)
{
    return (uint64_t)role->rules.count + role->reflexes.count + role->wants.count +
           role->routines.count + role->persona.count + role->believes.count +
           role->initially.count;
}

// Parents come first, so that a role's own facts and beliefs override theirs.
static void inherit(lz_role *role, const lz_role *parent)
{
    lz_words_append(&role->rules, parent->rules.items, parent->rules.count);
    lz_words_append(&role->reflexes, parent->reflexes.items, parent->reflexes.count);
    lz_words_append(&role->wants, parent->wants.items, parent->wants.count);
    lz_words_append(&role->routines, parent->routines.items, parent->routines.count);
    lz_words_append(&role->persona, parent->persona.items, parent->persona.count);
    PREPEND(&role->believes, &parent->believes);
    PREPEND(&role->initially, &parent->initially);
    role->played |= parent->played;
    role->autoplays |= parent->autoplays;
    role->quiet |= parent->quiet;
    role->absent |= parent->absent;
    if (role->pursues.head == LZ_NONE) {
        role->pursues = parent->pursues;
    }
}

lz_ids lz_roles_parents_first(const lz_story *story)
{
    bool *listed = lz_alloc(story->roles.count, sizeof *listed);
    lz_ids order = {0};
    for (uint32_t first = 0; first < story->roles.count; first++) {
        uint32_t start = order.count;
        for (uint32_t role = first; role != LZ_NONE && !listed[role];
             role = story->roles.items[role].parent) {
            LZ_INSERT(&order, start, role);
            listed[role] = true;
        }
    }
    free(listed);
    return order;
}

void lz_inherit_roles(lz_parser *parser)
{
    lz_story *story = parser->story;
    lz_ids order = lz_roles_parents_first(story);
    uint64_t inherited = 0;
    for (uint32_t i = 0; i < order.count && inherited <= INHERITED_MAX; i++) {
        lz_role *role = &story->roles.items[order.items[i]];
        if (role->parent == LZ_NONE) {
            continue;
        }
        inherited += count_clauses(&story->roles.items[role->parent]);
        inherit(role, &story->roles.items[role->parent]);
        if (inherited > INHERITED_MAX) {
            lz_parser_error(parser, role->span,
                            "roles and characters may inherit at most %d clauses in all; make "
                            "those that are alike a crowd",
                            INHERITED_MAX);
        }
    }
    LZ_FREE(&order);
}

static uint64_t count_members(const lz_parser *parser)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < parser->crowds.count; i++) {
        total += parser->crowds.items[i].size;
    }
    return total;
}

// Keeps the crowds' proportions; if all are empty, they share equally.
static void scale_crowds(lz_parser *parser, uint32_t wanted)
{
    uint64_t total = count_members(parser);
    uint64_t passed = 0;
    uint32_t given = 0;
    for (uint32_t i = 0; i < parser->crowds.count; i++) {
        lz_crowd *crowd = &parser->crowds.items[i];
        passed += total > 0 ? crowd->size : 1;
        crowd->size =
            (uint32_t)(passed * wanted / (total > 0 ? total : parser->crowds.count)) - given;
        given += crowd->size;
    }
    if (given != wanted) {
        lz_parser_error(
            parser, (lz_span){0},
            "'%s' has no crowd to resize; add a line such as 'crowd 100 ROLE in PLACE.'",
            parser->bundle->sources.items[0]->name);
    }
}

static bool add_members(lz_parser *parser, const lz_crowd *crowd, uint32_t *last_number)
{
    lz_story *story = parser->story;
    if (crowd->size > LZ_OBJECTS_MAX - story->objects.count) {
        return lz_parser_error(parser, crowd->span,
                               "this crowd takes the story past the limit of %d objects",
                               LZ_OBJECTS_MAX);
    }
    uint32_t kind = story->roles.items[crowd->role].kind;
    lz_text name = {0};
    for (uint32_t added = 0; added < crowd->size;) {
        name.count = 0;
        lz_text_printf(&name, "%s_%u", story->kinds.items[kind].name, ++last_number[kind]);
        // A number whose name the story has taken is passed over.
        if (lz_symbols_intern(&story->object_names, name.items, name.count) ==
            story->objects.count) {
            LZ_PUSH(&story->objects, (lz_object){kind, crowd->role});
            added++;
        }
    }
    LZ_FREE(&name);
    return true;
}

static bool names_anonymous(const lz_story *story, const lz_term *fact)
{
    bool named = false;
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        named |= lz_story_is_anonymous(story, fact->args[i]);
    }
    return named;
}

// `layouts` sends fixed facts to the view's public store, which is what lets them be written here.
// With no `self`, a later district gets only the facts that are about its copies.
static bool apply_opening(lz_parser *parser, const lz_layout *layouts, const lz_effects *effects,
                          lz_value self, uint32_t district)
{
    lz_story *story = parser->story;
    lz_view view = lz_story_view(story, &story->truth, &story->public);
    lz_changes changes = {0};
    lz_view_resolve(&view, effects, &(lz_bindings){{self}}, LZ_NOTHING, &changes);
    bool allowed = true;
    for (lz_change *change = changes.items; allowed && change < changes.items + changes.count;
         change++) {
        lz_district_term(story, district, &change->fact);
        if (district > 0 && self == LZ_NOTHING &&
            !lz_story_is_anonymous(story, change->fact.args[0])) {
            continue;
        }
        lz_home home = story->layouts.items[lz_relation_predicate(change->fact.head)].home;
        if (home != LZ_HOME_FIXED && lz_is_absent(&story->standings, lz_value_object(self))) {
            continue; // The world makes it as the character is spawned.
        }
        bool anonymous = names_anonymous(story, &change->fact);
        const lz_signature *signature = &lz_story_predicate(story, change->fact.head)->signature;
        if (home == LZ_HOME_PUBLIC && anonymous) {
            allowed =
                lz_parser_error(parser, signature->span,
                                "'%s' is public and changes, so it cannot name members of a "
                                "crowd or what districts repeat; declare it 'visible' or 'secret'",
                                signature->name);
        }
        if (home == LZ_HOME_OWN &&
            lz_is_absent(&story->standings, lz_value_object(change->fact.args[0]))) {
            allowed = lz_parser_error(
                parser, signature->span,
                "'%s' starts absent, so give its first '%s' in its own block, to hold once it is "
                "spawned",
                lz_symbols_name(&story->object_names, lz_value_object(change->fact.args[0])),
                signature->name);
        }
        lz_view writer = {layouts, &story->truth,
                          home == LZ_HOME_FIXED ? &story->fixed : &story->public};
        lz_view_change(&writer, change, (lz_provenance){0}, NULL);
        if (home == LZ_HOME_FIXED && !anonymous) {
            writer.public = &story->fixed_named;
            lz_view_change(&writer, change, (lz_provenance){0}, NULL);
        }
    }
    LZ_FREE(&changes);
    return allowed;
}

static void add_kind_facts(lz_story *story, uint32_t object)
{
    for (uint32_t kind = story->objects.items[object].kind; kind != LZ_NONE;
         kind = story->kinds.items[kind].parent) {
        lz_term fact = {lz_relation(story->kinds.items[kind].predicate, false),
                        {lz_object_value(object)}};
        lz_store_add(&story->fixed, &fact, (lz_provenance){0});
        if (object < story->named_objects) {
            lz_store_add(&story->fixed_named, &fact, (lz_provenance){0});
        }
    }
}

static void make_opening_facts(lz_parser *parser)
{
    lz_story *story = parser->story;
    lz_layout *layouts = lz_alloc(story->layouts.count, sizeof *layouts);
    for (uint32_t i = 0; i < story->layouts.count; i++) {
        layouts[i] = story->layouts.items[i];
        layouts[i].home = layouts[i].home == LZ_HOME_FIXED ? LZ_HOME_PUBLIC : layouts[i].home;
    }
    story->fixed.indexed = true;
    bool allowed = true;
    for (uint32_t object = 0; allowed && object < story->objects.count; object++) {
        const lz_role *role = lz_story_role(story, object);
        add_kind_facts(story, object);
        for (uint32_t i = 0; allowed && role != NULL && i < role->initially.count; i++) {
            allowed = apply_opening(parser, layouts, &role->initially.items[i],
                                    lz_object_value(object), lz_district_of(story, object));
        }
    }
    for (uint32_t district = 0; allowed && district < story->districts.count; district++) {
        for (uint32_t i = 0; i < parser->initially.count; i++) {
            allowed &=
                apply_opening(parser, layouts, &parser->initially.items[i], LZ_NOTHING, district);
        }
    }
    free(layouts);
}

static void list_members(lz_story *story)
{
    for (uint32_t kind = 0; kind < story->kinds.count; kind++) {
        uint32_t predicate = story->kinds.items[kind].predicate;
        if (predicate == LZ_NONE || story->layouts.items[predicate].home != LZ_HOME_FIXED) {
            continue;
        }
        lz_term wanted = {lz_relation(predicate, false)};
        LZ_ARRAY(uint64_t) bits = {0};
        for (lz_walk walk = lz_store_walk(&story->fixed, &wanted); lz_walk_next(&walk);) {
            uint32_t object = lz_value_object(walk.entry.fact.args[0]);
            if (object != LZ_NONE) {
                LZ_RESIZE(&bits, story->objects.count / 64 + 1);
                bits.items[object / 64] |= (uint64_t)1 << object % 64;
            }
        }
        lz_layout *layout = &story->layouts.items[predicate];
        layout->mirrored = &story->fixed;
        layout->members = lz_arena_copy(&story->arena, bits.items, bits.count * sizeof *bits.items);
        layout->objects = bits.count * 64;
        LZ_FREE(&bits);
    }
}

void lz_link_story(lz_parser *parser, uint32_t crowd_size)
{
    lz_story *story = parser->story;
    story->named_objects = story->objects.count;
    if (crowd_size != LZ_NONE) {
        scale_crowds(parser, crowd_size);
    }
    lz_link_districts(parser, count_members(parser));
    story->first_member = story->objects.count;
    uint32_t *last_numbers = lz_alloc(story->kinds.count, sizeof *last_numbers);
    for (uint32_t i = 0;
         i < parser->crowds.count && add_members(parser, &parser->crowds.items[i], last_numbers);) {
        i++;
    }
    free(last_numbers);
    lz_link_cast(parser);
    lz_link_deeds(parser);
    if (parser->diags->errors > 0) {
        return;
    }
    make_opening_facts(parser);
    lz_link_terrain(story);
    list_members(story);
    lz_link_doors(parser);
    for (uint32_t i = 0; i < story->rules.count; i++) {
        if (story->rules.items[i].strict) {
            LZ_PUSH(&parser->asserted, story->rules.items[i].head.head);
        }
    }
    lz_ids_sort_unique(&parser->asserted);
    for (uint32_t i = 0; i < story->roles.count; i++) {
        lz_find_reach(parser, &story->roles.items[i]);
    }
}
