// The replies to `status` and `statistics`, in Prometheus's text format. docs/operating.md lists
// the metrics.
#pragma once

#include "base/text.h"
#include "bus/roster.h"

#include <jansson.h>

enum {
    LZ_TICK_BUCKETS = 11
};

/// A zeroed value has no readings yet.
typedef struct lz_readings {
    json_t *status;
    json_t *statistics;
    uint64_t ticks_within[LZ_TICK_BUCKETS]; // Each bucket also counts those before it.
    uint64_t ticks;
    uint64_t ticks_us;
} lz_readings;

/// Takes both replies. `statistics` lists the times of the ticks since the update before.
void lz_readings_update(lz_readings *readings, json_t *status, json_t *statistics);

void lz_readings_free(lz_readings *readings);

/// Adds what every process reports of itself.
void lz_metrics_write_process(lz_text *out, lz_service service, bool is_ready);

/// Adds nothing until there are readings.
void lz_metrics_write_run(lz_text *out, const lz_readings *readings);
