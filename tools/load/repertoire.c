#include "load/repertoire.h"

#include "stage/requests.h"
#include "wire/describe.h"

#include <string.h>

enum {
    FOLLOWED_MAX = 250 // Characters.
};

lz_repertoire lz_repertoire_make(void)
{
    return (lz_repertoire){json_array(), json_array()};
}

static json_t *read_word(const char *word, size_t length)
{
    json_t *number = json_loadb(word, length, JSON_DECODE_ANY, NULL);
    if (json_is_number(number)) {
        return number;
    }
    json_decref(number);
    return json_stringn(word, length);
}

bool lz_repertoire_add_act(lz_repertoire *repertoire, const lz_story *story, const char *call,
                           lz_diags *diags)
{
    static const char between[] = "(), \t";
    json_t *words = json_array();
    for (const char *at = call + strspn(call, between); *at != '\0'; at += strspn(at, between)) {
        size_t length = strcspn(at, between);
        json_array_append_new(words, read_word(at, length));
        at += length;
    }
    json_t *request =
        json_pack("{sssO?so}", "type", "do", "action", json_array_get(words, 0), "args", words);
    json_array_remove(words, 0);
    json_array_append_new(repertoire->acts, request);
    json_t *refusal = lz_request_read_act(&(lz_desk){story}, request, &(lz_term){0});
    if (refusal != NULL) {
        lz_diags_error(diags, (lz_span){0}, "--do '%s': %s", call, lz_reply_message(refusal));
    }
    json_decref(refusal);
    return refusal == NULL;
}

bool lz_repertoire_add_topic(lz_repertoire *repertoire, const char *prefix)
{
    for (size_t i = 0; i < json_array_size(repertoire->topics); i++) {
        if (strcmp(json_string_value(json_array_get(repertoire->topics, i)), prefix) == 0) {
            return true;
        }
    }
    return json_array_append_new(repertoire->topics, json_string(prefix)) == 0;
}

static void follow(lz_repertoire *repertoire, const lz_story *story, lz_event_kind kind,
                   uint32_t character)
{
    lz_text topic = {0};
    lz_text_printf(&topic, "%s/%s/", lz_event_kind_name(kind),
                   character != LZ_NONE ? lz_symbols_name(&story->object_names, character) : "");
    lz_repertoire_add_topic(repertoire, lz_text_string(&topic));
    LZ_FREE(&topic);
}

static void follow_cast(lz_repertoire *repertoire, const lz_story *story)
{
    static const lz_event_kind kinds[] = {LZ_EVENT_ACTION, LZ_EVENT_DECISION, LZ_EVENT_BELIEF,
                                          LZ_EVENT_SPEECH, LZ_EVENT_MOVE};
    uint32_t followed = 0;
    for (uint32_t object = 0; object < story->named_objects && followed < FOLLOWED_MAX; object++) {
        if (lz_story_role(story, object) == NULL) {
            continue;
        }
        followed++;
        for (size_t i = 0; i < LZ_COUNT(kinds); i++) {
            follow(repertoire, story, kinds[i], object);
        }
    }
}

static void borrow_acts(lz_repertoire *repertoire, const lz_story *story,
                        const lz_scenario *scenario)
{
    for (uint32_t i = 0; i < scenario->cues.count; i++) {
        if (scenario->cues.items[i].kind != LZ_CUE_DO) {
            continue;
        }
        lz_bindings none = {0};
        lz_event event = {LZ_EVENT_CHOICE, LZ_NONE,
                          .term = lz_pattern_fill(&scenario->cues.items[i].action, &none)};
        json_t *act = lz_describe_event(story, 0, &event);
        json_array_append_new(repertoire->acts, json_pack("{sssOsO}", "type", "do", "action",
                                                          json_object_get(act, "name"), "args",
                                                          json_object_get(act, "args")));
        json_decref(act);
    }
}

void lz_repertoire_complete(lz_repertoire *repertoire, const lz_story *story)
{
    uint32_t own = lz_story_scenario(story, "bench");
    if (own != LZ_NONE && json_array_size(repertoire->acts) == 0) {
        borrow_acts(repertoire, story, &story->scenarios.items[own]);
    }
    for (uint32_t i = 0; i < story->scenarios.count && json_array_size(repertoire->acts) == 0;
         i++) {
        borrow_acts(repertoire, story, &story->scenarios.items[i]);
    }
    if (json_array_size(repertoire->topics) == 0) {
        follow_cast(repertoire, story);
    }
    for (size_t i = 0; i < json_array_size(repertoire->acts); i++) {
        lz_term act = {0};
        json_decref(
            lz_request_read_act(&(lz_desk){story}, json_array_get(repertoire->acts, i), &act));
        follow(repertoire, story, LZ_EVENT_ACTION,
               story->actions.items[act.head].has_performer ? lz_value_object(act.args[0])
                                                            : LZ_NONE);
    }
}

void lz_repertoire_free(lz_repertoire *repertoire)
{
    json_decref(repertoire->acts);
    json_decref(repertoire->topics);
}
