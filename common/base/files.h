// Writing a file so that a crash or a full disk leaves the old one whole. Engines never call this.
#pragma once

#include "base/diags.h"

/// Replaces a plain file in one step, keeping its permissions, or writes to a device or pipe as it
/// is. On failure it reports "cannot write `what` to ..." and returns false.
bool lz_file_replace(const char *path, const void *bytes, size_t length, const char *what,
                     lz_diags *diags);
