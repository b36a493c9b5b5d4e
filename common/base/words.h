// A column of 32-bit words: the form of mail and of snapshots. Writing is field by field, so equal
// states give equal words. A zeroed column is empty and ready.
#pragma once

#include "base/array.h"

#include <stdbool.h>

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
void lz_words_append(lz_words *words, const uint32_t *items, size_t count);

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

uint64_t lz_read64(lz_reader *reader);

/// Reads a word that must be less than `bound`; otherwise it fails and gives 0.
uint32_t lz_read_below(lz_reader *reader, uint32_t bound);

/// Reads how many items follow, each of a word or more; fails and gives 0 if they cannot.
uint32_t lz_read_count(lz_reader *reader);

/// Steps over `count` words and returns a reader of just those.
lz_reader lz_read_slice(lz_reader *reader, size_t count);

/// Replaces the content of `ids`.
void lz_read_ids(lz_reader *reader, lz_ids *ids);

/// Returns NUL-terminated bytes inside the words, or "" on failure. `length` may be NULL.
const char *lz_read_bytes(lz_reader *reader, size_t *length);

/// A record is a struct of nothing but 32-bit fields. It has no padding, so it is copied whole.
void lz_words_put_record(lz_words *words, const void *record, size_t size);

/// Zeroes the record on failure.
void lz_read_record(lz_reader *reader, void *record, size_t size);

/// Writes the count and the items of an array of records.
#define LZ_PUT_RECORDS(words, array)                                                               \
    (lz_words_put((words), (array)->count),                                                        \
     lz_words_put_record((words), (array)->items, (array)->count * sizeof *(array)->items))

/// Replaces the content of an array of records.
#define LZ_READ_RECORDS(reader, array)                                                             \
    (LZ_RESIZE((array), lz_read_count(reader)),                                                    \
     lz_read_record((reader), (array)->items, (array)->count * sizeof *(array)->items))
