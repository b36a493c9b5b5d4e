// Which of a supertask's behaviours to run (Mitchell and McCoy, Algorithm 1).
#pragma once

#include "story/story.h"

/// Sets of behaviours, as bits that index the supertask's.
typedef struct lz_selection {
    uint32_t candidates;
    uint32_t chosen;
    bool doubtful; // Whether the candidates rest on undecided assumptions.
} lz_selection;

/// Fills `order` with the behaviours, the persona's favourite first and those it omits last.
void lz_persona_order(const lz_supertask *supertask, const lz_ids *persona,
                      uint32_t order[LZ_BEHAVIORS_MAX]);

/// Drops behaviours with an assumption in `no`. If any has all of its own in `yes`, keeps only
/// such. Then takes the largest compatible set, and between equals the one with the best member.
lz_selection lz_select(const lz_supertask *supertask, const uint32_t order[LZ_BEHAVIORS_MAX],
                       uint32_t yes, uint32_t no);
