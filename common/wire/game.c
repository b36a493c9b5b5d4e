#include "wire/game.h"

uint32_t lz_standing_after(uint32_t standing, lz_cast_change change)
{
    switch (change) {
    case LZ_CAST_SPAWNED:
        return 0;
    case LZ_CAST_REMOVED:
        return LZ_ABSENT;
    case LZ_CAST_FULL:
        return standing & LZ_TAKEN;
    case LZ_CAST_BACKGROUND:
        return (standing & LZ_TAKEN) | LZ_BACKGROUND;
    case LZ_CAST_DORMANT:
        return (standing & LZ_TAKEN) | LZ_DORMANT;
    case LZ_CAST_TAKEN:
        return standing | LZ_TAKEN;
    default:
        return standing & ~(uint32_t)LZ_TAKEN;
    }
}

uint32_t lz_standings_recast(lz_standings *standings, const lz_recasting *recasting)
{
    uint32_t before = lz_standing(standings, recasting->character);
    lz_standing_set(standings, recasting->character, lz_standing_after(before, recasting->change));
    return before;
}

const char *lz_cast_change_name(lz_cast_change change)
{
    static const char *const names[] = {"spawned", "removed", "full",    "background",
                                        "dormant", "taken",   "released"};
    return names[change];
}
