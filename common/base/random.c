#include "base/random.h"

#include "base/hash.h"

#include <string.h>

lz_rng lz_rng_stream(uint64_t seed, const char *owner, const char *purpose)
{
    uint64_t state = lz_hash_mix(lz_hash_mix(seed) ^ lz_hash_bytes(owner, strlen(owner)));
    return (lz_rng){lz_hash_mix(state + lz_hash_bytes(purpose, strlen(purpose)))};
}

uint64_t lz_rng_next(lz_rng *rng)
{
    rng->state += 0x9e3779b97f4a7c15U;
    return lz_hash_mix(rng->state);
}

uint32_t lz_rng_below(lz_rng *rng, uint32_t bound)
{
    return (uint32_t)(((lz_rng_next(rng) >> 32) * bound) >> 32);
}
