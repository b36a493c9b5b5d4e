// The state of a character's reflexes.
#pragma once

#include "mind/triggers.h"

typedef struct lz_reflexes {
    lz_triggers triggers;
    lz_proposals reactions; // Each stays until it has been performed.
} lz_reflexes;
