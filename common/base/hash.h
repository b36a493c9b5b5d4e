// Quick hashes for tables and seeds. They are the same on every machine, and not cryptographic.
#pragma once

#include <stddef.h>
#include <stdint.h>

/// Scrambles the bits of `value` one to one (the SplitMix64 finaliser).
static inline uint64_t lz_hash_mix(uint64_t value)
{
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

uint64_t lz_hash_bytes(const void *bytes, size_t length);
