// Numbers read from text, the same in every locale.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Reads decimal digits and nothing else. Leaves `*value` alone unless it is in the range.
bool lz_parse_whole(const char *text, size_t length, uint64_t least, uint64_t most,
                    uint64_t *value);
