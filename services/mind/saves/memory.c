// A character's memories by name: things, the scenes that it has learnt, and what it has tried.
#include "mind/memory/memory.h"

#include "mind/saves/saves.h"

#include <string.h>

static const char *const ways[] = {[LZ_WAY_EPISODE] = "memory",
                                   [LZ_WAY_TRIAL] = "action",
                                   [LZ_WAY_PERFORM] = "goal",
                                   [LZ_WAY_PURSUE] = "scene"};

// An authored scene goes by its name, and a learnt one by its number.
static json_t *saved_scene(const lz_story *story, uint32_t scene)
{
    if (scene == LZ_NONE) {
        return json_null();
    }
    return (scene & LZ_LEARNT_SCENE) != 0
               ? json_integer(scene & ~LZ_LEARNT_SCENE)
               : json_string(lz_symbols_name(&story->psyches->scene_names, scene));
}

static json_t *saved_frames(const lz_story *story, const lz_frame *frames, uint32_t count)
{
    json_t *names = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_array_append_new(names, json_string(lz_frame_name(story, frames[i])));
    }
    return names;
}

static json_t *saved_relation(const lz_story *story, const lz_pattern *relation)
{
    json_t *saved = json_pack("[o]", lz_saved_relation(story, relation->head));
    for (uint32_t i = 0; i < relation->count; i++) {
        json_array_append_new(saved, json_integer(relation->args[i].value));
    }
    return saved;
}

static json_t *saved_learnt(const lz_story *story, const lz_learnt_scene *scene)
{
    const lz_impression *impression = &scene->impression;
    json_t *feelings = json_array();
    json_t *relations = json_array();
    for (uint32_t i = 0; i < impression->feeling_count; i++) {
        lz_feeling feeling = impression->feelings[i];
        json_array_append_new(feelings, json_pack("[oi]", lz_saved_value(story, feeling.emotion),
                                                  (int)feeling.amount));
    }
    for (uint32_t i = 0; i < scene->relation_count; i++) {
        json_array_append_new(relations, saved_relation(story, &scene->relations[i]));
    }
    return json_pack("{so sI ss so so so}", "number", saved_scene(story, scene->id), "recalled",
                     (json_int_t)scene->recalled, "status",
                     lz_scene_status_name(impression->status), "elements",
                     saved_frames(story, impression->elements, impression->element_count),
                     "feelings", feelings, "relations", relations);
}

// The name of one of the story's ways of that kind, or NULL if `id` is past the last.
static const char *way_name(const lz_story *story, uint32_t kind, uint32_t id)
{
    if (kind == LZ_WAY_PERFORM) {
        return id < story->goals.count ? story->goals.items[id].signature.name : NULL;
    }
    const lz_symbols *names = kind == LZ_WAY_EPISODE ? &story->psyches->episode_names
                              : kind == LZ_WAY_TRIAL ? &story->action_names
                                                     : &story->psyches->scene_names;
    return id < lz_symbols_count(names) ? lz_symbols_name(names, id) : NULL;
}

static json_t *saved_attempt(const lz_story *story, const lz_attempt *attempt)
{
    lz_way way = attempt->way;
    return json_pack("{ss ss so ss? sI sI sI sI}", "way", ways[way.kind], "name",
                     way_name(story, way.kind, way.id), "scene", saved_scene(story, way.scene),
                     "action", way_name(story, LZ_WAY_TRIAL, attempt->action), "successes",
                     (json_int_t)attempt->successes, "failures", (json_int_t)attempt->failures,
                     "setbacks", (json_int_t)attempt->setbacks, "tries",
                     (json_int_t)attempt->tries);
}

static json_t *saved_recent(const lz_story *story, const lz_short_term *recent)
{
    return json_pack("[oiIo]", lz_saved_value(story, recent->thing), (int)recent->strength,
                     (json_int_t)recent->since,
                     recent->lost != LZ_NONE ? json_integer(recent->lost) : json_null());
}

