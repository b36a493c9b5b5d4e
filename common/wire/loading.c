#include "wire/loading.h"

#include "story/writing.h"
#include "wire/document.h"
#include "wire/names.h"

#include <string.h>

enum {
    REASONS_MAX = 200, // A crowd that has shrunk gives one for each member.
    NAME_MAX_BYTES = 100
};

lz_loading lz_loading_make(const lz_story *story, lz_save_parts *parts, uint32_t saved_tick,
                           uint32_t saved_rate, uint32_t rate)
{
    lz_loading loading = {story,
                          parts,
                          saved_rate,
                          rate,
                          .truth.indexed = story->truth.indexed,
                          .public.indexed = story->public.indexed,
                          .dropped = json_array(),
                          .cancelled = json_array()};
    uint64_t tick = ((uint64_t)saved_tick * rate + saved_rate - 1) / saved_rate;
    loading.tick = tick < LZ_NONE - 2 ? (uint32_t)tick : LZ_NONE - 2;
    for (uint32_t i = 0; i < story->predicates.count; i++) {
        const char *name = story->predicates.items[i].signature.name;
        lz_symbols_intern(&loading.predicate_names, name, strlen(name));
    }
    return loading;
}

void lz_loading_free(lz_loading *loading)
{
    LZ_FREE(&loading->outbox.words);
    lz_store_free(&loading->truth);
    lz_store_free(&loading->public);
    json_decref(loading->dropped);
    json_decref(loading->cancelled);
    lz_symbols_free(&loading->predicate_names);
    lz_symbols_free(&loading->drops);
    lz_symbols_free(&loading->spares);
    LZ_FREE(&loading->new_spares);
    lz_table_free(&loading->old_spares);
}

lz_save_part *lz_save_part_named(const lz_save_parts *parts, const char *name)
{
    lz_symbol found = lz_symbols_find(&parts->names, name, strlen(name));
    return found != LZ_NONE ? &parts->list.items[found] : NULL;
}

void lz_loading_map_spare(lz_loading *loading, const char *saved, uint32_t object)
{
    if (lz_symbols_intern(&loading->spares, saved, strlen(saved)) == loading->new_spares.count) {
        lz_table_put(&loading->old_spares, object, loading->new_spares.count);
        LZ_PUSH(&loading->new_spares, object);
    }
}

json_t *lz_loading_take(lz_loading *loading, const char *part, uint32_t object)
{
    lz_text name = {0};
    lz_text_add(&name, part);
    if (object != LZ_NONE && object >= loading->story->first_spare) {
        uint32_t old = lz_table_get(&loading->old_spares, object);
        lz_text_printf(&name, "/%s", old != LZ_NONE ? lz_symbols_name(&loading->spares, old) : "");
    } else if (object != LZ_NONE) {
        lz_text_add(&name, "/");
        lz_write_value(&name, loading->story, lz_object_value(object));
    }
    lz_save_part *found = lz_save_part_named(loading->parts, lz_text_string(&name));
    LZ_FREE(&name);
    if (found == NULL) {
        return NULL;
    }
    const char *problem = NULL;
    json_t *document = lz_document_unpack(found->bytes, found->length, &problem);
    found->is_taken = true;
    loading->is_damaged |= document == NULL;
    return document;
}

static void count_drop(lz_loading *loading, const char *what, const char *reason)
{
    lz_text key = {0};
    lz_text_printf(&key, "%s: %s", what, reason);
    lz_symbol index = lz_symbols_find(&loading->drops, key.items, key.count);
    if (index == LZ_NONE && lz_symbols_count(&loading->drops) >= REASONS_MAX) {
        reason = "other reasons";
        key.count = 0;
        lz_text_printf(&key, "%s: %s", what, reason);
    }
    index = lz_symbols_intern(&loading->drops, key.items, key.count);
    LZ_FREE(&key);
    if (index == json_array_size(loading->dropped)) {
        json_array_append_new(loading->dropped,
                              json_pack("{sssssi}", "what", what, "reason", reason, "count", 0));
    }
    json_t *count = json_object_get(json_array_get(loading->dropped, index), "count");
    json_integer_set(count, json_integer_value(count) + 1);
}

void lz_loading_drop(lz_loading *loading, const char *what, const char *format, ...)
{
    if (what == NULL) {
        return;
    }
    lz_text reason = {0};
    va_list arguments;
    va_start(arguments, format);
    lz_text_vprintf(&reason, format, arguments);
    va_end(arguments);
    count_drop(loading, what, lz_text_string(&reason));
    LZ_FREE(&reason);
}

