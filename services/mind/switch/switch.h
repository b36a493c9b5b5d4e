// Switches a character's deciders on and off by its role's `decides by` lines. The first line whose
// condition holds is in force, and a decider that no line names is always on.
#pragma once

#include "mind/character.h"

/// Resolves the names in every role's lines.
void lz_switch_prepare(lz_story *story, lz_diags *diags);

/// These let the decider think if it is on. When it comes back on, every belief counts as changed.
void lz_switch_think(lz_thought *thought, lz_decider_kind decider, lz_proposals *proposals);
void lz_switch_fill(lz_thought *thought, lz_decider_kind decider, lz_proposals *winners);

/// Whether the line in force, or the lack of one, has the decider off.
bool lz_switch_bars(const lz_thought *thought, lz_decider_kind decider);

/// `script` indexes those of the character's role.
bool lz_switch_allows_script(const lz_thought *thought, uint32_t script);
