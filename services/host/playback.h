// A run played again in the caller's thread, which can be brought to any tick of its recording.
#pragma once

#include "host/play.h"

/// Follows a playback as it goes. Any function may be NULL.
typedef struct lz_onlooker {
    void *context;
    /// May change the letters that the actor is about to read. Returns false to stop the playback.
    bool (*before_step)(void *context, lz_job *job);
    void (*after_step)(void *context, lz_job *job);
    lz_event_handler *on_event;
} lz_onlooker;

typedef struct lz_playback {
    lz_transport transport;
    lz_play *play;   // A seek may replace its content and the stage, so keep no pointer into them.
    lz_stage *stage; // NULL until the first seek.
    uint32_t scenario; // Or LZ_NONE.
    lz_ensemble ensemble;
    lz_onlooker onlooker;
    char *path;      // NULL if it has no recording.
    bool keeps_take; // Whether seeks stay in the take that it is at.
    bool departs;    // Whether it has been changed, and so cannot come out as recorded.
} lz_playback;

/// Opens a recording, which a run may still be writing. With LZ_NONE for `take`, each seek goes to
/// the last take that has its tick. Returns NULL after reporting.
lz_playback *lz_playback_open(const char *path, uint32_t take, lz_diags *diags);

/// Plays a scenario with no recording. It borrows the play.
lz_playback *lz_playback_rehearse(lz_play *play, uint32_t scenario);

/// Does nothing if `*playback` is NULL.
void lz_playback_close(lz_playback **playback);

/// How many ticks the take that it is at holds.
uint32_t lz_playback_length(lz_playback *playback);

/// Turns to the take in which `ticks` had run, without playing any of it. A seek does so too.
bool lz_playback_turn_to(lz_playback *playback, uint32_t ticks, lz_diags *diags);

/// Brings the stage to where `ticks` have run, forwards or back. It plays at least the last `lead`
/// of them, where there are so many. Past the end of the recording it goes on with no inputs.
/// Returns false if the onlooker stops it, or after reporting a tick that comes out differently.
bool lz_playback_seek(lz_playback *playback, uint32_t ticks, uint32_t lead, lz_diags *diags);

/// After a seek, answers a client's request as the run would have then. It refuses those that
/// would change the run, or that are about its processes. The caller owns the reply.
json_t *lz_playback_answer(lz_playback *playback, const json_t *request);
