// All that can be said of a story before anyone plays it.
#pragma once

#include "host/config.h"

/// What a character chose for its supertask as the story opened.
typedef struct lz_first_choice {
    uint32_t character; // For a crowd, its first member.
    lz_ids chosen;      // Goals.
    char *reasons;      // A line each.
} lz_first_choice;

/// A zeroed value is empty and ready.
typedef struct lz_checkup {
    lz_play play;
    LZ_ARRAY(lz_first_choice) openings;
} lz_checkup;

/// Adds every error and warning about the config's story to `diags`, in order of place.
void lz_check(const lz_config *config, lz_checkup *checkup, lz_diags *diags);

void lz_checkup_free(lz_checkup *checkup);
