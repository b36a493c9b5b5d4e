// Whether a routine's goal can be performed alongside what else the character is doing. The two
// must agree on its body, its place, the objects that it handles and the emotion that it shows.
#pragma once

#include "mind/character.h"

typedef enum lz_friction {
    LZ_FRICTION_NONE,
    LZ_FRICTION_WHOLE,
    LZ_FRICTION_BODY,
    LZ_FRICTION_PLACE,
    LZ_FRICTION_OBJECT,
    LZ_FRICTION_MANNER,
} lz_friction;

typedef struct lz_conflict {
    lz_friction friction;
    uint32_t detail; // The resources, place, object or manner that the rival needs.
    lz_proposal rival;
} lz_conflict;

/// The form's resources, with those of its action if it is one.
uint32_t lz_mixing_resources(const lz_story *story, const lz_form *form);

/// The first of `others` that the form does not fit with. Its friction is none if all do.
lz_conflict lz_mixing_check(const lz_thought *thought, const lz_form *form,
                            const lz_bindings *bindings, const lz_proposals *others);

/// Appends the goal of an intention.
void lz_mixing_write_rival(lz_text *out, const lz_story *story, const lz_proposal *rival);

/// Appends a clause such as "plant(bomb) needs hands".
void lz_mixing_write(lz_text *out, const lz_story *story, const lz_conflict *conflict);
