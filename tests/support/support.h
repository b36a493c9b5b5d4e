// What every test program needs: cmocka, scratch files, and a way to run `lazzi`.
#pragma once

#include "base/diags.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/// How much of a long test to run: `plain`, or under the sanitizers, which are far slower,
/// `slight`.
#ifdef __SANITIZE_ADDRESS__
#define LZ_EFFORT(plain, slight) (slight)
#else
#define LZ_EFFORT(plain, slight) (plain)
#endif

typedef struct lz_outcome {
    int status; // The exit status, or 128 plus the signal.
    char *out;
    char *err;
} lz_outcome;

/// Runs the `lazzi` of this build to its end. The arguments end with NULL.
lz_outcome lz_test_lazzi(const char *first, ...) __attribute__((sentinel));

void lz_outcome_free(lz_outcome *outcome);

/// Writes a file in a folder that goes when the program ends, and returns its path, which stays
/// valid until then.
const char *lz_test_file(const char *name, const char *content);

/// The path of something in the folder of outside cases beside the checkout, valid until the
/// program ends. Skips the test with a message if it is not there.
const char *lz_test_case(const char *relative);

/// A source named `name`; the caller destroys it.
lz_source *lz_test_source(const char *name, const char *text);

/// Fails the test, showing both, unless `text` contains `part`.
void lz_assert_contains(const char *text, const char *part);

/// Fails the test unless the formatted diagnostics contain `part`.
void lz_assert_reported(const lz_diags *diags, const char *part);
