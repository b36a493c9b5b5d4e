#include "commands.h"
#include "host/footprint.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const lz_command *const commands[] = {
    &lz_command_run,     &lz_command_serve,   &lz_command_keygen,
    &lz_command_relay,   &lz_command_new,     &lz_command_check,
    &lz_command_test,    &lz_command_explore, &lz_command_bench,
    &lz_command_direct,  &lz_command_replay,  &lz_command_why,
    &lz_command_why_not, &lz_command_what_if, &lz_command_lines,
    &lz_command_inspect, &lz_command_play,    &lz_command_tap,
    &lz_command_status,  &lz_command_do,      &lz_command_save,
    &lz_command_load,    &lz_command_beliefs, &lz_command_memory,
    &lz_command_tree,    &lz_command_argue,   &lz_command_plan,
    &lz_command_abl,     &lz_command_path,    NULL,
};

static void print_help(FILE *out)
{
    fputs("Lazzi runs believable game characters and the story around them.\n\n"
          "Usage: lazzi COMMAND [FLAGS] ...\n\nCommands:\n",
          out);
    for (const lz_command *const *command = commands; *command != NULL; command++) {
        fprintf(out, "  %-8s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n'lazzi COMMAND --help' describes one, and 'lazzi --version' gives the version.\n"
          "Exit status: 0 done, 1 the answer is no, 2 bad input or usage, 3 a budget ran out.\n",
          out);
}

static lz_exit dispatch(int count, char **words)
{
    if (count == 0) {
        print_help(stderr);
        return LZ_EXIT_BAD_INPUT;
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
        strcmp(words[0], "help") == 0) {
        print_help(stdout);
        return LZ_EXIT_DONE;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("lazzi " LAZZI_VERSION);
        return LZ_EXIT_DONE;
    }
    for (const lz_command *const *command = commands; *command != NULL; command++) {
        if (strcmp(words[0], (*command)->name) == 0) {
            return lz_command_dispatch(*command, count, words);
        }
    }
    return lz_command_error("unknown command '%s'; 'lazzi --help' lists them", words[0]);
}

int main(int count, char **words)
{
    lz_footprint_limit();
    lz_exit status = dispatch(count - 1, words + 1);
    if (fflush(stdout) != 0 && errno != EPIPE) {
        status = lz_command_error("cannot write the output: %s", strerror(errno));
    }
    return (int)status;
}
