// Plays a story as a game would: by requests to the desk, with no sockets. A twin run gets the same
// requests and moves to new actors through a snapshot before every step, and must always agree.
#pragma once

#include "host/config.h"
#include "stage/requests.h"
#include "support/support.h"

typedef struct lz_driver_run {
    lz_ensemble ensemble;
    lz_stage *stage;
} lz_driver_run;

typedef struct lz_driver {
    lz_play play;
    lz_driver_run runs[2];
    json_t *reply; // The latest.
    lz_text said;  // The same as JSON without its quotes: {ok:true,...}
    lz_text trace; // Every event so far in that form, a line each.
    lz_text narration;
} lz_driver;

/// Unless `abl` is NULL, it is the story's behaviour file.
lz_driver *lz_driver_open(const char *story, const char *abl);

/// A shipped cluster file, such as "inn.yaml". Unless `more` is NULL, it is added to the story.
lz_driver *lz_driver_open_shipped(const char *name, const char *more, uint32_t crowd_size);

/// Checks that both runs end with one hash.
void lz_driver_close(lz_driver *game);

/// Takes ownership of the request, and returns the reply, which is valid until the next.
const json_t *lz_driver_send(lz_driver *game, json_t *request);

/// The request is JSON with ' for ". These return the reply's text, valid until the next request.
const char *lz_driver_ask(lz_driver *game, const char *format, ...) LZ_PRINTF(2, 3);

/// Sends a step of so many ticks. `inputs` is the inside of the list, and all must be taken.
const char *lz_driver_step(lz_driver *game, uint32_t ticks, const char *inputs, ...)
    LZ_PRINTF(3, 4);

/// Goes on from a save, and returns the text of the report.
const char *lz_driver_load(lz_driver *game, const lz_text *save);

/// Steps until there is a new event that contains `part`, and fails after a minute of story time.
void lz_driver_await(lz_driver *game, const char *part);

/// The id of the one act of that name in the latest step's reply.
int lz_driver_act(const lz_driver *game, const char *name);

/// The events so far.
const char *lz_driver_trace(lz_driver *game);
