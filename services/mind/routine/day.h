// The state of a character's routines.
#pragma once

#include "mind/routine/errand.h"

/// A routine that does not bid for a while. It is a record.
typedef struct lz_rest {
    uint32_t routine;
    uint32_t until;
} lz_rest;

/// A goal that was told to stop, and may yet turn out to have succeeded. It is a record.
typedef struct lz_stopped_goal {
    uint32_t key;
    uint32_t routine;
    uint32_t goal;
} lz_stopped_goal;

/// It is a record.
typedef struct lz_day {
    uint32_t has_begun;
    lz_stopped_goal stopped;
    lz_errand current;
    lz_errand shelved; // One that it had to leave.
    uint32_t key;      // Of the current goal's proposal, or LZ_NONE between goals.
    uint32_t began;    // When it took up or returned to the current errand.
    uint32_t bids_at;  // No lottery before this. LZ_NONE if nothing bid at the last one.
    uint32_t company;  // One more than the newest key among its other intentions, or 0.
    uint32_t excused;  // 1 from a transition out to the next transition in.
} lz_day;

typedef struct lz_routines {
    lz_day day;
    lz_rng rng;
    LZ_ARRAY(lz_rest) rests;
} lz_routines;
