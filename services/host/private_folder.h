// A temporary folder, readable by its owner alone, for the ipc endpoints that no config names.
#pragma once

#include "base/diags.h"

/// Appends an endpoint of that name in `folder`, making the folder first if `folder` is empty.
/// Returns false after reporting.
bool lz_private_endpoint(lz_text *folder, const char *name, lz_text *endpoint, lz_diags *diags);

/// If the endpoint lay in such a folder, and that is still this user's alone or can be made again,
/// puts it in the empty `folder` and returns true.
bool lz_reclaim_private_folder(lz_text *folder, const char *endpoint);

/// Removes what a killed stage has left, if its bus endpoint lay in such a folder.
void lz_sweep_private_folder(const char *bus_endpoint);
