#include "bus/connection.h"

#include "bus/clock.h"
#include "bus/parcel.h"
#include "wire/document.h"

#include <string.h>

enum {
    GLANCE_MS = 100
};

bool lz_connection_open(lz_connection *self, const char *endpoint, const lz_key *key,
                        lz_diags *diags)
{
    *self = (lz_connection){zmq_ctx_new(), .key = *key};
    self->endpoint = lz_copy_bytes(endpoint, strlen(endpoint) + 1);
    self->socket = lz_socket_open(self->context, ZMQ_DEALER);
    self->refusals = lz_socket_watch(self->context, self->socket, LZ_REFUSAL_EVENTS);
    return lz_socket_exists(self->refusals, diags) &&
           lz_connect_as(self->socket, endpoint, key, diags);
}

static json_t *unpack_last(lz_parcel *parcel)
{
    const char *problem = NULL;
    json_t *message = lz_document_unpack(lz_parcel_bytes(parcel, parcel->count - 1),
                                         lz_parcel_size(parcel, parcel->count - 1), &problem);
    return message != NULL ? message : json_null();
}

json_t *lz_message_take(void *socket)
{
    lz_parcel parcel;
    if (!lz_parcel_receive(&parcel, socket, ZMQ_DONTWAIT)) {
        return NULL;
    }
    json_t *message = unpack_last(&parcel);
    lz_parcel_close(&parcel);
    return message;
}

static json_t *take_reply(lz_connection *self)
{
    json_t *reply = NULL;
    for (lz_parcel parcel; reply == NULL && lz_parcel_receive(&parcel, self->socket, ZMQ_DONTWAIT);
         lz_parcel_close(&parcel)) {
        if (lz_parcel_size(&parcel, 0) == sizeof self->asked &&
            memcmp(lz_parcel_bytes(&parcel, 0), &self->asked, sizeof self->asked) == 0) {
            reply = unpack_last(&parcel);
        }
    }
    return reply;
}

static void send_request(lz_connection *self, json_t *request)
{
    lz_text bytes = {0};
    lz_document_pack(request, &bytes);
    self->asked++;
    if (lz_send(self->socket, &self->asked, sizeof self->asked, ZMQ_SNDMORE | ZMQ_DONTWAIT)) {
        lz_send(self->socket, NULL, 0, ZMQ_SNDMORE | ZMQ_DONTWAIT);
        lz_send(self->socket, bytes.items, bytes.count, ZMQ_DONTWAIT);
    }
    LZ_FREE(&bytes);
    json_decref(request);
}

json_t *lz_connection_ask(lz_connection *self, json_t *request, int timeout_ms, lz_diags *diags)
{
    send_request(self, request);
    zmq_pollitem_t items[] = {{self->socket, 0, ZMQ_POLLIN}, {self->refusals, 0, ZMQ_POLLIN}};
    int64_t until = lz_clock_ms() + timeout_ms;
    for (int64_t left = timeout_ms; left > 0; left = until - lz_clock_ms()) {
        zmq_poll(items, LZ_COUNT(items), left < GLANCE_MS ? left : GLANCE_MS);
        json_t *reply = take_reply(self);
        if (json_is_object(reply)) {
            return reply;
        }
        if (reply == NULL && self->still_wanted != NULL && !self->still_wanted(self->asker)) {
            return NULL;
        }
        const char *problem = reply != NULL ? "its reply is not a msgpack map"
                                            : lz_refusals_take(self->refusals, &self->key);
        json_decref(reply);
        if (problem != NULL) {
            lz_diags_error(diags, (lz_span){0}, "cannot connect to %s: %s", self->endpoint,
                           problem);
            return NULL;
        }
    }
    lz_diags_error(diags, (lz_span){0}, "no reply from %s; is a cluster listening there%s?",
                   self->endpoint,
                   self->key.secret_key[0] != '\0' ? ", and was the key made for its stage"
                                                   : ", and does it need a --key");
    return NULL;
}

void *lz_connection_follow(const lz_connection *self, const json_t *status, lz_diags *diags)
{
    const char *named = json_string_value(json_object_get(status, "feed"));
    if (named == NULL) {
        lz_diags_error(diags, (lz_span){0}, "%s has no feed for this client", self->endpoint);
        return NULL;
    }
    lz_text endpoint = {0};
    lz_endpoint_reached_by(&endpoint, named, self->endpoint);
    void *socket = lz_socket_open(self->context, ZMQ_SUB);
    if (!lz_connect_as(socket, lz_text_string(&endpoint), &self->key, diags)) {
        zmq_close(socket);
        socket = NULL;
    }
    LZ_FREE(&endpoint);
    return socket;
}

void lz_connection_close(lz_connection *self)
{
    if (self->context != NULL) {
        lz_socket_unwatch(self->refusals, self->socket);
        zmq_close(self->socket);
        lz_context_close(self->context);
    }
    free(self->endpoint);
    *self = (lz_connection){0};
}
