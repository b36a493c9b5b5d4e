// Which parts of a story its runs have used. It learns this from their events, their mail and
// their truth, so the engine does nothing for it.
#pragma once

#include "argument/counsel.h"
#include "base/table.h"
#include "bus/ensemble.h"
#include "wire/event.h"

typedef enum lz_part_kind {
    LZ_PART_ACTION,
    LZ_PART_GENERAL_RULE,
    LZ_PART_LESSON,
    LZ_PART_RULE,
    LZ_PART_BEHAVIOR,
    LZ_PART_ROUTINE,
    LZ_PART_WANT, // Events cite these three by their place.
    LZ_PART_REFLEX,
    LZ_PART_APPRAISAL,
    LZ_PART_MEMORY,
    LZ_PART_KINDS,
} lz_part_kind;

typedef struct lz_part {
    const char *noun;
    const char *name; // Or "".
    lz_span span;
    uint32_t index; // In the story's list of its kind. For a behaviour or a routine, the goal.
    const char *citation; // `(file:line)`.
} lz_part;

/// The parts of a story that its author wrote, in order of kind.
typedef struct lz_parts {
    LZ_ARRAY(lz_part) list;
    uint32_t starts[LZ_PART_KINDS + 1];
    lz_arena arena;
} lz_parts;

lz_parts lz_parts_of(const lz_story *story);
void lz_parts_free(lz_parts *parts);

/// Use from one thread at a time. It looks no further for a part that it has seen used.
typedef struct lz_usage {
    const lz_story *story;
    const lz_parts *parts;
    uint32_t run;                 // The caller sets this to the number of the run under way.
    uint32_t *first_runs;         // By part, or LZ_NONE.
    lz_ids unseen[LZ_PART_KINDS]; // Parts.
    lz_counsel *counsel;
    lz_table questions; // The hashes of those that have been argued again.
} lz_usage;

lz_usage lz_usage_make(const lz_production *production, const lz_parts *parts);
void lz_usage_observe(lz_usage *usage, const lz_event *event);
void lz_usage_overhear(lz_usage *usage, lz_mail mail);

/// Looks for general rules that hold, among those that read the predicate, or with LZ_NONE all.
void lz_usage_survey(lz_usage *usage, const lz_view *truth, uint32_t predicate);

void lz_usage_free(lz_usage *usage);
