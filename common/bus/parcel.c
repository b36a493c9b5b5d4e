#include "bus/parcel.h"

#include <errno.h>

static bool receive(zmq_msg_t *frame, void *socket, int flags)
{
    zmq_msg_init(frame);
    while (zmq_msg_recv(frame, socket, flags) < 0) {
        if (errno != EINTR) {
            zmq_msg_close(frame);
            return false;
        }
    }
    return true;
}

bool lz_parcel_receive(lz_parcel *parcel, void *socket, int flags)
{
    parcel->count = 0;
    parcel->overflowed = false;
    for (bool more = true; more;) {
        zmq_msg_t spare;
        zmq_msg_t *frame =
            parcel->count < LZ_PARCEL_FRAMES_MAX ? &parcel->frames[parcel->count] : &spare;
        if (!receive(frame, socket, flags)) {
            lz_parcel_close(parcel);
            return false;
        }
        more = zmq_msg_more(frame) != 0;
        if (frame == &spare) {
            parcel->overflowed = true;
            zmq_msg_close(frame);
        } else {
            parcel->count++;
        }
    }
    return true;
}

void lz_parcel_close(lz_parcel *parcel)
{
    while (parcel->count > 0) {
        zmq_msg_close(&parcel->frames[--parcel->count]);
    }
}

// REQ puts an empty frame before the body, and DEALER may or may not.
uint32_t lz_parcel_envelope(lz_parcel *parcel, lz_words *envelope)
{
    uint32_t body = 1;
    for (uint32_t i = 1; body == 1 && i + 1 < parcel->count; i++) {
        body = lz_parcel_size(parcel, i) == 0 ? i + 1 : body;
    }
    for (uint32_t i = 0; i < body; i++) {
        lz_words_put_bytes(envelope, lz_parcel_bytes(parcel, i), lz_parcel_size(parcel, i));
    }
    return body;
}

void lz_send_enveloped(void *socket, const lz_words *envelope, const void *bytes, size_t length)
{
    for (lz_reader frames = lz_reader_over(envelope->items, envelope->count); frames.left > 0;) {
        size_t size = 0;
        const char *frame = lz_read_bytes(&frames, &size);
        lz_send(socket, frame, size, ZMQ_SNDMORE | ZMQ_DONTWAIT);
    }
    lz_send(socket, bytes, length, ZMQ_DONTWAIT);
}

bool lz_send(void *socket, const void *bytes, size_t length, int flags)
{
    while (zmq_send(socket, length > 0 ? bytes : "", length, flags) < 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool lz_send_frame(void *socket, const lz_bus_frame *frame)
{
    lz_text bytes = {0};
    lz_frame_pack(frame, &bytes);
    bool sent = lz_send(socket, bytes.items, bytes.count, ZMQ_DONTWAIT);
    LZ_FREE(&bytes);
    return sent;
}
