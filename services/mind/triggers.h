// Conditions that fire once for each binding, when they become true in a character's beliefs.
#pragma once

#include "mind/character.h"

/// How many bindings of one condition a character keeps track of.
enum {
    LZ_TRIGGER_MATCHES_MAX = 64
};

/// A binding that held when its condition was last looked at. It is a record.
typedef struct lz_held {
    uint32_t trigger;
    uint32_t hash[2];
} lz_held;

typedef LZ_ARRAY(lz_held) lz_triggers;

/// Replaces `fresh` with the bindings for which the condition holds now and did not last time.
/// `trigger` is the caller's number for the condition.
void lz_triggers_check(lz_triggers *triggers, const lz_thought *thought, uint32_t trigger,
                       const lz_condition *condition, lz_matches *fresh);