void lz_memory_save(const lz_thought *thought, const void *state, json_t *saved)
{
    const lz_memory *self = state;
    const lz_story *story = thought->story;
    const lz_experience *experience = &self->experience;
    json_t *recent = json_array();
    json_t *scenes = json_array();
    json_t *attempts = json_array();
    json_t *recognized = json_array();
    for (uint32_t i = 0; i < self->short_term.count; i++) {
        json_array_append_new(recent, saved_recent(story, &self->short_term.items[i]));
    }
    for (uint32_t i = 0; i < experience->scenes.count; i++) {
        json_array_append_new(scenes, saved_learnt(story, &experience->scenes.items[i]));
    }
    for (uint32_t i = 0; i < self->attempts.count; i++) {
        json_array_append_new(attempts, saved_attempt(story, &self->attempts.items[i]));
    }
    for (uint32_t i = 0; i < self->recognized.count; i++) {
        json_array_append_new(recognized, saved_scene(story, self->recognized.items[i]));
    }
    lz_saved_set(saved, "recent", recent);
    lz_saved_set(saved, "things",
                 saved_frames(story, experience->things.items, experience->things.count));
    lz_saved_set(saved, "scenes", scenes);
    lz_saved_set(saved, "attempts", attempts);
    lz_saved_set(saved, "recognized", recognized);
}

static uint32_t find_way(const lz_story *story, uint32_t kind, const char *name)
{
    for (uint32_t id = 0; way_name(story, kind, id) != NULL; id++) {
        if (strcmp(way_name(story, kind, id), name) == 0) {
            return id;
        }
    }
    return LZ_NONE;
}

static bool load_scene(const lz_story *story, const json_t *saved, uint32_t *scene)
{
    if (json_is_string(saved)) {
        *scene = find_way(story, LZ_WAY_PURSUE, json_string_value(saved));
        return *scene != LZ_NONE;
    }
    *scene = json_is_integer(saved) ? LZ_LEARNT_SCENE | lz_load_number(saved, LZ_LEARNT_SCENE - 2)
                                    : LZ_NONE;
    return true;
}

static bool load_impression(lz_loading *loading, const json_t *saved, lz_impression *impression)
{
    const json_t *elements = json_object_get(saved, "elements");
    const json_t *feelings = json_object_get(saved, "feelings");
    for (lz_scene_status status = LZ_SCENE_GOOD; status <= LZ_SCENE_CRITICAL; status++) {
        if (strcmp(lz_load_text(saved, "status"), lz_scene_status_name(status)) == 0) {
            impression->status = status;
        }
    }
    uint32_t object = 0;
    for (size_t i = 0; i < json_array_size(elements) && i < LZ_SCENE_ELEMENTS_MAX; i++) {
        if (!lz_load_object(loading, "memories", json_array_get(elements, i), &object)) {
            return false;
        }
        impression->elements[impression->element_count++] = lz_frame_of(LZ_FRAME_OBJECT, object);
    }
    for (size_t i = 0; i < json_array_size(feelings) && i < LZ_SCENE_FEELINGS_MAX; i++) {
        const json_t *each = json_array_get(feelings, i);
        if (!lz_load_object(loading, "memories", json_array_get(each, 0), &object)) {
            return false;
        }
        impression->feelings[impression->feeling_count++] = (lz_feeling){
            lz_object_value(object), lz_load_number(json_array_get(each, 1), LZ_NUMBER_ONE)};
    }
    return true;
}

static bool load_relation(lz_loading *loading, const json_t *saved, lz_pattern *relation)
{
    if (!lz_load_relation(loading, "memories", json_array_get(saved, 0), &relation->head)) {
        return false;
    }
    const lz_predicate *predicate = lz_story_predicate(loading->story, relation->head);
    relation->count = predicate->signature.arity;
    if (predicate->is_quantity || json_array_size(saved) != relation->count + 1) {
        lz_loading_drop(loading, "memories", "'%s' takes other arguments now",
                        predicate->signature.name);
        return false;
    }
    for (uint32_t i = 0; i < relation->count; i++) {
        relation->args[i] =
            (lz_operand){LZ_OPERAND_VARIABLE,
                         lz_load_number(json_array_get(saved, i + 1), LZ_VARIABLES_MAX - 1)};
    }
    return true;
}

