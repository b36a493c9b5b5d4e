// One measured run: starts a cluster, connects clients, warms up, measures, and stops it.
#pragma once

#include "load/clients.h"

typedef struct lz_trial_setup {
    const char *config;
    const char *const *flags; // More flags for `lazzi run`, ending with NULL.
    uint32_t characters;      // LZ_NONE for as the config has it.
    uint32_t workers;         // Likewise.
    uint32_t warmup_s;
    uint32_t seconds;
    lz_clients_setup clients;
    int stop_signal; // A descriptor that becomes readable when the user interrupts.
} lz_trial_setup;

/// Shows its progress on standard error. Returns the report, which the caller owns, or NULL after
/// reporting why there is none. If the user interrupts, the report is of the ticks so far.
json_t *lz_trial_run(const lz_trial_setup *setup, lz_diags *diags);
