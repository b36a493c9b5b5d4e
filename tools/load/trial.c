#include "load/trial.h"

#include "bus/clock.h"
#include "load/cluster.h"
#include "load/machine.h"
#include "load/report.h"

#include <math.h>
#include <unistd.h>

enum {
    READ_EVERY_MS = 250,
    LOG_EVERY_MS = 10000, // Where standard error is not a terminal.
    SUBSCRIBING_MS = 60000,
    WARMUP_STRETCH = 3, // How many times longer a cluster that lags may take to warm up.
    BAR_WIDTH = 16,
};

typedef struct process {
    pid_t pid;
    int service;
} process;

typedef struct trial {
    const lz_trial_setup *setup;
    lz_diags *diags;
    lz_cluster cluster;
    lz_clients *clients;
    LZ_ARRAY(process) processes;
    lz_measurement measurement;
    int64_t log_at_ms;
} trial;

static bool start_cluster(trial *self)
{
    const lz_trial_setup *setup = self->setup;
    char ticks[32];
    char characters[32];
    char workers[32];
    snprintf(ticks, sizeof ticks, "--ticks=%u", LZ_NONE - 1); // So that no ending stops it.
    snprintf(characters, sizeof characters, "--characters=%u", setup->characters);
    snprintf(workers, sizeof workers, "--workers=%u", setup->workers);
    const char *own[] = {"--quiet", "--listen=tcp://127.0.0.1:*", ticks,
                         setup->characters != LZ_NONE ? characters : NULL,
                         setup->workers != LZ_NONE ? workers : NULL};
    LZ_ARRAY(const char *) words = {0};
    for (size_t i = 0; i < LZ_COUNT(own); i++) {
        if (own[i] != NULL) {
            LZ_PUSH(&words, own[i]);
        }
    }
    for (const char *const *flag = setup->flags; *flag != NULL; flag++) {
        LZ_PUSH(&words, *flag);
    }
    LZ_PUSH(&words, "--");
    LZ_PUSH(&words, setup->config);
    LZ_PUSH(&words, NULL);
    bool started = lz_cluster_start(&self->cluster, words.items, setup->stop_signal, self->diags);
    LZ_FREE(&words);
    return started;
}

static json_t *ask_status(trial *self)
{
    return lz_cluster_ask(&self->cluster, json_pack("{ss}", "type", "status"));
}

static void note_processes(trial *self, const json_t *status)
{
    const json_t *listed = json_object_get(status, "processes");
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const json_t *each = json_array_get(listed, i);
        lz_service service = LZ_STAGE;
        lz_service_named(json_string_value(json_object_get(each, "service")), &service);
        LZ_PUSH(&self->processes, (process){(pid_t)lz_figure(each, "pid"), (int)service});
        self->measurement.processes[service]++;
    }
    if (self->processes.count > 1) {
        LZ_PUSH(&self->processes, (process){self->cluster.pid, LZ_LAUNCHER});
        self->measurement.processes[LZ_LAUNCHER] = 1;
    }
    self->measurement.rate = (uint32_t)lz_figure(status, "rate");
}

static bool await_subscriptions(trial *self)
{
    for (int64_t until_ms = lz_clock_ms() + SUBSCRIBING_MS; lz_clock_ms() < until_ms;) {
        json_t *status = ask_status(self);
        double topics = lz_figure(status, "topics");
        json_decref(status);
        if (isnan(topics) || topics >= lz_clients_topics(self->clients)) {
            return !isnan(topics);
        }
        lz_cluster_wait(&self->cluster, 10);
    }
    lz_diags_error(self->diags, (lz_span){0}, "the clients could not all subscribe within %d s",
                   SUBSCRIBING_MS / 1000);
    return false;
}

static bool connect_clients(trial *self, const json_t *status)
{
    if (self->setup->clients.count == 0) {
        return true;
    }
    self->clients = lz_clients_create(&self->setup->clients,
                                      lz_text_string(&self->cluster.endpoint), status, self->diags);
    return self->clients != NULL && await_subscriptions(self);
}

static double ticks_at(const lz_reading *reading)
{
    return reading->statistics != NULL ? lz_figure(reading->statistics, "ticks") : 0;
}

static double total_rss_mb(const lz_reading *reading)
{
    double sum = 0;
    for (int service = 0; service < LZ_METERED_SERVICES; service++) {
        sum += reading->rss_mb[service];
    }
    return sum;
}

static void note_memory(lz_measurement *measurement, double worst_ms)
{
    // An unpaced run goes by the story's time.
    double second = fmax(lz_measurement_gain(measurement, "elapsed_us") / 1e6,
                         lz_measurement_gain(measurement, "ticks") / measurement->rate);
    LZ_PUSH(&measurement->rss_mb, (lz_xy){second, total_rss_mb(&measurement->last)});
    LZ_PUSH(&measurement->worst_ms, (lz_xy){second, worst_ms});
}

