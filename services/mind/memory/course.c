// Follows a way step by step. A remembered action is performed as soon as it can be; what it still
// needs, and a scene with no remembered action before it, are goals for the planner.
#include "mind/memory/memory.h"
#include "mind/planning.h"
#include "story/writing.h"

enum {
    PLANS_MAX = 3 // For one position of a course.
};

void lz_write_way(lz_text *out, const lz_story *story, lz_way way)
{
    const lz_psyches *all = story->psyches;
    lz_text_add(out, way.kind == LZ_WAY_EPISODE   ? all->episodes.items[way.id].name
                     : way.kind == LZ_WAY_TRIAL   ? story->actions.items[way.id].signature.name
                     : way.kind == LZ_WAY_PERFORM ? story->goals.items[way.id].signature.name
                                                  : lz_symbols_name(&all->scene_names, way.id));
}

static const lz_episode *episode_of(const lz_story *story, const lz_course *course)
{
    return &story->psyches->episodes.items[course->way.id];
}

// The scene that the course comes to at `position`, or NULL if it has none in mind.
static const lz_scene *scene_at(const lz_story *story, const lz_course *course, uint32_t position)
{
    const lz_scene *scenes = story->psyches->scenes.items;
    return course->way.kind == LZ_WAY_EPISODE ? &scenes[episode_of(story, course)->scenes[position]]
           : course->way.kind == LZ_WAY_PURSUE ? &scenes[course->way.id]
                                               : NULL;
}

static void report_episode(const lz_story *story, const lz_course *course, lz_text *reasons,
                           lz_ids *goals)
{
    const lz_episode *episode = episode_of(story, course);
    lz_text_printf(reasons, "recalls %s (", episode->name);
    lz_write_place(reasons, episode->span);
    lz_text_printf(reasons, "), which ends in %s",
                   lz_symbols_name(&story->psyches->scene_names, episode->scenes[course->last]));
    for (uint32_t i = course->position; i < course->last; i++) {
        if (episode->deeds[i].action.head != LZ_NONE) {
            LZ_PUSH(goals, story->actions.items[episode->deeds[i].action.head].goal);
        }
    }
}

static void report_course(lz_thought *thought, const lz_memory *memory)
{
    const lz_story *story = thought->story;
    const lz_course *course = memory->course;
    lz_text reasons = {0};
    lz_ids goals = {0};
    if (course->way.scene != LZ_NONE) {
        lz_write_scene(&reasons, story, memory, course->way.scene);
        lz_text_printf(&reasons, " is %s\n", lz_scene_status_name(course->urgency));
    }
    if (course->way.kind == LZ_WAY_EPISODE) {
        report_episode(story, course, &reasons, &goals);
    } else if (course->way.kind == LZ_WAY_TRIAL) {
        LZ_PUSH(&goals, story->actions.items[course->way.id].goal);
        lz_write_action(&reasons, story, &course->call);
        lz_text_add(&reasons, lz_attempt_find(memory, course->way).successes > 0
                                  ? " has ended it before"
                                  : " should end it");
    } else {
        if (course->way.kind == LZ_WAY_PERFORM) {
            LZ_PUSH(&goals, course->way.id);
        }
        lz_text_add(&reasons, "a script reasons its way to ");
        lz_write_way(&reasons, story, course->way);
    }
    if (goals.count > 0) {
        lz_thought_report(thought, LZ_DECIDER_MEMORY, &goals, &reasons);
    }
    LZ_FREE(&goals);
    LZ_FREE(&reasons);
}

void lz_course_cancel(lz_memory *memory)
{
    free(memory->course);
    memory->course = NULL;
    LZ_FREE(&memory->steps);
}

void lz_course_begin(lz_thought *thought, lz_memory *memory, const lz_course *course)
{
    lz_course_cancel(memory);
    memory->course = lz_alloc(1, sizeof *course);
    *memory->course = *course;
    memory->course->ticket = LZ_NONE;
    memory->course->key = LZ_NONE;
    memory->course->action = LZ_NONE;
    report_course(thought, memory);
}

static void finish(lz_thought *thought, lz_memory *memory, bool worked)
{
    lz_attempt *attempt = lz_attempt_log(memory, memory->course->way);
    attempt->action = memory->course->action;
    lz_attempt_settle(attempt, worked);
    lz_text text = {0};
    lz_text_add(&text, "notes that ");
    lz_write_way(&text, thought->story, attempt->way);
    lz_text_add(&text, worked ? " worked" : " failed");
    lz_thought_tell(thought, LZ_DECIDER_MEMORY, &text);
    lz_course_cancel(memory);
}

