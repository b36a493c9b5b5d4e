// Limits how many requests each key may send: a second's worth at once, and then at that rate.
// Set `rates`, and zero the rest.
#pragma once

#include "bus/guard.h"

typedef struct lz_throttle {
    uint64_t rates[LZ_KEY_ROLES]; // Requests a second.
    lz_symbols keys;
    LZ_ARRAY(int64_t) paid_until_us; // By key: when its requests so far will have been earned.
} lz_throttle;

/// Counts a request if it may pass. A visitor with no key always may.
bool lz_throttle_passes(lz_throttle *throttle, const lz_visitor *visitor, int64_t now_us);

void lz_throttle_free(lz_throttle *throttle);
