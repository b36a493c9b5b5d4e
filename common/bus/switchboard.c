#include "bus/switchboard.h"

#include "bus/clock.h"
#include "bus/parcel.h"

enum {
    FRAME_MAX_BYTES = 1 << 30,
    GOODBYES_MS = 1000,
};

static bool send_frame(lz_carrier *carrier, const lz_text *address, const lz_bus_frame *frame)
{
    void *socket = ((lz_switchboard *)carrier)->bound.socket;
    return lz_send(socket, address->items, address->count, ZMQ_SNDMORE | ZMQ_DONTWAIT) &&
           lz_send_frame(socket, frame);
}

// Whatever is not a worker's frame is dropped.
static bool receive_frame(lz_carrier *carrier, lz_text *address, lz_bus_frame *frame)
{
    lz_switchboard *self = (lz_switchboard *)carrier;
    bool found = false;
    for (lz_parcel parcel; !found && lz_parcel_receive(&parcel, self->bound.socket, ZMQ_DONTWAIT);
         lz_parcel_close(&parcel)) {
        found = parcel.count == 2 && lz_guard_admits(self->guard, &self->bound, &parcel, NULL) &&
                lz_frame_unpack(lz_parcel_bytes(&parcel, 1), lz_parcel_size(&parcel, 1), frame);
        address->count = 0;
        lz_text_add_bytes(address, lz_parcel_bytes(&parcel, 0), lz_parcel_size(&parcel, 0));
    }
    return found;
}

static void wait_for_frame(lz_carrier *carrier, int milliseconds)
{
    zmq_pollitem_t item = {((lz_switchboard *)carrier)->bound.socket, 0, ZMQ_POLLIN};
    zmq_poll(&item, 1, milliseconds);
}

static int64_t now_ms(lz_carrier *carrier)
{
    (void)carrier;
    return lz_clock_ms();
}

bool lz_switchboard_open(lz_switchboard *self, void *context, const char *endpoint, lz_guard *guard,
                         lz_diags *diags)
{
    *self = (lz_switchboard){{send_frame, receive_frame, wait_for_frame, now_ms}, guard};
    void *socket = lz_socket_open(context, ZMQ_ROUTER);
    lz_socket_set(socket, ZMQ_ROUTER_MANDATORY, 1);
    lz_socket_set(socket, ZMQ_SNDHWM, 0); // Pings pile up while a worker is busy with a long job.
    lz_socket_set(socket, ZMQ_LINGER, GOODBYES_MS);
    zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &(int64_t){FRAME_MAX_BYTES}, sizeof(int64_t));
    return lz_guard_bind(guard, LZ_GATE_WORKERS, "", &self->bound, socket, endpoint, diags);
}

void lz_switchboard_close(lz_switchboard *self)
{
    lz_unbind(&self->bound);
}
