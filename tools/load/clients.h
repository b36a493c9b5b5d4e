// The clients of a load test. Each has a TCP connection for requests and another for the feed, and
// one thread serves them all.
#pragma once

#include "load/repertoire.h"

enum {
    LZ_CLIENTS_MAX = 2000
};

typedef struct lz_clients lz_clients;

typedef struct lz_clients_setup {
    uint32_t count;
    uint32_t frozen;       // Of those, how many never read what they are sent.
    uint32_t act_every_ms; // For each client, on average. With 0 they only listen.
    const lz_repertoire *repertoire;
} lz_clients_setup;

/// Raises the limit on open files, for this process and those that it starts. Returns false after
/// reporting if the limit cannot hold that many clients.
bool lz_clients_make_room(uint32_t count, lz_diags *diags);

/// Connects to the cluster whose reply to `status` is given. Returns NULL after reporting.
lz_clients *lz_clients_create(const lz_clients_setup *setup, const char *endpoint,
                              const json_t *status, lz_diags *diags);

/// What `topics` in the cluster's status comes to once every subscription has arrived.
uint32_t lz_clients_topics(const lz_clients *clients);

/// They only listen until this is called.
void lz_clients_begin_acting(lz_clients *clients);

/// Stops acting, takes in what is still on its way, and reports on the ticks from `first` until
/// before `end`, in which the feed published `published` events.
json_t *lz_clients_finish(lz_clients *clients, uint32_t first, uint32_t end, int64_t published);

void lz_clients_destroy(lz_clients **clients);
