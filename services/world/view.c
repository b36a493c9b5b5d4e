// The reply to `view`: what is in one window of the map.
#include "world/describe.h"

#include <string.h>

enum {
    WINDOW_SIDE_MAX = 512,
    THINGS_MAX = 3000
};

typedef struct window {
    int x;
    int y;
    int width;
    int height;
} window;

static bool read_side(const json_t *request, const char *key, int most, int *side)
{
    const json_t *given = json_object_get(request, key);
    if (given == NULL) {
        return true;
    }
    json_int_t value = json_integer_value(given);
    *side = (int)value;
    return json_is_integer(given) && value >= 0 && value <= most;
}

static bool shows(window frame, lz_tile tile)
{
    int across = lz_tile_x(tile) - frame.x;
    int down = lz_tile_y(tile) - frame.y;
    return tile != LZ_NONE && across >= 0 && across < frame.width && down >= 0 &&
           down < frame.height;
}

static json_t *list_rows(const lz_map *map, window frame)
{
    json_t *rows = json_array();
    char row[WINDOW_SIDE_MAX];
    for (int y = frame.y; y < frame.y + frame.height && y < (int)map->height; y++) {
        size_t length = 0;
        for (int x = frame.x; x < frame.x + frame.width && x < (int)map->width; x++) {
            row[length++] = "##~.+"[lz_map_surface(map, x, y)];
        }
        json_array_append_new(rows, json_stringn(row, length));
    }
    return rows;
}

static json_t *describe_spot(const lz_story *story, uint32_t object, lz_tile tile)
{
    return json_pack("{sssisi}", "name", lz_symbols_name(&story->object_names, object), "x",
                     lz_tile_x(tile), "y", lz_tile_y(tile));
}

static json_t *list_places(const lz_story *story, window frame)
{
    json_t *places = json_array();
    const lz_terrain *terrain = &story->terrain;
    for (uint32_t i = 0; i < terrain->places.count && json_array_size(places) < THINGS_MAX; i++) {
        lz_tile middle = terrain->map->areas.items[i].middle;
        if (shows(frame, middle)) {
            json_array_append_new(places, describe_spot(story, terrain->places.items[i], middle));
        }
    }
    return places;
}

static json_t *list_doors(const lz_world *world, window frame)
{
    json_t *doors = json_array();
    const lz_terrain *terrain = &world->story->terrain;
    for (uint32_t i = 0; i < terrain->doors.count && json_array_size(doors) < THINGS_MAX; i++) {
        lz_tile middle = terrain->map->doors.items[i].middle;
        if (shows(frame, middle)) {
            lz_term open = lz_terrain_door_fact(terrain, i, true);
            lz_walk walk = lz_view_walk(&world->view, &open);
            json_t *door = describe_spot(world->story, terrain->doors.items[i], middle);
            json_object_set_new(door, "open", json_boolean(lz_walk_next(&walk)));
            json_array_append_new(doors, door);
        }
    }
    return doors;
}

static json_t *describe_thing(const lz_story *story, uint32_t object, lz_pose pose)
{
    json_t *thing = describe_spot(story, object, pose.tile);
    const lz_kind *kind = &story->kinds.items[story->objects.items[object].kind];
    json_object_set_new(thing, "kind", json_string(kind->name));
    if (lz_story_role(story, object) != NULL) {
        json_object_set_new(thing, "facing", json_integer(pose.facing));
    }
    return thing;
}

// Named things come first, so a window that is too full leaves out only anonymous ones.
static void add_things(const lz_world *world, window frame, json_t *reply)
{
    const lz_story *story = world->story;
    json_t *things = json_array();
    json_int_t left_out = 0;
    for (uint32_t object = 0; object < story->objects.count; object++) {
        const lz_site *site = &story->terrain.sites.items[object];
        if (site->area != LZ_NONE || site->door != LZ_NONE) {
            continue;
        }
        lz_pose pose = lz_world_pose(world, object);
        if (shows(frame, pose.tile) && json_array_size(things) == THINGS_MAX) {
            left_out++;
        } else if (shows(frame, pose.tile)) {
            json_array_append_new(things, describe_thing(story, object, pose));
        }
    }
    json_object_set_new(reply, "things", things);
    json_object_set_new(reply, "left_out", json_integer(left_out));
}

static json_t *describe_focus(const lz_world *world, uint32_t object)
{
    const lz_story *story = world->story;
    lz_pose pose = lz_world_pose(world, object);
    if (pose.tile == LZ_NONE) {
        return json_null();
    }
    json_t *senses = json_array();
    uint32_t role = story->objects.items[object].role;
    const lz_ids *own = role != LZ_NONE ? &story->terrain.builds.items[role].senses : &(lz_ids){0};
    for (uint32_t i = 0; i < own->count; i++) {
        const lz_sense *sense = &story->terrain.senses.items[own->items[i]];
        json_array_append_new(senses,
                              json_pack("{sssisisb}", "name",
                                        story->predicates.items[sense->predicate].signature.name,
                                        "range", (int)sense->range, "cone", (int)sense->cone,
                                        "through_walls", sense->through_walls));
    }
    json_t *focus = describe_thing(story, object, pose);
    json_object_set_new(focus, "senses", senses);
    return focus;
}

json_t *lz_world_describe_view(const lz_world *world, const json_t *request)
{
    const lz_story *story = world->story;
    const lz_map *map = story->terrain.map;
    window frame = {0, 0, WINDOW_SIDE_MAX, WINDOW_SIDE_MAX};
    if (map == NULL || world->ground.poses.count == 0) {
        return lz_reply_error("no_map", "the story has no map; 'state' says where things are");
    }
    if (!read_side(request, "x", LZ_MAP_SIDE_MAX, &frame.x) ||
        !read_side(request, "y", LZ_MAP_SIDE_MAX, &frame.y) ||
        !read_side(request, "width", WINDOW_SIDE_MAX, &frame.width) ||
        !read_side(request, "height", WINDOW_SIDE_MAX, &frame.height)) {
        return lz_reply_error("bad_request",
                              "'x' and 'y' are whole numbers from 0 to %d, and 'width' and "
                              "'height' from 0 to %d",
                              LZ_MAP_SIDE_MAX, WINDOW_SIDE_MAX);
    }
    json_t *reply = json_pack("{sbsoso}", "ok", true, "places", list_places(story, frame), "doors",
                              list_doors(world, frame));
    add_things(world, frame, reply);
    if (json_is_true(json_object_get(request, "tiles"))) {
        json_object_set_new(reply, "tiles", list_rows(map, frame));
    }
    const char *name = json_string_value(json_object_get(request, "focus"));
    uint32_t focus = name != NULL ? lz_names_find_for(request, story, name, strlen(name)) : LZ_NONE;
    json_object_set_new(reply, "focus",
                        focus != LZ_NONE ? describe_focus(world, focus) : json_null());
    return reply;
}
