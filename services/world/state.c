// The reply to `state`: facts and running acts.
#include "story/writing.h"
#include "wire/describe.h"
#include "world/describe.h"

#include <string.h>

enum {
    SUBJECTS_MAX = 256,
    PAGE = 10000
};

typedef struct listing {
    const lz_world *world;
    json_int_t to_skip;
    bool has_more;
    json_t *facts;
    lz_text text;
} listing;

static void list_facts(listing *self, lz_term wanted)
{
    for (lz_walk walk = lz_view_walk(&self->world->view, &wanted);
         !self->has_more && lz_walk_next(&walk);) {
        if (lz_view_hides(&self->world->view, &walk.entry.fact)) {
            continue;
        }
        if (self->to_skip > 0) {
            self->to_skip--;
        } else if (json_array_size(self->facts) == PAGE) {
            self->has_more = true;
        } else {
            self->text.count = 0;
            lz_write_fact(&self->text, self->world->story, &walk.entry.fact);
            json_array_append_new(self->facts, json_string(lz_text_string(&self->text)));
        }
    }
}

static json_t *read_subjects(const lz_story *story, const json_t *request, lz_ids *subjects)
{
    const json_t *about = json_object_get(request, "about");
    if (about != NULL && (!json_is_array(about) || json_array_size(about) > SUBJECTS_MAX)) {
        return lz_reply_error("bad_request", "'about' is a list of at most %d names", SUBJECTS_MAX);
    }
    for (size_t i = 0; i < json_array_size(about); i++) {
        const char *name = json_string_value(json_array_get(about, i));
        if (name == NULL) {
            return lz_reply_error("bad_request", "'about' holds names, as strings");
        }
        uint32_t object = lz_names_find_for(request, story, name, strlen(name));
        if (object == LZ_NONE) {
            return lz_reply_error("unknown_name", "the story has no object '%.*s'",
                                  (int)lz_utf8_clip(name, strlen(name), 100), name);
        }
        LZ_PUSH(subjects, lz_object_value(object));
    }
    lz_ids_sort_unique(subjects);
    return NULL;
}

// A kind's members are listed only when it is asked for by name.
static bool is_listed(const lz_story *story, uint32_t index, const char *name)
{
    const lz_predicate *predicate = &story->predicates.items[index];
    if (index == LZ_PREDICATE_RULES || predicate->visibility > LZ_SECRET) {
        return false;
    }
    return name != NULL ? strcmp(name, predicate->signature.name) == 0 : predicate->kind == LZ_NONE;
}

static json_t *list_acts(const lz_world *world, const lz_ids *subjects, bool lists_all)
{
    lz_heap order = {0};
    for (uint32_t i = 0; i < world->acts.count; i++) {
        const lz_act *act = &world->acts.items[i].act;
        if (lists_all || lz_ids_find(subjects, act->action.args[0]) != LZ_NONE) {
            lz_heap_push(&order, (uint64_t)act->id << 32 | i);
        }
    }
    json_t *acts = json_array();
    while (order.count > 0 && json_array_size(acts) < PAGE) {
        const lz_running *running = &world->acts.items[(uint32_t)lz_heap_pop(&order)];
        const lz_term *action = &running->act.action;
        json_t *act = json_pack("{sIsb}", "id", (json_int_t)running->act.id, "waiting",
                                running->ends == LZ_NONE);
        lz_describe_call(act, world->story, &world->story->actions.items[action->head].signature,
                         action);
        json_array_append_new(acts, act);
    }
    LZ_FREE(&order);
    return acts;
}

static json_t *describe(const lz_world *world, const json_t *request, const lz_ids *subjects)
{
    const lz_story *story = world->story;
    const char *name = json_string_value(json_object_get(request, "predicate"));
    bool lists_all = json_object_get(request, "about") == NULL;
    listing self = {world, json_integer_value(json_object_get(request, "skip")),
                    .facts = json_array()};
    bool is_known = name == NULL;
    for (uint32_t relation = 0; relation < 2 * story->predicates.count; relation++) {
        if (!is_listed(story, lz_relation_predicate(relation), name)) {
            continue;
        }
        is_known = true;
        for (uint32_t i = 0; i < (lists_all ? 1 : subjects->count); i++) {
            list_facts(&self, (lz_term){relation, {lists_all ? LZ_NOTHING : subjects->items[i]}});
        }
    }
    LZ_FREE(&self.text);
    if (!is_known) {
        json_decref(self.facts);
        return lz_reply_error("unknown_name", "the truth has no predicate '%.*s'",
                              (int)lz_utf8_clip(name, strlen(name), 100), name);
    }
    return json_pack("{sbsosbso}", "ok", true, "facts", self.facts, "more", self.has_more, "acts",
                     name == NULL ? list_acts(world, subjects, lists_all) : json_array());
}

json_t *lz_world_describe_state(const lz_world *world, const json_t *request)
{
    const json_t *predicate = json_object_get(request, "predicate");
    const json_t *skip = json_object_get(request, "skip");
    if ((predicate != NULL && !json_is_string(predicate)) ||
        (skip != NULL && (!json_is_integer(skip) || json_integer_value(skip) < 0))) {
        return lz_reply_error("bad_request", "'predicate' is a name, and 'skip' a count");
    }
    lz_ids subjects = {0};
    json_t *reply = read_subjects(world->story, request, &subjects);
    reply = reply != NULL ? reply : describe(world, request, &subjects);
    LZ_FREE(&subjects);
    return reply;
}
