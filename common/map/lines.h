// Reads a source line by line and word by word, for the two formats that are laid out in lines.
#pragma once

#include "base/diags.h"

/// The line of that index without its end. Past the last line, an empty span at the end.
lz_span lz_line_at(const lz_source *source, uint32_t index);

/// Takes the next word off the front of `line`. At the end of the line the word is empty.
lz_span lz_line_take_word(lz_span *line);

bool lz_line_is_blank(lz_span line);

bool lz_span_is(lz_span span, const char *text);

/// Takes a whole number in the range, or reports that `wanted` was expected.
bool lz_line_take_number(lz_span *line, const char *wanted, uint32_t least, uint32_t most,
                         uint32_t *number, lz_diags *diags);
