// The reasoning modes. Each looks for a way on from the recognised scenes, and the next is asked
// only if those before it had nothing for the worst scene, or only what has failed before.
#include "mind/memory/memory.h"
#include "mind/script/script.h"

enum {
    EPISODES_MAX = 32 // Of those that hold one scene.
};

typedef struct reasoning {
    lz_thought *thought;
    lz_memory *memory;
    const lz_survey *survey;
    uint32_t mode;
    lz_course *best; // Its way's kind is LZ_WAY_NONE until there is one.
    uint32_t best_mode;
    uint32_t best_setbacks;
    uint64_t best_cost;
} reasoning;

typedef struct undoing {
    const lz_thought *thought;
    const lz_action *action;
    const lz_condition *relations;
    const lz_bindings *bindings;
    lz_changes changes;
} undoing;

// An action that failed is suspect whatever led the character to it.
static uint32_t setbacks_of(const lz_memory *memory, const lz_attempt *attempt)
{
    uint32_t setbacks = attempt->setbacks;
    bool is_untried = attempt->successes == 0 && attempt->setbacks == 0;
    for (uint32_t i = 0;
         is_untried && attempt->way.kind == LZ_WAY_TRIAL && i < memory->attempts.count; i++) {
        const lz_attempt *other = &memory->attempts.items[i];
        setbacks += other->action == attempt->way.id ? other->setbacks : 0;
    }
    return setbacks;
}

static void consider(reasoning *self, const lz_course *course, uint64_t cost)
{
    lz_attempt attempt = lz_attempt_find(self->memory, course->way);
    uint32_t setbacks = setbacks_of(self->memory, &attempt);
    bool better = self->best->way.kind == LZ_WAY_NONE      ? true
                  : course->urgency != self->best->urgency ? course->urgency > self->best->urgency
                  : setbacks != self->best_setbacks
                      ? setbacks < self->best_setbacks
                      : self->mode == self->best_mode && cost < self->best_cost;
    if (better && !lz_attempt_is_spent(&attempt)) {
        *self->best = *course;
        self->best_mode = self->mode;
        self->best_setbacks = setbacks;
        self->best_cost = cost;
    }
}

static void cast_from(const reasoning *self, const lz_recognized *recognized, lz_cast *cast)
{
    lz_open_scene scene;
    if (lz_memory_open(self->thought->story, self->memory, recognized->scene, &scene)) {
        lz_cast_add(cast, scene.impression->elements, recognized->bindings.values + 1,
                    scene.impression->element_count);
    }
}

static lz_course course_from(const reasoning *self, const lz_recognized *recognized,
                             lz_way_kind kind, uint32_t id)
{
    lz_course course = {
        {kind, id, recognized->scene}, recognized->outlook, recognized->bindings, .last = 1};
    cast_from(self, recognized, &course.cast);
    return course;
}

static bool can_perform(const lz_thought *thought, const lz_action *action)
{
    return action->has_performer && lz_kind_within(thought->story, thought->character->role->kind,
                                                   action->signature.kinds[0]);
}

// With no action remembered, the planner has to find one, and needs relations to aim at.
static bool can_cross(const lz_thought *thought, const lz_recalled_act *deed, const lz_scene *next)
{
    if (deed->action.head == LZ_NONE) {
        return next->relations.count > 0;
    }
    return deed->action.args[0].kind == LZ_OPERAND_VARIABLE &&
           can_perform(thought, &thought->story->actions.items[deed->action.head]);
}

