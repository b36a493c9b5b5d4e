// What takes the stage's frames to its workers and back. It may lose, repeat or delay them. The
// dispatcher also reads the time from it, so that a simulation can stand in for both.
#pragma once

#include "wire/frame.h"

typedef struct lz_carrier lz_carrier;

struct lz_carrier {
    /// Returns false if nobody is at that address any more. It never waits.
    bool (*send)(lz_carrier *carrier, const lz_text *address, const lz_bus_frame *frame);
    /// Replaces the address and the frame with the next that has come, if one has.
    bool (*receive)(lz_carrier *carrier, lz_text *address, lz_bus_frame *frame);
    /// Returns when a frame may have come, or the time is up.
    void (*wait)(lz_carrier *carrier, int milliseconds);
    int64_t (*now_ms)(lz_carrier *carrier);
};
