#include "base/text.h"

#include <stdio.h>
#include <string.h>

void lz_text_add_bytes(lz_text *text, const void *bytes, size_t length)
{
    LZ_RESERVE(text, text->count + length + 1);
    if (length > 0) {
        memcpy(text->items + text->count, bytes, length);
    }
    text->count += (uint32_t)length;
    text->items[text->count] = '\0'; // As after printf, so that a slip cannot read past the end.
}

void lz_text_add(lz_text *text, const char *string)
{
    lz_text_add_bytes(text, string, strlen(string));
}

void lz_text_vprintf(lz_text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    LZ_RESERVE(text, (size_t)text->count + 64);
    size_t room = text->capacity - text->count;
    int length = vsnprintf(text->items + text->count, room, format, arguments);
    if (length > 0 && (size_t)length >= room) {
        LZ_RESERVE(text, text->count + (size_t)length + 1);
        vsnprintf(text->items + text->count, (size_t)length + 1, format, again);
    }
    text->count += length > 0 ? (uint32_t)length : 0;
    va_end(again);
}

void lz_text_printf(lz_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lz_text_vprintf(text, format, arguments);
    va_end(arguments);
}

void lz_text_add_code_point(lz_text *text, uint32_t code_point)
{
    static const uint32_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int extra = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    LZ_PUSH(text, (char)(leads[extra] | code_point >> (6 * extra)));
    while (extra-- > 0) {
        LZ_PUSH(text, (char)(0x80 | (code_point >> (6 * extra) & 0x3F)));
    }
}

void lz_text_add_quoted(lz_text *text, const char *string)
{
    LZ_PUSH(text, '"');
    for (; *string != '\0'; string++) {
        if (*string == '"' || *string == '\\' || *string == '\n') {
            LZ_PUSH(text, '\\');
        }
        LZ_PUSH(text, *string == '\n' ? 'n' : *string);
    }
    LZ_PUSH(text, '"');
}

void lz_text_add_mended(lz_text *text, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        size_t size = lz_utf8_length(bytes + at, length - at);
        if (size > 0) {
            lz_text_add_bytes(text, bytes + at, size);
        } else {
            lz_text_add_code_point(text, 0xFFFD);
        }
        at += size > 0 ? size : 1;
    }
}

const char *lz_text_string(lz_text *text)
{
    LZ_RESERVE(text, (size_t)text->count + 1);
    text->items[text->count] = '\0';
    return text->items;
}

size_t lz_utf8_length(const char *bytes, size_t available)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)bytes;
    if (available == 0 || at[0] < 0x80) {
        return available > 0;
    }
    size_t length = at[0] >= 0xF0 ? 4 : at[0] >= 0xE0 ? 3 : 2;
    if (at[0] < 0xC0 || at[0] > 0xF4 || length > available) {
        return 0;
    }
    uint32_t code_point = at[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) {
            return 0;
        }
        code_point = code_point << 6 | (at[i] & 0x3FU);
    }
    bool surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
    return code_point < smallest[length] || code_point > 0x10FFFF || surrogate ? 0 : length;
}

bool lz_utf8_valid(const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        size_t step = lz_utf8_length(bytes + at, length - at);
        if (step == 0) {
            return false;
        }
        at += step;
    }
    return true;
}

size_t lz_utf8_clip(const char *bytes, size_t length, size_t limit)
{
    if (length <= limit) {
        return length;
    }
    while (limit > 0 && ((unsigned char)bytes[limit] & 0xC0) == 0x80) {
        limit--;
    }
    return limit;
}
