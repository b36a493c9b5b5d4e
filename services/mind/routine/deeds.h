// Episodic memory: the beliefs `did(C, goal)`. Actions come as lessons, like any other news.
#pragma once

#include "mind/character.h"

enum {
    LZ_DEEDS_MAX = 32 // Of its own, and as many again of other characters'.
};

/// Remembers that it has achieved a behaviour or a routine, if any condition asks about that.
void lz_deeds_note(lz_thought *thought, const lz_term *goal);

/// Forgets the deeds that are too old or too many, and asks to wake for the next to lapse.
void lz_deeds_fade(lz_thought *thought);
