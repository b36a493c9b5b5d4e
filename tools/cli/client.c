#include "client.h"

#include "bus/endpoint.h"
#include "bus/parcel.h"
#include "wire/document.h"

#include <stdio.h>

const char *lz_client_text(const json_t *map, const char *key)
{
    const char *text = json_string_value(json_object_get(map, key));
    return text != NULL ? text : "";
}

static json_t *exchange(void *socket, const char *endpoint, const json_t *request, lz_diags *diags)
{
    lz_text bytes = {0};
    lz_document_pack(request, &bytes);
    lz_parcel parcel;
    bool answered =
        lz_send(socket, bytes.items, bytes.count, 0) && lz_parcel_receive(&parcel, socket, 0);
    LZ_FREE(&bytes);
    if (!answered) {
        lz_diags_error(diags, (lz_span){0}, "no reply from %s; is a cluster listening there?",
                       endpoint);
        return NULL;
    }
    const char *problem = NULL;
    json_t *reply =
        lz_document_unpack(lz_parcel_bytes(&parcel, 0), lz_parcel_size(&parcel, 0), &problem);
    if (reply == NULL) {
        lz_diags_error(diags, (lz_span){0}, "cannot read the reply from %s: %s", endpoint, problem);
    }
    lz_parcel_close(&parcel);
    return reply;
}

static json_t *call(const char *endpoint, int timeout_ms, const json_t *request, lz_diags *diags)
{
    void *context = zmq_ctx_new();
    void *socket = lz_socket_open(context, ZMQ_DEALER);
    lz_socket_set(socket, ZMQ_RCVTIMEO, timeout_ms);
    lz_socket_set(socket, ZMQ_SNDTIMEO, timeout_ms);
    json_t *reply =
        lz_connect(socket, endpoint, diags) ? exchange(socket, endpoint, request, diags) : NULL;
    zmq_close(socket);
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
        reply = call(endpoint, (int)seconds * 1000, request, &diags);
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
