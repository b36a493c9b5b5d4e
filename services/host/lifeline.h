// The pipe on which a stage tells its launcher what that needs to restart processes. Each line is a
// word and perhaps a value:
//
//   recording PATH   where a new stage can carry on from
//   bus ENDPOINT     where workers connect
//   tick N           the run has moved on, so deaths are counted afresh
//   frozen PID       a worker on this host has stopped answering
//   end STATUS       the run is over, so nothing is to be restarted
//
// An empty line is its pulse.
#pragma once

#include "bus/pulse.h"

#include <stdint.h>

/// A zeroed one says nothing.
typedef struct lz_lifeline {
    bool is_open;
    int descriptor;
    int64_t moved_at_ms;
    lz_pulse pulse;
} lz_lifeline;

/// Takes the descriptor, unless it is negative. The lifeline must then stay where it is.
void lz_lifeline_open(lz_lifeline *self, int descriptor);

void lz_lifeline_say(const lz_lifeline *self, const char *word, const char *value);

/// Call it as often as the run moves on. It speaks only now and then, or if it is `urgent`.
void lz_lifeline_moved(lz_lifeline *self, uint32_t tick, bool urgent);

void lz_lifeline_frozen(const lz_lifeline *self, const char *host, uint32_t pid);

/// Whether there was a launcher, and it has gone.
bool lz_lifeline_is_cut(const lz_lifeline *self);

void lz_lifeline_close(lz_lifeline *self);
