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
lz_request_handler lz_on_do, lz_on_autoplay, lz_on_choose;
