// A client as a decider. While it keeps its deadlines, the character's own aims and routines rest.
#pragma once

#include "mind/character.h"
#include "wire/counsel.h"

/// It is a record.
typedef struct lz_client_state {
    uint32_t deadline_ms; // 0 while no client decides.
    uint32_t question;    // The last one asked.
    uint32_t is_open;     // Whether that awaits its answer.
    uint32_t due;         // The last tick for that answer; or else when to ask again, or LZ_NONE.
    uint32_t cause;       // Of the next question.
    lz_term ended;
    uint32_t is_late;    // From a missed deadline to the next answer.
    uint32_t is_leading; // As of its last thought.
    uint32_t hands_back; // Whether it stopped leading in that thought.
    uint32_t count;
    lz_proposal proposals[LZ_ADVISED_GOALS_MAX];
} lz_client_state;

/// Whether the decider is one that a leading client stands in for.
static inline bool lz_client_replaces(lz_decider_kind decider)
{
    return decider == LZ_DECIDER_ROUTINE || decider == LZ_DECIDER_MEMORY ||
           decider == LZ_DECIDER_SCRIPT || decider == LZ_DECIDER_SUPERTASK ||
           decider == LZ_DECIDER_WANT;
}
