// Gathers the facts that go with a request to argue or to plan.
#pragma once

#include "mind/character.h"

/// A zeroed value is empty and ready.
typedef struct lz_evidence {
    lz_terms facts;
    lz_ids crowd; // The values of the anonymous objects that it is about.
} lz_evidence;

/// Makes the evidence be about `value` too, if that is anonymous.
void lz_evidence_about(lz_evidence *evidence, const lz_story *story, lz_value value);

/// Adds, in order, what the character believes of the predicates. Beliefs bring in further members
/// of crowds until there are `crowd_limit`. Facts about all other members are left out, public ones
/// too, so that no request grows with the crowd.
void lz_evidence_gather(lz_evidence *evidence, const lz_thought *thought, const lz_ids *predicates,
                        uint32_t crowd_limit);

/// Adds a 0 for each quantity among the predicates that has no value, as DeLP knows no defaults.
/// A quantity with over 4,096 combinations of arguments, or a number among them, gets none.
void lz_evidence_add_zeros(lz_evidence *evidence, const lz_thought *thought,
                           const lz_ids *predicates);

void lz_evidence_free(lz_evidence *evidence);
