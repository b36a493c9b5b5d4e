// The time of day. It is an ordinary public fact, so effects may also set it.
#pragma once

#include "world/world.h"

/// Advances `time` if a step of the clock is due. Returns the tick of the next, or LZ_NONE.
uint32_t lz_world_keep_time(lz_world *world);
