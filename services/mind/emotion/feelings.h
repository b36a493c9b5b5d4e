// A character's emotions. They reach the rest of its mind as the beliefs `feeling` and `mood`.
#pragma once

#include "mind/character.h"
#include "story/psyche.h"

enum {
    LZ_CULPRITS_MAX = 2
};

/// A rise in an emotion, and what it was about.
typedef struct lz_shock {
    lz_feeling rise;
    bool positive;
    lz_value culprits[LZ_CULPRITS_MAX]; // LZ_NOTHING where there is none.
} lz_shock;

typedef enum lz_stirrer {
    LZ_STIRRED_BY_MEMORY,
    LZ_STIRRED_BY_SCRIPT
} lz_stirrer;

/// Queues a stimulus for the character's next thought, so that every decider sees its effect at
/// once. It does nothing if the character lacks the emotion.
void lz_feelings_stir(lz_thought *thought, lz_feeling stimulus, lz_stirrer stirrer);

uint32_t lz_feelings_intensity(const lz_thought *thought, lz_value emotion);

/// The greatest rise in this thought that no memory caused, or NULL.
const lz_shock *lz_feelings_shock(const lz_thought *thought);
