// The cluster's transport, on a worker's side: what a worker does with each frame from the stage.
// It has no socket, so a simulation runs the same code.
#pragma once

#include "bus/ensemble.h"

typedef struct lz_hand lz_hand;

typedef struct lz_hand_setup {
    lz_hello hello;
    const char *host;
    /// May drop the frame.
    void (*send)(void *context, const lz_bus_frame *frame);
    /// Prepares the story in a welcome, or with an empty one returns the last. The result must last
    /// until the next call. Returns NULL after reporting.
    const lz_production *(*study)(void *context, lz_reader welcome);
    /// Brackets long work. Until it ends, another thread may call `lz_hand_beat`.
    void (*set_busy)(void *context, bool is_busy);
    int64_t (*now_us)(void);
    void *context;
} lz_hand_setup;

struct lz_hand {
    lz_hand_setup setup;
    lz_stamp stamp; // Of the last frame sent.
    uint32_t received;
    bool is_welcome;
    bool is_leaving; // The owner sets it, to ask for its shards to be taken away.
    lz_ensemble ensemble;
    lz_job job;
    lz_words results;
};

/// Says hello until the stage answers, and after that that the worker is alive. Call it twice a
/// second or more.
void lz_hand_beat(lz_hand *self);

/// Gives up this visit and begins another.
void lz_hand_rejoin(lz_hand *self);

/// Returns false once the worker should end: because the stage says so, or after reporting.
bool lz_hand_take(lz_hand *self, const lz_bus_frame *frame, lz_diags *diags);

void lz_hand_free(lz_hand *self);
