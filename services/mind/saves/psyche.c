// A character's emotions by name, and the states of its scripts.
#include "mind/emotion/levels.h"
#include "mind/saves/saves.h"
#include "mind/script/machine.h"

#include <string.h>

static const char *emotion_name(const lz_story *story, lz_value emotion)
{
    return lz_symbols_name(&story->object_names, lz_value_object(emotion));
}

static const lz_condition *write_appraisal(const lz_thought *thought, uint32_t index, lz_text *out)
{
    const lz_story *story = thought->story;
    const lz_appraisal *appraisal =
        &story->psyches->appraisals.items[lz_thought_psyche(thought)->appraisals.items[index]];
    lz_write_clause(out, story, emotion_name(story, appraisal->stimulus.emotion), &appraisal->when);
    return &appraisal->when;
}

void lz_feelings_save(const lz_thought *thought, const void *state, json_t *saved)
{
    const lz_feelings *self = state;
    const lz_story *story = thought->story;
    json_t *levels = json_object();
    json_t *queue = json_array();
    for (uint32_t i = 0; i < self->levels.count; i++) {
        const lz_level *level = &self->levels.items[i];
        json_object_set_new(
            levels, emotion_name(story, lz_thought_psyche(thought)->emotions.items[i].name),
            json_pack("[iIi]", (int)level->peak, (json_int_t)level->since, (int)level->shown));
    }
    for (uint32_t i = 0; i < self->queue.count; i++) {
        const lz_stimulus *next = &self->queue.items[i];
        json_array_append_new(queue, json_pack("[sIb]", emotion_name(story, next->stimulus.emotion),
                                               (json_int_t)next->stimulus.amount,
                                               next->stirrer == LZ_STIRRED_BY_MEMORY));
    }
    lz_saved_set(saved, "levels", levels);
    lz_saved_set(saved, "stimuli", queue);
    lz_saved_set(saved, "held", lz_triggers_save(thought, &self->triggers, write_appraisal));
}

static void report_rest(lz_loading *loading, const char *what, const char *noun, json_t *rest)
{
    for (void *entry = json_object_iter(rest); entry != NULL;
         entry = json_object_iter_next(rest, entry)) {
        lz_loading_drop(loading, what, "the character has no %s '%s'", noun,
                        json_object_iter_key(entry));
    }
    json_decref(rest);
}

static void load_levels(const lz_thought *thought, lz_feelings *self, lz_loading *loading,
                        const json_t *saved)
{
    const lz_psyche *psyche = lz_thought_psyche(thought);
    json_t *rest = json_deep_copy(saved);
    for (uint32_t i = 0; i < psyche->emotions.count; i++) {
        const char *name = emotion_name(thought->story, psyche->emotions.items[i].name);
        const json_t *kept = json_object_get(saved, name);
        uint32_t rests = psyche->emotions.items[i].traits[LZ_TRAIT_RESTS];
        lz_level level = {rests, thought->tick, rests};
        if (kept != NULL) {
            level = (lz_level){lz_load_number(json_array_get(kept, 0), LZ_NUMBER_ONE),
                               lz_load_past_tick(loading, json_array_get(kept, 1)),
                               lz_load_number(json_array_get(kept, 2), LZ_NUMBER_ONE)};
        }
        LZ_PUSH(&self->levels, level);
        json_object_del(rest, name);
    }
    report_rest(loading, "emotions", "emotion", rest);
}

void lz_feelings_load(lz_thought *thought, void *state, lz_loading *loading, const json_t *saved)
{
    lz_feelings *self = state;
    const json_t *queue = json_object_get(saved, "stimuli");
    load_levels(thought, self, loading, json_object_get(saved, "levels"));
    for (size_t i = 0; i < json_array_size(queue); i++) {
        const json_t *each = json_array_get(queue, i);
        lz_feeling stimulus = {.amount = lz_load_number(json_array_get(each, 1), LZ_NUMBER_MAX)};
        if (lz_load_value(loading, NULL, json_array_get(each, 0), &stimulus.emotion)) {
            lz_feelings_stir(thought, stimulus,
                             json_is_true(json_array_get(each, 2)) ? LZ_STIRRED_BY_MEMORY
                                                                   : LZ_STIRRED_BY_SCRIPT);
        }
    }
    lz_triggers_load(thought, &self->triggers, lz_thought_psyche(thought)->appraisals.count,
                     write_appraisal, json_object_get(saved, "held"));
}

void lz_machines_save(const lz_thought *thought, const void *state, json_t *saved)
{
    const lz_machines *all = state;
    for (uint32_t i = 0; i < all->count; i++) {
        const lz_machine *machine = &all->items[i];
        json_t *kept = json_pack("{sI}", "entered", (json_int_t)machine->entered);
        json_object_set_new(kept, "state", json_string(machine->state));
        if (machine->result != LZ_STARTED) {
            const char *goal = thought->story->goals.items[machine->ended_goal].signature.name;
            json_object_set_new(kept, machine->result == LZ_SUCCEEDED ? "succeeded" : "failed",
                                json_string(goal));
        }
        json_object_set_new(saved, lz_thought_psyche(thought)->scripts.items[i].name, kept);
    }
}

// The script has yet to hear of a goal that ended just before the save.
static void load_result(const lz_story *story, lz_machine *machine, const json_t *kept)
{
    bool succeeded = json_object_get(kept, "succeeded") != NULL;
    const char *name = lz_load_text(kept, succeeded ? "succeeded" : "failed");
    for (uint32_t goal = 0; name[0] != '\0' && goal < story->goals.count; goal++) {
        if (strcmp(story->goals.items[goal].signature.name, name) == 0) {
            machine->result = succeeded ? LZ_SUCCEEDED : LZ_FAILED;
            machine->ended_goal = goal;
        }
    }
}

void lz_machines_load(lz_thought *thought, void *state, lz_loading *loading, const json_t *saved)
{
    lz_machines *all = state;
    const lz_psyche *psyche = lz_thought_psyche(thought);
    json_t *rest = json_deep_copy(saved);
    LZ_RESIZE(all, psyche->scripts.count);
    for (uint32_t i = 0; i < all->count; i++) {
        lz_machine *machine = &all->items[i];
        const json_t *kept = json_object_get(saved, psyche->scripts.items[i].name);
        const char *name = lz_load_text(kept, "state");
        memcpy(machine->state, name, lz_utf8_clip(name, strlen(name), sizeof machine->state - 1));
        machine->entered = kept != NULL
                               ? lz_load_past_tick(loading, json_object_get(kept, "entered"))
                               : thought->tick;
        load_result(thought->story, machine, kept);
        json_object_del(rest, psyche->scripts.items[i].name);
    }
    report_rest(loading, "script states", "script", rest);
}
