// What the program says about itself. All of it comes from the commands' own descriptions.
#pragma once

#include "../command.h"

#include <stdio.h>

#define LZ_ABOUT "believable game characters and the story around them"
#define LZ_ABOUT_CONFIG                                                                            \
    "CONFIG is a cluster file (.yaml), a bare story (.play), a folder that 'lazzi new' made, or "  \
    "the name of a story that 'lazzi stories' lists."

void lz_help_overview(FILE *out);
void lz_help_command(FILE *out, const lz_command *command);

/// The manual page, as roff.
void lz_help_manual(FILE *out);

/// Prints what could stand for the last of the words that follow `lazzi`. The first line is
/// `files`, `folders` or `words`, and says what the shell should add itself. Each other line is a
/// word, and perhaps a tab and its description.
void lz_help_complete(FILE *out, const char *const *words, uint32_t count);
