// A map that grows with the crowd. The first district is the map as it was drawn, with the objects
// that the story names. Each further one has a copy of every place, door and thing of the legend.
// Like the members of crowds, copies are anonymous, so that districts share arguments and plans.
#pragma once

#include "base/diags.h"
#include "facts/term.h"

typedef struct lz_districts {
    lz_span span;
    uint32_t size;    // Members to a district, or 0 if the map does not grow.
    uint32_t count;   // At least 1.
    lz_ids originals; // The named objects that have copies, rising.
    lz_ids ranks;     // By named object: its position among `originals`, or LZ_NONE.
} lz_districts;

struct lz_story;

/// The district that a character starts in. Members are dealt out in turn, so each district gets
/// its share of every crowd.
uint32_t lz_district_of(const struct lz_story *story, uint32_t character);

/// The district's own copy of a named object. A value that has no copies stays as it is.
lz_value lz_district_value(const struct lz_story *story, uint32_t district, lz_value value);

/// Likewise for each argument of a fact.
void lz_district_term(const struct lz_story *story, uint32_t district, lz_term *term);
