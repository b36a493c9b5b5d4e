// What a game does to one mind: it tells it things, changes its role, and puts it in the background
// or to sleep.
#pragma once

#include "mind/character.h"

/// Puts the letter by, if the character is not to read it yet. A dormant one goes on taking in
/// beliefs, and one in the background reads everything but what it perceives.
bool lz_handling_holds(lz_character *character, const lz_mail *mail);

/// The tick after `tick` at which a character in the background reads what has been put by.
uint32_t lz_handling_beat(const lz_character *character, uint32_t tick, uint32_t rate);

/// The character's own copy of its role, to alter.
lz_role *lz_handling_role(lz_character *character);

/// Takes the body of an LZ_MAIL_TELL.
void lz_handling_tell(lz_thought *thought, lz_reader *body);

/// Appends the character's beliefs that name any of the values, which are sorted.
void lz_handling_find_beliefs(const lz_story *story, const lz_character *character,
                              const lz_ids *values, lz_terms *beliefs);

void lz_handling_snapshot(const lz_character *character, lz_words *words);
void lz_handling_restore(lz_character *character, lz_reader *reader);

/// Leaves `character->role` for the caller to set again.
void lz_handling_release(lz_character *character);
