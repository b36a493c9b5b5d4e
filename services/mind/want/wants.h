// The state of a character that plans (Lima, Feijó and Furtado). Production rules give it goals,
// and it pursues one at a time: that of the highest priority, and between equals the oldest.
#pragma once

#include "mind/triggers.h"

enum {
    LZ_AIMS_MAX = 64
};

/// A goal that a production rule has given. It is a record.
typedef struct lz_aim {
    uint32_t number;
    uint32_t want;     // An index into the role's wants.
    uint32_t dropped;  // 1 while it is set aside, until a belief that it can reach changes.
    uint32_t hopeless; // 1 if its last search found no plan, so that the trace says so only once.
    lz_bindings bindings;
} lz_aim;

/// Where the pursuit of one aim stands. It is a record.
typedef struct lz_progress {
    uint32_t active; // 0 when there is no such aim.
    uint32_t aim;    // Its number.
    uint32_t ticket; // Of the request for a plan, or LZ_NONE once the plan has come.
    uint32_t key;    // Of the step that is proposed, or LZ_NONE between steps.
    uint32_t stale;  // 1 if beliefs that the aim can reach changed since the request or the step.
    uint32_t result; // How the step ended, or LZ_STARTED if it has not.
} lz_progress;

typedef struct lz_wants {
    lz_triggers triggers;
    LZ_ARRAY(lz_aim) aims; // The oldest first.
    lz_progress progress;
    lz_terms steps; // What is left of the plan.
} lz_wants;

/// The variables of a want's goal, and `Self`. Only they tell one aim from another.
uint32_t lz_want_variables(const lz_want *want);

const lz_want *lz_aim_want(const lz_thought *thought, const lz_aim *aim);
bool lz_aim_holds(const lz_thought *thought, const lz_aim *aim);

/// Fires the production rules, and takes up again the aims whose circumstances have changed.
void lz_aims_update(lz_thought *thought, lz_wants *wants);

/// Forgets the aims that hold or are about one who has gone, and returns the one to pursue, or
/// NULL.
lz_aim *lz_aims_pick(const lz_thought *thought, lz_wants *wants);

/// Forgets the aims that are about any of the values, and returns whether there were any.
bool lz_aims_forget(lz_wants *wants, const lz_ids *values);

/// The aim that `progress` is about, or NULL.
lz_aim *lz_aims_current(lz_wants *wants);

/// Sends the request for a plan, and returns its ticket.
uint32_t lz_aim_ask(lz_thought *thought, const lz_aim *aim);
