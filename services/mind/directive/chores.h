// The directives that a character has been given.
#pragma once

#include "mind/character.h"
#include "wire/direction.h"

/// It is a record.
typedef struct lz_chore {
    lz_directive directive;
    uint32_t key;        // Of its proposal, or LZ_NONE while it has none.
    uint32_t way;        // The plot's way that it took last, or LZ_NONE.
    uint32_t is_plain;   // 1 if the proposal is the step itself.
    uint32_t is_waiting; // 1 once it has said that it sees no way.
    uint32_t tries;
    uint32_t not_before;
    lz_term goal;
} lz_chore;

typedef LZ_ARRAY(lz_chore) lz_chores; // It works on the first.