static void give_up(lz_thought *thought, lz_memory *memory, const char *why)
{
    lz_attempt *attempt = lz_attempt_log(memory, memory->course->way);
    attempt->blocked = 1;
    lz_text text = {0};
    lz_text_add(&text, "sets ");
    lz_write_way(&text, thought->story, attempt->way);
    lz_text_printf(&text, " aside: %s", why);
    lz_thought_tell(thought, LZ_DECIDER_MEMORY, &text);
    lz_course_cancel(memory);
}

static bool scene_holds(const lz_thought *thought, const lz_course *course, const lz_scene *scene)
{
    lz_bindings bindings = lz_cast_scene(thought, &course->cast, scene);
    return lz_match_first(&thought->view, &scene->relations, &bindings);
}

// Whether the scene that it started from no longer holds as it did then. `otherwise` is the answer
// for one that has no relations.
static bool has_left(const lz_thought *thought, const lz_memory *memory, bool otherwise)
{
    const lz_course *course = memory->course;
    lz_open_scene start;
    if (course->way.scene == LZ_NONE ||
        !lz_memory_open(thought->story, memory, course->way.scene, &start) ||
        start.relations.count == 0) {
        return otherwise;
    }
    lz_bindings bindings = course->bindings;
    return !lz_match_first(&thought->view, &start.relations, &bindings);
}

// A way has worked if it led where it was meant to, or at least away from a bad scene.
static void conclude(lz_thought *thought, lz_memory *memory)
{
    const lz_course *course = memory->course;
    const lz_scene *target = scene_at(thought->story, course, course->last);
    bool worked = target != NULL && target->relations.count > 0
                      ? scene_holds(thought, course, target)
                      : course->urgency < LZ_SCENE_BAD || has_left(thought, memory, true);
    // If it is in such a scene still, say because it was followed, that is a new one.
    uint32_t known = lz_ids_find(&memory->recognized, course->way.scene);
    if (worked && known != LZ_NONE && has_left(thought, memory, false)) {
        LZ_REMOVE(&memory->recognized, known);
    }
    finish(thought, memory, worked);
}

static void ask_planner(lz_thought *thought, lz_memory *memory, uint32_t want,
                        const lz_bindings *bindings)
{
    const lz_story *story = thought->story;
    if (memory->course->plans++ == PLANS_MAX) {
        finish(thought, memory, false);
        return;
    }
    lz_ids reach = lz_want_reach(story, thought->character->role, &story->wants.items[want], NULL);
    memory->course->ticket = lz_planning_ask(thought, want, bindings, &reach);
    LZ_FREE(&reach);
}

void lz_course_on_plan(lz_thought *thought, lz_memory *memory, lz_mail *mail)
{
    const lz_story *story = thought->story;
    lz_plan_reply reply;
    LZ_RECEIVE(mail, &reply);
    if (memory->course == NULL || reply.ticket != memory->course->ticket) {
        return;
    }
    memory->course->ticket = LZ_NONE;
    lz_read_terms(&mail->body, &memory->steps);
    if (reply.finding != LZ_FINDING_PLAN) {
        give_up(thought, memory, lz_read_bytes(&mail->body, NULL));
        return;
    }
    lz_text reasons = {0};
    lz_ids goals = {0};
    lz_text_add(&reasons, "for ");
    lz_write_way(&reasons, story, memory->course->way);
    for (uint32_t i = 0; i < memory->steps.count; i++) {
        lz_text_add(&reasons, i > 0 ? ", " : ", plans ");
        lz_write_action(&reasons, story, &memory->steps.items[i]);
        LZ_PUSH(&goals, story->actions.items[memory->steps.items[i].head].goal);
    }
    if (goals.count > 0) {
        lz_thought_report(thought, LZ_DECIDER_MEMORY, &goals, &reasons);
    }
    LZ_FREE(&goals);
    LZ_FREE(&reasons);
}

static void schedule(lz_thought *thought, lz_memory *memory, bool advances)
{
    lz_course *course = memory->course;
    course->key = lz_thought_number(thought);
    course->advances = advances;
    if (advances && memory->steps.count > 0) {
        course->action = memory->steps.items[0].head;
    }
}

typedef struct recasting {
    const lz_cast *cast;
    const lz_recalled_act *deed;
} recasting;

// What was another thing then is another thing now: the room run to is not the room run from.
static bool keeps_things_apart(void *context, const lz_bindings *bindings)
{
    const recasting *self = context;
    for (uint32_t i = 0; i < self->deed->action.count; i++) {
        lz_frame frame = self->deed->frames[i];
        bool is_open = frame != LZ_NONE && lz_cast_find(self->cast, frame) == LZ_NOTHING;
        for (uint32_t c = 0; is_open && c < self->cast->count; c++) {
            if (self->cast->values[c] == bindings->values[i]) {
                return false;
            }
        }
    }
    return true;
}

