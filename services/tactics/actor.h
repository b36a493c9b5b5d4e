// Tactics on the bus: each shard is a troupe that runs the story's ABL for its characters.
#pragma once

#include "bus/actor.h"
#include "tactics/troupe.h"

extern const lz_actor_type lz_tactics_actor;

lz_troupe *lz_tactics_troupe(void *state);
