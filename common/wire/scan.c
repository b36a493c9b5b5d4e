#include "wire/document.h"
#include "wire/saving.h"

#include <string.h>

enum {
    BIN_32 = 0xC6
};

// What follows a format byte from 0xC0 to 0xDF.
typedef struct format {
    uint8_t count_bytes; // The size of a length or count.
    uint8_t fixed;       // Bytes of content beside those that are counted.
    uint8_t children;    // Values for each one counted: 1 in an array, 2 in a map, else 0.
} format;

static const format formats[32] = {
    [0x04] = {1},       [0x05] = {2},       [0x06] = {4},                        // bin
    [0x07] = {1, 1},    [0x08] = {2, 1},    [0x09] = {4, 1},                     // ext
    [0x0A] = {0, 4},    [0x0B] = {0, 8},                                         // float
    [0x0C] = {0, 1},    [0x0D] = {0, 2},    [0x0E] = {0, 4},    [0x0F] = {0, 8}, // uint
    [0x10] = {0, 1},    [0x11] = {0, 2},    [0x12] = {0, 4},    [0x13] = {0, 8}, // int
    [0x14] = {0, 2},    [0x15] = {0, 3},    [0x16] = {0, 5},    [0x17] = {0, 9},
    [0x18] = {0, 17},                                                               // fixext
    [0x19] = {1},       [0x1A] = {2},       [0x1B] = {4},                           // str
    [0x1C] = {2, 0, 1}, [0x1D] = {4, 0, 1}, [0x1E] = {2, 0, 2}, [0x1F] = {4, 0, 2}, // array, map
};

static const char *const cut_short = "it is cut short, or is not msgpack";

typedef struct scan {
    const unsigned char *at;
    const unsigned char *end;
    size_t values_left;
    size_t save_bytes; // Of the last binary that starts as a save does.
} scan;

static const char *skip_value(scan *self, int depth)
{
    const unsigned char **at = &self->at;
    const unsigned char *end = self->end;
    if (self->values_left-- == 0) {
        return "it holds too many values";
    }
    if (depth > LZ_DOCUMENT_MAX_DEPTH) {
        return "it is nested more than 16 deep";
    }
    if (*at == end || **at == 0xC1) {
        return cut_short;
    }
    unsigned char lead = *(*at)++;
    format shape = {0};
    uint64_t count = 0;
    if (lead >= 0xC0 && lead <= 0xDF) {
        shape = formats[lead - 0xC0];
    } else if (lead >= 0x80 && lead <= 0xBF) {
        shape.children = lead < 0x90 ? 2 : lead < 0xA0 ? 1 : 0;
        count = lead & (lead < 0xA0 ? 0x0FU : 0x1FU);
    }
    if (shape.count_bytes > end - *at) {
        return cut_short;
    }
    for (int i = 0; i < shape.count_bytes; i++) {
        count = count << 8 | *(*at)++;
    }
    if (count + shape.fixed > (uint64_t)(end - *at)) {
        return cut_short;
    }
    size_t magic = strlen(LZ_SAVE_MAGIC);
    if (lead == BIN_32 && count >= magic && memcmp(*at, LZ_SAVE_MAGIC, magic) == 0) {
        self->save_bytes = count;
    }
    *at += shape.children == 0 ? count + shape.fixed : 0;
    const char *problem = NULL;
    for (uint64_t i = 0; problem == NULL && i < count * shape.children; i++) {
        problem = skip_value(self, depth + 1);
    }
    return problem;
}

static scan scan_over(const void *bytes, size_t length, size_t most_values)
{
    return (scan){bytes, (const unsigned char *)bytes + length, most_values};
}

const char *lz_msgpack_check(const void *bytes, size_t length, size_t most_values)
{
    if (length == 0) {
        return "it is empty";
    }
    scan self = scan_over(bytes, length, most_values);
    const char *problem = skip_value(&self, 0);
    return problem == NULL && self.at != self.end
               ? "more bytes follow its first value, so it is not one msgpack map"
               : problem;
}

bool lz_document_is_too_large(const void *bytes, size_t length)
{
    if (length <= LZ_DOCUMENT_MAX_BYTES) {
        return false;
    }
    scan self = scan_over(bytes, length, LZ_DOCUMENT_MAX_BYTES);
    skip_value(&self, 0);
    return self.save_bytes > LZ_DOCUMENT_SAVE_MAX_BYTES ||
           length - self.save_bytes > LZ_DOCUMENT_MAX_BYTES;
}
