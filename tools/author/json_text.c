#include "author/json_text.h"

#include "base/text.h"

#include <string.h>

static json_t *mended(const char *text, size_t left)
{
    lz_text valid = {0};
    while (left > 0) {
        size_t length = lz_utf8_length(text, left);
        size_t taken = length > 0 ? length : 1;
        lz_text_add_bytes(&valid, length > 0 ? text : "?", taken);
        text += taken;
        left -= taken;
    }
    json_t *string = json_string(lz_text_string(&valid));
    LZ_FREE(&valid);
    return string;
}

json_t *lz_json_text(const char *text)
{
    return text != NULL ? mended(text, strlen(text)) : json_null();
}

json_t *lz_json_lines(const char *text)
{
    json_t *lines = json_array();
    while (*text != '\0') {
        size_t length = strcspn(text, "\n");
        json_array_append_new(lines, mended(text, length));
        text += length + (text[length] == '\n');
    }
    return lines;
}
