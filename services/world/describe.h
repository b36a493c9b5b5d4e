// What clients can read of the truth. docs/reading.md describes both replies.
#pragma once

#include "world/world.h"

json_t *lz_world_describe_state(const lz_world *world, const json_t *request);
json_t *lz_world_describe_view(const lz_world *world, const json_t *request);
