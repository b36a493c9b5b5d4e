#include "grids.h"
#include "map/leg.h"
#include "map/route.h"

#include <string.h>

static bool can_step(const lz_map *map, lz_footing footing, int x, int y, int dx, int dy)
{
    return lz_map_treads(map, footing, x + dx, y + dy) && lz_map_treads(map, footing, x + dx, y) &&
           lz_map_treads(map, footing, x, y + dy);
}

// Dijkstra's algorithm, tile by tile. The caller frees the lengths.
static uint64_t *flood(const lz_map *map, lz_footing footing, lz_tile from)
{
    uint64_t *lengths = lz_alloc((size_t)map->width * map->height, sizeof *lengths);
    memset(lengths, 0xFF, (size_t)map->width * map->height * sizeof *lengths);
    lz_heap open = {0};
    lz_heap_push(&open, from);
    while (open.count > 0) {
        uint64_t key = lz_heap_pop(&open);
        lz_tile tile = (lz_tile)key;
        if (lengths[lz_map_cell(map, tile)] != LZ_NO_PATH) {
            continue;
        }
        lengths[lz_map_cell(map, tile)] = key >> 32;
        for (int way = 0; way < 9; way++) {
            int dx = way % 3 - 1;
            int dy = way / 3 - 1;
            lz_tile next = lz_tile_at(lz_tile_x(tile) + dx, lz_tile_y(tile) + dy);
            if (can_step(map, footing, lz_tile_x(tile), lz_tile_y(tile), dx, dy) &&
                lengths[lz_map_cell(map, next)] == LZ_NO_PATH) {
                lz_heap_push(&open, ((key >> 32) + lz_octile(tile, next)) << 32 | next);
            }
        }
    }
    LZ_FREE(&open);
    return lengths;
}

static uint64_t walk_along(const lz_map *map, lz_footing footing, const lz_ids *corners)
{
    uint64_t length = 0;
    for (uint32_t i = 1; i < corners->count; i++) {
        int x = lz_tile_x(corners->items[i - 1]);
        int y = lz_tile_y(corners->items[i - 1]);
        int dx = lz_order(lz_tile_x(corners->items[i]), x);
        int dy = lz_order(lz_tile_y(corners->items[i]), y);
        for (; lz_tile_at(x, y) != corners->items[i]; x += dx, y += dy) {
            assert_true(can_step(map, footing, x, y, dx, dy));
            length += dx != 0 && dy != 0 ? LZ_DIAGONAL : LZ_STRAIGHT;
        }
    }
    return length;
}

static void test_path_is_as_short_as_dijkstras_and_cuts_no_corner(void **state)
{
    (void)state;
    lz_pathfinder finder = {0};
    lz_ids corners = {0};
    for (uint32_t seed = 0; seed < 160; seed++) {
        lz_rng rng = lz_rng_stream(seed, "test", "paths");
        lz_map *map = lz_test_random_map(&rng, seed % 10 == 0 ? 140 : 24);
        lz_footing footing = seed % 3 == 0 ? LZ_ON_FLOOR : LZ_ON_BOTH;
        lz_tile from = lz_test_floor(map, &rng);
        uint64_t *lengths = flood(map, footing, from);
        for (int i = 0; i < 15; i++) {
            lz_tile to = lz_test_floor(map, &rng);
            if (lz_path_is_direct(map, footing, from, to)) {
                assert_int_equal(lengths[lz_map_cell(map, to)], lz_octile(from, to));
            }
            corners.count = 0;
            uint64_t length = lz_path_find(&finder, map, footing, from, to, &corners);
            if (length != lengths[lz_map_cell(map, to)]) {
                fail_msg("seed %u, path %d", seed, i);
            }
            if (length != LZ_NO_PATH) {
                assert_int_equal(corners.items[0], from);
                assert_int_equal(LZ_LAST(&corners), to);
                assert_int_equal(walk_along(map, footing, &corners), length);
            }
        }
        free(lengths);
        lz_map_destroy(&map);
    }
    LZ_FREE(&corners);
    lz_pathfinder_free(&finder);
}

static bool is_open(const void *context, uint32_t door)
{
    return (*(const uint32_t *)context >> door % 32 & 1) != 0;
}

static lz_heading route(lz_router *router, const lz_map *map, lz_tile from, lz_tile to,
                        uint32_t open)
{
    return lz_route_find(router, map, from, &(lz_ids){&to, 1}, is_open, &open);
}

static void test_route_costs_distance_and_keeps_to_open_doors(void **state)
{
    (void)state;
    lz_map *map = lz_test_map("..D.D..\n"
                              "..@@@..\n"
                              "...@...\n"
                              "...D...\n");
    lz_router router = {0};
    lz_tile west = lz_tile_at(0, 0);
    lz_tile east = lz_tile_at(6, 0);
    assert_int_equal(map->thresholds.items[route(&router, map, west, east, 7).entry].door, 0);
    assert_int_equal(map->thresholds.items[route(&router, map, west, east, 5).entry].door, 2);
    assert_int_equal(route(&router, map, west, east, 1).goal, LZ_NONE);
    assert_int_equal(route(&router, map, west, lz_tile_at(2, 3), 0).entry, LZ_NONE);
    lz_router_free(&router);
    lz_map_destroy(&map);
}

