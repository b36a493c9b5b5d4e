// The inside of the dispatcher, shared by the files of this folder.
#pragma once

#include "bus/dispatcher.h"

typedef struct lz_queued_job {
    lz_job *job; // NULL for one whose result is no longer wanted.
    int64_t since_ms;
} lz_queued_job;

/// Taken from the front by moving `first`.
typedef struct lz_job_queue {
    LZ_ARRAY(lz_queued_job) jobs;
    uint32_t first;
} lz_job_queue;

/// One connection of a worker process, for the length of one visit.
typedef struct lz_attendee {
    lz_text address;
    lz_hello hello;
    char *host;
    lz_stamp stamp; // Of the last frame sent to it.
    uint32_t received;
    bool has_joined; // Whether it has ever been ready.
    bool is_leaving;
    int64_t leaving_since_ms;
    int64_t silent_ms;
    bool is_lost; // It is removed at the end of the pump.
    lz_loss_cause cause;
    lz_words outgoing;
    lz_job_queue given; // It answers in order.
    uint64_t spent_us;  // In this window.
    uint32_t load;
} lz_attendee;

typedef struct lz_death {
    uint32_t epoch;
    uint32_t tickets; // How many had been given out.
} lz_death;

struct lz_dispatcher {
    lz_transport transport;
    lz_dispatcher_setup setup;
    lz_text failure;
    lz_traffic traffic;
    lz_text address;
    lz_bus_frame incoming;
    int64_t now_ms; // As of the last pump.

    uint32_t epoch;
    bool is_broken;
    bool takes_errands;
    lz_job_queue waiting[LZ_WORKER_SERVICES][2]; // For a pool: the stage's jobs, and clients'.
    lz_job_queue held;                           // Clients' requests to actors with state.

    // attendance.c
    LZ_ARRAY(lz_attendee *) attendees;
    uint32_t tickets;
    int64_t ping_at_ms;
    lz_text last_refused; // An address.
    lz_death last_deaths[LZ_WORKER_SERVICES];

    // balance.c
    lz_attendee *owners[LZ_STATEFUL_ACTORS]; // All NULL between epochs.
    bool is_unsettled[LZ_WORKER_SERVICES];
    int64_t window_began_ms;
    uint64_t spent_us[LZ_STATEFUL_ACTORS]; // In this window.
    uint64_t costs[LZ_STATEFUL_ACTORS];    // Microseconds a second, smoothed.
    lz_job move;
};

// jobs.c
/// Sends a frame of the visit. `body` may be NULL. The attendee is lost if it has gone.
void lz_dispatch_send(lz_dispatcher *self, lz_attendee *to, lz_frame_kind kind,
                      const lz_words *body);
/// `job` is copied into the attendee's next frame. Its result goes to `wanted`, unless that is
/// NULL.
void lz_dispatch_give(lz_dispatcher *self, lz_attendee *to, const lz_job *job, lz_job *wanted);
void lz_dispatch_take_results(lz_dispatcher *self, lz_attendee *from, lz_reader body);
/// Finds new places for the unanswered jobs of a lost attendee.
void lz_dispatch_reclaim(lz_dispatcher *self, lz_attendee *lost);
/// Waits a little, as one turn of a wait that began at `began_ms`.
void lz_dispatch_wait(lz_dispatcher *self, int64_t began_ms);

// attendance.c
void lz_dispatch_lose(lz_attendee *attendee, lz_loss_cause cause);
/// Whether it is a process's main connection, is ready for the service's jobs, and is staying.
bool lz_attendee_serves(const lz_attendee *attendee, lz_service service);
/// Whether it is leaving, and another can do its work.
bool lz_dispatch_is_relieved(const lz_dispatcher *self, const lz_attendee *attendee);
void lz_attendee_free(lz_attendee *attendee);

// balance.c
uint64_t lz_dispatch_shards(const lz_dispatcher *self, const lz_attendee *attendee);
/// Gives every actor with state an owner.
void lz_dispatch_deal(lz_dispatcher *self);
