#include "stage/ledger.h"

#include "wire/describe.h"
#include "wire/game.h"

#include <stdio.h>
#include <string.h>

enum {
    STEP_EVENTS_MAX = 100000, // A step that has gathered so many ends with that tick.
    KEY_BYTES = 12,
};

_Static_assert(LZ_EVENT_KINDS <= 64, "a set of kinds of event is one word");

// Whether the topic starts with the prefix as far as both go. Advances `*prefix` past that.
static bool agrees(const char **prefix, const char *part)
{
    for (; **prefix != '\0' && *part != '\0'; (*prefix)++, part++) {
        if (**prefix != *part) {
            return false;
        }
    }
    return true;
}

// With NULL for the actor, whether it is wanted for any.
static bool is_wanted(const json_t *topics, lz_event_kind kind, const char *actor)
{
    for (size_t i = 0; i < json_array_size(topics); i++) {
        const char *prefix = json_string_value(json_array_get(topics, i));
        if (prefix != NULL && agrees(&prefix, lz_event_kind_name(kind)) && agrees(&prefix, "/") &&
            (actor == NULL ||
             (agrees(&prefix, actor) && agrees(&prefix, "/") && *prefix == '\0'))) {
            return true;
        }
    }
    return false;
}

static void find_kinds(lz_ledger *ledger)
{
    ledger->kinds = 0;
    for (lz_event_kind kind = 0; kind < LZ_EVENT_KINDS; kind++) {
        ledger->kinds |= (uint64_t)is_wanted(ledger->parts[LZ_LEDGER_TOPICS], kind, NULL) << kind;
    }
}

void lz_ledger_begin_step(lz_ledger *ledger, uint32_t until, json_t *topics, json_t *replies)
{
    json_decref(ledger->parts[LZ_LEDGER_TOPICS]);
    json_decref(ledger->parts[LZ_LEDGER_REPLY]);
    ledger->step++;
    ledger->until = until;
    ledger->holds_clock = true;
    ledger->parts[LZ_LEDGER_TOPICS] = topics;
    ledger->parts[LZ_LEDGER_REPLY] =
        json_pack("{sbsIsIsos[]s[]s[]s[]}", "ok", true, "step", (json_int_t)ledger->step, "tick",
                  (json_int_t)until, "replies", replies, "acts", "cancels", "routes", "events");
    find_kinds(ledger);
}

// Each of these takes ownership of `value`. NULL removes the entry.
static void enter(lz_ledger *ledger, lz_ledger_part part, uint32_t number, json_t *value)
{
    char key[KEY_BYTES];
    if (value == NULL && json_object_size(ledger->parts[part]) == 0) {
        return;
    }
    snprintf(key, sizeof key, "%u", number);
    if (value == NULL) {
        json_object_del(ledger->parts[part], key);
        return;
    }
    ledger->parts[part] = ledger->parts[part] != NULL ? ledger->parts[part] : json_object();
    json_object_set_new(ledger->parts[part], key, value);
}

static void add_to_reply(lz_ledger *ledger, uint32_t tick, const char *list, json_t *value)
{
    if (tick < ledger->until) {
        json_array_append(json_object_get(ledger->parts[LZ_LEDGER_REPLY], list), value);
    }
    json_decref(value);
}

// An entry is replaced and never changed, as a reply may share it.
static void note_order(lz_ledger *ledger, const lz_story *story, uint32_t tick,
                       const lz_event *event)
{
    json_t *act = lz_describe_event(story, tick, event);
    json_object_del(act, "tick");
    json_object_del(act, "kind");
    json_object_del(act, "status");
    if (event->status == LZ_ORDER_STARTED) {
        add_to_reply(ledger, tick, "acts", json_incref(act));
    } else if (event->status == LZ_ORDER_REROUTED) {
        add_to_reply(ledger, tick, "routes",
                     json_pack("{sIsO}", "id", (json_int_t)event->id, "route",
                               json_object_get(act, "route")));
    } else {
        add_to_reply(ledger, tick, "cancels", json_integer(event->id));
        json_object_set_new(act, "cancelled", json_true());
    }
    enter(ledger, LZ_LEDGER_ACTS, event->id, act);
    if (event->status == LZ_ORDER_WITHDRAWN) {
        enter(ledger, LZ_LEDGER_ACTS, event->id, NULL);
    }
}

