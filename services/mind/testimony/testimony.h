// Tells an inquiry why a character's mind has the intentions that it has, and not others. Each
// function takes the shard that holds the inquiry's character, and changes nothing in it.
#pragma once

#include "inquiry/inquiry.h"

lz_view lz_mind_beliefs(void *actor, uint32_t character);

/// Adds who proposed one of the character's intentions, and on what grounds. Does nothing if it
/// has none of that number. `since` is the tick at which it began, or LZ_NONE.
void lz_mind_testify(lz_inquiry *inquiry, void *actor, uint32_t intention, uint32_t since,
                     lz_step *under);

/// Adds why each proposal that is not being carried out is held back.
void lz_mind_testify_losers(lz_inquiry *inquiry, void *actor, lz_step *under);

/// Adds why no decider brings the wish about, or how far one has got. It adds nothing if no decider
/// could.
void lz_mind_testify_absence(lz_inquiry *inquiry, void *actor, const lz_wish *wish, lz_step *under);

/// If nothing is up to the mind just now, adds why and returns true.
bool lz_mind_testify_standing(lz_inquiry *inquiry, void *actor, lz_step *under);

/// The reply to a client's `mind` request.
json_t *lz_mind_portray(lz_inquiry *inquiry, void *actor);
