#include "host/server.h"

#include "host/session.h"
#include "host/signals.h"

#include <unistd.h>

static bool gather_workers(lz_session *self)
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

static bool start_recording(lz_session *self)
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

static bool perform(lz_session *self)
{
    const lz_run_options *options = self->options;
    bool resumes = self->play->recording != NULL;
    self->scenario = options->scenario != NULL
                         ? lz_play_scenario(self->play, options->scenario, self->diags)
                         : LZ_NONE;
    if (self->diags->errors > 0 || !lz_session_open_sockets(self) || !start_recording(self) ||
        !lz_reporter_open(&self->reporter, &self->play->production, options->narration,
                          options->trace, self->diags)) {
        return false;
    }
    if (self->dispatcher != NULL && !gather_workers(self)) {
        return true;
    }
    lz_session_introduce(self);
    return lz_session_raise_curtain(self, resumes) && lz_session_run_ticks(self) &&
           !lz_stage_scenario_failed(self->stage);
}

bool lz_server_run(const lz_config *config, lz_play *play, const lz_run_options *options,
                   lz_diags *diags)
{
    lz_session self = {config,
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
    lz_recording_close(&play->recording, !self.unfinished, diags);
    lz_session_close_sockets(&self);
    lz_stage_destroy(&self.stage);
    lz_ensemble_free(&self.ensemble);
    lz_reporter_close(&self.reporter);
    LZ_FREE(&self.welcome);
    close(self.stop_signal);
    return passed && diags->errors == 0;
}
