#include "client.h"
#include "commands.h"
#include "host/signals.h"
#include "inspector/inspector.h"

#include <stdio.h>
#include <unistd.h>

// It asks once itself, so that a wrong endpoint or key is an error here and not a blank page.
static bool show_cluster(const lz_arguments *arguments, lz_inspector *inspector, lz_diags *diags)
{
    lz_connection connection = {0};
    json_t *status =
        lz_client_connect(arguments, &connection, diags)
            ? lz_client_call(arguments, &connection, json_pack("{ss}", "type", "status"), diags)
            : NULL;
    bool answers = status != NULL;
    if (answers) {
        lz_inspector_show_cluster(inspector, connection.endpoint, &connection.key);
    }
    json_decref(status);
    lz_connection_close(&connection);
    return answers;
}

static lz_exit run(const lz_arguments *arguments)
{
    const char *recording = lz_operand_at(arguments, 0);
    uint64_t port = 0;
    if ((recording != NULL) == (lz_flag_text(arguments, "connect") != NULL)) {
        return lz_command_error("give a RECORDING, or --connect to inspect a running cluster");
    }
    if (!lz_flag_number(arguments, "port", 0, UINT16_MAX, &port)) {
        return LZ_EXIT_BAD_INPUT;
    }
    int stop_signal = lz_signals_watch(0);
    lz_diags diags = {0};
    lz_inspector_seat seat = lz_inspector_seat_make((uint16_t)port);
    lz_inspector *inspector = lz_inspector_start(&seat, &diags);
    if (inspector != NULL &&
        (recording != NULL ? lz_inspector_show_recording(inspector, recording, &diags)
                           : show_cluster(arguments, inspector, &diags))) {
        printf("The inspector is at %s\n", lz_inspector_address(inspector));
        fflush(stdout);
        lz_signals_take(stop_signal);
    }
    lz_inspector_stop(&inspector);
    close(stop_signal);
    return lz_command_report(&diags) ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}

static const lz_flag flags[] = {
    {"connect", "ENDPOINT", "Inspect the cluster that listens there"},
    LZ_KEY_FLAG,
    {"port", "PORT", "Serve the page at this port of loopback, instead of a free one"},
    {0},
};

const lz_command lz_command_inspect = {
    .name = "inspect",
    .operands = "[RECORDING]",
    .summary = "Serve a page that shows a recording or a running cluster in the browser",
    .setup = LZ_SETUP_CLUSTER,
    .example = "lazzi inspect --connect tcp://127.0.0.1:5570",
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
