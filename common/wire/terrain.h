// The letters and events of walking and sensing. As in messages.h, each struct is a record.
#pragma once

#include "map/leg.h"
#include "map/route.h"
#include "wire/event.h"

#include <jansson.h>

/// LZ_MAIL_WHICH_WAY, from the world to a walker's mind, at the start and after each door.
typedef struct lz_which_way {
    uint32_t question; // The answer repeats it.
    lz_tile from;
    lz_value destination;
    lz_tile there; // Where that really is. The mind uses it only if it expects it in that area.
} lz_which_way;

/// LZ_MAIL_HEADING: the answer.
typedef struct lz_this_way {
    uint32_t question;
    uint32_t located; // 0 if it has no idea where the destination is.
    lz_heading heading;
} lz_this_way;

// LZ_MAIL_RETHINK has no body: the sender's beliefs about doors have changed.

// LZ_MAIL_LEG is an object and then an lz_leg, which replaces the one that it was on.

typedef enum lz_happening {
    LZ_PERCEPT_ENTERED,
    LZ_PERCEPT_LEFT,
    LZ_PERCEPT_CHANGED,
    LZ_PERCEPT_MET,  // Only in events: the mind gets the alert as a belief.
    LZ_PERCEPT_SAME, // Only in letters: a new strength, or the same description again.
} lz_happening;

/// LZ_MAIL_PERCEPT. If it is `described`, terms follow: all that the sense conveys of the subject.
typedef struct lz_percept {
    uint32_t sense;
    lz_value subject;
    uint32_t happening;
    uint32_t strength; // In thousandths.
    uint32_t described;
} lz_percept;

/// LZ_MAIL_SHARE, to the performer of an action that `shares`.
typedef struct lz_share {
    uint32_t action;
    lz_value listener;
} lz_share;

// LZ_MAIL_NEWS, from one mind to another, is a list of lz_entry: beliefs as the sender holds them.

/// Adds the fields of an LZ_EVENT_MOVE or an LZ_EVENT_PERCEPT.
void lz_describe_terrain_event(json_t *map, const lz_story *story, const lz_event *event);
