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

bool lz_send(void *socket, const void *bytes, size_t length, int flags)
{
    while (zmq_send(socket, length > 0 ? bytes : "", length, flags) < 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool lz_send_frame(void *socket, lz_frame_kind kind, const lz_words *column)
{
    lz_text bytes = {0};
    lz_frame_pack(kind, column != NULL ? column : &(lz_words){0}, &bytes);
    bool sent = lz_send(socket, bytes.items, bytes.count, 0);
    LZ_FREE(&bytes);
    return sent;
}
