// Shrinks a column of mostly small words, such as a snapshot, to about a quarter.
#pragma once

#include "base/words.h"

/// Appends the squeezed form of `words` to `out`.
void lz_squeeze(const lz_words *words, lz_words *out);

/// Reads what `lz_squeeze` wrote and appends the original words. Fails the reader if it cannot.
void lz_unsqueeze(lz_reader *reader, lz_words *out);
