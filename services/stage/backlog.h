// The latest events, kept for clients that catch up after a gap. A zeroed backlog is ready.
#pragma once

#include "bus/caller.h"
#include "wire/event.h"

#include <jansson.h>

typedef struct lz_backlog {
    const lz_story *story; // Whose names its events use.
    lz_words halves[2];    // The older first. Each event has its tick and its length before it.
    uint64_t firsts[2];    // The number of each half's first event.
    uint64_t next;
} lz_backlog;

/// An event of another story, or one out of turn, makes it forget those before.
void lz_backlog_add(lz_backlog *backlog, const lz_story *story, uint64_t seq, uint32_t tick,
                    const lz_event *event);

/// The reply to `since`, with what the caller may see.
json_t *lz_backlog_answer(const lz_backlog *backlog, const lz_story *story, const lz_caller *caller,
                          const json_t *request);

void lz_backlog_free(lz_backlog *backlog);