static void follow_episode(reasoning *self, const lz_recognized *recognized, uint32_t index)
{
    const lz_thought *thought = self->thought;
    const lz_psyches *all = thought->story->psyches;
    const lz_episode *episode = &all->episodes.items[index];
    lz_scene_status wanted = recognized->outlook >= LZ_SCENE_BAD ? LZ_SCENE_NEUTRAL : LZ_SCENE_GOOD;
    lz_course course = course_from(self, recognized, LZ_WAY_EPISODE, index);
    course.position = lz_episode_position(episode, recognized->scene);
    for (course.last = course.position + 1; course.last < episode->scene_count; course.last++) {
        const lz_scene *next = &all->scenes.items[episode->scenes[course.last]];
        if (!can_cross(thought, &episode->deeds[course.last - 1], next)) {
            return;
        }
        if (next->impression.status > wanted) {
            continue;
        }
        lz_bindings bindings = lz_cast_scene(thought, &course.cast, next);
        bool is_there = recognized->outlook < LZ_SCENE_BAD && next->relations.count > 0 &&
                        lz_match_first(&thought->view, &next->relations, &bindings);
        if (!is_there) {
            consider(self, &course,
                     next->impression.status * LZ_EPISODE_SCENES_MAX + course.last -
                         course.position);
        }
        return;
    }
}

static bool breaks(const lz_story *story, const lz_change *change, const lz_test *test,
                   const lz_bindings *bindings)
{
    if (lz_test_is_comparison(test)) {
        return false;
    }
    lz_term fact = lz_pattern_fill(&test->pattern, bindings);
    bool is_it = lz_term_fits(&change->fact, &fact);
    if (test->kind == LZ_TEST_ABSENT || is_it || !change->holds) {
        return is_it && change->holds == (test->kind == LZ_TEST_ABSENT);
    }
    uint32_t single = story->layouts.items[lz_relation_predicate(fact.head)].single;
    lz_term opposite = fact;
    opposite.head = lz_relation_opposite(fact.head);
    if (single != LZ_NONE) {
        fact.args[single] = LZ_NOTHING;
    }
    return lz_term_fits(&change->fact, &opposite) || lz_term_fits(&change->fact, &fact);
}

static bool undoes_scene(void *context, const lz_bindings *bindings)
{
    undoing *self = context;
    self->changes.count = 0;
    lz_view_resolve(&self->thought->view, &self->action->makes, bindings, LZ_NOTHING,
                    &self->changes);
    for (uint32_t i = 0; i < self->changes.count; i++) {
        for (uint32_t t = 0; t < self->relations->count; t++) {
            if (breaks(self->thought->story, &self->changes.items[i], &self->relations->tests[t],
                       self->bindings)) {
                return true;
            }
        }
    }
    return false;
}

static void try_undoing(reasoning *self, const lz_recognized *recognized, uint32_t index)
{
    const lz_story *story = self->thought->story;
    const lz_action *action = &story->actions.items[index];
    lz_open_scene scene;
    if (!can_perform(self->thought, action) ||
        !lz_memory_open(story, self->memory, recognized->scene, &scene)) {
        return;
    }
    undoing check = {self->thought, action, &scene.relations, &recognized->bindings};
    lz_bindings bindings = lz_thought_self(self->thought);
    lz_course course = course_from(self, recognized, LZ_WAY_TRIAL, index);
    lz_attempt attempt = lz_attempt_find(self->memory, course.way);
    if (lz_bind_action(self->thought, index, attempt.failures, &bindings, undoes_scene, &check)) {
        course.call = lz_bound_action(story, index, &bindings);
        consider(self, &course, attempt.successes > 0 ? 0 : (uint64_t)action->cost + 1);
    }
    LZ_FREE(&check.changes);
}

// The paper's default mode. A trial that once worked is a story of the character's own.
static void reason_by_recall(reasoning *self, const lz_recognized *recognized)
{
    const lz_thought *thought = self->thought;
    const lz_ids *episodes =
        lz_network_episodes(lz_thought_psyche(thought)->network, recognized->scene);
    for (uint32_t i = 0; episodes != NULL && i < episodes->count && i < EPISODES_MAX; i++) {
        if (lz_episode_is_recalled(thought,
                                   &thought->story->psyches->episodes.items[episodes->items[i]])) {
            follow_episode(self, recognized, episodes->items[i]);
        }
    }
    for (uint32_t i = 0; i < self->memory->attempts.count; i++) {
        const lz_attempt *attempt = &self->memory->attempts.items[i];
        if (attempt->way.kind == LZ_WAY_TRIAL && attempt->way.scene == recognized->scene &&
            attempt->successes > 0) {
            try_undoing(self, recognized, attempt->way.id);
        }
    }
}

