// Messages of the protocol as a person reads them.
#pragma once

#include "base/text.h"

#include <jansson.h>

/// Appends text with its control characters escaped, so that it cannot command a terminal.
void lz_readable_text(lz_text *out, const char *text);

/// Appends `name(a, b)` from a map's `name` and `args`.
void lz_readable_call(lz_text *out, const json_t *map);

/// Appends one line, with no end: the message's `type` or `kind`, and then `key=value` for the
/// rest.
void lz_readable_message(lz_text *out, const json_t *message);
