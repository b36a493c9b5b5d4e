// From the words of a command line to a running command.
#pragma once

#include "command.h"

/// Why reading stopped.
typedef enum lz_words_end {
    LZ_WORDS_READ,
    LZ_WORDS_HELP,
    LZ_WORDS_UNKNOWN_FLAG,
    LZ_WORDS_NO_VALUE,
    LZ_WORDS_NEEDLESS_VALUE,
} lz_words_end;

bool lz_asks_for_help(const char *word);

/// The command's flag in a word such as `--seed` or `--seed=3`, or NULL.
const lz_flag *lz_flag_in(const lz_command *command, const char *word);

/// Sorts words into the flags and operands of `arguments->command`, borrowing them. If it stops
/// early, `*culprit` is the word at which it did.
lz_words_end lz_arguments_read(lz_arguments *arguments, const char *const *words, uint32_t count,
                               const char **culprit);

void lz_arguments_free(lz_arguments *arguments);

/// Whether the usage line calls the operand at that position so. The last one repeats.
bool lz_operand_is(const lz_command *command, uint32_t index, const char *name);

/// Reads the words after the command's name, and runs the command or prints its help.
lz_exit lz_command_dispatch(const lz_command *command, int count, char **words);
