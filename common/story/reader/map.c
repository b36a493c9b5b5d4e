// The `map` statement: `map "FILE" { MARK NAME. COLUMN, ROW NAME: KIND. }`.
#include "story/reader/terrain.h"

#include <string.h>

enum {
    DOOR_AREAS_MAX = 8
};

// One line of the legend.
typedef struct label {
    lz_span span;
    char mark; // Or 0 if it gives a tile.
    lz_tile tile;
    uint32_t object;
    bool has_kind; // Otherwise its tile decides between a place and a door.
} label;

typedef LZ_ARRAY(label) label_list;

static uint32_t declare(lz_parser *parser, lz_signature signature, lz_visibility visibility)
{
    lz_symbols_intern(&parser->predicate_names, signature.name, strlen(signature.name));
    return lz_add_predicate(
        parser, (lz_predicate){signature, visibility, .kind = LZ_NONE, .known = LZ_NONE});
}

static bool declare_predicates(lz_parser *parser)
{
    lz_terrain *terrain = &parser->story->terrain;
    lz_span span = parser->lexer.previous.span;
    if (terrain->open != 0) {
        return lz_parser_error(parser, span, "a story has one map, and this is a second");
    }
    terrain->open = declare(parser, (lz_signature){"open", span, 1, {LZ_KIND_DOOR}}, LZ_VISIBLE);
    terrain->connects = declare(
        parser, (lz_signature){"connects", span, 3, {LZ_KIND_DOOR, LZ_KIND_PLACE, LZ_KIND_PLACE}},
        LZ_PUBLIC);
    terrain->blocks = declare(
        parser, (lz_signature){"blocks", span, 2, {LZ_KIND_THING, LZ_KIND_DOOR}}, LZ_VISIBLE);
    lz_parser_statement(parser)->index = 0;
    return true;
}

bool lz_require_map(lz_parser *parser)
{
    return parser->story->terrain.open != 0 || parser->story->external ||
           lz_parser_error(parser, parser->lexer.previous.span,
                           "'%.*s' needs a map; add one with 'map \"FILE\".', or leave it "
                           "to a game with 'world external.'",
                           LZ_TOKEN_TEXT(parser->lexer.previous));
}

static bool read_position(lz_parser *parser, label *line)
{
    lz_token token = parser->lexer.token;
    if (token.kind == LZ_TOKEN_NUMBER) {
        uint32_t x = 0;
        uint32_t y = 0;
        bool read = lz_parser_whole(parser, 0, LZ_MAP_SIDE_MAX, &x) &&
                    lz_parser_expect(parser, ",") &&
                    lz_parser_whole(parser, 0, LZ_MAP_SIDE_MAX, &y);
        line->tile = lz_tile_at((int)x, (int)y);
        return read;
    }
    if (token.kind != LZ_TOKEN_NAME || token.span.length != 1 || lz_token_is(token, "_")) {
        return lz_lexer_unexpected(&parser->lexer, "one letter, 'COLUMN, ROW' or '}'");
    }
    line->mark = *lz_span_text(lz_lexer_advance(&parser->lexer).span);
    return true;
}

static bool read_object(lz_parser *parser, label *line)
{
    lz_story *story = parser->story;
    lz_token name = parser->lexer.token;
    line->object = lz_token_find(name, &story->object_names);
    line->has_kind = line->object != LZ_NONE;
    if (line->has_kind && !lz_token_is(lz_lexer_peek(&parser->lexer), ":")) {
        lz_lexer_advance(&parser->lexer);
        return true;
    }
    if (!lz_parser_fresh(parser, &story->object_names, "object", &name)) {
        return false;
    }
    line->object = story->objects.count;
    LZ_PUSH(&story->objects,
            (lz_object){line->mark >= 'a' ? LZ_KIND_DOOR : LZ_KIND_PLACE, LZ_NONE});
    line->has_kind = lz_parser_accept(parser, ":");
    uint32_t kind = LZ_LAST(&story->objects).kind;
    if (line->has_kind && !lz_parser_known(parser, &parser->kind_names, "kind", &kind)) {
        return false;
    }
    if (kind == LZ_KIND_NUMBER) {
        return lz_parser_error(parser, parser->lexer.previous.span, "an object cannot be a number");
    }
    LZ_LAST(&story->objects).kind = kind;
    return true;
}

static bool is_a(const lz_story *story, const label *line, uint32_t kind)
{
    return lz_story_is_a(story, lz_object_value(line->object), kind);
}

