// Turns what was read from a cluster into the report that docs/bench.md describes.
#pragma once

#include "load/figures.h"
#include "wire/mail.h"

enum {
    LZ_LAUNCHER = LZ_STAGE + 1, // As a service: the process that starts and watches the rest.
    LZ_METERED_SERVICES,
};

/// The cluster at one moment. The figures for a service are sums over its processes.
typedef struct lz_reading {
    json_t *statistics; // The reply.
    double cpu_s[LZ_METERED_SERVICES];
    double rss_mb[LZ_METERED_SERVICES];
    double own_cpu_s;    // Of the measuring process, with its clients.
    double recording_mb; // NaN with no recording.
} lz_reading;

typedef struct lz_measurement {
    uint32_t rate;
    uint32_t processes[LZ_METERED_SERVICES];
    lz_reading first;
    lz_reading last;
    lz_samples tick_ms;
    lz_curve rss_mb;   // By second, a point for each reading.
    lz_curve worst_ms; // Likewise, the longest tick since the reading before.
} lz_measurement;

/// How much the figure at this path of the statistics grew.
double lz_measurement_gain(const lz_measurement *measurement, const char *path);

/// Adds the figures to `report`. There must be at least one tick. It sorts the ticks' times.
void lz_measurement_report(lz_measurement *measurement, json_t *report);

void lz_measurement_free(lz_measurement *measurement);
