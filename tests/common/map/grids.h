// Maps for tests.
#pragma once

#include "base/random.h"
#include "map/map.h"
#include "support/support.h"

/// A map of these rows, which end with "\n", in CogBot's format. The caller destroys it.
lz_map *lz_test_map(const char *rows);

/// A map of random size, with a random share of walls and a few doors.
lz_map *lz_test_random_map(lz_rng *rng, uint32_t most_side);

/// Any of its floor tiles.
lz_tile lz_test_floor(const lz_map *map, lz_rng *rng);