static const char *text_of(const json_t *saved)
{
    return json_is_string(saved) ? json_string_value(saved) : "";
}

const char *lz_load_text(const json_t *map, const char *key)
{
    return text_of(json_object_get(map, key));
}

uint32_t lz_load_number(const json_t *saved, uint32_t most)
{
    json_int_t number = json_integer_value(saved);
    return number < 0 ? 0 : number > most ? most : (uint32_t)number;
}

uint32_t lz_load_count(const json_t *map, const char *key)
{
    return lz_load_number(json_object_get(map, key), LZ_NONE - 1);
}

uint32_t lz_load_tick(const lz_loading *loading, const json_t *saved)
{
    uint64_t tick = (uint64_t)lz_load_number(saved, LZ_NONE) * loading->rate / loading->saved_rate;
    return tick < LZ_NONE - 1 ? (uint32_t)tick : LZ_NONE - 1;
}

uint32_t lz_load_past_tick(const lz_loading *loading, const json_t *saved)
{
    uint32_t tick = lz_load_tick(loading, saved);
    return tick < loading->tick ? tick : loading->tick;
}

static bool lacks(lz_loading *loading, const char *what, const char *noun, const char *name)
{
    lz_loading_drop(loading, what, "the story has no %s'%.*s'", noun,
                    (int)lz_utf8_clip(name, strlen(name), NAME_MAX_BYTES), name);
    return false;
}

bool lz_load_object(lz_loading *loading, const char *what, const json_t *saved, uint32_t *object)
{
    const char *name = text_of(saved);
    uint32_t spare = lz_symbols_find(&loading->spares, name, strlen(name));
    *object = spare != LZ_NONE ? loading->new_spares.items[spare]
                               : lz_names_find(NULL, loading->story, name, strlen(name));
    if (*object == LZ_NONE && strncmp(name, LZ_SPARE_PREFIX, strlen(LZ_SPARE_PREFIX)) == 0) {
        lz_loading_drop(loading, what, "a spawned character could not be kept");
        return false;
    }
    return *object != LZ_NONE || lacks(loading, what, "", name);
}

bool lz_load_value(lz_loading *loading, const char *what, const json_t *saved, lz_value *value)
{
    uint32_t object = LZ_NONE;
    *value = json_is_integer(saved) ? lz_number_value(json_integer_value(saved)) : LZ_NOTHING;
    if (json_is_string(saved) && lz_load_object(loading, what, saved, &object)) {
        *value = lz_object_value(object);
    }
    return object != LZ_NONE || !json_is_string(saved);
}

bool lz_load_relation(lz_loading *loading, const char *what, const json_t *saved,
                      uint32_t *relation)
{
    const char *name = text_of(saved);
    bool negated = name[0] == '~';
    name += negated ? 1 : 0;
    uint32_t predicate = lz_symbols_find(&loading->predicate_names, name, strlen(name));
    *relation = lz_relation(predicate, negated);
    return predicate != LZ_NONE || lacks(loading, what, "predicate ", name);
}

// Past the signature's own arguments comes a quantity's number.
static bool load_arguments(lz_loading *loading, const char *what, const json_t *saved,
                           const lz_signature *signature, uint32_t count, lz_term *term)
{
    const lz_story *story = loading->story;
    if (json_array_size(saved) != count + 1) {
        lz_loading_drop(loading, what, "'%s' takes other arguments now", signature->name);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t kind = i < signature->arity ? signature->kinds[i] : LZ_KIND_NUMBER;
        lz_value *value = &term->args[i];
        if (!lz_load_value(loading, what, json_array_get(saved, i + 1), value)) {
            return false;
        }
        if (*value == LZ_NOTHING || (kind != LZ_NONE && !lz_story_is_a(story, *value, kind))) {
            lz_text given = {0};
            lz_write_value(&given, story, *value);
            lz_loading_drop(loading, what, "'%s' no longer takes %s", signature->name,
                            lz_value_is_number(*value) ? "a number" : lz_text_string(&given));
            LZ_FREE(&given);
            return false;
        }
    }
    return true;
}

