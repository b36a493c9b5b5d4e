#include "story/districts.h"

#include "story/story.h"

uint32_t lz_district_of(const lz_story *story, uint32_t character)
{
    return character >= story->first_member && character < story->first_spare
               ? (character - story->first_member) % story->districts.count
               : 0;
}

lz_value lz_district_value(const lz_story *story, uint32_t district, lz_value value)
{
    const lz_districts *districts = &story->districts;
    uint32_t object = lz_value_object(value);
    if (district == 0 || object >= districts->ranks.count ||
        districts->ranks.items[object] == LZ_NONE) {
        return value;
    }
    return lz_object_value(story->named_objects + (district - 1) * districts->originals.count +
                           districts->ranks.items[object]);
}

void lz_district_term(const lz_story *story, uint32_t district, lz_term *term)
{
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        term->args[i] = lz_district_value(story, district, term->args[i]);
    }
}
