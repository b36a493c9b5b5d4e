// The carrier of a real cluster: the ROUTER socket that workers connect to.
#pragma once

#include "bus/carrier.h"
#include "bus/guard.h"

typedef struct lz_switchboard {
    lz_carrier carrier;
    lz_guard *guard; // Or NULL. It must outlive the switchboard.
    lz_bound bound;
} lz_switchboard;

/// Returns false after reporting if it cannot bind. Close it either way.
bool lz_switchboard_open(lz_switchboard *self, void *context, const char *endpoint, lz_guard *guard,
                         lz_diags *diags);

/// Does nothing to a zeroed one.
void lz_switchboard_close(lz_switchboard *self);
