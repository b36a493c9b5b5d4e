// The stage's own parts of a save.
#pragma once

#include "stage/state.h"

// scenario.c
void lz_rehearsal_save(const lz_rehearsal *self, lz_saving *saving);
/// For a new rehearsal. It starts from its first line unless the save was in the same scenario.
void lz_rehearsal_load(lz_rehearsal *self, lz_loading *loading);
