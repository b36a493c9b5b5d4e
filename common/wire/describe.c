#include "wire/describe.h"

#include "story/writing.h"
#include "wire/counsel.h"
#include "wire/direction.h"
#include "wire/game.h"
#include "wire/terrain.h"

#include <string.h>

static json_t *describe_value(const lz_story *story, lz_value value)
{
    uint32_t object = lz_value_object(value);
    int32_t number = lz_value_number(value);
    if (!lz_value_is_number(value)) {
        return object != LZ_NONE ? json_string(lz_symbols_name(&story->object_names, object))
                                 : json_null();
    }
    return number % LZ_NUMBER_ONE == 0 ? json_integer(number / LZ_NUMBER_ONE)
                                       : json_real((double)number / LZ_NUMBER_ONE);
}

static void set_text(json_t *map, const char *key, const char *text)
{
    if (text != NULL && text[0] != '\0') {
        json_object_set_new(map, key, json_string(text));
    }
}

void lz_describe_call(json_t *map, const lz_story *story, const lz_signature *signature,
                      const lz_term *call)
{
    json_t *args = json_array();
    for (uint32_t i = 0; i < signature->arity; i++) {
        json_array_append_new(args, describe_value(story, call->args[i]));
    }
    set_text(map, "name", signature->name);
    json_object_set_new(map, "args", args);
}

static void describe_action(json_t *map, const lz_story *story, const lz_event *event)
{
    json_object_set_new(map, "id", json_integer(event->id));
    lz_describe_call(map, story, &story->actions.items[event->term.head].signature, &event->term);
}

static void describe_fact(json_t *map, const lz_story *story, const lz_term *fact)
{
    lz_text text = {0};
    lz_write_fact(&text, story, fact);
    set_text(map, "fact", lz_text_string(&text));
    LZ_FREE(&text);
}

void lz_describe_belief(json_t *map, const lz_story *story, const lz_term *fact, lz_origin origin,
                        lz_value from)
{
    static const char *const origins[] = {"story", "self",    "seen",   "told",
                                          "event", "failure", "assumed"};
    describe_fact(map, story, fact);
    set_text(map, "source", origins[origin]);
    if (from != LZ_NOTHING) {
        json_object_set_new(map, "from", describe_value(story, from));
    }
}

static void describe_decision(json_t *map, const lz_story *story, const lz_event *event)
{
    json_t *chosen = json_array();
    for (lz_reader goals = event->list; goals.left > 0;) {
        json_array_append_new(chosen,
                              json_string(story->goals.items[lz_read(&goals)].signature.name));
    }
    json_t *reasons = json_array();
    for (const char *line = event->text; *line != '\0';) {
        size_t length = strcspn(line, "\n");
        json_array_append_new(reasons, json_stringn(line, length));
        line += length + (line[length] == '\n');
    }
    set_text(map, "decider", lz_decider_name(event->status));
    json_object_set_new(map, "chosen", chosen);
    json_object_set_new(map, "reasons", reasons);
}

static void describe_speech(json_t *map, const lz_dialogue *dialogue, const char *text)
{
    lz_utterance line = lz_dialogue_recognize(dialogue, text);
    json_t *args = json_array();
    for (uint32_t i = 0; i < line.count; i++) {
        json_array_append_new(args, json_stringn(line.args[i].text, line.args[i].length));
    }
    json_object_set_new(map, "text", json_string(text));
    set_text(map, "line", line.id);
    json_object_set_new(map, "args", args);
    if (dialogue->table == NULL) {
        return;
    }
    const lz_symbols *languages = &dialogue->translations.languages;
    json_t *translations = json_object();
    lz_text translated = {0};
    for (uint32_t i = 0; i < lz_symbols_count(languages); i++) {
        translated.count = 0;
        lz_dialogue_translate(dialogue, &line, i, &translated);
        set_text(translations, lz_symbols_name(languages, i), lz_text_string(&translated));
    }
    LZ_FREE(&translated);
    json_object_set_new(map, "translations", translations);
}

static void describe_question(json_t *map, const lz_story *story, const lz_event *event)
{
    static const char *const causes[] = {"first", "succeeded", "failed", "again", "late"};
    json_object_set_new(map, "id", json_integer(event->id));
    set_text(map, "cause", causes[event->status]);
    json_object_set_new(map, "deadline", json_integer(event->list.next[0]));
    if (event->status == LZ_ASKED_SUCCEEDED || event->status == LZ_ASKED_FAILED) {
        lz_describe_call(map, story, &story->goals.items[event->term.head].signature, &event->term);
    }
}

