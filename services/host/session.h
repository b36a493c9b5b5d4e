// The inside of the stage's process, shared by the files that each do one of its jobs.
#pragma once

#include "bus/dispatcher.h"
#include "bus/switchboard.h"
#include "host/lifeline.h"
#include "host/reporter.h"
#include "host/saves/save.h"
#include "host/saves/watch.h"
#include "host/server.h"
#include "host/why/inquirer.h"
#include "stage/door.h"
#include "stage/feed.h"

typedef struct lz_death_notice {
    lz_service service;
    uint32_t tick;
    uint32_t pid;
} lz_death_notice;

typedef struct lz_session {
    const lz_config *config;
    lz_play *play;
    const lz_run_options *options;
    lz_diags *diags;
    int stop_signal;
    bool stopped;
    bool has_failed; // Whether the run broke down while a request was being answered.
    lz_lifeline lifeline;
    bool has_begun;  // Whether the curtain has risen.
    bool unfinished; // Whether ticks have begun and the end has not come.

    // sockets.c
    void *context;
    lz_text folder;  // Private, for ipc endpoints.
    lz_guard *guard; // NULL if the config has no keys.
    lz_door *door;   // Each of these three may be NULL.
    lz_feed *feed;
    lz_dispatcher *dispatcher;
    lz_switchboard switchboard;

    // epoch.c
    lz_stage *stage; // Each epoch has a new one, so keep no pointer to it or to the story.
    uint32_t scenario;
    lz_words welcome;
    lz_ensemble ensemble;
    lz_transport *transport;
    lz_meter meter;
    int64_t epoch;
    uint32_t told;           // How many ticks have been recorded and told.
    uint32_t snapshot_tick;  // Of the latest snapshot.
    int64_t unsaved_work_us; // How long the ticks since then took.

    // recovery.c
    bool is_recovering;
    bool follows_a_death; // Whether the last stage of this recording was killed.
    bool has_said_it_waits;
    int64_t recoveries;
    int64_t last_recovery_ms;
    int64_t caught_up_at_ms;
    int64_t give_up_at_ms;            // 0 until the run is told to stop.
    LZ_ARRAY(lz_death_notice) deaths; // Of workers, since the run last moved on.
    int64_t stage_deaths;

    // pacing.c
    lz_pace pace;
    lz_inquirer *inquirer; // NULL until the door has been served.
    int64_t lag_us;        // How long after the next tick was due the last one ended.

    // outputs.c
    lz_reporter reporter;
    lz_outbox held; // Events that wait for their tick to be recorded.
    uint32_t held_count;
    lz_backlog backlog;
    int64_t events;  // How many have been told.
    bool is_mending; // Whether ticks that are played again go to the trace.
    uint32_t mend_from;
    int64_t mend_offset;

    // saves/reload.c
    lz_watch watch;
} lz_session;

// Each function that returns a bool reports why before it returns false.

// server.c
/// Opens the sockets, the recording and the trace of a session that has its first five fields.
bool lz_session_open(lz_session *self);
/// Frees what the session has opened or made, its recording too.
void lz_session_close(lz_session *self);

// sockets.c
bool lz_session_open_sockets(lz_session *self);
/// Leaves them in the recording for the next stage.
void lz_session_note_endpoints(lz_session *self);
void lz_session_close_sockets(lz_session *self);

// status.c
/// The desk for clients' requests. It lasts until the session next ticks or attends.
lz_desk lz_session_desk(lz_session *self);
/// An lz_status_filler for a session.
void lz_session_fill_status(void *session, json_t *reply);

// outputs.c
/// Says where the run can be reached and what it is.
void lz_session_introduce(lz_session *self);
/// The stage's lz_event_handler.
void lz_session_on_event(void *session, uint32_t tick, const lz_event *event);
/// Where the outputs will stand once the held events are told.
lz_output_marks lz_session_marks(const lz_session *self);
/// Sends out the held events, as those of that tick.
bool lz_session_tell(lz_session *self, uint32_t tick);
void lz_session_drop_events(lz_session *self);

// epoch.c
/// Replaces the stage and every actor, in this process or in the workers. Call it between ticks.
/// Unless `play` is NULL its story takes over: the session moves it into `self->play`, keeps the
/// recording and frees the old story. Unless `snapshot` is NULL the new stage is restored from it.
bool lz_session_begin_epoch(lz_session *self, lz_play *play, const lz_reader *snapshot,
                            const uint32_t *wanted);
/// Only the first half of that: it leaves a stage that has not ticked. It first waits for the
/// `wanted` workers, as `lz_dispatcher_gather` does.
bool lz_session_renew(lz_session *self, lz_play *play, const uint32_t *wanted);
/// Begins the first epoch, and brings it to where the recording stops if the run `resumes`.
bool lz_session_raise_curtain(lz_session *self, bool resumes);
/// Runs one tick, records it and tells its events. It recovers if a worker is lost on the way.
bool lz_session_tick(lz_session *self);
/// Ends the run with its hash.
bool lz_session_end(lz_session *self);

// recovery.c
/// Makes the dispatcher, and with it the session a cluster.
void lz_session_open_bus(lz_session *self, lz_carrier *carrier, uint32_t first_ticket);
/// Between ticks: hears from the workers, moves shards, and recovers if need be.
bool lz_session_attend(lz_session *self);
/// After the transport has failed: begins a new epoch where the last stopped, if that can help.
bool lz_session_recover(lz_session *self);
/// Forgets the deaths so far, as the run has outlived them.
void lz_session_forgive(lz_session *self);
/// Reads what the recording's last stage left. Fails if that was the third to die at one tick.
bool lz_session_take_over(lz_session *self);
/// After that: brings the first epoch, the trace and the clients' keys to where it stopped.
bool lz_session_carry_on(lz_session *self, const uint32_t *wanted);

// saves/loads.c
/// What a recording's take of the play starts from.
lz_premise lz_session_premise(const lz_play *play, uint32_t scenario);
void lz_session_log_lines(const lz_session *self, const char *lines);
/// Begins an epoch at the opening of `play`, or with NULL of the session's own, and logs its
/// report.
bool lz_session_begin_from_save(lz_session *self, lz_play *play, const uint32_t *wanted);
bool lz_session_save(lz_session *self, lz_save_purpose purpose, lz_text *save);
bool lz_session_save_to_file(lz_session *self, const char *path);
/// Goes on with a play that opens with a save, as a new take. `key` is its request's, or NULL.
bool lz_session_load(lz_session *self, lz_play *play, const json_t *key);
/// Answers `save` and `load` for a session's desk.
json_t *lz_session_answer_saving(void *session, const json_t *request);

// saves/reload.c
/// Between ticks, and often: reloads the story if it is watched and has been edited.
bool lz_session_watch_story(lz_session *self);

// pacing.c
/// Ticks by the clock, and serves clients between ticks, until the run is over.
bool lz_session_run_ticks(lz_session *self);
