// Writing a file so that a crash or a full disk leaves the old one whole. Engines never call this.
#pragma once

#include "base/diags.h"

/// Refuses a path that holds a story's file, a recording, a key, or a save unless `what` is
/// "the save". It then reports "cannot write `what` to ...".
bool lz_file_may_replace(const char *path, const char *what, lz_diags *diags);

/// Checks that, and replaces a plain file in one step, keeping its permissions, or writes to a
/// device or pipe as it is. On failure it reports "cannot write `what` to ..." and returns false.
bool lz_file_replace(const char *path, const void *bytes, size_t length, const char *what,
                     lz_diags *diags);
