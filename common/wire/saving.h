// Writes the parts of a save that outlive a build and a story: everything in them goes by name.
// docs/saves.md describes each. A released name or shape never changes; new keys may be added.
#pragma once

#include "story/story.h"
#include "wire/mail.h"

#include <jansson.h>

/// How every save starts. As in PNG, copying it as text changes these bytes.
#define LZ_SAVE_MAGIC "\x89LZS\r\n\x1a\n"

/// A zeroed one with its story and tick set is empty and ready.
typedef struct lz_saving {
    const lz_story *story;
    uint32_t tick;
    uint32_t count;
    lz_text parts; // The entries of a msgpack map: each part's name, and its bytes.
    lz_outbox
        outbox; // What an actor sends as it takes the inputs that wait, for those saved later.
} lz_saving;

void lz_saving_add_bytes(lz_saving *saving, const char *part, const void *bytes, size_t length);

/// Adds the part `PART`, or for an object other than LZ_NONE `PART/NAME`. Takes over `document`.
void lz_saving_add(lz_saving *saving, const char *part, uint32_t object, json_t *document);

/// Sets a key, unless the value is an empty list or map. Takes over `value`.
void lz_saved_set(json_t *map, const char *key, json_t *value);

/// A name, a number in thousandths, or null. The caller owns each of these results.
json_t *lz_saved_value(const lz_story *story, lz_value value);
json_t *lz_saved_values(const lz_story *story, const lz_value *values, uint32_t count);

/// A predicate's name, after `~` if it is negated.
json_t *lz_saved_relation(const lz_story *story, uint32_t relation);

/// These three are lists of a name and its arguments.
json_t *lz_saved_fact(const lz_story *story, const lz_term *fact);
json_t *lz_saved_action(const lz_story *story, const lz_term *action);
json_t *lz_saved_goal(const lz_story *story, const lz_term *goal);

/// A list of all of a store's facts.
json_t *lz_saved_facts(const lz_story *story, const lz_store *store);

/// Rules have no names, so one is known by what it says: `what`, and its condition with `_` for
/// each variable. Appends that.
void lz_write_clause(lz_text *out, const lz_story *story, const char *what,
                     const lz_condition *condition);

/// Frees the text.
json_t *lz_saved_text(lz_text *text);

/// The texts of a list, for the caller to free, and whether one is among them.
lz_symbols lz_saved_texts(const json_t *list);
bool lz_saved_has(const lz_symbols *texts, const char *text);

const char *lz_saved_origin(lz_origin origin);

/// How many arguments a fact of the predicate has, with a quantity's number.
static inline uint32_t lz_saved_arity(const lz_predicate *predicate)
{
    return predicate->signature.arity + (predicate->is_quantity ? 1 : 0);
}
