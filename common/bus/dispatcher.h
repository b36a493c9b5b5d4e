// The cluster's transport, on the stage's side. It admits workers, gives them the story, shares the
// shards among them, and hands a pool's next job to whichever worker is free.
//
// When a worker with actors is lost the epoch is broken: no job of it will finish, and the owner
// must end it and begin another. The jobs of a lost pool worker are simply given out again.
#pragma once

#include "bus/carrier.h"
#include "bus/log.h"
#include "bus/roster.h"
#include "bus/traffic.h"
#include "bus/transport.h"

enum {
    LZ_DEATHS_MAX = 3 // At one tick, or over one job. The last of them stops the run.
};

typedef struct lz_dispatcher lz_dispatcher;

/// Valid until the dispatcher is next called.
typedef struct lz_worker_view {
    lz_service service;
    uint32_t pid;
    const char *host;
    const char *state; // "joining", "working", "standby" or "draining".
    uint64_t shards;   // A bit for each that it holds.
    int64_t lag_ms;    // The age of its oldest unanswered job.
    uint32_t load;     // The thousandths of its time that it has lately spent on jobs.
} lz_worker_view;

typedef enum lz_loss_cause {
    LZ_DIED,     // Its connection closed.
    LZ_FROZE,    // Nothing was heard from it for too long.
    LZ_CUT_OFF,  // A frame went missing.
    LZ_WENT_HOME // It asked to leave, and no other could take over.
} lz_loss_cause;

typedef struct lz_loss {
    lz_worker_view worker;
    lz_loss_cause cause;
    /// Whether what it was doing may have killed it. Of workers that die together, only one is.
    bool is_suspect;
} lz_loss;

typedef struct lz_dispatcher_setup {
    lz_carrier *carrier;
    const lz_words *welcome; // The story, as LZ_FRAME_WELCOME has it. The owner may change it.
    int64_t patience_ms;     // How long a worker may be silent.
    uint32_t first_ticket;   // Unlike those of an earlier stage.
    const lz_log *log;
    void (*on_loss)(void *context, const lz_loss *loss);
    /// Called ten times a second while the stage is held up.
    void (*on_wait)(void *context, int64_t waited_ms);
    void *context;
} lz_dispatcher_setup;

/// Borrows what the setup points to.
lz_dispatcher *lz_dispatcher_create(const lz_dispatcher_setup *setup);

/// Tells the workers that the run is over. Does nothing if `*dispatcher` is NULL.
void lz_dispatcher_destroy(lz_dispatcher **dispatcher);

lz_transport *lz_dispatcher_transport(lz_dispatcher *self);

/// The frames and their bodies, both ways.
const lz_traffic *lz_dispatcher_traffic(const lz_dispatcher *self);

/// Forgets every job but clients' requests, which wait for `lz_dispatcher_resume`.
void lz_dispatcher_end_epoch(lz_dispatcher *self);

/// Waits until each service has its `wanted` number of workers, or with NULL until it has one.
/// Returns false if the run fails first.
bool lz_dispatcher_gather(lz_dispatcher *self, const uint32_t *wanted);

/// After gathering: has the workers drop their actors, and deals the shards afresh.
void lz_dispatcher_begin_epoch(lz_dispatcher *self, bool has_new_story);

/// Says that the actors have caught up with the run, and may answer clients.
void lz_dispatcher_resume(lz_dispatcher *self);

/// Sends what jobs it can. Awaiting one does so too.
void lz_dispatcher_flush(lz_dispatcher *self);

/// Takes in what workers have sent, sends what jobs it can, and checks that the workers are still
/// there. It never waits. Returns false if the epoch is broken or the run has failed.
bool lz_dispatcher_pump(lz_dispatcher *self);

/// Between ticks: moves a few shards, if a worker has joined, is leaving or has too much to do.
/// Returns as `lz_dispatcher_pump` does.
bool lz_dispatcher_balance(lz_dispatcher *self);

/// Makes every wait fail from now on. The first reason is kept.
void lz_dispatcher_fail(lz_dispatcher *self, const char *format, ...) LZ_PRINTF(2, 3);

/// Why the run cannot go on, or "".
const char *lz_dispatcher_failure(lz_dispatcher *self);

/// Whether the epoch is broken, and a new one would let the run go on.
bool lz_dispatcher_needs_epoch(const lz_dispatcher *self);

/// Appends the names of the services that have no worker.
void lz_dispatcher_missing(const lz_dispatcher *self, lz_text *names);

/// Calls `visit` for each worker process.
typedef void lz_process_visitor(void *context, const lz_worker_view *worker);
void lz_dispatcher_processes(const lz_dispatcher *self, lz_process_visitor *visit, void *context);
