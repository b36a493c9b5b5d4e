// Starts this very program as one process of a cluster, which ends when its parent does.
#pragma once

#include "wire/mail.h"

#include <sys/types.h>

/// Runs `lazzi serve SERVICE FLAGS... MORE...`. Each list ends with NULL, and `more` may be NULL.
/// Returns -1 and sets errno on failure.
pid_t lz_child_start(lz_service service, const char *const *flags, const char *const *more);
