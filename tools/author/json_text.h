// Text for JSON documents.
#pragma once

#include <jansson.h>

/// A JSON string, with `?` for each byte that is not UTF-8, as a file's name may have. NULL gives
/// null. The caller owns the result.
json_t *lz_json_text(const char *text);

/// A list of the lines. The caller owns the result.
json_t *lz_json_lines(const char *text);
