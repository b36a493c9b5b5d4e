#include "host/footprint.h"

#include <stdlib.h>
#include <sys/prctl.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    // Above the frames of an ordinary tick, which would pay for fresh pages every time.
    LARGE_BLOCK_BYTES = 2 << 20,
    SPARE_BYTES = 4 << 20,
};

void lz_footprint_limit(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES);
    mallopt(M_TRIM_THRESHOLD, SPARE_BYTES);
    mallopt(M_ARENA_MAX, 1); // Frames are made in one thread and freed in another.
    // A crowd's work is scattered over its memory. The C library reads this only as it starts.
    setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", 0);
#endif
}

static bool ranges_over_the_crowd(lz_service service)
{
    return service == LZ_WORLD || service == LZ_PERCEPTION || service == LZ_MIND;
}

void lz_footprint_suit(lz_service service)
{
    if (!ranges_over_the_crowd(service)) {
        prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);
    }
}

void lz_footprint_shed(lz_story *story, lz_service service)
{
    if (ranges_over_the_crowd(service)) {
        return;
    }
    if (story->terrain.map != NULL) {
        lz_map_shed_tiles(story->terrain.map);
    }
    if (service != LZ_DIRECTOR) {
        lz_store_free(&story->truth);
    }
    lz_footprint_trim();
}

void lz_footprint_trim(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
