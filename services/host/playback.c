#include "host/playback.h"

#include "host/why/why.h"
#include "stage/requests.h"
#include "wire/document.h"

#include <string.h>

enum {
    NEAR_TICKS = 200 // Playing on for so many is about as quick as loading a snapshot.
};

static void submit(lz_transport *transport, lz_job *job)
{
    lz_playback *self = (lz_playback *)transport;
    const lz_onlooker *onlooker = &self->onlooker;
    bool is_step = job->header.kind == LZ_JOB_STEP;
    job->done = false;
    if (is_step && onlooker->before_step != NULL &&
        !onlooker->before_step(onlooker->context, job)) {
        return;
    }
    lz_ensemble_perform(&self->ensemble, job);
    if (is_step && onlooker->after_step != NULL) {
        onlooker->after_step(onlooker->context, job);
    }
}

static bool await(lz_transport *transport, lz_job *job)
{
    (void)transport;
    return job->done;
}

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    const lz_onlooker *onlooker = &((lz_playback *)context)->onlooker;
    if (onlooker->on_event != NULL) {
        onlooker->on_event(onlooker->context, tick, event);
    }
}

lz_playback *lz_playback_rehearse(lz_play *play, uint32_t scenario)
{
    lz_playback *self = lz_alloc(1, sizeof *self);
    *self = (lz_playback){{submit, await},
                          play,
                          .scenario = scenario,
                          .ensemble = lz_ensemble_make(&play->production)};
    return self;
}

static void strike(lz_playback *self)
{
    lz_stage_destroy(&self->stage);
    lz_ensemble_free(&self->ensemble);
}

static void drop_play(lz_playback *self)
{
    lz_diags unheard = {0}; // Closing reports only what could not be written.
    strike(self);
    lz_recording_close(&self->play->recording, true, &unheard);
    lz_play_free(self->play);
    *self->play = (lz_play){0};
}

// The run has shown the story's warnings already.
static bool open_take(lz_playback *self, uint32_t take, lz_diags *diags)
{
    lz_play next = {0};
    lz_diags own = {0};
    bool opened = lz_play_recorded_take(&next, self->path, take, &own);
    for (uint32_t i = 0; i < own.list.count; i++) {
        if (own.list.items[i].is_error) {
            lz_diags_error(diags, (lz_span){0}, "%s", own.list.items[i].message);
        }
    }
    if (opened) {
        drop_play(self);
        *self->play = next;
        self->scenario = next.premise.scenario != NULL
                             ? lz_story_scenario(next.story, next.premise.scenario)
                             : LZ_NONE;
    } else {
        lz_recording_close(&next.recording, true, &own);
        lz_play_free(&next);
    }
    lz_diags_free(&own);
    return opened;
}

lz_playback *lz_playback_open(const char *path, uint32_t take, lz_diags *diags)
{
    lz_playback *self = lz_playback_rehearse(lz_alloc(1, sizeof(lz_play)), LZ_NONE);
    self->path = lz_copy_string(path);
    self->keeps_take = take != LZ_NONE;
    if (!open_take(self, take, diags)) {
        lz_playback_close(&self);
    }
    return self;
}

void lz_playback_close(lz_playback **playback)
{
    lz_playback *self = *playback;
    if (self == NULL) {
        return;
    }
    strike(self);
    if (self->path != NULL) {
        drop_play(self);
        free(self->play);
        free(self->path);
    }
    free(self);
    *playback = NULL;
}

uint32_t lz_playback_length(lz_playback *playback)
{
    return playback->path != NULL ? lz_recording_length(playback->play->recording) : 0;
}

bool lz_playback_turn_to(lz_playback *playback, uint32_t ticks, lz_diags *diags)
{
    if (playback->path == NULL || playback->keeps_take) {
        return true;
    }
    lz_recording *recording = playback->play->recording;
    uint32_t take = lz_recording_take_of(recording, ticks > 0 ? ticks - 1 : 0);
    return take == LZ_NONE || take == lz_recording_take(recording) ||
           open_take(playback, take, diags);
}

