// The inside of the stage, shared by its files.
#pragma once

#include "stage/cast.h"
#include "stage/ledger.h"
#include "stage/scenario.h"
#include "stage/stage.h"

#include <sodium.h>

enum {
    LZ_DIGEST_WORDS = 8
};

/// Requests to a pool, cut into jobs so that its workers share them.
typedef struct lz_batch {
    uint32_t due;
    LZ_ARRAY(lz_job) jobs;
} lz_batch;

typedef struct lz_place_in_line {
    uint64_t order;
    const uint32_t *letter;
} lz_place_in_line;

typedef LZ_ARRAY(lz_place_in_line) lz_letter_line;

typedef LZ_ARRAY(lz_job *) lz_job_list;

struct lz_stage {
    lz_stage_setup setup;
    uint32_t tick;
    uint32_t acts; // How many it has numbered.
    bool has_ending;
    uint32_t digest[LZ_DIGEST_WORDS]; // Of the events of all past ticks.
    lz_words mailboxes[LZ_ACTORS];
    uint32_t wakes[LZ_STATEFUL_ACTORS];
    LZ_ARRAY(lz_batch) batches; // Under way, the first due first. Between ticks all are plans.
    LZ_ARRAY(lz_act) waiting;   // Acts that wait for their turn.
    lz_outbox overture;         // A load's events, which open the next tick. They end a snapshot.
    lz_rehearsal *rehearsal;    // The scenario being played, or NULL.
    lz_cast cast;
    lz_ledger ledger;

    // For the tick under way.
    lz_job jobs[LZ_STATEFUL_ACTORS];
    lz_job_list running;
    lz_letter_line line;
    lz_letter_line spare_line;
    lz_words events;
};

// post.c
/// Delivers what the finished jobs sent: by the character it is from, and then in sequence.
void lz_stage_post(lz_stage *stage, const lz_job_list *jobs);
/// Delivers and frees letters that the stage wrote itself.
void lz_stage_post_own(lz_stage *stage, lz_outbox *outbox);
/// Publishes a load's events, its announcement first.
void lz_stage_play_overture(lz_stage *stage);

// stage.c
/// Cuts a pool's letters into jobs and submits them.
lz_batch lz_stage_submit(lz_stage *stage, lz_service pool, lz_reader letters, uint32_t due);
/// Adds the tick's events to the digest.
void lz_stage_seal(lz_stage *stage);
