#include "base/numbers.h"
#include "base/paths.h"
#include "commands.h"
#include "host/config.h"
#include "map/path.h"
#include "map/trips.h"

#include <stdio.h>
#include <string.h>

static const double ROOT_OF_TWO = 1.4142135623730951;

// The finder's own unit is close enough to order paths, but not to print eight decimals.
static double length_of(const lz_ids *corners)
{
    int straight = 0;
    int diagonal = 0;
    for (uint32_t i = 1; i < corners->count; i++) {
        int across = abs(lz_tile_x(corners->items[i]) - lz_tile_x(corners->items[i - 1]));
        int down = abs(lz_tile_y(corners->items[i]) - lz_tile_y(corners->items[i - 1]));
        straight += abs(across - down);
        diagonal += across < down ? across : down;
    }
    return straight + diagonal * ROOT_OF_TWO;
}

static lz_exit print_paths(const lz_map *map, const lz_trips *trips, bool with_corners)
{
    lz_exit status = LZ_EXIT_DONE;
    lz_pathfinder finder = {0};
    lz_ids corners = {0};
    for (uint32_t i = 0; i < trips->count; i++) {
        corners.count = 0;
        if (lz_path_find(&finder, map, LZ_ON_BOTH, trips->items[i].from, trips->items[i].to,
                         &corners) == LZ_NO_PATH) {
            puts("none");
            status = LZ_EXIT_NO;
            continue;
        }
        printf("%.8f", length_of(&corners));
        for (uint32_t corner = 0; with_corners && corner < corners.count; corner++) {
            printf(" %d,%d", lz_tile_x(corners.items[corner]), lz_tile_y(corners.items[corner]));
        }
        putchar('\n');
    }
    LZ_FREE(&corners);
    lz_pathfinder_free(&finder);
    return status;
}

// `objects` are the story's for the areas or the doors, or NULL for a bare map.
static void print_name(const lz_story *story, const lz_ids *objects, const char *noun,
                       uint32_t index)
{
    if (objects != NULL) {
        fputs(lz_symbols_name(&story->object_names, objects->items[index]), stdout);
    } else {
        printf("%s_%u", noun, index + 1);
    }
}

static void print_survey(const lz_map *map, const lz_story *story)
{
    const lz_ids *places = story != NULL ? &story->terrain.places : NULL;
    printf("%u by %u tiles, %u area%s, %u door%s\n", map->width, map->height, map->areas.count,
           map->areas.count == 1 ? "" : "s", map->doors.count, map->doors.count == 1 ? "" : "s");
    for (uint32_t i = 0; i < map->areas.count; i++) {
        const lz_area *area = &map->areas.items[i];
        print_name(story, places, "area", i);
        printf(": %u tile%s around %d,%d\n", area->tile_count, area->tile_count == 1 ? "" : "s",
               lz_tile_x(area->middle), lz_tile_y(area->middle));
    }
    for (uint32_t i = 0; i < map->doors.count; i++) {
        const lz_doorway *door = &map->doors.items[i];
        print_name(story, story != NULL ? &story->terrain.doors : NULL, "door", i);
        printf(": at %d,%d", lz_tile_x(door->middle), lz_tile_y(door->middle));
        for (uint32_t side = 0; side < door->threshold_count; side++) {
            fputs(side > 0 ? " and " : ", touches ", stdout);
            print_name(story, places, "area",
                       map->thresholds.items[door->first_threshold + side].area);
        }
        putchar('\n');
    }
}

static bool read_tile(const lz_arguments *arguments, const char *flag, const lz_map *map,
                      lz_tile *tile)
{
    const char *text = lz_flag_text(arguments, flag);
    const char *comma = text != NULL ? strchr(text, ',') : NULL;
    uint64_t x = 0;
    uint64_t y = 0;
    if (comma == NULL || !lz_parse_whole(text, (size_t)(comma - text), 0, map->width - 1, &x) ||
        !lz_parse_whole(comma + 1, strlen(comma + 1), 0, map->height - 1, &y)) {
        lz_command_error("expected --%s COLUMN,ROW, from 0,0 to %u,%u", flag, map->width - 1,
                         map->height - 1);
        return false;
    }
    *tile = lz_tile_at((int)x, (int)y);
    return true;
}

