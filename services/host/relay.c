#include "host/relay.h"

#include "bus/clock.h"
#include "bus/parcel.h"
#include "host/signals.h"
#include "wire/document.h"
#include "wire/reply.h"

#include <string.h>
#include <unistd.h>

enum {
    PROBE_MS = 1000,
    SILENCE_MS = 5000,
    BATCH = 256, // Messages taken from one socket before the others have their turn.
    FEED_QUEUE_MAX = 100000,
    FRAME_MAX_BYTES = 64 << 20,
    TOPIC_MAX_BYTES = 1024,
};

// The cluster sends back whatever comes before the empty frame, so the relay remembers nothing of a
// request: it sends this ticket, then the client's own envelope packed in one frame.
typedef enum ticket {
    TICKET_PLAIN = 'p',
    TICKET_STATUS = 's', // The reply names the feed.
    TICKET_PROBE = 'r',  // The relay's own `status`.
} ticket;

typedef struct relay {
    const lz_relay_setup *setup;
    lz_diags *diags;
    lz_bound door;
    lz_bound feed;
    void *requests;
    void *events;
    void *refusals;
    lz_text followed; // The cluster's feed, once it is known.
    bool is_probing;
    bool is_in_touch;
    int64_t probed_at;
} relay;

static bool send_up(relay *self, ticket kind, const lz_words *envelope, const void *body,
                    size_t size)
{
    const int more = ZMQ_SNDMORE | ZMQ_DONTWAIT;
    return lz_send(self->requests, &(char){(char)kind}, 1, more) &&
           lz_send(self->requests, envelope->count > 0 ? (const void *)envelope->items : "-",
                   envelope->count > 0 ? envelope->count * sizeof(uint32_t) : 1, more) &&
           lz_send(self->requests, NULL, 0, more) &&
           lz_send(self->requests, body, size, ZMQ_DONTWAIT);
}

static void send_document(relay *self, const lz_words *envelope, json_t *reply)
{
    lz_text bytes = {0};
    lz_document_pack(reply, &bytes);
    lz_send_enveloped(self->door.socket, envelope, bytes.items, bytes.count);
    LZ_FREE(&bytes);
    json_decref(reply);
}

static json_t *unpack_last(lz_parcel *parcel)
{
    const char *problem = NULL;
    uint32_t last = parcel->count - 1;
    return lz_document_unpack(lz_parcel_bytes(parcel, last), lz_parcel_size(parcel, last),
                              &problem);
}

static ticket ticket_for(lz_parcel *parcel)
{
    bool is_small = lz_parcel_size(parcel, parcel->count - 1) <= LZ_DOCUMENT_MAX_BYTES;
    json_t *request = is_small ? unpack_last(parcel) : NULL;
    bool is_status = lz_request_is(request, "status");
    json_decref(request);
    return is_status ? TICKET_STATUS : TICKET_PLAIN;
}

static void overhear(const relay *self, bool is_reply, lz_parcel *parcel)
{
    if (self->setup->overhear != NULL) {
        self->setup->overhear(self->setup->listener, is_reply,
                              lz_parcel_bytes(parcel, parcel->count - 1),
                              lz_parcel_size(parcel, parcel->count - 1));
    }
}

static void on_request(relay *self, lz_parcel *parcel)
{
    lz_words envelope = {0};
    uint32_t body = lz_parcel_envelope(parcel, &envelope);
    overhear(self, false, parcel);
    if (parcel->overflowed || parcel->count != body + 1) {
        send_document(self, &envelope,
                      lz_reply_error("malformed", "a request is one frame, and this has several"));
    } else if (!send_up(self, ticket_for(parcel), &envelope, lz_parcel_bytes(parcel, body),
                        lz_parcel_size(parcel, body))) {
        send_document(self, &envelope,
                      lz_reply_error("busy", "the relay cannot reach %s; try again later",
                                     self->setup->cluster));
    }
    LZ_FREE(&envelope);
}

