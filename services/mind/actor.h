// One shard of minds: each character's beliefs, its deciders, and the control loop over them.
#pragma once

#include "mind/character.h"

extern const lz_actor_type lz_mind_actor;

/// For looking into one of the shard's characters between steps. Its outbox must not be used.
lz_thought lz_mind_thought(void *actor, uint32_t character);
