// ZeroMQ endpoints: which are allowed, and binding and connecting with errors that say why not.
#pragma once

#include "base/diags.h"

typedef struct lz_bound {
    void *socket;
    char *endpoint; // With the port that was chosen for a `*`.
    int lock;       // For ipc, the file descriptor of the lock that keeps others off its path.
} lz_bound;

/// Why the text cannot be an endpoint, or NULL if it can.
const char *lz_endpoint_problem(const char *endpoint);

/// Whether only this machine can reach it.
bool lz_endpoint_is_local(const char *endpoint);

/// Makes a socket with no linger. Set further options before binding or connecting it.
void *lz_socket_open(void *context, int type);
void lz_socket_set(void *socket, int option, int value);

/// Takes the socket, and closes it on failure. `purpose` completes "cannot listen for ...".
bool lz_bind(lz_bound *bound, void *socket, const char *endpoint, const char *purpose,
             lz_diags *diags);

/// Closes the socket, if there is one, and removes the files of an ipc endpoint.
void lz_unbind(lz_bound *bound);

bool lz_connect(void *socket, const char *endpoint, lz_diags *diags);
