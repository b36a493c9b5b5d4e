// Saving and loading in a session that is under way.
#include "host/saves/blob.h"
#include "host/saves/file.h"
#include "host/saves/report.h"
#include "host/session.h"
#include "wire/document.h"

#include <string.h>

lz_premise lz_session_premise(const lz_play *play, uint32_t scenario)
{
    return (lz_premise){play->production.seed,
                        play->production.rate,
                        play->crowd_size,
                        scenario != LZ_NONE ? play->story->scenarios.items[scenario].name : NULL,
                        play->opening.save.items,
                        play->opening.save.count};
}

void lz_session_log_lines(const lz_session *self, const char *lines)
{
    while (*lines != '\0') {
        size_t length = strcspn(lines, "\n");
        lz_log_write(self->options->log, LZ_LOG_INFO, "%.*s", (int)length, lines);
        lines += length + (lines[length] != '\0');
    }
}

bool lz_session_begin_from_save(lz_session *self, lz_play *play, const uint32_t *wanted)
{
    const lz_opening *opening = play != NULL ? &play->opening : &self->play->opening;
    lz_reader snapshot = lz_reader_over(opening->snapshot.items, opening->snapshot.count);
    if (self->play->recording != NULL) {
        lz_recording_open_with(self->play->recording, &opening->snapshot, opening->tick);
    }
    bool is_held = play != NULL && lz_stage_is_held(self->stage);
    self->scenario = opening->scenario;
    if (!lz_session_begin_epoch(self, play, &snapshot, wanted)) {
        return false;
    }
    // Who drives the clock is a matter of this run, and not of the one that was saved.
    if (lz_stage_is_held(self->stage) != is_held) {
        (is_held ? lz_stage_hold : lz_stage_let_go)(self->stage);
        if (self->play->recording != NULL) {
            lz_recording_add_snapshot(self->play->recording, self->stage);
        }
    }
    lz_text report = {0};
    lz_save_write_report(&report, self->play->opening.report);
    lz_session_log_lines(self, lz_text_string(&report));
    LZ_FREE(&report);
    return true;
}

bool lz_session_save(lz_session *self, lz_save_purpose purpose, lz_text *save)
{
    while (!lz_save_make(self->play, self->stage, purpose, save)) {
        if (!lz_session_recover(self)) {
            return false;
        }
    }
    return true;
}

bool lz_session_save_to_file(lz_session *self, const char *path)
{
    lz_text save = {0};
    bool saved = lz_session_save(self, LZ_SAVE_TO_KEEP, &save) &&
                 lz_save_file_write(path, &save, self->diags);
    if (saved) {
        lz_log_write(self->options->log, LZ_LOG_INFO, "Saved tick %u to %s",
                     lz_stage_now(self->stage), path);
    }
    LZ_FREE(&save);
    return saved;
}

static json_t *reply_to_load(const lz_play *play)
{
    json_t *reply = lz_reply_ok();
    json_object_update(reply, play->opening.report);
    return reply;
}

// The recording has the save in its new take, and of the request only what a repeat needs.
static bool record_load(lz_session *self, const lz_play *play, const json_t *key)
{
    lz_premise premise = lz_session_premise(play, play->opening.scenario);
    bool is_reload = json_is_true(json_object_get(play->opening.report, "reload"));
    json_t *request = json_pack("{sssO*}", "type", is_reload ? "reload" : "load", "key", key);
    json_t *reply = reply_to_load(play);
    lz_cut cut = {lz_stage_now(self->stage), request, reply};
    bool recorded = lz_recording_add_take(self->play->recording, &cut, &play->bundle, &premise);
    json_decref(request);
    json_decref(reply);
    return recorded;
}

// A pause stays as many ticks off as it was, wherever the load takes the clock.
static void move_pause(lz_session *self, uint32_t tick)
{
    uint32_t now = lz_stage_now(self->stage);
    uint32_t due = self->pace.pauses_at;
    self->pace.pauses_at = due > now ? lz_tick_after(tick, due - now) : 0;
    if (self->pace.is_paused && self->play->recording != NULL) {
        lz_pace_note(&self->pace, self->play->recording);
    }
}

bool lz_session_load(lz_session *self, lz_play *play, const json_t *key)
{
    // What clients have asked of the old story's actors must not reach the new one's.
    while (self->door != NULL && !lz_door_await_actors(self->door, self->transport)) {
        if (!lz_session_recover(self)) {
            return false;
        }
    }
    if (self->door != NULL) {
        lz_desk desk = lz_session_desk(self);
        lz_door_finish_errands(self->door, &desk, true);
    }
    self->backlog.story = NULL;
    lz_save_announce(play);
    move_pause(self, play->opening.tick);
    return (self->play->recording == NULL || record_load(self, play, key)) &&
           lz_session_begin_from_save(self, play, NULL);
}

static json_t *give_up(lz_session *self)
{
    self->has_failed = true;
    return lz_reply_error("not_recorded", "the run has failed meanwhile, and is stopping");
}

static json_t *on_save(lz_session *self)
{
    lz_text save = {0};
    json_t *reply =
        lz_session_save(self, LZ_SAVE_TO_KEEP, &save)
            ? json_pack("{sbsIso}", "ok", true, "tick", (json_int_t)lz_stage_now(self->stage),
                        "save", lz_document_bytes(save.items, save.count))
            : give_up(self);
    LZ_FREE(&save);
    return reply;
}

static json_t *on_load(lz_session *self, const json_t *request)
{
    const json_t *given = json_object_get(request, "save");
    if (!json_is_string(given)) {
        return lz_reply_error("bad_request", "'load' needs the bytes of a save in 'save'");
    }
    const json_t *by_name = json_object_get(request, "by_name");
    if (by_name != NULL && !json_is_boolean(by_name)) {
        return lz_reply_error("bad_request", "'by_name' is true or false");
    }
    lz_text bytes = {0};
    lz_diags diags = {0};
    lz_play play = {0};
    json_t *reply = NULL;
    lz_document_read_bytes(given, &bytes);
    if (json_is_true(by_name)) {
        lz_blob_drop_part(&bytes, "snapshot");
    }
    if (!lz_save_load(self->play, bytes.items, bytes.count, &play, &diags)) {
        reply = lz_reply_error("bad_save", "%s", LZ_LAST(&diags.list).message);
    } else if (lz_session_load(self, &play, json_object_get(request, "key"))) {
        reply = reply_to_load(self->play);
    } else {
        reply = give_up(self);
    }
    lz_play_free(&play);
    lz_diags_free(&diags);
    LZ_FREE(&bytes);
    return reply;
}

json_t *lz_session_answer_saving(void *session, const json_t *request)
{
    return strcmp(lz_load_text(request, "type"), "save") == 0 ? on_save(session)
                                                              : on_load(session, request);
}
