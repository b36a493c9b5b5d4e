#include "wire/names.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "story/assertion.h"

#include <string.h>

static const char *given_to(const lz_names *names, uint64_t spare)
{
    return names != NULL && spare < names->given.count ? names->given.items[spare] : NULL;
}

void lz_names_give(lz_names *names, const lz_story *story, uint32_t object, const char *name)
{
    uint32_t spare = object - story->first_spare;
    if (spare >= names->given.count) {
        LZ_RESIZE(&names->given, spare + 1);
    }
    char **given = &names->given.items[spare];
    if (*given != NULL) {
        lz_table_remove(&names->by_hash, lz_hash_bytes(*given, strlen(*given)));
        free(*given);
    }
    *given = name != NULL ? lz_copy_string(name) : NULL;
    if (name != NULL) {
        lz_table_put(&names->by_hash, lz_hash_bytes(name, strlen(name)), spare);
    }
}

uint32_t lz_names_find(const lz_names *names, const lz_story *story, const char *name,
                       size_t length)
{
    uint32_t object = lz_symbols_find(&story->object_names, name, length);
    if (object != LZ_NONE || names == NULL) {
        return object < story->first_spare ? object : LZ_NONE;
    }
    uint32_t spare = lz_table_get(&names->by_hash, lz_hash_bytes(name, length));
    const char *given = given_to(names, spare);
    return given != NULL && strlen(given) == length && memcmp(given, name, length) == 0
               ? story->first_spare + spare
               : LZ_NONE;
}

const char *lz_names_get(const lz_names *names, const lz_story *story, uint32_t object)
{
    const char *given =
        object >= story->first_spare ? given_to(names, object - story->first_spare) : NULL;
    return given != NULL ? given : lz_symbols_name(&story->object_names, object);
}

// Narration gives a character's name a capital, and spaces for `_`.
static void add_name(lz_text *out, const char *name, bool is_spoken)
{
    uint32_t start = out->count;
    lz_text_add(out, name);
    for (uint32_t i = start; is_spoken && i < out->count; i++) {
        char letter = out->items[i];
        bool rises = i == start && letter >= 'a' && letter <= 'z';
        out->items[i] = (char)(rises ? letter - 'a' + 'A' : letter == '_' ? ' ' : letter);
    }
}

// Appends the text with the names in place. If it has none, appends nothing and returns false.
static bool fill(const lz_names *names, const char *text, lz_text *out)
{
    static const char prefix[] = LZ_SPARE_PREFIX;
    const char *rest = text;
    for (const char *at = text; (at = strstr(at, prefix + 1)) != NULL; at++) {
        const char *digits = at + strlen(prefix + 1);
        size_t count = strspn(digits, "0123456789");
        bool is_spoken = at > rest && at[-1] == prefix[0] - 'a' + 'A';
        uint64_t spare = 0;
        if ((is_spoken || (at > rest && at[-1] == prefix[0])) &&
            lz_parse_whole(digits, count, 0, LZ_OBJECTS_MAX, &spare) &&
            given_to(names, spare) != NULL) {
            lz_text_add_bytes(out, rest, (size_t)(at - 1 - rest));
            add_name(out, given_to(names, spare), is_spoken);
            rest = digits + count;
        }
    }
    if (rest != text) {
        lz_text_add(out, rest);
    }
    return rest != text;
}

void lz_names_fill_text(const lz_names *names, lz_text *text, uint32_t start)
{
    lz_text filled = {0};
    if (names != NULL && fill(names, lz_text_string(text) + start, &filled)) {
        text->count = start;
        lz_text_add_bytes(text, filled.items, filled.count);
    }
    LZ_FREE(&filled);
}

void lz_names_fill(const lz_names *names, json_t *document)
{
    if (names == NULL || names->given.count == 0) {
        return;
    }
    lz_text filled = {0};
    if (json_is_string(document) && fill(names, json_string_value(document), &filled)) {
        json_string_setn(document, filled.items, filled.count);
    }
    LZ_FREE(&filled);
    for (size_t i = 0; i < json_array_size(document); i++) {
        lz_names_fill(names, json_array_get(document, i));
    }
    for (void *at = json_object_iter(document); at != NULL;
         at = json_object_iter_next(document, at)) {
        lz_names_fill(names, json_object_iter_value(at));
    }
}

static const char annotation[] = "given names";

static void find_words(const lz_names *names, const lz_story *story, const json_t *value,
                       json_t *found)
{
    for (const char *at = json_is_string(value) ? json_string_value(value) : ""; *at != '\0';) {
        size_t length = lz_name_length(at);
        uint32_t object = length > 0 ? lz_names_find(names, story, at, length) : LZ_NONE;
        if (object != LZ_NONE && object >= story->first_spare) {
            json_object_setn_new(found, at, length, json_integer(object));
        }
        at += length > 0 ? length : 1;
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        find_words(names, story, json_array_get(value, i), found);
    }
}

void lz_names_annotate(const lz_names *names, const lz_story *story, json_t *request)
{
    if (names == NULL) {
        return;
    }
    json_t *found = json_object();
    for (void *at = json_object_iter(request); at != NULL;
         at = json_object_iter_next(request, at)) {
        find_words(names, story, json_object_iter_value(at), found);
    }
    json_object_set_new(request, annotation, found);
}

uint32_t lz_names_find_for(const json_t *request, const lz_story *story, const char *name,
                           size_t length)
{
    const json_t *noted = json_object_getn(json_object_get(request, annotation), name, length);
    json_int_t object = json_is_integer(noted) ? json_integer_value(noted) : -1;
    return object >= story->first_spare && object < story->objects.count
               ? (uint32_t)object
               : lz_names_find(NULL, story, name, length);
}

lz_names lz_names_used_by(const json_t *request, const lz_story *story)
{
    lz_names names = {0};
    json_t *noted = json_object_get(request, annotation);
    for (void *at = json_object_iter(noted); at != NULL; at = json_object_iter_next(noted, at)) {
        const char *name = json_object_iter_key(at);
        uint32_t object = lz_names_find_for(request, story, name, strlen(name));
        if (object != LZ_NONE && object >= story->first_spare) {
            lz_names_give(&names, story, object, name);
        }
    }
    return names;
}

void lz_names_free(lz_names *names)
{
    for (uint32_t i = 0; i < names->given.count; i++) {
        free(names->given.items[i]);
    }
    LZ_FREE(&names->given);
    lz_table_free(&names->by_hash);
}
