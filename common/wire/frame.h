// What the stage and a worker say to each other. A frame is a msgpack array of its kind, the three
// numbers of its stamp, and one `bin` column of words, which carries a whole batch.
#pragma once

#include "base/text.h"
#include "base/words.h"
#include "wire/tally.h"

// So that any two builds can tell that they differ, the first two kinds never change, and nor does
// the first string of their bodies.
typedef enum lz_frame_kind {
    LZ_FRAME_HELLO,   // Worker: its build and its host as strings, then an lz_hello.
    LZ_FRAME_BYE,     // Stage: why it refuses the worker, or "" if it needs it no longer.
    LZ_FRAME_WELCOME, // Stage: an epoch begins. For a new story, an lz_welcome and then the files.
    LZ_FRAME_READY,   // Worker: it has dropped its actors and compiled the story.
    LZ_FRAME_JOBS,    // Stage: for each job, an lz_job_header and the input as ids.
    LZ_FRAME_RESULTS, // Worker: for each job, microseconds spent, an lz_result_header, output ids.
    LZ_FRAME_PING,    // Stage: nothing. Sending it fails once the worker has gone.
    LZ_FRAME_PULSE,   // Worker: one word, which is 1 if it asks to leave.
    LZ_FRAME_REJOIN,  // Stage: nothing. It no longer knows the visit in the stamp.
    LZ_FRAME_KINDS,
} lz_frame_kind;

/// Names a worker's visit, and a frame's place in it. A visit ends at the first frame that is lost,
/// and what is left of it is then ignored.
typedef struct lz_stamp {
    uint32_t attempt; // The worker counts its visits.
    uint32_t ticket;  // The stage names each visit that it admits.
    uint32_t count;   // How many counted frames the sender has sent in it, this one included.
} lz_stamp;

typedef struct lz_bus_frame {
    lz_frame_kind kind;
    lz_stamp stamp;
    lz_words body;
} lz_bus_frame;

typedef enum lz_arrival {
    LZ_IN_ORDER,
    LZ_REPEATED,
    LZ_AFTER_A_GAP,
} lz_arrival;

typedef struct lz_hello {
    uint32_t service;
    uint32_t pid;
    uint32_t errands;    // 1 for a pool worker's second connection, which serves only clients.
    uint32_t process[2]; // Random, as a process id may be used on other hosts too.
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

/// Whether frames of this kind must each arrive once and in order.
bool lz_frame_is_counted(lz_frame_kind kind);

/// Where the frame stands after `received` counted frames of its visit.
lz_arrival lz_frame_arrival(const lz_bus_frame *frame, uint32_t received);

/// Replaces the content of `bytes`.
void lz_frame_pack(const lz_bus_frame *frame, lz_text *bytes);

/// Replaces the content of `frame`. Returns false if the bytes are not a frame.
bool lz_frame_unpack(const void *bytes, size_t length, lz_bus_frame *frame);
