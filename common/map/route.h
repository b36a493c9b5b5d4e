// Routes from area to area, over the doors that one character takes to be open. They cost distance.
#pragma once

#include "map/path.h"

/// The first leg of a route. It is a record.
typedef struct lz_heading {
    uint32_t entry; // The threshold to make for, or LZ_NONE if the route passes no door.
    uint32_t exit;  // The threshold beyond its door.
    lz_tile goal;   // The goal that the route ends at, or LZ_NONE if there is no route.
} lz_heading;

typedef bool lz_door_test(const void *context, uint32_t door);

typedef struct lz_waypoint {
    uint64_t length;
    lz_heading heading;
    bool closed;
} lz_waypoint;

/// Memory for searches on one map. What it remembers changes no result. A zeroed router is ready.
typedef struct lz_router {
    lz_pathfinder finder;
    lz_table distances;
    LZ_ARRAY(lz_waypoint) waypoints;
    lz_table by_threshold;
    lz_heap open;
} lz_router;

/// Finds the shortest route from a floor tile to the nearest of `goals`, which are floor tiles too.
lz_heading lz_route_find(lz_router *router, const lz_map *map, lz_tile from, const lz_ids *goals,
                         lz_door_test *is_open, const void *context);

void lz_router_free(lz_router *router);
