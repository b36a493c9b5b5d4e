// Brings the run back after a process is lost: every actor loads the last snapshot, and the ticks
// since then are played again in silence. docs/recovery.md has the whole account.
#include "bus/clock.h"
#include "host/session.h"

#include <poll.h>

enum {
    GRACE_MS = 5000, // How long a tick may take to finish once the run has been told to stop.
    STATUS_AFTER_MS = 1000,
    WAITING_NOTICE_MS = 3000,
    FORGIVENESS_MS = 5000, // A run that has stood safely for this long was not killed by its tick.
    TICKS_AT_A_TIME = 32,
    REPLIES_RECALLED = 50000,
};

static void report_deaths(lz_session *self, lz_death_notice last)
{
    lz_text pids = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->deaths.count; i++) {
        const lz_death_notice *each = &self->deaths.items[i];
        if (each->service == last.service && each->tick == last.tick) {
            lz_text_printf(&pids, "%s%u", count++ > 0 ? ", " : "", each->pid);
        }
    }
    if (count >= LZ_DEATHS_MAX) {
        lz_dispatcher_fail(self->dispatcher,
                           "the %s worker has died three times at tick %u (processes %s). The "
                           "recording has all that led up to it; to meet the fault in one process, "
                           "run: lazzi run --embedded --resume %s",
                           lz_service_name(last.service), last.tick, lz_text_string(&pids),
                           lz_recording_path(self->play->recording));
    }
    LZ_FREE(&pids);
}

static void on_loss(void *session, const lz_loss *loss)
{
    static const char *const causes[] = {
        [LZ_DIED] = "has died",
        [LZ_FROZE] = "has stopped answering",
        [LZ_CUT_OFF] = "was cut off",
        [LZ_WENT_HOME] = "has left with no other to take over",
    };
    lz_session *self = session;
    const lz_worker_view *worker = &loss->worker;
    uint32_t tick = lz_stage_now(self->stage);
    lz_log_write(
        self->options->log, LZ_LOG_WARNING, "The %s worker (process %u on %s) %s, at tick %u.",
        lz_service_name(worker->service), worker->pid, worker->host, causes[loss->cause], tick);
    if (loss->cause == LZ_FROZE) {
        lz_lifeline_frozen(&self->lifeline, worker->host, worker->pid);
    }
    if (lz_service_is_pool(worker->service)) {
        lz_recording_set_count(self->play->recording, "recoveries", ++self->recoveries);
    }
    if (loss->is_suspect) {
        LZ_PUSH(&self->deaths, (lz_death_notice){worker->service, tick, worker->pid});
        report_deaths(self, LZ_LAST(&self->deaths));
    }
}

// Returns whether the run has been told to stop, and should wait no longer.
static bool is_out_of_time(lz_session *self, bool lacks_workers)
{
    if (self->give_up_at_ms == 0 && poll(&(struct pollfd){self->stop_signal, POLLIN}, 1, 0) > 0) {
        self->give_up_at_ms = lz_clock_ms() + GRACE_MS;
    }
    bool gives_up =
        self->give_up_at_ms != 0 && (lz_clock_ms() >= self->give_up_at_ms || !self->has_begun ||
                                     lacks_workers || lz_lifeline_is_cut(&self->lifeline));
    self->stopped |= gives_up;
    if (gives_up && self->dispatcher != NULL) {
        lz_dispatcher_fail(self->dispatcher, "it was stopped while tick %u was waiting for workers",
                           self->told);
    }
    return gives_up;
}

static void on_wait(void *session, int64_t waited_ms)
{
    lz_session *self = session;
    lz_text missing = {0};
    lz_dispatcher_missing(self->dispatcher, &missing);
    is_out_of_time(self, missing.count > 0);
    // A short wait goes unnoticed. In a long one, an operator must be able to see what is missing.
    if (waited_ms >= STATUS_AFTER_MS && self->door != NULL && (self->has_begun || self->told > 0)) {
        lz_desk desk = lz_session_desk(self);
        lz_door_serve_status(self->door, &desk);
    }
    if (waited_ms < WAITING_NOTICE_MS) {
        self->has_said_it_waits = false;
    } else if (missing.count > 0 && !self->has_said_it_waits) {
        lz_log_write(self->options->log, LZ_LOG_INFO, "Still waiting for a worker for: %s",
                     lz_text_string(&missing));
        self->has_said_it_waits = true;
    }
    LZ_FREE(&missing);
}

