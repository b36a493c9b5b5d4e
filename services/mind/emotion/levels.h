// The state of a character's emotions.
#pragma once

#include "mind/emotion/feelings.h"
#include "mind/triggers.h"

/// It is a record.
typedef struct lz_level {
    uint32_t peak;
    uint32_t since;
    uint32_t shown; // What the belief says, unless a lesson has just changed that.
} lz_level;

/// It is a record.
typedef struct lz_stimulus {
    lz_feeling stimulus;
    uint32_t stirrer;
} lz_stimulus;

typedef struct lz_feelings {
    LZ_ARRAY(lz_level) levels; // For each of the role's emotions.
    LZ_ARRAY(lz_stimulus) queue;
    lz_triggers triggers;
    bool unsettled; // Whether the appraisals have yet to see what they did to the emotions.
    lz_shock shock; // For the thought under way.
} lz_feelings;
