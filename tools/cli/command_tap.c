#include "bus/parcel.h"
#include "client.h"
#include "commands.h"
#include "host/relay.h"
#include "host/signals.h"
#include "readable.h"
#include "wire/document.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Returns false once nobody reads the output.
static bool show(const lz_arguments *arguments, const char *mark, json_t *message)
{
    lz_text line = {0};
    if (lz_flag_text(arguments, "json") != NULL) {
        char *dumped = json_dumps(message, JSON_ENCODE_ANY);
        lz_text_printf(&line, "%s%s", mark, dumped != NULL ? dumped : "null");
        free(dumped);
    } else if (mark[0] == '\0') {
        lz_text_printf(&line, "%6lld  ", json_integer_value(json_object_get(message, "tick")));
        json_object_del(message, "tick");
        lz_readable_message(&line, message);
    } else {
        lz_text_add(&line, mark);
        lz_readable_message(&line, message);
    }
    bool shown = puts(lz_text_string(&line)) >= 0 && fflush(stdout) == 0;
    LZ_FREE(&line);
    json_decref(message);
    return shown;
}

static void overhear(const void *arguments, bool is_reply, const void *bytes, size_t length)
{
    const char *problem = NULL;
    json_t *message = lz_document_unpack(bytes, length, &problem);
    show(arguments, is_reply ? "< " : "> ",
         message != NULL ? message
                         : json_sprintf("%zu bytes that cannot be read: %s", length, problem));
}

static void follow(const lz_arguments *arguments, void *feed, int stop_signal)
{
    for (uint32_t i = 0; i == 0 || i < arguments->operands.count; i++) {
        const char *topic = arguments->operands.count > 0 ? arguments->operands.items[i] : "";
        zmq_setsockopt(feed, ZMQ_SUBSCRIBE, topic, strlen(topic));
    }
    zmq_setsockopt(feed, ZMQ_SUBSCRIBE, "end/", 4);
    zmq_pollitem_t items[] = {{NULL, stop_signal, ZMQ_POLLIN}, {feed, 0, ZMQ_POLLIN}};
    for (bool goes_on = true; goes_on && zmq_poll(items, 2, -1) >= 0 && items[0].revents == 0;) {
        json_t *event = lz_message_take(feed);
        if (event != NULL) {
            goes_on = strcmp(lz_document_text(event, "kind"), "end") != 0;
            goes_on &= show(arguments, "", event);
        }
    }
}

static void tap_feed(const lz_arguments *arguments, lz_diags *diags)
{
    int stop_signal = lz_signals_watch(0);
    lz_connection connection = {0};
    json_t *status =
        lz_client_connect(arguments, &connection, diags)
            ? lz_client_call(arguments, &connection, json_pack("{ss}", "type", "status"), diags)
            : NULL;
    void *feed = status != NULL ? lz_connection_follow(&connection, status, diags) : NULL;
    if (feed != NULL) {
        follow(arguments, feed, stop_signal);
        zmq_close(feed);
    }
    json_decref(status);
    lz_connection_close(&connection);
    close(stop_signal);
}

static lz_exit run(const lz_arguments *arguments)
{
    lz_diags diags = {0};
    lz_key key;
    lz_relay_setup setup = {lz_flag_text(arguments, "connect"),
                            &key,
                            lz_flag_text(arguments, "listen"),
                            .log = lz_log_make("tap"),
                            .overhear = overhear,
                            .listener = arguments};
    if (setup.listen == NULL || setup.cluster == NULL) {
        tap_feed(arguments, &diags);
    } else if (arguments->operands.count > 0) {
        return lz_command_error("topics are for the feed, and --listen shows requests; give one");
    } else if (lz_client_key(arguments, &key, &diags)) {
        lz_relay_run(&setup, &diags);
    }
    return lz_command_report(&diags) ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}

static const lz_flag flags[] = {
    LZ_CLIENT_FLAGS,
    {"listen", "ENDPOINT", "Point a game here to see its requests and their replies instead"},
    {0},
};

const lz_command lz_command_tap = {
    .name = "tap",
    .operands = "[TOPIC...]",
    .summary = "Show a running cluster's events, or a game's requests and replies",
    .setup = LZ_SETUP_CLUSTER,
    .example = "lazzi tap decision/ action/wurguth/ --connect tcp://127.0.0.1:5570",
    .most_operands = UINT32_MAX,
    .flags = flags,
    .run = run,
};
