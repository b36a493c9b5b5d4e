// The two file formats. Both have a header that ends with `map`, and then a line for each row.
#include "map/lines.h"
#include "map/map.h"

typedef struct format {
    lz_legend tiles;
    const char *listed;
} format;

static const format cogbot = {{{['@'] = LZ_SURFACE_WALL,
                                [' '] = LZ_SURFACE_GAP,
                                ['.'] = LZ_SURFACE_FLOOR,
                                [LZ_MAP_START] = LZ_SURFACE_FLOOR,
                                ['D'] = LZ_SURFACE_DOOR}},
                              "'.' floor, '@' wall, 'D' door, 'X' start, a space"};

static const format moving_ai = {{{['@'] = LZ_SURFACE_WALL,
                                   ['O'] = LZ_SURFACE_WALL,
                                   ['T'] = LZ_SURFACE_WALL,
                                   ['W'] = LZ_SURFACE_GAP,
                                   ['.'] = LZ_SURFACE_FLOOR,
                                   ['G'] = LZ_SURFACE_FLOOR,
                                   ['S'] = LZ_SURFACE_FLOOR}},
                                 "'.', 'G' or 'S' floor, '@', 'O' or 'T' wall, 'W' water"};

typedef struct reading {
    const lz_source *source;
    const lz_legend *legend;
    lz_diags *diags;
    const format *format;
    uint32_t line;
    lz_map *map;
} reading;

static bool read_setting(reading *self, lz_span key, lz_span *line)
{
    lz_map *map = self->map;
    if (lz_span_is(key, "height") || lz_span_is(key, "width")) {
        return lz_line_take_number(line, "a number of tiles", 1, LZ_MAP_SIDE_MAX,
                                   lz_span_is(key, "width") ? &map->width : &map->height,
                                   self->diags);
    }
    if (lz_span_is(key, "type") && lz_span_is(lz_line_take_word(line), "octile")) {
        self->format = &moving_ai;
        return true;
    }
    lz_diags_error(self->diags, key, "expected 'type octile', 'height N', 'width N' or 'map'");
    return false;
}

static bool check_size(reading *self, lz_span at)
{
    const lz_map *map = self->map;
    if (map->width == 0 || map->height == 0) {
        lz_diags_error(self->diags, at, "expected '%s N' before 'map'",
                       map->height == 0 ? "height" : "width");
        return false;
    }
    if (map->width * map->height > LZ_MAP_TILES_MAX) {
        lz_diags_error(self->diags, at, "a map may have at most %d tiles, and this has %u",
                       LZ_MAP_TILES_MAX, map->width * map->height);
        return false;
    }
    return true;
}

static bool read_header(reading *self)
{
    for (;;) {
        lz_span line = lz_line_at(self->source, self->line++);
        lz_span key = lz_line_take_word(&line);
        if (key.length == 0 && key.offset < self->source->length) {
            continue;
        }
        bool is_last = lz_span_is(key, "map");
        if (!is_last && !read_setting(self, key, &line)) {
            return false;
        }
        if (!lz_line_is_blank(line)) {
            lz_diags_error(self->diags, lz_line_take_word(&line), "expected the end of the line");
            return false;
        }
        if (is_last) {
            return check_size(self, key);
        }
    }
}

static bool read_tile(reading *self, lz_span at, lz_tile tile)
{
    const char *text = lz_span_text(at);
    unsigned char mark = (unsigned char)*text;
    uint8_t surface = mark < LZ_MAP_MARKS ? self->format->tiles.surfaces[mark] : LZ_SURFACE_UNKNOWN;
    bool is_point = surface != LZ_SURFACE_UNKNOWN && mark == LZ_MAP_START;
    if (surface == LZ_SURFACE_UNKNOWN && mark < LZ_MAP_MARKS && self->legend != NULL) {
        surface = self->legend->surfaces[mark];
        is_point = true;
    }
    if (surface == LZ_SURFACE_UNKNOWN) {
        lz_diags_error(self->diags, at,
                       "unknown tile '%.*s'; the tiles are %s, and the letters that a story's "
                       "'map' statement names",
                       mark == '\t' ? 2 : (int)lz_utf8_length(text, at.length),
                       mark == '\t' ? "\\t" : text, self->format->listed);
        return false;
    }
    self->map->surfaces[lz_map_cell(self->map, tile)] = surface;
    if (is_point) {
        LZ_PUSH(&self->map->points, (lz_point){tile, *text});
    }
    return true;
}

static void read_row(reading *self, lz_span line, int y)
{
    uint32_t width = self->map->width;
    uint32_t x = 0;
    for (; x < width && line.length > 0; x++, line.offset++, line.length--) {
        if (!read_tile(self, line, lz_tile_at((int)x, y))) {
            return;
        }
    }
    if (x < width) {
        lz_diags_error(self->diags, line, "this row has %u tile%s, but the width is %u", x,
                       x == 1 ? "" : "s", width);
    } else if (!lz_line_is_blank(line)) {
        lz_diags_error(self->diags, line, "this row has more tiles than the width of %u", width);
    }
}

static void read_rows(reading *self)
{
    lz_map *map = self->map;
    map->surfaces = lz_alloc((size_t)map->width * map->height, sizeof *map->surfaces);
    for (uint32_t y = 0; y < map->height && !lz_diags_full(self->diags); y++) {
        lz_span line = lz_line_at(self->source, self->line++);
        if (line.offset == self->source->length) {
            lz_diags_error(self->diags, line, "the map ends after %u row%s, but the height is %u",
                           y, y == 1 ? "" : "s", map->height);
            return;
        }
        read_row(self, line, (int)y);
    }
    while (self->line < self->source->line_starts.count && !lz_diags_full(self->diags)) {
        lz_span line = lz_line_at(self->source, self->line++);
        if (!lz_line_is_blank(line)) {
            lz_diags_error(self->diags, line, "the map has more rows than the height of %u",
                           map->height);
            return;
        }
    }
}

lz_map *lz_map_read(const lz_source *source, const lz_legend *legend, lz_diags *diags)
{
    uint32_t errors = diags->errors;
    reading self = {source, legend, diags, &cogbot, .map = lz_alloc(1, sizeof *self.map)};
    if (read_header(&self)) {
        read_rows(&self);
    }
    if (diags->errors > errors || lz_diags_full(diags)) {
        lz_map_destroy(&self.map);
    } else {
        lz_map_survey(self.map);
    }
    return self.map;
}
