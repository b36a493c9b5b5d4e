// Saves as files. Each function reports before it returns false.
#pragma once

#include "host/config.h"
#include "host/saves/save.h"

/// What flags have settled, whatever a save says.
typedef struct lz_settled {
    bool seed;
    bool characters;
    const char *scenario; // Or NULL.
} lz_settled;

/// Reads and checks a save. It stops as soon as the file is seen to be something else.
bool lz_save_file_read(const char *path, lz_text *save, lz_save_label *label, lz_diags *diags);

/// Reads the file into a zeroed play that has the config's story, and that opens with the save. The
/// seed, the size of the crowd and the scenario are the save's unless they are `settled`.
/// Free the play either way.
bool lz_save_file_open(const char *path, lz_config config, lz_settled settled, lz_play *play,
                       lz_diags *diags);

/// Whether a save could be written there, without replacing a story or a recording. It lets a run
/// fail at its start instead of its end.
bool lz_save_file_check(const char *path, lz_diags *diags);

/// Replaces the file in one step.
bool lz_save_file_write(const char *path, const lz_text *save, lz_diags *diags);
