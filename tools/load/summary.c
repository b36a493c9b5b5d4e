#include "load/summary.h"

#include "load/figures.h"

#include <math.h>
#include <stdbool.h>

static bool is_set(const json_t *report, const char *key)
{
    return json_is_true(json_object_get(report, key));
}

void lz_summary_verdict(FILE *out, const json_t *report)
{
    double rate = lz_figure(report, "rate");
    fprintf(out, "%s %.0f Hz with a crowd of %.0f: the 99th-percentile tick took %.2f ms of %.2f",
            is_set(report, "held") ? "Held" : "MISSED", rate, lz_figure(report, "characters"),
            lz_figure(report, "tick_ms.p99"), 1000 / rate);
    if (!is_set(report, "held")) {
        fprintf(out, "; %.0f of %.0f ticks overran, and it ran at %.1f Hz",
                lz_figure(report, "late_ticks"), lz_figure(report, "ticks"),
                lz_figure(report, "achieved_rate"));
    }
    fputs(".\n", out);
    if (lz_figure(report, "clients.lost") > 0) {
        fprintf(out, "Clients that were reading LOST %.0f events.\n",
                lz_figure(report, "clients.lost"));
    }
    if (is_set(report, "interrupted")) {
        fprintf(out, "It was interrupted after %.1f s.\n", lz_figure(report, "seconds"));
    }
}

json_t *lz_summary_hardware(const json_t *report)
{
    const char *cpu = json_string_value(lz_figure_find(report, "hardware.cpu"));
    double cores = lz_figure(report, "hardware.cores");
    return json_sprintf("%s, %.0f core%s", cpu != NULL ? cpu : "unknown", cores,
                        cores == 1 ? "" : "s");
}

// A figure that does not apply is a dash.
static void print_cell(FILE *out, int width, int decimals, double value)
{
    if (isnan(value)) {
        fprintf(out, " %*s", width, "-");
    } else {
        fprintf(out, " %*.*f", width, decimals, value);
    }
}

static void print_spread(FILE *out, const char *label, const json_t *spread)
{
    fprintf(out, "%-22s", label);
    print_cell(out, 9, 2, lz_figure(spread, "p50"));
    print_cell(out, 9, 2, lz_figure(spread, "p99"));
    print_cell(out, 9, 2, lz_figure(spread, "max"));
    print_cell(out, 9, 0, fmax(lz_figure(spread, "samples"), 0));
    fputc('\n', out);
}

static void print_times(FILE *out, const json_t *report)
{
    fprintf(out, "\n%-22s %9s %9s %9s %9s\n", "Milliseconds", "p50", "p99", "max", "samples");
    print_spread(out, "a tick", json_object_get(report, "tick_ms"));
    if (lz_figure(report, "clients.acts") > 0) {
        print_spread(out, "act to reply", lz_figure_find(report, "clients.reply_ms"));
        print_spread(out, "act to its start", lz_figure_find(report, "clients.start_ms"));
        print_spread(out, "act to first reaction", lz_figure_find(report, "clients.reaction_ms"));
    }
}

static void print_work(FILE *out, const json_t *report)
{
    fprintf(out, "\n%-12s %9s %14s %12s\n", "Each second", "in all", "per character",
            "cache hit %");
    const char *name;
    json_t *total;
    json_object_foreach(json_object_get(report, "per_second"), name, total)
    {
        fprintf(out, "%-12s", name);
        print_cell(out, 9, 1, json_number_value(total));
        print_cell(out, 14, 4, lz_figure(json_object_get(report, "per_character_second"), name));
        print_cell(out, 12, 1, 100 * lz_figure(json_object_get(report, "cache_hit_rate"), name));
        fputc('\n', out);
    }
}

static void print_services(FILE *out, const json_t *report)
{
    fprintf(out, "\n%-12s %9s %9s %8s %8s %10s %9s\n", "Service", "processes", "% of tick", "CPU s",
            "MB", "letters/s", "KB/s");
    const char *name;
    json_t *service;
    json_object_foreach(json_object_get(report, "services"), name, service)
    {
        fprintf(out, "%-12s", name);
        print_cell(out, 9, 0, lz_figure(service, "processes"));
        print_cell(out, 9, 1, 100 * lz_figure(service, "tick_share"));
        print_cell(out, 8, 2, lz_figure(service, "cpu_s"));
        print_cell(out, 8, 1, lz_figure(service, "rss_mb"));
        print_cell(out, 10, 0, lz_figure(service, "letters_per_second"));
        print_cell(out, 9, 1, lz_figure(service, "bytes_per_second") / 1024);
        fputc('\n', out);
    }
}

