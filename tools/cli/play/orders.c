// What the player can type: the story's actions, and commands that start with a slash.
#include "../client.h"
#include "../readable.h"
#include "seat.h"

#include <string.h>

// `go(yard)` and `go yard` are the same.
static json_t *split(const char *line)
{
    static const char gaps[] = " \t\r\n(),";
    json_t *words = json_array();
    for (line += strspn(line, gaps); *line != '\0'; line += strspn(line, gaps)) {
        size_t length = strcspn(line, gaps);
        json_t *word = json_stringn(line, length);
        json_array_append_new(words, word != NULL ? word : json_string("?"));
        line += length;
    }
    return words;
}

static const char *word_at(const json_t *words, size_t index)
{
    const char *word = json_string_value(json_array_get(words, index));
    return word != NULL ? word : "";
}

static bool is_a(const lz_seat *seat, const json_t *object, const char *wanted)
{
    const json_t *parents = json_object_get(seat->story, "kinds");
    const char *kind = lz_document_text(object, "kind");
    while (kind[0] != '\0' && strcmp(kind, wanted) != 0) {
        kind = lz_document_text(parents, kind);
    }
    return kind[0] != '\0';
}

static bool can_perform(const lz_seat *seat, const json_t *action)
{
    return json_is_true(json_object_get(action, "performer")) &&
           is_a(seat, lz_seat_find(seat, "objects", seat->character),
                word_at(json_object_get(action, "args"), 0));
}

static void write_usage(lz_seat *seat, const json_t *action)
{
    const json_t *kinds = json_object_get(action, "args");
    lz_text_printf(&seat->out, "  %s", lz_document_text(action, "name"));
    for (size_t i = 1; i < json_array_size(kinds); i++) {
        lz_text_printf(&seat->out, " <%s>", word_at(kinds, i));
    }
    lz_text_add(&seat->out, "\n");
}

static void act(lz_seat *seat, const json_t *words)
{
    const json_t *action = lz_seat_find(seat, "actions", word_at(words, 0));
    if (action != NULL && !can_perform(seat, action)) {
        lz_text_printf(&seat->out, "%s cannot do that; /help lists what can be done.\n",
                       seat->character);
        return;
    }
    if (action != NULL &&
        json_array_size(words) != json_array_size(json_object_get(action, "args"))) {
        lz_text_add(&seat->out, "Write it as:");
        write_usage(seat, action);
        return;
    }
    json_t *args = json_pack("[s]", seat->character);
    for (size_t i = 1; i < json_array_size(words); i++) {
        json_array_append_new(args, lz_client_value(word_at(words, i)));
    }
    json_t *reply = lz_seat_ask(
        seat, json_pack("{ssssso}", "type", "do", "action", word_at(words, 0), "args", args));
    seat->awaited = json_integer_value(json_object_get(reply, "id"));
    json_decref(reply);
}

static void look(lz_seat *seat, const char *word)
{
    json_t *reply =
        lz_seat_ask(seat, json_pack("{ssss}", "type", "beliefs", "character", seat->character));
    const json_t *beliefs = json_object_get(reply, "beliefs");
    uint32_t before = seat->out.count;
    for (size_t i = 0; i < json_array_size(beliefs); i++) {
        const char *fact = lz_document_text(json_array_get(beliefs, i), "fact");
        if (strstr(fact, word) != NULL) {
            lz_text_printf(&seat->out, "  %s\n", fact);
        }
    }
    lz_text_add(&seat->out, seat->out.count == before ? "You know nothing of that.\n" : "");
    json_decref(reply);
}

static void choose(lz_seat *seat, const char *word)
{
    json_decref(
        lz_seat_ask(seat, json_pack("{ssso}", "type", "choose", "id", lz_client_value(word))));
}

static void autoplay(lz_seat *seat, const char *word)
{
    json_decref(lz_seat_ask(seat, json_pack("{sssssb}", "type", "autoplay", "character",
                                            seat->character, "on", strcmp(word, "off") != 0)));
}

static void pause_story(lz_seat *seat, const char *word)
{
    (void)word;
    json_decref(lz_seat_ask(seat, json_pack("{ss}", "type", "pause")));
}

static void resume_story(lz_seat *seat, const char *word)
{
    (void)word;
    json_decref(lz_seat_ask(seat, json_pack("{ss}", "type", "resume")));
}

static void set_speed(lz_seat *seat, const char *word)
{
    json_decref(
        lz_seat_ask(seat, json_pack("{ssso}", "type", "speed", "times", lz_client_value(word))));
}

static void quit(lz_seat *seat, const char *word)
{
    (void)word;
    seat->is_over = true;
}

static void help(lz_seat *seat, const char *word);

static const struct {
    const char *name;
    const char *operand;
    const char *summary;
    void (*run)(lz_seat *seat, const char *word);
} commands[] = {
    {"/look", "[WORD]", "what you believe, or believe about that", look},
    {"/choose", "ID", "let that waiting act go next", choose},
    {"/autoplay", "[off]", "follow your objectives by themselves", autoplay},
    {"/pause", "", "stop the clock", pause_story},
    {"/resume", "", "start it again", resume_story},
    {"/speed", "TIMES", "run it faster or slower", set_speed},
    {"/help", "", "this list", help},
    {"/quit", "", "leave", quit},
};

static void help(lz_seat *seat, const char *word)
{
    (void)word;
    const json_t *actions = json_object_get(seat->story, "actions");
    for (size_t i = 0; i < json_array_size(actions); i++) {
        if (can_perform(seat, json_array_get(actions, i))) {
            write_usage(seat, json_array_get(actions, i));
        }
    }
    for (size_t i = 0; i < LZ_COUNT(commands); i++) {
        lz_text_printf(&seat->out, "  %-9s %-7s %s\n", commands[i].name, commands[i].operand,
                       commands[i].summary);
    }
}

void lz_seat_obey(lz_seat *seat, const char *line)
{
    json_t *words = split(line);
    const char *first = word_at(words, 0);
    bool is_action = lz_seat_find(seat, "actions", first) != NULL;
    size_t command = 0;
    while (command < LZ_COUNT(commands) &&
           strcmp(first, commands[command].name + (first[0] != '/')) != 0) {
        command++;
    }
    if (!is_action && command < LZ_COUNT(commands)) {
        commands[command].run(seat, word_at(words, 1));
    } else if (first[0] == '/') {
        lz_text_add(&seat->out, "There is no such command; /help lists them.\n");
    } else if (first[0] != '\0') {
        act(seat, words);
    }
    json_decref(words);
}

json_t *lz_seat_suggest(const lz_seat *seat, const char *line)
{
    json_t *words = split(line);
    json_t *offered = json_array();
    size_t position = json_array_size(words);
    const json_t *action = lz_seat_find(seat, "actions", word_at(words, 0));
    const char *kind = strcmp(word_at(words, 0), "/look") == 0
                           ? "thing"
                           : word_at(json_object_get(action, "args"), position);
    const json_t *entries = json_object_get(seat->story, position == 0 ? "actions" : "objects");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (position == 0 ? can_perform(seat, entry) : is_a(seat, entry, kind)) {
            json_array_append(offered, json_object_get(entry, "name"));
        }
    }
    for (size_t i = 0; position == 0 && i < LZ_COUNT(commands); i++) {
        json_array_append_new(offered, json_string(commands[i].name));
    }
    json_decref(words);
    return offered;
}
