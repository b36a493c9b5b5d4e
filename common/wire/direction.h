// The director's letters and events.
#pragma once

#include "story/plot.h"
#include "wire/event.h"

#include <jansson.h>

// LZ_MAIL_WATCH is an event, which the stage copies to the director if `lz_direction_watches` it.

// LZ_MAIL_TREE is a contingency tree that was built ahead of time. Its body is the director's.

/// LZ_MAIL_DIRECTIVE, to a mind: a step to perform, and then how the director stands towards it.
typedef struct lz_directive {
    uint32_t ticket;
    /// LZ_STARTED gives it. LZ_SUCCEEDED says that its action is done, and lets the behaviour play
    /// out. LZ_CANCELLED takes it back, with any before it.
    uint32_t status;
    lz_term action;
} lz_directive;

/// LZ_MAIL_REPORT: a character's behaviour for a directive has ended.
typedef struct lz_report {
    uint32_t ticket;
    uint32_t status;
} lz_report;

/// LZ_MAIL_FOILS, to the world, is an array of these: the player's actions that are to fail now.
typedef struct lz_foiled {
    lz_term action;
    uint32_t foil;
} lz_foiled;

/// LZ_MAIL_REPAIR_REQUEST, followed by three lists of terms: the facts, the steps to keep in their
/// order, and actions not to use. It is answered within the tick.
typedef struct lz_repair_request {
    uint32_t ticket;
    uint32_t outcome;
} lz_repair_request;

/// LZ_MAIL_REPAIR is an lz_plan_reply, an array of these, and a string: why there is no plan.
typedef struct lz_repair_step {
    lz_term action;
    uint32_t kept; // Its place among the kept steps, or LZ_NONE for a new one.
} lz_repair_step;

bool lz_direction_watches(const lz_story *story, const lz_event *event);

/// For the events of the plot: adds their fields to a map, or appends their narration.
void lz_direction_describe(json_t *map, const lz_story *story, const lz_event *event);
void lz_direction_narrate(lz_text *out, const lz_story *story, const lz_event *event);
