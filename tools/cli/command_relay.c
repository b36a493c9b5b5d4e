#include "client.h"
#include "commands.h"
#include "host/relay.h"

static lz_exit relay(const lz_arguments *arguments)
{
    const char *listen = lz_flag_text(arguments, "listen");
    lz_key key;
    lz_relay_setup setup = {lz_flag_text(arguments, "connect"), &key,
                            listen != NULL ? listen : "tcp://127.0.0.1:5570",
                            lz_flag_text(arguments, "feed"), lz_log_make("relay")};
    if (setup.cluster == NULL) {
        return lz_command_error("say which cluster with --connect, as in: %s",
                                arguments->command->example);
    }
    lz_diags diags = {0};
    if (lz_client_key(arguments, &key, &diags)) {
        lz_relay_run(&setup, &diags);
    }
    return lz_command_report(&diags) ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
}

static const lz_flag flags[] = {
    {"connect", "ENDPOINT", "Where the cluster listens for clients"},
    LZ_KEY_FLAG,
    {"listen", "ENDPOINT", "Where this machine's clients connect (default tcp://127.0.0.1:5570)"},
    {"feed", "ENDPOINT", "Where they subscribe (default a free port, which 'status' gives)"},
    {0},
};

const lz_command lz_command_relay = {
    .name = "relay",
    .operands = "",
    .summary = "Carry clients that have no CURVE from this machine to a secured cluster",
    .setup = "lazzi keygen stage\n"
             "lazzi keygen game --role game --stage stage.pub > allowed.txt\n"
             "echo \"story: $(lazzi stories --folder)/stories/guild.play\" > secured.yaml\n"
             "printf 'key: stage.key\\nallow: allowed.txt\\n' >> secured.yaml\n"
             "lazzi run secured.yaml --quiet --listen tcp://127.0.0.1:5580 &",
    .example =
        "lazzi relay --connect tcp://127.0.0.1:5580 --key game.key --listen tcp://127.0.0.1:5570",
    .flags = flags,
    .run = relay,
};
