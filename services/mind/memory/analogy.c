// Recognition by analogy: present things stand in for remembered ones, and the scene is recognised
// if its relations then hold.
#include "mind/memory/memory.h"
#include "story/writing.h"

enum {
    TRIALS_MAX = 256,  // Ways of casting one scene.
    EPISODES_MAX = 32, // Of those that hold one scene, how many bear on its outlook.
    SAME = 3 * LZ_NUMBER_ONE,
    KIN = 2 * LZ_NUMBER_ONE,
};

typedef struct casting {
    const lz_thought *thought;
    const lz_present *present;
    const lz_open_scene *scene;
    uint32_t linked;  // The present things that have a similarity link.
    uint32_t related; // The variables that the relations use.
    uint32_t trials;
    uint32_t likeness[LZ_SCENE_ELEMENTS_MAX][LZ_SHORT_TERM_MAX];
} casting;

static bool inherits(const lz_story *story, lz_frame frame, lz_frame ancestor)
{
    while (frame != LZ_NONE && frame != ancestor) {
        frame = lz_frame_parent(story, frame);
    }
    return frame != LZ_NONE;
}

// The strongest similarity link between the two frames or their ancestors. With `remembered` as
// LZ_NONE, the strongest that `present` has to anything.
static uint32_t similarity(const lz_thought *thought, lz_frame remembered, lz_frame present)
{
    const lz_story *story = thought->story;
    uint32_t best = 0;
    for (lz_frame frame = present; frame != LZ_NONE; frame = lz_frame_parent(story, frame)) {
        const lz_frame_node *node = lz_network_node(lz_thought_psyche(thought)->network, frame);
        for (uint32_t i = 0; node != NULL && i < node->slots.count; i++) {
            const lz_slot *link = &story->psyches->slots.items[node->slots.items[i]];
            if (link->name == NULL && (uint32_t)link->number > best &&
                (remembered == LZ_NONE ||
                 inherits(story, remembered, link->owner == frame ? link->filler : link->owner))) {
                best = (uint32_t)link->number;
            }
        }
    }
    return best;
}

// The thing itself is best, then another of its kind, then what a similarity link joins to either.
static void rate_likenesses(casting *self, uint32_t element, uint32_t candidates)
{
    const lz_story *story = self->thought->story;
    lz_frame remembered = self->scene->impression->elements[element];
    uint32_t kind = lz_kind_of_frame(story, remembered);
    for (uint32_t i = 1; i < candidates; i++) {
        lz_signal thing = self->present->things[i];
        uint32_t alike =
            remembered == thing.frame ? SAME
            : lz_kind_within(story, story->objects.items[lz_frame_index(thing.frame)].kind, kind)
                ? KIN
            : (self->linked >> i & 1) != 0 ? similarity(self->thought, remembered, thing.frame)
                                           : 0;
        self->likeness[element][i] = alike > 0 ? alike * LZ_NUMBER_ONE + thing.strength : 0;
    }
}

static lz_value thing_at(const casting *self, uint32_t index)
{
    return lz_object_value(lz_frame_index(self->present->things[index].frame));
}

// The likest thing outside `taken`, and between equals the most vivid; or 0, which is `Self`.
static uint32_t best_for(const casting *self, uint32_t element, uint32_t taken)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < self->present->count; i++) {
        if ((taken >> i & 1) == 0 && self->likeness[element][i] > self->likeness[element][best]) {
            best = i;
        }
    }
    return best;
}

static void cast_the_rest(const casting *self, uint32_t taken, lz_bindings *bindings)
{
    for (uint32_t element = 0; element < self->scene->impression->element_count; element++) {
        uint32_t best =
            bindings->values[element + 1] == LZ_NOTHING ? best_for(self, element, taken) : 0;
        if (best != 0) {
            bindings->values[element + 1] = thing_at(self, best);
            taken |= 1U << best;
        }
    }
}

static bool cast_from(casting *self, uint32_t element, uint32_t taken, lz_bindings *bindings)
{
    uint32_t count = self->scene->impression->element_count;
    while (element < count && (self->related >> (element + 1) & 1) == 0) {
        element++;
    }
    if (element == count) {
        if (!lz_match_first(&self->thought->view, &self->scene->relations, bindings)) {
            return false;
        }
        cast_the_rest(self, taken, bindings);
        return true;
    }
    uint32_t tried = taken;
    for (uint32_t best = best_for(self, element, tried); best != 0 && self->trials++ < TRIALS_MAX;
         best = best_for(self, element, tried)) {
        tried |= 1U << best;
        bindings->values[element + 1] = thing_at(self, best);
        if (cast_from(self, element + 1, taken | 1U << best, bindings)) {
            return true;
        }
    }
    return false;
}

// No author has checked that a learnt scene's relations single it out, so each of its elements
// needs an analogue that is perceived now.
static bool find_analogy(casting *self, bool is_learnt, lz_bindings *bindings)
{
    const lz_open_scene *scene = self->scene;
    self->related = is_learnt ? UINT32_MAX : 0;
    for (uint32_t i = 0; i < scene->relations.count; i++) {
        const lz_test *test = &scene->relations.tests[i];
        self->related |= test->inputs | lz_pattern_variables(&test->pattern);
    }
    for (uint32_t element = 0; element < scene->impression->element_count; element++) {
        rate_likenesses(self, element, is_learnt ? self->present->perceived : self->present->count);
    }
    *bindings = lz_thought_self(self->thought);
    return cast_from(self, 0, 0, bindings);
}

