// Reads the parts that saving.h writes, into a story that may have been edited since, and keeps
// the report of what did not fit. A part may hold anything, and what it lacks counts as empty.
#pragma once

#include "base/table.h"
#include "wire/mail.h"
#include "wire/saving.h"

typedef struct lz_save_part {
    const char *bytes;
    uint32_t length;
    bool is_taken;
} lz_save_part;

/// The parts of one save. They point into its bytes.
typedef struct lz_save_parts {
    lz_symbols names;
    LZ_ARRAY(lz_save_part) list; // By name.
} lz_save_parts;

typedef struct lz_loading {
    const lz_story *story;
    lz_save_parts *parts;
    uint32_t saved_rate;
    uint32_t rate;
    uint32_t tick;       // The next to run.
    lz_outbox outbox;    // Letters for that tick, and events.
    lz_store truth;      // The world, which loads first, leaves here the facts as they were saved.
    lz_store public;     // Every other actor is created as if the story opened with them.
    lz_symbols spares;   // The names under which spares were saved, such as "spare#7",
    lz_ids new_spares;   // and for each its object now.
    lz_table old_spares; // The other way round.
    json_t *dropped;
    json_t *cancelled;
    bool is_damaged; // Whether a part could not be read.

    lz_symbols predicate_names;
    lz_symbols drops; // By entry of `dropped`.
} lz_loading;

/// Borrows the story and the parts. `saved_tick` is at the saved rate.
lz_loading lz_loading_make(const lz_story *story, lz_save_parts *parts, uint32_t saved_tick,
                           uint32_t saved_rate, uint32_t rate);
void lz_loading_free(lz_loading *loading);

/// The part of that name, or NULL.
lz_save_part *lz_save_part_named(const lz_save_parts *parts, const char *name);

/// The document that `lz_saving_add` was given, for the caller to free, or NULL.
json_t *lz_loading_take(lz_loading *loading, const char *part, uint32_t object);

/// Has a saved spare's name stand for one of this story's spares from now on.
void lz_loading_map_spare(lz_loading *loading, const char *saved, uint32_t object);

/// Reports one more of `what`, a plural such as "beliefs", as lost for this reason.
void lz_loading_drop(lz_loading *loading, const char *what, const char *format, ...)
    LZ_PRINTF(3, 4);

/// A key's text, or "".
const char *lz_load_text(const json_t *map, const char *key);

/// A whole number, kept from 0 to `most`.
uint32_t lz_load_number(const json_t *saved, uint32_t most);
uint32_t lz_load_count(const json_t *map, const char *key);

/// A saved tick, at the rate of this run. The second keeps it before the present.
uint32_t lz_load_tick(const lz_loading *loading, const json_t *saved);
uint32_t lz_load_past_tick(const lz_loading *loading, const json_t *saved);

/// Each of these returns false if the story has no place for it. Then it reports one of `what` as
/// dropped, unless that is NULL.
bool lz_load_value(lz_loading *loading, const char *what, const json_t *saved, lz_value *value);
bool lz_load_object(lz_loading *loading, const char *what, const json_t *saved, uint32_t *object);
bool lz_load_relation(lz_loading *loading, const char *what, const json_t *saved,
                      uint32_t *relation);
bool lz_load_fact(lz_loading *loading, const char *what, const json_t *saved, lz_term *fact);
bool lz_load_action(lz_loading *loading, const char *what, const json_t *saved, lz_term *action);
bool lz_load_goal(lz_loading *loading, const char *what, const json_t *saved, lz_term *goal);

/// A saved act as a report shows it: with its `id`, `name` and `args`, as in an event.
json_t *lz_load_act_report(const json_t *saved);

/// Adds those of a list of facts that fit the story, and passes over the rest in silence.
void lz_load_facts(lz_loading *loading, const json_t *saved, lz_store *store);

/// Appends the changes that carry an edit of the opening facts over to the present. Where play has
/// changed a fact since the old opening, that stands.
void lz_load_edits(const lz_story *story, const lz_store *old_opening, const lz_store *new_opening,
                   const lz_store *present, lz_changes *edits);