static bool read_trips(const lz_arguments *arguments, const lz_map *map, lz_trips *trips)
{
    const char *scen = lz_flag_text(arguments, "scen");
    if (lz_flag_text(arguments, "from") != NULL || lz_flag_text(arguments, "to") != NULL) {
        lz_trip trip = {0};
        if (!read_tile(arguments, "from", map, &trip.from) ||
            !read_tile(arguments, "to", map, &trip.to)) {
            return false;
        }
        if (scen != NULL) {
            lz_command_error("give either --scen, or --from and --to");
            return false;
        }
        LZ_PUSH(trips, trip);
    }
    lz_diags diags = {0};
    lz_source *source = scen != NULL ? lz_source_read(scen, (lz_span){0}, &diags) : NULL;
    if (source != NULL) {
        lz_trips_read(source, map, trips, &diags);
    }
    lz_source_destroy(&source);
    return lz_command_report(&diags);
}

static lz_exit answer(const lz_arguments *arguments, const lz_map *map, const lz_story *story)
{
    lz_trips trips = {0};
    lz_exit status = read_trips(arguments, map, &trips) ? LZ_EXIT_DONE : LZ_EXIT_BAD_INPUT;
    if (status == LZ_EXIT_DONE && trips.count == 0) {
        print_survey(map, story);
    } else if (status == LZ_EXIT_DONE) {
        status = print_paths(map, &trips, lz_flag_text(arguments, "corners") != NULL);
    }
    LZ_FREE(&trips);
    return status;
}

static lz_exit answer_for_story(const lz_arguments *arguments, const char *path)
{
    lz_diags diags = {0};
    lz_config config;
    lz_play play = {0};
    bool loaded = lz_config_read(&config, path, &diags) && lz_config_load(&config, &play, &diags);
    const lz_map *map = loaded ? play.story->terrain.map : NULL;
    if (loaded && map == NULL) {
        lz_diags_error(&diags, (lz_span){0}, "the story of '%s' has no map", path);
    }
    lz_exit status = lz_command_report(&diags) && map != NULL ? answer(arguments, map, play.story)
                                                              : LZ_EXIT_BAD_INPUT;
    lz_play_free(&play);
    lz_config_free(&config);
    return status;
}

static lz_exit run(const lz_arguments *arguments)
{
    const char *path = arguments->operands.items[0];
    if (lz_path_ends_with(path, ".play") || lz_path_ends_with(path, ".yaml")) {
        return answer_for_story(arguments, path);
    }
    lz_diags diags = {0};
    lz_source *source = lz_source_read(path, (lz_span){0}, &diags);
    lz_map *map = source != NULL ? lz_map_read(source, NULL, &diags) : NULL;
    lz_source_destroy(&source);
    lz_exit status =
        lz_command_report(&diags) && map != NULL ? answer(arguments, map, NULL) : LZ_EXIT_BAD_INPUT;
    lz_map_destroy(&map);
    return status;
}

static const lz_flag flags[] = {
    {"scen", "FILE", "Print the shortest length for each problem of a Moving AI scenario file"},
    {"from", "COLUMN,ROW", "Print the shortest length from this tile, counting from 0,0"},
    {"to", "COLUMN,ROW", "The tile that --from leads to"},
    {"corners", NULL, "After each length, list the corners of the path"},
    {0},
};

const lz_command lz_command_path = {
    .name = "path",
    .operands = "MAP",
    .summary = "Find shortest paths on a map or a story's map, or list its areas and doors",
    .example = "lazzi path doors --from 1,1 --to 10,5 --corners",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .run = run,
};
