// A growable string, and helpers for UTF-8. A zeroed text is empty and ready.
#pragma once

#include "base/array.h"

#include <stdarg.h>
#include <stdbool.h>

typedef LZ_ARRAY(char) lz_text;

void lz_text_add_bytes(lz_text *text, const void *bytes, size_t length);
void lz_text_add(lz_text *text, const char *string);
void lz_text_printf(lz_text *text, const char *format, ...) LZ_PRINTF(2, 3);
void lz_text_vprintf(lz_text *text, const char *format, va_list arguments) LZ_PRINTF(2, 0);
void lz_text_add_code_point(lz_text *text, uint32_t code_point);

/// Adds `string` in double quotes, with backslashes before quotes, backslashes and line ends.
void lz_text_add_quoted(lz_text *text, const char *string);

/// Adds the bytes, with U+FFFD for each one that is not part of a UTF-8 character.
void lz_text_add_mended(lz_text *text, const char *bytes, size_t length);

/// The text as a C string, valid until the text next changes.
const char *lz_text_string(lz_text *text);

/// Returns the length in bytes of the character at `bytes`, or 0 if it is not well-formed UTF-8.
size_t lz_utf8_length(const char *bytes, size_t available);

bool lz_utf8_valid(const char *bytes, size_t length);

/// The length of the longest start of `bytes` that fits in `limit` bytes and splits no character.
size_t lz_utf8_clip(const char *bytes, size_t length, size_t limit);
