// Notices that a story's files have been edited.
#pragma once

#include "story/compile.h"

enum {
    LZ_WATCH_MS = 100 // Between looks at the files.
};

/// A zeroed one takes the files to have changed, once they have been followed.
typedef struct lz_watch {
    lz_symbols paths;
    uint64_t settled; // The files' stamp when a change was last reported.
    uint64_t seen;    // And at the last look.
    int64_t looked_ms;
    int64_t retry_ms;  // When to report a change anyway, or 0. A missing file may have come.
    lz_text complaint; // What was wrong with the last edit, if anything.
} lz_watch;

/// Adds the bundle's files to those that it looks at.
void lz_watch_follow(lz_watch *watch, const lz_bundle *bundle);

/// True once after each change, when the files have been left alone for a moment, as an editor may
/// write one in several steps. It looks only now and then, so it may be called at any rate.
bool lz_watch_has_news(lz_watch *watch);

void lz_watch_free(lz_watch *watch);