static bool rewind_to(lz_playback *self, uint32_t ticks, lz_diags *diags)
{
    const lz_play *play = self->play;
    strike(self);
    self->stage = lz_stage_create(&(lz_stage_setup){
        play->story, play->production.rate, self->scenario, &self->transport, on_event, self});
    lz_stage_give_tree(self->stage, &play->tree);
    if (self->path != NULL && !lz_recording_restore_by(play->recording, self->stage, ticks)) {
        lz_diags_error(diags, (lz_span){0}, "cannot read '%s': a snapshot in it is damaged",
                       self->path);
        return false;
    }
    return true;
}

static bool play_to(lz_playback *self, uint32_t ticks, lz_diags *diags)
{
    uint32_t tick = 0;
    lz_replayed outcome =
        self->path != NULL
            ? lz_recording_replay_to(self->play->recording, self->play->story, self->stage, ticks,
                                     self->departs ? NULL : &tick, diags)
            : LZ_REPLAY_SAME;
    if (outcome == LZ_REPLAY_DIFFERS) {
        lz_diags_error(
            diags, (lz_span){0},
            "this build plays tick %u of '%s' differently; use the build that recorded it", tick,
            self->path);
    }
    bool running = outcome == LZ_REPLAY_SAME;
    while (running && lz_stage_now(self->stage) < ticks) {
        running = lz_stage_tick(self->stage);
    }
    return running;
}

bool lz_playback_seek(lz_playback *playback, uint32_t ticks, uint32_t lead, lz_diags *diags)
{
    if (!lz_playback_turn_to(playback, ticks, diags)) {
        return false;
    }
    uint32_t start = ticks > lead ? ticks - lead : 0;
    uint32_t now = playback->stage != NULL ? lz_stage_now(playback->stage) : LZ_NONE;
    bool is_near = now <= start && (start - now <= NEAR_TICKS || playback->path == NULL);
    if ((is_near || rewind_to(playback, start, diags)) && play_to(playback, ticks, diags)) {
        return true;
    }
    strike(playback); // It may have stopped in the middle of a tick.
    return false;
}

static json_t *run_errand(lz_playback *self, lz_job_header header, const json_t *request)
{
    lz_job job = {header};
    lz_desk_brief(&(lz_desk){self->play->story, self->stage}, request, &job);
    lz_ensemble_perform(&self->ensemble, &job);
    lz_reader output = lz_reader_over(job.output.items, job.output.count);
    size_t length = 0;
    const char *packed = lz_read_bytes(&output, &length);
    const char *problem = NULL;
    json_t *reply = lz_document_unpack(packed, length, &problem);
    lz_names_fill(lz_stage_names(self->stage), reply);
    lz_job_free(&job);
    return reply != NULL ? reply : lz_reply_error("too_large", "the reply is unfit: %s", problem);
}

static void fill_status(void *context, json_t *reply)
{
    lz_playback *self = context;
    json_object_update_new(
        reply, json_pack("{sI sI so}", "rate", (json_int_t)self->play->production.rate, "length",
                         (json_int_t)lz_playback_length(self), "processes", json_array()));
}

json_t *lz_playback_answer(lz_playback *playback, const json_t *request)
{
    if (playback->stage == NULL || lz_request_is_input(request) ||
        lz_request_is(request, "statistics")) {
        return lz_reply_error("forbidden",
                              "a recording can be looked at, but that needs a live run");
    }
    lz_job_header errand = {0};
    json_t *reply =
        lz_desk_answer(&(lz_desk){playback->play->story, playback->stage, fill_status, playback},
                       request, &errand);
    if (reply != NULL) {
        return reply;
    }
    if (errand.kind != LZ_JOB_ANSWER) {
        return lz_reply_error("forbidden",
                              "a recording can be looked at, but that needs a live run");
    }
    if (playback->path != NULL && lz_why_is_asked(request)) {
        bool has_tick = json_object_get(request, "tick") != NULL;
        return lz_why_recorded(&(lz_why_source){playback->path,
                                                has_tick && !playback->keeps_take
                                                    ? LZ_NONE
                                                    : lz_recording_take(playback->play->recording),
                                                has_tick ? LZ_NONE : errand.tick},
                               request);
    }
    return run_errand(playback, errand, request);
}
