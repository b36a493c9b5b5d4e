// What the story is made of, for clients that offer its actions and show its text.
#include "stage/requests/handlers.h"
#include "story/plot.h"

#include <string.h>

enum {
    NAMES_MAX = 200
};

static json_t *describe_signature(const lz_story *story, const lz_signature *signature)
{
    json_t *kinds = json_array();
    for (uint32_t i = 0; i < signature->arity; i++) {
        uint32_t kind = signature->kinds[i] != LZ_NONE ? signature->kinds[i] : LZ_KIND_THING;
        json_array_append_new(kinds, json_string(story->kinds.items[kind].name));
    }
    return json_pack("{ssso}", "name", signature->name, "args", kinds);
}

static json_t *list_actions(const lz_story *story)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < story->actions.count; i++) {
        const lz_action *action = &story->actions.items[i];
        json_t *map = describe_signature(story, &action->signature);
        json_t *parameters = json_array();
        for (uint32_t at = 0; at < action->signature.arity; at++) {
            json_array_append_new(parameters, json_string(action->scope.items[at].name));
        }
        json_object_set_new(map, "parameters", parameters);
        json_object_set_new(map, "performer", json_boolean(action->has_performer));
        json_object_set_new(map, "text", json_string(action->text != NULL ? action->text : ""));
        json_array_append_new(list, map);
    }
    return list;
}

static json_t *list_goals(const lz_story *story)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < story->goals.count; i++) {
        if (!story->goals.items[i].is_title) {
            json_array_append_new(list,
                                  describe_signature(story, &story->goals.items[i].signature));
        }
    }
    return list;
}

static json_t *list_predicates(const lz_story *story)
{
    static const char *const visibilities[] = {"public", "visible", "secret", "belief",
                                               "concluded"};
    json_t *list = json_array();
    for (uint32_t i = 0; i < story->predicates.count; i++) {
        const lz_predicate *predicate = &story->predicates.items[i];
        if (predicate->kind == LZ_NONE && predicate->known == LZ_NONE && i != LZ_PREDICATE_RULES) {
            json_t *map = describe_signature(story, &predicate->signature);
            json_object_set_new(map, "visibility",
                                json_string(visibilities[predicate->visibility]));
            json_object_set_new(map, "quantity", json_boolean(predicate->is_quantity));
            json_array_append_new(list, map);
        }
    }
    return list;
}

static json_t *describe_kinds(const lz_story *story)
{
    json_t *map = json_object();
    for (uint32_t i = 0; i < story->kinds.count; i++) {
        uint32_t parent = story->kinds.items[i].parent;
        json_object_set_new(map, story->kinds.items[i].name,
                            parent != LZ_NONE ? json_string(story->kinds.items[parent].name)
                                              : json_null());
    }
    return map;
}

static json_t *describe_object(const lz_desk *desk, uint32_t object)
{
    const lz_story *story = desk->story;
    const lz_role *role = lz_story_role(story, object);
    return json_pack("{sssssbsb}", "name", lz_names_get(lz_stage_names(desk->stage), story, object),
                     "kind", story->kinds.items[story->objects.items[object].kind].name, "mind",
                     role != NULL, "played", role != NULL && role->played);
}

json_t *lz_on_story(const lz_desk *desk, const json_t *request)
{
    (void)request;
    const lz_story *story = desk->story;
    const lz_map *map = story->terrain.map;
    json_t *objects = json_array();
    for (uint32_t i = 0; i < story->named_objects; i++) {
        json_array_append_new(objects, describe_object(desk, i));
    }
    return json_pack(
        "{sb ss so so so so so sI so? ss? sb}", "ok", true, "title", story->title, "kinds",
        describe_kinds(story), "objects", objects, "predicates", list_predicates(story), "actions",
        list_actions(story), "goals", list_goals(story), "crowd",
        (json_int_t)(story->first_spare - story->first_member), "map",
        map != NULL ? json_pack("{sisi}", "width", (int)map->width, "height", (int)map->height)
                    : NULL,
        "plot", story->plot != NULL ? story->plot->name : NULL, "turns_by_choice",
        story->turns_by_choice);
}

// A name that is the very text comes first, however many others hold it.
json_t *lz_on_find(const lz_desk *desk, const json_t *request)
{
    const lz_story *story = desk->story;
    const char *text = json_string_value(json_object_get(request, "text"));
    if (text == NULL) {
        return lz_reply_error("bad_request", "'find' needs 'text', a part of a name");
    }
    json_t *objects = json_array();
    uint32_t exact = lz_names_find(lz_stage_names(desk->stage), story, text, strlen(text));
    if (exact != LZ_NONE) {
        json_array_append_new(objects, describe_object(desk, exact));
    }
    bool minds_only = json_is_true(json_object_get(request, "minds"));
    for (uint32_t i = 0; i < story->objects.count && json_array_size(objects) < NAMES_MAX; i++) {
        if (i != exact && (lz_stage_standing(desk->stage, i) & LZ_ABSENT) == 0 &&
            (!minds_only || story->objects.items[i].role != LZ_NONE) &&
            strstr(lz_names_get(lz_stage_names(desk->stage), story, i), text) != NULL) {
            json_array_append_new(objects, describe_object(desk, i));
        }
    }
    return json_pack("{sbso}", "ok", true, "objects", objects);
}

json_t *lz_on_files(const lz_desk *desk, const json_t *request)
{
    (void)request;
    json_t *files = json_array();
    for (uint32_t i = 0; desk->bundle != NULL && i < desk->bundle->sources.count; i++) {
        const lz_source *source = desk->bundle->sources.items[i];
        json_array_append_new(files, json_pack("{ssss%}", "name", source->label, "text",
                                               source->text, (size_t)source->length));
    }
    return json_pack("{sbso}", "ok", true, "files", files);
}
