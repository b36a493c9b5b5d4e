#include "bus/porter.h"

#include "bus/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>

enum {
    FRAME_ID = 1,
    FRAME_DOMAIN = 2,
    FRAME_ADDRESS = 3,
    FRAME_KEY = 6,
    QUIET_MS = 1000, // Between two refusals in the log, which strangers could otherwise fill.
};

static const char zap_endpoint[] = "inproc://zeromq.zap.01";

struct lz_porter {
    pthread_t thread;
    void *socket;
    void *bell; // What the other thread stops it with.
    char own_key[LZ_KEY_LENGTH + 1];
    lz_allow_list list;
    uint64_t admitted;
    lz_log log;
    int64_t quiet_until;
};

void lz_gate_domain(lz_text *domain, lz_gate gate, const char *character)
{
    static const char *const names[] = {"clients", "workers", "feed"};
    lz_text_printf(domain, "%s%s%s", names[gate], character[0] != '\0' ? " of " : "", character);
}

bool lz_gate_admits(const lz_allow_list *list, const char *own_key, const char *domain,
                    const char *key, lz_caller *caller)
{
    static const char own_feed[] = "feed of ";
    bool is_bus = strcmp(domain, "workers") == 0;
    if (strncmp(key, own_key, LZ_KEY_LENGTH) == 0) {
        *caller = (lz_caller){is_bus ? LZ_KEY_WORKER : LZ_KEY_OPERATOR, ""};
    } else if (!lz_allow_list_find(list, key, caller)) {
        return false;
    }
    if (is_bus || caller->role == LZ_KEY_WORKER) {
        return is_bus && caller->role == LZ_KEY_WORKER;
    }
    if (strncmp(domain, own_feed, strlen(own_feed)) == 0) {
        return strcmp(domain + strlen(own_feed), caller->character) == 0;
    }
    return caller->role != LZ_KEY_PLAYER || strcmp(domain, "clients") == 0;
}

static bool judge(lz_porter *self, lz_parcel *request, char key[LZ_KEY_LENGTH + 1])
{
    if (request->count != FRAME_KEY + 1 || lz_parcel_size(request, FRAME_KEY) != LZ_KEY_BYTES) {
        return false;
    }
    zmq_z85_encode(key, (const uint8_t *)lz_parcel_bytes(request, FRAME_KEY), LZ_KEY_BYTES);
    lz_diags unheard = {0}; // The guard's own copy of the list reports them.
    lz_allow_list_refresh(&self->list, &unheard);
    lz_diags_free(&unheard);
    char *domain = lz_copy_bytes(lz_parcel_bytes(request, FRAME_DOMAIN),
                                 lz_parcel_size(request, FRAME_DOMAIN));
    lz_caller caller;
    bool admitted = lz_gate_admits(&self->list, self->own_key, domain, key, &caller);
    if (!admitted && lz_clock_ms() >= self->quiet_until) {
        self->quiet_until = lz_clock_ms() + QUIET_MS;
        lz_log_write(&self->log, LZ_LOG_WARNING,
                     "refused the key %s from %.*s at the endpoint for %s", key,
                     (int)lz_parcel_size(request, FRAME_ADDRESS),
                     lz_parcel_bytes(request, FRAME_ADDRESS), domain);
    }
    free(domain);
    return admitted;
}

static void answer(lz_porter *self, lz_parcel *request)
{
    char key[LZ_KEY_LENGTH + 1] = "";
    bool admitted = judge(self, request, key);
    lz_text user = {0};
    if (admitted) {
        lz_text_printf(&user, "%s%" PRIu64, key, ++self->admitted);
    }
    lz_send(self->socket, "1.0", 3, ZMQ_SNDMORE);
    lz_send(self->socket, lz_parcel_bytes(request, FRAME_ID), lz_parcel_size(request, FRAME_ID),
            ZMQ_SNDMORE);
    lz_send(self->socket, admitted ? "200" : "400", 3, ZMQ_SNDMORE);
    lz_send(self->socket, NULL, 0, ZMQ_SNDMORE);
    lz_send(self->socket, user.items, user.count, ZMQ_SNDMORE);
    lz_send(self->socket, NULL, 0, 0);
    LZ_FREE(&user);
}

static void *serve(void *context)
{
    lz_porter *self = context;
    lz_parcel request;
    for (bool is_bell = false; !is_bell && lz_parcel_receive(&request, self->socket, 0);
         lz_parcel_close(&request)) {
        is_bell = request.count == 1;
        if (!is_bell) {
            answer(self, &request);
        }
    }
    return NULL;
}

static void free_porter(lz_porter *self)
{
    zmq_close(self->socket);
    zmq_close(self->bell);
    lz_allow_list_free(&self->list);
    free(self);
}

lz_porter *lz_porter_start(void *context, const char *own_key, const lz_guard_setup *setup,
                           lz_diags *diags)
{
    lz_porter *self = lz_alloc(1, sizeof *self);
    *self = (lz_porter){.socket = lz_socket_open(context, ZMQ_REP),
                        .bell = lz_socket_open(context, ZMQ_REQ),
                        .list = {setup->allow},
                        .log = setup->log};
    memcpy(self->own_key, own_key, LZ_KEY_LENGTH);
    int error =
        zmq_bind(self->socket, zap_endpoint) == 0 && zmq_connect(self->bell, zap_endpoint) == 0
            ? pthread_create(&self->thread, NULL, serve, self)
            : errno;
    if (error != 0) {
        lz_diags_error(diags, (lz_span){0}, "cannot start checking keys: %s", zmq_strerror(error));
        free_porter(self);
        return NULL;
    }
    return self;
}

void lz_porter_stop(lz_porter **porter)
{
    if (*porter == NULL) {
        return;
    }
    lz_send((*porter)->bell, NULL, 0, 0);
    pthread_join((*porter)->thread, NULL);
    free_porter(*porter);
    *porter = NULL;
}
