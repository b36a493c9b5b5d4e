// A story's map, the objects that stand for its parts, and how characters get about and sense it.
#pragma once

#include "facts/logic.h"
#include "map/leg.h"

enum {
    LZ_SUBJECT = 1, // In a sense's rules, the variable `Subject`: what is being perceived.
    LZ_SENSE_RANGE_MAX = 64,
    LZ_SENSE_TRACKS_MAX = 64,
    LZ_SENSE_RULES_MAX = 32,
};

typedef enum lz_sense_rule_kind {
    LZ_SENSE_HIDES,  // The subject is not perceived at all.
    LZ_SENSE_SHOWS,  // The effects alter what is perceived of it.
    LZ_SENSE_ALERTS, // The one effect is a belief, held for as long as the condition is met.
} lz_sense_rule_kind;

typedef struct lz_sense_rule {
    lz_sense_rule_kind kind;
    lz_condition when; // Tested against the truth.
    lz_effects effects;
} lz_sense_rule;

typedef struct lz_sense {
    uint32_t predicate; // The belief of the sense's name: how strongly it perceives each subject.
    uint32_t range;     // In tiles.
    uint32_t cone;      // In degrees, from one edge to the other.
    bool through_walls;
    uint32_t tracks; // How many doors it follows at once, and likewise named things, and strangers.
    uint32_t every_ms;
    lz_ids notices; // Kinds. With none, it notices everything.
    lz_ids conveys; // Visible predicates. With none, it conveys them all.
    LZ_ARRAY(lz_sense_rule) rules;
} lz_sense;

/// `assumes EFFECT after TIME`.
typedef struct lz_lapse {
    lz_pattern belief; // The one that lapses.
    bool reverses;     // Whether its opposite takes its place.
    uint32_t ms;
} lz_lapse;

/// What the characters of one role have, with all that they inherit.
typedef struct lz_build {
    uint32_t speed;   // In thousandths of a tile in a second.
    lz_facing facing; // At the start.
    lz_ids senses;
    LZ_ARRAY(lz_lapse) lapses;
} lz_build;

/// `shares PREDICATE... with LISTENER`, in an action.
typedef struct lz_sharing {
    lz_operand listener;
    const uint32_t *predicates;
    uint32_t count;
} lz_sharing;

/// Where an object belongs on the map.
typedef struct lz_site {
    lz_tile tile;  // Where it starts, or LZ_NONE. For a place, where those who go there stop.
    uint32_t area; // The one that it stands for, or LZ_NONE.
    uint32_t door; // Likewise.
} lz_site;

typedef struct lz_terrain {
    lz_map *map;   // Or NULL, and then only `builds` has anything in it.
    uint32_t open; // These three come with a map, and are 0 if the story lacks them.
    uint32_t connects;
    uint32_t blocks;
    lz_ids places;             // Objects, by area.
    lz_ids doors;              // Objects, by door.
    LZ_ARRAY(lz_site) sites;   // By object.
    LZ_ARRAY(lz_build) builds; // By role.
    LZ_ARRAY(lz_sense) senses;
    lz_ids strengths;  // The senses' predicates.
    lz_ids ruled;      // The predicates that senses' rules read.
    lz_ids ruled_afar; // Those of them that are read of more than the observer and the subject.
} lz_terrain;

/// The area that a value stands for, or LZ_NONE.
static inline uint32_t lz_terrain_area(const lz_terrain *terrain, lz_value value)
{
    uint32_t object = lz_value_object(value);
    return object < terrain->sites.count ? terrain->sites.items[object].area : LZ_NONE;
}

/// The door that a value stands for, or LZ_NONE.
static inline uint32_t lz_terrain_door(const lz_terrain *terrain, lz_value value)
{
    uint32_t object = lz_value_object(value);
    return object < terrain->sites.count ? terrain->sites.items[object].door : LZ_NONE;
}

/// `open(D)` or `~open(D)` for a door of the map.
static inline lz_term lz_terrain_door_fact(const lz_terrain *terrain, uint32_t door, bool open)
{
    return (lz_term){lz_relation(terrain->open, !open),
                     {lz_object_value(terrain->doors.items[door])}};
}

/// The door of the map that a fact says is open or shut, or LZ_NONE for any other fact.
static inline uint32_t lz_terrain_door_of(const lz_terrain *terrain, const lz_term *fact)
{
    return lz_relation_predicate(fact->head) == terrain->open
               ? lz_terrain_door(terrain, fact->args[0])
               : LZ_NONE;
}

static inline bool lz_sense_conveys(const lz_sense *sense, uint32_t relation)
{
    return sense->conveys.count == 0 ||
           lz_ids_find(&sense->conveys, lz_relation_predicate(relation)) != LZ_NONE;
}

/// A tile of an area that depends only on `key`, so that a crowd spreads over it.
lz_tile lz_terrain_scatter(const lz_terrain *terrain, uint32_t area, uint64_t key);

void lz_terrain_free(lz_terrain *terrain);
