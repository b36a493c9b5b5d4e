// What clients can ask of a running story. docs/protocol.md describes each request.
#pragma once

#include "stage/access.h"
#include "stage/backlog.h"
#include "stage/feed.h"
#include "stage/meter.h"
#include "stage/pace.h"

/// Adds what only the host knows to the reply to `status`.
typedef void lz_status_filler(void *context, json_t *reply);

typedef struct lz_desk {
    const lz_story *story;
    lz_stage *stage;
    lz_status_filler *fill_status;
    void *context;
    lz_recording *recording; // Or NULL.
    const lz_meter *meter;
    const lz_caller *caller;   // Who is asking, or NULL for the host itself.
    lz_feed *feed;             // Or NULL.
    const lz_backlog *backlog; // Or NULL.
    const lz_bundle *bundle;
    lz_pace *pace; // NULL in a replay.
    /// The host's answer to `save` and `load`. Either may replace the stage and the story, so a
    /// desk that is used after a request must be renewed. Both are NULL if there is no host.
    json_t *(*answer_saving)(void *context, const json_t *request);
    struct lz_desk (*renew)(void *context);
} lz_desk;

/// Returns the reply, which the caller owns. For a request that an actor has to answer, returns
/// NULL and says in `*errand` which. For a `step`, the errand's kind is LZ_JOB_STEP: run ticks
/// while `lz_stage_owes_tick`, and then take the reply from `lz_stage_end_step`.
json_t *lz_desk_answer(const lz_desk *desk, const json_t *request, lz_job_header *errand);

/// Puts a request in an errand's input, with what its actor needs to know of spawned characters.
void lz_desk_brief(const lz_desk *desk, const json_t *request, lz_job *errand);

/// Appends an actor's packed reply as the client is to get it, with the names of spawned
/// characters.
void lz_desk_relay(const lz_desk *desk, const char *reply, size_t length, lz_text *out);

/// Whether the request is of a type that changes the run.
bool lz_request_is_input(const json_t *request);

/// Reads a `do` request into a zeroed term. Returns the error reply, or NULL if a client may do it.
json_t *lz_request_read_act(const lz_desk *desk, const json_t *request, lz_term *action);
