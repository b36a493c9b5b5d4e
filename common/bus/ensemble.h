// The actors in one process or thread, each made when it gets its first job. An ensemble is also
// the in-process transport: it does a job at once, in the caller's thread.
#pragma once

#include "bus/actor.h"
#include "bus/roster.h"
#include "bus/transport.h"

typedef struct lz_ensemble lz_ensemble;

/// A story made ready to run.
typedef struct lz_production {
    const lz_story *story;
    const lz_actor_type *types[LZ_WORKER_SERVICES];
    void *shared[LZ_WORKER_SERVICES];
    uint64_t seed;
    uint32_t rate;
    bool uncached;
    /// Optional. Answers a request that takes several services, or returns NULL for any other.
    json_t *(*answer)(lz_ensemble *ensemble, const lz_job_header *header, const json_t *request);
} lz_production;

struct lz_ensemble {
    lz_transport transport;
    const lz_production *production;
    void *actors[LZ_ACTORS];
};

/// Borrows the production.
lz_ensemble lz_ensemble_make(const lz_production *production);

void lz_ensemble_perform(lz_ensemble *ensemble, lz_job *job);

/// The actor itself, which is made now if it has had no job.
void *lz_ensemble_actor(lz_ensemble *ensemble, uint32_t actor);

void lz_ensemble_free(lz_ensemble *ensemble);
