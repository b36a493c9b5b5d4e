// Perception in an external world. The game lists what each sense perceives. The story's rules for
// that sense still apply, and changes in what is listed reach the mind by themselves.
#pragma once

#include "perception/field.h"
#include "wire/game.h"
#include "wire/loading.h"

typedef struct lz_told lz_told;

/// Borrows `places`, for what is visible of each object, and `standings`.
lz_told *lz_told_create(const lz_story *story, const lz_places *places,
                        const lz_standings *standings);
void lz_told_destroy(lz_told **told);

/// Whether a character perceives what the game lists, and not by place.
bool lz_told_covers(const lz_told *told, uint32_t character);

/// Takes the body of an LZ_MAIL_PERCEIVE.
void lz_told_list(lz_told *told, lz_reader *body);

void lz_told_change(lz_told *told, const lz_change *change);
void lz_told_recast(lz_told *told, const lz_recasting *recasting);

/// Appends those that it covers who perceive the subject, which counts as perceiving itself.
void lz_told_witnesses(lz_told *told, uint32_t subject, lz_ids *witnesses);

/// Tells the minds what has changed in this step.
void lz_told_report(lz_told *told, lz_outbox *outbox);

void lz_told_snapshot(const lz_told *told, lz_words *words);
void lz_told_restore(lz_told *told, lz_reader *reader);

/// By name. The minds are told of the loaded lists again in the next tick.
void lz_told_save(const lz_told *told, lz_saving *saving);
void lz_told_load(const lz_told *told, lz_loading *loading);