static void load_learnt(const lz_thought *thought, lz_memory *self, lz_loading *loading,
                        const json_t *saved)
{
    const json_t *relations = json_object_get(saved, "relations");
    lz_learnt_scene scene = {
        LZ_LEARNT_SCENE | lz_load_number(json_object_get(saved, "number"), LZ_LEARNT_SCENE - 2),
        lz_load_past_tick(loading, json_object_get(saved, "recalled"))};
    bool fits = load_impression(loading, saved, &scene.impression);
    for (size_t i = 0; fits && i < json_array_size(relations) && i < LZ_LEARNT_RELATIONS_MAX; i++) {
        fits = load_relation(loading, json_array_get(relations, i),
                             &scene.relations[scene.relation_count++]);
    }
    if (fits &&
        self->experience.scenes.count >= lz_thought_psyche(thought)->settings[LZ_RECALL_SCENES]) {
        lz_loading_drop(loading, "memories", "the character keeps fewer scenes now");
    } else if (fits) {
        LZ_PUSH(&self->experience.scenes, scene);
    }
}

static void load_attempt(lz_memory *self, lz_loading *loading, const json_t *saved)
{
    const lz_story *story = loading->story;
    lz_attempt attempt = {{LZ_WAY_EPISODE},
                          find_way(story, LZ_WAY_TRIAL, lz_load_text(saved, "action")),
                          lz_load_count(saved, "successes"),
                          lz_load_count(saved, "failures"),
                          lz_load_count(saved, "setbacks"),
                          lz_load_count(saved, "tries")};
    lz_way *way = &attempt.way;
    while (way->kind < LZ_WAY_PURSUE && strcmp(ways[way->kind], lz_load_text(saved, "way")) != 0) {
        way->kind++;
    }
    way->id = find_way(story, way->kind, lz_load_text(saved, "name"));
    if (way->id == LZ_NONE) {
        lz_loading_drop(loading, "memories", "the story has no %s '%s'", ways[way->kind],
                        lz_load_text(saved, "name"));
    } else if (!load_scene(story, json_object_get(saved, "scene"), &way->scene)) {
        lz_loading_drop(loading, "memories", "the story has no scene '%s'",
                        lz_load_text(saved, "scene"));
    } else {
        LZ_PUSH(&self->attempts, attempt);
    }
}

static void load_things(lz_memory *self, lz_loading *loading, const json_t *saved)
{
    const json_t *recent = json_object_get(saved, "recent");
    const json_t *things = json_object_get(saved, "things");
    uint32_t object = 0;
    for (size_t i = 0; i < json_array_size(recent) && i < LZ_SHORT_TERM_MAX; i++) {
        const json_t *each = json_array_get(recent, i);
        const json_t *lost = json_array_get(each, 3);
        if (lz_load_object(loading, NULL, json_array_get(each, 0), &object)) {
            LZ_PUSH(&self->short_term,
                    (lz_short_term){lz_object_value(object),
                                    lz_load_number(json_array_get(each, 1), LZ_NUMBER_ONE),
                                    lz_load_past_tick(loading, json_array_get(each, 2)),
                                    json_is_integer(lost) ? lz_load_past_tick(loading, lost)
                                                          : LZ_NONE});
        }
    }
    for (size_t i = 0; i < json_array_size(things) && i < LZ_LONG_TERM_MAX; i++) {
        if (lz_load_object(loading, "memories", json_array_get(things, i), &object)) {
            LZ_PUSH(&self->experience.things, lz_frame_of(LZ_FRAME_OBJECT, object));
        }
    }
}

void lz_memory_load(lz_thought *thought, void *state, lz_loading *loading, const json_t *saved)
{
    lz_memory *self = state;
    const json_t *scenes = json_object_get(saved, "scenes");
    const json_t *attempts = json_object_get(saved, "attempts");
    const json_t *recognized = json_object_get(saved, "recognized");
    load_things(self, loading, saved);
    for (size_t i = 0; i < json_array_size(scenes); i++) {
        load_learnt(thought, self, loading, json_array_get(scenes, i));
    }
    for (size_t i = 0; i < json_array_size(attempts) && i < LZ_ATTEMPTS_MAX; i++) {
        load_attempt(self, loading, json_array_get(attempts, i));
    }
    for (size_t i = 0; i < json_array_size(recognized); i++) {
        uint32_t scene = 0;
        if (load_scene(thought->story, json_array_get(recognized, i), &scene)) {
            LZ_PUSH(&self->recognized, scene);
        }
    }
}
