#include "commands.h"
#include "dispatch.h"
#include "help/help.h"
#include "host/footprint.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static lz_exit dispatch(int count, char **words)
{
    if (count == 0) {
        lz_help_overview(stderr);
        return LZ_EXIT_BAD_INPUT;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("lazzi " LAZZI_VERSION);
        return LZ_EXIT_DONE;
    }
    const lz_command *command =
        lz_asks_for_help(words[0]) ? &lz_command_help : lz_command_named(words[0]);
    return command != NULL ? lz_command_dispatch(command, count - 1, words + 1)
                           : lz_command_unknown(words[0]);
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
