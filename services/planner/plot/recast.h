// The director's question, recast as a story in which one character wants the outcome and can
// perform everyone's actions, so that it is planned like any other want. A step that must be kept
// becomes an action that needs the one before it, and the outcome needs the last.
#pragma once

#include "wire/direction.h"

/// The character who stands for the director. Any object will do, as no action mentions it.
enum {
    LZ_RECAST_ASKER = 0
};

typedef struct lz_recast {
    lz_story story; // Shares most of its parts with the original. It has one want.
    LZ_ARRAY(lz_repair_step) origins; // By action. The planner chooses each LZ_NOTHING.
    lz_terms facts;                   // To add to the question's.
    lz_arena arena;
    lz_standings standings; // Who is absent, by the request's facts. No step is theirs.
} lz_recast;

lz_recast lz_recast_make(const lz_story *story, uint32_t outcome, const lz_terms *facts,
                         const lz_terms *kept, const lz_terms *banned);

/// The step of the original story for an action of the recast one.
lz_repair_step lz_recast_step(const lz_recast *recast, const lz_term *action);

void lz_recast_free(lz_recast *recast);
