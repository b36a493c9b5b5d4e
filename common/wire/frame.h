// What the stage and a worker say to each other. A frame is a msgpack array of its kind and one
// `bin` column of words, which carries a whole batch.
#pragma once

#include "base/text.h"
#include "base/words.h"
#include "wire/tally.h"

typedef enum lz_frame_kind {
    LZ_FRAME_HELLO,   // Worker: its version as a string, then an lz_hello.
    LZ_FRAME_WELCOME, // Stage: an lz_welcome, then each file's name and text.
    LZ_FRAME_READY,   // Worker: it has compiled the story.
    LZ_FRAME_JOBS,    // Stage: for each job, an lz_job_header and the input as ids.
    LZ_FRAME_RESULTS, // Worker: for each job, an lz_result_header and the output as ids.
    LZ_FRAME_PING,    // Stage: nothing. Sending it fails once the worker has gone.
    LZ_FRAME_BYE,     // Stage: why it refuses the worker, or "" at the end of the run.
    LZ_FRAME_KINDS,
} lz_frame_kind;

typedef struct lz_hello {
    uint32_t service;
    uint32_t pid;
    uint32_t errands; // 1 for a pool worker's second connection, which serves only clients.
} lz_hello;

typedef struct lz_welcome {
    uint32_t seed_low;
    uint32_t seed_high;
    uint32_t rate;
    uint32_t crowd_size;
    uint32_t files;
    uint32_t uncached;
} lz_welcome;

typedef struct lz_job_header {
    uint32_t kind;
    uint32_t actor;
    uint32_t tick;
    uint32_t character;
} lz_job_header;

typedef struct lz_result_header {
    uint32_t wake;
    uint32_t failed;
    lz_tally tally;
} lz_result_header;

/// Replaces the content of `bytes`.
void lz_frame_pack(lz_frame_kind kind, const lz_words *column, lz_text *bytes);

/// Replaces the content of `column`. Returns false if the bytes are not a frame.
bool lz_frame_unpack(const void *bytes, size_t length, lz_frame_kind *kind, lz_words *column);