static void test_route_followed_door_by_door_arrives_whenever_a_path_exists(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 200; seed++) {
        lz_rng rng = lz_rng_stream(seed, "test", "routes");
        lz_map *map = lz_test_random_map(&rng, 16);
        lz_router router = {0};
        lz_tile from = lz_test_floor(map, &rng);
        lz_tile to = lz_test_floor(map, &rng);
        bool exists = lz_path_find(&router.finder, map, LZ_ON_BOTH, from, to, NULL) != LZ_NO_PATH;
        lz_heading heading = route(&router, map, from, to, UINT32_MAX);
        for (uint32_t legs = 0; heading.entry != LZ_NONE && legs < map->thresholds.count; legs++) {
            heading =
                route(&router, map, map->thresholds.items[heading.exit].outside, to, UINT32_MAX);
        }
        if (heading.entry != LZ_NONE || heading.goal != (exists ? to : LZ_NONE)) {
            fail_msg("seed %u", seed);
        }
        lz_router_free(&router);
        lz_map_destroy(&map);
    }
}

static void test_leg_gives_a_tile_and_a_facing_for_every_tick(void **state)
{
    (void)state;
    lz_tile corners[] = {lz_tile_at(0, 0), lz_tile_at(2, 2), lz_tile_at(5, 2)};
    lz_leg leg = {100, 2000, LZ_NORTH, {corners, 3}};
    assert_int_equal(lz_leg_end(&leg, 10), 130); // 5.83 tiles at 2 a second.
    assert_int_equal(lz_leg_pose(&leg, 10, 107).tile, lz_tile_at(0, 0));
    assert_int_equal(lz_leg_pose(&leg, 10, 108).tile, lz_tile_at(1, 1));
    assert_int_equal(lz_leg_pose(&leg, 10, 129).tile, lz_tile_at(4, 2));
    assert_int_equal(lz_leg_pose(&leg, 10, 129).facing, LZ_EAST);
    assert_int_equal(lz_leg_pose(&leg, 10, 130).tile, lz_tile_at(5, 2));
    assert_int_equal(lz_leg_pose(&leg, 10, 130).facing, LZ_NORTH);
    for (uint32_t tick = 100, until = 0; tick < 130; tick = until) {
        lz_tile tile = lz_leg_pose_until(&leg, 10, tick, &until).tile;
        assert_int_equal(lz_leg_pose(&leg, 10, until - 1).tile, tile);
        assert_int_not_equal(lz_leg_pose(&leg, 10, until).tile, tile);
    }
}

static void test_sight_is_stopped_by_walls_and_shut_doors_but_not_by_gaps(void **state)
{
    (void)state;
    lz_map *map = lz_test_map("..@..\n"
                              "..D..\n"
                              ".. ..\n"
                              ".@...\n"
                              "@....\n");
    assert_false(lz_map_in_sight(map, &(bool){false}, lz_tile_at(0, 0), lz_tile_at(4, 0)));
    assert_true(lz_map_in_sight(map, &(bool){false}, lz_tile_at(0, 1), lz_tile_at(4, 1)));
    assert_false(lz_map_in_sight(map, &(bool){true}, lz_tile_at(0, 1), lz_tile_at(4, 1)));
    assert_true(lz_map_in_sight(map, &(bool){true}, lz_tile_at(0, 1), lz_tile_at(2, 1)));
    assert_true(lz_map_in_sight(map, &(bool){true}, lz_tile_at(0, 2), lz_tile_at(4, 2)));
    assert_false(lz_map_in_sight(map, &(bool){true}, lz_tile_at(0, 3), lz_tile_at(1, 4)));
    lz_map_destroy(&map);
}

static void test_sight_angles_are_within_a_tenth_of_a_degree(void **state)
{
    (void)state;
    static const struct {
        int x;
        int y;
        uint32_t off_east;
    } cases[] = {{60, 50, 0},      {60, 60, 45000}, {50, 40, 90000},  {40, 50, 180000},
                 {54, 53, 36870},  {53, 46, 53130}, {38, 55, 157380}, {99, 51, 1169},
                 {45, 38, 112620}, {60, 51, 5711}};
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        uint32_t off =
            lz_angle_off(lz_tile_at(50, 50), LZ_EAST, lz_tile_at(cases[i].x, cases[i].y));
        assert_in_range(off + 100, cases[i].off_east, cases[i].off_east + 200);
    }
    assert_int_equal(lz_angle_off(lz_tile_at(5, 5), LZ_NORTH, lz_tile_at(6, 6)), 135 * LZ_DEGREE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_path_is_as_short_as_dijkstras_and_cuts_no_corner),
        cmocka_unit_test(test_route_costs_distance_and_keeps_to_open_doors),
        cmocka_unit_test(test_route_followed_door_by_door_arrives_whenever_a_path_exists),
        cmocka_unit_test(test_leg_gives_a_tile_and_a_facing_for_every_tick),
        cmocka_unit_test(test_sight_is_stopped_by_walls_and_shut_doors_but_not_by_gaps),
        cmocka_unit_test(test_sight_angles_are_within_a_tenth_of_a_degree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
