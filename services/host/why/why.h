// Answers `why`, `why_not` and `mind`, which take several services at once. docs/explaining.md
// describes the requests. The caller owns each reply.
#pragma once

#include "host/play.h"

#include <stdatomic.h>

/// A recording to answer from.
typedef struct lz_why_source {
    const char *path;
    uint32_t take;               // Or LZ_NONE for the last that has the tick.
    uint32_t ticks;              // How many have run, or LZ_NONE for as many as it holds.
    const atomic_bool *given_up; // Optional. Once it is set, the replay stops with an error.
} lz_why_source;

/// Whether it is a `why` or a `why_not`.
bool lz_why_is_asked(const json_t *request);

/// Replays up to the request's tick, watching its character, and answers there.
json_t *lz_why_recorded(const lz_why_source *source, const json_t *request);

/// A production's `answer`. With no replay, `why` knows only how things stand.
json_t *lz_why_present(lz_ensemble *ensemble, const lz_job_header *header, const json_t *request);

/// Plays a scenario again, and appends why the expectation was not met that failed at `tick` with
/// the text `failure` in its event.
void lz_why_scenario_failed(lz_play *play, uint32_t scenario, uint32_t tick, const char *failure,
                            lz_text *out, int margin);

/// Appends a reply as lines for people, each after `margin` spaces.
void lz_why_write(lz_text *out, const json_t *reply, int margin);
