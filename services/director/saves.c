// The plot's position by name: the steps that are left, and the outcome that they lead to. The
// tree is not kept, so after such a load the director plans its repairs as it needs them.
#include "director/director.h"

#include <string.h>

static const char *const phases[] = {[LZ_PLOT_UNOPENED] = "unopened",
                                     [LZ_PLOT_RUNNING] = "running",
                                     [LZ_PLOT_STUCK] = "stuck",
                                     [LZ_PLOT_OVER] = "over"};

static json_t *saved_outcome(const lz_story *story, uint32_t outcome)
{
    lz_text text = {0};
    lz_course_write_outcome(&text, story, outcome);
    return lz_saved_text(&text);
}

static json_t *saved_steps(const lz_story *story, const lz_course *course)
{
    json_t *steps = json_array();
    for (uint32_t i = 0; i < course->steps.count; i++) {
        const lz_course_step *step = &course->steps.items[i];
        json_t *saved = json_pack("{so}", "action", lz_saved_action(story, &step->action));
        if (step->written != LZ_NONE) {
            json_object_set_new(saved, "written", json_integer(step->written));
        }
        json_array_append_new(steps, saved);
    }
    return steps;
}

// The plot as its author wrote it, by which an edit is noticed.
static json_t *saved_script(const lz_story *story)
{
    json_t *steps = json_array();
    json_t *outcomes = json_array();
    for (uint32_t i = 0; i < story->plot->step_count; i++) {
        json_array_append_new(steps, lz_saved_action(story, &story->plot->steps[i].action));
    }
    for (uint32_t i = 0; i < story->plot->outcome_count; i++) {
        json_array_append_new(outcomes, saved_outcome(story, i));
    }
    return json_pack("{soso}", "steps", steps, "outcomes", outcomes);
}

void lz_director_save(void *actor, lz_saving *saving, lz_reader inbox)
{
    (void)inbox;
    const lz_director *self = actor;
    const lz_story *story = self->story;
    if (story->plot == NULL) {
        return;
    }
    json_t *failures = json_array();
    for (uint32_t i = 0; i < self->failures.count; i++) {
        json_array_append_new(failures, lz_saved_action(story, &self->failures.items[i]));
    }
    lz_saving_add(saving, "plot", LZ_NONE,
                  json_pack("{ss ss so sI so so}", "name", story->plot->name, "phase",
                            phases[self->phase], "written", saved_script(story), "outcome",
                            (json_int_t)self->course.outcome, "steps",
                            saved_steps(story, &self->course), "failures", failures));
}

static bool can_direct(const lz_story *story, const lz_term *action)
{
    return !lz_plot_overlooks(story, action) &&
           (!story->actions.items[action->head].has_performer ||
            lz_plot_directs(story, lz_value_object(action->args[0])));
}

// A step that the story has lost leaves a gap, which the director then repairs.
static void keep_course(lz_director *self, lz_loading *loading, const json_t *saved)
{
    const lz_plot *plot = self->story->plot;
    const json_t *steps = json_object_get(saved, "steps");
    const json_t *failures = json_object_get(saved, "failures");
    self->course.outcome =
        lz_load_number(json_object_get(saved, "outcome"), plot->outcome_count - 1);
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *each = json_array_get(steps, i);
        const json_t *written = json_object_get(each, "written");
        lz_course_step step = {.written = lz_load_number(written, plot->step_count)};
        step.written = written != NULL && step.written < plot->step_count ? step.written : LZ_NONE;
        if (!lz_load_action(loading, "plot steps", json_object_get(each, "action"), &step.action)) {
            continue;
        }
        if (can_direct(self->story, &step.action)) {
            LZ_PUSH(&self->course.steps, step);
        } else {
            lz_loading_drop(loading, "plot steps", "the performer takes no directives now");
        }
    }
    for (size_t i = 0; i < json_array_size(failures); i++) {
        lz_term action;
        if (lz_load_action(loading, NULL, json_array_get(failures, i), &action)) {
            LZ_PUSH(&self->failures, action);
        }
    }
    lz_terms_sort_unique(&self->failures);
}

static bool is_left(const json_t *steps, size_t written)
{
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *index = json_object_get(json_array_get(steps, i), "written");
        if (index != NULL && json_integer_value(index) == (json_int_t)written) {
            return true;
        }
    }
    return false;
}

// The edited plot, without the steps that the old one had got past.
static void recast_course(lz_director *self, lz_loading *loading, const json_t *saved)
{
    const json_t *old = json_object_get(json_object_get(saved, "written"), "steps");
    self->course = lz_course_written(self->story);
    for (size_t i = 0; i < json_array_size(old); i++) {
        lz_term past;
        if (is_left(json_object_get(saved, "steps"), i) ||
            !lz_load_action(loading, NULL, json_array_get(old, i), &past)) {
            continue;
        }
        for (uint32_t step = 0; step < self->course.steps.count; step++) {
            if (lz_term_equal(&self->course.steps.items[step].action, &past)) {
                LZ_REMOVE(&self->course.steps, step);
                break;
            }
        }
    }
    lz_loading_drop(loading, "plot courses",
                    "the plot '%s' was edited, and goes on from its written steps that are left",
                    self->story->plot->name);
}

static lz_direction_phase load_phase(const json_t *saved)
{
    for (lz_direction_phase phase = LZ_PLOT_RUNNING; phase <= LZ_PLOT_OVER; phase++) {
        if (strcmp(lz_load_text(saved, "phase"), phases[phase]) == 0) {
            return phase;
        }
    }
    return LZ_PLOT_UNOPENED;
}

static void resume(lz_director *self, lz_loading *loading, const json_t *saved)
{
    self->phase = load_phase(saved);
    if (self->phase != LZ_PLOT_RUNNING && self->phase != LZ_PLOT_STUCK) {
        return;
    }
    json_t *script = saved_script(self->story);
    if (json_equal(script, json_object_get(saved, "written"))) {
        keep_course(self, loading, saved);
    } else {
        recast_course(self, loading, saved);
    }
    json_decref(script);
    lz_mail_begin(&loading->outbox, LZ_MAIL_REVIEW, LZ_NONE, LZ_NONE);
    lz_mail_end(&loading->outbox);
}

void lz_director_load(void *actor, lz_loading *loading)
{
    lz_director *self = actor;
    json_t *saved = lz_loading_take(loading, "plot", LZ_NONE);
    const char *name = lz_load_text(saved, "name");
    if (self->story->plot != NULL && strcmp(self->story->plot->name, name) == 0) {
        resume(self, loading, saved);
    } else if (saved != NULL) {
        lz_loading_drop(loading, "plots", "the story has no plot '%s'", name);
    }
    json_decref(saved);
}
