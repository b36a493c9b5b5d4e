#pragma once

/// Fails the test, showing `text`, unless it holds each part after the one before. They end with
/// NULL.
void lz_assert_in_order(const char *text, ...) __attribute__((sentinel));
