#include "client.h"
#include "commands.h"
#include "host/footprint.h"
#include "host/worker.h"
#include "run_flags.h"

#include <limits.h>
#include <string.h>

static lz_exit serve_stage(const lz_arguments *arguments)
{
    if (lz_flag_text(arguments, "connect") != NULL) {
        return lz_command_error(
            "the stage takes a cluster file and no --connect, as in: lazzi serve "
            "stage cluster.yaml");
    }
    if (lz_flag_text(arguments, "key") != NULL) {
        return lz_command_error("the stage takes its key from 'key:' in the cluster file");
    }
    uint64_t announce = UINT64_MAX;
    lz_config config;
    lz_exit status = LZ_EXIT_BAD_INPUT;
    if (lz_configure(arguments, lz_operand_at(arguments, 1), &config) &&
        lz_flag_number(arguments, "announce", 0, INT_MAX, &announce)) {
        // With no launcher, the same command starts the run and restarts it.
        bool is_launched = announce <= INT_MAX;
        status = lz_run_stage(arguments, &config, is_launched ? (int)announce : -1,
                              lz_flag_text(arguments, is_launched ? "restart" : "record"));
    }
    lz_config_free(&config);
    return status;
}

static bool has_flag_of_the_stage(const lz_arguments *arguments)
{
    static const char *const workers_flags[] = {"connect", "key", "http", "log-level",
                                                "log-format"};
    uint32_t fitting = 0;
    for (uint32_t i = 0; i < arguments->flags.count; i++) {
        for (size_t k = 0; k < LZ_COUNT(workers_flags); k++) {
            fitting += strcmp(arguments->flags.items[i].name, workers_flags[k]) == 0;
        }
    }
    return fitting < arguments->flags.count;
}

static lz_exit serve(const lz_arguments *arguments)
{
    const char *name = arguments->operands.items[0];
    lz_service service = LZ_STAGE;
    if (!lz_service_named(name, &service)) {
        lz_text known = {0};
        lz_service_list(LZ_STAGE, &known);
        lz_command_error("unknown service '%s'; the services are %s", name, lz_text_string(&known));
        LZ_FREE(&known);
        return LZ_EXIT_BAD_INPUT;
    }
    lz_footprint_suit(service);
    if (service == LZ_STAGE) {
        return serve_stage(arguments);
    }
    const char *endpoint = lz_flag_text(arguments, "connect");
    if (endpoint == NULL || has_flag_of_the_stage(arguments) || arguments->operands.count > 1) {
        return lz_command_error("a worker gets everything from the stage, and takes only its bus "
                                "endpoint and key: lazzi serve %s --connect ENDPOINT [--key FILE]",
                                name);
    }
    lz_diags diags = {0};
    lz_monitor *monitor = lz_monitor_as_flagged(arguments, service, &diags);
    lz_key key;
    if (diags.errors == 0 && lz_client_key(arguments, &key, &diags)) {
        lz_worker_run(service, endpoint, &key, &diags);
    }
    lz_monitor_stop(&monitor);
    return lz_command_report(&diags) ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}

static const lz_flag flags[] = {
    {"connect", "ENDPOINT",
     "For a worker: the stage's bus endpoint. All else but --key, --http and --log-* is the "
     "stage's"},
    LZ_KEY_FLAG,
    LZ_RUN_FLAGS,
    {"announce", "FD", "For 'lazzi run': the pipe on which the stage reports to it"},
    {"restart", "FILE", "For 'lazzi run': the recording of the stage that this one replaces"},
    {0},
};

const lz_command lz_command_serve = {
    .name = "serve",
    .operands = "SERVICE [CONFIG]",
    .summary = "Be one process of a cluster: the stage, with its cluster file, or a worker",
    .setup = "echo \"story: $(lazzi stories --folder)/stories/guild.play\" > cluster.yaml\n"
             "echo \"bus: tcp://127.0.0.1:5572\" >> cluster.yaml\n"
             "lazzi run cluster.yaml --quiet &",
    .example = "lazzi serve mind --connect tcp://127.0.0.1:5572",
    .least_operands = 1,
    .most_operands = 2,
    .flags = flags,
    .run = serve,
};
