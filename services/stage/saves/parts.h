// The stage's own parts of a save.
#pragma once

#include "stage/state.h"

// scenario.c
void lz_rehearsal_save(const lz_rehearsal *self, lz_saving *saving);
/// For a new rehearsal. It starts from its first line unless the save was in the same scenario.
void lz_rehearsal_load(lz_rehearsal *self, lz_loading *loading);

// game.c
void lz_cast_save(const lz_cast *cast, lz_saving *saving);
/// It comes before all else, as it says which spare each saved one is now.
lz_cast lz_cast_load(lz_loading *loading);
void lz_ledger_save(const lz_ledger *ledger, lz_saving *saving);
void lz_ledger_load(lz_ledger *ledger, lz_loading *loading);
