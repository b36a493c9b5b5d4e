// The reply to `plot`: the plan now being played.
#pragma once

#include "director/director.h"

json_t *lz_director_describe(const lz_director *self);
