// An epoch is a stretch of the run with one stage and one set of actors.
#include "bus/clock.h"
#include "host/footprint.h"
#include "host/session.h"

// Snapshots follow the work done, as that is what a recovery has to do again.
enum {
    SNAPSHOT_TICKS = 150, // So that they delay under one tick in a hundred,
    SNAPSHOT_WORK_MS = 250,
    URGENT_WORK_MS = 15000, // unless the ticks are as slow as this.
    OPENING_WORK_MS = 100,  // The first tick may have built the director's tree.
};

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

static void make_stage(lz_session *self)
{
    lz_stage_destroy(&self->stage);
    self->stage = lz_stage_create(&(lz_stage_setup){self->play->story, self->play->production.rate,
                                                    self->scenario, metered(self),
                                                    lz_session_on_event, self});
}

bool lz_session_renew(lz_session *self, lz_play *play, const uint32_t *wanted)
{
    lz_session_drop_events(self);
    if (self->dispatcher != NULL) {
        lz_dispatcher_end_epoch(self->dispatcher);
        if (!lz_dispatcher_gather(self->dispatcher, wanted)) {
            return false;
        }
    }
    lz_stage_destroy(&self->stage);
    lz_ensemble_free(&self->ensemble);
    if (play != NULL) {
        adopt(self, play);
    }
    if (self->dispatcher != NULL) {
        lz_dispatcher_begin_epoch(self->dispatcher, play != NULL);
    }
    make_stage(self);
    self->epoch++;
    if (self->play->recording != NULL) {
        lz_recording_set_count(self->play->recording, "epoch", self->epoch);
    }
    return true;
}

bool lz_session_begin_epoch(lz_session *self, lz_play *play, const lz_reader *snapshot,
                            const uint32_t *wanted)
{
    bool begun = lz_session_renew(self, play, wanted);
    if (begun && snapshot == NULL) {
        lz_stage_give_tree(self->stage, &self->play->tree);
    }
    while (begun && snapshot != NULL && !lz_stage_restore(self->stage, (lz_reader[]){*snapshot})) {
        begun = self->dispatcher != NULL && lz_dispatcher_needs_epoch(self->dispatcher) &&
                lz_session_renew(self, NULL, NULL);
    }
    if (begun && self->dispatcher != NULL) {
        lz_dispatcher_resume(self->dispatcher);
    }
    self->told = self->snapshot_tick = lz_stage_now(self->stage);
    self->unsaved_work_us = 0;
    return begun;
}

bool lz_session_raise_curtain(lz_session *self, bool resumes)
{
    // Workers may have been added or taken away since the run began, except under a launcher.
    const uint32_t *wanted = !resumes || self->lifeline.is_open ? self->config->workers : NULL;
    self->reporter.chronicles = self->options->keeps_recording;
    make_stage(self); // For `status`, while it waits.
    self->has_begun = resumes ? lz_session_carry_on(self, wanted)
                      : self->play->opening.report != NULL
                          ? lz_session_begin_from_save(self, NULL, wanted)
                          : lz_session_begin_epoch(self, NULL, NULL, wanted);
    return self->has_begun;
}

static bool is_snapshot_due(const lz_session *self)
{
    const lz_run_options *options = self->options;
    uint32_t ticks = self->told - self->snapshot_tick;
    int64_t work_ms = self->unsaved_work_us / 1000;
    if (ticks == 0 || (options->keeps_recording && self->told == options->ticks)) {
        return ticks > 0;
    }
    if (options->snapshot_ticks > 0) {
        return ticks >= options->snapshot_ticks;
    }
    return (ticks >= SNAPSHOT_TICKS && work_ms >= SNAPSHOT_WORK_MS) ||
           work_ms >= (self->told == 1 ? OPENING_WORK_MS : URGENT_WORK_MS);
}

static bool take_snapshot(lz_session *self)
{
    while (!lz_recording_add_snapshot(self->play->recording, self->stage)) {
        if (!lz_session_recover(self)) {
            return false;
        }
    }
    if (self->dispatcher != NULL) {
        lz_footprint_trim();
    }
    self->snapshot_tick = self->told;
    self->unsaved_work_us = 0;
    return true;
}

static bool record_tick(lz_session *self)
{
    lz_recording *recording = self->play->recording;
    lz_text *events = &self->reporter.chronicle;
    return (events->count == 0 || lz_recording_add_events(recording, lz_stage_now(self->stage) - 1,
                                                          lz_text_string(events))) &&
           lz_recording_add_tick(recording, self->stage, lz_session_marks(self));
}

// Nothing of a tick is told until it is recorded, so no recovery can take back what was told.
bool lz_session_tick(lz_session *self)
{
    lz_recording *recording = self->play->recording;
    if (recording != NULL && !lz_recording_is_well(recording)) {
        return false;
    }
    int64_t began_us = lz_clock_us();
    while (!lz_stage_tick(self->stage)) {
        if (!lz_session_recover(self)) {
            return false;
        }
        began_us = lz_clock_us();
    }
    self->unsaved_work_us += lz_clock_us() - began_us;
    if (recording != NULL && !record_tick(self)) {
        return false;
    }
    self->told = lz_stage_now(self->stage);
    if (!lz_session_tell(self, self->told - 1)) {
        return false;
    }
    lz_session_forgive(self);
    return recording == NULL || !is_snapshot_due(self) || take_snapshot(self);
}

bool lz_session_end(lz_session *self)
{
    char hash[LZ_HASH_TEXT];
    if (self->options->save != NULL && !lz_session_save_to_file(self, self->options->save)) {
        return false;
    }
    while (!lz_stage_end(self->stage, hash)) {
        if (!lz_session_recover(self)) {
            return false;
        }
    }
    if (self->play->recording != NULL) {
        lz_recording_add_end(self->play->recording, self->told, hash);
    }
    self->unfinished = false;
    return lz_session_tell(self, self->told);
}
