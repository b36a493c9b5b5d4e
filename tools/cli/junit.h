// The results of `lazzi test` as JUnit XML, which CI servers display.
#pragma once

#include "base/diags.h"

typedef struct lz_junit {
    const char *suite;
    lz_text cases;
    uint32_t tests;
    uint32_t failures;
    uint32_t errors;
    double started; // These two are in seconds.
    double last;    // When the latest case ended.
} lz_junit;

/// Borrows the suite's name.
lz_junit lz_junit_start(const char *suite);

/// Adds a case that has just ended. `failure` is NULL if it passed.
void lz_junit_add(lz_junit *report, const char *name, const char *failure, const char *notes);

/// Adds a case for a story that cannot be tested, with the reasons if they are at hand.
void lz_junit_add_errors(lz_junit *report, const lz_diags *diags);

/// Writes the file, unless `path` is NULL, and frees the report. Returns false after printing why
/// it could not.
bool lz_junit_finish(lz_junit *report, const char *path);