// A stage that has restarted may have its feed on another port. libzmq repeats the subscriptions.
static void follow(relay *self, const json_t *status)
{
    const char *named = json_string_value(json_object_get(status, "feed"));
    lz_text feed = {0};
    if (named == NULL) {
        return;
    }
    lz_endpoint_reached_by(&feed, named, self->setup->cluster);
    if (strcmp(lz_text_string(&feed), lz_text_string(&self->followed)) != 0) {
        if (self->followed.count > 0) {
            zmq_disconnect(self->events, lz_text_string(&self->followed));
        }
        lz_connect_as(self->events, lz_text_string(&feed), self->setup->key, self->diags);
        self->followed.count = 0;
        lz_text_add(&self->followed, lz_text_string(&feed));
    }
    LZ_FREE(&feed);
}

static void on_probe_reply(relay *self, const json_t *status)
{
    const json_t *error = json_object_get(status, "error");
    const char *code = json_string_value(json_object_get(error, "code"));
    if (code != NULL && strcmp(code, "denied") == 0) {
        lz_diags_error(self->diags, (lz_span){0}, "%s no longer admits the relay's key",
                       self->setup->cluster);
    } else if (!self->is_in_touch) {
        lz_log_write(&self->setup->log, LZ_LOG_INFO, "In touch with %s", self->setup->cluster);
    }
    self->is_in_touch = true;
    self->is_probing = false;
}

static void on_reply(relay *self, lz_parcel *parcel)
{
    if (parcel->count != 4 || lz_parcel_size(parcel, 0) != 1) {
        return;
    }
    ticket kind = (ticket)lz_parcel_bytes(parcel, 0)[0];
    lz_words envelope = {0};
    LZ_RESIZE(&envelope, (uint32_t)(lz_parcel_size(parcel, 1) / sizeof(uint32_t)));
    if (envelope.count > 0) {
        memcpy(envelope.items, lz_parcel_bytes(parcel, 1), envelope.count * sizeof(uint32_t));
    }
    json_t *status = kind != TICKET_PLAIN ? unpack_last(parcel) : NULL;
    follow(self, status);
    if (kind != TICKET_PROBE) {
        overhear(self, true, parcel);
    }
    if (kind == TICKET_PROBE) {
        on_probe_reply(self, status);
    } else if (json_object_get(status, "feed") != NULL) {
        json_object_set_new(status, "feed", json_string(self->feed.endpoint));
        send_document(self, &envelope, json_incref(status));
    } else {
        lz_send_enveloped(self->door.socket, &envelope, lz_parcel_bytes(parcel, 3),
                          lz_parcel_size(parcel, 3));
    }
    json_decref(status);
    LZ_FREE(&envelope);
}

static void pass_on(void *socket, lz_parcel *parcel)
{
    for (uint32_t i = 0; i < parcel->count; i++) {
        lz_send(socket, lz_parcel_bytes(parcel, i), lz_parcel_size(parcel, i),
                ZMQ_DONTWAIT | (i + 1 < parcel->count ? ZMQ_SNDMORE : 0));
    }
}

static void on_event(relay *self, lz_parcel *parcel)
{
    pass_on(self->feed.socket, parcel);
}

static void on_subscription(relay *self, lz_parcel *parcel)
{
    pass_on(self->events, parcel);
}

static void drain(relay *self, void *socket, void (*handle)(relay *self, lz_parcel *parcel))
{
    lz_parcel parcel;
    for (int i = 0; i < BATCH && lz_parcel_receive(&parcel, socket, ZMQ_DONTWAIT); i++) {
        handle(self, &parcel);
        lz_parcel_close(&parcel);
    }
}

