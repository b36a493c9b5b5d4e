// The letters that come of a game's inputs, and the events that answer them. As in messages.h, each
// struct is a record.
#pragma once

#include "facts/assertion.h"
#include "wire/event.h"

enum {
    LZ_SUBJECTS_MAX = 64 // That a game may list for one sense.
};

/// The `status` of LZ_EVENT_CHARACTER.
typedef enum lz_cast_change {
    LZ_CAST_SPAWNED,
    LZ_CAST_REMOVED,
    LZ_CAST_FULL,
    LZ_CAST_BACKGROUND,
    LZ_CAST_DORMANT,
    LZ_CAST_TAKEN,
    LZ_CAST_RELEASED,
} lz_cast_change;

/// LZ_MAIL_CAST, and its copies for the other services. Every shard hears of a spawn or a removal.
typedef struct lz_recasting {
    uint32_t character;
    uint32_t change;
    lz_value place; // Where a spawned one starts, or LZ_NOTHING for where its role says.
} lz_recasting;

/// The standing after a change.
uint32_t lz_standing_after(uint32_t standing, lz_cast_change change);

/// Makes the change, and returns the character's standing before it.
uint32_t lz_standings_recast(lz_standings *standings, const lz_recasting *recasting);

const char *lz_cast_change_name(lz_cast_change change);

// LZ_MAIL_REPERTOIRE is ids, by action: 1 if the game performs it.

/// Beside the statuses that end an act: the story is to judge how it ends.
#define LZ_DONE (LZ_CANCELLED + 1)

/// LZ_MAIL_OUTCOME, followed by a string: the game's reason.
typedef struct lz_act_outcome {
    uint32_t id;
    uint32_t status;
} lz_act_outcome;

// LZ_MAIL_DEED is an act that is over already: an lz_act_outcome, the action, and the reason.

// LZ_MAIL_FACTS is an array of lz_assertion. LZ_MAIL_TELL is who told it or LZ_NOTHING, and the
// same.

// LZ_MAIL_FORGET, to every shard, is ids: the values of spares that are to become others. Sorted.

// LZ_MAIL_PURSUE is a term, whose head is a supertask or LZ_NONE. LZ_MAIL_PERSONA is ids: goals.

/// LZ_MAIL_PERCEIVE, followed by an array of lz_glimpse.
typedef struct lz_perceive {
    uint32_t character;
    uint32_t sense; // LZ_NONE for a character that has none.
} lz_perceive;

typedef struct lz_glimpse {
    uint32_t subject;
    uint32_t strength; // In thousandths.
} lz_glimpse;

typedef enum lz_route_finding {
    LZ_ROUTE_FOUND,
    LZ_ROUTE_NO_WAY,
    LZ_ROUTE_NO_IDEA, // Of where the destination is.
} lz_route_finding;

/// LZ_MAIL_ROUTE answers LZ_MAIL_WHICH_WAY in an external world, where the question is the act's
/// id. Ids follow: the values of each door and of the place behind it.
typedef struct lz_itinerary {
    uint32_t act;
    uint32_t finding;
} lz_itinerary;

/// The `status` of LZ_EVENT_ORDER. It has an act's `id` and `term`, a walk's destination in `from`,
/// and in `list` the milliseconds that the act takes and then the route.
typedef enum lz_order_status {
    LZ_ORDER_STARTED,
    LZ_ORDER_REROUTED,
    LZ_ORDER_CANCELLED,
    LZ_ORDER_WITHDRAWN, // The game is to stop it, and owes no result.
} lz_order_status;
