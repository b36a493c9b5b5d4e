// The inside of the stage's process, shared by the files that each do one of its jobs.
#pragma once

#include "bus/dispatcher.h"
#include "host/reporter.h"
#include "host/server.h"
#include "stage/door.h"
#include "stage/feed.h"

typedef struct lz_session {
    const lz_config *config;
    lz_play *play;
    const lz_run_options *options;
    lz_diags *diags;
    int stop_signal;
    bool stopped;
    bool unfinished; // Whether ticks have begun and the end has not come.

    // sockets.c
    void *context;
    lz_text folder;  // Private, for ipc endpoints.
    lz_guard *guard; // NULL if the config has no keys.
    lz_door *door;   // Each of these three may be NULL.
    lz_feed *feed;
    lz_dispatcher *dispatcher;

    // epoch.c
    lz_stage *stage; // Each epoch has a new one, so keep no pointer to it or to the story.
    uint32_t scenario;
    lz_words welcome;
    lz_ensemble ensemble;
    lz_transport *transport;
    lz_meter meter;
    bool catching_up; // Whether it is replaying what has been told already.

    // pacing.c
    int64_t lag_us; // How long after the next tick was due the last one ended.

    // outputs.c
    lz_reporter reporter;
} lz_session;

// Each function that returns a bool reports why before it returns false.

// sockets.c
bool lz_session_open_sockets(lz_session *self);
void lz_session_close_sockets(lz_session *self);

// status.c
/// An lz_status_filler for a session.
void lz_session_fill_status(void *session, json_t *reply);

// outputs.c
/// Says where the run can be reached and what it is.
void lz_session_introduce(lz_session *self);
/// The stage's lz_event_handler.
void lz_session_on_event(void *session, uint32_t tick, const lz_event *event);

// epoch.c
/// Replaces the stage and every actor, in this process or in the workers. Call it between ticks.
/// Unless `play` is NULL its story takes over: the session moves it into `self->play`, keeps the
/// recording and frees the old story. Unless `snapshot` is NULL the new stage is restored from it.
bool lz_session_begin_epoch(lz_session *self, lz_play *play, lz_reader *snapshot);
/// Begins the first epoch, and brings it to where the recording stops if the run `resumes`.
bool lz_session_raise_curtain(lz_session *self, bool resumes);
/// Runs one tick, records it and tells its events.
bool lz_session_tick(lz_session *self);
/// Ends the run with its hash.
bool lz_session_end(lz_session *self);

// pacing.c
/// Ticks by the clock, and serves clients between ticks, until the run is over.
bool lz_session_run_ticks(lz_session *self);