static bool take_reading(trial *self)
{
    lz_measurement *measurement = &self->measurement;
    lz_reading reading = {
        lz_cluster_ask(&self->cluster, json_pack("{sssI}", "type", "statistics", "since",
                                                 (json_int_t)ticks_at(&measurement->last)))};
    if (reading.statistics == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < self->processes.count; i++) {
        const process *each = &self->processes.items[i];
        reading.cpu_s[each->service] += lz_process_cpu_s(each->pid);
        reading.rss_mb[each->service] += lz_process_rss_mb(each->pid);
    }
    reading.own_cpu_s = lz_process_cpu_s(getpid());
    reading.recording_mb = lz_file_bytes(lz_text_string(&self->cluster.recording)) / (1 << 20);
    json_decref(measurement->last.statistics);
    measurement->last = reading;
    const json_t *times = json_object_get(reading.statistics, "tick_us");
    double worst_ms = NAN;
    for (size_t i = 0; i < json_array_size(times); i++) {
        LZ_PUSH(&measurement->tick_ms, json_number_value(json_array_get(times, i)) / 1000);
        worst_ms = fmax(worst_ms, LZ_LAST(&measurement->tick_ms));
    }
    note_memory(measurement, worst_ms);
    return true;
}

// Drops what has been measured so far, and measures from the last reading.
static void start_afresh(lz_measurement *measurement)
{
    json_decref(measurement->first.statistics);
    measurement->first = measurement->last;
    json_incref(measurement->first.statistics);
    measurement->tick_ms.count = measurement->rss_mb.count = measurement->worst_ms.count = 0;
    note_memory(measurement, NAN);
}

static void show_progress(trial *self, const char *phase, double done)
{
    const lz_measurement *measurement = &self->measurement;
    bool on_terminal = isatty(STDERR_FILENO);
    if (measurement->tick_ms.count == 0 || (!on_terminal && lz_clock_ms() < self->log_at_ms)) {
        return;
    }
    self->log_at_ms = lz_clock_ms() + LOG_EVERY_MS;
    int filled = (int)(fmin(done, 1) * BAR_WIDTH);
    fprintf(stderr, "%s%-10s [%.*s%*s] %3.0f%%  crowd %.0f, tick %.1f ms, %.0f MB%s",
            on_terminal ? "\r" : "", phase, filled, "################", BAR_WIDTH - filled, "",
            100 * fmin(done, 1), lz_figure(measurement->last.statistics, "crowd"),
            LZ_LAST(&measurement->tick_ms), LZ_LAST(&measurement->rss_mb).y,
            on_terminal ? "\033[K" : "\n");
}

// Runs for `seconds` of the story, or until `limit_s` have passed, and for at least `least` ticks.
static bool run_phase(trial *self, const char *phase, double seconds, double limit_s, double least)
{
    lz_measurement *measurement = &self->measurement;
    double wanted = fmax(seconds * measurement->rate, least);
    self->log_at_ms = 0;
    start_afresh(measurement);
    for (;;) {
        double ticks = lz_measurement_gain(measurement, "ticks");
        double done = fmax(ticks / wanted, LZ_LAST(&measurement->rss_mb).x / limit_s);
        show_progress(self, phase, done);
        if (done >= 1 && ticks >= least) {
            return true;
        }
        double left_ms = fmax(wanted - ticks - 1, 0.25) * 1000 / measurement->rate;
        lz_cluster_wait(&self->cluster, (int64_t)ceil(fmin(left_ms, READ_EVERY_MS)));
        if (!take_reading(self)) {
            return false;
        }
    }
}

static bool warm_up(trial *self, json_t *report)
{
    int64_t began_us = lz_clock_us();
    fputs(isatty(STDERR_FILENO) ? "Starting" : "", stderr);
    json_t *status = start_cluster(self) ? ask_status(self) : NULL;
    if (status == NULL) {
        return false;
    }
    lz_figure_put(report, "startup_s", (double)(lz_clock_us() - began_us) / 1e6);
    json_object_set(report, "story", json_object_get(status, "story"));
    note_processes(self, status);
    bool ready = connect_clients(self, status) && take_reading(self);
    json_decref(status);
    // The first tick sets the whole story up, and must not use up the warm-up's time.
    ready = ready && run_phase(self, "Starting", 0, INFINITY, 1);
    double seconds = self->setup->warmup_s;
    return ready && run_phase(self, "Warming up", seconds, WARMUP_STRETCH * seconds + 1, 1);
}

static bool measure(trial *self, json_t *report)
{
    lz_measurement *measurement = &self->measurement;
    if (self->clients != NULL) {
        lz_clients_begin_acting(self->clients);
    }
    bool whole = run_phase(self, "Measuring", self->setup->seconds, self->setup->seconds + 1, 1);
    if (self->cluster.ended || measurement->tick_ms.count == 0) {
        return false;
    }
    lz_measurement_report(measurement, report);
    json_object_set_new(report, "interrupted", json_boolean(!whole));
    json_object_set_new(
        report, "clients",
        self->clients == NULL
            ? json_null()
            : lz_clients_finish(self->clients, (uint32_t)ticks_at(&measurement->first),
                                (uint32_t)ticks_at(&measurement->last),
                                (int64_t)lz_measurement_gain(measurement, "feed.frames")));
    return true;
}

json_t *lz_trial_run(const lz_trial_setup *setup, lz_diags *diags)
{
    trial self = {setup, diags};
    json_t *report = json_object();
    bool measured = warm_up(&self, report) && measure(&self, report);
    if (isatty(STDERR_FILENO)) {
        fputs("\r\033[K", stderr);
    }
    lz_clients_destroy(&self.clients);
    lz_cluster_stop(&self.cluster);
    if (!measured && diags->errors == 0) {
        lz_diags_error(diags, (lz_span){0}, "%s",
                       self.cluster.interrupted ? "interrupted before a tick was measured"
                                                : "the cluster stopped, so there are no figures");
    }
    lz_measurement_free(&self.measurement);
    LZ_FREE(&self.processes);
    if (!measured) {
        json_decref(report);
        return NULL;
    }
    return report;
}
