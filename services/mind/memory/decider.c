// The cycle of the synthetic mind: perceive, learn, recall, feel, reason and act. It runs only when
// something has reached the character.
#include "mind/decider.h"

#include "mind/control.h"
#include "mind/emotion/feelings.h"
#include "mind/memory/memory.h"
#include "story/writing.h"

enum {
    COURSES_IN_A_THOUGHT = 8 // Each but the last has ended before it took a step.
};

static bool serves(const lz_story *story, const lz_role *role, lz_ids *watched)
{
    const lz_psyche *psyche = lz_psyche_of(story, role);
    if (psyche->network == NULL) {
        return false;
    }
    lz_words_append(watched, psyche->network->predicates.items, psyche->network->predicates.count);
    for (uint32_t i = 0; i < story->actions.count; i++) {
        const lz_action *action = &story->actions.items[i];
        if (action->has_performer &&
            lz_kind_within(story, role->kind, action->signature.kinds[0])) {
            lz_condition_visit(&action->needs, lz_collect_predicate, watched);
        }
    }
    for (uint32_t i = 0; i < psyche->modes.count; i++) {
        if (psyche->modes.items[i].kind == LZ_MODE_SCRIPT) {
            lz_words_append(watched, story->psyches->scripted.items,
                            story->psyches->scripted.count);
        }
    }
    return true;
}

static void receive(lz_thought *thought, void *state, lz_mail *mail)
{
    lz_course_on_plan(thought, state, mail);
}

static void ended(lz_thought *thought, void *state, uint32_t key, lz_status status)
{
    (void)thought;
    lz_memory *self = state;
    if (self->course != NULL && self->course->key == key) {
        self->course->result = status;
    }
}

static void report_recognition(lz_thought *thought, const lz_memory *self, const lz_survey *survey,
                               const lz_recognized *recognized, const lz_impression *impression)
{
    const lz_story *story = thought->story;
    lz_text text = {0};
    lz_text_add(&text, "is reminded of ");
    lz_write_scene(&text, story, self, recognized->scene);
    lz_text_add(&text, " (strength ");
    lz_write_value(&text, story, lz_number_value(recognized->strength));
    lz_text_add(&text, ", threshold ");
    lz_write_value(&text, story, lz_number_value(survey->activation.threshold));
    lz_text_add(&text, ")");
    const char *joint = ": ";
    for (uint32_t i = 0; i < impression->element_count; i++) {
        lz_value analogue = recognized->bindings.values[i + 1];
        if (analogue != LZ_NOTHING && lz_object_frame(analogue) != impression->elements[i]) {
            lz_text_add(&text, joint);
            lz_write_value(&text, story, analogue);
            lz_text_printf(&text, " is like %s", lz_frame_name(story, impression->elements[i]));
            joint = ", ";
        }
    }
    lz_thought_tell(thought, LZ_DECIDER_MEMORY, &text);
}

// A scene feeds its emotions only as it comes, or fear would keep feeding itself.
static void greet_scene(lz_thought *thought, lz_memory *self, const lz_survey *survey,
                        const lz_recognized *recognized)
{
    lz_open_scene scene;
    if (!lz_memory_open(thought->story, self, recognized->scene, &scene)) {
        return;
    }
    report_recognition(thought, self, survey, recognized, scene.impression);
    uint32_t strength = recognized->strength < LZ_NUMBER_ONE ? recognized->strength : LZ_NUMBER_ONE;
    for (uint32_t i = 0; i < scene.impression->feeling_count; i++) {
        lz_feeling stimulus = scene.impression->feelings[i];
        stimulus.amount = stimulus.amount * strength / LZ_NUMBER_ONE;
        lz_feelings_stir(thought, stimulus, LZ_STIRRED_BY_MEMORY);
    }
    for (uint32_t i = 0; i < self->attempts.count; i++) {
        lz_attempt *attempt = &self->attempts.items[i];
        if (attempt->way.scene == recognized->scene || attempt->way.scene == LZ_NONE) {
            attempt->tries = 0;
        }
    }
}

