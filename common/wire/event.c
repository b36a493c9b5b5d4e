#include "wire/event.h"

#include <string.h>

enum {
    FIELDS = 7
};

// Every event of a crowd passes here and through `lz_event_read` several times.
void lz_event_put(lz_words *body, const lz_event *event)
{
    size_t length = event->text != NULL ? strlen(event->text) : 0;
    LZ_RESERVE(body, body->count + FIELDS + event->list.left + LZ_TERM_WORDS + 2 + length / 4);
    uint32_t *next = body->items + body->count;
    *next++ = event->kind;
    *next++ = event->actor;
    *next++ = event->id;
    *next++ = event->status;
    *next++ = event->origin;
    *next++ = event->from;
    *next++ = (uint32_t)event->list.left;
    for (size_t i = 0; i < event->list.left; i++) {
        *next++ = event->list.next[i];
    }
    memcpy(next, &event->term, sizeof event->term);
    next += LZ_TERM_WORDS;
    *next++ = (uint32_t)length; // The rest is as `lz_words_put_bytes` writes it.
    next[length / 4] = 0;
    if (length > 0) {
        memcpy(next, event->text, length);
    }
    body->count = (uint32_t)(next + length / 4 + 1 - body->items);
}

void lz_event_send(lz_outbox *outbox, uint32_t sender, const lz_event *event)
{
    lz_event_put(lz_mail_begin(outbox, LZ_MAIL_EVENT, LZ_NONE, sender), event);
    lz_mail_end(outbox);
}

lz_event lz_event_read(lz_reader body)
{
    lz_event event;
    event.names = NULL;
    uint32_t fields[FIELDS];
    lz_read_record(&body, fields, sizeof fields);
    event.kind = fields[0] < LZ_EVENT_KINDS ? fields[0] : lz_read_fail(&body);
    event.actor = fields[1];
    event.id = fields[2];
    event.status = fields[3];
    event.origin = fields[4];
    event.from = fields[5];
    event.list = lz_read_slice(&body, fields[6]);
    lz_read_record(&body, &event.term, sizeof event.term);
    event.text = lz_read_bytes(&body, NULL);
    return event;
}

void lz_event_warn(lz_outbox *outbox, uint32_t character, const char *format, ...)
{
    lz_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    lz_text_vprintf(&text, format, arguments);
    va_end(arguments);
    lz_event_send(
        outbox, character,
        &(lz_event){.kind = LZ_EVENT_WARNING, .actor = character, .text = lz_text_string(&text)});
    LZ_FREE(&text);
}

void lz_event_say(lz_outbox *outbox, uint32_t character, const char *line)
{
    lz_event_send(outbox, character,
                  &(lz_event){.kind = LZ_EVENT_SPEECH, .actor = character, .text = line});
}

const char *lz_event_kind_name(lz_event_kind kind)
{
    static const char *const names[LZ_EVENT_KINDS] = {
        "action",  "decision", "fact",     "belief",   "objective", "choice", "intention", "speech",
        "warning", "ending",   "scenario", "end",      "plot",      "threat", "repair",    "move",
        "percept", "feeling",  "thought",  "question", "load",      "order",  "character"};
    return names[kind];
}

const char *lz_decider_name(lz_decider_kind decider)
{
    static const char *const names[LZ_DECIDER_KINDS] = {
        "client", "routine", "emotion",   "switch", "handler",  "reflex",
        "memory", "script",  "supertask", "want",   "directive"};
    return names[decider];
}
