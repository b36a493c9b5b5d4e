// The commands that save a running cluster to a file, and load a file into one.
#include "client.h"
#include "commands.h"
#include "host/saves/file.h"
#include "host/saves/report.h"
#include "wire/document.h"

#include <stdio.h>

static const lz_flag flags[] = {LZ_CLIENT_FLAGS, {0}};

static void keep(const lz_arguments *arguments, const json_t *reply, lz_diags *diags)
{
    lz_text save = {0};
    lz_document_read_bytes(json_object_get(reply, "save"), &save);
    if (lz_save_file_write(arguments->operands.items[0], &save, diags)) {
        printf(lz_flag_text(arguments, "json") != NULL
                   ? "{\"ok\": true, \"tick\": %u, \"bytes\": %u}\n"
                   : "Saved tick %u in %u bytes.\n",
               lz_load_count(reply, "tick"), save.count);
    }
    LZ_FREE(&save);
}

static lz_exit run_save(const lz_arguments *arguments)
{
    lz_diags diags = {0};
    lz_connection connection = {0};
    json_t *reply = NULL;
    if (lz_save_file_check(arguments->operands.items[0], &diags) &&
        lz_client_connect(arguments, &connection, &diags)) {
        reply = lz_client_call(arguments, &connection, json_pack("{ss}", "type", "save"), &diags);
    }
    lz_connection_close(&connection);
    if (reply != NULL) {
        keep(arguments, reply, &diags);
    }
    bool is_saved = lz_command_report(&diags) && reply != NULL;
    json_decref(reply);
    return is_saved ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}

const lz_command lz_command_save = {
    .name = "save",
    .operands = "FILE",
    .summary = "Save a running cluster's game to a file",
    .setup = LZ_SETUP_CLUSTER,
    .example = "lazzi save evening.save --connect tcp://127.0.0.1:5570",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run_save,
};

static void print_report(const json_t *reply)
{
    lz_text text = {0};
    lz_save_write_report(&text, reply);
    puts(lz_text_string(&text));
    LZ_FREE(&text);
}

static lz_exit run_load(const lz_arguments *arguments)
{
    const char *path = arguments->operands.items[0];
    lz_diags diags = {0};
    lz_text save = {0};
    lz_save_label label = {0};
    if (lz_save_file_read(path, &save, &label, &diags) && save.count > LZ_DOCUMENT_SAVE_MAX_BYTES) {
        lz_diags_error(&diags, (lz_span){0},
                       "'%s' is over %d MiB, which a request cannot carry; use 'lazzi run --load'",
                       path, LZ_DOCUMENT_SAVE_MAX_BYTES >> 20);
    }
    lz_exit status = lz_command_report(&diags)
                         ? lz_client_ask(arguments,
                                         json_pack("{ssso}", "type", "load", "save",
                                                   lz_document_bytes(save.items, save.count)),
                                         print_report)
                         : LZ_EXIT_BAD_INPUT;
    free(label.scenario);
    LZ_FREE(&save);
    return status;
}

const lz_command lz_command_load = {
    .name = "load",
    .operands = "FILE",
    .summary = "Have a running cluster go on from a save",
    .setup = LZ_SETUP_CLUSTER "\nlazzi save evening.save --connect tcp://127.0.0.1:5570",
    .example = "lazzi load evening.save --connect tcp://127.0.0.1:5570",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run_load,
};
