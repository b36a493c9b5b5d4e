// Memory answers with the scenes that it recognises, and the stories that they bring to mind.
#include "mind/memory/memory.h"

#include "mind/testimony/hearing.h"

enum {
    EPISODES_TOLD = 4
};

static const char *say_scene(lz_inquiry *inquiry, const lz_memory *memory, uint32_t scene)
{
    lz_text text = {0};
    lz_write_scene(&text, inquiry->story, memory, scene);
    return lz_say_text(inquiry, &text);
}

static lz_span span_of_scene(const lz_story *story, uint32_t scene)
{
    return scene < story->psyches->scenes.count ? story->psyches->scenes.items[scene].span
                                                : (lz_span){0};
}

static void tell_scene(lz_hearing *hearing, const lz_memory *memory, lz_step *under)
{
    lz_inquiry *inquiry = hearing->inquiry;
    const lz_course *course = memory->course;
    lz_open_scene scene;
    if (course->way.scene == LZ_NONE ||
        !lz_memory_open(inquiry->story, memory, course->way.scene, &scene)) {
        return;
    }
    lz_step *step = lz_step_add(under, "scene", span_of_scene(inquiry->story, course->way.scene),
                                "%s was reminded of %s, which is %s", inquiry->who,
                                say_scene(inquiry, memory, course->way.scene),
                                lz_scene_status_name(course->urgency));
    const char *joint = ": ";
    for (uint32_t i = 0; i < scene.impression->element_count; i++) {
        lz_value analogue = course->bindings.values[i + 1];
        if (analogue != LZ_NOTHING && lz_object_frame(analogue) != scene.impression->elements[i]) {
            lz_step_extend(step, "%s%s is like %s", joint, lz_say_value(inquiry, analogue),
                           lz_frame_name(inquiry->story, scene.impression->elements[i]));
            joint = ", ";
        }
    }
    lz_bindings bindings = course->bindings;
    lz_explain_support(inquiry, &scene.relations, &bindings, step);
}

static lz_span span_of_modes(const lz_hearing *hearing, lz_span otherwise)
{
    const lz_psyche *psyche = lz_thought_psyche(&hearing->thought);
    for (uint32_t i = 0; i < psyche->modes.count; i++) {
        if (psyche->modes.items[i].kind == LZ_MODE_SCRIPT) {
            return psyche->modes.items[i].function.span;
        }
    }
    return otherwise;
}

static void why(lz_hearing *hearing, void *state, const lz_proposal *proposal, lz_step *step)
{
    lz_inquiry *inquiry = hearing->inquiry;
    const lz_story *story = inquiry->story;
    const lz_memory *memory = state;
    const lz_course *course = memory->course;
    if (course == NULL || course->key != proposal->key) {
        return;
    }
    const char *said = lz_hearing_say(hearing, proposal);
    if (course->way.kind == LZ_WAY_EPISODE) {
        const lz_episode *episode = &story->psyches->episodes.items[course->way.id];
        step->span = episode->span;
        lz_step_extend(step, "%s %s %s's memory %s, which ends in %s", said,
                       course->advances ? "is what was done in" : "is planned in order to follow",
                       inquiry->who, episode->name,
                       say_scene(inquiry, memory, episode->scenes[course->last]));
    } else if (course->way.kind == LZ_WAY_TRIAL) {
        step->span = story->actions.items[course->way.id].signature.span;
        lz_step_extend(step, "%s tries %s, which %s", inquiry->who, said,
                       lz_attempt_find(memory, course->way).successes > 0
                           ? "has put an end to such a scene before"
                           : "should put an end to the scene");
    } else {
        step->span = span_of_modes(hearing, step->span);
        lz_step_extend(step, "%s's script reasoned its way to %s", inquiry->who, said);
    }
    tell_scene(hearing, memory, step);
}

static const lz_recognized *find_recognized(const lz_survey *survey, const lz_episode *episode,
                                            uint32_t last)
{
    for (uint32_t i = 0; i < survey->count; i++) {
        for (uint32_t position = 0; position <= last; position++) {
            if (survey->scenes[i].scene == episode->scenes[position]) {
                return &survey->scenes[i];
            }
        }
    }
    return NULL;
}

static void tell_unrecognized(lz_hearing *hearing, const lz_memory *memory, uint32_t id,
                              lz_step *under)
{
    lz_inquiry *inquiry = hearing->inquiry;
    const lz_scene *scene = &inquiry->story->psyches->scenes.items[id];
    lz_step *step = lz_step_add(under, "scene", scene->span, "Nothing here reminds %s enough of %s",
                                inquiry->who, say_scene(inquiry, memory, id));
    lz_bindings self = lz_thought_self(&hearing->thought);
    if (!lz_explain_unmet(inquiry, &scene->relations, &self, step)) {
        step->reason = LZ_REASON_NOT_SO;
    }
}

