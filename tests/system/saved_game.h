// An embedded run that can be saved, and that can start from a save.
#pragma once

#include "host/saves/save.h"
#include "support/support.h"

/// It points into itself, so it must not be copied.
typedef struct lz_game {
    lz_play play;
    lz_ensemble ensemble;
    lz_stage *stage;
    lz_text trace; // JSON Lines without their quotes, since it was last started.
} lz_game;

/// Prepares a zeroed game's play from the files of another, with `more` added to the first.
void lz_game_copy_story(lz_game *game, const lz_play *from, const char *more);

/// Prepares it from text, with seed 1 at 10 ticks a second. `map` is "test.map", or NULL.
void lz_game_write_story(lz_game *game, const char *story, const char *map);

/// Starts it anew, from the save or with NULL from the opening.
void lz_game_start(lz_game *game, uint32_t scenario, const lz_text *save);

void lz_game_run(lz_game *game, uint32_t ticks);

/// Replaces the content of `save`.
void lz_game_save(lz_game *game, lz_text *save);

/// A part of a save as JSON without its quotes, valid until the next call.
const char *lz_save_part_text(const lz_text *save, const char *part);

/// Likewise for a part of the game as it is now.
const char *lz_game_part(lz_game *game, const char *part);

/// The report of its last load, in words, valid until the next call.
const char *lz_game_report(const lz_game *game);

void lz_game_free(lz_game *game);
