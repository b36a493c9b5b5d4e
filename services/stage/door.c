#include "stage/door.h"

#include "bus/clock.h"
#include "bus/parcel.h"
#include "stage/replies.h"
#include "stage/throttle.h"
#include "wire/document.h"

#include <string.h>

enum {
    SERVING_MS = 10, // How long it may go on taking requests in one call.
    ERRANDS_MAX = 256,
    PUT_OFF_MAX = 256,
    KEY_MAX_BYTES = 256,
    HANG_UP_BYTES = 64 << 20, // libzmq drops a client that sends a larger frame, with no reply.
    LINGER_MS = 200,
};

// Where a reply goes: the frames to put before it, and the key to remember it by.
typedef struct return_address {
    lz_words envelope;
    lz_text key;
} return_address;

typedef struct errand {
    lz_job job;
    return_address address;
} errand;

struct lz_door {
    lz_bound bound;
    lz_text *tray; // Where replies go if it has no socket.
    lz_guard *guard;
    lz_throttle throttle;
    lz_replies replies;
    LZ_ARRAY(errand *) errands;
    LZ_ARRAY(lz_parcel *) put_off;
};

lz_door *lz_door_create(void *context, const lz_door_setup *setup, lz_diags *diags)
{
    lz_door *door = lz_alloc(1, sizeof *door);
    door->guard = setup->guard;
    memcpy(door->throttle.rates, setup->rates, sizeof door->throttle.rates);
    void *socket = lz_socket_open(context, ZMQ_ROUTER);
    lz_socket_set(socket, ZMQ_LINGER, LINGER_MS);
    zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &(int64_t){HANG_UP_BYTES}, sizeof(int64_t));
    if (!lz_guard_bind(door->guard, LZ_GATE_CLIENTS, "", &door->bound, socket, setup->endpoint,
                       diags)) {
        lz_door_destroy(&door);
    }
    return door;
}

lz_door *lz_door_create_inner(lz_text *tray)
{
    lz_door *door = lz_alloc(1, sizeof *door);
    door->tray = tray;
    return door;
}

static void free_address(return_address *address)
{
    LZ_FREE(&address->envelope);
    LZ_FREE(&address->key);
}

static void free_errand(errand *gone)
{
    lz_job_free(&gone->job);
    free_address(&gone->address);
    free(gone);
}

void lz_door_destroy(lz_door **door)
{
    if (*door == NULL) {
        return;
    }
    for (uint32_t i = 0; i < (*door)->errands.count; i++) {
        free_errand((*door)->errands.items[i]);
    }
    for (uint32_t i = 0; i < (*door)->put_off.count; i++) {
        lz_parcel_close((*door)->put_off.items[i]);
        free((*door)->put_off.items[i]);
    }
    LZ_FREE(&(*door)->put_off);
    LZ_FREE(&(*door)->errands);
    lz_replies_free(&(*door)->replies);
    lz_throttle_free(&(*door)->throttle);
    lz_unbind(&(*door)->bound);
    free(*door);
    *door = NULL;
}

const lz_bound *lz_door_socket(const lz_door *door)
{
    return &door->bound;
}

static void send_reply(lz_door *door, const return_address *address, const lz_text *reply)
{
    if (address->key.count > 0) {
        lz_replies_keep(&door->replies, &address->key, reply);
    }
    if (door->tray != NULL) {
        lz_text_add_bytes(door->tray, reply->items, reply->count);
    } else {
        lz_send_enveloped(door->bound.socket, &address->envelope, reply->items, reply->count);
    }
}

// Returns an error, or NULL if the sender may be heard now.
static json_t *admit(lz_door *door, lz_parcel *parcel, lz_visitor *visitor)
{
    if (!lz_guard_admits(door->guard, &door->bound, parcel, visitor)) {
        return lz_reply_error("denied", "the allow-list no longer admits this key");
    }
    if (!lz_throttle_passes(&door->throttle, visitor, lz_clock_us())) {
        return lz_reply_error("too_fast", "a key with the role '%s' may send %u requests a second",
                              lz_key_role_name(visitor->caller.role),
                              (unsigned)door->throttle.rates[visitor->caller.role]);
    }
    return NULL;
}

