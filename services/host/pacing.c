// When ticks run, and the serving of clients and workers between them.
#include "bus/clock.h"
#include "host/session.h"

#include <zmq.h>

enum {
    SECOND_US = 1000000
};

// With no door, no game can come, and the world performs every act itself.
static bool is_stepped(const lz_session *self)
{
    return self->door != NULL && lz_stage_is_held(self->stage);
}

static bool stands(const lz_session *self)
{
    return (is_stepped(self) || lz_pace_stands(&self->pace, lz_stage_now(self->stage))) &&
           !lz_stage_owes_tick(self->stage);
}

// Serves clients and workers at least once, and then until the time comes or the pace changes.
static bool serve_until(lz_session *self, int64_t due_us)
{
    lz_desk desk = lz_session_desk(self);
    if (self->options->watch != NULL) {
        self->options->watch(self->options->watcher, &desk);
    }
    zmq_pollitem_t items[3] = {{NULL, self->stop_signal, ZMQ_POLLIN}};
    int count = 1;
    if (self->door != NULL) {
        items[count++] = (zmq_pollitem_t){lz_door_socket(self->door)->socket, 0, ZMQ_POLLIN};
    }
    if (self->dispatcher != NULL) {
        items[count++] = (zmq_pollitem_t){self->switchboard.bound.socket, 0, ZMQ_POLLIN};
    }
    bool stood = stands(self);
    uint32_t speed = self->pace.speed;
    for (int64_t wait_us = 0; !self->stopped && wait_us >= 0;
         wait_us = lz_stage_owes_tick(self->stage) || stands(self) != stood ||
                           self->pace.speed != speed
                       ? -1
                       : due_us - lz_clock_us() - 1) {
        int64_t rest_began_us = lz_clock_us();
        int64_t wait_ms = (wait_us + 999) / 1000;
        zmq_poll(items, count,
                 self->options->watches_story && wait_ms > LZ_WATCH_MS ? LZ_WATCH_MS : wait_ms);
        lz_meter_rested(&self->meter, rest_began_us);
        self->stopped = (items[0].revents & ZMQ_POLLIN) != 0;
        if (!lz_session_attend(self) || !lz_session_watch_story(self)) {
            return false;
        }
        desk = lz_session_desk(self);
        if (self->door != NULL) {
            lz_door_serve(
                self->door, &desk,
                lz_inquirer_serve(&self->inquirer, self->transport, self->play->recording));
        }
        if (self->has_failed) {
            return false;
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

static bool is_finished(const lz_session *self)
{
    uint32_t now = lz_stage_now(self->stage);
    bool is_over = self->options->ticks != LZ_NONE ? now >= self->options->ticks
                                                   : lz_stage_is_over(self->stage);
    return is_over || self->stopped || self->reporter.reader_left || now == LZ_NONE - 1;
}

// A slow clock is waited for in pieces, as the watcher must be called every second.
static bool await_tick(lz_session *self, int64_t *due_us)
{
    uint32_t speed = self->pace.speed;
    for (;;) {
        int64_t soon_us = lz_clock_us() + SECOND_US;
        if (!serve_until(self, *due_us < soon_us ? *due_us : soon_us)) {
            return false;
        }
        if (self->pace.speed != speed || lz_stage_owes_tick(self->stage)) {
            *due_us = lz_clock_us();
        }
        if (self->stopped || stands(self) || lz_clock_us() >= *due_us) {
            return true;
        }
    }
}

bool lz_session_run_ticks(lz_session *self)
{
    int64_t due_us = lz_clock_us();
    self->unfinished = true;
    if (is_stepped(self)) {
        lz_log_write(self->options->log, LZ_LOG_INFO, "The clock waits for a game's 'step'.");
    }
    while (!is_finished(self)) {
        if (stands(self)) {
            if (!serve_until(self, lz_clock_us() + SECOND_US / 2)) {
                return false;
            }
            due_us = lz_clock_us();
            continue;
        }
        lz_meter_lap(&self->meter);
        if (!lz_session_tick(self)) {
            return false;
        }
        // Even a fast run keeps time while it can only wait for a client.
        bool hurries = is_stepped(self) ||
                       (self->options->fast &&
                        (self->options->ticks != LZ_NONE || !lz_stage_is_idle(self->stage)));
        // A late tick is made up for, but not a stall of over a second.
        int64_t now_us = lz_clock_us();
        int64_t period_us = (int64_t)SECOND_US * LZ_NUMBER_ONE / lz_pace_speed(&self->pace) /
                            self->play->production.rate;
        self->lag_us = !hurries && now_us > due_us + period_us ? now_us - due_us - period_us : 0;
        due_us = hurries || due_us < now_us - SECOND_US ? now_us : due_us + period_us;
        if (!is_finished(self) && !await_tick(self, &due_us)) {
            return false;
        }
    }
    if (self->door != NULL) {
        lz_desk desk = lz_session_desk(self);
        lz_door_finish_errands(self->door, &desk, true);
    }
    return lz_session_end(self);
}
