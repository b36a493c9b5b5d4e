#include "map/sight.h"

enum {
    EIGHTH = 45 * LZ_DEGREE,
    FULL_TURN = 8 * EIGHTH
};

// The arc tangent of a slope up to 1, as 45z + z(1 - z)(14.02 + 3.8z) degrees.
static int slope_angle(int rise, int run)
{
    int64_t slope = rise * 4096 / run;
    int64_t bulge = slope * (4096 - slope) * (14020 * 4096 + 3800 * slope);
    return (int)((EIGHTH * slope >> 12) + (bulge >> 36));
}

static int bearing(lz_tile from, lz_tile to)
{
    int dx = lz_tile_x(to) - lz_tile_x(from);
    int dy = lz_tile_y(to) - lz_tile_y(from);
    int angle = abs(dy) <= abs(dx) ? slope_angle(abs(dy), abs(dx))
                                   : 2 * EIGHTH - slope_angle(abs(dx), abs(dy));
    angle = dx < 0 ? 4 * EIGHTH - angle : angle;
    return dy < 0 ? FULL_TURN - angle : angle;
}

lz_facing lz_facing_towards(lz_tile from, lz_tile to)
{
    return from == to ? LZ_SOUTH
                      : (lz_facing)(bearing(from, to) + EIGHTH / 2) / EIGHTH % LZ_FACINGS;
}

uint32_t lz_angle_off(lz_tile from, lz_facing facing, lz_tile to)
{
    int off = from == to ? 0 : abs(bearing(from, to) - (int)facing * EIGHTH);
    return (uint32_t)(off > FULL_TURN / 2 ? FULL_TURN - off : off);
}

typedef struct ray {
    const lz_map *map;
    const bool *shut;
    lz_tile ends[2];
} ray;

static bool is_opaque(const ray *self, int x, int y)
{
    size_t cell = lz_map_cell(self->map, lz_tile_at(x, y));
    if (self->map->surfaces[cell] != LZ_SURFACE_DOOR) {
        return self->map->surfaces[cell] == LZ_SURFACE_WALL;
    }
    uint32_t door = self->map->regions[cell];
    return self->shut[door] && door != lz_map_region(self->map, self->ends[0], LZ_SURFACE_DOOR) &&
           door != lz_map_region(self->map, self->ends[1], LZ_SURFACE_DOOR);
}

// Bresenham's line, always drawn from the lesser tile so that it is the same both ways.
bool lz_map_in_sight(const lz_map *map, const bool *shut, lz_tile from, lz_tile to)
{
    ray self = {map, shut, {from < to ? from : to, from < to ? to : from}};
    int x = lz_tile_x(self.ends[0]);
    int y = lz_tile_y(self.ends[0]);
    int across = abs(lz_tile_x(self.ends[1]) - x);
    int down = lz_tile_y(self.ends[1]) - y;
    int dx = lz_order(lz_tile_x(self.ends[1]), x);
    for (int error = across - down; lz_tile_at(x, y) != self.ends[1];) {
        bool goes_across = 2 * error > -down;
        bool goes_down = 2 * error < across;
        if (goes_across && goes_down && is_opaque(&self, x + dx, y) && is_opaque(&self, x, y + 1)) {
            return false;
        }
        x += goes_across ? dx : 0;
        y += goes_down;
        error += (goes_down ? across : 0) - (goes_across ? down : 0);
        if (lz_tile_at(x, y) != self.ends[1] && is_opaque(&self, x, y)) {
            return false;
        }
    }
    return true;
}
