// An embedded run that can be saved, and that can start from a save.
#pragma once

#include "host/saves/save.h"
#include "support/support.h"

/// It points into itself, so it must not be copied.
typedef struct lz_playthrough {
    lz_play play;
    lz_ensemble ensemble;
    lz_stage *stage;
    lz_text trace; // JSON Lines without their quotes, since it was last started.
} lz_playthrough;

/// Prepares a zeroed game's play from the files of another, with `more` added to the first.
void lz_playthrough_copy_story(lz_playthrough *game, const lz_play *from, const char *more);

/// Prepares it from text, with seed 1 at 10 ticks a second. `map` is "test.map", or NULL.
void lz_playthrough_write_story(lz_playthrough *game, const char *story, const char *map);

/// Starts it anew, from the save or with NULL from the opening.
void lz_playthrough_start(lz_playthrough *game, uint32_t scenario, const lz_text *save);

void lz_playthrough_run(lz_playthrough *game, uint32_t ticks);

/// Replaces the content of `save`.
void lz_playthrough_save(lz_playthrough *game, lz_text *save);

/// A part of a save as JSON without its quotes, valid until the next call.
const char *lz_save_part_text(const lz_text *save, const char *part);

/// Likewise for a part of the game as it is now.
const char *lz_playthrough_part(lz_playthrough *game, const char *part);

/// The report of its last load, in words, valid until the next call.
const char *lz_playthrough_report(const lz_playthrough *game);

void lz_playthrough_free(lz_playthrough *game);
