// An errand is one run of a routine: how it is drawn by lottery, and which of its goals is next.
#pragma once

#include "base/random.h"
#include "mind/routine/mixing.h"

/// It is a record. A zeroed one is no errand.
typedef struct lz_errand {
    uint32_t routine; // Its index in the story, plus one.
    uint32_t done;    // The goals that are achieved or passed over, as bits.
    uint32_t goal;    // These two are the last that `lz_errand_pick` or `lz_errand_reduce` chose.
    uint32_t form;
    lz_bindings bindings;
} lz_errand;

/// What a choice depends on.
typedef struct lz_occasion {
    lz_thought *thought;
    const lz_proposals *others; // What the character is doing besides.
    lz_rng *rng;
} lz_occasion;

/// The bids so far, and the one that is winning. Amounts are in thousandths.
typedef struct lz_lottery {
    uint64_t total;
    uint64_t bid;
    lz_errand winner;
} lz_lottery;

static inline const lz_routine *lz_errand_routine(const lz_story *story, const lz_errand *errand)
{
    return &story->life.routines.items[errand->routine - 1];
}

static inline const lz_form *lz_errand_form(const lz_story *story, const lz_errand *errand)
{
    return &lz_errand_routine(story, errand)->goals.items[errand->goal].forms[errand->form];
}

/// Whether the routine's `while` still holds for it.
bool lz_errand_lasts(const lz_thought *thought, const lz_errand *errand);

/// The sum of the bids that hold for it, or 0 if that is less.
uint64_t lz_errand_bid(const lz_thought *thought, const lz_errand *errand);

/// Passes over the goals whose turn has come and whose conditions fail, once no other can go first.
/// Returns whether any goal is left.
bool lz_errand_advance(const lz_thought *thought, lz_errand *errand);

/// Moves on to the first reduced form of the present goal that fits. Returns false if none does.
bool lz_errand_reduce(const lz_occasion *occasion, lz_errand *errand);

/// Chooses a goal whose turn has come: at random among those that fit in full, or else among those
/// that fit reduced. If none fits, returns false and changes nothing.
bool lz_errand_pick(const lz_occasion *occasion, lz_errand *errand);

/// Lets a routine bid, if it can begin now. Each ends up the winner in proportion to its bid.
void lz_lottery_enter(lz_lottery *lottery, const lz_occasion *occasion, uint32_t routine);
