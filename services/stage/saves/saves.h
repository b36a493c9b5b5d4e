// Turns a snapshot into the parts of a save that go by name, and those into a snapshot. Both work
// on actors of their own, in the caller's thread, so a run that is under way is never touched.
#pragma once

#include "stage/stage.h"

/// The scenario that it was created with.
uint32_t lz_stage_scenario(const lz_stage *stage);

/// Sets the saving's tick. Fails if the words are not a snapshot of this production and scenario,
/// which is all that it checks if `saving` is NULL.
bool lz_stage_export(const lz_production *production, uint32_t scenario, lz_reader snapshot,
                     lz_saving *saving);

/// Has a stage that is restored from the snapshot open its next tick with this LZ_EVENT_LOAD.
void lz_stage_announce(lz_words *snapshot, const lz_event *event);

/// Appends the snapshot. `tree` is as for `lz_stage_give_tree`.
void lz_stage_import(const lz_production *production, uint32_t scenario, const lz_words *tree,
                     lz_loading *loading, lz_words *snapshot);