static void reason_by_avoidance(reasoning *self, const lz_recognized *recognized)
{
    for (uint32_t i = 0;
         recognized->outlook >= LZ_SCENE_BAD && i < self->thought->story->actions.count; i++) {
        try_undoing(self, recognized, i);
    }
}

// A script's choice is used up until it has stopped making it, or a new scene comes.
static void renew_unchosen(lz_memory *memory, const lz_script_outcome *outcome)
{
    for (uint32_t i = 0; i < memory->attempts.count; i++) {
        lz_attempt *attempt = &memory->attempts.items[i];
        bool chosen = attempt->way.kind == LZ_WAY_PURSUE && attempt->way.id == outcome->pursued;
        for (uint32_t g = 0; attempt->way.kind == LZ_WAY_PERFORM && g < outcome->goal_count; g++) {
            chosen |= attempt->way.id == outcome->goals[g].head;
        }
        attempt->tries = attempt->way.scene == LZ_NONE && !chosen ? 0 : attempt->tries;
    }
}

static void reason_by_script(reasoning *self, const char *function, lz_scene_status worst)
{
    lz_script_outcome outcome;
    if (!lz_script_reason(self->thought, function, self->survey, &self->memory->script_fault,
                          &outcome)) {
        return;
    }
    renew_unchosen(self->memory, &outcome);
    lz_course course = {.urgency = worst, .last = 1};
    for (uint32_t i = 0; i < self->survey->count; i++) {
        cast_from(self, &self->survey->scenes[i], &course.cast);
    }
    for (uint32_t i = 0; i < outcome.goal_count; i++) {
        course.way = (lz_way){LZ_WAY_PERFORM, outcome.goals[i].head, LZ_NONE};
        course.call = outcome.goals[i];
        consider(self, &course, i);
    }
    if (outcome.pursued != LZ_NONE) {
        course.way = (lz_way){LZ_WAY_PURSUE, outcome.pursued, LZ_NONE};
        consider(self, &course, outcome.goal_count);
    }
}

static void ask_mode(reasoning *self, const lz_reasoning_mode *mode, lz_scene_status least,
                     lz_scene_status worst)
{
    if (mode->kind == LZ_MODE_SCRIPT) {
        reason_by_script(self, mode->function.name, worst);
        return;
    }
    for (uint32_t i = 0; i < self->survey->count; i++) {
        const lz_recognized *recognized = &self->survey->scenes[i];
        if (recognized->outlook >= least) {
            (mode->kind == LZ_MODE_RECALL ? reason_by_recall : reason_by_avoidance)(self,
                                                                                    recognized);
        }
    }
}

bool lz_memory_reason(lz_thought *thought, lz_memory *memory, const lz_survey *survey,
                      lz_scene_status least, lz_course *course)
{
    const lz_psyche *psyche = lz_thought_psyche(thought);
    lz_scene_status worst = LZ_SCENE_NEUTRAL;
    for (uint32_t i = 0; i < survey->count; i++) {
        worst = survey->scenes[i].outlook > worst ? survey->scenes[i].outlook : worst;
    }
    reasoning self = {thought, memory, survey, .best = course};
    course->way.kind = LZ_WAY_NONE;
    for (; worst >= least && self.mode < psyche->modes.count; self.mode++) {
        ask_mode(&self, &psyche->modes.items[self.mode], least, worst);
        if (course->way.kind != LZ_WAY_NONE && course->urgency == worst &&
            self.best_setbacks == 0) {
            break;
        }
    }
    return course->way.kind != LZ_WAY_NONE;
}
