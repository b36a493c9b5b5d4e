#include "load/figures.h"

#include <math.h>
#include <string.h>

static int compare_samples(const void *left, const void *right)
{
    double first = *(const double *)left;
    double second = *(const double *)right;
    return (first > second) - (first < second);
}

static double percentile(const lz_samples *sorted, uint64_t percent)
{
    return sorted->items[(sorted->count * percent + 99) / 100 - 1];
}

json_t *lz_figures_spread(lz_samples *samples)
{
    if (samples->count == 0) {
        return json_null();
    }
    LZ_SORT(samples, compare_samples);
    json_t *spread = json_object();
    lz_figure_put(spread, "p50", percentile(samples, 50));
    lz_figure_put(spread, "p99", percentile(samples, 99));
    lz_figure_put(spread, "max", percentile(samples, 100));
    lz_figure_put_count(spread, "samples", samples->count);
    return spread;
}

double lz_figures_slope(const lz_xy *points, uint32_t count)
{
    lz_xy mean = {0};
    for (uint32_t i = 0; i < count; i++) {
        mean.x += points[i].x / count;
        mean.y += points[i].y / count;
    }
    double covariance = 0;
    double variance = 0;
    for (uint32_t i = 0; i < count; i++) {
        covariance += (points[i].x - mean.x) * (points[i].y - mean.y);
        variance += (points[i].x - mean.x) * (points[i].x - mean.x);
    }
    return variance > 0 ? covariance / variance : NAN;
}

void lz_figure_put(json_t *map, const char *key, double value)
{
    // Adding zero turns a negative zero into a plain one.
    json_object_set_new(map, key,
                        isfinite(value) ? json_real(round(value * 1e4) / 1e4 + 0.0) : json_null());
}

void lz_figure_put_count(json_t *map, const char *key, int64_t count)
{
    json_object_set_new(map, key, json_integer(count));
}

const json_t *lz_figure_find(const json_t *map, const char *path)
{
    while (*path != '\0') {
        size_t length = strcspn(path, ".");
        map = json_object_getn(map, path, length);
        path += length + (path[length] == '.');
    }
    return map;
}

double lz_figure(const json_t *map, const char *path)
{
    const json_t *value = lz_figure_find(map, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}
