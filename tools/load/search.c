#include "load/search.h"

uint32_t lz_crowd_search_next(lz_crowd_search *search, uint32_t tried, bool held, uint32_t most)
{
    *(held ? &search->held : &search->missed) = tried;
    if (search->missed == 0) {
        return tried >= most ? 0 : tried > most / 2 ? most : 2 * tried;
    }
    uint32_t gap = search->missed - search->held;
    return gap <= 1 || gap <= search->held / 20 ? 0 : search->held + gap / 2;
}
