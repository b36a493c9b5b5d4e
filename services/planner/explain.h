// What a solution says beyond its steps.
#pragma once

#include "planner/ground/ground.h"

/// Fills in the links and orderings of a plan, given as operators of the whole model.
void lz_explain_order(lz_ground *ground, const uint64_t *start, const lz_ids *plan,
                      lz_solution *solution);

/// Fills in the needs and the obstacle of a task with no plan, given the literals that could hold
/// if nothing true were ever lost.
void lz_explain_obstacle(lz_ground *ground, const bool *reached, lz_solution *solution);