// No client may get the reply that another's request had, nor use up its request's key.
static void make_key_private(json_t *request, const lz_visitor *visitor)
{
    const json_t *given = json_object_get(request, "key");
    json_object_set_new(request, "key",
                        json_is_integer(given)
                            ? json_sprintf("%s#%lld", visitor->key, json_integer_value(given))
                            : json_sprintf("%s:%s", visitor->key, json_string_value(given)));
}

// Returns an error, or NULL after setting `*request` and the key.
static json_t *read_request(lz_parcel *parcel, uint32_t body, const lz_visitor *visitor,
                            json_t **request, lz_text *key)
{
    if (parcel->overflowed || parcel->count != body + 1) {
        return lz_reply_error("malformed", "a request is one frame, and this has several");
    }
    size_t size = lz_parcel_size(parcel, body);
    if (lz_document_is_too_large(lz_parcel_bytes(parcel, body), size)) {
        return lz_reply_error(
            "too_large",
            "the request has %zu bytes, and the limit is %d, beside a save of up to %d", size,
            LZ_DOCUMENT_MAX_BYTES, LZ_DOCUMENT_SAVE_MAX_BYTES);
    }
    const char *problem = NULL;
    *request = lz_document_unpack(lz_parcel_bytes(parcel, body), size, &problem);
    if (*request == NULL) {
        return lz_reply_error("malformed", "cannot read the request: %s", problem);
    }
    const json_t *given = json_object_get(*request, "key");
    if (given == NULL || json_is_null(given)) {
        return NULL;
    }
    if (!json_is_integer(given) &&
        (!json_is_string(given) || json_string_length(given) > KEY_MAX_BYTES)) {
        return lz_reply_error(
            "bad_request", "a 'key' is an integer, or a string of at most %d bytes", KEY_MAX_BYTES);
    }
    if (visitor->key[0] != '\0') {
        make_key_private(*request, visitor);
    }
    lz_document_pack(json_object_get(*request, "key"), key);
    return NULL;
}

// An earlier request may have replaced the stage.
static lz_desk renewed(const lz_desk *desk)
{
    return desk->renew != NULL ? desk->renew(desk->context) : *desk;
}

static void handle(lz_door *door, lz_parcel *parcel, const lz_desk *desk, lz_transport *transport)
{
    return_address address = {0};
    uint32_t body = lz_parcel_envelope(parcel, &address.envelope);
    json_t *request = NULL;
    lz_visitor visitor;
    json_t *reply = admit(door, parcel, &visitor);
    reply = reply != NULL ? reply : read_request(parcel, body, &visitor, &request, &address.key);
    lz_text bytes = {0};
    lz_job_header header = {0};
    bool repeated =
        address.key.count > 0 && lz_replies_recall(&door->replies, &address.key, &bytes);
    if (reply == NULL && !repeated) {
        lz_desk own = renewed(desk);
        own.caller = &visitor.caller;
        reply = lz_desk_answer(&own, request, &header);
    }
    // A step has been taken by now, so it is turned away only if it is sent again and again.
    uint32_t room = header.kind == LZ_JOB_STEP ? 2 * ERRANDS_MAX : ERRANDS_MAX;
    if (reply == NULL && !repeated && door->errands.count >= room) {
        reply = lz_reply_error(
            "busy", "%d requests are waiting for workers already; try again later", ERRANDS_MAX);
        address.key.count = 0; // So that trying again can work.
    }
    if (reply != NULL) {
        lz_document_pack(reply, &bytes);
    }
    if (bytes.count > 0) {
        send_reply(door, &address, &bytes);
        free_address(&address);
    } else {
        errand *sent = lz_alloc(1, sizeof *sent);
        *sent = (errand){{header}, address};
        LZ_PUSH(&door->errands, sent);
        if (header.kind != LZ_JOB_STEP) {
            lz_desk own = renewed(desk);
            lz_desk_brief(&own, request, &sent->job);
            transport->submit(transport, &sent->job);
        }
    }
    LZ_FREE(&bytes);
    json_decref(reply);
    json_decref(request);
}

static void write_outcome(const errand *done, const lz_desk *desk, lz_text *bytes)
{
    if (done->job.header.kind == LZ_JOB_STEP) {
        json_t *reply = lz_stage_end_step(desk->stage);
        lz_document_pack(reply, bytes);
        json_decref(reply);
        return;
    }
    lz_reader output = lz_reader_over(done->job.output.items, done->job.output.count);
    size_t length = 0;
    const char *reply = lz_read_bytes(&output, &length);
    lz_desk_relay(desk, reply, length, bytes);
}

