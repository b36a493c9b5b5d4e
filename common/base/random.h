// Seeded random streams (SplitMix64). Each character and purpose has its own, so that a new draw
// disturbs no other. The whole state is one number, which is what a snapshot keeps.
#pragma once

#include <stdint.h>

typedef struct lz_rng {
    uint64_t state;
} lz_rng;

lz_rng lz_rng_stream(uint64_t seed, const char *owner, const char *purpose);

uint64_t lz_rng_next(lz_rng *rng);

/// Returns a number from 0 to `bound` - 1, or 0 when `bound` is 0.
uint32_t lz_rng_below(lz_rng *rng, uint32_t bound);
