#include "base/words.h"

#include <string.h>

// Columns travel between machines as they lie in memory.
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Lazzi's columns are little-endian, and this machine is not"
#endif

void lz_words_recycle(lz_words *words)
{
    enum {
        ALWAYS_KEPT = 1024,
        SLACK = 8
    };
    if (words->capacity > ALWAYS_KEPT && words->count < words->capacity / SLACK) {
        LZ_FREE(words);
    }
    words->count = 0;
}

void lz_words_put64(lz_words *words, uint64_t value)
{
    lz_words_put(words, (uint32_t)value);
    lz_words_put(words, (uint32_t)(value >> 32));
}

void lz_words_put_ids(lz_words *words, const lz_ids *ids)
{
    lz_words_put(words, ids->count);
    lz_words_append(words, ids->items, ids->count);
}

void lz_words_put_bytes(lz_words *words, const void *bytes, size_t length)
{
    lz_words_put(words, (uint32_t)length);
    uint32_t start = words->count;
    LZ_RESIZE(words, start + length / 4 + 1);
    if (length > 0) {
        memcpy(words->items + start, bytes, length);
    }
}

void lz_words_put_string(lz_words *words, const char *string)
{
    lz_words_put_bytes(words, string, strlen(string));
}

uint64_t lz_read64(lz_reader *reader)
{
    uint64_t low = lz_read(reader);
    return low | (uint64_t)lz_read(reader) << 32;
}

void lz_read_ids(lz_reader *reader, lz_ids *ids)
{
    lz_reader slice = lz_read_slice(reader, lz_read_count(reader));
    lz_words_recycle(ids);
    lz_words_append(ids, slice.next, slice.left);
}

const char *lz_read_bytes(lz_reader *reader, size_t *length)
{
    size_t size = lz_read(reader);
    lz_reader slice = lz_read_slice(reader, size / 4 + 1);
    const char *bytes = (const char *)slice.next;
    if (bytes == NULL || bytes[size] != '\0') {
        size = lz_read_fail(reader);
        bytes = "";
    }
    if (length != NULL) {
        *length = size;
    }
    return bytes;
}