static bool read_legend(lz_parser *parser, label_list *labels, lz_legend *legend)
{
    if (!lz_parser_accept(parser, "{")) {
        return lz_parser_stop(parser);
    }
    while (!lz_parser_accept(parser, "}")) {
        label line = {parser->lexer.token.span, .tile = LZ_NONE};
        if (!read_position(parser, &line) || !read_object(parser, &line) ||
            !lz_parser_stop(parser)) {
            return false;
        }
        uint8_t *surface = &legend->surfaces[(unsigned char)line.mark];
        if (line.mark != 0 && *surface != LZ_SURFACE_UNKNOWN) {
            return lz_parser_error(parser, line.span, "'%c' has a meaning already", line.mark);
        }
        *surface = is_a(parser->story, &line, LZ_KIND_DOOR) ? LZ_SURFACE_DOOR : LZ_SURFACE_FLOOR;
        LZ_PUSH(labels, line);
    }
    return true;
}

// The tiles of a wide door may all have its mark. Any other mark stands once.
static bool find_mark(lz_parser *parser, label *line)
{
    const lz_map *map = parser->story->terrain.map;
    for (uint32_t i = 0; i < map->points.count; i++) {
        lz_tile tile = map->points.items[i].tile;
        if (map->points.items[i].mark != line->mark) {
            continue;
        }
        uint32_t door = lz_map_region(map, tile, LZ_SURFACE_DOOR);
        if (line->tile != LZ_NONE &&
            (door == LZ_NONE || door != lz_map_region(map, line->tile, LZ_SURFACE_DOOR))) {
            return lz_parser_error(parser, line->span,
                                   "the map has '%c' at %d, %d and again at %d, %d; a mark stands "
                                   "for one thing",
                                   line->mark, lz_tile_x(line->tile), lz_tile_y(line->tile),
                                   lz_tile_x(tile), lz_tile_y(tile));
        }
        line->tile = tile;
    }
    return line->tile != LZ_NONE ||
           lz_parser_error(parser, line->span,
                           "the map has no mark '%c'; put it on a tile, and use no letter that is "
                           "a tile of the map's format",
                           line->mark);
}

static bool claim(lz_parser *parser, const label *line, uint32_t *named, const char *noun)
{
    if (*named != LZ_NONE) {
        return lz_parser_error(parser, line->span, "this %s is named '%s' already", noun,
                               lz_symbols_name(&parser->story->object_names, *named));
    }
    *named = line->object;
    return true;
}

static bool place_label(lz_parser *parser, label *line)
{
    lz_story *story = parser->story;
    lz_terrain *terrain = &story->terrain;
    if (line->mark != 0 && !find_mark(parser, line)) {
        return false;
    }
    lz_site *site = &terrain->sites.items[line->object];
    const char *name = lz_symbols_name(&story->object_names, line->object);
    if (site->tile != LZ_NONE) {
        return lz_parser_error(parser, line->span, "'%s' is on the map already", name);
    }
    uint32_t area = lz_map_region(terrain->map, line->tile, LZ_SURFACE_FLOOR);
    uint32_t door = lz_map_region(terrain->map, line->tile, LZ_SURFACE_DOOR);
    if (!line->has_kind && door != LZ_NONE) {
        story->objects.items[line->object].kind = LZ_KIND_DOOR;
    }
    bool is_door = is_a(story, line, LZ_KIND_DOOR);
    if ((is_door ? door : area) == LZ_NONE) {
        return lz_parser_error(parser, line->span, "'%s' needs a %s tile, and %d, %d is not one",
                               name, is_door ? "door" : "floor", lz_tile_x(line->tile),
                               lz_tile_y(line->tile));
    }
    site->tile = line->tile;
    if (is_door) {
        return claim(parser, line, &terrain->doors.items[door], "door");
    }
    return !is_a(story, line, LZ_KIND_PLACE) ||
           claim(parser, line, &terrain->places.items[area], "area");
}

