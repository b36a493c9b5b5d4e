// Bounds each value by adding up the changes that can happen only once. That rules out comparisons
// which a search could refute only by trying everything, such as a strength of 9 from one sword.
#pragma once

#include "planner/model.h"

/// Sets `ruled_out` for each literal among the `reached` that is a comparison which can never hold.
/// Returns whether there were any.
bool lz_bounds_rule_out(const lz_model *model, const uint64_t *state, const bool *reached,
                        bool *ruled_out, lz_arena *arena);
