// The requests that the stage answers itself. Each returns the reply, which the caller owns. One
// that changes the run changes nothing unless its reply is `ok`.
#pragma once

#include "stage/requests/reading.h"

enum {
    LZ_PROTOCOL_VERSION = 1
};

typedef json_t *lz_request_handler(const lz_desk *desk, const json_t *request);

// status.c
lz_request_handler lz_on_status, lz_on_statistics, lz_on_since;

// decider.c
lz_request_handler lz_on_decider, lz_on_decide;

// story.c
lz_request_handler lz_on_story, lz_on_find, lz_on_files;

// player.c
lz_request_handler lz_on_do, lz_on_autoplay, lz_on_choose, lz_on_turns;

// pace.c
lz_request_handler lz_on_pause, lz_on_resume, lz_on_speed;

// steps.c
lz_request_handler lz_on_hello, lz_on_step, lz_on_result, lz_on_objectives;
/// The rest of a `do` that has a `status`.
json_t *lz_report_deed(const lz_desk *desk, const json_t *request, const lz_term *action);

// cast.c
lz_request_handler lz_on_spawn, lz_on_remove, lz_on_detail, lz_on_take, lz_on_release,
    lz_on_characters;

// facts.c
lz_request_handler lz_on_facts, lz_on_believe, lz_on_perceive;

// aims.c
lz_request_handler lz_on_pursue, lz_on_persona;

// requests.c
/// Answers one of a step's inputs, which is recorded only as a part of the step.
lz_request_handler lz_on_input;
