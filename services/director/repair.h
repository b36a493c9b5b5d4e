// The repair of one broken course, as a series of questions to the planners.
//   Tier 1 keeps every step and only inserts others.
//   Tier 2 drops the steps that cannot happen or no longer serve anything, and fills in again.
//   Tier 3 does the same for each `otherwise outcome` in turn.
// Within tiers 2 and 3, a plan that keeps the surviving steps is preferred to one that does not.
#pragma once

#include "director/trial.h"
#include "wire/direction.h"
#include "wire/messages.h"

enum {
    LZ_TIER_OPENING, // Fills the gaps in the author's steps, and has no tier to fall back on.
    LZ_TIERS = 3,
};

typedef struct lz_repair {
    lz_terms facts; // Those that bear on the plan.
    lz_course broken;
    lz_terms banned;
    bool is_opening;
    uint32_t attempt;
    bool is_waiting; // For the answer to its question.

    bool is_done;
    bool is_found;
    bool ran_out; // A search ran out of budget, so a better repair may exist.
    uint32_t tier;
    lz_course course; // The steps that it asks to keep; once found, the repair.
    lz_text reason;   // Why there is none.
} lz_repair;

/// Copies its arguments. Unless `failed` is NULL, those steps are dropped and not used again.
lz_repair lz_repair_make(const lz_terms *facts, const lz_course *broken, const lz_terms *failed);

lz_repair lz_repair_opening(const lz_story *story, const lz_terms *facts);

/// Sends its next question, unless it is done or waiting. It overwrites the sketch, which must
/// have the bearing LZ_BEARS_ON_PLAN; so does `lz_repair_hear`.
void lz_repair_ask(lz_repair *repair, lz_sketch *sketch, uint32_t ticket, lz_outbox *outbox);

/// Takes the rest of the LZ_MAIL_REPAIR that answers it.
void lz_repair_hear(lz_repair *repair, lz_sketch *sketch, lz_plan_finding finding, lz_reader *body);

void lz_repair_free(lz_repair *repair);