static void note_recognized(lz_thought *thought, lz_memory *self, const lz_survey *survey)
{
    for (uint32_t i = 0; i < survey->count; i++) {
        if (lz_ids_find(&self->recognized, survey->scenes[i].scene) == LZ_NONE) {
            greet_scene(thought, self, survey, &survey->scenes[i]);
        }
    }
    self->recognized.count = 0;
    for (uint32_t i = 0; i < survey->count; i++) {
        LZ_PUSH(&self->recognized, survey->scenes[i].scene);
    }
    for (uint32_t i = 0; i < self->experience.scenes.count; i++) {
        lz_learnt_scene *learnt = &self->experience.scenes.items[i];
        if (lz_ids_find(&self->recognized, learnt->id) != LZ_NONE) {
            learnt->recalled = thought->tick;
        }
    }
}

// A fading emotion makes no plan possible.
static bool has_news(const lz_thought *thought)
{
    const lz_ids *changed = &thought->character->changed;
    const lz_psyches *all = thought->story->psyches;
    bool news = thought->character->is_new;
    for (uint32_t i = 0; i < changed->count; i++) {
        news |= changed->items[i] != all->feeling && changed->items[i] != all->mood;
    }
    return news;
}

// Once begun, a course outlives its scene, as its own steps are meant to end that.
static void cancel_if_needless(const lz_thought *thought, lz_memory *self)
{
    const lz_course *course = self->course;
    if (course != NULL && !course->begun && course->way.scene != LZ_NONE &&
        lz_ids_find(&self->recognized, course->way.scene) == LZ_NONE &&
        !lz_control_is_running(thought, course->key)) {
        lz_course_cancel(self);
    }
}

static void reason(lz_thought *thought, lz_memory *self, const lz_survey *survey)
{
    for (uint32_t round = 0; round < COURSES_IN_A_THOUGHT; round++) {
        lz_scene_status least = self->course != NULL ? self->course->urgency + 1 : LZ_SCENE_NEUTRAL;
        lz_course course;
        if (!lz_memory_reason(thought, self, survey, least, &course)) {
            return;
        }
        lz_course_begin(thought, self, &course);
        lz_course_advance(thought, self);
    }
}

static void think(lz_thought *thought, void *state, lz_proposals *proposals)
{
    lz_memory *self = state;
    lz_memory_perceive(thought, self);
    lz_memory_learn(thought, self);
    for (uint32_t i = 0; i < self->attempts.count && has_news(thought); i++) {
        self->attempts.items[i].blocked = 0;
    }
    if (lz_thought_is_played(thought)) {
        lz_course_cancel(self);
    }
    lz_course_advance(thought, self);
    lz_survey survey;
    lz_memory_survey(thought, self, &survey);
    thought->outbox->tally.of[LZ_TALLY_RECALLS]++;
    note_recognized(thought, self, &survey);
    cancel_if_needless(thought, self);
    if (!lz_thought_is_played(thought)) {
        reason(thought, self, &survey);
    }
    lz_course_propose(thought, self, proposals);
}

static void snapshot(const void *state, lz_words *words)
{
    const lz_memory *self = state;
    LZ_PUT_RECORDS(words, &self->short_term);
    lz_words_put_ids(words, &self->experience.things);
    LZ_PUT_RECORDS(words, &self->experience.scenes);
    LZ_PUT_RECORDS(words, &self->attempts);
    lz_words_put_ids(words, &self->recognized);
    lz_words_put_terms(words, &self->steps);
    lz_words_put(words, self->script_fault);
    lz_words_put(words, self->course != NULL);
    if (self->course != NULL) {
        lz_words_put_record(words, self->course, sizeof *self->course);
    }
}

static void restore(void *state, lz_reader *reader)
{
    lz_memory *self = state;
    LZ_READ_RECORDS(reader, &self->short_term);
    lz_read_ids(reader, &self->experience.things);
    LZ_READ_RECORDS(reader, &self->experience.scenes);
    LZ_READ_RECORDS(reader, &self->attempts);
    lz_read_ids(reader, &self->recognized);
    lz_read_terms(reader, &self->steps);
    self->script_fault = lz_read(reader);
    if (lz_read(reader) != 0) {
        self->course = lz_alloc(1, sizeof *self->course);
        lz_read_record(reader, self->course, sizeof *self->course);
    }
}

static void release(void *state)
{
    lz_memory *self = state;
    lz_course_cancel(self);
    LZ_FREE(&self->short_term);
    LZ_FREE(&self->experience.things);
    LZ_FREE(&self->experience.scenes);
    LZ_FREE(&self->attempts);
    LZ_FREE(&self->recognized);
}

const lz_decider lz_memory_decider = {
    sizeof(lz_memory), serves,  receive, LZ_LETTER(LZ_MAIL_PLAN), think, ended,
    snapshot,          restore, release};
