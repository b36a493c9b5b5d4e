// Measurements, and reading and writing them in JSON reports.
#pragma once

#include "base/array.h"

#include <jansson.h>

typedef LZ_ARRAY(double) lz_samples;

typedef struct lz_xy {
    double x;
    double y;
} lz_xy;

typedef LZ_ARRAY(lz_xy) lz_curve;

/// Sorts the samples, and returns their `p50`, `p99` and `max` by nearest rank with `samples`,
/// their count. With no samples it is a JSON null.
json_t *lz_figures_spread(lz_samples *samples);

/// The slope of the least-squares line, or NaN if the points do not decide one.
double lz_figures_slope(const lz_xy *points, uint32_t count);

/// Rounds to four decimals. What is not finite, such as a share of nothing, becomes null.
void lz_figure_put(json_t *map, const char *key, double value);
void lz_figure_put_count(json_t *map, const char *key, int64_t count);

/// What lies at a path of keys such as "tick_ms.p99", or NULL.
const json_t *lz_figure_find(const json_t *map, const char *path);

/// The number at the path, or NaN.
double lz_figure(const json_t *map, const char *path);
