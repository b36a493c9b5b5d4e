#include "base/files.h"
#include "bench_flags.h"
#include "commands.h"
#include "host/signals.h"
#include "load/figures.h"
#include "load/machine.h"
#include "load/plot.h"
#include "load/search.h"
#include "load/summary.h"
#include "run_flags.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    SEARCH_MAX = LZ_OBJECTS_MAX / 2 // Leaves room for the story's other objects.
};

typedef struct bench {
    const lz_arguments *arguments;
    lz_bench_plan plan;
    FILE *csv;
    FILE *svg;
    json_t *reports;
    lz_crowd_search search;
    bool failed;
    bool interrupted;
    bool fell_short; // Whether any run missed its rate or lost events.
} bench;

static bool has_flag(const bench *self, const char *name)
{
    return lz_flag_text(self->arguments, name) != NULL;
}

static void cannot_write(bench *self, const char *flag)
{
    lz_command_error("cannot write '%s': %s", lz_flag_text(self->arguments, flag), strerror(errno));
    self->failed = true;
}

// Files are opened before the first run, so that a wrong path does not cost a long measurement.
static FILE *open_output(bench *self, const char *flag)
{
    const char *path = lz_flag_text(self->arguments, flag);
    lz_diags diags = {0};
    if (path != NULL && !lz_file_may_replace(path, "the figures", &diags)) {
        lz_command_report(&diags);
        self->failed = true;
        return NULL;
    }
    FILE *file = path != NULL ? fopen(path, "we") : NULL;
    if (path != NULL && file == NULL) {
        cannot_write(self, flag);
    }
    return file;
}

static void close_output(bench *self, FILE *file, const char *flag)
{
    if (file == NULL) {
        return;
    }
    bool spoilt = ferror(file) != 0;
    if (fclose(file) != 0 || spoilt) {
        cannot_write(self, flag);
    }
}

static void add_conditions(const bench *self, json_t *report)
{
    double minds = lz_figure(report, "services.mind.processes");
    json_object_set_new(report, "workers",
                        minds > 0 ? json_integer((json_int_t)minds) : json_null());
    json_object_set_new(report, "embedded", json_boolean(has_flag(self, "embedded")));
    json_object_set_new(report, "paced", json_boolean(!has_flag(self, "fast")));
    json_object_set_new(report, "caches", json_boolean(!has_flag(self, "no-caches")));
    json_object_set_new(report, "version", json_string(LAZZI_VERSION));
    json_object_set_new(report, "hardware", lz_machine_describe());
}

// Returns the report, or NULL if no further run should follow.
static const json_t *run_trial(bench *self, uint32_t characters, uint32_t workers)
{
    self->plan.trial.characters = characters;
    self->plan.trial.workers = workers;
    lz_diags diags = {0};
    json_t *report = lz_trial_run(&self->plan.trial, &diags);
    if (!lz_command_report(&diags)) {
        self->failed = true;
        return NULL;
    }
    add_conditions(self, report);
    json_array_append_new(self->reports, report);
    if (self->plan.is_series || has_flag(self, "json")) {
        lz_summary_verdict(stderr, report);
    }
    if (self->csv != NULL) {
        lz_summary_csv_row(self->csv, report);
        fflush(self->csv);
    }
    self->fell_short |=
        json_is_false(json_object_get(report, "held")) || lz_figure(report, "clients.lost") > 0;
    self->interrupted = json_is_true(json_object_get(report, "interrupted"));
    return self->interrupted ? NULL : report;
}

static void sweep(bench *self)
{
    const lz_bench_plan *plan = &self->plan;
    for (uint32_t i = 0; i < plan->workers.count; i++) {
        for (uint32_t k = 0; k < plan->crowds.count; k++) {
            if (run_trial(self, plan->crowds.items[k], plan->workers.items[i]) == NULL) {
                return;
            }
        }
    }
}

static void find_max(bench *self)
{
    for (uint32_t size = self->plan.crowds.items[0]; size != 0;) {
        const json_t *report = run_trial(self, size, self->plan.workers.items[0]);
        if (report == NULL) {
            return;
        }
        // In a run that is cut short, the 99th percentile may be a snapshot's tick.
        double slow_ms =
            fmin(lz_figure(report, "tick_ms.p99"), 1.5 * lz_figure(report, "tick_ms.p50"));
        size =
            lz_crowd_search_next(&self->search, size, json_is_true(json_object_get(report, "held")),
                                 slow_ms * lz_figure(report, "rate") / 1000, SEARCH_MAX);
    }
}