static void probe(relay *self)
{
    static const char status[] = "\x81\xa4type\xa6status";
    if (lz_clock_ms() < self->probed_at + (self->is_probing ? SILENCE_MS : PROBE_MS)) {
        return;
    }
    if (self->is_probing) {
        lz_log_write(&self->setup->log, LZ_LOG_WARNING,
                     "no reply from %s; is a cluster listening there, with the key that this one "
                     "was made for?",
                     self->setup->cluster);
        self->is_in_touch = false;
    }
    send_up(self, TICKET_PROBE, &(lz_words){0}, status, strlen(status));
    self->is_probing = true;
    self->probed_at = lz_clock_ms();
}

static void carry(relay *self, int stop_signal)
{
    zmq_pollitem_t items[] = {{NULL, stop_signal, ZMQ_POLLIN},    {self->refusals, 0, ZMQ_POLLIN},
                              {self->door.socket, 0, ZMQ_POLLIN}, {self->requests, 0, ZMQ_POLLIN},
                              {self->feed.socket, 0, ZMQ_POLLIN}, {self->events, 0, ZMQ_POLLIN}};
    self->probed_at = lz_clock_ms() - PROBE_MS;
    while (self->diags->errors == 0 && items[0].revents == 0) {
        probe(self);
        zmq_poll(items, LZ_COUNT(items), PROBE_MS);
        const char *refusal = lz_refusals_take(self->refusals, self->setup->key);
        if (refusal != NULL) {
            lz_diags_error(self->diags, (lz_span){0}, "cannot relay to %s: %s",
                           self->setup->cluster, refusal);
        }
        drain(self, self->feed.socket, on_subscription);
        drain(self, self->door.socket, on_request);
        drain(self, self->requests, on_reply);
        drain(self, self->events, on_event);
    }
}

static bool listen_locally(lz_bound *bound, void *socket, const char *endpoint, int64_t frame_max,
                           lz_diags *diags)
{
    const char *problem = lz_endpoint_problem(endpoint);
    if (problem == NULL && !lz_endpoint_is_local(endpoint)) {
        problem =
            "whoever reaches a relay acts with its key, so it listens only on 127.0.0.1 or ipc";
    }
    if (problem != NULL) {
        lz_diags_error(diags, (lz_span){0}, "cannot use the endpoint '%s': %s", endpoint, problem);
        zmq_close(socket);
        return false;
    }
    zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &frame_max, sizeof frame_max);
    lz_socket_set(socket, ZMQ_SNDHWM, FEED_QUEUE_MAX);
    return lz_bind(bound, socket, endpoint, "clients", diags);
}

bool lz_relay_run(const lz_relay_setup *setup, lz_diags *diags)
{
    int stop_signal = lz_signals_watch(0);
    void *context = zmq_ctx_new();
    relay self = {setup, diags, .requests = lz_socket_open(context, ZMQ_DEALER),
                  .events = lz_socket_open(context, ZMQ_XSUB)};
    self.refusals = lz_socket_watch(context, self.requests, LZ_REFUSAL_EVENTS);
    if (lz_socket_exists(self.refusals, diags) &&
        listen_locally(&self.door, lz_socket_open(context, ZMQ_ROUTER), setup->listen,
                       FRAME_MAX_BYTES, diags) &&
        listen_locally(&self.feed, lz_socket_open(context, ZMQ_XPUB),
                       setup->feed != NULL ? setup->feed : "tcp://127.0.0.1:*", TOPIC_MAX_BYTES,
                       diags) &&
        lz_connect_as(self.requests, setup->cluster, setup->key, diags)) {
        lz_log_write(&setup->log, LZ_LOG_INFO, "Clients connect to %s", self.door.endpoint);
        carry(&self, stop_signal);
    }
    lz_socket_unwatch(self.refusals, self.requests);
    zmq_close(self.requests);
    zmq_close(self.events);
    lz_unbind(&self.door);
    lz_unbind(&self.feed);
    lz_context_close(context);
    LZ_FREE(&self.followed);
    close(stop_signal);
    return diags->errors == 0;
}
