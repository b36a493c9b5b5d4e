#include "wire/saving.h"

#include "story/writing.h"
#include "wire/document.h"

#include <string.h>

#include <msgpack.h>

void lz_saving_add_bytes(lz_saving *saving, const char *part, const void *bytes, size_t length)
{
    msgpack_packer packer;
    msgpack_packer_init(&packer, &saving->parts, lz_msgpack_write);
    msgpack_pack_str(&packer, strlen(part));
    msgpack_pack_str_body(&packer, part, strlen(part));
    msgpack_pack_bin(&packer, length);
    msgpack_pack_bin_body(&packer, bytes, length);
    saving->count++;
}

void lz_saving_add(lz_saving *saving, const char *part, uint32_t object, json_t *document)
{
    lz_text name = {0};
    lz_text bytes = {0};
    lz_text_add(&name, part);
    if (object != LZ_NONE) {
        lz_text_add(&name, "/");
        lz_write_value(&name, saving->story, lz_object_value(object));
    }
    lz_document_pack(document, &bytes);
    lz_saving_add_bytes(saving, lz_text_string(&name), bytes.items, bytes.count);
    json_decref(document);
    LZ_FREE(&name);
    LZ_FREE(&bytes);
}

void lz_saved_set(json_t *map, const char *key, json_t *value)
{
    if ((json_is_array(value) && json_array_size(value) == 0) ||
        (json_is_object(value) && json_object_size(value) == 0)) {
        json_decref(value);
    } else {
        json_object_set_new(map, key, value);
    }
}

json_t *lz_saved_value(const lz_story *story, lz_value value)
{
    if (lz_value_is_number(value)) {
        return json_integer(lz_value_number(value));
    }
    return value != LZ_NOTHING
               ? json_string_nocheck(lz_symbols_name(&story->object_names, lz_value_object(value)))
               : json_null();
}

static json_t *add_values(json_t *list, const lz_story *story, const lz_value *values,
                          uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        json_array_append_new(list, lz_saved_value(story, values[i]));
    }
    return list;
}

json_t *lz_saved_values(const lz_story *story, const lz_value *values, uint32_t count)
{
    return add_values(json_array(), story, values, count);
}

json_t *lz_saved_relation(const lz_story *story, uint32_t relation)
{
    const char *name = lz_story_predicate(story, relation)->signature.name;
    return lz_relation_negated(relation) ? json_sprintf("~%s", name) : json_string_nocheck(name);
}

json_t *lz_saved_fact(const lz_story *story, const lz_term *fact)
{
    json_t *list = json_array();
    json_array_append_new(list, lz_saved_relation(story, fact->head));
    if (lz_relation_predicate(fact->head) == LZ_PREDICATE_RULES) {
        uint32_t set = (uint32_t)lz_value_number(fact->args[0]);
        json_array_append_new(list, json_string(lz_symbols_name(&story->rule_sets, set)));
        return list;
    }
    return add_values(list, story, fact->args,
                      lz_saved_arity(lz_story_predicate(story, fact->head)));
}

static json_t *saved_call(const lz_story *story, const lz_signature *signature, const lz_term *call)
{
    return add_values(json_pack("[s]", signature->name), story, call->args, signature->arity);
}

json_t *lz_saved_action(const lz_story *story, const lz_term *action)
{
    return saved_call(story, &story->actions.items[action->head].signature, action);
}

json_t *lz_saved_goal(const lz_story *story, const lz_term *goal)
{
    return saved_call(story, &story->goals.items[goal->head].signature, goal);
}

json_t *lz_saved_facts(const lz_story *story, const lz_store *store)
{
    json_t *list = json_array();
    for (lz_walk walk = lz_store_walk_all(store); lz_walk_next(&walk);) {
        json_array_append_new(list, lz_saved_fact(story, &walk.entry.fact));
    }
    return list;
}

void lz_write_clause(lz_text *out, const lz_story *story, const char *what,
                     const lz_condition *condition)
{
    lz_text_add(out, what);
    lz_text_add(out, " when ");
    lz_write_condition(out, story, condition, &(lz_bindings){0});
}

json_t *lz_saved_text(lz_text *text)
{
    json_t *string = json_string(lz_text_string(text));
    LZ_FREE(text);
    return string;
}

lz_symbols lz_saved_texts(const json_t *list)
{
    lz_symbols texts = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *each = json_array_get(list, i);
        if (json_is_string(each)) {
            lz_symbols_intern(&texts, json_string_value(each), json_string_length(each));
        }
    }
    return texts;
}

bool lz_saved_has(const lz_symbols *texts, const char *text)
{
    return lz_symbols_find(texts, text, strlen(text)) != LZ_NONE;
}

const char *lz_saved_origin(lz_origin origin)
{
    static const char *const names[] = {"story", "self",    "seen",   "told",
                                        "event", "failure", "assumed"};
    return names[origin];
}
