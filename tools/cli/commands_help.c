// `lazzi help`, `completions` and `complete`.
#include "base/embedded.h"
#include "commands.h"
#include "help/help.h"

#include <string.h>

extern const lz_embedded_file lz_completion_scripts[];

static lz_exit help(const lz_arguments *arguments)
{
    const char *name = lz_operand_at(arguments, 0);
    if (name != NULL && lz_command_named(name) == NULL) {
        return lz_command_unknown(name);
    }
    if (lz_flag_text(arguments, "man") != NULL) {
        lz_help_manual(stdout);
    } else if (name != NULL) {
        lz_help_command(stdout, lz_command_named(name));
    } else {
        lz_help_overview(stdout);
    }
    return LZ_EXIT_DONE;
}

static lz_exit completions(const lz_arguments *arguments)
{
    const char *shell = arguments->operands.items[0];
    for (const lz_embedded_file *script = lz_completion_scripts; script->name != NULL; script++) {
        if (strcmp(strchr(script->name, '.') + 1, shell) == 0) {
            fputs(script->text, stdout);
            return LZ_EXIT_DONE;
        }
    }
    return lz_command_error("there are completions for bash, zsh and fish, but not for '%s'",
                            shell);
}

static lz_exit complete(const lz_arguments *arguments)
{
    lz_help_complete(stdout, arguments->operands.items, arguments->operands.count);
    return LZ_EXIT_DONE;
}

static const lz_flag no_flags[] = {{0}};
static const lz_flag help_flags[] = {{"man", NULL, "Print the whole manual page, as roff"}, {0}};

const lz_command lz_command_help = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "List the commands, or describe one",
    .example = "lazzi help run",
    .most_operands = 1,
    .flags = help_flags,
    .run = help,
};

const lz_command lz_command_completions = {
    .name = "completions",
    .operands = "bash|zsh|fish",
    .summary = "Print the script with which a shell completes these commands",
    .example = "source <(lazzi completions bash)",
    .least_operands = 1,
    .most_operands = 1,
    .flags = no_flags,
    .run = completions,
};

const lz_command lz_command_complete = {
    .name = "complete",
    .operands = "[WORD...]",
    .summary = "For those scripts: list what the last word could become",
    .example = "lazzi complete -- run guild --scenario fr",
    .most_operands = UINT32_MAX,
    .flags = no_flags,
    .run = complete,
};
