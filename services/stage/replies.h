// Remembers the replies to requests that carried a key, so that a repeat changes nothing. It keeps
// at least the latest 50,000 replies or 16 MiB of them. A zeroed value is empty and ready.
#pragma once

#include "base/symbols.h"
#include "base/text.h"

typedef struct lz_reply_generation {
    lz_symbols keys;
    lz_ids ends; // By key: where its reply ends in `bytes`.
    lz_text bytes;
} lz_reply_generation;

typedef struct lz_replies {
    lz_reply_generation newer;
    lz_reply_generation older;
} lz_replies;

/// Appends the remembered reply, if there is one, and returns whether there was.
bool lz_replies_recall(const lz_replies *replies, const lz_text *key, lz_text *reply);

/// Does nothing if the key has a reply already.
void lz_replies_keep(lz_replies *replies, const lz_text *key, const lz_text *reply);

void lz_replies_free(lz_replies *replies);
