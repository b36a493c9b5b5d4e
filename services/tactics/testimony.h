// Tells an inquiry what a character's ABL is doing, and where it has gone wrong.
#pragma once

#include "base/lexer.h"
#include "inquiry/inquiry.h"
#include "tactics/troupe.h"

/// The name of the ABL goal that is called so, or NULL. `shared` is what tactics has prepared.
const char *lz_tactics_find_goal(const void *shared, lz_token name);

/// Whether behaviours for the goal can come to a step with this name.
bool lz_tactics_reaches(const lz_troupe *troupe, const char *goal, const char *name);

/// Adds the behaviours that the running act with this ticket is a step of, the innermost first.
/// Returns the intention that they serve, or LZ_NONE.
uint32_t lz_tactics_testify_act(lz_inquiry *inquiry, const lz_troupe *troupe, uint32_t ticket,
                                lz_step *under);

/// Gets a step that tells of a part of the tree, and the intention that it serves or LZ_NONE.
typedef void lz_tactics_listener(void *context, lz_step *step, uint32_t intention);

/// Adds a step for each goal of the character's that is not running one of these acts.
void lz_tactics_testify_waits(lz_inquiry *inquiry, const lz_troupe *troupe, const lz_ids *tickets,
                              lz_step *under, lz_tactics_listener *listener, void *context);

/// Adds how far an intention has got on its way to the wish.
void lz_tactics_testify_progress(lz_inquiry *inquiry, const lz_troupe *troupe, uint32_t intention,
                                 const lz_wish *wish, lz_step *under);

/// Adds why the character's initial tree has not come to the wish, if it can.
void lz_tactics_testify_own_tree(lz_inquiry *inquiry, const lz_troupe *troupe, const lz_wish *wish,
                                 lz_step *under);

typedef struct lz_tactics_vigil {
    lz_inquiry *inquiry;
    lz_tactics_listener *listener;
    void *context;
} lz_tactics_vigil;

/// From now on, tells each failure that starts in the character's ABL as it happens. The troupe
/// borrows the vigil.
void lz_tactics_keep_vigil(lz_troupe *troupe, lz_tactics_vigil *vigil);
