#include "stage/backlog.h"

#include "stage/access.h"
#include "wire/describe.h"
#include "wire/reply.h"

#include <string.h>

enum {
    HALF_WORDS = 1 << 20,
    PAGE = 1000,
    TOPICS_MAX = 64
};

static void put_name(lz_words *words, const lz_story *story, const lz_names *names, uint32_t object)
{
    if (object >= story->first_spare && object < story->objects.count) {
        lz_words_put(words, object);
        lz_words_put_string(words, lz_names_get(names, story, object));
    }
}

// A spare may have another name by the time the event is asked for.
static void put_names(lz_words *words, const lz_story *story, const lz_event *event)
{
    put_name(words, story, event->names, event->actor);
    put_name(words, story, event->names, lz_value_object(event->from));
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        put_name(words, story, event->names, lz_value_object(event->term.args[i]));
    }
    const char *at = event->text;
    while (at != NULL && (at = strchr(at, '#')) != NULL) {
        put_name(words, story, event->names,
                 story->first_spare + (uint32_t)strtoul(++at, NULL, 10));
    }
}

static lz_names read_names(const lz_story *story, lz_reader *words)
{
    lz_names names = {0};
    while (words->left > 0) {
        uint32_t object = lz_read(words);
        lz_names_give(&names, story, object, lz_read_bytes(words, NULL));
    }
    return names;
}

void lz_backlog_add(lz_backlog *backlog, const lz_story *story, uint64_t seq, uint32_t tick,
                    const lz_event *event)
{
    lz_words *newer = &backlog->halves[1];
    if (story != backlog->story || seq != backlog->next) {
        backlog->story = story;
        backlog->halves[0].count = newer->count = 0;
        backlog->firsts[0] = backlog->firsts[1] = seq;
    } else if (newer->count >= HALF_WORDS - 1024) {
        lz_words spent = backlog->halves[0];
        backlog->halves[0] = *newer;
        *newer = (lz_words){spent.items, 0, spent.capacity};
        backlog->firsts[0] = backlog->firsts[1];
        backlog->firsts[1] = seq;
    }
    lz_words_append(newer, (uint32_t[]){tick, 0, 0}, 3);
    uint32_t start = newer->count;
    lz_event_put(newer, event);
    newer->items[start - 2] = newer->count - start;
    if (event->names != NULL) {
        put_names(newer, story, event);
    }
    newer->items[start - 1] = newer->count - start;
    backlog->next = seq + 1;
}

static bool are_topics(const json_t *topics)
{
    bool all = json_is_array(topics) && json_array_size(topics) <= TOPICS_MAX;
    for (size_t i = 0; all && i < json_array_size(topics); i++) {
        all = json_is_string(json_array_get(topics, i));
    }
    return all;
}

static bool is_wanted(const lz_story *story, const lz_caller *caller, const json_t *topics,
                      const lz_event *event, lz_text *topic)
{
    const char *kind = lz_event_kind_name(event->kind);
    const char *actor =
        event->actor != LZ_NONE ? lz_names_get(event->names, story, event->actor) : "";
    topic->count = 0;
    lz_text_add(topic, kind);
    lz_text_add(topic, "/");
    lz_text_add(topic, actor);
    lz_text_add(topic, "/");
    bool fits = topics == NULL;
    for (size_t i = 0; !fits && i < json_array_size(topics); i++) {
        const json_t *prefix = json_array_get(topics, i);
        fits = strncmp(lz_text_string(topic), json_string_value(prefix),
                       json_string_length(prefix)) == 0;
    }
    return fits && lz_access_sees(caller, kind, actor);
}

json_t *lz_backlog_answer(const lz_backlog *backlog, const lz_story *story, const lz_caller *caller,
                          const json_t *request)
{
    const json_t *given = json_object_get(request, "seq");
    const json_t *topics = json_object_get(request, "topics");
    if (!json_is_integer(given) || json_integer_value(given) < 0 ||
        (topics != NULL && !are_topics(topics))) {
        return lz_reply_error("bad_request",
                              "'since' needs 'seq', that of the last event seen or 0, and may "
                              "have up to %d 'topics'",
                              TOPICS_MAX);
    }
    uint64_t last = (uint64_t)json_integer_value(given);
    uint64_t first = backlog->story == story ? backlog->firsts[0] : backlog->next;
    uint64_t missed = first > last + 1 ? first - last - 1 : 0;
    last += missed;
    json_t *events = json_array();
    lz_text topic = {0};
    for (int half = 0; half < 2 && last + 1 < backlog->next; half++) {
        lz_reader words = lz_reader_over(backlog->halves[half].items, backlog->halves[half].count);
        for (uint64_t seq = backlog->firsts[half]; words.left > 0 && json_array_size(events) < PAGE;
             seq++) {
            uint32_t tick = lz_read(&words);
            uint32_t length = lz_read(&words);
            lz_reader entry = lz_read_slice(&words, lz_read(&words));
            if (seq <= last) {
                continue;
            }
            last = seq;
            lz_event event = lz_event_read(lz_read_slice(&entry, length));
            lz_names names = read_names(story, &entry);
            event.names = &names;
            if (is_wanted(story, caller, topics, &event, &topic)) {
                json_t *map = lz_describe_event(story, tick, &event);
                json_object_set_new(map, "seq", json_integer((json_int_t)seq));
                json_array_append_new(events, map);
            }
            lz_names_free(&names);
        }
    }
    LZ_FREE(&topic);
    return json_pack("{sbsosIsbsI}", "ok", true, "events", events, "seq", (json_int_t)last, "more",
                     last + 1 < backlog->next, "missed", (json_int_t)missed);
}

void lz_backlog_free(lz_backlog *backlog)
{
    LZ_FREE(&backlog->halves[0]);
    LZ_FREE(&backlog->halves[1]);
}
