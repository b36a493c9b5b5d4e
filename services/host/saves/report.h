// The report of a load, in words.
#pragma once

#include "base/text.h"

#include <jansson.h>

/// Appends lines, with no newline after the last. `report` is the reply to a `load` request.
void lz_save_write_report(lz_text *out, const json_t *report);
