// Tells an inquiry what the director is doing, and what it is not.
#pragma once

#include "inquiry/inquiry.h"

/// Adds how the plot stands, and what the director is doing about it.
void lz_director_testify(lz_inquiry *inquiry, void *actor, lz_step *under);

/// Adds why the plot has this step.
void lz_director_testify_step(lz_inquiry *inquiry, void *actor, const lz_term *action,
                              lz_step *under);

/// Adds why the plot is not bringing the wish about: by the inquiry's character, if it has one.
/// Returns true if an order for it has been given, so that it is up to the performer.
bool lz_director_testify_absence(lz_inquiry *inquiry, void *actor, const lz_wish *wish,
                                 lz_step *under);
