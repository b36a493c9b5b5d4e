#include "host/footprint.h"

#include <stdlib.h>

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
    // A crowd's work is scattered over its memory. The C library reads this only as it starts.
    setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", 0);
#endif
}

void lz_footprint_shed(lz_story *story, lz_service service)
{
    if (service == LZ_WORLD || service == LZ_PERCEPTION || service == LZ_MIND) {
        return;
    }
    if (story->terrain.map != NULL) {
        lz_map_shed_tiles(story->terrain.map);
    }
    lz_footprint_trim();
}

void lz_footprint_trim(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
