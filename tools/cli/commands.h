// The subcommands, each defined in command_NAME.c.
#pragma once

#include "command.h"

extern const lz_command lz_command_plan;
extern const lz_command lz_command_argue;
extern const lz_command lz_command_abl;
