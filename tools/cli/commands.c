#include "commands.h"

#include "base/suggest.h"

#include <string.h>

#define COMMANDS(...) ((const lz_command *const[]){__VA_ARGS__, NULL})

const lz_command_group lz_command_groups[] = {
    {"Play and watch a story",
     COMMANDS(&lz_command_stories, &lz_command_run, &lz_command_play, &lz_command_inspect)},
    {"Write a story", COMMANDS(&lz_command_new, &lz_command_check, &lz_command_test,
                               &lz_command_explore, &lz_command_direct, &lz_command_lines)},
    {"Question a recording",
     COMMANDS(&lz_command_replay, &lz_command_why, &lz_command_why_not, &lz_command_what_if)},
    {"Talk to a running cluster",
     COMMANDS(&lz_command_status, &lz_command_tap, &lz_command_do, &lz_command_beliefs,
              &lz_command_memory, &lz_command_tree, &lz_command_save, &lz_command_load)},
    {"Deploy and load-test",
     COMMANDS(&lz_command_serve, &lz_command_keygen, &lz_command_relay, &lz_command_bench)},
    {"Run one engine alone",
     COMMANDS(&lz_command_argue, &lz_command_plan, &lz_command_abl, &lz_command_path)},
    {"Get help", COMMANDS(&lz_command_help, &lz_command_completions, &lz_command_complete)},
    {0},
};

const lz_command *lz_command_at(uint32_t index)
{
    for (const lz_command_group *group = lz_command_groups; group->title != NULL; group++) {
        for (const lz_command *const *command = group->commands; *command != NULL; command++) {
            if (index-- == 0) {
                return *command;
            }
        }
    }
    return NULL;
}

const lz_command *lz_command_named(const char *name)
{
    const lz_command *command = lz_command_at(0);
    for (uint32_t i = 1; command != NULL && strcmp(command->name, name) != 0; i++) {
        command = lz_command_at(i);
    }
    return command;
}

lz_exit lz_command_unknown(const char *name)
{
    lz_symbols names = {0};
    for (uint32_t i = 0; lz_command_at(i) != NULL; i++) {
        lz_symbols_intern(&names, lz_command_at(i)->name, strlen(lz_command_at(i)->name));
    }
    const char *meant = lz_suggest(&names, name, strlen(name));
    if (meant != NULL) {
        lz_command_error("unknown command '%s'; did you mean '%s'?", name, meant);
    } else {
        lz_command_error("unknown command '%s'; 'lazzi --help' lists them", name);
    }
    lz_symbols_free(&names);
    return LZ_EXIT_BAD_INPUT;
}
