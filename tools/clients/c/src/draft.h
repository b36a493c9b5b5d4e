// Requests as they are written: msgpack with gaps for the maps and lists that are still growing.
#pragma once

#include "base/text.h"
#include "lazzi.h"

lazzi_draft *lz_draft_create(const char *type);

/// Also frees the drafts inside it.
void lz_draft_destroy(lazzi_draft *draft);

/// The type of a request, or NULL for a draft inside one.
const char *lz_draft_type(const lazzi_draft *draft);

/// Whether it has a `key` or a step's number, either of which makes a repeat harmless.
bool lz_draft_is_marked(const lazzi_draft *draft);

/// Adds a value that is msgpack already.
void lz_draft_put_packed(lazzi_draft *draft, const char *key, const lz_text *value);

/// Appends it as msgpack.
void lz_draft_pack(const lazzi_draft *draft, lz_text *out);
