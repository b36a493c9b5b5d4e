// The cluster under test: a `lazzi run` started as a user would, and asked as a client would.
#pragma once

#include "bus/connection.h"

#include <jansson.h>
#include <sys/types.h>

typedef struct lz_cluster {
    pid_t pid;
    int log;         // Its standard error, which is passed on.
    int stop_signal; // A descriptor that becomes readable when the user interrupts.
    bool ended;
    bool interrupted;
    lz_text line;
    lz_text endpoint;
    lz_text recording; // Its path, or empty if there is none.
    void *context;
    void *socket;
} lz_cluster;

/// `words` follow `lazzi run`, and end with NULL. Returns once clients can connect, or false if the
/// cluster ends or the user interrupts first. Stop it either way.
bool lz_cluster_start(lz_cluster *cluster, const char *const *words, int stop_signal,
                      lz_diags *diags);

/// Sends the request, which it frees, and returns the reply. It waits however long a tick takes,
/// and returns NULL only if the cluster ends or the user interrupts.
json_t *lz_cluster_ask(lz_cluster *cluster, json_t *request);

/// Waits once, for a reply, the log or a signal. Returns whether the run goes on.
bool lz_cluster_watch(lz_cluster *cluster, long milliseconds);

/// Lets time pass, unless the cluster ends or the user interrupts.
void lz_cluster_wait(lz_cluster *cluster, int64_t milliseconds);

/// Returns once its processes have gone.
void lz_cluster_stop(lz_cluster *cluster);

/// Sends a request on a DEALER socket, or drops it if the socket's queue is full.
bool lz_request_send(void *socket, const json_t *request);
