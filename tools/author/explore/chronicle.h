// What came of one run: its storyline, its ending, and who got stuck.
#pragma once

#include "wire/event.h"
#include "wire/messages.h"

typedef enum lz_finding_kind {
    LZ_FOUND_ENDING,
    LZ_FOUND_STORYLINE,
    LZ_FOUND_STUCK,
    LZ_FOUND_WARNING,
    LZ_FOUND_KINDS,
} lz_finding_kind;

/// Gets each finding of a run once. Runs that share a finding give the same key, and may word it
/// differently. `tick` is when it happened or began.
typedef void lz_finding_handler(void *context, lz_finding_kind kind, const char *key,
                                const char *text, uint32_t tick);

typedef struct lz_landmark lz_landmark;
typedef struct lz_plight lz_plight;

typedef struct lz_chronicle {
    const lz_story *story;
    const lz_view *truth;
    uint32_t rate;
    bool has_major_actions;
    bool has_endings;
    lz_ids directed; // The goals that the director has called for.
    LZ_ARRAY(lz_landmark) landmarks;
    LZ_ARRAY(lz_plight) plights;
    LZ_ARRAY(lz_plan_request) requests; // The latest, by character that is followed.
    lz_symbols warnings;
    lz_ids warning_ticks;
    lz_text ending; // Empty until the story or its plot has one.
    uint32_t ending_tick;
    uint32_t stops_at; // The tick after which there is nothing more to learn, or LZ_NONE.
    bool has_ended;    // Whether the story has reached one of its own endings.
} lz_chronicle;

/// Borrows the truth, which must be kept up to date from the events.
lz_chronicle lz_chronicle_make(const lz_story *story, const lz_view *truth, uint32_t rate);

void lz_chronicle_observe(lz_chronicle *chronicle, uint32_t tick, const lz_event *event);
void lz_chronicle_overhear(lz_chronicle *chronicle, lz_mail mail);

/// Call it after each tick in which the truth changed.
void lz_chronicle_review(lz_chronicle *chronicle);

/// `is_still` says that the run stopped because nothing more could happen.
void lz_chronicle_tell(lz_chronicle *chronicle, uint32_t tick, bool is_still,
                       lz_finding_handler *handle, void *context);

void lz_chronicle_free(lz_chronicle *chronicle);

// plights.c
void lz_plights_observe(lz_chronicle *chronicle, uint32_t tick, const lz_event *event);
void lz_plights_tell(lz_chronicle *chronicle, uint32_t tick, bool is_still,
                     lz_finding_handler *handle, void *context);
void lz_plights_free(lz_chronicle *chronicle);
