#include "host/server.h"

#include "bus/clock.h"
#include "bus/dispatcher.h"
#include "host/private_folder.h"
#include "host/reporter.h"
#include "host/signals.h"
#include "stage/door.h"
#include "stage/feed.h"

#include <string.h>
#include <unistd.h>

#include <zmq.h>

enum {
    SECOND_US = 1000000
};

typedef struct server {
    const lz_config *config;
    lz_play *play;
    const lz_run_options *options;
    lz_diags *diags;
    int stop_signal;
    bool stopped;
    bool catching_up; // Whether it is replaying what a recording has told already.
    bool unfinished;  // Whether ticks have begun and the end has not come.
    void *context;
    lz_text folder; // Private, for ipc endpoints.
    lz_door *door;
    lz_feed *feed;
    lz_words welcome;
    lz_dispatcher *dispatcher;
    lz_ensemble ensemble;
    lz_transport *transport;
    lz_reporter reporter;
    lz_stage *stage;
    lz_meter meter;
} server;

// Unless the config says, the feed goes beside the door, and workers use a private socket.
static bool choose_endpoint(server *self, lz_port port, lz_text *endpoint)
{
    const char *door =
        self->door != NULL ? lz_door_socket(self->door)->endpoint : "tcp://127.0.0.1:";
    endpoint->count = 0;
    if (self->config->endpoints[port] != NULL) {
        lz_text_add(endpoint, self->config->endpoints[port]);
    } else if (port != LZ_PORT_BUS && strncmp(door, "tcp", 3) == 0) {
        lz_text_printf(endpoint, "%.*s:*", (int)(strrchr(door, ':') - door), door);
    } else {
        return lz_private_endpoint(&self->folder, port == LZ_PORT_BUS ? "bus" : "feed", endpoint,
                                   self->diags);
    }
    return true;
}

static bool open_sockets(server *self)
{
    lz_text endpoint = {0};
    if (self->options->has_door || !self->options->embedded) {
        self->context = zmq_ctx_new();
    }
    if (self->options->has_door && choose_endpoint(self, LZ_PORT_LISTEN, &endpoint)) {
        self->door = lz_door_create(self->context, lz_text_string(&endpoint), self->diags);
    }
    if (self->door != NULL && choose_endpoint(self, LZ_PORT_FEED, &endpoint)) {
        self->feed = lz_feed_create(self->context, lz_text_string(&endpoint), self->diags);
    }
    if (self->diags->errors == 0 && !self->options->embedded &&
        choose_endpoint(self, LZ_PORT_BUS, &endpoint)) {
        lz_play_send(self->play, &self->welcome);
        lz_dispatcher_setup setup = {lz_text_string(&endpoint), self->config->workers,
                                     &self->welcome, self->stop_signal};
        self->dispatcher = lz_dispatcher_create(self->context, &setup, self->diags);
    }
    LZ_FREE(&endpoint);
    return self->diags->errors == 0;
}

static void add_process(void *context, lz_service service, uint32_t pid)
{
    json_array_append_new(
        context, json_pack("{sssI}", "service", lz_service_name(service), "pid", (json_int_t)pid));
}

static json_t *list_processes(const server *self)
{
    json_t *processes = json_array();
    add_process(processes, LZ_STAGE, (uint32_t)getpid());
    if (self->dispatcher != NULL) {
        lz_dispatcher_processes(self->dispatcher, add_process, processes);
    }
    return processes;
}

static void fill_status(void *context, json_t *reply)
{
    server *self = context;
    lz_feed_update(self->feed);
    json_object_set_new(reply, "rate", json_integer(self->play->production.rate));
    json_object_set_new(reply, "feed", json_string(lz_feed_socket(self->feed)->endpoint));
    json_object_set_new(reply, "topics", json_integer(lz_feed_topics(self->feed)));
    json_object_set_new(reply, "processes", list_processes(self));
}

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    server *self = context;
    if (self->catching_up) {
        return;
    }
    lz_reporter_write(&self->reporter, tick, event);
    if (self->feed != NULL) {
        lz_feed_publish(self->feed, self->play->story, tick, event);
    }
}

