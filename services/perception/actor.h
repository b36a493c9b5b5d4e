// Perception: who notices what. A character on a map perceives with its senses. One that has
// none, or is on no map, perceives what is in the same place.
#pragma once

#include "bus/actor.h"

extern const lz_actor_type lz_perception_actor;
