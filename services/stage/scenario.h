// Plays a scenario: acts as its player, and holds the run's events against what it expects.
#pragma once

#include "stage/stage.h"

typedef struct lz_rehearsal lz_rehearsal;

lz_rehearsal *lz_rehearsal_create(const lz_story *story, uint32_t scenario, uint32_t rate);
void lz_rehearsal_destroy(lz_rehearsal **rehearsal);

void lz_rehearsal_observe(lz_rehearsal *self, const lz_event *event);

/// Takes every cue that it can before tick `next`.
void lz_rehearsal_advance(lz_rehearsal *self, lz_stage *stage, uint32_t next);

/// LZ_STARTED until it has succeeded or failed.
lz_status lz_rehearsal_status(const lz_rehearsal *rehearsal);

void lz_rehearsal_snapshot(const lz_rehearsal *self, lz_words *words);
void lz_rehearsal_restore(lz_rehearsal *self, lz_reader *reader);
