// Jump point search, scanning 64 tiles at a time and keeping no node for the turn at the end of a
// diagonal (Harabor and Grastien, "Improving Jump Point Search", 2014).
#include "map/path.h"

enum {
    POINT_BITS = 24 // Enough for LZ_MAP_TILES_MAX, and the longest path fits in the rest.
};

typedef struct search {
    lz_pathfinder *finder;
    const lz_map *map;
    lz_footing footing;
    lz_tile goal;
    uint32_t current;
} search;

static bool is_clear(const search *self, int x, int y)
{
    return lz_map_treads(self->map, self->footing, x, y);
}

static void reach(search *self, lz_tile tile, uint64_t length)
{
    lz_pathfinder *finder = self->finder;
    uint32_t index = lz_table_get(&finder->by_tile, tile);
    if (index == LZ_NONE) {
        index = finder->points.count;
        lz_table_put(&finder->by_tile, tile, index);
        LZ_PUSH(&finder->points, (lz_jump_point){tile, .length = LZ_NO_PATH});
    }
    if (length < finder->points.items[index].length) {
        finder->points.items[index] = (lz_jump_point){tile, self->current, length};
        // Between equals the newest goes first, as it is usually the nearest to the goal.
        uint64_t estimate = length + lz_octile(tile, self->goal);
        lz_heap_push(&finder->open, estimate << POINT_BITS | (~index & ((1U << POINT_BITS) - 1)));
    }
}

// The bits where a line is clear and was not one tile before.
static uint64_t openings(const uint64_t *line, uint32_t word)
{
    return line[word] & ~(line[word] << 1 | (word > 0 ? line[word - 1] >> 63 : 0));
}

// How many steps lead straight to the goal or to an opening on either side; 0 if a wall is first.
static int scan(const search *self, int x, int y, int direction)
{
    const lz_lanes *lanes = &self->map->lanes[self->footing][direction];
    lz_lane_spot from = lz_map_lane_spot(self->map, direction, x, y);
    const uint64_t *line = lanes->bits + (size_t)from.line * lanes->words;
    uint32_t word = (from.along + 1) / 64;
    uint64_t stops = 0;
    for (uint64_t ahead = UINT64_MAX << (from.along + 1) % 64;; ahead = UINT64_MAX, word++) {
        stops = ahead & (~line[word] | openings(line - lanes->words, word) |
                         openings(line + lanes->words, word));
        if (stops != 0) {
            break;
        }
    }
    uint32_t stop = word * 64 + (uint32_t)__builtin_ctzll(stops);
    lz_lane_spot goal =
        lz_map_lane_spot(self->map, direction, lz_tile_x(self->goal), lz_tile_y(self->goal));
    if (goal.line == from.line && goal.along > from.along && goal.along <= stop) {
        return (int)(goal.along - from.along);
    }
    return (line[word] >> stop % 64 & 1) != 0 ? (int)(stop - from.along) : 0;
}

static void jump_straight(search *self, int x, int y, int dx, int dy, uint64_t length)
{
    int steps = scan(self, x, y, dx != 0 ? 1 - dx : 2 - dy);
    if (steps > 0) {
        reach(self, lz_tile_at(x + dx * steps, y + dy * steps),
              length + (uint64_t)steps * LZ_STRAIGHT);
    }
}

static void jump_diagonal(search *self, int x, int y, int dx, int dy, uint64_t length)
{
    while (is_clear(self, x + dx, y) && is_clear(self, x, y + dy) &&
           is_clear(self, x + dx, y + dy)) {
        x += dx;
        y += dy;
        length += LZ_DIAGONAL;
        if (lz_tile_at(x, y) == self->goal) {
            reach(self, self->goal, length);
            return;
        }
        jump_straight(self, x, y, dx, 0, length);
        jump_straight(self, x, y, 0, dy, length);
    }
}

// Where the path between a jump point and its parent stops being diagonal.
static lz_tile turn_between(lz_tile from, lz_tile to)
{
    int dx = lz_tile_x(to) - lz_tile_x(from);
    int dy = lz_tile_y(to) - lz_tile_y(from);
    int steps = abs(dx) < abs(dy) ? abs(dx) : abs(dy);
    return lz_tile_at(lz_tile_x(from) + lz_order(dx, 0) * steps,
                      lz_tile_y(from) + lz_order(dy, 0) * steps);
}

static void expand_start(search *self, int x, int y)
{
    for (int side = -1; side <= 1; side += 2) {
        jump_straight(self, x, y, side, 0, 0);
        jump_straight(self, x, y, 0, side, 0);
        jump_diagonal(self, x, y, side, -1, 0);
        jump_diagonal(self, x, y, side, 1, 0);
    }
}

