// Times ticks and counts what the actors do. It is a transport that passes every job on to another,
// so the stage knows nothing of it, and nothing that it measures can reach the hash.
#pragma once

#include "bus/traffic.h"
#include "bus/transport.h"
#include "wire/event.h"

#include <jansson.h>

enum {
    LZ_METER_TICKS_KEPT = 8192
};

typedef struct lz_service_totals {
    int64_t waited_us; // How long the stage was held up by its steps.
    uint64_t letters;  // That it sent.
    uint64_t words;
} lz_service_totals;

typedef struct lz_meter_totals {
    uint64_t ticks;
    int64_t elapsed_us;
    int64_t busy_us;
    int64_t snapshots_us; // How long the stage was held up by actors' snapshots.
    lz_service_totals services[LZ_WORKER_SERVICES];
    uint64_t letters[LZ_MAIL_KINDS];
    uint64_t events[LZ_EVENT_KINDS];
    uint64_t tallies[LZ_TALLY_KINDS];
    uint64_t percepts;
    uint64_t acts;
    lz_traffic bus;
    lz_traffic feed;
} lz_meter_totals;

typedef struct lz_meter {
    lz_transport transport;
    lz_transport *inner;
    const lz_traffic *bus; // The owner may point these at the counts of its sockets.
    const lz_traffic *feed;
    int64_t lap_began_us; // 0 before the first tick.
    int64_t rested_us;    // In this lap.
    lz_meter_totals running;
    lz_meter_totals settled; // As of the last whole lap, so that all are for the same ticks.
    uint32_t tick_us[LZ_METER_TICKS_KEPT]; // A ring.
} lz_meter;

/// Readies a zeroed meter, which must then stay where it is, and returns the stage's transport.
lz_transport *lz_meter_wrap(lz_meter *meter, lz_transport *inner);

/// Call it for every event. The stage's own do not pass through the transport.
void lz_meter_count_event(lz_meter *meter, const lz_event *event);

/// Call it as each tick begins. A tick's time is all of the time until the next, less its rests.
void lz_meter_lap(lz_meter *meter);

/// Call it after waiting for the clock or a client, with the time at which the wait began.
void lz_meter_rested(lz_meter *meter, int64_t since_us);

/// The reply to `statistics`, which the caller owns.
json_t *lz_meter_answer(const lz_meter *meter, const lz_story *story, const json_t *request);
