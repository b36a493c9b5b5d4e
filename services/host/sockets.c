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
        lz_text_printf(endpoint, "%.*s:*", (int)(strrchr(door, ':') - door), door);
    } else {
        return lz_private_endpoint(&self->folder, port == LZ_PORT_BUS ? "bus" : "feed", endpoint,
                                   self->diags);
    }
    return true;
}

bool lz_session_open_sockets(lz_session *self)
{
    lz_text endpoint = {0};
    if (self->options->has_door || !self->options->embedded) {
        self->context = zmq_ctx_new();
    }
    if (self->options->has_door && choose_endpoint(self, LZ_PORT_LISTEN, &endpoint)) {
        self->door = lz_door_create(self->context, lz_text_string(&endpoint), self->diags);
    }
    if (self->door != NULL && choose_endpoint(self, LZ_PORT_FEED, &endpoint)) {
        self->feed = lz_feed_create(self->context, lz_text_string(&endpoint), self->diags);
    }
    if (self->diags->errors == 0 && !self->options->embedded &&
        choose_endpoint(self, LZ_PORT_BUS, &endpoint)) {
        lz_play_send(self->play, &self->welcome);
        lz_dispatcher_setup setup = {lz_text_string(&endpoint), self->config->workers,
                                     &self->welcome, self->stop_signal};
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
    if (self->context != NULL) {
        zmq_ctx_term(self->context);
    }
    if (self->folder.count > 0) {
        rmdir(lz_text_string(&self->folder));
    }
    LZ_FREE(&self->folder);
}
