#include "host/saves/watch.h"

#include "base/hash.h"
#include "bus/clock.h"
#include "story/library.h"

#include <string.h>
#include <sys/stat.h>

void lz_watch_follow(lz_watch *watch, const lz_bundle *bundle)
{
    for (uint32_t i = 0; i < bundle->sources.count; i++) {
        const char *path = bundle->sources.items[i]->name;
        if (!lz_library_names(path)) {
            lz_symbols_intern(&watch->paths, path, strlen(path));
        }
    }
}

static uint64_t stamp_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        return 0;
    }
    int64_t marks[] = {(int64_t)file.st_ino, file.st_size,        file.st_mtim.tv_sec,
                       file.st_mtim.tv_nsec, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
    return lz_hash_bytes(marks, sizeof marks);
}

bool lz_watch_has_news(lz_watch *watch)
{
    int64_t now_ms = lz_clock_ms();
    if (now_ms - watch->looked_ms < LZ_WATCH_MS) {
        return false;
    }
    uint64_t stamp = 1;
    for (uint32_t i = 0; i < lz_symbols_count(&watch->paths); i++) {
        stamp = lz_hash_mix(stamp ^ stamp_of(lz_symbols_name(&watch->paths, i)));
    }
    bool is_due = stamp != watch->settled || (watch->retry_ms > 0 && now_ms >= watch->retry_ms);
    bool has_news = is_due && stamp == watch->seen;
    watch->looked_ms = now_ms;
    watch->seen = stamp;
    watch->settled = has_news ? stamp : watch->settled;
    return has_news;
}

void lz_watch_free(lz_watch *watch)
{
    lz_symbols_free(&watch->paths);
    LZ_FREE(&watch->complaint);
}
