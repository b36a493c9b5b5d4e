#include "wire/event.h"

void lz_event_put(lz_words *body, const lz_event *event)
{
    uint32_t fields[] = {event->kind,
                         event->actor,
                         event->id,
                         event->status,
                         event->origin,
                         event->from,
                         (uint32_t)event->list.left};
    lz_words_append(body, fields, LZ_COUNT(fields));
    lz_words_append(body, event->list.next, event->list.left);
    lz_words_put_term(body, &event->term);
    lz_words_put_string(body, event->text != NULL ? event->text : "");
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
    event.kind = lz_read_below(&body, LZ_EVENT_KINDS);
    event.actor = lz_read(&body);
    event.id = lz_read(&body);
    event.status = lz_read(&body);
    event.origin = lz_read(&body);
    event.from = lz_read(&body);
    event.list = lz_read_slice(&body, lz_read(&body));
    event.term = lz_read_term(&body);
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
