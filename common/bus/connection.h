// A client's line to a cluster, for the commands that wait for each reply.
#pragma once

#include "bus/key.h"

#include <jansson.h>

typedef struct lz_connection {
    void *context;
    void *socket;
    void *refusals;
    char *endpoint;
    lz_key key;
    uint32_t
        asked; // Each request carries its number, so a late reply is never taken for another's.

    /// Optional, and set after opening. Asked now and then during a wait, which ends if it is
    /// false.
    bool (*still_wanted)(void *asker);
    void *asker;
} lz_connection;

/// Returns at once, and connects when the cluster is there. Close it even if this fails.
bool lz_connection_open(lz_connection *self, const char *endpoint, const lz_key *key,
                        lz_diags *diags);

/// Frees the request and returns the reply, or NULL after reporting that none came. If the reply
/// is no longer wanted, it reports nothing.
json_t *lz_connection_ask(lz_connection *self, json_t *request, int timeout_ms, lz_diags *diags);

/// Returns a SUB socket with no topics, for the feed that a reply to `status` names, or NULL after
/// reporting. Close it before the connection.
void *lz_connection_follow(const lz_connection *self, const json_t *status, lz_diags *diags);

void lz_connection_close(lz_connection *self);

/// The last frame of the next message, or NULL if none is waiting. JSON null stands for a frame
/// that cannot be read.
json_t *lz_message_take(void *socket);
