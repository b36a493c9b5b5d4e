// What the player is shown of the story's events.
#include "../client.h"
#include "../readable.h"
#include "seat.h"

#include <ctype.h>
#include <string.h>

enum {
    PATIENCE_MS = 30000,
    ACTORS_FOLLOWED_MAX = 50
};

json_t *lz_seat_ask(lz_seat *seat, json_t *request)
{
    if (request == NULL) {
        lz_text_add(&seat->out, "That is not UTF-8 text.\n");
        return NULL;
    }
    lz_diags diags = {0};
    json_t *reply = lz_connection_ask(&seat->connection, request, PATIENCE_MS, &diags);
    lz_diags_format(&diags, &seat->out);
    lz_diags_free(&diags);
    if (reply != NULL && !lz_reply_is_ok(reply)) {
        lz_readable_text(&seat->out, lz_reply_message(reply));
        lz_text_add(&seat->out, "\n");
        json_decref(reply);
        return NULL;
    }
    return reply;
}

const json_t *lz_seat_find(const lz_seat *seat, const char *list, const char *name)
{
    const json_t *entries = json_object_get(seat->story, list);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        if (strcmp(lz_document_text(json_array_get(entries, i), "name"), name) == 0) {
            return json_array_get(entries, i);
        }
    }
    return NULL;
}

json_t *lz_seat_topics(const lz_seat *seat)
{
    json_t *topics = json_pack("[ssss]", "objective/", "choice/", "end", "action//");
    json_array_append_new(topics, json_sprintf("action/%s/", seat->character));
    json_array_append_new(topics, json_sprintf("belief/%s/", seat->character));
    const json_t *objects = json_object_get(seat->story, "objects");
    bool has_crowd = json_integer_value(json_object_get(seat->story, "crowd")) > 0;
    for (size_t i = 0; has_crowd && i < json_array_size(objects); i++) {
        const json_t *object = json_array_get(objects, i);
        if (json_is_true(json_object_get(object, "mind")) &&
            json_array_size(topics) < ACTORS_FOLLOWED_MAX) {
            json_array_append_new(topics,
                                  json_sprintf("action/%s/", lz_document_text(object, "name")));
            json_array_append_new(topics,
                                  json_sprintf("speech/%s/", lz_document_text(object, "name")));
        }
    }
    if (!has_crowd) {
        json_array_append_new(topics, json_string("action/"));
        json_array_append_new(topics, json_string("speech/"));
    }
    return topics;
}

static void write_name(const lz_seat *seat, const json_t *value, lz_text *out)
{
    if (!json_is_string(value)) {
        lz_readable_message(out, value);
        return;
    }
    const char *name = json_string_value(value);
    bool is_someone = json_is_true(json_object_get(lz_seat_find(seat, "objects", name), "mind"));
    for (const char *at = name; *at != '\0'; at++) {
        int letter = at == name && is_someone ? toupper((unsigned char)*at) : *at;
        LZ_PUSH(out, (char)(letter == '_' ? ' ' : letter));
    }
}

// The position of the parameter that the text starts with in braces, or LZ_NONE.
static uint32_t parameter_at(const json_t *action, const char *text)
{
    const json_t *names = json_object_get(action, "parameters");
    for (uint32_t i = 0; text[0] == '{' && i < json_array_size(names); i++) {
        const json_t *name = json_array_get(names, i);
        if (strncmp(text + 1, json_string_value(name), json_string_length(name)) == 0 &&
            text[1 + json_string_length(name)] == '}') {
            return i;
        }
    }
    return LZ_NONE;
}

static void write_act(const lz_seat *seat, const json_t *event, lz_text *out)
{
    const json_t *action = lz_seat_find(seat, "actions", lz_document_text(event, "name"));
    const char *text = lz_document_text(action, "text");
    if (text[0] == '\0') {
        lz_readable_call(out, event);
    }
    for (; *text != '\0'; text++) {
        uint32_t parameter = parameter_at(action, text);
        if (parameter != LZ_NONE) {
            write_name(seat, json_array_get(json_object_get(event, "args"), parameter), out);
            text += strcspn(text, "}");
        } else {
            LZ_PUSH(out, *text);
        }
    }
}

static void tell_action(lz_seat *seat, const json_t *event, lz_text *out)
{
    const char *status = lz_document_text(event, "status");
    const char *reason = lz_document_text(event, "reason");
    bool has_started = strcmp(status, "started") == 0;
    bool is_own = strcmp(lz_document_text(event, "actor"), seat->character) == 0;
    if (!has_started && json_integer_value(json_object_get(event, "id")) == seat->awaited) {
        seat->awaited = 0;
    }
    if (has_started && reason[0] == '\0') {
        write_act(seat, event, out);
        lz_text_add(out, ".");
    } else if (!has_started && is_own) {
        lz_readable_call(out, event);
        lz_text_printf(out, " %s%s%s.", status, reason[0] != '\0' ? ": " : "", reason);
    }
}

static void tell(lz_seat *seat, const json_t *event, lz_text *out)
{
    const char *kind = lz_document_text(event, "kind");
    if (strcmp(kind, "action") == 0) {
        tell_action(seat, event, out);
    } else if (strcmp(kind, "speech") == 0) {
        write_name(seat, json_object_get(event, "actor"), out);
        lz_text_printf(out, ": \"%s\"", lz_document_text(event, "text"));
    } else if (strcmp(kind, "belief") == 0 && json_is_true(json_object_get(event, "holds"))) {
        lz_text_printf(out, "You learn %s.", lz_document_text(event, "fact"));
    } else if (strcmp(kind, "objective") == 0 &&
               strcmp(lz_document_text(event, "status"), "started") == 0) {
        lz_text_add(out, "Objective: ");
        lz_readable_call(out, event);
    } else if (strcmp(kind, "choice") == 0) {
        lz_readable_call(out, event);
        lz_text_printf(out, " waits for its turn: /choose %lld",
                       json_integer_value(json_object_get(event, "id")));
    } else if (strcmp(kind, "ending") == 0) {
        lz_text_printf(out, "The story reaches the ending '%s'.", lz_document_text(event, "name"));
    } else if (strcmp(kind, "end") == 0) {
        lz_text_add(out, "The end.");
        seat->is_over = true;
    }
}

void lz_seat_show(lz_seat *seat, const json_t *event)
{
    json_int_t seq = json_integer_value(json_object_get(event, "seq"));
    if (seq <= seat->seq) {
        return;
    }
    seat->seq = seq;
    lz_text line = {0};
    tell(seat, event, &line);
    if (line.count > 0) {
        json_int_t tick = json_integer_value(json_object_get(event, "tick"));
        lz_text_printf(&seat->out, "%6lld.%llds  ", tick / seat->rate,
                       tick % seat->rate * 10 / seat->rate);
        lz_readable_text(&seat->out, lz_text_string(&line));
        lz_text_add(&seat->out, "\n");
    }
    LZ_FREE(&line);
}
