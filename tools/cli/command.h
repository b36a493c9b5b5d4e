// What every subcommand of `lazzi` shares: its description, its flags and its exit statuses.
#pragma once

#include "base/diags.h"

typedef enum lz_exit {
    LZ_EXIT_DONE = 0,
    LZ_EXIT_NO = 1,
    LZ_EXIT_BAD_INPUT = 2,
    LZ_EXIT_BUDGET = 3,
} lz_exit;

typedef struct lz_flag {
    const char *name;  // Without the dashes.
    const char *value; // What the help calls its value, `its|few|words`, or NULL for none.
    const char *help;
} lz_flag;

typedef struct lz_arguments lz_arguments;

typedef struct lz_command {
    const char *name;
    const char *operands; // As the usage line shows them.
    const char *summary;
    const char *setup;   // Any lines of shell that the example needs before it.
    const char *example; // One line. With the setup, it works in an empty folder.
    uint32_t least_operands;
    uint32_t most_operands;
    const lz_flag *flags; // Ends with a zeroed flag.
    lz_exit (*run)(const lz_arguments *arguments);
} lz_command;

typedef struct lz_given_flag {
    const char *name;
    const char *value; // "" for a flag that takes none.
    bool has_value;
} lz_given_flag;

struct lz_arguments {
    const lz_command *command;
    LZ_ARRAY(const char *) operands;
    LZ_ARRAY(lz_given_flag) flags; // In the order given, with repeats.
};

/// The operand at that position, or NULL.
static inline const char *lz_operand_at(const lz_arguments *arguments, uint32_t index)
{
    return index < arguments->operands.count ? arguments->operands.items[index] : NULL;
}

/// The flag's last value, "" if it takes none, or NULL if it was not given.
const char *lz_flag_text(const lz_arguments *arguments, const char *name);

/// Sets `*value` if the flag was given. Prints an error and returns false if its value is not a
/// whole number in the range.
bool lz_flag_number(const lz_arguments *arguments, const char *name, uint64_t least, uint64_t most,
                    uint64_t *value);

/// Prints an error and returns false if both flags were given.
bool lz_flags_apart(const lz_arguments *arguments, const char *first, const char *second);

/// Prints `lazzi: error: ...` and returns LZ_EXIT_BAD_INPUT.
lz_exit lz_command_error(const char *format, ...) LZ_PRINTF(1, 2);

/// Prints the diagnostics and frees them. Returns whether there were no errors.
bool lz_command_report(lz_diags *diags);
