#include "bus/link.h"

#include "bus/clock.h"
#include "bus/hand.h"
#include "bus/host_name.h"
#include "bus/parcel.h"
#include "bus/pulse.h"

#include <errno.h>

enum {
    RETRY_MS = 20,
    RETRY_MAX_MS = 250,
    // A cut cable closes nothing, and TCP left to itself goes on waiting for minutes.
    CONNECT_MS = 2000,
    UNACKNOWLEDGED_MS = 10000,
    DRAIN_MS = 20000,
};

typedef struct connection {
    const lz_link_setup *setup;
    void *socket;
    void *monitor; // Tells when the connection closes.
    // Guards the socket and the hand. The pulse gets it only while this thread is doing jobs.
    pthread_mutex_t turn;
    lz_hand hand;
    lz_bus_frame incoming;
    int64_t beat_at_ms;
    int64_t leave_by_ms;
} connection;

static void send_frame(void *context, const lz_bus_frame *frame)
{
    connection *self = context;
    lz_send_frame(self->socket, frame);
    self->beat_at_ms = lz_clock_ms() + LZ_PULSE_MS;
}

static const lz_production *study(void *context, lz_reader welcome)
{
    const lz_link_setup *setup = ((connection *)context)->setup;
    return setup->study(setup->context, welcome);
}

static void set_busy(void *context, bool is_busy)
{
    connection *self = context;
    if (is_busy) {
        pthread_mutex_unlock(&self->turn);
    } else {
        pthread_mutex_lock(&self->turn);
    }
}

static void beat_if_busy(void *context)
{
    connection *self = context;
    if (pthread_mutex_trylock(&self->turn) == 0) {
        lz_hand_beat(&self->hand);
        pthread_mutex_unlock(&self->turn);
    }
}

static bool open_socket(connection *self, lz_diags *diags)
{
    const lz_link_setup *setup = self->setup;
    self->socket = lz_socket_open(setup->sockets, ZMQ_DEALER);
    lz_socket_set(self->socket, ZMQ_RECONNECT_IVL, RETRY_MS);
    lz_socket_set(self->socket, ZMQ_RECONNECT_IVL_MAX, RETRY_MAX_MS);
    lz_socket_set(self->socket, ZMQ_CONNECT_TIMEOUT, CONNECT_MS);
    lz_socket_set(self->socket, ZMQ_TCP_MAXRT, UNACKNOWLEDGED_MS);
    self->monitor =
        lz_socket_watch(setup->sockets, self->socket, ZMQ_EVENT_DISCONNECTED | LZ_REFUSAL_EVENTS);
    return lz_socket_exists(self->monitor, diags) &&
           lz_connect_as(self->socket, setup->endpoint, setup->key, diags);
}

static bool take_frame(connection *self, lz_diags *diags)
{
    lz_parcel parcel;
    if (!lz_parcel_receive(&parcel, self->socket, ZMQ_DONTWAIT)) {
        return true;
    }
    bool is_frame =
        lz_frame_unpack(lz_parcel_bytes(&parcel, 0), lz_parcel_size(&parcel, 0), &self->incoming);
    lz_parcel_close(&parcel);
    if (!is_frame) {
        lz_diags_error(
            diags, (lz_span){0},
            "what answered the %s worker is not a stage's bus endpoint; clients have another",
            lz_service_name(self->setup->hello.service));
    }
    return is_frame && lz_hand_take(&self->hand, &self->incoming, diags);
}

// Returns false after reporting if the stage has refused the worker's key.
static bool on_disconnection(connection *self, lz_diags *diags)
{
    const char *refusal = lz_refusals_take(self->monitor, self->setup->key);
    if (refusal != NULL) {
        lz_diags_error(diags, (lz_span){0}, "the %s worker cannot join: %s",
                       lz_service_name(self->setup->hello.service), refusal);
        return false;
    }
    if (self->hand.is_welcome) {
        lz_log_write(self->setup->log, LZ_LOG_WARNING,
                     "The %s worker has lost the stage, and is waiting for one at %s",
                     lz_service_name(self->setup->hello.service), self->setup->endpoint);
        lz_hand_rejoin(&self->hand);
    }
    return true;
}

// Returns false once the worker should end.
static bool take_turn(connection *self, lz_diags *diags)
{
    zmq_pollitem_t items[] = {{self->socket, 0, ZMQ_POLLIN},
                              {self->monitor, 0, ZMQ_POLLIN},
                              {NULL, self->setup->quit_signal, ZMQ_POLLIN},
                              {NULL, self->setup->stop_signal, ZMQ_POLLIN}};
    if (lz_clock_ms() >= self->beat_at_ms) {
        lz_hand_beat(&self->hand);
    }
    int64_t wait_ms = self->beat_at_ms - lz_clock_ms();
    if (zmq_poll(items, self->hand.is_leaving ? 3 : 4, wait_ms > 0 ? wait_ms : 0) < 0) {
        return errno == EINTR;
    }
    if (items[2].revents != 0) {
        return false;
    }
    if (items[3].revents != 0) {
        self->hand.is_leaving = true;
        self->leave_by_ms = lz_clock_ms() + DRAIN_MS;
        lz_hand_beat(&self->hand);
    }
    if (items[0].revents != 0) {
        return take_frame(self, diags);
    }
    if (items[1].revents != 0 && !on_disconnection(self, diags)) {
        return false;
    }
    return !self->hand.is_leaving || (self->hand.is_welcome && lz_clock_ms() < self->leave_by_ms);
}

void lz_link_run(const lz_link_setup *setup, lz_diags *diags)
{
    connection self = {setup, .turn = PTHREAD_MUTEX_INITIALIZER};
    char host[LZ_HOST_NAME_BYTES];
    self.hand.setup = (lz_hand_setup){setup->hello, lz_host_name(host), send_frame, study,
                                      set_busy,     lz_clock_us,        &self};
    pthread_mutex_lock(&self.turn);
    lz_pulse pulse;
    if (!lz_pulse_start(&pulse, beat_if_busy, &self)) {
        lz_diags_error(diags, (lz_span){0}, "the %s worker cannot start a thread",
                       lz_service_name(setup->hello.service));
    }
    bool goes_on = open_socket(&self, diags) && diags->errors == 0;
    while (goes_on) {
        goes_on = take_turn(&self, diags);
    }
    lz_pulse_stop(&pulse);
    pthread_mutex_unlock(&self.turn);
    lz_hand_free(&self.hand);
    lz_socket_unwatch(self.monitor, self.socket);
    zmq_close(self.socket);
    LZ_FREE(&self.incoming.body);
}