static void gather(lz_ledger *ledger, const lz_story *story, uint32_t tick, const lz_event *event)
{
    const char *actor =
        event->actor != LZ_NONE ? lz_names_get(event->names, story, event->actor) : "";
    json_t *reply = ledger->parts[LZ_LEDGER_REPLY];
    if (is_wanted(ledger->parts[LZ_LEDGER_TOPICS], event->kind, actor)) {
        add_to_reply(ledger, tick, "events", lz_describe_event(story, tick, event));
    }
    if (json_array_size(json_object_get(reply, "events")) >= STEP_EVENTS_MAX) {
        ledger->until = tick + 1;
    }
}

void lz_ledger_note(lz_ledger *ledger, const lz_story *story, uint32_t tick, const lz_event *event)
{
    if (event->kind == LZ_EVENT_ORDER) {
        note_order(ledger, story, tick, event);
    } else if (event->kind == LZ_EVENT_ACTION) {
        enter(ledger, LZ_LEDGER_CHOICES, event->id, NULL);
        enter(ledger, LZ_LEDGER_ACTS, event->id, NULL);
    } else if (event->kind == LZ_EVENT_CHOICE) {
        enter(ledger, LZ_LEDGER_CHOICES, event->id, lz_describe_event(story, tick, event));
    } else if (event->kind == LZ_EVENT_OBJECTIVE) {
        enter(ledger, LZ_LEDGER_OBJECTIVES, event->actor,
              event->status == LZ_STARTED ? lz_describe_event(story, tick, event) : NULL);
    } else if (event->kind == LZ_EVENT_CHARACTER && event->status == LZ_CAST_REMOVED) {
        enter(ledger, LZ_LEDGER_OBJECTIVES, event->actor, NULL);
    }
    if (tick < ledger->until && (ledger->kinds >> event->kind & 1) != 0) {
        gather(ledger, story, tick, event);
    }
}

json_t *lz_ledger_list(const lz_ledger *ledger, lz_ledger_part part)
{
    json_t *map = ledger->parts[part];
    json_t *list = json_array();
    for (void *at = json_object_iter(map); at != NULL; at = json_object_iter_next(map, at)) {
        json_array_append(list, json_object_iter_value(at));
    }
    return list;
}

void lz_ledger_snapshot(const lz_ledger *ledger, lz_words *words)
{
    lz_words_append(
        words,
        (uint32_t[]){ledger->step, ledger->until, ledger->holds_clock, ledger->author_has_turns},
        4);
    for (int part = 0; part < LZ_LEDGER_PARTS; part++) {
        char *text =
            ledger->parts[part] != NULL ? json_dumps(ledger->parts[part], JSON_COMPACT) : NULL;
        lz_words_put_string(words, text != NULL ? text : "");
        free(text);
    }
}

void lz_ledger_restore(lz_ledger *ledger, lz_reader *reader)
{
    lz_ledger_free(ledger);
    ledger->step = lz_read(reader);
    ledger->until = lz_read(reader);
    ledger->holds_clock = lz_read(reader) != 0;
    ledger->author_has_turns = lz_read(reader) != 0;
    for (int part = 0; part < LZ_LEDGER_PARTS; part++) {
        const char *text = lz_read_bytes(reader, NULL);
        ledger->parts[part] = text[0] != '\0' ? json_loads(text, 0, NULL) : NULL;
        reader->failed |= text[0] != '\0' && ledger->parts[part] == NULL;
    }
    find_kinds(ledger);
}

void lz_ledger_free(lz_ledger *ledger)
{
    for (int part = 0; part < LZ_LEDGER_PARTS; part++) {
        json_decref(ledger->parts[part]);
    }
    *ledger = (lz_ledger){0};
}
