// Perception on a map. Each sense of each character is a watcher, which looks again only after
// something near it has moved or changed, and then only on its own ticks.
#pragma once

#include "bus/actor.h"
#include "perception/index.h"
#include "perception/places.h"
#include "wire/game.h"
#include "wire/terrain.h"

/// The groups of the index. Crowds that every sense treats alike share one more.
enum {
    LZ_GROUP_DOORS,
    LZ_GROUP_NAMED,
    LZ_GROUP_CROWDS
};

/// What a watcher last reported of a subject. It is a record.
typedef struct lz_track {
    uint32_t subject;
    uint32_t strength;
    uint32_t version; // The subject's, when it was last described.
    uint32_t digest;  // Of that description.
    uint32_t alerts;  // The rules that are met, a bit for each.
} lz_track;

typedef LZ_ARRAY(lz_track) lz_tracks;

typedef struct lz_watcher {
    uint32_t character;
    uint32_t sense;
    uint32_t period; // In ticks.
    uint32_t cell;   // While it is calm and on the map: it is in this cell's list. Else LZ_NONE.
    uint32_t next;   // Its neighbours in that list, or LZ_NONE.
    uint32_t previous;
    lz_tracks tracks;
} lz_watcher;

/// A set of small numbers that is walked in order, so that the order of adding leaves no trace.
typedef struct lz_marks {
    LZ_ARRAY(uint64_t) words;
    uint32_t count;
} lz_marks;

/// Cells to deal with at the end of the step.
typedef struct lz_cells {
    lz_ids list;
    bool *listed;
} lz_cells;

typedef struct lz_field {
    const lz_story *story;
    const lz_places *places;
    uint32_t rate;
    uint32_t range;     // The longest of any sense.
    lz_ids crowd_kinds; // By group, from LZ_GROUP_CROWDS on: one of its kinds.
    lz_ids kind_groups; // By kind: the group of its crowds, or 0 if it has none.
    lz_index index;
    LZ_ARRAY(lz_leg) legs; // By object. Only those of `walkers` mean anything.
    lz_marks walkers;
    lz_ids strides;  // By object: a walker stays as it is before this tick. It changes no result.
    bool *shut;      // By door.
    lz_ids versions; // By object: how often what is visible of it has changed.
    lz_store truth;  // These two hold only what the senses' rules read.
    lz_store public;
    lz_view view;
    LZ_ARRAY(lz_watcher) watchers;
    lz_ids first_watchers; // By object, and one more at the end.
    lz_marks restless;     // The watchers that are to look again.
    // These two change no result.
    uint32_t *calm; // By cell: the first of its watchers that are not restless, or LZ_NONE.
    lz_ids turns;   // By watcher: it has no turn to look before this tick.

    // For the step under way.
    lz_outbox *outbox;
    lz_cells changed;
    bool rules_stirred;
    lz_ids due; // Walkers, and later watchers.
    lz_ids objects;
    lz_heap tiles;
    lz_tracks seen;
    lz_terms facts;
    lz_changes alterations;
} lz_field;

// field.c
/// The story must have a map. Borrows `places`, for what is visible of each object.
lz_field *lz_field_create(const lz_actor_setup *setup, const lz_places *places);
void lz_field_destroy(lz_field **field);

/// Sets up `view` with what the senses' rules read at the start.
void lz_field_take_ruled_facts(lz_field *field);

/// Has a character look again, as it falls dormant or wakes, or start afresh if it is removed.
void lz_field_recast(lz_field *field, const lz_recasting *recasting);

/// Moves the walkers to where they are at `tick`.
void lz_field_advance(lz_field *field, uint32_t tick);

/// Takes the body of an LZ_MAIL_LEG.
void lz_field_follow(lz_field *field, uint32_t tick, lz_reader *body);

void lz_field_change(lz_field *field, const lz_change *change);

/// Lets the watchers look whose turn it is. Returns the next tick with work to do, or LZ_NONE.
uint32_t lz_field_watch(lz_field *field, uint32_t tick, lz_outbox *outbox);

void lz_field_snapshot(const lz_field *field, lz_words *words);
void lz_field_restore(lz_field *field, lz_reader *reader);

// looking.c
bool lz_sense_notices(const lz_story *story, const lz_sense *sense, uint32_t kind);

/// Replaces `field->seen` with the subjects that the watcher perceives, and their strengths.
void lz_field_look(lz_field *field, const lz_watcher *watcher);

/// Whether a rule's condition holds of a subject. If so, `bindings` is the first match.
bool lz_field_rule_holds(const lz_field *field, const lz_sense_rule *rule, uint32_t character,
                         uint32_t subject, lz_bindings *bindings);

bool lz_field_hides(const lz_field *field, uint32_t character, const lz_sense *sense,
                    uint32_t subject);

/// Appends those with senses who perceive `subject`, which is on the map. Of a crowd, only the
/// nearest few witness what one of its own does.
void lz_field_witnesses(lz_field *field, uint32_t subject, lz_ids *witnesses);

// reporting.c
/// Reports how `field->seen` differs from what the watcher tracked, and tracks that.
void lz_field_report(lz_field *field, lz_watcher *watcher);

static inline lz_tile lz_field_tile(const lz_field *field, uint32_t object)
{
    return field->index.occupants.items[object].pose.tile;
}

/// Whether an object perceives with senses now, and not by place. `field` may be NULL.
static inline bool lz_field_watches(const lz_field *field, uint32_t object)
{
    return field != NULL && lz_field_tile(field, object) != LZ_NONE &&
           field->first_watchers.items[object] < field->first_watchers.items[object + 1];
}

static inline const lz_sense *lz_watcher_sense(const lz_field *field, const lz_watcher *watcher)
{
    return &field->story->terrain.senses.items[watcher->sense];
}