static bool gather_workers(server *self)
{
    const char *endpoint = lz_dispatcher_socket(self->dispatcher)->endpoint;
    if (self->options->announce >= 0) {
        dprintf(self->options->announce, "%s", endpoint);
        close(self->options->announce);
    } else {
        lz_log_write(self->options->log, LZ_LOG_INFO,
                     "Waiting for workers: lazzi serve SERVICE --connect %s", endpoint);
    }
    self->transport = lz_dispatcher_transport(self->dispatcher);
    return lz_dispatcher_gather(self->dispatcher);
}

static void introduce(server *self, uint32_t scenario)
{
    const lz_story *story = self->play->story;
    FILE *narration = self->options->narration;
    if (self->dispatcher != NULL) {
        json_t *processes = list_processes(self);
        lz_log_write(self->options->log, LZ_LOG_INFO, "A cluster of %zu processes is up.",
                     json_array_size(processes));
        json_decref(processes);
    }
    if (self->play->recording != NULL) {
        lz_log_write(self->options->log, LZ_LOG_INFO, "Recording to %s",
                     lz_recording_path(self->play->recording));
    }
    if (self->door != NULL) {
        lz_log_write(self->options->log, LZ_LOG_INFO, "Clients connect to %s",
                     lz_door_socket(self->door)->endpoint);
    }
    if (narration != NULL && story->title[0] != '\0') {
        const char *subtitle = scenario != LZ_NONE ? story->scenarios.items[scenario].title : "";
        fprintf(narration, "%s%s%s\n", story->title, subtitle[0] != '\0' ? ": " : "", subtitle);
    }
}

// Serves clients and workers until the time comes, and at least once.
static bool serve_until(server *self, int64_t due_us)
{
    lz_desk desk = {self->play->story,     self->stage,
                    fill_status,           self,
                    .meter = &self->meter, .recording = self->play->recording};
    zmq_pollitem_t items[3] = {{NULL, self->stop_signal, ZMQ_POLLIN}};
    int count = 1;
    if (self->door != NULL) {
        items[count++] = (zmq_pollitem_t){lz_door_socket(self->door)->socket, 0, ZMQ_POLLIN};
    }
    if (self->dispatcher != NULL) {
        items[count++] =
            (zmq_pollitem_t){lz_dispatcher_socket(self->dispatcher)->socket, 0, ZMQ_POLLIN};
    }
    for (int64_t wait_us = 0; !self->stopped && wait_us >= 0;
         wait_us = due_us - lz_clock_us() - 1) {
        int64_t rest_began_us = lz_clock_us();
        zmq_poll(items, count, (wait_us + 999) / 1000);
        lz_meter_rested(&self->meter, rest_began_us);
        self->stopped = (items[0].revents & ZMQ_POLLIN) != 0;
        if (self->dispatcher != NULL && !lz_dispatcher_pump(self->dispatcher)) {
            return false;
        }
        if (self->door != NULL) {
            lz_door_serve(self->door, &desk, self->transport);
        }
        if (self->dispatcher != NULL) {
            lz_dispatcher_flush(self->dispatcher); // The errands that the door has just taken.
        }
    }
    if (self->feed != NULL) {
        lz_feed_update(self->feed);
    }
    return true;
}

static bool is_finished(const server *self)
{
    uint32_t now = lz_stage_now(self->stage);
    bool is_over = self->options->ticks != LZ_NONE ? now >= self->options->ticks
                                                   : lz_stage_is_over(self->stage);
    return is_over || self->stopped || self->reporter.reader_left || now == LZ_NONE - 1;
}

static bool run_tick(server *self)
{
    lz_recording *recording = self->play->recording;
    if ((recording != NULL && !lz_recording_is_well(recording)) || !lz_stage_tick(self->stage)) {
        return false;
    }
    bool may_resume =
        self->options->keeps_recording && lz_stage_now(self->stage) == self->options->ticks;
    return (recording == NULL || lz_recording_add_tick(recording, self->stage, may_resume)) &&
           lz_reporter_flush(&self->reporter, self->diags);
}

static bool end_run(server *self)
{
    char hash[LZ_HASH_TEXT];
    if (!lz_stage_end(self->stage, hash)) {
        return false;
    }
    if (self->play->recording != NULL) {
        lz_recording_add_end(self->play->recording, lz_stage_now(self->stage), hash);
    }
    self->unfinished = false;
    return lz_reporter_flush(&self->reporter, self->diags);
}

