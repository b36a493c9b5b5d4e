// A leg is a walk along one path at one speed. Whoever has it can tell where the walker is at any
// tick, so positions need no messages.
#pragma once

#include "base/words.h"
#include "map/sight.h"

/// It is a record.
typedef struct lz_pose {
    lz_tile tile;
    lz_facing facing;
} lz_pose;

/// One that stands still has a single corner, and one that is nowhere has LZ_NONE for that.
typedef struct lz_leg {
    uint32_t start;   // The tick.
    uint32_t speed;   // In thousandths of a tile in a second.
    lz_facing facing; // At the end.
    lz_ids corners;
} lz_leg;

/// The first tick at which the walker is at the end, at `rate` ticks a second.
uint32_t lz_leg_end(const lz_leg *leg, uint32_t rate);

/// The last tile that the walker has reached, and where it faces.
lz_pose lz_leg_pose(const lz_leg *leg, uint32_t rate, uint32_t tick);

/// Likewise, and sets `*until` to the first tick at which that can differ.
lz_pose lz_leg_pose_until(const lz_leg *leg, uint32_t rate, uint32_t tick, uint32_t *until);

void lz_leg_write(const lz_leg *leg, lz_words *words);

/// Replaces the content of `leg`.
void lz_leg_read(lz_leg *leg, lz_reader *reader);
