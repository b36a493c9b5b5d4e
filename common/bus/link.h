// The ZeroMQ transport, on a worker's side: one connection to the stage, used by one thread.
#pragma once

#include "bus/ensemble.h"
#include "bus/key.h"

typedef struct lz_link {
    void *socket;
    void *monitor; // Tells when the stage has gone.
    lz_service service;
    const lz_key *key; // Borrowed.
    lz_words incoming;
} lz_link;

/// Connects and says hello. The stage need not be up yet. Close the link even if this fails.
bool lz_link_open(lz_link *link, void *context, const char *endpoint, const lz_key *key,
                  lz_hello hello, lz_diags *diags);

/// Waits for the welcome, whose body is then in `incoming`. Returns false if the stage ends the run
/// first, and also reports it if the stage refuses the worker or goes.
bool lz_link_await_welcome(lz_link *link, lz_diags *diags);

/// Does jobs until the run ends. Reports it if the stage refuses the worker or goes.
void lz_link_serve(lz_link *link, const lz_production *production, lz_diags *diags);

void lz_link_close(lz_link *link);
