// The subcommands, each defined in command_NAME.c.
#pragma once

#include "command.h"
