#include "wire/terrain.h"

#include "story/writing.h"

static void describe_move(json_t *map, const lz_event *event)
{
    json_t *path = json_array();
    for (lz_reader corners = event->list; corners.left > 0;) {
        lz_tile tile = lz_read(&corners);
        json_array_append_new(path, json_pack("[ii]", lz_tile_x(tile), lz_tile_y(tile)));
    }
    json_object_set_new(map, "id", json_integer(event->id));
    json_object_set_new(map, "path", path);
    json_object_set_new(map, "arrives", json_integer(event->status));
}

static void describe_percept(json_t *map, const lz_story *story, const lz_event *event)
{
    static const char *const happenings[] = {"entered", "left", "changed", "met"};
    const lz_sense *sense = &story->terrain.senses.items[event->id];
    lz_reader strength = event->list;
    json_object_set_new(map, "sense",
                        json_string(story->predicates.items[sense->predicate].signature.name));
    json_object_set_new(
        map, "subject",
        json_string(lz_symbols_name(&story->object_names, lz_value_object(event->from))));
    json_object_set_new(map, "event", json_string(happenings[event->status]));
    json_object_set_new(map, "strength", json_real((double)lz_read(&strength) / LZ_NUMBER_ONE));
    if (event->status == LZ_PERCEPT_MET) {
        lz_text fact = {0};
        lz_write_fact(&fact, story, &event->term);
        json_object_set_new(map, "fact", json_string(lz_text_string(&fact)));
        LZ_FREE(&fact);
    }
}

void lz_describe_terrain_event(json_t *map, const lz_story *story, const lz_event *event)
{
    if (event->kind == LZ_EVENT_MOVE) {
        describe_move(map, event);
    } else {
        describe_percept(map, story, event);
    }
}