// Every point but the start and the goal was reached by a straight step.
static void expand(search *self, lz_jump_point point)
{
    int x = lz_tile_x(point.tile);
    int y = lz_tile_y(point.tile);
    if (point.parent == LZ_NONE) {
        expand_start(self, x, y);
        return;
    }
    lz_tile turn = turn_between(self->finder->points.items[point.parent].tile, point.tile);
    int dx = lz_order(x, lz_tile_x(turn));
    int dy = lz_order(y, lz_tile_y(turn));
    jump_straight(self, x, y, dx, dy, point.length);
    for (int side = -1; side <= 1; side += 2) {
        int side_x = dy * side;
        int side_y = dx * side;
        if (is_clear(self, x + side_x, y + side_y) &&
            !is_clear(self, x + side_x - dx, y + side_y - dy)) {
            jump_straight(self, x, y, side_x, side_y, point.length);
            jump_diagonal(self, x, y, dx + side_x, dy + side_y, point.length);
        }
    }
}

static void trace(const lz_pathfinder *finder, uint32_t last, lz_ids *corners)
{
    uint32_t first = corners->count;
    const lz_jump_point *point = &finder->points.items[last];
    LZ_PUSH(corners, point->tile);
    while (point->parent != LZ_NONE) {
        const lz_jump_point *parent = &finder->points.items[point->parent];
        lz_tile turn = turn_between(parent->tile, point->tile);
        if (turn != point->tile && turn != parent->tile) {
            LZ_PUSH(corners, turn);
        }
        LZ_PUSH(corners, parent->tile);
        point = parent;
    }
    for (uint32_t low = first, high = corners->count - 1; low < high; low++, high--) {
        lz_tile kept = corners->items[low];
        corners->items[low] = corners->items[high];
        corners->items[high] = kept;
    }
}

// Whether a path that is diagonal and then straight is clear. None can be shorter.
static bool runs_clear(const search *self, lz_tile from, lz_tile to)
{
    int x = lz_tile_x(from);
    int y = lz_tile_y(from);
    while (lz_tile_at(x, y) != to) {
        int dx = lz_order(lz_tile_x(to), x);
        int dy = lz_order(lz_tile_y(to), y);
        if (!is_clear(self, x + dx, y + dy) ||
            (dx != 0 && dy != 0 && !(is_clear(self, x + dx, y) && is_clear(self, x, y + dy)))) {
            return false;
        }
        x += dx;
        y += dy;
    }
    return true;
}

bool lz_path_is_direct(const lz_map *map, lz_footing footing, lz_tile from, lz_tile to)
{
    search self = {.map = map, .footing = footing};
    return is_clear(&self, lz_tile_x(from), lz_tile_y(from)) &&
           is_clear(&self, lz_tile_x(to), lz_tile_y(to)) &&
           (runs_clear(&self, from, to) || runs_clear(&self, to, from));
}

// One large search must not make every later one pay for clearing its table.
static void reset(lz_pathfinder *finder)
{
    if (finder->by_tile.capacity > 16 * (finder->points.count + 16)) {
        lz_table_free(&finder->by_tile);
    }
    lz_table_clear(&finder->by_tile);
    finder->points.count = 0;
    finder->open.count = 0;
}

uint64_t lz_path_find(lz_pathfinder *finder, const lz_map *map, lz_footing footing, lz_tile from,
                      lz_tile to, lz_ids *corners)
{
    search self = {finder, map, footing, to, LZ_NONE};
    bool keeps_to_area = footing == LZ_ON_FLOOR || map->doors.count == 0;
    if (!is_clear(&self, lz_tile_x(from), lz_tile_y(from)) ||
        !is_clear(&self, lz_tile_x(to), lz_tile_y(to)) ||
        (keeps_to_area &&
         map->regions[lz_map_cell(map, from)] != map->regions[lz_map_cell(map, to)])) {
        return LZ_NO_PATH;
    }
    reset(finder);
    reach(&self, from, 0);
    while (finder->open.count > 0) {
        self.current = ~(uint32_t)lz_heap_pop(&finder->open) & ((1U << POINT_BITS) - 1);
        lz_jump_point point = finder->points.items[self.current];
        if (point.tile == to) {
            if (corners != NULL) {
                trace(finder, self.current, corners);
            }
            return point.length;
        }
        finder->points.items[self.current].closed = true;
        if (!point.closed) {
            expand(&self, point);
        }
    }
    return LZ_NO_PATH;
}

void lz_pathfinder_free(lz_pathfinder *finder)
{
    LZ_FREE(&finder->points);
    lz_table_free(&finder->by_tile);
    LZ_FREE(&finder->open);
}
