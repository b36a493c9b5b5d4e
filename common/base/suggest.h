// "Did you mean" for misspelt names.
#pragma once

#include "base/symbols.h"

/// The name that is closest to `word` and within a few edits of it, or NULL.
const char *lz_suggest(const lz_symbols *names, const char *word, size_t length);
