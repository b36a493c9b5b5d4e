// The sockets that the stage binds: the door, the feed and the workers' bus.
#include "host/private_folder.h"
#include "host/session.h"

#include <string.h>
#include <unistd.h>

#include <sodium.h>
#include <zmq.h>

// Unless the config says, the feed goes beside the door, and workers use a private socket.
static bool choose_endpoint(lz_session *self, lz_port port, lz_text *endpoint, lz_diags *diags)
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
                                   diags);
    }
    return true;
}

static void open_door(lz_session *self, const char *endpoint, lz_diags *diags)
{
    lz_door_setup setup = {endpoint, self->guard, self->config->request_rates};
    self->door = lz_door_create(self->context, &setup, diags);
}

// Players have keys, so they come only by tcp.
static void open_feed(lz_session *self, const char *endpoint, lz_diags *diags)
{
    const char *door = lz_door_socket(self->door)->endpoint;
    lz_text beside = {0};
    lz_feed_setup setup = {endpoint, self->guard, self->config->endpoints[LZ_PORT_PLAYER_FEEDS]};
    if (setup.players == NULL && !lz_endpoint_is_ipc(door)) {
        lz_endpoint_with_port(&beside, door, 0);
        setup.players = lz_text_string(&beside);
    }
    self->feed = lz_feed_create(self->context, &setup, diags);
    LZ_FREE(&beside);
}

static void open_bus(lz_session *self, const char *endpoint, lz_diags *diags)
{
    if (lz_switchboard_open(&self->switchboard, self->context, endpoint, self->guard, diags)) {
        lz_session_open_bus(self, &self->switchboard.carrier, randombytes_random());
    }
}

static const struct {
    const char *note;
    void (*open)(lz_session *self, const char *endpoint, lz_diags *diags);
} ports[LZ_PORTS] = {
    [LZ_PORT_LISTEN] = {"listen", open_door},
    [LZ_PORT_FEED] = {"feed", open_feed},
    [LZ_PORT_BUS] = {"bus", open_bus},
};

// Where the choice is free, a stage that carries on takes what the last one had, if it can. Only
// the port or the private folder comes from the recording, never the address.
static bool reopen_port(lz_session *self, lz_port port)
{
    lz_text earlier = {0};
    lz_text endpoint = {0};
    lz_text again = {0};
    lz_diags unheard = {0};
    if (self->play->recording != NULL) {
        lz_recording_note(self->play->recording, ports[port].note, &earlier);
    }
    const char *last = lz_text_string(&earlier);
    bool reclaimed = self->config->endpoints[port] == NULL && self->folder.count == 0 &&
                     lz_reclaim_private_folder(&self->folder, last);
    if (lz_endpoint_problem(last) == NULL && choose_endpoint(self, port, &endpoint, &unheard)) {
        const char *wanted = lz_text_string(&endpoint);
        if (!lz_endpoint_is_ipc(wanted) && !lz_endpoint_is_ipc(last) &&
            lz_endpoint_port(wanted) == 0) {
            lz_endpoint_with_port(&again, wanted, lz_endpoint_port(last));
        }
        ports[port].open(self, again.count > 0 ? lz_text_string(&again) : wanted, &unheard);
    }
    bool opened = endpoint.count > 0 && unheard.errors == 0;
    if (reclaimed && !opened) {
        self->folder.count = 0; // Another run is using it.
    }
    lz_diags_free(&unheard);
    LZ_FREE(&earlier);
    LZ_FREE(&endpoint);
    LZ_FREE(&again);
    return opened;
}

static void open_port(lz_session *self, lz_port port)
{
    lz_text endpoint = {0};
    if (self->diags->errors == 0 && !reopen_port(self, port) &&
        choose_endpoint(self, port, &endpoint, self->diags)) {
        ports[port].open(self, lz_text_string(&endpoint), self->diags);
    }
    LZ_FREE(&endpoint);
}

void lz_session_note_endpoints(lz_session *self)
{
    const char *endpoints[] = {
        [LZ_PORT_LISTEN] = self->door != NULL ? lz_door_socket(self->door)->endpoint : NULL,
        [LZ_PORT_FEED] = self->feed != NULL ? lz_feed_socket(self->feed)->endpoint : NULL,
        [LZ_PORT_BUS] = self->switchboard.bound.endpoint,
    };
    for (size_t port = 0; port < LZ_COUNT(endpoints); port++) {
        if (endpoints[port] != NULL) {
            lz_recording_set_note(self->play->recording, ports[port].note, endpoints[port]);
        }
    }
}

bool lz_session_open_sockets(lz_session *self)
{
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
    if (self->options->has_door) {
        open_port(self, LZ_PORT_LISTEN);
        open_port(self, LZ_PORT_FEED);
    }
    if (!self->options->embedded) {
        open_port(self, LZ_PORT_BUS);
    }
    return self->diags->errors == 0;
}

void lz_session_close_sockets(lz_session *self)
{
    lz_dispatcher_destroy(&self->dispatcher);
    lz_switchboard_close(&self->switchboard);
    lz_door_destroy(&self->door);
    lz_feed_destroy(&self->feed);
    lz_guard_destroy(&self->guard);
    if (self->context != NULL) {
        lz_context_close(self->context);
    }
    if (self->folder.count > 0) {
        rmdir(lz_text_string(&self->folder));
    }
    LZ_FREE(&self->folder);
}
