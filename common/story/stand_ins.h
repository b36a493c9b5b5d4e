// Renames the anonymous objects in a request by their order of appearance, so that characters in
// like situations ask the very same question and can share its answer. A story never names one of
// them, so the renaming changes nothing else. A zeroed set is empty and ready.
#pragma once

#include "story/story.h"

typedef struct lz_stand_ins {
    lz_ids originals; // The value that each stand-in replaces.
} lz_stand_ins;

/// The stand-in for an anonymous object: an object just past the story's. Other values stay.
lz_value lz_stand_in(lz_stand_ins *stand_ins, const lz_story *story, lz_value value);
void lz_stand_in_term(lz_stand_ins *stand_ins, const lz_story *story, lz_term *term);

/// The reverse of `lz_stand_in`.
lz_value lz_stand_in_original(const lz_stand_ins *stand_ins, const lz_story *story, lz_value value);

/// Appends `text`, written by writing.h, with each stand-in's real name in its place.
void lz_stand_ins_name(const lz_stand_ins *stand_ins, const lz_story *story, const char *text,
                       lz_text *out);
