// How the stage has actors do things, wherever they are.
#pragma once

#include "wire/frame.h"

typedef enum lz_job_kind {
    LZ_JOB_STEP,     // Letters in, letters out.
    LZ_JOB_SNAPSHOT, // The snapshot comes out.
    LZ_JOB_RESTORE,  // A snapshot goes in.
    LZ_JOB_ANSWER,   // A client's request in and the reply out, each as msgpack bytes.
    LZ_JOB_DISMISS,  // The actor has moved to another worker.
    LZ_JOB_KINDS,
} lz_job_kind;

typedef struct lz_job {
    lz_job_header header;
    lz_words input;
    lz_words output;
    lz_result_header result;
    bool done;
    uint32_t deaths; // How many workers have died with it in hand.
} lz_job;

typedef struct lz_transport lz_transport;

struct lz_transport {
    /// The job must stay where it is until it is done, its epoch ends or the transport is
    /// destroyed.
    void (*submit)(lz_transport *transport, lz_job *job);
    /// Returns once the job is done, or with false if it never will be.
    bool (*await)(lz_transport *transport, lz_job *job);
};

static inline void lz_job_free(lz_job *job)
{
    LZ_FREE(&job->input);
    LZ_FREE(&job->output);
}
