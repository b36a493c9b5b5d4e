// The stories that come with the program, and the short names that a CONFIG may have.
#pragma once

#include "base/diags.h"
#include "base/symbols.h"

/// Appends the folder that holds their cluster files. It has a fixed place beside the program, in a
/// build as in an installation. If it is not there, reports that unless `diags` is NULL.
bool lz_shipped_folder(lz_text *folder, lz_diags *diags);

/// Adds their names, in order.
void lz_shipped_names(lz_symbols *names);

/// Appends the cluster file of the shipped story of that name, and returns false if there is none.
bool lz_shipped_find(lz_text *path, const char *name);

/// Appends the cluster file that a word stands for: `FOLDER/NAME.yaml` for a folder as `lazzi new`
/// makes it, or else a shipped story's. Returns false for a file, and for what is neither.
bool lz_config_find(lz_text *path, const char *word);
