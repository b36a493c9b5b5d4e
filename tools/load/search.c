#include "load/search.h"

#include <math.h>

enum {
    AIMED_RUNS = 4,
    LEAP_MAX = 16, // A small crowd's tick says little about a much larger one's.
    PRECISION = 20,
};

uint32_t lz_crowd_search_next(lz_crowd_search *search, uint32_t tried, bool held, double load,
                              uint32_t most)
{
    *(held ? &search->held : &search->missed) = tried;
    uint32_t step = search->held >= PRECISION ? search->held / PRECISION : 1;
    if (search->missed == 0 ? tried >= most : search->missed - search->held <= step) {
        return 0;
    }
    // At either of these ends, one more run can finish the search.
    double low = search->held + step;
    double high = search->missed == 0
                      ? (double)tried * LEAP_MAX
                      : fmin(ceil(search->missed / (1 + 1.0 / PRECISION)) + 1, search->missed - 1);
    double next =
        search->missed == 0 ? 2.0 * tried : search->held + (search->missed - search->held) / 2.0;
    if (++search->runs <= AIMED_RUNS && load > 0 && held == (load <= 1)) {
        next = fmax(fmin(tried / load, high), low);
    }
    return (uint32_t)fmin(next, most);
}
