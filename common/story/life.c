#include "story/life.h"

const lz_deed *lz_life_deed(const lz_life *life, uint32_t predicate)
{
    for (uint32_t i = 0; i < life->deeds.count; i++) {
        if (life->deeds.items[i].predicate == predicate) {
            return &life->deeds.items[i];
        }
    }
    return NULL;
}

void lz_life_free(lz_life *life)
{
    for (uint32_t i = 0; i < life->routines.count; i++) {
        lz_routine *routine = &life->routines.items[i];
        LZ_FREE(&routine->bids);
        LZ_FREE(&routine->goals);
        LZ_FREE(&routine->leaving);
        LZ_FREE(&routine->returning);
        LZ_FREE(&routine->watches);
    }
    LZ_FREE(&life->routines);
    LZ_FREE(&life->announcements);
    LZ_FREE(&life->handlers);
    LZ_FREE(&life->deeds);
    lz_symbols_free(&life->manners);
}