static bool start_recording(server *self)
{
    lz_play *play = self->play;
    if (play->recording != NULL || (self->options->embedded && self->options->record == NULL)) {
        return true;
    }
    lz_premise premise = {play->production.seed, play->production.rate, play->crowd_size,
                          self->options->scenario};
    play->recording =
        lz_recording_create(self->options->record, &play->bundle, &premise, self->diags);
    return play->recording != NULL;
}

static bool catch_up(server *self)
{
    lz_recording *recording = self->play->recording;
    uint32_t tick = 0;
    self->catching_up = true;
    lz_replayed outcome =
        lz_recording_restore(recording, self->stage)
            ? lz_recording_replay(recording, self->play->story, self->stage, &tick, self->diags)
            : LZ_REPLAY_DIFFERS;
    self->catching_up = false;
    if (outcome == LZ_REPLAY_DIFFERS) {
        lz_diags_error(self->diags, (lz_span){0},
                       "cannot resume '%s': this build plays tick %u differently",
                       lz_recording_path(recording), tick);
    }
    return outcome == LZ_REPLAY_SAME;
}

static bool run_ticks(server *self)
{
    int64_t period_us = SECOND_US / self->play->production.rate;
    int64_t due_us = lz_clock_us();
    self->unfinished = true;
    while (!is_finished(self)) {
        lz_meter_lap(&self->meter);
        if (!run_tick(self)) {
            return false;
        }
        // Even a fast run keeps time while it can only wait for a client.
        bool hurries = self->options->fast &&
                       (self->options->ticks != LZ_NONE || !lz_stage_is_idle(self->stage));
        // A late tick is made up for, but not a stall of over a second.
        int64_t now_us = lz_clock_us();
        due_us = hurries || due_us < now_us - SECOND_US ? now_us : due_us + period_us;
        if (!is_finished(self) && !serve_until(self, due_us)) {
            return false;
        }
    }
    return end_run(self);
}

static lz_transport *metered(server *self)
{
    self->meter.bus = self->dispatcher != NULL ? lz_dispatcher_traffic(self->dispatcher) : NULL;
    self->meter.feed = self->feed != NULL ? lz_feed_traffic(self->feed) : NULL;
    return lz_meter_wrap(&self->meter, self->transport);
}

static bool perform(server *self)
{
    const lz_run_options *options = self->options;
    bool resumes = self->play->recording != NULL;
    uint32_t scenario = options->scenario != NULL
                            ? lz_play_scenario(self->play, options->scenario, self->diags)
                            : LZ_NONE;
    if (self->diags->errors > 0 || !open_sockets(self) || !start_recording(self) ||
        !lz_reporter_open(&self->reporter, &self->play->production, options->narration,
                          options->trace, self->diags)) {
        return false;
    }
    if (self->dispatcher != NULL && !gather_workers(self)) {
        return true;
    }
    introduce(self, scenario);
    self->stage = lz_stage_create(&(lz_stage_setup){self->play->story, self->play->production.rate,
                                                    scenario, metered(self), on_event, self});
    lz_stage_give_tree(self->stage, &self->play->tree);
    return (!resumes || catch_up(self)) && run_ticks(self) &&
           !lz_stage_scenario_failed(self->stage);
}

bool lz_server_run(const lz_config *config, lz_play *play, const lz_run_options *options,
                   lz_diags *diags)
{
    server self = {config,
                   play,
                   options,
                   diags,
                   lz_signals_watch(0),
                   .ensemble = lz_ensemble_make(&play->production)};
    self.transport = &self.ensemble.transport;
    bool passed = perform(&self);
    if (self.dispatcher != NULL && lz_dispatcher_failure(self.dispatcher)[0] != '\0') {
        lz_diags_error(diags, (lz_span){0}, "the run cannot go on: %s",
                       lz_dispatcher_failure(self.dispatcher));
    }
    lz_dispatcher_destroy(&self.dispatcher);
    lz_recording_close(&play->recording, !self.unfinished, diags);
    lz_door_destroy(&self.door);
    lz_feed_destroy(&self.feed);
    if (self.context != NULL) {
        zmq_ctx_term(self.context);
    }
    if (self.folder.count > 0) {
        rmdir(lz_text_string(&self.folder));
    }
    lz_stage_destroy(&self.stage);
    lz_ensemble_free(&self.ensemble);
    lz_reporter_close(&self.reporter);
    LZ_FREE(&self.folder);
    LZ_FREE(&self.welcome);
    close(self.stop_signal);
    return passed && diags->errors == 0;
}