void lz_session_open_bus(lz_session *self, lz_carrier *carrier, uint32_t first_ticket)
{
    lz_play_send(self->play, &self->welcome);
    self->dispatcher = lz_dispatcher_create(
        &(lz_dispatcher_setup){carrier, &self->welcome, self->options->patience_ms, first_ticket,
                               self->options->log, on_loss, on_wait, self});
    self->transport = lz_dispatcher_transport(self->dispatcher);
}

// A little at a time, so that the trace is mended as it goes and a signal is noticed.
static bool replay(lz_session *self)
{
    lz_recording *recording = self->play->recording;
    const lz_story *story = self->play->story;
    lz_replayed outcome = LZ_REPLAY_SAME;
    uint32_t tick = 0;
    while (outcome == LZ_REPLAY_SAME && (tick = lz_stage_now(self->stage)) < self->told) {
        uint32_t until = self->told - tick > TICKS_AT_A_TIME ? tick + TICKS_AT_A_TIME : self->told;
        outcome = lz_recording_replay_to(recording, story, self->stage, until, &tick, self->diags);
        if (outcome == LZ_REPLAY_SAME && lz_stage_now(self->stage) < until) {
            tick = lz_stage_now(self->stage); // Its row is missing.
            outcome = LZ_REPLAY_DIFFERS;
        } else if (outcome == LZ_REPLAY_SAME && (!lz_reporter_flush(&self->reporter, self->diags) ||
                                                 is_out_of_time(self, false))) {
            outcome = LZ_REPLAY_BROKEN;
        }
    }
    if (outcome == LZ_REPLAY_SAME) {
        // All that is left are the inputs to the next tick.
        outcome = lz_trace_file_trim(&self->reporter.trace, self->diags)
                      ? lz_recording_replay(recording, story, self->stage, &tick, self->diags)
                      : LZ_REPLAY_BROKEN;
    }
    if (outcome == LZ_REPLAY_DIFFERS) {
        lz_diags_error(
            self->diags, (lz_span){0},
            "cannot carry on from '%s': tick %u does not come out as it was recorded, so "
            "another build made the file or it is damaged; 'lazzi replay FILE --salvage "
            "NEW_FILE' keeps the ticks before",
            lz_recording_path(recording), tick);
    }
    return outcome == LZ_REPLAY_SAME;
}

static bool try_to_catch_up(lz_session *self, const uint32_t *wanted)
{
    if (!lz_session_renew(self, NULL, wanted)) {
        return false;
    }
    lz_recording *recording = self->play->recording;
    lz_trace_file *trace = &self->reporter.trace;
    if (self->is_mending) {
        trace->offset = self->mend_offset;
    }
    if (!lz_recording_restore_by(recording, self->stage,
                                 self->is_mending ? self->mend_from : self->told)) {
        if (self->dispatcher == NULL || lz_dispatcher_pump(self->dispatcher)) {
            lz_diags_error(self->diags, (lz_span){0}, "the actors refuse the snapshot in '%s'",
                           lz_recording_path(recording));
        }
        return false;
    }
    if (lz_stage_now(self->stage) == 0 && self->play->premise.save == NULL) {
        lz_stage_give_tree(self->stage, &self->play->tree);
    }
    self->snapshot_tick = lz_stage_now(self->stage);
    int64_t began_us = lz_clock_us();
    bool caught_up = replay(self);
    self->unsaved_work_us = lz_clock_us() - began_us;
    return caught_up;
}

static bool needs_epoch(const lz_session *self)
{
    return self->dispatcher != NULL && lz_dispatcher_needs_epoch(self->dispatcher) &&
           self->diags->errors == 0;
}

