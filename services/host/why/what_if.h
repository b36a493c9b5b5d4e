// Plays a recording on from one tick twice, as it was and with something changed, and compares.
#pragma once

#include "base/text.h"

#include <jansson.h>

typedef LZ_ARRAY(const char *) lz_calls;

typedef struct lz_supposition {
    uint32_t tick;  // The first that the changes are in.
    uint32_t until; // The tick to stop at, or LZ_NONE for a fitting one.
    json_t *inputs; // A list of requests to add.
    lz_calls dos;   // Acts to add, as an author writes them.
    lz_calls drops; // Acts from outside the story to leave out from then on. `_` matches anything.
} lz_supposition;

/// Returns a reply, which the caller owns. docs/explaining.md describes it.
json_t *lz_what_if(const char *path, const lz_supposition *supposition);

/// Appends a reply as lines for people, with at most `most` of the events that differ.
void lz_what_if_write(lz_text *out, const json_t *reply, size_t most);
