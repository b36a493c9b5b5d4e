// `lazzi why` and `why-not`, which ask a recording or a running cluster.
#include "answer.h"
#include "client.h"
#include "commands.h"
#include "host/why/why.h"

#include <stdio.h>

static void print_answer(const json_t *reply)
{
    lz_text text = {0};
    lz_why_write(&text, reply, 0);
    fputs(lz_text_string(&text), stdout);
    LZ_FREE(&text);
}

static lz_exit ask_recording(const lz_arguments *arguments, const json_t *request)
{
    json_t *reply =
        lz_why_recorded(&(lz_why_source){arguments->operands.items[0], LZ_NONE, LZ_NONE}, request);
    lz_text text = {0};
    lz_why_write(&text, reply, 0);
    return lz_answer_show(arguments, reply, &text);
}

static bool copy_number(const lz_arguments *arguments, const char *name, uint64_t least,
                        json_t *request)
{
    uint64_t value = LZ_NONE;
    if (!lz_flag_number(arguments, name, least, LZ_NONE - 1, &value)) {
        return false;
    }
    if (value != LZ_NONE) {
        json_object_set_new(request, name, json_integer((json_int_t)value));
    }
    return true;
}

// With --connect there is no recording, so the other operands move up.
static lz_exit ask(const lz_arguments *arguments, const char *type, uint32_t operands)
{
    bool is_live = lz_flag_text(arguments, "connect") != NULL;
    uint32_t first = is_live ? 0 : 1;
    if (arguments->operands.count != first + operands) {
        return lz_command_error(
            "'lazzi %s' needs %s, with no RECORDING if there is a --connect, as "
            "in: %s",
            arguments->command->name, arguments->command->operands, arguments->command->example);
    }
    const char *goal = lz_operand_at(arguments, first + 1);
    json_t *request =
        json_pack("{ss ss}", "type", type, "character", lz_operand_at(arguments, first));
    lz_exit status = LZ_EXIT_BAD_INPUT;
    if (request == NULL ||
        (goal != NULL && json_object_set_new(request, "goal", json_string(goal)) != 0)) {
        lz_command_error("names must be UTF-8 text");
    } else if (copy_number(arguments, "tick", 0, request) &&
               copy_number(arguments, "act", 1, request)) {
        status = is_live ? lz_client_ask(arguments, json_incref(request), print_answer)
                         : ask_recording(arguments, request);
    }
    json_decref(request);
    return status;
}

static lz_exit run_why(const lz_arguments *arguments)
{
    return ask(arguments, "why", 1);
}

static lz_exit run_why_not(const lz_arguments *arguments)
{
    return ask(arguments, "why_not", 2);
}

static const lz_flag why_flags[] = {
    {"tick", "N", "The tick to explain (default: the latest)"},
    {"act", "ID", "Explain only the act with this id, which was under way about that tick"},
    LZ_CLIENT_FLAGS,
    {0},
};

static const lz_flag why_not_flags[] = {
    {"tick", "N", "The tick to explain (default: the latest)"},
    LZ_CLIENT_FLAGS,
    {0},
};

const lz_command lz_command_why = {
    .name = "why",
    .operands = "RECORDING CHARACTER",
    .summary = "Say why a character, or the director, does what it does",
    .setup = LZ_SETUP_RECORDING,
    .example = "lazzi why evening.recording wurguth --tick 45",
    .least_operands = 1,
    .most_operands = 2,
    .flags = why_flags,
    .run = run_why,
};

const lz_command lz_command_why_not = {
    .name = "why-not",
    .operands = "RECORDING CHARACTER GOAL",
    .summary = "Say why an action, a behaviour, a routine or a fact does not come about",
    .setup = LZ_SETUP_RECORDING,
    .example = "lazzi why-not evening.recording wurguth 'attack(player)' --tick 45",
    .least_operands = 2,
    .most_operands = 3,
    .flags = why_not_flags,
    .run = run_why_not,
};
