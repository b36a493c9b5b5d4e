// A contingency tree kept in a file, so that a run need not build it. The file is only a cache: a
// run is the same with it or without.
#pragma once

#include "director/tree.h"
#include "host/play.h"

/// Returns false after reporting if the file cannot be written. What was there is then still there.
bool lz_tree_file_write(const lz_play *play, const lz_tree *tree, const char *path,
                        lz_diags *diags);

/// Puts the file's tree in `play->tree`. If the file is stale, damaged or unreadable, it warns and
/// leaves that empty.
void lz_tree_file_read(lz_play *play, const char *path, lz_diags *diags);

/// The same for a file that is in memory, or NULL if it could not be read.
void lz_tree_file_take(lz_play *play, const lz_source *source, const char *path, lz_diags *diags);

/// Appends where a story's tree is looked for unless the user says: `market.tree` for
/// `market.play`.
void lz_tree_file_beside(lz_text *path, const char *story);
