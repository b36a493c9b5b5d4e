// A column of 32-bit words: the form of mail and of snapshots. Writing is field by field, so equal
// states give equal words. A zeroed column is empty and ready.
#pragma once

#include "base/array.h"

#include <stdbool.h>
#include <string.h>

typedef lz_ids lz_words;

/// Reads words that it does not own. Reading past the end gives zeros and sets `failed`, so a
/// caller may check once when it has finished.
typedef struct lz_reader {
    const uint32_t *next;
    size_t left;
    bool failed;
} lz_reader;

static inline void lz_words_put(lz_words *words, uint32_t word)
{
    LZ_PUSH(words, word);
}

/// Empties a column that is used again and again, and gives back the room that a spike has left.
void lz_words_recycle(lz_words *words);

void lz_words_put64(lz_words *words, uint64_t value);
static inline void lz_words_append(lz_words *words, const uint32_t *items, size_t count)
{
    if (count > 0) {
        LZ_RESERVE(words, words->count + count);
        memcpy(words->items + words->count, items, count * sizeof *items);
        words->count += (uint32_t)count;
    }
}

/// Writes the count and then the items.
void lz_words_put_ids(lz_words *words, const lz_ids *ids);

/// Writes the length, and then the bytes with at least one NUL after them.
void lz_words_put_bytes(lz_words *words, const void *bytes, size_t length);
void lz_words_put_string(lz_words *words, const char *string);

static inline lz_reader lz_reader_over(const uint32_t *items, size_t count)
{
    return (lz_reader){.next = items, .left = count};
}

static inline uint32_t lz_read(lz_reader *reader)
{
    if (reader->left == 0) {
        reader->failed = true;
        return 0;
    }
    reader->left--;
    return *reader->next++;
}

/// Fails the reader and returns 0.
static inline uint32_t lz_read_fail(lz_reader *reader)
{
    reader->failed = true;
    reader->left = 0;
    return 0;
}

uint64_t lz_read64(lz_reader *reader);

/// Reads a word that must be less than `bound`; otherwise it fails and gives 0.
static inline uint32_t lz_read_below(lz_reader *reader, uint32_t bound)
{
    uint32_t word = lz_read(reader);
    return word < bound ? word : lz_read_fail(reader);
}

/// Reads how many items follow, each of a word or more; fails and gives 0 if they cannot.
static inline uint32_t lz_read_count(lz_reader *reader)
{
    uint32_t count = lz_read(reader);
    return count <= reader->left ? count : lz_read_fail(reader);
}

/// Steps over `count` words and returns a reader of just those.
static inline lz_reader lz_read_slice(lz_reader *reader, size_t count)
{
    if (count > reader->left) {
        lz_read_fail(reader);
        return (lz_reader){.failed = true};
    }
    lz_reader slice = lz_reader_over(reader->next, count);
    if (count > 0) {
        reader->next += count;
        reader->left -= count;
    }
    return slice;
}

/// Replaces the content of `ids`.
void lz_read_ids(lz_reader *reader, lz_ids *ids);

/// Returns NUL-terminated bytes inside the words, or "" on failure. `length` may be NULL.
const char *lz_read_bytes(lz_reader *reader, size_t *length);

/// A record is a struct of nothing but 32-bit fields. It has no padding, so it is copied whole.
static inline void lz_words_put_record(lz_words *words, const void *record, size_t size)
{
    lz_words_append(words, record, size / sizeof(uint32_t));
}

/// Zeroes the record on failure.
static inline void lz_read_record(lz_reader *reader, void *record, size_t size)
{
    lz_reader slice = lz_read_slice(reader, size / sizeof(uint32_t));
    if (slice.left > 0) {
        memcpy(record, slice.next, size);
    } else {
        memset(record, 0, size);
    }
}

/// Writes the count and the items of an array of records.
#define LZ_PUT_RECORDS(words, array)                                                               \
    (lz_words_put((words), (array)->count),                                                        \
     lz_words_put_record((words), (array)->items, (array)->count * sizeof *(array)->items))

/// Replaces the content of an array of records.
#define LZ_READ_RECORDS(reader, array)                                                             \
    (LZ_RESIZE((array), lz_read_count(reader)),                                                    \
     lz_read_record((reader), (array)->items, (array)->count * sizeof *(array)->items))
