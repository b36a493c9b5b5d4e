// The small story that `lazzi new` starts an author with.
#pragma once

#include "base/diags.h"

/// Makes the folder if it is missing, and in it NAME.yaml, NAME.play and NAME.abl. Overwrites
/// nothing. Returns false after reporting, and then leaves none of its files behind.
bool lz_template_write(const char *folder, const char *name, lz_diags *diags);
