#include "stage/requests/reading.h"

#include "base/suggest.h"

#include <string.h>

enum {
    QUOTED_MAX = 100
};

int lz_quoted_length(const char *text)
{
    return (int)lz_utf8_clip(text, strlen(text), QUOTED_MAX);
}

json_t *lz_request_look_up(const json_t *name, const lz_symbols *names, const char *noun,
                           uint32_t *index)
{
    if (!json_is_string(name)) {
        return lz_reply_error("bad_request", "expected the name of the %s, as a string", noun);
    }
    const char *text = json_string_value(name);
    *index = lz_symbols_find(names, text, strlen(text));
    if (*index != LZ_NONE) {
        return NULL;
    }
    // A search through a whole crowd's names would hold up the tick.
    const char *near =
        lz_symbols_count(names) <= 1000 ? lz_suggest(names, text, strlen(text)) : NULL;
    return lz_reply_error("unknown_name", "the story has no %s '%.*s'%s%s%s", noun,
                          lz_quoted_length(text), text, near != NULL ? "; did you mean '" : "",
                          near != NULL ? near : "", near != NULL ? "'?" : "");
}

json_t *lz_request_object(const lz_desk *desk, const json_t *given, uint32_t kind, uint32_t *object)
{
    const lz_story *story = desk->story;
    const char *noun = story->kinds.items[kind].name;
    *object = json_is_string(given)
                  ? lz_names_find(lz_stage_names(desk->stage), story, json_string_value(given),
                                  json_string_length(given))
                  : LZ_NONE;
    if (*object == LZ_NONE) {
        json_t *error = lz_request_look_up(given, &story->object_names, noun, object);
        return error != NULL ? error
                             : lz_reply_error("unknown_name",
                                              "a spare goes by the name that 'spawn' gave it");
    }
    return lz_story_is_a(story, lz_object_value(*object), kind)
               ? NULL
               : lz_reply_error("bad_request", "'%s' is not of kind '%s'", json_string_value(given),
                                noun);
}

json_t *lz_request_refuse_absent(const lz_desk *desk, uint32_t object)
{
    return (lz_stage_standing(desk->stage, object) & LZ_ABSENT) == 0
               ? NULL
               : lz_reply_error("absent", "'%s' is not in the story now; 'spawn' brings it in",
                                lz_names_get(lz_stage_names(desk->stage), desk->story, object));
}

json_t *lz_request_refuse_built_in(const lz_desk *desk, const char *what)
{
    return desk->story->external ? NULL
                                 : lz_reply_error("not_external",
                                                  "%s is for a world that the game owns; put "
                                                  "'world: external' in the cluster file",
                                                  what);
}

json_t *lz_request_value(const lz_desk *desk, const json_t *given, uint32_t kind, lz_value *value)
{
    if (kind == LZ_KIND_NUMBER) {
        double thousandths = json_number_value(given) * LZ_NUMBER_ONE;
        if (!json_is_number(given) || thousandths > LZ_NUMBER_MAX || thousandths < -LZ_NUMBER_MAX) {
            return lz_reply_error("bad_request", "expected a number from -1000000 to 1000000");
        }
        *value = lz_number_value((int64_t)(thousandths + (thousandths < 0 ? -0.5 : 0.5)));
        return NULL;
    }
    uint32_t object = 0;
    json_t *error = lz_request_object(desk, given, kind, &object);
    *value = lz_object_value(object);
    return error != NULL ? error : lz_request_refuse_absent(desk, object);
}

json_t *lz_request_character(const lz_desk *desk, const json_t *request, uint32_t *character)
{
    const json_t *name = json_object_get(request, "character");
    json_t *error = lz_request_object(desk, name, LZ_KIND_CHARACTER, character);
    if (error == NULL && lz_story_role(desk->story, *character) == NULL) {
        return lz_reply_error("bad_request", "'%s' has no mind", json_string_value(name));
    }
    return error != NULL ? error : lz_request_refuse_absent(desk, *character);
}

json_t *lz_request_word(const json_t *request, const char *key, const char *const *words,
                        uint32_t *index)
{
    const char *given = json_string_value(json_object_get(request, key));
    lz_text known = {0};
    for (*index = 0; words[*index] != NULL; (*index)++) {
        if (given != NULL && strcmp(given, words[*index]) == 0) {
            return NULL;
        }
    }
    for (uint32_t i = 0; words[i] != NULL; i++) {
        lz_text_printf(&known, "%s'%s'",
                       i == 0                 ? ""
                       : words[i + 1] != NULL ? ", "
                                              : " or ",
                       words[i]);
    }
    json_t *error = lz_reply_error("bad_request", "'%s' must be %s", key, lz_text_string(&known));
    LZ_FREE(&known);
    return error;
}

json_t *lz_request_list(const json_t *request, const char *key, const char *items, size_t most)
{
    const json_t *list = json_object_get(request, key);
    return json_is_array(list) && json_array_size(list) <= most
               ? NULL
               : lz_reply_error("bad_request", "'%s' must be a list of up to %zu %s", key, most,
                                items);
}
