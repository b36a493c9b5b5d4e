// Sends each of the page's requests to whoever can answer it.
#include "inspector/state.h"

#include <string.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 3000,
    REPLAY_PATIENCE_MS = 120000
};

bool lz_inspector_only_reads(const json_t *request)
{
    static const char *const types[] = {
        "status", "statistics", "story", "find",       "files",      "state",
        "view",   "plot",       "since", "characters", "objectives", "beliefs",
        "memory", "tree",       "mind",  "why",        "why_not",    "contingencies"};
    bool reads = false;
    for (size_t i = 0; i < LZ_COUNT(types); i++) {
        reads |= lz_request_is(request, types[i]);
    }
    return reads;
}

static bool is_serving(void *inspector)
{
    return !((lz_inspector *)inspector)->is_stopping;
}

// A connection that got no reply is closed, so that its request is not delivered at some later
// time.
static json_t *ask_cluster(lz_inspector *self, json_t *request)
{
    lz_diags diags = {0};
    lz_connection connection = {0};
    pthread_mutex_lock(&self->lock);
    if (self->idle.count > 0) {
        connection = self->idle.items[--self->idle.count];
    }
    pthread_mutex_unlock(&self->lock);
    bool replays = lz_request_is(request, "why") || lz_request_is(request, "why_not");
    json_t *reply = NULL;
    if (connection.context != NULL ||
        lz_connection_open(&connection, self->endpoint, &self->key, &diags)) {
        connection.still_wanted = is_serving;
        connection.asker = self;
        reply = lz_connection_ask(&connection, json_incref(request),
                                  replays ? REPLAY_PATIENCE_MS : PATIENCE_MS, &diags);
    }
    if (reply == NULL) {
        lz_connection_close(&connection);
        reply =
            lz_reply_error("unreachable", "%s",
                           diags.list.count > 0 ? diags.list.items[0].message : "it is closing");
    } else {
        pthread_mutex_lock(&self->lock);
        LZ_PUSH(&self->idle, connection);
        pthread_mutex_unlock(&self->lock);
    }
    lz_diags_free(&diags);
    return reply;
}

// Notes where the recording is. The page's own address is taken out, as it holds the token.
static void take_in_status(lz_inspector *self, json_t *status)
{
    const char *path = json_string_value(json_object_get(status, "recording"));
    json_int_t epoch = json_integer_value(json_object_get(status, "epoch"));
    bool is_here = path != NULL && access(path, R_OK) == 0;
    pthread_mutex_lock(&self->lock);
    free(self->recording);
    self->recording = is_here ? lz_copy_bytes(path, strlen(path) + 1) : NULL;
    bool is_new = epoch != self->epoch;
    self->epoch = epoch;
    pthread_mutex_unlock(&self->lock);
    if (is_new) {
        pthread_mutex_lock(&self->past.lock);
        lz_past_forget(&self->past);
        pthread_mutex_unlock(&self->past.lock);
    }
    json_object_set_new(status, "has_past", json_boolean(is_here));
    json_object_del(status, "inspector");
    json_object_del(status, "recording");
}

json_t *lz_inspector_answer(lz_inspector *self, json_t *request, uint32_t tick)
{
    if (lz_request_is(request, "contingencies")) {
        json_t *wanted = json_pack("{ss}", "type", "files");
        json_t *files = lz_inspector_answer(self, wanted, LZ_NONE);
        json_decref(wanted);
        return lz_foresight_answer(&self->foresight, files);
    }
    lz_text path = {0};
    pthread_mutex_lock(&self->lock);
    bool is_live = self->endpoint != NULL;
    lz_text_add(&path, self->recording != NULL ? self->recording : "");
    pthread_mutex_unlock(&self->lock);
    json_t *reply = NULL;
    if (is_live && tick == LZ_NONE) {
        reply = ask_cluster(self, request);
        if (lz_request_is(request, "status") && lz_reply_is_ok(reply)) {
            take_in_status(self, reply);
        }
    } else if (path.count == 0) {
        reply = is_live ? lz_reply_error("not_recorded", "the run has no recording on this machine")
                        : lz_reply_error("unreachable", "the story has not begun");
    } else {
        reply = lz_past_answer(self, lz_text_string(&path), request, tick);
    }
    LZ_FREE(&path);
    return reply;
}
