// Carries requests and the feed between this machine and a secured cluster, for clients that have
// no CURVE. They all act with the relay's key.
#pragma once

#include "bus/key.h"
#include "bus/log.h"

typedef struct lz_relay_setup {
    const char *cluster; // Its `listen` endpoint.
    const lz_key *key;
    const char *listen;
    const char *feed; // NULL for a free port on loopback.
    lz_log log;
    /// Optional. Gets each client's request, and each reply to one.
    void (*overhear)(const void *listener, bool is_reply, const void *bytes, size_t length);
    const void *listener;
} lz_relay_setup;

/// Relays until a signal stops it. Returns false after reporting if it cannot listen, or if the
/// cluster refuses its key.
bool lz_relay_run(const lz_relay_setup *setup, lz_diags *diags);
