// A character's routines by name: the one that it is in, the one that it left, and those at rest.
#include "mind/routine/day.h"
#include "mind/saves/saves.h"
#include "story/writing.h"

#include <string.h>

static const char *goal_name(const lz_story *story, uint32_t goal)
{
    return story->goals.items[goal].signature.name;
}

static const char *step_name(const lz_story *story, const lz_routine *routine, uint32_t step)
{
    return goal_name(story, routine->goals.items[step].forms[0].goal.head);
}

static json_t *saved_while(const lz_story *story, const lz_errand *errand)
{
    lz_text text = {0};
    lz_write_condition(&text, story, &lz_errand_routine(story, errand)->lasts, &errand->bindings);
    return lz_saved_text(&text);
}

static json_t *saved_errand(const lz_story *story, const lz_errand *errand)
{
    if (errand->routine == 0) {
        return json_object();
    }
    const lz_routine *routine = lz_errand_routine(story, errand);
    json_t *done = json_array();
    for (uint32_t i = 0; i < routine->goals.count; i++) {
        if ((errand->done >> i & 1) != 0) {
            json_array_append_new(done, json_string(step_name(story, routine, i)));
        }
    }
    return json_pack("{ss so so so}", "name", goal_name(story, routine->name), "while",
                     saved_while(story, errand), "values",
                     lz_saved_values(story, errand->bindings.values, routine->variables), "done",
                     done);
}

void lz_routines_save(const lz_thought *thought, const void *state, json_t *saved)
{
    const lz_routines *self = state;
    const lz_story *story = thought->story;
    if (!self->day.has_begun) {
        return;
    }
    json_t *rests = json_array();
    for (uint32_t i = 0; i < self->rests.count; i++) {
        const lz_rest *rest = &self->rests.items[i];
        const char *name = goal_name(story, story->life.routines.items[rest->routine - 1].name);
        json_array_append_new(rests, json_pack("[sI]", name, (json_int_t)rest->until));
    }
    lz_saved_set(saved, "dice", json_integer((json_int_t)self->rng.state));
    lz_saved_set(saved, "current", saved_errand(story, &self->day.current));
    lz_saved_set(saved, "shelved", saved_errand(story, &self->day.shelved));
    lz_saved_set(saved, "rests", rests);
    if (self->day.excused) {
        lz_saved_set(saved, "excused", json_true());
    }
}

// The character's routine of that name, as its index in the story plus one, or 0.
static uint32_t find_routine(const lz_thought *thought, const char *name)
{
    const lz_ids *own = &thought->character->role->routines;
    for (uint32_t i = 0; name != NULL && i < own->count; i++) {
        const lz_routine *routine = &thought->story->life.routines.items[own->items[i]];
        if (strcmp(goal_name(thought->story, routine->name), name) == 0) {
            return own->items[i] + 1;
        }
    }
    return 0;
}

// A routine may name one goal twice, so each name marks the first that is not yet marked.
static void mark_done(const lz_story *story, lz_errand *errand, const char *name)
{
    const lz_routine *routine = lz_errand_routine(story, errand);
    for (uint32_t i = 0; name != NULL && i < routine->goals.count; i++) {
        if ((errand->done >> i & 1) == 0 && strcmp(step_name(story, routine, i), name) == 0) {
            errand->done |= 1U << i;
            return;
        }
    }
}

static lz_errand load_errand(const lz_thought *thought, lz_loading *loading, const json_t *saved)
{
    const char *name = lz_load_text(saved, "name");
    const json_t *values = json_object_get(saved, "values");
    const json_t *done = json_object_get(saved, "done");
    lz_errand errand = {find_routine(thought, name), .bindings = lz_thought_self(thought)};
    if (errand.routine == 0) {
        lz_loading_drop(loading, saved != NULL ? "routines" : NULL,
                        "the character has no routine '%s'", name);
        return (lz_errand){0};
    }
    for (uint32_t i = LZ_SELF + 1; i < lz_errand_routine(thought->story, &errand)->variables; i++) {
        if (!lz_load_value(loading, "routines", json_array_get(values, i),
                           &errand.bindings.values[i])) {
            return (lz_errand){0};
        }
    }
    json_t *lasts = saved_while(thought->story, &errand);
    bool is_same = json_equal(lasts, json_object_get(saved, "while")) != 0;
    json_decref(lasts);
    if (!is_same) {
        lz_loading_drop(loading, "routines", "the 'while' of '%s' was edited", name);
        return (lz_errand){0};
    }
    for (size_t i = 0; i < json_array_size(done); i++) {
        mark_done(thought->story, &errand, json_string_value(json_array_get(done, i)));
    }
    return errand;
}

void lz_routines_load(lz_thought *thought, void *state, lz_loading *loading, const json_t *saved)
{
    lz_routines *self = state;
    const json_t *rests = json_object_get(saved, "rests");
    self->rng.state = (uint64_t)json_integer_value(json_object_get(saved, "dice"));
    self->day.has_begun = 1;
    self->day.stopped.key = LZ_NONE;
    self->day.key = LZ_NONE;
    self->day.began = thought->tick;
    self->day.bids_at = thought->tick;
    self->day.excused = json_is_true(json_object_get(saved, "excused"));
    self->day.current = load_errand(thought, loading, json_object_get(saved, "current"));
    self->day.shelved = load_errand(thought, loading, json_object_get(saved, "shelved"));
    for (size_t i = 0; i < json_array_size(rests); i++) {
        const json_t *each = json_array_get(rests, i);
        lz_rest rest = {find_routine(thought, json_string_value(json_array_get(each, 0))),
                        lz_load_tick(loading, json_array_get(each, 1))};
        if (rest.routine != 0) {
            LZ_PUSH(&self->rests, rest);
        }
    }
}
