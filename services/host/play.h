// A story read from its files and prepared by every service.
#pragma once

#include "bus/ensemble.h"
#include "stage/recording/recording.h"

/// Where a play starts if that is not at the story's opening. A zeroed one is none.
typedef struct lz_opening {
    lz_text save;
    lz_words snapshot; // What the save has been turned into, for `lz_stage_restore`.
    uint32_t tick;     // The first to run.
    uint32_t scenario; // The one that the snapshot is in, or LZ_NONE.
    json_t *report;    // The fields of the reply to a `load` request.
} lz_opening;

typedef struct lz_play {
    lz_bundle bundle;
    lz_story *story;
    uint32_t crowd_size; // Or LZ_NONE for as the story has it.
    lz_production production;
    lz_recording *recording; // The one that it came from or is written to, or NULL. Close it first.
    lz_premise premise;      // If it came from a recording.
    lz_words tree;           // For `lz_stage_give_tree`. Empty unless it was read from a file.
    lz_opening opening;
} lz_play;

/// Compiles the bundle that the caller has put in a zeroed play. Returns false after reporting the
/// story's mistakes. Free the play either way.
bool lz_play_prepare(lz_play *play, uint64_t seed, uint32_t rate, uint32_t crowd_size,
                     lz_diags *diags);

/// Opens a recording and prepares the story of its last take into a zeroed play.
bool lz_play_recorded(lz_play *play, const char *path, bool to_resume, lz_diags *diags);

/// Likewise for reading any take.
bool lz_play_recorded_take(lz_play *play, const char *path, uint32_t take, lz_diags *diags);

/// Writes the body of LZ_FRAME_WELCOME, from which `lz_play_receive` prepares the same play.
void lz_play_send(const lz_play *play, lz_words *welcome);
bool lz_play_receive(lz_play *play, lz_reader welcome, lz_diags *diags);

/// The scenario's index, or LZ_NONE after reporting which there are.
uint32_t lz_play_scenario(const lz_play *play, const char *name, lz_diags *diags);

void lz_opening_free(lz_opening *opening);

void lz_play_free(lz_play *play);
