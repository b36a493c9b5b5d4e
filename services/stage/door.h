// The socket that clients send requests to. It is served between ticks, and nothing that a client
// sends or fails to read can stop the run.
#pragma once

#include "bus/guard.h"
#include "stage/requests.h"

typedef struct lz_door lz_door;

typedef struct lz_door_setup {
    const char *endpoint;
    lz_guard *guard;       // Or NULL. It must outlive the door.
    const uint64_t *rates; // By role: how many requests a key may send in a second.
} lz_door_setup;

/// Returns NULL after reporting if it cannot bind.
lz_door *lz_door_create(void *context, const lz_door_setup *setup, lz_diags *diags);

/// A door with no socket, for a caller in this process. It appends each reply to `tray`.
lz_door *lz_door_create_inner(lz_text *tray);

/// Gives an inner door a request. Its reply comes at once, or when the door is next served.
void lz_door_hand_in(lz_door *door, const lz_text *request, const lz_desk *desk,
                     lz_transport *transport);

/// Errands may be under way, so first destroy a transport that is not in-process.
void lz_door_destroy(lz_door **door);

const lz_bound *lz_door_socket(const lz_door *door);

/// Answers a bounded number of the requests that have arrived, and sends the replies to errands
/// that have finished. It never waits.
void lz_door_serve(lz_door *door, const lz_desk *desk, lz_transport *transport);

/// Only the second. If the run `is_closing`, a step is answered with the ticks that it has had.
void lz_door_finish_errands(lz_door *door, const lz_desk *earlier, bool is_closing);

/// Waits for the errands that actors with state are running. Fails if the transport does.
bool lz_door_await_actors(lz_door *door, lz_transport *transport);

/// For when the run is held up: answers only `status`, and keeps the other requests for later.
void lz_door_serve_status(lz_door *door, const lz_desk *desk);

/// Learns the reply that an earlier stage gave to a request with a key.
void lz_door_remember(lz_door *door, const json_t *request, const json_t *reply);
