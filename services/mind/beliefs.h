// How a character's beliefs change. Each belief remembers where it came from and when.
#pragma once

#include "mind/character.h"

/// Gives a character the facts about itself at the start of the story, and its role's beliefs.
void lz_beliefs_start(lz_thought *thought);

/// Gives it just its role's beliefs.
void lz_beliefs_take_role(lz_thought *thought);

/// A removal may have LZ_NOTHING for an argument, and then removes every match.
void lz_beliefs_change(lz_thought *thought, const lz_change *change, lz_origin origin,
                       lz_value from);

/// Replaces what it believed of the things in sight with `seen`.
void lz_beliefs_see(lz_thought *thought, const lz_sight *sight, const lz_terms *seen);

void lz_beliefs_learn(lz_thought *thought, const lz_teach *teach);

/// The reply to a client's `beliefs` request.
json_t *lz_beliefs_describe(const lz_story *story, const lz_character *character);
