#include "map/trips.h"

#include "map/lines.h"

// After the bucket and the map's name: its width and height, two tiles, and the length.
enum {
    LAST_FIELDS = 7
};

static bool read_tile(lz_span *line, const lz_map *map, lz_tile *tile, lz_diags *diags)
{
    uint32_t x = 0;
    uint32_t y = 0;
    bool read = lz_line_take_number(line, "a column", 0, map->width - 1, &x, diags) &&
                lz_line_take_number(line, "a row", 0, map->height - 1, &y, diags);
    *tile = lz_tile_at((int)x, (int)y);
    return read;
}

static bool read_size(lz_span *line, const lz_map *map, lz_diags *diags)
{
    lz_span rest = *line;
    uint32_t width = 0;
    uint32_t height = 0;
    if (!lz_line_take_number(line, "the map's width", 1, LZ_MAP_SIDE_MAX, &width, diags) ||
        !lz_line_take_number(line, "the map's height", 1, LZ_MAP_SIDE_MAX, &height, diags)) {
        return false;
    }
    if (width != map->width || height != map->height) {
        lz_diags_error(diags, lz_line_take_word(&rest),
                       "this problem is for a map of %u by %u tiles, but the map has %u by %u",
                       width, height, map->width, map->height);
        return false;
    }
    return true;
}

// The map's name may hold spaces, so the fields are counted from the end.
static void read_trip(lz_span line, const lz_map *map, lz_trips *trips, lz_diags *diags)
{
    uint32_t fields = 0;
    for (lz_span rest = line; lz_line_take_word(&rest).length > 0;) {
        fields++;
    }
    if (fields < 2 + LAST_FIELDS) {
        lz_diags_error(diags, line,
                       "found %u field%s; a problem has a bucket, a map, its width and height, the "
                       "start's column and row, the goal's, and a length",
                       fields, fields == 1 ? "" : "s");
        return;
    }
    for (; fields > LAST_FIELDS; fields--) {
        lz_line_take_word(&line);
    }
    lz_trip trip;
    if (read_size(&line, map, diags) && read_tile(&line, map, &trip.from, diags) &&
        read_tile(&line, map, &trip.to, diags)) {
        LZ_PUSH(trips, trip);
    }
}

bool lz_trips_read(const lz_source *source, const lz_map *map, lz_trips *trips, lz_diags *diags)
{
    uint32_t errors = diags->errors;
    for (uint32_t i = 0; i < source->line_starts.count && !lz_diags_full(diags); i++) {
        lz_span line = lz_line_at(source, i);
        lz_span rest = line;
        lz_span first = lz_line_take_word(&rest);
        if (first.length > 0 && (trips->count > 0 || !lz_span_is(first, "version"))) {
            read_trip(line, map, trips, diags);
        }
    }
    if (trips->count == 0 && diags->errors == errors) {
        lz_diags_error(diags, lz_line_at(source, 0), "this file lists no problems");
    }
    return diags->errors == errors;
}
