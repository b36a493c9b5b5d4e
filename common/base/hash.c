#include "base/hash.h"

// Compilers turn this into one load where the machine is little-endian.
static uint64_t load_eight(const unsigned char *at)
{
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
           (uint64_t)at[7] << 56;
}

uint64_t lz_hash_bytes(const void *bytes, size_t length)
{
    const unsigned char *next = bytes;
    uint64_t hash = 0x9e3779b97f4a7c15U * (length + 1);
    for (; length >= 8; length -= 8, next += 8) {
        hash = (hash ^ load_eight(next)) * 0x9fb21c651e98df25U;
        hash ^= hash >> 29;
    }
    uint64_t tail = 0;
    for (size_t i = 0; i < length; i++) {
        tail |= (uint64_t)next[i] << (8 * i);
    }
    return lz_hash_mix(hash ^ tail);
}
