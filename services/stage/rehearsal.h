// The inside of a scenario that is being played.
#pragma once

#include "stage/scenario.h"

/// An event that shows the sign of a cue that is still to come. It is a record.
typedef struct lz_sighting {
    uint32_t cue;
    uint32_t event;
} lz_sighting;

/// It is a record.
typedef struct lz_cue_tally {
    uint32_t times;
    uint32_t holds; // For facts: whether they held at the last look.
} lz_cue_tally;

/// It is a record.
typedef struct lz_cue_position {
    uint32_t status;
    uint32_t cue;
    uint32_t entered; // 1 once the cue has begun.
    uint32_t deadline;
    uint32_t act;     // The act that a `do` waits for, or 0.
    uint32_t settled; // The earliest tick at which it may end.
    uint32_t events;  // How many it has observed.
    uint32_t mark;    // Only later events meet an expectation, so expectations are met in order.
} lz_cue_position;

struct lz_rehearsal {
    const lz_story *story;
    const lz_scenario *scenario;
    uint32_t index;
    uint32_t rate;
    uint32_t settling; // Ticks that the story gets to react before its signs are counted up.
    lz_cue_position at;
    LZ_ARRAY(lz_cue_tally) tallies; // By cue.
    LZ_ARRAY(lz_sighting) sightings;
    lz_store truth; // Kept up from the events.
    lz_store public;
};
