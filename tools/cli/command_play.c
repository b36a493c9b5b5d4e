#include "client.h"
#include "commands.h"
#include "host/signals.h"
#include "play/seat.h"
#include "readable.h"
#include "run_flags.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool choose_character(lz_seat *seat, const char *wanted, lz_diags *diags)
{
    const json_t *objects = json_object_get(seat->story, "objects");
    lz_text played = {0};
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const char *name = lz_document_text(json_array_get(objects, i), "name");
        if (json_is_true(json_object_get(json_array_get(objects, i), "played"))) {
            lz_text_printf(&played, " %s", name);
            bool fits = seat->character == NULL && (wanted == NULL || strcmp(name, wanted) == 0);
            seat->character = fits ? name : seat->character;
        }
    }
    if (played.count == 0) {
        lz_diags_error(diags, (lz_span){0},
                       "the story has nobody to play; add 'character player { played. }'");
    } else if (seat->character == NULL) {
        lz_diags_error(diags, (lz_span){0}, "'%s' cannot be played; these can:%s", wanted,
                       lz_text_string(&played));
    }
    LZ_FREE(&played);
    return seat->character != NULL;
}

static void sit_down(const lz_arguments *arguments, lz_seat *seat, lz_diags *diags)
{
    lz_connection *connection = &seat->connection;
    connection->still_wanted = lz_seat_goes_on;
    connection->asker = seat;
    json_t *status =
        lz_client_call(arguments, connection, json_pack("{ss}", "type", "status"), diags);
    if (status != NULL) {
        seat->story =
            lz_client_call(arguments, connection, json_pack("{ss}", "type", "story"), diags);
    }
    seat->feed = seat->story != NULL && choose_character(seat, lz_flag_text(arguments, "as"), diags)
                     ? lz_connection_follow(connection, status, diags)
                     : NULL;
    if (seat->feed != NULL) {
        json_t *topics = lz_seat_topics(seat);
        for (size_t i = 0; i < json_array_size(topics); i++) {
            const json_t *topic = json_array_get(topics, i);
            zmq_setsockopt(seat->feed, ZMQ_SUBSCRIBE, json_string_value(topic),
                           json_string_length(topic));
        }
        json_decref(topics);
        seat->rate = json_integer_value(json_object_get(status, "rate"));
        seat->rate += seat->rate == 0;
        lz_readable_text(&seat->out, lz_document_text(seat->story, "title"));
        lz_text_printf(&seat->out,
                       "\nYou are %s. Tab completes, and /help lists what you can do.\n",
                       seat->character);
        lz_seat_play(seat);
        zmq_close(seat->feed);
    }
    json_decref(status);
}

static bool start(const lz_arguments *arguments, lz_seat *seat, lz_diags *diags)
{
    static const char *const passed[] = {"--seed", "--characters"};
    if (access(arguments->operands.items[0], R_OK) != 0) {
        lz_diags_error(diags, (lz_span){0}, "cannot read '%s': %s", arguments->operands.items[0],
                       strerror(errno));
        return false;
    }
    LZ_ARRAY(const char *) words = {0};
    LZ_PUSH(&words, arguments->operands.items[0]);
    LZ_PUSH(&words, "--quiet");
    LZ_PUSH(&words, "--listen=tcp://127.0.0.1:*");
    for (size_t i = 0; i < LZ_COUNT(passed); i++) {
        if (lz_flag_text(arguments, passed[i] + 2) != NULL) {
            LZ_PUSH(&words, passed[i]);
            LZ_PUSH(&words, lz_flag_text(arguments, passed[i] + 2));
        }
    }
    LZ_PUSH(&words, NULL);
    lz_key key;
    bool started =
        lz_client_key(arguments, &key, diags) &&
        lz_cluster_start(&seat->cluster, words.items, seat->stop_signal, diags) &&
        lz_connection_open(&seat->connection, lz_text_string(&seat->cluster.endpoint), &key, diags);
    LZ_FREE(&words);
    return started;
}

static lz_exit run(const lz_arguments *arguments)
{
    bool launches = arguments->operands.count > 0;
    if (launches == (lz_flag_text(arguments, "connect") != NULL)) {
        return lz_command_error("give a CONFIG to start, or --connect to join a running cluster");
    }
    lz_diags diags = {0};
    lz_seat seat = {.cluster.log = -1, .stop_signal = lz_signals_watch(0), .heard = json_array()};
    bool connected = launches ? start(arguments, &seat, &diags)
                              : lz_client_connect(arguments, &seat.connection, &diags);
    if (connected) {
        sit_down(arguments, &seat, &diags);
    }
    lz_connection_close(&seat.connection);
    lz_cluster_stop(&seat.cluster);
    json_decref(seat.story);
    json_decref(seat.heard);
    LZ_FREE(&seat.out);
    close(seat.stop_signal);
    return lz_command_report(&diags) && connected ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}

static const lz_flag flags[] = {
    {"as", "CHARACTER", "Which played character to be, instead of the first"},
    LZ_SEED_FLAG,
    LZ_CHARACTERS_FLAG,
    {"connect", "ENDPOINT", "Join the cluster that listens there, instead of starting one"},
    LZ_KEY_FLAG,
    {0},
};

const lz_command lz_command_play = {
    .name = "play",
    .operands = "[CONFIG]",
    .summary = "Be the player of a story, at the terminal",
    .example = "lazzi play guild",
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
