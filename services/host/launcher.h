// Runs a cluster on this machine: starts the stage and the workers, restarts any that dies or
// freezes, and leaves none behind, even if it is killed itself.
#pragma once

#include "host/config.h"

typedef struct lz_launch {
    const uint32_t *workers;        // How many of each service.
    const char *const *stage_words; // They follow `lazzi serve stage`, and end with NULL.
    int64_t patience_ms;            // How long the stage may be silent.
} lz_launch;

/// Returns the stage's exit status, or -1 after reporting that a process could not be kept alive.
int lz_launcher_run(const lz_launch *launch, lz_diags *diags);
