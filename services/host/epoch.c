// An epoch is a stretch of the run with one stage and one set of actors.
#include "host/session.h"

static lz_transport *metered(lz_session *self)
{
    self->meter.bus = self->dispatcher != NULL ? lz_dispatcher_traffic(self->dispatcher) : NULL;
    self->meter.feed = self->feed != NULL ? lz_feed_traffic(self->feed) : NULL;
    return lz_meter_wrap(&self->meter, self->transport);
}

static void adopt(lz_session *self, lz_play *play)
{
    play->recording = self->play->recording;
    lz_play_free(self->play);
    *self->play = *play;
    *play = (lz_play){0};
    self->welcome.count = 0;
    lz_play_send(self->play, &self->welcome);
}

bool lz_session_begin_epoch(lz_session *self, lz_play *play, lz_reader *snapshot)
{
    lz_stage_destroy(&self->stage);
    lz_ensemble_free(&self->ensemble);
    if (play != NULL) {
        adopt(self, play);
    }
    self->stage = lz_stage_create(&(lz_stage_setup){self->play->story, self->play->production.rate,
                                                    self->scenario, metered(self),
                                                    lz_session_on_event, self});
    if (snapshot != NULL) {
        return lz_stage_restore(self->stage, snapshot);
    }
    lz_stage_give_tree(self->stage, &self->play->tree);
    return true;
}

static bool catch_up(lz_session *self)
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

bool lz_session_raise_curtain(lz_session *self, bool resumes)
{
    return lz_session_begin_epoch(self, NULL, NULL) && (!resumes || catch_up(self));
}

bool lz_session_tick(lz_session *self)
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

bool lz_session_end(lz_session *self)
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
