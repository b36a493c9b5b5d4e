// Tells an inquiry how acts stand in the world.
#pragma once

#include "inquiry/inquiry.h"

typedef LZ_ARRAY(lz_act) lz_acts;

lz_view lz_world_truth(void *actor);

/// Appends the acts that the inquiry's character, or with none the director, has in the world.
void lz_world_list_acts(const lz_inquiry *inquiry, void *actor, lz_acts *acts);

/// If the act waits for a lock or for its turn, adds what for and returns true.
bool lz_world_testify_wait(lz_inquiry *inquiry, void *actor, uint32_t id, lz_step *under);

/// Adds why an act has just failed, given the reason in its event.
void lz_world_testify_failure(lz_inquiry *inquiry, const lz_term *action, const char *reason,
                              lz_step *under);
