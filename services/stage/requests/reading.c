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

json_t *lz_request_value(const lz_story *story, const json_t *given, uint32_t kind, lz_value *value)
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
    json_t *error =
        lz_request_look_up(given, &story->object_names, story->kinds.items[kind].name, &object);
    *value = lz_object_value(object);
    if (error == NULL && !lz_story_is_a(story, *value, kind)) {
        return lz_reply_error("bad_request", "'%s' is not of kind '%s'", json_string_value(given),
                              story->kinds.items[kind].name);
    }
    return error;
}

json_t *lz_request_character(const lz_desk *desk, const json_t *request, uint32_t *character)
{
    const lz_story *story = desk->story;
    const json_t *name = json_object_get(request, "character");
    json_t *error = lz_request_look_up(name, &story->object_names, "character", character);
    if (error == NULL && lz_story_role(story, *character) == NULL) {
        return lz_reply_error("bad_request", "'%s' has no mind", json_string_value(name));
    }
    return error;
}