static void do_deed(lz_thought *thought, lz_memory *memory, const lz_recalled_act *deed)
{
    const lz_story *story = thought->story;
    lz_course *course = memory->course;
    uint32_t action = deed->action.head;
    lz_bindings self = lz_thought_self(thought);
    lz_term call = lz_pattern_fill(&deed->action, &self);
    for (uint32_t i = 0; i < deed->action.count; i++) {
        if (deed->frames[i] != LZ_NONE) {
            call.args[i] = lz_cast_find(&course->cast, deed->frames[i]);
        }
        if (call.args[i] != LZ_NOTHING &&
            !lz_story_is_a(story, call.args[i], story->actions.items[action].signature.kinds[i])) {
            give_up(thought, memory, "its action does not apply to what is here");
            return;
        }
    }
    lz_bindings bindings = lz_action_bindings(&call);
    if (!lz_bind_action(thought, action, lz_attempt_find(memory, course->way).failures, &bindings,
                        keeps_things_apart, &(recasting){&course->cast, deed})) {
        ask_planner(thought, memory, story->psyches->needs_wants.items[action], &bindings);
        return;
    }
    call = lz_bound_action(story, action, &bindings);
    lz_cast_add(&course->cast, deed->frames, call.args, deed->action.count);
    LZ_PUSH(&memory->steps, call);
    schedule(thought, memory, true);
}

static void move_on(lz_course *course)
{
    course->position++;
    course->plans = 0;
}

static void reach_scene(lz_thought *thought, lz_memory *memory, const lz_scene *scene)
{
    lz_course *course = memory->course;
    if (scene_holds(thought, course, scene)) {
        move_on(course);
    } else {
        lz_bindings bindings = lz_cast_scene(thought, &course->cast, scene);
        ask_planner(thought, memory, scene->want, &bindings);
    }
}

static void take_next_step(lz_thought *thought, lz_memory *memory)
{
    const lz_story *story = thought->story;
    lz_course *course = memory->course;
    if (memory->steps.count > 0) {
        lz_bindings bindings = lz_action_bindings(&memory->steps.items[0]);
        if (lz_bind_action(thought, memory->steps.items[0].head, 0, &bindings, NULL, NULL)) {
            schedule(thought, memory, false);
        } else {
            memory->steps.count = 0;
        }
    } else if (course->position == course->last) {
        conclude(thought, memory);
    } else if (course->way.kind == LZ_WAY_TRIAL) {
        LZ_PUSH(&memory->steps, course->call);
        schedule(thought, memory, true);
    } else if (course->way.kind == LZ_WAY_PERFORM) {
        schedule(thought, memory, true);
    } else if (course->way.kind == LZ_WAY_EPISODE &&
               episode_of(story, course)->deeds[course->position].action.head != LZ_NONE) {
        do_deed(thought, memory, &episode_of(story, course)->deeds[course->position]);
    } else {
        reach_scene(thought, memory, scene_at(story, course, course->position + 1));
    }
}

static void settle_step(lz_thought *thought, lz_memory *memory)
{
    lz_course *course = memory->course;
    if (course->result != LZ_SUCCEEDED) {
        finish(thought, memory, false);
        return;
    }
    if (memory->steps.count > 0) {
        LZ_REMOVE(&memory->steps, 0);
    }
    if (course->advances) {
        move_on(course);
    }
    course->key = LZ_NONE;
    course->result = LZ_STARTED;
    course->begun = 1;
}

void lz_course_advance(lz_thought *thought, lz_memory *memory)
{
    if (memory->course != NULL && memory->course->result != LZ_STARTED) {
        settle_step(thought, memory);
    }
    while (memory->course != NULL && memory->course->key == LZ_NONE &&
           memory->course->ticket == LZ_NONE) {
        take_next_step(thought, memory);
    }
}

void lz_course_propose(const lz_thought *thought, const lz_memory *memory, lz_proposals *proposals)
{
    const lz_story *story = thought->story;
    const lz_course *course = memory->course;
    if (course == NULL || course->key == LZ_NONE) {
        return;
    }
    lz_term goal = course->call;
    if (memory->steps.count > 0) {
        const lz_term *step = &memory->steps.items[0];
        goal = (lz_term){story->actions.items[step->head].goal};
        for (int i = 1; i < LZ_ARITY_MAX; i++) {
            goal.args[i - 1] = step->args[i];
        }
    }
    bool presses = course->urgency >= LZ_SCENE_BAD || course->way.scene == LZ_NONE;
    uint32_t action = story->goals.items[goal.head].action;
    LZ_PUSH(proposals,
            (lz_proposal){LZ_DECIDER_MEMORY, course->key, presses ? LZ_RANK_AIM : LZ_RANK_ROUTINE,
                          action != LZ_NONE ? story->actions.items[action].resources
                                            : LZ_WHOLE_CHARACTER,
                          goal});
}
