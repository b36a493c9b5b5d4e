// Perception: who notices what. Characters perceive what is in the same place.
#pragma once

#include "bus/actor.h"

extern const lz_actor_type lz_perception_actor;
