// Reads a fact that a client states, such as "not at(bob, _)" or "fame(bob) += 2".
#pragma once

#include "facts/assertion.h"
#include "story/story.h"

/// Returns the object of that name, or LZ_NONE.
typedef uint32_t lz_object_finder(const void *context, const char *name, size_t length);

typedef struct lz_assertion_reader {
    const lz_story *story;
    bool is_belief; // Whether it is for a character's beliefs, and not the truth.
    lz_object_finder *find;
    const void *context;
} lz_assertion_reader;

typedef enum lz_assertion_fault {
    LZ_ASSERTION_SOUND,
    LZ_ASSERTION_MALFORMED,
    LZ_ASSERTION_UNKNOWN_NAME,
    LZ_ASSERTION_FORBIDDEN,
} lz_assertion_fault;

/// Appends the cause of any fault to `problem`.
lz_assertion_fault lz_assertion_read(const lz_assertion_reader *reader, const char *text,
                                     lz_assertion *assertion, lz_text *problem);

/// How many bytes at the start of `text` could be part of a name.
size_t lz_name_length(const char *text);

enum {
    LZ_NAME_MAX_BYTES = 64
};

/// Whether a client may give a character this name.
bool lz_name_is_fit(const char *name);
