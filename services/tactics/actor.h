// Tactics on the bus: each shard is a troupe that runs the story's ABL for its characters.
#pragma once

#include "bus/actor.h"

extern const lz_actor_type lz_tactics_actor;
