// Decimal numbers of any length, kept as text so that they compare exactly.
#pragma once

#include "base/text.h"

/// Adds the one spelling of a number that has no needless zero or sign. `digits` holds digits, and
/// perhaps a point and more digits.
void lz_decimal_write(bool negative, const char *digits, size_t length, lz_text *out);

/// Whether the string is a number in that spelling.
bool lz_decimal_is_canonical(const char *string);

/// Returns -1, 0 or 1 for two numbers in that spelling.
int lz_decimal_order(const char *left, const char *right);
