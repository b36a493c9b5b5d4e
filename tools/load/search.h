// Finds the largest crowd that holds the rate, to within 5%. The first runs aim by how full the
// tick was. If that has not settled it, it doubles until a size misses, and then bisects.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Zeroed, it is ready.
typedef struct lz_crowd_search {
    uint32_t held;   // The largest size that has held, or 0.
    uint32_t missed; // The smallest that has missed, or 0.
    uint32_t runs;
} lz_crowd_search;

/// Takes the outcome at one size, where `load` is the share of its period that a slow tick took, or
/// NAN. Returns the next size to try, up to `most`, or 0 when it is done.
uint32_t lz_crowd_search_next(lz_crowd_search *search, uint32_t tried, bool held, double load,
                              uint32_t most);
