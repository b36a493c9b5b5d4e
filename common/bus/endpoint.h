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

bool lz_endpoint_is_ipc(const char *endpoint);

/// These two are for tcp. The port 0 stands for `*`.
uint16_t lz_endpoint_port(const char *endpoint);
void lz_endpoint_with_port(lz_text *out, const char *endpoint, uint32_t port);

/// Appends where to connect to an endpoint that a stage has named. If it is bound to every address,
/// that is at the host of `reached`, which the caller used for the same stage.
void lz_endpoint_reached_by(lz_text *out, const char *bound, const char *reached);

/// Makes a socket with no linger. Set further options before binding or connecting it. It is NULL
/// if the process is out of descriptors, which binding and connecting report.
void *lz_socket_open(void *context, int type);
void lz_socket_set(void *socket, int option, int value);
bool lz_socket_exists(const void *socket, lz_diags *diags);

/// Returns a socket that gets those of the socket's ZMQ_EVENT_ events, or NULL as above. Call it
/// before connecting, and end the watch before closing the socket.
void *lz_socket_watch(void *context, void *socket, int events);
void lz_socket_unwatch(void *watch, void *socket);

/// Ends a context whose sockets are closed, even if a signal comes meanwhile.
void lz_context_close(void *context);

/// Takes the socket, and closes it on failure. `purpose` completes "cannot listen for ...".
bool lz_bind(lz_bound *bound, void *socket, const char *endpoint, const char *purpose,
             lz_diags *diags);

/// Closes the socket, if there is one, and removes the files of an ipc endpoint.
void lz_unbind(lz_bound *bound);

bool lz_connect(void *socket, const char *endpoint, lz_diags *diags);
