#include "base/source.h"

#include "base/diags.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static uint32_t unit_at(const unsigned char *bytes, bool big_endian)
{
    return big_endian ? (uint32_t)bytes[0] << 8 | bytes[1] : (uint32_t)bytes[1] << 8 | bytes[0];
}

static void decode_utf16(lz_text *text, const unsigned char *bytes, size_t length)
{
    bool big_endian = bytes[0] == 0xFE;
    for (size_t at = 2; at + 1 < length; at += 2) {
        uint32_t unit = unit_at(bytes + at, big_endian);
        uint32_t next = at + 3 < length ? unit_at(bytes + at + 2, big_endian) : 0;
        if ((unit & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            unit = 0x10000 + ((unit & 0x3FF) << 10 | (next & 0x3FF));
            at += 2;
        } else if ((unit & 0xF800) == 0xD800) {
            unit = 0xFFFD;
        }
        lz_text_add_code_point(text, unit);
    }
}

// A byte that is not part of a UTF-8 character is taken as Windows-1252.
static void decode_bytes(lz_text *text, const char *bytes, size_t length)
{
    static const uint16_t from_0x80[] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    size_t copied = 0;
    for (size_t at = 0; at < length;) {
        unsigned char byte = (unsigned char)bytes[at];
        size_t step = byte < 0x80 ? 1 : lz_utf8_length(bytes + at, length - at);
        if (step == 0) {
            lz_text_add_bytes(text, bytes + copied, at - copied);
            lz_text_add_code_point(text, byte < 0xA0 ? from_0x80[byte - 0x80] : byte);
            step = 1;
            copied = at + 1;
        }
        at += step;
    }
    lz_text_add_bytes(text, bytes + copied, length - copied);
}

// Drops byte-order marks (joined files have several) and a final Ctrl-Z, and unifies line ends.
static void tidy(lz_source *source)
{
    char *text = source->text;
    uint32_t kept = 0;
    if (source->length > 0 && text[source->length - 1] == '\x1A') {
        source->length--;
    }
    LZ_PUSH(&source->line_starts, 0);
    for (uint32_t at = 0; at < source->length; at++) {
        if (text[at] == '\xEF' && strncmp(text + at, "\xEF\xBB\xBF", 3) == 0) {
            at += 2;
        } else if (text[at] == '\r' || text[at] == '\n') {
            at += text[at] == '\r' && text[at + 1] == '\n';
            text[kept++] = '\n';
            LZ_PUSH(&source->line_starts, kept);
        } else {
            text[kept++] = text[at];
        }
    }
    text[kept] = '\0';
    source->length = kept;
}

lz_source *lz_source_create(const char *name, const void *bytes, size_t length, lz_diags *diags)
{
    if (length > LZ_SOURCE_MAX_BYTES) {
        lz_diags_error(diags, (lz_span){0}, "'%s' is larger than the limit of %d MiB", name,
                       LZ_SOURCE_MAX_BYTES >> 20);
        return NULL;
    }
    lz_text text = {0};
    if (length >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0)) {
        decode_utf16(&text, bytes, length);
    } else if (length > 0) {
        decode_bytes(&text, bytes, length);
    }
    lz_text_string(&text);
    lz_source *source = lz_alloc(1, sizeof *source);
    *source = (lz_source){.name = lz_copy_string(name), .text = text.items, .length = text.count};
    lz_text label = {0};
    lz_text_add_mended(&label, name, strlen(name));
    lz_text_string(&label);
    source->label = label.items;
    tidy(source);
    size_t before_nul = strlen(source->text);
    if (before_nul < source->length) {
        lz_diags_error(diags, (lz_span){source, (uint32_t)before_nul, 1},
                       "found a NUL byte, so this is not a text file; save it as UTF-8");
        lz_source_destroy(&source);
    }
    return source;
}

// Stops just past the limit, so that an endless file is refused quickly. Returns an errno value.
static int read_bounded(const char *path, lz_text *bytes)
{
    enum {
        CHUNK = 1 << 15
    };
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return errno;
    }
    size_t got = CHUNK;
    while (got == CHUNK && bytes->count <= LZ_SOURCE_MAX_BYTES) {
        LZ_RESERVE(bytes, (size_t)bytes->count + CHUNK);
        got = fread(bytes->items + bytes->count, 1, CHUNK, file);
        bytes->count += (uint32_t)got;
    }
    int error = ferror(file) ? errno : 0;
    fclose(file);
    return error;
}

lz_source *lz_source_read(const char *path, lz_span wanted_at, lz_diags *diags)
{
    lz_text bytes = {0};
    lz_source *source = NULL;
    int error = read_bounded(path, &bytes);
    if (error != 0) {
        lz_diags_error(diags, wanted_at, "cannot read '%s': %s", path, strerror(error));
    } else {
        source = lz_source_create(path, bytes.items, bytes.count, diags);
    }
    LZ_FREE(&bytes);
    return source;
}

void lz_source_destroy(lz_source **source)
{
    if (*source != NULL) {
        free((*source)->name);
        free((*source)->label);
        free((*source)->text);
        LZ_FREE(&(*source)->line_starts);
        free(*source);
        *source = NULL;
    }
}

uint32_t lz_span_line(lz_span span)
{
    const lz_ids *starts = &span.source->line_starts;
    uint32_t low = 1;
    uint32_t high = starts->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (starts->items[middle] <= span.offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t lz_span_column(lz_span span)
{
    uint32_t column = 1;
    for (uint32_t at = span.source->line_starts.items[lz_span_line(span) - 1]; at < span.offset;
         at++) {
        column += ((unsigned char)span.source->text[at] & 0xC0) != 0x80;
    }
    return column;
}
