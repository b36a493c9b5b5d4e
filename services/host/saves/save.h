// Makes a save of a run, and fits a save to a play. Nothing here touches a file or a socket, nor
// changes the run. docs/saves.md says what a save keeps.
#pragma once

#include "host/play.h"

typedef enum lz_save_purpose {
    LZ_SAVE_TO_KEEP,
    LZ_SAVE_TO_RELOAD, // For an edit of the story, so it has no snapshot.
} lz_save_purpose;

/// Appends a save of the stage, which must be between ticks. Fails if the transport does.
bool lz_save_make(const lz_play *play, lz_stage *stage, lz_save_purpose purpose, lz_text *save);

/// What a save says of the run that it is from.
typedef struct lz_save_label {
    uint64_t seed;
    uint32_t crowd_size; // Or LZ_NONE.
    char *scenario;      // Or NULL. The caller frees it.
} lz_save_label;

/// Checks bytes that may hold anything. `name` is what an error calls them, such as "the save".
bool lz_save_read_label(const void *bytes, size_t length, const char *name, lz_save_label *label,
                        lz_diags *diags);

/// Has a prepared play open with the save, in a scenario or LZ_NONE: it fills `play->opening`.
/// Returns false after reporting, and leaves the play as it was.
bool lz_save_fit(lz_play *play, uint32_t scenario, const void *bytes, size_t length,
                 const char *name, lz_diags *diags);

/// Has the first tick after the play's opening start with a `load` event.
void lz_save_announce(lz_play *play);

/// Prepares a zeroed play that has the story and the rate of `running`, and opens with the save.
/// Free it either way.
bool lz_save_load(const lz_play *running, const void *bytes, size_t length, lz_play *play,
                  lz_diags *diags);

/// Whether the files of two plays have the same text.
bool lz_save_same_story(const lz_play *left, const lz_play *right);
