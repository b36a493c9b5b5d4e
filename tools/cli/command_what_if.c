#include "answer.h"
#include "commands.h"
#include "host/why/what_if.h"
#include "wire/reply.h"

#include <stdio.h>
#include <string.h>

enum {
    DEFAULT_LINES = 30
};

static json_t *read_belief(const char *given)
{
    const char *colon = strchr(given, ':');
    return colon == NULL ? NULL
                         : json_pack("{ss ss# s[s]}", "type", "believe", "character", given,
                                     (int)strcspn(given, " :"), "facts", colon + 1);
}

// Returns false after printing why a flag cannot be read.
static bool read_change(const lz_given_flag *flag, lz_supposition *supposition)
{
    json_t *input = NULL;
    if (strcmp(flag->name, "do") == 0 || strcmp(flag->name, "without") == 0) {
        lz_calls *calls = strcmp(flag->name, "do") == 0 ? &supposition->dos : &supposition->drops;
        LZ_PUSH(calls, flag->value);
        return true;
    }
    const char *wanted = NULL;
    if (strcmp(flag->name, "fact") == 0) {
        input = json_pack("{ss s[s]}", "type", "facts", "facts", flag->value);
        wanted = "UTF-8 text";
    } else if (strcmp(flag->name, "belief") == 0) {
        input = read_belief(flag->value);
        wanted = "a character and a fact, such as 'wurguth: famous(player)'";
    } else if (strcmp(flag->name, "input") == 0) {
        input = json_loads(flag->value, 0, NULL);
        wanted = "a request in JSON, such as '{\"type\": \"autoplay\", \"character\": \"luke\"}'";
    }
    if (wanted != NULL && json_array_append_new(supposition->inputs, input) != 0) {
        lz_command_error("--%s takes %s", flag->name, wanted);
        return false;
    }
    return true;
}

static bool read_flags(const lz_arguments *arguments, lz_supposition *supposition, uint64_t *lines)
{
    uint64_t tick = 0;
    uint64_t until = LZ_NONE;
    bool read = lz_flag_number(arguments, "tick", 0, LZ_NONE - 2, &tick) &&
                lz_flag_number(arguments, "until", tick + 1, LZ_NONE - 1, &until) &&
                lz_flag_number(arguments, "top", 0, UINT32_MAX, lines);
    supposition->tick = (uint32_t)tick;
    supposition->until = (uint32_t)until;
    for (uint32_t i = 0; read && i < arguments->flags.count; i++) {
        read = read_change(&arguments->flags.items[i], supposition);
    }
    if (read && json_array_size(supposition->inputs) == 0 &&
        supposition->dos.count + supposition->drops.count == 0) {
        lz_command_error("say what to change with --fact, --belief, --do, --without or --input, as "
                         "in: %s",
                         arguments->command->example);
        return false;
    }
    return read;
}

static lz_exit run(const lz_arguments *arguments)
{
    lz_supposition supposition = {.inputs = json_array()};
    uint64_t lines = DEFAULT_LINES;
    lz_exit status = LZ_EXIT_BAD_INPUT;
    if (read_flags(arguments, &supposition, &lines)) {
        json_t *reply = lz_what_if(arguments->operands.items[0], &supposition);
        lz_text text = {0};
        if (lz_reply_is_ok(reply)) {
            lz_what_if_write(&text, reply, lines);
        }
        status = lz_answer_show(arguments, reply, &text);
    }
    json_decref(supposition.inputs);
    LZ_FREE(&supposition.dos);
    LZ_FREE(&supposition.drops);
    return status;
}

static const lz_flag flags[] = {
    {"tick", "N", "The tick at which things change (default 0)"},
    {"fact", "FACT", "Make this true; also 'not FACT' or 'fame(player) = 3'"},
    {"belief", "'WHO: FACT'", "Have a character believe this"},
    {"do", "ACT", "Have the player or the game do this"},
    {"without", "ACT", "Leave out each such act of the player's; '_' matches anything"},
    {"input", "JSON", "Add any request that changes the run"},
    {"until", "N", "Compare up to this tick (default: the end, but 10 to 300 s on)"},
    {"top", "N", "Show this many differences of each sort (default 30)"},
    {"json", NULL, "Print the answer as JSON"},
    {0},
};

const lz_command lz_command_what_if = {
    .name = "what-if",
    .operands = "RECORDING",
    .summary = "Play a recording on with something changed, and show where the story parts",
    .setup = LZ_SETUP_RECORDING,
    .example = "lazzi what-if evening.recording --tick 10 --without 'assist(player, _)'",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
