// Answers from a recording, by playing it to the tick in question.
#include "inspector/state.h"

#include <string.h>

enum {
    // It plays this many ticks before the one in question, divided by the number of objects, so
    // that there are events to show.
    OBJECT_TICKS = 300000,
    STEP_MAX = 10, // So far ahead, it just plays on.
};

void lz_past_forget(lz_past *past)
{
    lz_playback_close(&past->playback);
    lz_backlog_free(&past->events);
    past->events = (lz_backlog){0};
}

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    lz_past *past = &((lz_inspector *)context)->past;
    uint64_t seq = past->events.next + (past->events.next == 0);
    lz_backlog_add(&past->events, past->playback->play->story, seq, tick, event);
}

static bool goes_on(void *context, lz_job *job)
{
    (void)job;
    return !((lz_inspector *)context)->is_stopping;
}

static bool seek(lz_past *past, uint32_t ticks, lz_diags *diags)
{
    if (ticks == past->ticks) {
        return true;
    }
    bool is_step = ticks > past->ticks && ticks - past->ticks <= STEP_MAX;
    if (!is_step) {
        lz_backlog_free(&past->events);
        past->events = (lz_backlog){0};
    }
    uint32_t lead = is_step ? 0 : OBJECT_TICKS / (past->playback->play->story->objects.count + 1);
    past->ticks = lz_playback_seek(past->playback, ticks, lead, diags) ? ticks : LZ_NONE;
    return past->ticks != LZ_NONE;
}

static json_t *answer(lz_inspector *self, const json_t *request, uint32_t tick, lz_diags *diags)
{
    lz_past *past = &self->past;
    uint32_t length = lz_playback_length(past->playback);
    tick = tick != LZ_NONE ? tick : past->ticks;
    if (!seek(past, tick < length ? tick : length, diags)) {
        return NULL;
    }
    if (lz_request_is(request, "since")) {
        return lz_backlog_answer(&past->events, past->playback->play->story, NULL, request);
    }
    json_t *reply = lz_playback_answer(past->playback, request);
    if (lz_request_is(request, "status")) {
        json_object_update_new(reply, json_pack("{sIsbsb}", "tick", (json_int_t)length, "finished",
                                                true, "has_past", true));
    }
    return reply;
}

json_t *lz_past_answer(lz_inspector *self, const char *path, const json_t *request, uint32_t tick)
{
    lz_past *past = &self->past;
    lz_diags diags = {0};
    pthread_mutex_lock(&past->lock);
    if (past->playback == NULL) {
        past->ticks = LZ_NONE;
        past->playback = lz_playback_open(path, LZ_NONE, &diags);
    }
    json_t *reply = NULL;
    if (past->playback != NULL) {
        past->playback->onlooker = (lz_onlooker){self, goes_on, .on_event = on_event};
        reply = answer(self, request, tick, &diags);
    }
    pthread_mutex_unlock(&past->lock);
    if (reply == NULL) {
        reply =
            lz_reply_error("bad_recording", "%s",
                           diags.list.count > 0 ? diags.list.items[0].message : "it is closing");
    }
    lz_diags_free(&diags);
    return reply;
}