static void print_totals(FILE *out, const json_t *report)
{
    fprintf(out, "\nSerial    %.1f%% of the tick; snapshots take %.1f%%\n",
            100 * lz_figure(report, "serial_share"), 100 * lz_figure(report, "snapshot_share"));
    fprintf(out, "CPU       %.2f s, or %.2f cores\n", lz_figure(report, "cpu_s"),
            lz_figure(report, "cores_used"));
    fprintf(out, "Memory    %.1f MB at most, or %.1f KB a character", lz_figure(report, "rss_mb"),
            lz_figure(report, "rss_kb_per_character"));
    if (!isnan(lz_figure(report, "rss_growth_mb_per_minute"))) {
        fprintf(out, "; %+.2f MB a minute in the second half",
                lz_figure(report, "rss_growth_mb_per_minute"));
    }
    fprintf(out, "\nBus       %.0f frames and %.1f KB a second\n",
            lz_figure(report, "bus_per_second.frames"),
            lz_figure(report, "bus_per_second.bytes") / 1024);
    if (is_set(report, "recording")) {
        fprintf(out, "Recording %.1f MB at the end\n", lz_figure(report, "recording_mb"));
    }
    if (lz_figure(report, "clients.count") > 0) {
        fprintf(out,
                "Clients   %.0f, with %.0f frozen; %.0f events for each, %.0f lost by readers\n",
                lz_figure(report, "clients.count"), lz_figure(report, "clients.frozen"),
                lz_figure(report, "clients.events_each"), lz_figure(report, "clients.lost"));
    }
    json_t *hardware = lz_summary_hardware(report);
    fprintf(out, "Hardware  %s\n", json_string_value(hardware));
    json_decref(hardware);
}

void lz_summary_print(FILE *out, const json_t *report)
{
    const char *title = json_string_value(json_object_get(report, "story"));
    fprintf(out, "%s: %.0f ticks in %.1f s, %s%s\n",
            title != NULL && title[0] != '\0' ? title : "Untitled", lz_figure(report, "ticks"),
            lz_figure(report, "seconds"), is_set(report, "embedded") ? "embedded" : "as a cluster",
            is_set(report, "caches") ? "" : ", with no caches");
    print_times(out, report);
    print_work(out, report);
    print_services(out, report);
    print_totals(out, report);
    fputc('\n', out);
    lz_summary_verdict(out, report);
}

void lz_summary_print_table(FILE *out, const json_t *reports)
{
    fprintf(out, " %10s %7s %9s %9s %9s %7s %8s %8s  %s\n", "characters", "workers", "p50 ms",
            "p99 ms", "max ms", "cores", "MB", "serial %", "rate");
    for (size_t i = 0; i < json_array_size(reports); i++) {
        const json_t *report = json_array_get(reports, i);
        print_cell(out, 10, 0, lz_figure(report, "characters"));
        print_cell(out, 7, 0, lz_figure(report, "workers"));
        print_cell(out, 9, 2, lz_figure(report, "tick_ms.p50"));
        print_cell(out, 9, 2, lz_figure(report, "tick_ms.p99"));
        print_cell(out, 9, 2, lz_figure(report, "tick_ms.max"));
        print_cell(out, 7, 2, lz_figure(report, "cores_used"));
        print_cell(out, 8, 1, lz_figure(report, "rss_mb"));
        print_cell(out, 8, 1, 100 * lz_figure(report, "serial_share"));
        fprintf(out, "  %s\n", is_set(report, "held") ? "held" : "MISSED");
    }
}

static const char *const columns[] = {
    "characters",
    "workers",
    "embedded",
    "caches",
    "recording",
    "rate",
    "ticks",
    "seconds",
    "held",
    "achieved_rate",
    "tick_ms.p50",
    "tick_ms.p99",
    "tick_ms.max",
    "tick_ms.mean",
    "cpu_s",
    "cores_used",
    "rss_mb",
    "rss_growth_mb_per_minute",
    "per_second.moves",
    "per_second.percepts",
    "per_second.acts",
    "per_second.arguments",
    "per_second.plans",
    "per_second.recalls",
    "cache_hit_rate.arguments",
    "cache_hit_rate.plans",
    "serial_share",
    "snapshot_share",
    "services.stage.tick_share",
    "services.world.tick_share",
    "services.perception.tick_share",
    "services.director.tick_share",
    "services.mind.tick_share",
    "services.tactics.tick_share",
    "services.argument.tick_share",
    "services.planner.tick_share",
    "bus_per_second.frames",
    "bus_per_second.bytes",
    "clients.count",
    "clients.lost",
    "clients.start_ms.p50",
    "clients.reaction_ms.p50",
};

void lz_summary_csv_header(FILE *out)
{
    for (size_t i = 0; i < LZ_COUNT(columns); i++) {
        fprintf(out, "%s%c", columns[i], i + 1 < LZ_COUNT(columns) ? ',' : '\n');
    }
}

void lz_summary_csv_row(FILE *out, const json_t *report)
{
    for (size_t i = 0; i < LZ_COUNT(columns); i++) {
        const json_t *value = lz_figure_find(report, columns[i]);
        if (value != NULL && !json_is_null(value)) {
            json_dumpf(value, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
        }
        fputc(i + 1 < LZ_COUNT(columns) ? ',' : '\n', out);
    }
}
