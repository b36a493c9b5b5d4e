// Times clients' acts, from the request to its reply, to its start on the feed, and to the first
// reaction. It reads no clock: it is told when things arrived, in any order.
#pragma once

#include "base/symbols.h"

#include <jansson.h>
#include <stdbool.h>

/// Times are in microseconds, and 0 for what has not happened.
typedef struct lz_timed_act {
    int64_t sent_us;
    int64_t replied_us;
    int64_t started_us;
    int64_t reacted_us;
    uint32_t start_tick;
    uint32_t lasted; // Ticks from its start until what was reacted to.
    bool under_way;
} lz_timed_act;

/// The latest start or end of one performer's acts, which is what others would be reacting to.
typedef struct lz_stimulus {
    uint32_t act; // Or LZ_NONE.
    uint32_t tick;
} lz_stimulus;

/// Zero it and set `rate`.
typedef struct lz_stopwatch {
    uint32_t rate;
    lz_symbols ids;
    LZ_ARRAY(lz_timed_act) acts; // By id.
    lz_symbols performers;
    LZ_ARRAY(lz_stimulus) stimuli; // By performer.
} lz_stopwatch;

/// Has it look out for the acts of this character, or with "" for those that have no performer.
void lz_stopwatch_expect(lz_stopwatch *watch, const char *performer);

void lz_stopwatch_reply(lz_stopwatch *watch, const json_t *reply, int64_t sent_us, int64_t now_us);
void lz_stopwatch_event(lz_stopwatch *watch, const json_t *event, int64_t now_us);

/// Adds `acts`, `acts_under_way`, `reply_ms`, `start_ms` and `reaction_ms` to the report, for the
/// acts that started from tick `first` until before tick `end`.
void lz_stopwatch_report(const lz_stopwatch *watch, uint32_t first, uint32_t end, json_t *report);

void lz_stopwatch_free(lz_stopwatch *watch);