static void print_json(const bench *self)
{
    json_t *all =
        self->plan.is_series ? json_object() : json_incref(json_array_get(self->reports, 0));
    if (has_flag(self, "find-max")) {
        lz_figure_put_count(all, "max_characters", self->search.held);
        json_object_set_new(all, "finished", json_boolean(!self->failed && !self->interrupted));
    }
    if (self->plan.is_series) {
        json_object_set(all, "runs", self->reports);
    }
    json_dumpf(all, stdout, JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(all);
}

static void print_text(const bench *self)
{
    const json_t *first = json_array_get(self->reports, 0);
    if (!self->plan.is_series) {
        lz_summary_print(stdout, first);
        return;
    }
    lz_summary_print_table(stdout, self->reports);
    json_t *hardware = lz_summary_hardware(first);
    printf("\nAt %.0f Hz on %s.\n", lz_figure(first, "rate"), json_string_value(hardware));
    json_decref(hardware);
    if (has_flag(self, "find-max")) {
        printf("%s that held the rate: %u.\n",
               self->failed || self->interrupted ? "The search did not finish. The largest crowd"
                                                 : "The largest crowd",
               self->search.held);
    }
}

static void measure(bench *self)
{
    if (self->csv != NULL) {
        lz_summary_csv_header(self->csv);
    }
    self->plan.trial.stop_signal = lz_signals_watch(0);
    (has_flag(self, "find-max") ? find_max : sweep)(self);
    close(self->plan.trial.stop_signal);
    if (json_array_size(self->reports) == 0) {
        return;
    }
    (has_flag(self, "json") ? print_json : print_text)(self);
    if (self->svg != NULL) {
        lz_plot_reports(self->svg, self->reports);
    }
}

static lz_exit run(const lz_arguments *arguments)
{
    bench self = {arguments, .reports = json_array()};
    self.failed = !lz_bench_plan_read(&self.plan, arguments);
    if (!self.failed) {
        self.csv = open_output(&self, "csv");
        self.svg = open_output(&self, "svg");
    }
    if (!self.failed) {
        measure(&self);
    }
    close_output(&self, self.csv, "csv");
    close_output(&self, self.svg, "svg");
    json_decref(self.reports);
    lz_bench_plan_free(&self.plan);
    bool is_no = has_flag(&self, "find-max") ? self.search.held == 0
                                             : has_flag(&self, "strict") && self.fell_short;
    return self.failed ? LZ_EXIT_BAD_INPUT : is_no ? LZ_EXIT_NO : LZ_EXIT_DONE;
}

static const lz_flag flags[] = {
    {"characters", "N[,N...]", "The crowd's size (1000 for the town); several make a sweep"},
    LZ_RATE_FLAG,
    {"seconds", "SECONDS", "How long to measure (default 10)"},
    {"warmup", "SECONDS", "How long to run first (default 20)"},
    {"workers", "N[,N...]", "Workers for each of mind, tactics, argument and planner"},
    {"embedded", NULL, "Run every service in one process"},
    {"fast", NULL, "Do not wait for the clock, to cover a long story quickly"},
    {"no-caches", NULL, "Solve every argument and plan afresh"},
    LZ_SEED_FLAG,
    LZ_PLOT_TREE_FLAG,
    {"scenario", "NAME", "Let this scenario play meanwhile"},
    {"trace", "FILE", "Write every event to this file meanwhile"},
    {"record", "FILE", "Keep the recording in this new file"},
    {"clients", "N", "Connections that act and subscribe (default 1)"},
    {"frozen", "N", "How many of the clients never read"},
    {"do", "ACT", "An act for clients, as in 'wave(player)'; may be repeated"},
    {"act-every", "MS", "Each client's mean time between acts (default 2000; 0 for never)"},
    {"topic", "PREFIX", "What clients follow instead of the named characters; may be repeated"},
    {"find-max", NULL, "Search for the largest crowd that holds the rate"},
    {"strict", NULL, "Exit with 1 if a run misses its rate or a reading client loses an event"},
    {"json", NULL, "Print the figures as JSON"},
    {"csv", "FILE", "Write a row for each run"},
    {"svg", "FILE", "Plot the runs, or a single run against time"},
    {0},
};

const lz_command lz_command_bench = {
    .name = "bench",
    .operands = "[CONFIG]",
    .summary = "Load a cluster with the town or your own story, and measure it",
    .example = "lazzi bench --characters 5000 --rate 10 --seconds 20",
    .least_operands = 0,
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
