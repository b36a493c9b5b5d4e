// Runs a cluster on this machine: starts the stage and the workers, watches them, and leaves none
// behind, even if it is killed itself.
#pragma once

#include "host/config.h"

/// `stage_words` follow `lazzi serve stage`, and end with NULL. Returns the stage's exit status, or
/// -1 after reporting that a process could not start or died.
int lz_launcher_run(const lz_config *config, const char *const *stage_words, lz_diags *diags);
