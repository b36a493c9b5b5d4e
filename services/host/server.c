#include "host/server.h"

#include "host/session.h"
#include "host/signals.h"

#include <unistd.h>

static bool start_recording(lz_session *self)
{
    lz_play *play = self->play;
    const char *path = self->options->record;
    if (play->recording != NULL || (self->options->embedded && path == NULL)) {
        return true;
    }
    // Said first, so that a file that this stage dies making is not taken for somebody else's.
    if (path != NULL && access(path, F_OK) != 0) {
        lz_lifeline_say(&self->lifeline, "recording", path);
    }
    lz_premise premise = lz_session_premise(play, self->scenario);
    play->recording = lz_recording_create(path, &play->bundle, &premise, self->diags);
    return play->recording != NULL;
}

// A trace is emptied only once the run is sure to start, and before it has a tick to carry on from.
bool lz_session_open(lz_session *self)
{
    const lz_run_options *options = self->options;
    bool resumes = self->play->recording != NULL;
    self->ensemble = lz_ensemble_make(&self->play->production);
    self->transport = &self->ensemble.transport;
    self->unfinished = resumes;
    self->scenario = options->scenario != NULL
                         ? lz_play_scenario(self->play, options->scenario, self->diags)
                         : LZ_NONE;
    if (self->diags->errors > 0 || (resumes && !lz_session_take_over(self)) ||
        !lz_session_open_sockets(self) || !start_recording(self)) {
        return false;
    }
    lz_recording *recording = self->play->recording;
    if (recording != NULL) {
        lz_lifeline_say(&self->lifeline, "recording", lz_recording_path(recording));
        lz_session_note_endpoints(self);
        lz_recording_set_count(recording, "running", true);
    }
    return lz_reporter_open(&self->reporter, &self->play->production, options->narration,
                            options->trace, self->told > 0, self->diags);
}

void lz_session_close(lz_session *self)
{
    lz_inquirer_destroy(&self->inquirer);
    lz_recording_close(&self->play->recording, !self->unfinished, self->diags);
    lz_session_close_sockets(self);
    lz_stage_destroy(&self->stage);
    lz_ensemble_free(&self->ensemble);
    lz_reporter_close(&self->reporter);
    LZ_FREE(&self->welcome);
    LZ_FREE(&self->held.words);
    lz_backlog_free(&self->backlog);
    LZ_FREE(&self->deaths);
    lz_watch_free(&self->watch);
}

static void call_workers(lz_session *self)
{
    const char *endpoint = self->switchboard.bound.endpoint;
    lz_lifeline_say(&self->lifeline, "bus", endpoint);
    if (!self->lifeline.is_open) {
        lz_log_write(self->options->log, LZ_LOG_INFO,
                     "Waiting for workers: lazzi serve SERVICE --connect %s", endpoint);
    }
}

static bool perform(lz_session *self)
{
    bool resumes = self->play->recording != NULL;
    if (!lz_session_open(self)) {
        return false;
    }
    if (self->dispatcher != NULL) {
        call_workers(self);
    }
    bool performed = lz_session_raise_curtain(self, resumes);
    if (performed) {
        lz_session_introduce(self);
        performed = lz_session_run_ticks(self);
    } else if (self->stopped) {
        return true;
    }
    if (self->dispatcher != NULL && lz_dispatcher_failure(self->dispatcher)[0] != '\0') {
        lz_diags_error(self->diags, (lz_span){0}, "the run cannot go on: %s",
                       lz_dispatcher_failure(self->dispatcher));
    }
    return performed && !lz_stage_scenario_failed(self->stage);
}

bool lz_server_run(const lz_config *config, lz_play *play, const lz_run_options *options,
                   lz_diags *diags)
{
    lz_session self = {config, play, options, diags, lz_signals_watch(0)};
    lz_lifeline_open(&self.lifeline, options->announce);
    bool passed = perform(&self);
    lz_lifeline_say(&self.lifeline, "end", diags->errors > 0 ? "2" : passed ? "0" : "1");
    if (play->recording != NULL) {
        lz_recording_set_count(play->recording, "running", false);
    }
    lz_session_close(&self);
    lz_lifeline_close(&self.lifeline);
    close(self.stop_signal);
    return passed && diags->errors == 0;
}