// What the legend leaves out is numbered in reading order, passing over names that are taken.
static void name_the_rest(lz_story *story, lz_ids *objects, const char *noun, uint32_t kind)
{
    lz_text name = {0};
    uint32_t number = 0;
    for (uint32_t i = 0; i < objects->count; i++) {
        number = number > i ? number : i;
        while (objects->items[i] == LZ_NONE) {
            name.count = 0;
            lz_text_printf(&name, "%s_%u", noun, ++number);
            if (lz_symbols_intern(&story->object_names, name.items, name.count) ==
                story->objects.count) {
                objects->items[i] = story->objects.count;
                LZ_PUSH(&story->objects, (lz_object){kind, LZ_NONE});
                LZ_PUSH(&story->terrain.sites, (lz_site){LZ_NONE, LZ_NONE, LZ_NONE});
            }
        }
    }
    LZ_FREE(&name);
}

static bool check_limits(lz_parser *parser, lz_span span)
{
    const lz_map *map = parser->story->terrain.map;
    if (map->areas.count + map->doors.count > LZ_DECLARATIONS_MAX) {
        return lz_parser_error(parser, span,
                               "this map has %u areas and doors, and a story's may have %d",
                               map->areas.count + map->doors.count, LZ_DECLARATIONS_MAX);
    }
    for (const lz_doorway *door = map->doors.items; door < map->doors.items + map->doors.count;
         door++) {
        if (door->threshold_count > DOOR_AREAS_MAX) {
            return lz_parser_error(parser, span,
                                   "the door at %d, %d touches %u areas, and the limit is %d",
                                   lz_tile_x(door->middle), lz_tile_y(door->middle),
                                   door->threshold_count, DOOR_AREAS_MAX);
        }
    }
    return true;
}

// These facts come before the story's own, which may undo them.
static void open_sites(lz_story *story)
{
    lz_terrain *terrain = &story->terrain;
    for (uint32_t area = 0; area < terrain->places.count; area++) {
        lz_site *site = &terrain->sites.items[terrain->places.items[area]];
        site->area = area;
        site->tile = site->tile != LZ_NONE ? site->tile : terrain->map->areas.items[area].middle;
    }
    for (uint32_t door = 0; door < terrain->doors.count; door++) {
        terrain->sites.items[terrain->doors.items[door]] =
            (lz_site){terrain->map->doors.items[door].middle, LZ_NONE, door};
        lz_term open = lz_terrain_door_fact(terrain, door, true);
        lz_store_add(&story->truth, &open, (lz_provenance){0});
    }
    for (uint32_t object = 0; object < terrain->sites.count; object++) {
        lz_site site = terrain->sites.items[object];
        uint32_t area = lz_map_region(terrain->map, site.tile, LZ_SURFACE_FLOOR);
        if (area != LZ_NONE && site.area == LZ_NONE) {
            lz_term at = {lz_relation(LZ_PREDICATE_AT, false),
                          {lz_object_value(object), lz_object_value(terrain->places.items[area])}};
            lz_store_add(&story->truth, &at, (lz_provenance){0});
        }
    }
}

static bool lay_out(lz_parser *parser, label_list *labels)
{
    lz_story *story = parser->story;
    lz_terrain *terrain = &story->terrain;
    while (terrain->sites.count < story->objects.count) {
        LZ_PUSH(&terrain->sites, (lz_site){LZ_NONE, LZ_NONE, LZ_NONE});
    }
    while (terrain->places.count < terrain->map->areas.count) {
        LZ_PUSH(&terrain->places, LZ_NONE);
    }
    while (terrain->doors.count < terrain->map->doors.count) {
        LZ_PUSH(&terrain->doors, LZ_NONE);
    }
    bool placed = true;
    for (uint32_t i = 0; i < labels->count; i++) {
        placed &= place_label(parser, &labels->items[i]);
    }
    name_the_rest(story, &terrain->places, "area", LZ_KIND_PLACE);
    name_the_rest(story, &terrain->doors, "door", LZ_KIND_DOOR);
    open_sites(story);
    return placed;
}

bool lz_read_map(lz_parser *parser)
{
    if (parser->pass == LZ_PASS_FILES) {
        return declare_predicates(parser);
    }
    if (lz_parser_statement(parser)->index == LZ_NONE) {
        return false;
    }
    lz_span span = parser->lexer.token.span;
    const lz_source *source = lz_read_file_name(parser);
    label_list labels = {0};
    lz_legend legend = {0};
    if (span.offset != parser->lexer.token.span.offset && read_legend(parser, &labels, &legend) &&
        source != NULL) {
        parser->story->terrain.map = lz_map_read(source, &legend, parser->diags);
    }
    bool read = parser->story->terrain.map != NULL && check_limits(parser, span) &&
                lay_out(parser, &labels);
    LZ_FREE(&labels);
    return read;
}
