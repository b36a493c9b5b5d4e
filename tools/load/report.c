#include "load/report.h"

#include "bus/roster.h"
#include "wire/document.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    TIMELINE_MAX = 240
};

double lz_measurement_gain(const lz_measurement *measurement, const char *path)
{
    return lz_figure(measurement->last.statistics, path) -
           lz_figure(measurement->first.statistics, path);
}

static double gain_under(const lz_measurement *measurement, const char *group, const char *key)
{
    char path[128];
    snprintf(path, sizeof path, "%s.%s", group, key);
    return lz_measurement_gain(measurement, path);
}

static double seconds_of(const lz_measurement *measurement)
{
    return lz_measurement_gain(measurement, "elapsed_us") / 1e6;
}

static double cpu_of(const lz_measurement *measurement, int service)
{
    return measurement->last.cpu_s[service] - measurement->first.cpu_s[service];
}

static void put_rates(const lz_measurement *measurement, json_t *map, const char *group,
                      double divisor)
{
    const char *key;
    json_t *total;
    json_object_foreach(json_object_get(measurement->last.statistics, group), key, total)
    {
        lz_figure_put(map, key, gain_under(measurement, group, key) / divisor);
    }
}

// The rate holds if 99 ticks in 100 fit their period, and the run keeps up with the clock.
static void put_pace(lz_measurement *measurement, json_t *report)
{
    double budget_ms = 1000.0 / measurement->rate;
    double ticks = lz_measurement_gain(measurement, "ticks");
    double seconds = seconds_of(measurement);
    uint32_t late = 0;
    for (uint32_t i = 0; i < measurement->tick_ms.count; i++) {
        late += measurement->tick_ms.items[i] > budget_ms;
    }
    lz_figure_put_count(report, "rate", measurement->rate);
    lz_figure_put(report, "seconds", seconds);
    lz_figure_put_count(report, "ticks", (int64_t)ticks);
    json_t *spread = lz_figures_spread(&measurement->tick_ms);
    lz_figure_put(spread, "mean", lz_measurement_gain(measurement, "busy_us") / 1000 / ticks);
    json_object_set_new(report, "tick_ms", spread);
    bool kept_up = seconds * measurement->rate <= ticks * 1.01 + 1;
    json_object_set_new(report, "held",
                        json_boolean(kept_up && lz_figure(spread, "p99") <= budget_ms));
    lz_figure_put(report, "achieved_rate", ticks / seconds);
    lz_figure_put_count(report, "late_ticks", late);
}

static void put_resources(const lz_measurement *measurement, json_t *report, double minds)
{
    double cpu_s = 0;
    for (int service = 0; service < LZ_METERED_SERVICES; service++) {
        cpu_s += cpu_of(measurement, service);
    }
    const lz_curve *memory = &measurement->rss_mb;
    double peak_mb = 0;
    for (uint32_t i = 0; i < memory->count; i++) {
        peak_mb = fmax(peak_mb, memory->items[i].y);
    }
    uint32_t half = memory->count / 2;
    lz_figure_put(report, "cpu_s", cpu_s);
    lz_figure_put(report, "cores_used", cpu_s / seconds_of(measurement));
    lz_figure_put(report, "bench_cpu_s",
                  measurement->last.own_cpu_s - measurement->first.own_cpu_s);
    json_object_set_new(report, "recording", json_boolean(!isnan(measurement->last.recording_mb)));
    lz_figure_put(report, "recording_mb", measurement->last.recording_mb);
    lz_figure_put(report, "rss_mb", peak_mb);
    lz_figure_put(report, "rss_kb_per_character", peak_mb * 1024 / minds);
    lz_figure_put(report, "rss_growth_mb_per_minute",
                  60 * lz_figures_slope(memory->items + half, memory->count - half));
}

static void put_work(const lz_measurement *measurement, json_t *report, double minds)
{
    double seconds = seconds_of(measurement);
    double story_seconds = lz_measurement_gain(measurement, "ticks") / measurement->rate;
    put_rates(measurement, lz_document_put_map(report, "per_second"), "counts", seconds);
    put_rates(measurement, lz_document_put_map(report, "per_character_second"), "counts",
              story_seconds * minds);
    put_rates(measurement, lz_document_put_map(report, "events_per_second"), "events", seconds);
    put_rates(measurement, lz_document_put_map(report, "bus_per_second"), "bus", seconds);
    put_rates(measurement, lz_document_put_map(report, "feed_per_second"), "feed", seconds);
    json_t *hits = lz_document_put_map(report, "cache_hit_rate");
    const char *key;
    json_t *total;
    json_object_foreach(json_object_get(measurement->last.statistics, "cache_misses"), key, total)
    {
        lz_figure_put(hits, key,
                      1 - gain_under(measurement, "cache_misses", key) /
                              gain_under(measurement, "counts", key));
    }
}

