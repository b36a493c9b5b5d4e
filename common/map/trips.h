// Moving AI's scenario files, which list pairs of tiles on one map.
#pragma once

#include "map/map.h"

typedef struct lz_trip {
    lz_tile from;
    lz_tile to;
} lz_trip;

typedef LZ_ARRAY(lz_trip) lz_trips;

/// Appends the file's problems. Returns false after adding the reasons to `diags`.
bool lz_trips_read(const lz_source *source, const lz_map *map, lz_trips *trips, lz_diags *diags);
