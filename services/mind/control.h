// The control loop: runs the proposals that fit together, by rank, lets routines have what
// those leave free, and stops the rest.
#pragma once

#include "mind/character.h"

/// Starts and stops intentions to match `proposals`, which it reorders and extends.
void lz_control_run(lz_thought *thought, lz_proposals *proposals);

/// Notes that tactics is ending all of its intentions, which may start again later.
void lz_control_halt(lz_character *character);

void lz_control_ended(lz_thought *thought, const lz_ended *ended);

/// Returns the number of the intention that takes up the offer, or LZ_NONE to refuse it.
uint32_t lz_control_offer(lz_thought *thought, const lz_offer *offer);

/// Whether tactics has the proposal with this key and has not yet ended it.
bool lz_control_is_running(const lz_thought *thought, uint32_t key);

/// Whether two sets of resources cannot be held at once.
bool lz_control_clash(uint32_t resources, uint32_t others);

/// Whether a proposal that has won has to wait for an intention that is on its way out.
bool lz_control_must_wait(const lz_proposal *proposal, const lz_proposal *leaving);
