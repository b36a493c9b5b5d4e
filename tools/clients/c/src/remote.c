// The line to a cluster. A connection loses nothing while it stands, so what has no reply is sent
// again only on a new one. The ticket travels in the envelope, which the cluster sends back.
#include "bus/key.h"
#include "bus/parcel.h"
#include "bus/sodium.h"
#include "client.h"
#include "value.h"

#include <string.h>

enum {
    HEARTBEAT_MS = 1000,
    SILENCE_MS = 10000, // After this, a connection counts as broken.
    NAME_BYTES = 12,
};

typedef struct remote {
    lz_line line;
    void *context;
    void *socket;
    void *changes; // The socket's monitor.
    bool connected;
    const char *refusal;
    char name[2 * NAME_BYTES + 1];
} remote;

static void note_change(remote *self, lz_calls *calls, uint16_t event)
{
    self->connected = event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED;
    if (self->connected) {
        self->refusal = NULL;
    } else if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH) {
        self->refusal = "the cluster refused the key; its allow-list must have it";
    } else if (event == ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL) {
        self->refusal = "the cluster refused the connection; set the option 'key' if and only if "
                        "its endpoint takes keys";
    }
    for (uint32_t i = 0; i < calls->count; i++) {
        calls->items[i].sent = false;
    }
}

static void take_changes(remote *self, lz_calls *calls)
{
    for (lz_parcel parcel; lz_parcel_receive(&parcel, self->changes, ZMQ_DONTWAIT);
         lz_parcel_close(&parcel)) {
        uint16_t event = 0;
        memcpy(&event, lz_parcel_bytes(&parcel, 0), sizeof event);
        note_change(self, calls, event);
    }
}

// Returns whether any had to be left for later.
static bool send_calls(remote *self, lz_calls *calls)
{
    for (uint32_t i = 0; self->connected && i < calls->count; i++) {
        lz_call *call = &calls->items[i];
        if (call->sent || call->reply != NULL) {
            continue;
        }
        if (!lz_send(self->socket, &call->ticket, sizeof call->ticket,
                     ZMQ_SNDMORE | ZMQ_DONTWAIT)) {
            return true;
        }
        lz_send(self->socket, "", 0, ZMQ_SNDMORE | ZMQ_DONTWAIT);
        lz_send(self->socket, call->request.items, call->request.count, ZMQ_DONTWAIT);
        call->sent = true;
    }
    return false;
}

static void deliver(lz_parcel *parcel, lz_calls *calls)
{
    lazzi_ticket ticket = 0;
    if (parcel->count == 3 && lz_parcel_size(parcel, 0) == sizeof ticket) {
        memcpy(&ticket, lz_parcel_bytes(parcel, 0), sizeof ticket);
    }
    for (uint32_t i = 0; i < calls->count; i++) {
        lz_call *call = &calls->items[i];
        if (call->ticket == ticket && call->reply == NULL) {
            call->reply =
                lz_value_read_reply(lz_parcel_bytes(parcel, 2), lz_parcel_size(parcel, 2));
        }
    }
}

static const char *exchange(lz_line *line, lz_calls *calls, int wait_ms)
{
    remote *self = (remote *)line;
    take_changes(self, calls);
    short wanted = send_calls(self, calls) ? ZMQ_POLLIN | ZMQ_POLLOUT : ZMQ_POLLIN;
    zmq_pollitem_t items[] = {{self->socket, 0, wanted}, {self->changes, 0, ZMQ_POLLIN}};
    zmq_poll(items, LZ_COUNT(items), wait_ms);
    for (lz_parcel parcel; lz_parcel_receive(&parcel, self->socket, ZMQ_DONTWAIT);
         lz_parcel_close(&parcel)) {
        deliver(&parcel, calls);
    }
    return self->connected         ? "no reply yet"
           : self->refusal != NULL ? self->refusal
                                   : "no reply yet: not connected; is a cluster listening there?";
}

static void close_line(lz_line *line)
{
    remote *self = (remote *)line;
    lz_socket_unwatch(self->changes, self->socket);
    zmq_close(self->socket);
    lz_context_close(self->context);
    free(self);
}

static void open_sockets(remote *self)
{
    self->context = zmq_ctx_new();
    self->socket = lz_socket_open(self->context, ZMQ_DEALER);
    lz_socket_set(self->socket, ZMQ_IMMEDIATE, 1); // So that nothing waits for a later connection.
    lz_socket_set(self->socket, ZMQ_HEARTBEAT_IVL, HEARTBEAT_MS);
    lz_socket_set(self->socket, ZMQ_HEARTBEAT_TIMEOUT, SILENCE_MS);
    self->changes =
        lz_socket_watch(self->context, self->socket,
                        ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED | LZ_REFUSAL_EVENTS);
}

lz_line *lz_line_connect(const char *endpoint, const char *key_text, lz_diags *diags)
{
    lz_key key = {0};
    if (key_text != NULL && !lz_key_parse(&key, "key", key_text, diags)) {
        return NULL;
    }
    remote *self = lz_alloc(1, sizeof *self);
    self->line = (lz_line){exchange, close_line, self->name};
    unsigned char name[NAME_BYTES];
    lz_sodium_start();
    randombytes_buf(name, sizeof name);
    sodium_bin2hex(self->name, sizeof self->name, name, sizeof name);
    open_sockets(self);
    bool connecting = lz_socket_exists(self->changes, diags) &&
                      lz_connect_as(self->socket, endpoint, &key, diags);
    sodium_memzero(&key, sizeof key);
    if (!connecting) {
        close_line(&self->line);
        return NULL;
    }
    return &self->line;
}
