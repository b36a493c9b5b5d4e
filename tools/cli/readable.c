#include "readable.h"

#include <string.h>

enum {
    ITEMS_SHOWN = 20,
    BYTES_SHOWN = 400
};

void lz_readable_text(lz_text *out, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        bool is_high_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0;
        at += is_high_control;
        if (*at < ' ' || *at == 0x7F || is_high_control) {
            lz_text_printf(out, *at == '\n' ? "\\n" : "\\x%02x", *at);
        } else {
            LZ_PUSH(out, (char)*at);
        }
    }
}

static void write_string(lz_text *out, const char *text)
{
    size_t length = strlen(text);
    size_t shown = lz_utf8_clip(text, length, BYTES_SHOWN);
    const char *quote = length == 0 || strpbrk(text, " =") != NULL ? "\"" : "";
    lz_text start = {0};
    lz_text_add_bytes(&start, text, shown);
    lz_text_add(out, quote);
    lz_readable_text(out, lz_text_string(&start));
    lz_text_add(out, quote);
    if (shown < length) {
        lz_text_printf(out, "... (%zu bytes)", length);
    }
    LZ_FREE(&start);
}

static void write_value(lz_text *out, const json_t *value);

static void write_list(lz_text *out, const json_t *list, const char *brackets)
{
    LZ_PUSH(out, brackets[0]);
    for (size_t i = 0; i < json_array_size(list) && i < ITEMS_SHOWN; i++) {
        lz_text_add(out, i > 0 ? ", " : "");
        write_value(out, json_array_get(list, i));
    }
    if (json_array_size(list) > ITEMS_SHOWN) {
        lz_text_printf(out, ", and %zu more", json_array_size(list) - ITEMS_SHOWN);
    }
    LZ_PUSH(out, brackets[1]);
}

void lz_readable_call(lz_text *out, const json_t *map)
{
    write_value(out, json_object_get(map, "name"));
    write_list(out, json_object_get(map, "args"), "()");
}

static void write_entries(lz_text *out, const json_t *map)
{
    bool is_call =
        json_is_string(json_object_get(map, "name")) && json_is_array(json_object_get(map, "args"));
    uint32_t start = out->count;
    json_t *entries = (json_t *)map; // Jansson has no iterator for a const map.
    for (void *at = json_object_iter(entries); at != NULL;
         at = json_object_iter_next(entries, at)) {
        const char *key = json_object_iter_key(at);
        if (is_call && strcmp(key, "args") == 0) {
            continue;
        }
        lz_text_add(out, out->count > start ? " " : "");
        if (is_call && strcmp(key, "name") == 0) {
            lz_readable_call(out, map);
            continue;
        }
        if (strcmp(key, "type") != 0 && strcmp(key, "kind") != 0) {
            lz_readable_text(out, key);
            lz_text_add(out, "=");
        }
        write_value(out, json_object_iter_value(at));
    }
}

static void write_value(lz_text *out, const json_t *value)
{
    if (json_is_string(value)) {
        write_string(out, json_string_value(value));
    } else if (json_is_array(value)) {
        write_list(out, value, "[]");
    } else if (json_is_object(value)) {
        lz_text_add(out, "{");
        write_entries(out, value);
        lz_text_add(out, "}");
    } else if (json_is_number(value)) {
        lz_text_printf(out, "%.15g", json_number_value(value));
    } else {
        lz_text_add(out, json_is_true(value) ? "true" : json_is_false(value) ? "false" : "nil");
    }
}

void lz_readable_message(lz_text *out, const json_t *message)
{
    if (json_is_object(message)) {
        write_entries(out, message);
    } else {
        write_value(out, message);
    }
}