bool lz_door_await_actors(lz_door *door, lz_transport *transport)
{
    bool done = true;
    for (uint32_t i = 0; done && i < door->errands.count; i++) {
        lz_job *job = &door->errands.items[i]->job;
        done = job->header.kind == LZ_JOB_STEP || job->header.actor >= LZ_STATEFUL_ACTORS ||
               transport->await(transport, job);
    }
    return done;
}

void lz_door_finish_errands(lz_door *door, const lz_desk *earlier, bool is_closing)
{
    const lz_desk own = renewed(earlier);
    const lz_desk *desk = &own;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < door->errands.count; i++) {
        errand *each = door->errands.items[i];
        if (each->job.header.kind == LZ_JOB_STEP ? lz_stage_owes_tick(desk->stage) && !is_closing
                                                 : !each->job.done) {
            door->errands.items[kept++] = each;
            continue;
        }
        lz_text bytes = {0};
        write_outcome(each, desk, &bytes);
        send_reply(door, &each->address, &bytes);
        LZ_FREE(&bytes);
        free_errand(each);
    }
    door->errands.count = kept;
}

void lz_door_hand_in(lz_door *door, const lz_text *request, const lz_desk *desk,
                     lz_transport *transport)
{
    lz_parcel parcel = {.count = 2}; // As a ROUTER gives it: the sender's name, and the body.
    zmq_msg_init(&parcel.frames[0]);
    zmq_msg_init_data(&parcel.frames[1], request->items, request->count, NULL, NULL);
    handle(door, &parcel, desk, transport);
    lz_parcel_close(&parcel);
}

void lz_door_serve(lz_door *door, const lz_desk *desk, lz_transport *transport)
{
    while (door->put_off.count > 0) {
        lz_parcel *parcel = door->put_off.items[0];
        LZ_REMOVE(&door->put_off, 0);
        handle(door, parcel, desk, transport);
        lz_parcel_close(parcel);
        free(parcel);
    }
    int64_t until = lz_clock_ms() + SERVING_MS;
    lz_door_finish_errands(door, desk, false); // Before another step can take the place of one.
    for (lz_parcel parcel; door->tray == NULL && lz_clock_ms() < until &&
                           lz_parcel_receive(&parcel, door->bound.socket, ZMQ_DONTWAIT);
         lz_parcel_close(&parcel)) {
        handle(door, &parcel, desk, transport);
    }
    lz_door_finish_errands(door, desk, false);
}

static bool asks_for_status(lz_parcel *parcel)
{
    const char *problem = NULL;
    json_t *request = lz_document_unpack(lz_parcel_bytes(parcel, parcel->count - 1),
                                         lz_parcel_size(parcel, parcel->count - 1), &problem);
    bool asks = lz_request_is(request, "status");
    json_decref(request);
    return asks;
}

void lz_door_serve_status(lz_door *door, const lz_desk *desk)
{
    int64_t until = lz_clock_ms() + SERVING_MS;
    lz_parcel *parcel = lz_alloc(1, sizeof *parcel);
    while (door->put_off.count < PUT_OFF_MAX && lz_clock_ms() < until &&
           lz_parcel_receive(parcel, door->bound.socket, ZMQ_DONTWAIT)) {
        size_t size = lz_parcel_size(parcel, parcel->count - 1);
        if (lz_document_is_too_large(lz_parcel_bytes(parcel, parcel->count - 1), size) ||
            (size <= LZ_DOCUMENT_MAX_BYTES && asks_for_status(parcel))) {
            handle(door, parcel, desk, NULL);
            lz_parcel_close(parcel);
        } else {
            LZ_PUSH(&door->put_off, parcel);
            parcel = lz_alloc(1, sizeof *parcel);
        }
    }
    free(parcel);
}

void lz_door_remember(lz_door *door, const json_t *request, const json_t *reply)
{
    lz_text key = {0};
    lz_text bytes = {0};
    lz_document_pack(json_object_get(request, "key"), &key);
    lz_document_pack(reply, &bytes);
    lz_replies_keep(&door->replies, &key, &bytes);
    LZ_FREE(&key);
    LZ_FREE(&bytes);
}
