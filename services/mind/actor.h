// One shard of minds: each character's beliefs, its deciders, and the control loop over them.
#pragma once

#include "bus/actor.h"

extern const lz_actor_type lz_mind_actor;
