#include "bus/sodium.h"
#include "inspector/state.h"
#include "monitor/http.h"

#include <string.h>

enum {
    THREADS = 8
};

lz_inspector_seat lz_inspector_seat_make(uint16_t port)
{
    lz_sodium_start();
    lz_inspector_seat seat = {port};
    unsigned char secret[LZ_TOKEN_TEXT_BYTES / 2];
    randombytes_buf(secret, sizeof secret);
    sodium_bin2hex(seat.token, sizeof seat.token, secret, sizeof secret);
    return seat;
}

lz_inspector *lz_inspector_start(lz_inspector_seat *seat, lz_diags *diags)
{
    lz_inspector *self = lz_alloc(1, sizeof *self);
    self->seat = *seat;
    pthread_mutex_init(&self->lock, NULL);
    pthread_mutex_init(&self->past.lock, NULL);
    pthread_mutex_init(&self->foresight.lock, NULL);
    self->server =
        lz_http_start("127.0.0.1", &seat->port, THREADS, lz_inspector_serve, self, diags);
    lz_text_printf(&self->address, "http://127.0.0.1:%u/#token=%s", seat->port, seat->token);
    lz_text_string(&self->address);
    if (self->server == NULL) {
        lz_inspector_stop(&self);
    }
    return self;
}

void lz_inspector_show_cluster(lz_inspector *self, const char *endpoint, const lz_key *key)
{
    pthread_mutex_lock(&self->lock);
    self->key = *key;
    self->endpoint = lz_copy_bytes(endpoint, strlen(endpoint) + 1);
    pthread_mutex_unlock(&self->lock);
}

bool lz_inspector_show_recording(lz_inspector *self, const char *path, lz_diags *diags)
{
    lz_playback *trial = lz_playback_open(path, LZ_NONE, diags);
    if (trial == NULL) {
        return false;
    }
    lz_playback_close(&trial);
    pthread_mutex_lock(&self->lock);
    self->recording = lz_copy_bytes(path, strlen(path) + 1);
    pthread_mutex_unlock(&self->lock);
    return true;
}

const char *lz_inspector_address(const lz_inspector *self)
{
    return self->address.items;
}

void lz_inspector_stop(lz_inspector **inspector)
{
    lz_inspector *self = *inspector;
    if (self == NULL) {
        return;
    }
    self->is_stopping = true;
    lz_http_stop(self->server);
    for (uint32_t i = 0; i < self->idle.count; i++) {
        lz_connection_close(&self->idle.items[i]);
    }
    lz_past_forget(&self->past);
    json_decref(self->foresight.files);
    json_decref(self->foresight.tree);
    pthread_mutex_destroy(&self->lock);
    pthread_mutex_destroy(&self->past.lock);
    pthread_mutex_destroy(&self->foresight.lock);
    LZ_FREE(&self->idle);
    LZ_FREE(&self->address);
    free(self->endpoint);
    free(self->recording);
    free(self);
    *inspector = NULL;
}
