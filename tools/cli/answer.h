// What the commands that question a recording share.
#pragma once

#include "command.h"

#include <jansson.h>

/// Prints the reply as JSON if the flags say so, else an error's message, else `text`. Frees both.
lz_exit lz_answer_show(const lz_arguments *arguments, json_t *reply, lz_text *text);
