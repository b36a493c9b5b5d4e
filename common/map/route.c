// A* over thresholds. Lengths inside an area come from the path finder, and those that were
// hard to find are kept for next time.
#include "map/route.h"

enum {
    DISTANCES_MAX = 1 << 14,
    POINTS_WORTH_KEEPING = 16,
    GRAIN = 64, // Lengths are counted in this many of the path finder's units, to fit a table.
    THRESHOLD_BITS = 24,
};

typedef struct routing {
    lz_router *router;
    const lz_map *map;
    const lz_ids *goals;
    lz_door_test *is_open;
    const void *context;
    lz_waypoint best; // The shortest whole route so far.
} routing;

static uint64_t distance(routing *self, lz_footing footing, lz_tile from, lz_tile to)
{
    lz_router *router = self->router;
    if (lz_path_is_direct(self->map, footing, from, to)) {
        return lz_octile(from, to) / GRAIN;
    }
    uint64_t key = from < to ? lz_table_pair(from, to) : lz_table_pair(to, from);
    uint32_t known = lz_table_get(&router->distances, key);
    if (known == LZ_NONE) {
        uint64_t grains = lz_path_find(&router->finder, self->map, footing, from, to, NULL) / GRAIN;
        known = grains < LZ_NONE ? (uint32_t)grains : LZ_NONE - 1;
        if (router->distances.count == DISTANCES_MAX) {
            lz_table_clear(&router->distances);
        }
        if (router->finder.points.count >= POINTS_WORTH_KEEPING) {
            lz_table_put(&router->distances, key, known);
        }
    }
    return known;
}

static uint64_t estimate(const routing *self, lz_tile from)
{
    uint64_t least = LZ_NO_PATH;
    for (uint32_t i = 0; i < self->goals->count; i++) {
        uint64_t length = lz_octile(from, self->goals->items[i]);
        least = length < least ? length : least;
    }
    return least / GRAIN;
}

static void reach(routing *self, uint32_t threshold, lz_waypoint waypoint)
{
    lz_router *router = self->router;
    uint32_t index = lz_table_get(&router->by_threshold, threshold);
    if (index == LZ_NONE) {
        index = router->waypoints.count;
        lz_table_put(&router->by_threshold, threshold, index);
        LZ_PUSH(&router->waypoints, (lz_waypoint){LZ_NO_PATH});
    }
    if (waypoint.length < router->waypoints.items[index].length) {
        router->waypoints.items[index] = waypoint;
        uint64_t total =
            waypoint.length + estimate(self, self->map->thresholds.items[threshold].outside);
        lz_heap_push(&router->open, total << THRESHOLD_BITS | threshold);
    }
}

static void pass_door(routing *self, lz_tile from, uint32_t entry, lz_waypoint so_far)
{
    const lz_threshold *near = &self->map->thresholds.items[entry];
    const lz_doorway *door = &self->map->doors.items[near->door];
    uint64_t at_least =
        so_far.length + lz_octile(from, near->outside) / GRAIN + estimate(self, near->outside);
    if (at_least >= self->best.length || !self->is_open(self->context, near->door)) {
        return;
    }
    so_far.length += distance(self, LZ_ON_FLOOR, from, near->outside) + 2 * LZ_STRAIGHT / GRAIN;
    for (uint32_t exit = door->first_threshold;
         exit < door->first_threshold + door->threshold_count; exit++) {
        if (exit == entry) {
            continue;
        }
        lz_waypoint beyond = so_far;
        beyond.length +=
            distance(self, LZ_ON_DOORS, near->inside, self->map->thresholds.items[exit].inside);
        if (beyond.heading.entry == LZ_NONE) {
            beyond.heading = (lz_heading){entry, exit};
        }
        reach(self, exit, beyond);
    }
}

static void expand(routing *self, lz_tile from, lz_waypoint so_far)
{
    uint32_t area = lz_map_region(self->map, from, LZ_SURFACE_FLOOR);
    for (uint32_t i = 0; i < self->goals->count; i++) {
        lz_waypoint whole = so_far;
        whole.heading.goal = self->goals->items[i];
        if (lz_map_region(self->map, whole.heading.goal, LZ_SURFACE_FLOOR) == area) {
            whole.length += distance(self, LZ_ON_FLOOR, from, whole.heading.goal);
            self->best = whole.length < self->best.length ? whole : self->best;
        }
    }
    const lz_ids *thresholds = &self->map->areas.items[area].thresholds;
    for (uint32_t i = 0; i < thresholds->count; i++) {
        pass_door(self, from, thresholds->items[i], so_far);
    }
}

lz_heading lz_route_find(lz_router *router, const lz_map *map, lz_tile from, const lz_ids *goals,
                         lz_door_test *is_open, const void *context)
{
    const lz_heading nowhere = {LZ_NONE, LZ_NONE, LZ_NONE};
    routing self = {router, map, goals, is_open, context, {LZ_NO_PATH, nowhere}};
    router->waypoints.count = 0;
    router->open.count = 0;
    lz_table_clear(&router->by_threshold);
    if (goals->count > 0) {
        expand(&self, from, (lz_waypoint){0, nowhere});
    }
    while (router->open.count > 0 && router->open.items[0] >> THRESHOLD_BITS < self.best.length) {
        uint32_t threshold = (uint32_t)lz_heap_pop(&router->open) & ((1U << THRESHOLD_BITS) - 1);
        lz_waypoint *waypoint =
            &router->waypoints.items[lz_table_get(&router->by_threshold, threshold)];
        lz_waypoint so_far = *waypoint;
        waypoint->closed = true;
        if (!so_far.closed) {
            expand(&self, map->thresholds.items[threshold].outside, so_far);
        }
    }
    return self.best.heading;
}

void lz_router_free(lz_router *router)
{
    lz_pathfinder_free(&router->finder);
    lz_table_free(&router->distances);
    LZ_FREE(&router->waypoints);
    lz_table_free(&router->by_threshold);
    LZ_FREE(&router->open);
}
