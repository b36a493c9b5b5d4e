// Runs a story from memory through every service, embedded.
#pragma once

#include "host/play.h"
#include "support/support.h"

/// What a run gave. It is valid until the next rehearsal.
typedef struct lz_rehearsed {
    const char *trace; // JSON Lines without their quotes: {tick:0,kind:action,...}
    const char *narration;
    bool passed;
    uint32_t letters[LZ_MAIL_KINDS]; // How many of each kind the actors received.
} lz_rehearsed;

/// Plays the story's first scenario with seed 1 at 10 ticks a second. Unless `abl` is NULL, it is
/// the story's behaviour file. Fails the test if the story has mistakes.
lz_rehearsed lz_try_rehearsal(const char *story, const char *abl);

/// Also fails the test, showing the narration, if the scenario does.
lz_rehearsed lz_rehearse(const char *story, const char *abl);

/// Like `lz_rehearse`, for a story that names "test.map".
lz_rehearsed lz_rehearse_on(const char *map, const char *story, const char *abl);

/// How often `part` occurs in `text`.
uint32_t lz_occurrences(const char *text, const char *part);
