// Commands that are printed for the reader to paste into a shell.
#pragma once

#include "base/text.h"

/// Appends a path or a name as one operand: quoted where a shell would take it for more, and with
/// `./` in front where a command would take it for a flag.
void lz_shell_add_operand(lz_text *out, const char *word);
