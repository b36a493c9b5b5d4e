// Calls a story's Lua functions for a character. Each call starts from the scripts' text alone, and
// one that fails has no effect but a warning.
#pragma once

#include "mind/memory/memory.h"

enum {
    LZ_SCRIPT_GOALS_MAX = 4,
    LZ_SCRIPT_STATE_BYTES = 64
};

/// What a call asked for.
typedef struct lz_script_outcome {
    uint32_t goal_count;
    lz_term goals[LZ_SCRIPT_GOALS_MAX];
    uint32_t pursued; // An authored scene, or LZ_NONE.
    uint32_t due;     // The tick at which it wants its next call, or LZ_NONE.
    uint64_t reads;   // For each predicate that it read, the bit of its index modulo 64.
    char state[LZ_SCRIPT_STATE_BYTES];
} lz_script_outcome;

/// What a decider's function is called with.
typedef struct lz_script_turn {
    const char *state; // "" at first.
    uint32_t ticks;    // Since it entered the state.
    lz_status result;  // Of the goal that has just ended, or LZ_STARTED.
    uint32_t goal;
} lz_script_turn;

/// Compiles the scripts, and checks that they have every function that the story names.
void lz_scripts_prepare(lz_story *story, lz_diags *diags);

/// Both return false if the call failed. `last_fault` keeps a hash of the latest failure, so that
/// one that repeats is reported once.
bool lz_script_decide(lz_thought *thought, const char *function, const lz_script_turn *turn,
                      uint32_t *last_fault, lz_script_outcome *outcome);
bool lz_script_reason(lz_thought *thought, const char *function, const lz_survey *survey,
                      uint32_t *last_fault, lz_script_outcome *outcome);