bool lz_memory_open(const lz_story *story, const lz_memory *memory, uint32_t scene,
                    lz_open_scene *open)
{
    if ((scene & LZ_LEARNT_SCENE) == 0) {
        open->impression = &story->psyches->scenes.items[scene].impression;
        open->relations = story->psyches->scenes.items[scene].relations;
        return true;
    }
    for (uint32_t i = 0; i < memory->experience.scenes.count; i++) {
        const lz_learnt_scene *learnt = &memory->experience.scenes.items[i];
        if (learnt->id == scene) {
            for (uint32_t r = 0; r < learnt->relation_count; r++) {
                open->tests[r] = (lz_test){LZ_TEST_PRESENT, learnt->relations[r]};
            }
            open->impression = &learnt->impression;
            open->relations = (lz_condition){open->tests, learnt->relation_count};
            return true;
        }
    }
    return false;
}

bool lz_episode_is_recalled(const lz_thought *thought, const lz_episode *episode)
{
    lz_bindings bindings = lz_thought_self(thought);
    return lz_match_first(&thought->view, &episode->when, &bindings);
}

uint32_t lz_episode_position(const lz_episode *episode, uint32_t scene)
{
    uint32_t position = 0;
    while (episode->scenes[position] != scene) {
        position++;
    }
    return position;
}

static lz_scene_status outlook_of(const lz_thought *thought, uint32_t scene, uint32_t status)
{
    const lz_psyches *all = thought->story->psyches;
    const lz_ids *episodes = lz_network_episodes(lz_thought_psyche(thought)->network, scene);
    for (uint32_t i = 0; episodes != NULL && i < episodes->count && i < EPISODES_MAX; i++) {
        const lz_episode *episode = &all->episodes.items[episodes->items[i]];
        if (!lz_episode_is_recalled(thought, episode)) {
            continue;
        }
        for (uint32_t at = lz_episode_position(episode, scene); at < episode->scene_count; at++) {
            uint32_t later = all->scenes.items[episode->scenes[at]].impression.status;
            status = later > status ? later : status;
        }
    }
    return status;
}

void lz_memory_survey(const lz_thought *thought, const lz_memory *memory, lz_survey *survey)
{
    lz_memory_present(thought, memory, &survey->present);
    lz_recall(thought->story, lz_thought_psyche(thought), &memory->experience, &survey->present,
              &survey->activation);
    survey->count = 0;
    uint32_t linked = 0;
    for (uint32_t i = 1; survey->activation.scene_count > 0 && i < survey->present.count; i++) {
        linked |= (uint32_t)(similarity(thought, LZ_NONE, survey->present.things[i].frame) > 0)
                  << i;
    }
    for (uint32_t i = 0; i < survey->activation.scene_count && survey->count < LZ_RECOGNIZED_MAX;
         i++) {
        lz_stirred_scene stirred = survey->activation.scenes[i];
        lz_open_scene scene;
        lz_bindings bindings;
        if (lz_memory_open(thought->story, memory, stirred.scene, &scene) &&
            find_analogy(&(casting){thought, &survey->present, &scene, linked},
                         (stirred.scene & LZ_LEARNT_SCENE) != 0, &bindings)) {
            survey->scenes[survey->count++] = (lz_recognized){
                stirred.scene, stirred.strength,
                outlook_of(thought, stirred.scene, scene.impression->status), bindings};
        }
    }
}

static uint32_t position_in(const lz_cast *cast, lz_frame frame)
{
    for (uint32_t i = 0; i < cast->count; i++) {
        if (cast->frames[i] == frame) {
            return i;
        }
    }
    return LZ_NONE;
}

void lz_cast_add(lz_cast *cast, const lz_frame *frames, const lz_value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count && cast->count < LZ_CAST_MAX; i++) {
        if (frames[i] != LZ_NONE && values[i] != LZ_NOTHING &&
            position_in(cast, frames[i]) == LZ_NONE) {
            cast->frames[cast->count] = frames[i];
            cast->values[cast->count++] = values[i];
        }
    }
}

lz_value lz_cast_find(const lz_cast *cast, lz_frame frame)
{
    uint32_t position = position_in(cast, frame);
    if (position != LZ_NONE) {
        return cast->values[position];
    }
    return lz_frame_is(frame, LZ_FRAME_OBJECT) ? lz_object_value(lz_frame_index(frame))
                                               : LZ_NOTHING;
}

lz_bindings lz_cast_scene(const lz_thought *thought, const lz_cast *cast, const lz_scene *scene)
{
    lz_bindings bindings = lz_thought_self(thought);
    for (uint32_t i = 0; i < scene->impression.element_count; i++) {
        bindings.values[i + 1] = lz_cast_find(cast, scene->impression.elements[i]);
    }
    return bindings;
}

void lz_write_scene(lz_text *out, const lz_story *story, const lz_memory *memory, uint32_t scene)
{
    lz_open_scene open;
    if ((scene & LZ_LEARNT_SCENE) == 0) {
        lz_text_add(out, lz_symbols_name(&story->psyches->scene_names, scene));
    } else if (lz_memory_open(story, memory, scene, &open)) {
        lz_text_add(out, "the ");
        lz_write_value(out, story, open.impression->feelings[0].emotion);
        for (uint32_t i = 0; i < open.impression->element_count; i++) {
            lz_text_printf(out, " %s %s", i == 0 ? "with" : "and",
                           lz_frame_name(story, open.impression->elements[i]));
        }
    } else {
        lz_text_add(out, "a forgotten scene");
    }
}
