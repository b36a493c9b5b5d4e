// Tries steps, courses and the player's actions on a sketch of the truth.
#pragma once

#include "director/course.h"

/// Performs the action if it would succeed, and returns whether it did. Luck is taken to be good.
bool lz_trial_perform(lz_sketch *sketch, const lz_term *action);

/// Like `lz_trial_perform`, but passes over a step whose effects hold already.
bool lz_trial_step(lz_sketch *sketch, const lz_term *action);

/// Drops the steps that are ready and whose effects hold already.
void lz_trial_skip_achieved(lz_sketch *sketch, lz_course *course);

/// Whether the course still leads to its outcome. If not, appends the first link that is broken to
/// `link`, unless that is NULL. Leaves the sketch as it was.
bool lz_trial_holds(lz_sketch *sketch, const lz_course *course, lz_text *link);

/// An action of the player's, and which way it goes. It is a record.
typedef struct lz_move {
    lz_term action;
    uint32_t fails; // 1 if it makes its `otherwise` effects.
} lz_move;

typedef LZ_ARRAY(lz_move) lz_moves;

enum {
    LZ_MOVES_MAX = 4096
};

/// Lists the player's actions that can bear on the plot, over named objects. Those that take a
/// number are left out. Returns false if there are more than LZ_MOVES_MAX.
bool lz_trial_list_moves(const lz_story *story, lz_moves *moves);

/// Makes the move if it can go that way, and returns whether it did.
bool lz_trial_move(lz_sketch *sketch, const lz_move *move);