bool lz_load_fact(lz_loading *loading, const char *what, const json_t *saved, lz_term *fact)
{
    *fact = (lz_term){0};
    if (!lz_load_relation(loading, what, json_array_get(saved, 0), &fact->head)) {
        return false;
    }
    if (lz_relation_predicate(fact->head) == LZ_PREDICATE_RULES) {
        const char *name = text_of(json_array_get(saved, 1));
        uint32_t set = lz_symbols_find(&loading->story->rule_sets, name, strlen(name));
        fact->args[0] = lz_number_value(set);
        return set != LZ_NONE || lacks(loading, what, "rules ", name);
    }
    const lz_predicate *predicate = lz_story_predicate(loading->story, fact->head);
    return load_arguments(loading, what, saved, &predicate->signature, lz_saved_arity(predicate),
                          fact);
}

bool lz_load_action(lz_loading *loading, const char *what, const json_t *saved, lz_term *action)
{
    const char *name = text_of(json_array_get(saved, 0));
    *action = (lz_term){lz_symbols_find(&loading->story->action_names, name, strlen(name))};
    if (action->head == LZ_NONE) {
        return lacks(loading, what, "action ", name);
    }
    const lz_signature *signature = &loading->story->actions.items[action->head].signature;
    return load_arguments(loading, what, saved, signature, signature->arity, action);
}

bool lz_load_goal(lz_loading *loading, const char *what, const json_t *saved, lz_term *goal)
{
    const char *name = text_of(json_array_get(saved, 0));
    for (uint32_t i = 0; i < loading->story->goals.count; i++) {
        const lz_signature *signature = &loading->story->goals.items[i].signature;
        if (!loading->story->goals.items[i].is_title && strcmp(signature->name, name) == 0) {
            *goal = (lz_term){i};
            return load_arguments(loading, what, saved, signature, signature->arity, goal);
        }
    }
    return lacks(loading, what, "goal ", name);
}

json_t *lz_load_act_report(const json_t *saved)
{
    const json_t *action = json_object_get(saved, "action");
    json_t *args = json_array();
    for (size_t i = 1; i < json_array_size(action); i++) {
        const json_t *given = json_array_get(action, i);
        json_int_t number = json_integer_value(given);
        json_array_append_new(args, !json_is_integer(given) ? json_string(text_of(given))
                                    : number % LZ_NUMBER_ONE == 0
                                        ? json_integer(number / LZ_NUMBER_ONE)
                                        : json_real((double)number / LZ_NUMBER_ONE));
    }
    return json_pack("{sIssso}", "id", (json_int_t)lz_load_count(saved, "id"), "name",
                     text_of(json_array_get(action, 0)), "args", args);
}

void lz_load_facts(lz_loading *loading, const json_t *saved, lz_store *store)
{
    for (size_t i = 0; i < json_array_size(saved); i++) {
        lz_term fact;
        if (lz_load_fact(loading, NULL, json_array_get(saved, i), &fact)) {
            lz_store_add(store, &fact, (lz_provenance){0});
        }
    }
}

// The first fact that fits, or one whose head is LZ_NONE.
static lz_term first_fit(const lz_store *store, const lz_term *wanted)
{
    lz_walk walk = lz_store_walk(store, wanted);
    return lz_walk_next(&walk) ? walk.entry.fact : (lz_term){LZ_NONE};
}

// Whether the two stores differ over the fact, its opposite, or another value for the same thing.
static bool differ_over(const lz_story *story, const lz_store *left, const lz_store *right,
                        const lz_term *fact)
{
    uint32_t single = story->layouts.items[lz_relation_predicate(fact->head)].single;
    lz_term rivals[] = {*fact, *fact};
    rivals[0].head = lz_relation_opposite(fact->head);
    if (single != LZ_NONE && !lz_relation_negated(fact->head)) {
        rivals[1].args[single] = LZ_NOTHING;
    }
    bool differ = false;
    for (size_t i = 0; i < LZ_COUNT(rivals); i++) {
        lz_term first = first_fit(left, &rivals[i]);
        lz_term second = first_fit(right, &rivals[i]);
        differ |= !lz_term_equal(&first, &second);
    }
    return differ;
}

void lz_load_edits(const lz_story *story, const lz_store *old_opening, const lz_store *new_opening,
                   const lz_store *present, lz_changes *edits)
{
    for (uint32_t holds = 0; holds <= 1; holds++) {
        const lz_store *other = holds ? old_opening : new_opening;
        for (lz_walk walk = lz_store_walk_all(holds ? new_opening : old_opening);
             lz_walk_next(&walk);) {
            const lz_term *fact = &walk.entry.fact;
            if (!lz_store_has(other, fact) && !differ_over(story, old_opening, present, fact)) {
                LZ_PUSH(edits, (lz_change){*fact, holds});
            }
        }
    }
}