static json_t *put_service(const lz_measurement *measurement, json_t *services, int service)
{
    json_t *each = lz_document_put_map(
        services, service == LZ_LAUNCHER ? "launcher" : lz_service_name((lz_service)service));
    lz_figure_put_count(each, "processes", measurement->processes[service]);
    if (measurement->processes[service] > 0) {
        lz_figure_put(each, "cpu_s", cpu_of(measurement, service));
        lz_figure_put(each, "rss_mb", measurement->last.rss_mb[service]);
    }
    return each;
}

// The stage's share is whatever part of the tick it did not spend waiting for an actor.
static void put_services(const lz_measurement *measurement, json_t *report)
{
    json_t *services = lz_document_put_map(report, "services");
    double seconds = seconds_of(measurement);
    double busy_us = lz_measurement_gain(measurement, "busy_us");
    double snapshots = lz_measurement_gain(measurement, "snapshots_us") / busy_us;
    double own = 1 - snapshots;
    double serial = 0;
    double serial_cpu_s = cpu_of(measurement, LZ_STAGE);
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        char group[64];
        snprintf(group, sizeof group, "services.%s", lz_service_name(service));
        double share = gain_under(measurement, group, "waited_us") / busy_us;
        json_t *each = put_service(measurement, services, (int)service);
        lz_figure_put(each, "tick_share", share);
        lz_figure_put(each, "letters_per_second",
                      gain_under(measurement, group, "letters") / seconds);
        lz_figure_put(each, "bytes_per_second", gain_under(measurement, group, "bytes") / seconds);
        own -= share;
        serial += lz_service_scales(service) ? 0 : share;
        serial_cpu_s += lz_service_scales(service) ? 0 : cpu_of(measurement, (int)service);
    }
    lz_figure_put(put_service(measurement, services, LZ_STAGE), "tick_share", own);
    bool embedded = measurement->processes[LZ_LAUNCHER] == 0;
    if (!embedded) {
        put_service(measurement, services, LZ_LAUNCHER);
    }
    lz_figure_put(report, "snapshot_share", snapshots);
    lz_figure_put(report, "serial_share", serial + own);
    lz_figure_put(report, "serial_cpu_share",
                  embedded ? NAN : serial_cpu_s / lz_figure(report, "cpu_s"));
}

// Where readings are merged, the worst of each figure stands for them.
static json_t *timeline(const lz_measurement *measurement)
{
    json_t *points = json_array();
    uint32_t count = measurement->rss_mb.count;
    uint32_t stride = (count + TIMELINE_MAX - 1) / TIMELINE_MAX;
    double rss_mb = NAN;
    double worst_ms = NAN;
    for (uint32_t i = 0; i < count; i++) {
        rss_mb = fmax(rss_mb, measurement->rss_mb.items[i].y);
        worst_ms = fmax(worst_ms, measurement->worst_ms.items[i].y);
        if ((i + 1) % stride == 0 || i + 1 == count) {
            json_t *point = json_object();
            lz_figure_put(point, "second", measurement->rss_mb.items[i].x);
            lz_figure_put(point, "rss_mb", rss_mb);
            lz_figure_put(point, "max_tick_ms", worst_ms);
            json_array_append_new(points, point);
            rss_mb = worst_ms = NAN;
        }
    }
    return points;
}

void lz_measurement_report(lz_measurement *measurement, json_t *report)
{
    double crowd = lz_figure(measurement->last.statistics, "crowd");
    double named = lz_figure(measurement->last.statistics, "named");
    lz_figure_put_count(report, "characters", (int64_t)crowd);
    lz_figure_put_count(report, "named_characters", (int64_t)named);
    put_pace(measurement, report);
    put_resources(measurement, report, crowd + named);
    put_work(measurement, report, crowd + named);
    put_services(measurement, report);
    json_object_set_new(report, "timeline", timeline(measurement));
}

void lz_measurement_free(lz_measurement *measurement)
{
    json_decref(measurement->first.statistics);
    json_decref(measurement->last.statistics);
    LZ_FREE(&measurement->tick_ms);
    LZ_FREE(&measurement->rss_mb);
    LZ_FREE(&measurement->worst_ms);
}
