// Finds the largest crowd that holds the rate: it doubles or halves until it has a size on each
// side, and then bisects until they are within 5%.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Zeroed, it is ready.
typedef struct lz_crowd_search {
    uint32_t held;   // The largest size that has held, or 0.
    uint32_t missed; // The smallest that has missed, or 0.
} lz_crowd_search;

/// Takes the outcome at one size. Returns the next size to try, up to `most`, or 0 when it is done.
uint32_t lz_crowd_search_next(lz_crowd_search *search, uint32_t tried, bool held, uint32_t most);
