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

void lz_words_append(lz_words *words, const uint32_t *items, size_t count)
{
    if (count > 0) {
        LZ_RESERVE(words, words->count + count);
        memcpy(words->items + words->count, items, count * sizeof *items);
        words->count += (uint32_t)count;
    }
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

static uint32_t fail(lz_reader *reader)
{
    reader->failed = true;
    reader->left = 0;
    return 0;
}

uint32_t lz_read_below(lz_reader *reader, uint32_t bound)
{
    uint32_t word = lz_read(reader);
    return word < bound ? word : fail(reader);
}

uint32_t lz_read_count(lz_reader *reader)
{
    uint32_t count = lz_read(reader);
    return count <= reader->left ? count : fail(reader);
}

lz_reader lz_read_slice(lz_reader *reader, size_t count)
{
    if (count > reader->left) {
        fail(reader);
        return (lz_reader){.failed = true};
    }
    lz_reader slice = lz_reader_over(reader->next, count);
    if (count > 0) {
        reader->next += count;
        reader->left -= count;
    }
    return slice;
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
        size = fail(reader);
        bytes = "";
    }
    if (length != NULL) {
        *length = size;
    }
    return bytes;
}

void lz_words_put_record(lz_words *words, const void *record, size_t size)
{
    lz_words_append(words, record, size / sizeof(uint32_t));
}

void lz_read_record(lz_reader *reader, void *record, size_t size)
{
    lz_reader slice = lz_read_slice(reader, size / sizeof(uint32_t));
    if (slice.left > 0) {
        memcpy(record, slice.next, size);
    } else {
        memset(record, 0, size);
    }
}
