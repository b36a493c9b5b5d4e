// The sockets that the stage binds: the door, the feed and the workers' bus.
#include "host/private_folder.h"
#include "host/session.h"

#include <string.h>
#include <unistd.h>

#include <zmq.h>

// Unless the config says, the feed goes beside the door, and workers use a private socket.
static bool choose_endpoint(lz_session *self, lz_port port, lz_text *endpoint)
{
    const char *door =
        self->door != NULL ? lz_door_socket(self->door)->endpoint : "tcp://127.0.0.1:";
    endpoint->count = 0;
    if (self->config->endpoints[port] != NULL) {
        lz_text_add(endpoint, self->config->endpoints[port]);
    } else if (port != LZ_PORT_BUS && strncmp(door, "tcp", 3) == 0) {
        lz_endpoint_with_port(endpoint, door, 0);
    } else {
        return lz_private_endpoint(&self->folder, port == LZ_PORT_BUS ? "bus" : "feed", endpoint,
                                   self->diags);
    }
    return true;
}

// Players have keys, so they come only by tcp.
static void open_feed(lz_session *self, const char *endpoint)
{
    const char *door = lz_door_socket(self->door)->endpoint;
    lz_text beside = {0};
    lz_feed_setup setup = {endpoint, self->guard, self->config->endpoints[LZ_PORT_PLAYER_FEEDS]};
    if (setup.players == NULL && !lz_endpoint_is_ipc(door)) {
        lz_endpoint_with_port(&beside, door, 0);
        setup.players = lz_text_string(&beside);
    }
    self->feed = lz_feed_create(self->context, &setup, self->diags);
    LZ_FREE(&beside);
}

bool lz_session_open_sockets(lz_session *self)
{
    lz_text endpoint = {0};
    if (self->options->has_door || !self->options->embedded) {
        self->context = zmq_ctx_new();
    }
    if (self->context != NULL && self->config->key != NULL) {
        lz_guard_setup setup = {self->config->key, self->config->allow, lz_log_make("stage")};
        self->guard = lz_guard_create(self->context, &setup, self->diags);
        if (self->guard == NULL) {
            return false;
        }
    }
    if (self->options->has_door && choose_endpoint(self, LZ_PORT_LISTEN, &endpoint)) {
        lz_door_setup setup = {lz_text_string(&endpoint), self->guard, self->config->request_rates};
        self->door = lz_door_create(self->context, &setup, self->diags);
    }
    if (self->door != NULL && choose_endpoint(self, LZ_PORT_FEED, &endpoint)) {
        open_feed(self, lz_text_string(&endpoint));
    }
    if (self->diags->errors == 0 && !self->options->embedded &&
        choose_endpoint(self, LZ_PORT_BUS, &endpoint)) {
        lz_play_send(self->play, &self->welcome);
        lz_dispatcher_setup setup = {lz_text_string(&endpoint), self->config->workers,
                                     &self->welcome, self->stop_signal, .guard = self->guard};
        self->dispatcher = lz_dispatcher_create(self->context, &setup, self->diags);
    }
    LZ_FREE(&endpoint);
    return self->diags->errors == 0;
}

void lz_session_close_sockets(lz_session *self)
{
    lz_dispatcher_destroy(&self->dispatcher);
    lz_door_destroy(&self->door);
    lz_feed_destroy(&self->feed);
    lz_guard_destroy(&self->guard);
    if (self->context != NULL) {
        zmq_ctx_term(self->context);
    }
    if (self->folder.count > 0) {
        rmdir(lz_text_string(&self->folder));
    }
    LZ_FREE(&self->folder);
}
