// Asks the planner on a character's behalf.
#pragma once

#include "mind/character.h"

/// Sends the request for a plan that meets the goal of one of the story's wants, with the beliefs
/// in `reach`, and returns its ticket.
uint32_t lz_planning_ask(lz_thought *thought, uint32_t want, const lz_bindings *bindings,
                         const lz_ids *reach);
