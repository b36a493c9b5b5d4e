#include "client.h"

#include <stdio.h>

bool lz_client_key(const lz_arguments *arguments, lz_key *key, lz_diags *diags)
{
    const char *path = lz_flag_text(arguments, "key");
    path = path != NULL ? path : getenv("LAZZI_KEY");
    *key = (lz_key){0};
    return path == NULL || path[0] == '\0' || lz_key_read(key, path, diags);
}

json_t *lz_client_value(const char *word)
{
    bool is_number = word[0] == '-' || (word[0] >= '0' && word[0] <= '9');
    json_t *number = is_number ? json_loads(word, JSON_DECODE_ANY, NULL) : NULL;
    return number != NULL ? number : json_string(word);
}

bool lz_client_connect(const lz_arguments *arguments, lz_connection *connection, lz_diags *diags)
{
    const char *endpoint = lz_flag_text(arguments, "connect");
    if (endpoint == NULL) {
        lz_diags_error(diags, (lz_span){0}, "say which cluster with --connect, as in: %s",
                       arguments->command->example);
        return false;
    }
    lz_key key;
    return lz_client_key(arguments, &key, diags) &&
           lz_connection_open(connection, endpoint, &key, diags);
}

static json_t *exchange(const lz_arguments *arguments, lz_connection *connection, json_t *request,
                        lz_diags *diags)
{
    uint64_t seconds = 5;
    if (request == NULL) {
        lz_diags_error(diags, (lz_span){0}, "names must be UTF-8 text");
    } else if (lz_flag_number(arguments, "timeout", 1, 86400, &seconds)) {
        return lz_connection_ask(connection, request, (int)seconds * 1000, diags);
    }
    json_decref(request);
    return NULL;
}

static void report_refusal(const json_t *reply, lz_diags *diags)
{
    lz_diags_error(diags, (lz_span){0}, "%s", lz_reply_message(reply));
}

json_t *lz_client_call(const lz_arguments *arguments, lz_connection *connection, json_t *request,
                       lz_diags *diags)
{
    json_t *reply = exchange(arguments, connection, request, diags);
    if (reply != NULL && !lz_reply_is_ok(reply)) {
        report_refusal(reply, diags);
        json_decref(reply);
        return NULL;
    }
    return reply;
}

lz_exit lz_client_ask(const lz_arguments *arguments, json_t *request,
                      void (*print)(const json_t *reply))
{
    lz_diags diags = {0};
    lz_connection connection = {0};
    json_t *reply = lz_client_connect(arguments, &connection, &diags)
                        ? exchange(arguments, &connection, json_incref(request), &diags)
                        : NULL;
    lz_connection_close(&connection);
    bool ok = lz_reply_is_ok(reply);
    if (reply != NULL && lz_flag_text(arguments, "json") != NULL) {
        json_dumpf(reply, stdout, JSON_ENCODE_ANY);
        putchar('\n');
    } else if (ok) {
        print(reply);
    } else if (reply != NULL) {
        report_refusal(reply, &diags);
    }
    json_decref(reply);
    json_decref(request);
    return lz_command_report(&diags) && ok ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}
