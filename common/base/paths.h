// Paths as files name each other.
#pragma once

#include "base/text.h"

/// Appends `path` as seen from the folder that holds the file `beside`, without the `.` and
/// `folder/..` steps, so that one file reached by two ways gets one name.
void lz_path_beside(lz_text *out, const char *beside, const char *path);

/// $TMPDIR if it is absolute and leaves room in an ipc path, and otherwise /tmp.
const char *lz_temporary_folder(void);

/// Ignores case, as Windows does.
bool lz_path_ends_with(const char *path, const char *ending);
