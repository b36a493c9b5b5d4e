#include "client.h"

#include "bus/parcel.h"
#include "wire/document.h"

#include <stdio.h>

const char *lz_client_text(const json_t *map, const char *key)
{
    const char *text = json_string_value(json_object_get(map, key));
    return text != NULL ? text : "";
}

bool lz_client_key(const lz_arguments *arguments, lz_key *key, lz_diags *diags)
{
    const char *path = lz_flag_text(arguments, "key");
    path = path != NULL ? path : getenv("LAZZI_KEY");
    *key = (lz_key){0};
    return path == NULL || path[0] == '\0' || lz_key_read(key, path, diags);
}

typedef struct line {
    const char *endpoint;
    lz_key key;
    int timeout_ms;
    void *socket;
    void *refusals;
} line;

static bool await_reply(const line *to, lz_parcel *parcel, lz_diags *diags)
{
    zmq_pollitem_t items[] = {{to->socket, 0, ZMQ_POLLIN}, {to->refusals, 0, ZMQ_POLLIN}};
    zmq_poll(items, LZ_COUNT(items), to->timeout_ms);
    if (lz_parcel_receive(parcel, to->socket, ZMQ_DONTWAIT)) {
        return true;
    }
    const char *refusal = lz_refusals_take(to->refusals, &to->key);
    if (refusal != NULL) {
        lz_diags_error(diags, (lz_span){0}, "cannot connect to %s: %s", to->endpoint, refusal);
    } else {
        lz_diags_error(diags, (lz_span){0}, "no reply from %s; is a cluster listening there%s?",
                       to->endpoint,
                       to->key.secret_key[0] != '\0' ? ", and was the key made for its stage"
                                                     : ", and does it need a --key");
    }
    return false;
}

static json_t *exchange(const line *to, const json_t *request, lz_diags *diags)
{
    lz_text bytes = {0};
    lz_document_pack(request, &bytes);
    lz_send(to->socket, bytes.items, bytes.count, ZMQ_DONTWAIT);
    LZ_FREE(&bytes);
    lz_parcel parcel;
    if (!await_reply(to, &parcel, diags)) {
        return NULL;
    }
    const char *problem = NULL;
    json_t *reply =
        lz_document_unpack(lz_parcel_bytes(&parcel, 0), lz_parcel_size(&parcel, 0), &problem);
    if (reply == NULL) {
        lz_diags_error(diags, (lz_span){0}, "cannot read the reply from %s: %s", to->endpoint,
                       problem);
    }
    lz_parcel_close(&parcel);
    return reply;
}

static json_t *call(line *to, const json_t *request, lz_diags *diags)
{
    void *context = zmq_ctx_new();
    to->socket = lz_socket_open(context, ZMQ_DEALER);
    to->refusals = lz_refusals_watch(context, to->socket);
    json_t *reply = lz_connect_as(to->socket, to->endpoint, &to->key, diags)
                        ? exchange(to, request, diags)
                        : NULL;
    lz_refusals_close(to->refusals, to->socket);
    zmq_close(to->socket);
    zmq_ctx_term(context);
    return reply;
}

lz_exit lz_client_ask(const lz_arguments *arguments, json_t *request,
                      void (*print)(const json_t *reply))
{
    const char *endpoint = lz_flag_text(arguments, "connect");
    uint64_t seconds = 5;
    lz_diags diags = {0};
    json_t *reply = NULL;
    if (endpoint == NULL) {
        lz_diags_error(&diags, (lz_span){0}, "say which cluster with --connect, as in: %s",
                       arguments->command->example);
    } else if (request == NULL) {
        lz_diags_error(&diags, (lz_span){0}, "names must be UTF-8 text");
    } else if (lz_flag_number(arguments, "timeout", 1, 86400, &seconds)) {
        line to = {endpoint, .timeout_ms = (int)seconds * 1000};
        reply = lz_client_key(arguments, &to.key, &diags) ? call(&to, request, &diags) : NULL;
    }
    bool ok = json_is_true(json_object_get(reply, "ok"));
    if (reply != NULL && lz_flag_text(arguments, "json") != NULL) {
        json_dumpf(reply, stdout, JSON_ENCODE_ANY);
        putchar('\n');
    } else if (ok) {
        print(reply);
    } else if (reply != NULL) {
        lz_diags_error(&diags, (lz_span){0}, "%s",
                       lz_client_text(json_object_get(reply, "error"), "message"));
    }
    json_decref(reply);
    json_decref(request);
    return lz_command_report(&diags) && ok ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}
