// What only an actor can count, because no letter shows it. A tally travels beside a step's mail to
// the meter, and is in neither the hash nor a snapshot, so it may depend on what a cache holds.
#pragma once

#include <stdint.h>

typedef enum lz_tally_kind {
    LZ_TALLY_RECALLS,         // Searches of a character's memory.
    LZ_TALLY_ARGUMENT_MISSES, // Queries that had to be solved.
    LZ_TALLY_PLAN_MISSES,     // Plans that had to be searched for.
    LZ_TALLY_KINDS,
} lz_tally_kind;

/// It is a record.
typedef struct lz_tally {
    uint32_t of[LZ_TALLY_KINDS];
} lz_tally;
