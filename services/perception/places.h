// What can be seen, and who is placed to see it. Everyone in a place notices the named things
// there. A member of a crowd is noticed only by its nearest few by number, so that the work grows
// with the crowd and not with its square. A zeroed value with its story set is empty and ready.
#pragma once

#include "story/story.h"

/// How many members of crowds one character notices.
enum {
    LZ_NEIGHBOURS = 8
};

typedef struct lz_places {
    const lz_story *story;
    lz_store looks;     // The visible facts, filed under their first argument.
    lz_store occupants; // Filed under their place, in rising and in falling order.
} lz_places;

void lz_places_change(lz_places *places, const lz_change *change);

/// Where an object is: itself if it is a place, or LZ_NONE if it is nowhere.
uint32_t lz_places_locate(const lz_places *places, uint32_t object);

/// Appends the visible facts about an object.
void lz_places_describe(const lz_places *places, uint32_t object, lz_terms *facts);

/// Appends what `observer` notices in `place`, apart from itself.
void lz_places_noticed_by(const lz_places *places, uint32_t place, uint32_t observer,
                          lz_ids *objects);

/// Appends the other objects in `place` that are placed to notice `subject`, with a mind or not.
void lz_places_noticing(const lz_places *places, uint32_t place, uint32_t subject, lz_ids *objects);

/// Appends those in `place` who witness an act. `performer` may be LZ_NONE.
void lz_places_witnesses(const lz_places *places, uint32_t place, uint32_t performer,
                         lz_ids *objects);

void lz_places_snapshot(const lz_places *places, lz_words *words);
void lz_places_restore(lz_places *places, lz_reader *reader);
void lz_places_free(lz_places *places);
