// The world: the truth, the actions under way and their locks, and the general rules.
#pragma once

#include "bus/actor.h"

extern const lz_actor_type lz_world_actor;
