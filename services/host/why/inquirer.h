// Answers `why` for a live run. It replays the run's recording in a thread of its own, so that
// neither the tick nor the workers wait for it.
#pragma once

#include "host/play.h"

typedef struct lz_inquirer lz_inquirer;

/// Returns the transport for the door's errands, which passes all others on to `inner`. It also
/// marks the errands that have been answered as done, so call it each time that the door is served.
/// It makes `*inquirer` if that is NULL. `recording` may be NULL.
lz_transport *lz_inquirer_serve(lz_inquirer **inquirer, lz_transport *inner,
                                lz_recording *recording);

/// Gives up the questions that are open. Call it before the recording or the door is closed. Does
/// nothing if `*inquirer` is NULL.
void lz_inquirer_destroy(lz_inquirer **inquirer);