// For a way that the scenes allow.
static void tell_passed_over(lz_hearing *hearing, const lz_memory *memory, lz_way way,
                             lz_step *step)
{
    lz_attempt attempt = lz_attempt_find(memory, way);
    const lz_course *course = memory->course;
    if (course != NULL && course->way.kind == way.kind && course->way.id == way.id) {
        step->reason = LZ_REASON_NOT_YET;
        lz_step_extend(step, ", and is following it, but has not come to that");
    } else if (attempt.blocked) {
        step->reason = LZ_REASON_NO_PLAN;
        lz_step_extend(step, ", but has found no way to follow it here");
    } else if (lz_attempt_is_spent(&attempt)) {
        step->reason = attempt.setbacks > 0 ? LZ_REASON_FAILED : LZ_REASON_DONE;
        lz_step_extend(step, ", but has tried it already in this scene");
    } else if (course != NULL) {
        lz_text other = {0};
        lz_write_way(&other, hearing->thought.story, course->way);
        step->reason = LZ_REASON_NOT_CHOSEN;
        lz_step_extend(step, ", but is following %s", lz_say_text(hearing->inquiry, &other));
    } else {
        step->reason = LZ_REASON_NOT_SO;
        lz_step_extend(step, ", but it would lead to nothing better");
    }
}

static void tell_episode(lz_hearing *hearing, const lz_memory *memory, const lz_survey *survey,
                         uint32_t index, uint32_t deed, lz_step *under)
{
    lz_inquiry *inquiry = hearing->inquiry;
    const lz_episode *episode = &inquiry->story->psyches->episodes.items[index];
    lz_step *step = lz_step_add(under, "memory", episode->span, "%s has the memory %s",
                                inquiry->who, episode->name);
    lz_bindings self = lz_thought_self(&hearing->thought);
    const lz_recognized *recognized = find_recognized(survey, episode, deed);
    bool is_followed = memory->course != NULL && memory->course->way.kind == LZ_WAY_EPISODE &&
                       memory->course->way.id == index;
    if (is_followed) {
        tell_passed_over(hearing, memory, memory->course->way, step);
    } else if (lz_explain_unmet(inquiry, &episode->when, &self, step)) {
        lz_step_extend(step, ", but cannot recall it now");
    } else if (recognized == NULL) {
        lz_step_extend(step, ", but is not reminded of it");
        tell_unrecognized(hearing, memory, episode->scenes[0], step);
    } else {
        tell_passed_over(hearing, memory, (lz_way){LZ_WAY_EPISODE, index, recognized->scene}, step);
    }
}

// The first of the episode's deeds that can serve the wish, or LZ_NONE.
static uint32_t find_deed(lz_hearing *hearing, const lz_episode *episode, const lz_wish *wish)
{
    const lz_story *story = hearing->thought.story;
    for (uint32_t i = 0; i + 1 < episode->scene_count; i++) {
        uint32_t action = episode->deeds[i].action.head;
        if (action != LZ_NONE && story->actions.items[action].has_performer &&
            lz_wish_is_served(hearing->inquiry, wish,
                              &(lz_term){story->actions.items[action].goal})) {
            return i;
        }
    }
    return LZ_NONE;
}

static void why_not(lz_hearing *hearing, void *state, const lz_wish *wish, lz_step *under)
{
    const lz_memory *memory = state;
    const lz_psyches *all = hearing->thought.story->psyches;
    const lz_network *network = lz_thought_psyche(&hearing->thought)->network;
    lz_survey survey;
    lz_memory_survey(&hearing->thought, memory, &survey);
    uint32_t told = 0;
    for (uint32_t i = 0; i < all->episodes.count && told < EPISODES_TOLD; i++) {
        const lz_episode *episode = &all->episodes.items[i];
        const lz_ids *known = lz_network_episodes(network, episode->scenes[0]);
        uint32_t deed = known != NULL && lz_ids_find(known, i) != LZ_NONE
                            ? find_deed(hearing, episode, wish)
                            : LZ_NONE;
        if (deed != LZ_NONE) {
            tell_episode(hearing, memory, &survey, i, deed, under);
            told++;
        }
    }
    for (uint32_t i = 0; i < memory->attempts.count && wish->name != NULL; i++) {
        lz_way way = memory->attempts.items[i].way;
        if (way.kind == LZ_WAY_TRIAL && way.id == wish->call.head) {
            tell_passed_over(
                hearing, memory, way,
                lz_step_add(under, "memory", span_of_scene(hearing->thought.story, way.scene),
                            "%s knows %s as a way out of %s", hearing->inquiry->who, wish->name,
                            say_scene(hearing->inquiry, memory, way.scene)));
        }
    }
}

const lz_testifier lz_memory_testifier = {why, why_not};
