// The director: keeps the story's plot on course, whatever the player does.
#pragma once

#include "bus/actor.h"

extern const lz_actor_type lz_director_actor;
