// One ZeroMQ message with all its frames. Calls that a signal interrupts are tried again.
#pragma once

#include "wire/frame.h"

#include <zmq.h>

enum {
    LZ_PARCEL_FRAMES_MAX = 8
};

typedef struct lz_parcel {
    zmq_msg_t frames[LZ_PARCEL_FRAMES_MAX];
    uint32_t count;
    bool overflowed; // Whether further frames were dropped.
} lz_parcel;

/// Returns false if nothing is there with ZMQ_DONTWAIT, on a time-out, or once the context ends.
/// Otherwise close the parcel after use.
bool lz_parcel_receive(lz_parcel *parcel, void *socket, int flags);
void lz_parcel_close(lz_parcel *parcel);

static inline const char *lz_parcel_bytes(lz_parcel *parcel, uint32_t frame)
{
    return zmq_msg_data(&parcel->frames[frame]);
}

static inline size_t lz_parcel_size(const lz_parcel *parcel, uint32_t frame)
{
    return zmq_msg_size(&parcel->frames[frame]);
}

/// For a request at a ROUTER: appends the frames that must go before its reply, and returns the
/// index of its body.
uint32_t lz_parcel_envelope(lz_parcel *parcel, lz_words *envelope);

/// Sends a reply, unless that would have to wait.
void lz_send_enveloped(void *socket, const lz_words *envelope, const void *bytes, size_t length);

bool lz_send(void *socket, const void *bytes, size_t length, int flags);

/// Sends a frame of the worker protocol. It never waits.
bool lz_send_frame(void *socket, const lz_bus_frame *frame);