static bool catch_up(lz_session *self, const uint32_t *wanted)
{
    lz_meter_totals totals = self->meter.running; // What is played again is not new work.
    self->is_recovering = true;
    bool caught_up = try_to_catch_up(self, wanted);
    while (!caught_up && needs_epoch(self)) {
        caught_up = try_to_catch_up(self, NULL);
    }
    self->is_recovering = false;
    self->meter.running = totals;
    self->caught_up_at_ms = lz_clock_ms();
    if (caught_up && self->dispatcher != NULL) {
        lz_dispatcher_resume(self->dispatcher);
    }
    return caught_up;
}

static void note_recovery(lz_session *self, int64_t began_ms)
{
    self->last_recovery_ms = lz_clock_ms() - began_ms;
    lz_recording_set_count(self->play->recording, "recoveries", ++self->recoveries);
    lz_log_write(self->options->log, LZ_LOG_INFO,
                 "Recovered at tick %u in %lld ms, from the snapshot of tick %u.", self->told,
                 (long long)self->last_recovery_ms, self->snapshot_tick);
}

bool lz_session_recover(lz_session *self)
{
    int64_t began_ms = lz_clock_ms();
    if (!needs_epoch(self) || !catch_up(self, NULL)) {
        return false;
    }
    note_recovery(self, began_ms);
    return true;
}

void lz_session_forgive(lz_session *self)
{
    lz_lifeline_moved(&self->lifeline, self->told, self->deaths.count > 0);
    self->deaths.count = 0;
    if (self->stage_deaths > 0) {
        self->stage_deaths = 0;
        lz_recording_set_count(self->play->recording, "deaths", 0);
    }
}

bool lz_session_attend(lz_session *self)
{
    if (self->dispatcher != NULL &&
        (!lz_dispatcher_pump(self->dispatcher) || !lz_dispatcher_balance(self->dispatcher))) {
        return lz_session_recover(self);
    }
    if (lz_clock_ms() - self->caught_up_at_ms > FORGIVENESS_MS) {
        lz_session_forgive(self);
    }
    return true;
}

// A stage that dies cannot count itself, so the next one does.
bool lz_session_take_over(lz_session *self)
{
    lz_recording *recording = self->play->recording;
    self->told = lz_recording_length(recording);
    self->events = lz_recording_events(recording);
    self->epoch = lz_recording_count(recording, "epoch");
    self->recoveries = lz_recording_count(recording, "recoveries");
    self->follows_a_death = lz_recording_count(recording, "running") != 0;
    if (self->follows_a_death) {
        bool is_stuck = lz_recording_count(recording, "died_at") == self->told;
        self->stage_deaths = (is_stuck ? lz_recording_count(recording, "deaths") : 0) + 1;
        lz_recording_set_count(recording, "died_at", self->told);
        self->pace = lz_pace_recall(recording);
    } else {
        lz_pace_note(&self->pace, recording);
    }
    bool gives_up = self->stage_deaths >= LZ_DEATHS_MAX;
    lz_recording_set_count(recording, "deaths", gives_up ? 0 : self->stage_deaths);
    if (gives_up) {
        lz_diags_error(self->diags, (lz_span){0},
                       "the run cannot go on: the stage has died three times at tick %u. The "
                       "recording has all that led up to it; to try once more, run: lazzi run "
                       "--resume %s",
                       self->told, lz_recording_path(recording));
    }
    return !gives_up;
}

static void recall_reply(void *door, const json_t *request, const json_t *reply)
{
    lz_door_remember(door, request, reply);
}

bool lz_session_carry_on(lz_session *self, const uint32_t *wanted)
{
    lz_recording *recording = self->play->recording;
    lz_trace_file *trace = &self->reporter.trace;
    int64_t began_ms = lz_clock_ms();
    if (self->door != NULL) {
        lz_recording_replies(recording, REPLIES_RECALLED, recall_reply, self->door);
    }
    if (self->feed != NULL) {
        lz_feed_number_from(self->feed, (uint64_t)self->events);
    }
    self->is_mending = trace->is_regular;
    if (self->is_mending) {
        self->mend_from = lz_recording_trace_point(recording, trace->found, &self->mend_offset);
    }
    if (!catch_up(self, wanted)) {
        return false;
    }
    self->is_mending = false;
    if (self->follows_a_death) {
        note_recovery(self, began_ms);
    }
    return true;
}