static void describe_order(json_t *map, const lz_story *story, const lz_event *event)
{
    static const char *const statuses[] = {"started", "rerouted", "cancelled", "withdrawn"};
    lz_reader list = event->list;
    describe_action(map, story, event);
    json_object_set_new(map, "ms", json_integer(lz_read(&list)));
    if (event->from != LZ_NOTHING) {
        json_t *route = json_array();
        while (list.left > 0) {
            json_t *door = describe_value(story, lz_read(&list));
            json_t *place = describe_value(story, lz_read(&list));
            json_array_append_new(route, json_pack("{soso}", "door", door, "place", place));
        }
        json_object_set_new(map, "to", describe_value(story, event->from));
        json_object_set_new(map, "route", route);
    }
    set_text(map, "status", statuses[event->status]);
}

json_t *lz_describe_event(const lz_story *story, uint32_t tick, const lz_event *event)
{
    json_t *map =
        json_pack("{sIss}", "tick", (json_int_t)tick, "kind", lz_event_kind_name(event->kind));
    if (event->actor != LZ_NONE) {
        set_text(map, "actor", lz_symbols_name(&story->object_names, event->actor));
    }
    switch (event->kind) {
    case LZ_EVENT_ACTION:
    case LZ_EVENT_OBJECTIVE:
        describe_action(map, story, event);
        set_text(map, "status", lz_status_name(event->status));
        set_text(map, event->kind == LZ_EVENT_ACTION ? "reason" : "goal", event->text);
        break;
    case LZ_EVENT_CHOICE:
        describe_action(map, story, event);
        break;
    case LZ_EVENT_INTENTION:
        set_text(map, "decider", lz_decider_name(event->id));
        lz_describe_call(map, story, &story->goals.items[event->term.head].signature, &event->term);
        set_text(map, "status", lz_status_name(event->status));
        break;
    case LZ_EVENT_DECISION:
        describe_decision(map, story, event);
        break;
    case LZ_EVENT_FACT:
        describe_fact(map, story, &event->term);
        json_object_set_new(map, "holds", json_boolean(event->status));
        break;
    case LZ_EVENT_BELIEF:
        lz_describe_belief(map, story, &event->term, event->origin, event->from);
        json_object_set_new(map, "holds", json_boolean(event->status));
        break;
    case LZ_EVENT_PLOT:
    case LZ_EVENT_THREAT:
    case LZ_EVENT_REPAIR:
        lz_direction_describe(map, story, event);
        break;
    case LZ_EVENT_MOVE:
    case LZ_EVENT_PERCEPT:
        lz_describe_terrain_event(map, story, event);
        break;
    case LZ_EVENT_FEELING:
        json_object_set_new(map, "emotion", describe_value(story, event->term.args[1]));
        json_object_set_new(map, "intensity", describe_value(story, event->term.args[2]));
        set_text(map, "cause", event->text);
        break;
    case LZ_EVENT_THOUGHT:
        set_text(map, "decider", lz_decider_name(event->id));
        set_text(map, "text", event->text);
        break;
    case LZ_EVENT_SPEECH:
        describe_speech(map, &story->dialogue, event->text);
        break;
    case LZ_EVENT_QUESTION:
        describe_question(map, story, event);
        break;
    case LZ_EVENT_LOAD:
        json_object_set_new(map, "exact", json_boolean(event->status));
        json_object_set_new(map, "reload", json_boolean(event->id));
        set_text(map, "report", event->text);
        break;
    case LZ_EVENT_ORDER:
        describe_order(map, story, event);
        break;
    case LZ_EVENT_CHARACTER:
        set_text(map, "status", lz_cast_change_name(event->status));
        set_text(map, "role", story->kinds.items[story->objects.items[event->actor].kind].name);
        break;
    case LZ_EVENT_ENDING:
        set_text(map, "name", story->general_rules.items[event->id].ending);
        break;
    case LZ_EVENT_SCENARIO:
        set_text(map, "name", story->scenarios.items[event->id].name);
        set_text(map, "status", lz_status_name(event->status));
        set_text(map, "reason", event->text);
        break;
    default:
        set_text(map, event->kind == LZ_EVENT_END ? "hash" : "message", event->text);
        break;
    }
    lz_names_fill(event->names, map);
    return map;
}
