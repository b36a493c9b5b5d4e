// The files in story/library, which are built in so that a story can name them wherever it lies.
#pragma once

#include "base/diags.h"

/// Whether the path starts with "lazzi:".
bool lz_library_names(const char *path);

/// The caller owns the result. Returns NULL after reporting at `wanted_at` if there is no such
/// file.
lz_source *lz_library_read(const char *path, lz_span wanted_at, lz_diags *diags);
