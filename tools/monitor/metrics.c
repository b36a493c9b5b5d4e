#include "monitor/metrics.h"

#include "load/machine.h"

#include <string.h>
#include <unistd.h>

static const uint32_t bucket_us[LZ_TICK_BUCKETS] = {500,   1000,   2500,   5000,   10000,  25000,
                                                    50000, 100000, 250000, 500000, 1000000};

// A number in a reply, or with a `label` one number for each key of a map. `within` then names the
// number if the map's values are maps too.
typedef struct metric {
    const char *name;
    const char *help;
    const char *key;
    const char *within;
    const char *label;
    double per_unit; // Of the reply's units in one of the metric's, if they differ.
} metric;

static const metric from_status[] = {
    {"lazzi_tick", "The tick that the story has reached.", "tick"},
    {"lazzi_rate_hertz", "Ticks a second that the run aims for.", "rate"},
    {"lazzi_lag_seconds", "How far the run is behind the clock.", "lag_ms", .per_unit = 1e3},
    {"lazzi_recoveries_total", "Times that the run was restored after a death.", "recoveries"},
    {"lazzi_feed_topics", "Topics that clients subscribe to.", "topics"},
};

static const metric from_statistics[] = {
    {"lazzi_work_total", "Work done, by kind.", "counts", .label = "kind"},
    {"lazzi_cache_misses_total", "Work that no cache spared.", "cache_misses", .label = "kind"},
    {"lazzi_events_total", "Events of the story, by kind.", "events", .label = "kind"},
    {"lazzi_waiting_seconds_total", "Time that ticks waited for a service.", "services",
     "waited_us", "service", 1e6},
    {"lazzi_letters_total", "Letters that a service sent.", "services", "letters", "service"},
    {"lazzi_snapshot_seconds_total", "Time that ticks waited for snapshots.", "snapshots_us",
     .per_unit = 1e6},
    {"lazzi_bus_bytes_total", "Bytes between the stage and its workers.", "bus", "bytes"},
    {"lazzi_feed_bytes_total", "Bytes published on the feed.", "feed", "bytes"},
};

void lz_readings_update(lz_readings *readings, json_t *status, json_t *statistics)
{
    lz_readings_free(readings);
    readings->status = status;
    readings->statistics = statistics;
    const json_t *times = json_object_get(statistics, "tick_us");
    for (size_t i = 0; i < json_array_size(times); i++) {
        uint64_t taken_us = (uint64_t)json_integer_value(json_array_get(times, i));
        for (int bucket = 0; bucket < LZ_TICK_BUCKETS; bucket++) {
            readings->ticks_within[bucket] += taken_us <= bucket_us[bucket];
        }
        readings->ticks++;
        readings->ticks_us += taken_us;
    }
}

void lz_readings_free(lz_readings *readings)
{
    json_decref(readings->status);
    json_decref(readings->statistics);
}

static void introduce(lz_text *out, const char *name, const char *help)
{
    const char *suffix = strrchr(name, '_');
    lz_text_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
                   strcmp(suffix, "_total") == 0 ? "counter" : "gauge");
}

static void write_single(lz_text *out, const char *name, const char *help, double value)
{
    introduce(out, name, help);
    lz_text_printf(out, "%s %.15g\n", name, value);
}

static double value_of(const metric *each, const json_t *value)
{
    const json_t *number = each->within != NULL ? json_object_get(value, each->within) : value;
    return json_number_value(number) / (each->per_unit > 0 ? each->per_unit : 1);
}

static void write_metric(lz_text *out, const metric *each, const json_t *reply)
{
    json_t *value = json_object_get(reply, each->key);
    if (each->label == NULL) {
        write_single(out, each->name, each->help, value_of(each, value));
        return;
    }
    introduce(out, each->name, each->help);
    for (void *at = json_object_iter(value); at != NULL; at = json_object_iter_next(value, at)) {
        lz_text_printf(out, "%s{%s=\"%s\"} %.15g\n", each->name, each->label,
                       json_object_iter_key(at), value_of(each, json_object_iter_value(at)));
    }
}

static void write_processes(lz_text *out, const json_t *processes)
{
    introduce(out, "lazzi_processes", "Processes in the cluster, by service.");
    for (lz_service service = LZ_WORLD; service <= LZ_STAGE; service++) {
        const char *name = lz_service_name(service);
        unsigned count = 0;
        for (size_t i = 0; i < json_array_size(processes); i++) {
            const json_t *of = json_object_get(json_array_get(processes, i), "service");
            count += json_is_string(of) && strcmp(json_string_value(of), name) == 0;
        }
        lz_text_printf(out, "lazzi_processes{service=\"%s\"} %u\n", name, count);
    }
}

static void write_tick_times(lz_text *out, const lz_readings *readings)
{
    const char *name = "lazzi_tick_duration_seconds";
    lz_text_printf(out, "# HELP %s Time that a tick took, without its rest.\n# TYPE %s histogram\n",
                   name, name);
    for (int bucket = 0; bucket < LZ_TICK_BUCKETS; bucket++) {
        lz_text_printf(out, "%s_bucket{le=\"%g\"} %.15g\n", name, bucket_us[bucket] / 1e6,
                       (double)readings->ticks_within[bucket]);
    }
    lz_text_printf(out, "%s_bucket{le=\"+Inf\"} %.15g\n%s_sum %.15g\n%s_count %.15g\n", name,
                   (double)readings->ticks, name, (double)readings->ticks_us / 1e6, name,
                   (double)readings->ticks);
}

void lz_metrics_write_process(lz_text *out, lz_service service, bool is_ready)
{
    introduce(out, "lazzi_build_info", "This process's service and version.");
    lz_text_printf(out, "lazzi_build_info{service=\"%s\",version=\"%s\"} 1\n",
                   lz_service_name(service), LAZZI_VERSION);
    write_single(out, "lazzi_ready", "1 while /readyz succeeds.", is_ready);
    write_single(out, "process_cpu_seconds_total", "CPU time of this process.",
                 lz_process_cpu_s(getpid()));
    write_single(out, "process_resident_memory_bytes", "Memory that this process holds.",
                 lz_process_rss_mb(getpid()) * (1 << 20));
}

void lz_metrics_write_run(lz_text *out, const lz_readings *readings)
{
    if (readings->status == NULL) {
        return;
    }
    for (size_t i = 0; i < LZ_COUNT(from_status); i++) {
        write_metric(out, &from_status[i], readings->status);
    }
    write_processes(out, json_object_get(readings->status, "processes"));
    write_tick_times(out, readings);
    for (size_t i = 0; i < LZ_COUNT(from_statistics); i++) {
        write_metric(out, &from_statistics[i], readings->statistics);
    }
}
