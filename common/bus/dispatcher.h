// The ZeroMQ transport, on the stage's side: it admits workers, gives them the story, sends each a
// phase's jobs in one frame, and hands a pool's next job to whichever worker is free.
#pragma once

#include "bus/guard.h"
#include "bus/roster.h"
#include "bus/traffic.h"
#include "bus/transport.h"

typedef struct lz_dispatcher lz_dispatcher;

typedef struct lz_dispatcher_setup {
    const char *endpoint;
    const uint32_t *workers; // How many of each service to wait for.
    const lz_words *welcome; // The body of LZ_FRAME_WELCOME. It must outlive the dispatcher.
    int stop_signal;         // A descriptor that becomes readable when the run should stop.
    lz_guard *guard;         // Or NULL. It must outlive the dispatcher.
} lz_dispatcher_setup;

/// Returns NULL after reporting if it cannot bind.
lz_dispatcher *lz_dispatcher_create(void *context, const lz_dispatcher_setup *setup,
                                    lz_diags *diags);

/// Tells the workers that the run is over. Does nothing if `*dispatcher` is NULL.
void lz_dispatcher_destroy(lz_dispatcher **dispatcher);

lz_transport *lz_dispatcher_transport(lz_dispatcher *dispatcher);

/// The socket to poll, and its endpoint.
const lz_bound *lz_dispatcher_socket(const lz_dispatcher *dispatcher);

/// The frames and their bodies, both ways.
const lz_traffic *lz_dispatcher_traffic(const lz_dispatcher *dispatcher);

/// Waits until every worker has joined. Returns false if the run is stopped or fails first.
bool lz_dispatcher_gather(lz_dispatcher *self);

/// Sends what jobs it can. Awaiting one does so too.
void lz_dispatcher_flush(lz_dispatcher *self);

/// Takes in what workers have sent, sends what jobs it can, and now and then checks that the
/// workers are still there. It never waits. Returns false once the run cannot go on.
bool lz_dispatcher_pump(lz_dispatcher *self);

/// Why the run cannot go on, or "".
const char *lz_dispatcher_failure(lz_dispatcher *dispatcher);

/// Calls `visit` for each worker process.
typedef void lz_process_visitor(void *context, lz_service service, uint32_t pid);
void lz_dispatcher_processes(const lz_dispatcher *dispatcher, lz_process_visitor *visit,
                             void *context);
