// What a mind keeps for each script that is one of its deciders.
#pragma once

#include "mind/script/script.h"

/// It is a record.
typedef struct lz_machine {
    uint32_t is_on;
    uint32_t entered; // The tick at which it entered its state.
    uint32_t due;
    uint32_t reads[2];
    uint32_t result; // Of `ended_goal`, until it has been told; else LZ_STARTED.
    uint32_t ended_goal;
    uint32_t last_fault;
    uint32_t count;
    lz_proposal proposals[LZ_SCRIPT_GOALS_MAX];
    char state[LZ_SCRIPT_STATE_BYTES]; // Zeros follow the text.
} lz_machine;

typedef LZ_ARRAY(lz_machine) lz_machines; // For each of the role's scripts.
