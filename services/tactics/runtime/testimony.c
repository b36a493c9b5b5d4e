#include "tactics/testimony.h"

#include "tactics/runtime/runtime.h"
#include "tactics/script.h"

#include <string.h>

enum {
    LEVELS_TOLD = 12,
    BEHAVIORS_TOLD = 6,
    GOALS_TOLD = 12,
};

/// The terms of an ABL test that are plain beliefs, as a condition. Slot N is variable N + 1.
typedef struct translation {
    lz_test tests[LZ_TESTS_MAX];
    lz_condition condition;
    lz_bindings bindings;
} translation;

typedef struct search {
    const lz_abl_library *library;
    const char *name;
    lz_ids visited; // Goals.
} search;

static bool is_task(const lz_abl_step *step)
{
    return step->kind == LZ_ABL_STEP_ACT || step->kind == LZ_ABL_STEP_GOAL;
}

static bool is_named(const lz_abl_library *library, const lz_abl_step *step, const char *name)
{
    return is_task(step) && strcmp(lz_abl_task_of(library, step)->signature.name, name) == 0;
}

static bool step_reaches(search *run, const lz_abl_step *step);

static bool behavior_reaches(search *run, const lz_abl_behavior *behavior, uint32_t first)
{
    for (uint32_t i = first; behavior != NULL && i < behavior->steps.count; i++) {
        if (step_reaches(run, behavior->steps.items[i])) {
            return true;
        }
    }
    return false;
}

static bool goal_reaches(search *run, uint32_t goal)
{
    const lz_abl_task *task = &run->library->goals.list.items[goal];
    if (lz_ids_find(&run->visited, goal) != LZ_NONE || run->visited.count > LZ_ABL_MAX_DEPTH) {
        return false;
    }
    LZ_PUSH(&run->visited, goal);
    for (uint32_t i = 0; i < task->behaviors.count; i++) {
        if (behavior_reaches(run, task->behaviors.items[i], 0)) {
            return true;
        }
    }
    return false;
}

static bool step_reaches(search *run, const lz_abl_step *step)
{
    return is_named(run->library, step, run->name) ||
           (step->kind == LZ_ABL_STEP_GOAL && goal_reaches(run, step->target)) ||
           behavior_reaches(run, step->branches[0], 0) ||
           behavior_reaches(run, step->branches[1], 0);
}

static bool comes_to(const lz_abl_library *library, const lz_abl_behavior *behavior, uint32_t first,
                     const char *name)
{
    search run = {library, name};
    bool found = behavior_reaches(&run, behavior, first);
    LZ_FREE(&run.visited);
    return found;
}

const char *lz_tactics_find_goal(const void *shared, lz_token name)
{
    const lz_abl_tasks *goals = &((const lz_abl_script *)shared)->library->goals;
    for (uint32_t i = 0; i < goals->list.count; i++) {
        if (lz_token_is(name, goals->list.items[i].signature.name)) {
            return goals->list.items[i].signature.name;
        }
    }
    return NULL;
}

bool lz_tactics_reaches(const lz_troupe *troupe, const char *goal, const char *name)
{
    const lz_abl_tasks *goals = &troupe->library->goals;
    search run = {troupe->library, name};
    bool found = false;
    for (uint32_t i = 0; i < goals->list.count && !found; i++) {
        found = strcmp(goals->list.items[i].signature.name, goal) == 0 && goal_reaches(&run, i);
    }
    LZ_FREE(&run.visited);
    return found;
}

static bool translate_check(const lz_abl_term *term, const lz_abl_check *check, lz_pattern *pattern)
{
    const lz_abl_code *code = check->operand;
    lz_operand *operand = &pattern->args[check->position];
    bool binds = check->operation == LZ_ABL_ASSIGN;
    pattern->count = check->position < pattern->count ? pattern->count : check->position + 1;
    if (binds && term->is_absent) {
        return true;
    }
    if (code->operation == LZ_ABL_CONSTANT) {
        *operand = (lz_operand){LZ_OPERAND_CONSTANT, lz_abl_to_argument(code->constant)};
    } else if (code->operation == LZ_ABL_SELF) {
        *operand = (lz_operand){LZ_OPERAND_VARIABLE, LZ_SELF};
    } else if (code->operation == LZ_ABL_LOCAL && code->number + 1 < LZ_VARIABLES_MAX) {
        *operand = (lz_operand){LZ_OPERAND_VARIABLE, code->number + 1};
    }
    return operand->kind != LZ_OPERAND_ANY && (binds || check->operation == LZ_ABL_EQUAL);
}

static void translate(const lz_abl_character *character, const lz_abl_term *term, translation *made)
{
    made->condition = (lz_condition){made->tests, 0};
    made->bindings = (lz_bindings){{lz_object_value(character->id)}};
    for (; term != NULL && made->condition.count < LZ_TESTS_MAX; term = term->next) {
        lz_test test = {term->is_absent ? LZ_TEST_ABSENT : LZ_TEST_PRESENT,
                        {lz_relation(term->subject, term->is_denied)},
                        .span = term->span};
        bool is_plain = term->kind == LZ_ABL_TERM_BELIEF;
        for (const lz_abl_check *check = term->checks; is_plain && check != NULL;
             check = check->next) {
            is_plain = translate_check(term, check, &test.pattern);
        }
        test.inputs = term->is_absent ? lz_pattern_variables(&test.pattern) : 0;
        if (is_plain) {
            made->tests[made->condition.count++] = test;
        }
    }
}

static void bind_frame(translation *made, const lz_abl_object *frame)
{
    for (uint32_t i = 0; frame != NULL && i < frame->count && i + 1 < LZ_VARIABLES_MAX; i++) {
        made->bindings.values[i + 1] = lz_abl_to_argument(frame->slots[i]);
    }
}

static const char *say_node(lz_inquiry *inquiry, lz_abl_character *character,
                            const lz_abl_node *node)
{
    lz_text text = {0};
    lz_abl_write_call(character, node, &text);
    if (text.count > 2 && text.items[text.count - 2] == '(') {
        text.count -= 2;
    }
    return lz_say_text(inquiry, &text);
}

// The goal that a step's behaviour is for, past any blocks; NULL under the root.
static const lz_abl_node *goal_above(const lz_abl_node *step)
{
    do {
        step = step->parent->parent;
    } while (step != NULL && step->step->kind != LZ_ABL_STEP_GOAL);
    return step;
}

static uint32_t intention_of(const lz_abl_node *step)
{
    while (step->parent->parent != NULL) {
        step = step->parent->parent;
    }
    return step->extra != NULL ? step->extra->intention.id : LZ_NONE;
}

static void tell_path(lz_inquiry *inquiry, lz_abl_character *character, const lz_abl_node *node,
                      lz_step *under)
{
    const char *subject = "It";
    for (uint32_t level = 0; goal_above(node) != NULL && level < LEVELS_TOLD; level++) {
        const lz_abl_node *goal = goal_above(node);
        lz_step *step = lz_step_add(
            under, "behavior", node->step->span, "%s is a step of the %sbehaviour %s", subject,
            lz_abl_joint_of(goal) != NULL ? "joint " : "", say_node(inquiry, character, goal));
        lz_step_set_text(step, "name",
                         lz_abl_task_of(character->troupe->library, goal->step)->signature.name);
        translation tested;
        translate(character, goal->first->behavior->precondition, &tested);
        bind_frame(&tested, goal->first->frame);
        lz_explain_support(inquiry, &tested.condition, &tested.bindings, step);
        subject = "That";
        node = goal;
    }
    if (goal_above(node) == NULL && intention_of(node) == LZ_NONE) {
        lz_step_add(under, "behavior", node->step->span,
                    node->flags & LZ_ABL_GRAFTED
                        ? "%s is a goal that %s's ABL spawned, not one that a decider chose"
                        : "%s is in the initial tree, which %s runs whatever the deciders choose",
                    subject, inquiry->who);
    }
}

uint32_t lz_tactics_testify_act(lz_inquiry *inquiry, const lz_troupe *troupe, uint32_t ticket,
                                lz_step *under)
{
    lz_abl_character *character = lz_abl_find_character(troupe, inquiry->character);
    const lz_abl_node *act = character != NULL ? lz_abl_find_ticket(character, ticket) : NULL;
    if (act == NULL) {
        return LZ_NONE;
    }
    tell_path(inquiry, character, act, under);
    return intention_of(act);
}

static bool is_acting(const lz_abl_node *step)
{
    return step->step->kind == LZ_ABL_STEP_ACT && step->ticket != 0;
}

// A running act at or under the step, or else the first step that has nothing under it.
static const lz_abl_node *leaf_of(const lz_abl_node *step)
{
    const lz_abl_node *found = step;
    for (const lz_abl_node *child = step->first != NULL ? step->first->first : NULL;
         child != NULL && !is_acting(found); child = child->next) {
        const lz_abl_node *leaf = leaf_of(child);
        found = found == step || is_acting(leaf) ? leaf : found;
    }
    return found;
}

static lz_step *tell_leaf(lz_inquiry *inquiry, lz_abl_character *character, const lz_abl_node *leaf,
                          lz_step *under)
{
    lz_step *step = lz_step_add(under, "wait", leaf->step->span, "%s ", inquiry->who);
    const char *said = say_node(inquiry, character, leaf);
    if (leaf->flags & LZ_ABL_FROZEN) {
        lz_step_extend(step, "has %s suspended", said[0] != '\0' ? said : "a step");
    } else if (lz_abl_joint_of(leaf) != NULL) {
        lz_step_extend(step, "is waiting for the rest of the team in %s", said);
    } else if (is_task(leaf->step)) {
        step->kind = "behavior";
        lz_step_extend(step, "is at the step %s", said);
    } else {
        lz_step_extend(step, "is waiting");
        translation tested;
        translate(character, leaf->step->success_test, &tested);
        bind_frame(&tested, leaf->frame);
        if (tested.condition.count > 0) {
            lz_step_extend(step, " for %s",
                           lz_say_condition(inquiry, &tested.condition, &tested.bindings));
            lz_explain_unmet(inquiry, &tested.condition, &tested.bindings, step);
        }
    }
    return step;
}

void lz_tactics_testify_waits(lz_inquiry *inquiry, const lz_troupe *troupe, const lz_ids *tickets,
                              lz_step *under, lz_tactics_listener *listener, void *context)
{
    lz_abl_character *character = lz_abl_find_character(troupe, inquiry->character);
    uint32_t told = 0;
    for (const lz_abl_node *goal = character != NULL ? character->root->first : NULL;
         goal != NULL && told < GOALS_TOLD; goal = goal->next) {
        const lz_abl_node *leaf = leaf_of(goal);
        if (is_acting(leaf) ? lz_ids_find(tickets, leaf->ticket) == LZ_NONE
                            : intention_of(goal) != LZ_NONE) {
            lz_step *step = tell_leaf(inquiry, character, leaf, under);
            tell_path(inquiry, character, leaf, step);
            listener(context, step, intention_of(goal));
            told++;
        }
    }
}

static void tell_precondition(lz_inquiry *inquiry, lz_abl_character *character,
                              const lz_abl_node *goal, const lz_abl_behavior *behavior,
                              lz_step *under)
{
    if (goal->extra != NULL && lz_ids_find(&goal->extra->failed, behavior->id) != LZ_NONE) {
        lz_step_add(under, "behavior", behavior->span, "This behaviour has failed already");
        return;
    }
    translation tested;
    translate(character, behavior->precondition, &tested);
    for (uint32_t i = 0; i < behavior->kinds.count && i + 1 < LZ_VARIABLES_MAX; i++) {
        lz_abl_value value;
        if (lz_abl_find_argument(character, goal, i, &value)) {
            tested.bindings.values[i + 1] = lz_abl_to_argument(value);
        }
    }
    if (!lz_explain_unmet(inquiry, &tested.condition, &tested.bindings, under)) {
        lz_step_add(under, "behavior", behavior->span,
                    goal->first != NULL
                        ? "This one did not apply, was less specific, or lost the draw"
                        : "This behaviour's precondition or kinds are not met");
    }
}

typedef struct prospect {
    const lz_abl_node *doing;
    const lz_abl_node *ahead; // A step that has to end before the wish comes up.
    const lz_abl_node *fork;  // A goal that has another behaviour that would lead to it.
    const lz_abl_behavior *other;
} prospect;

static void look_ahead(const lz_abl_library *library, const lz_abl_node *step, const char *name,
                       prospect *found)
{
    const lz_abl_node *behavior = step->first;
    search run = {library, name};
    if (is_named(library, step->step, name) && step->flags & LZ_ABL_STARTED) {
        found->doing = step;
    } else if ((behavior == NULL || step->flags & LZ_ABL_PERSISTENT) &&
               step_reaches(&run, step->step)) {
        found->ahead = step;
    }
    LZ_FREE(&run.visited);
    if (behavior == NULL) {
        return;
    }
    if (behavior->behavior->kind == LZ_ABL_SEQUENTIAL && behavior->first != NULL &&
        comes_to(library, behavior->behavior, behavior->progress + 1, name)) {
        found->ahead = behavior->first;
    }
    const lz_abl_task *task = is_task(step->step) ? lz_abl_task_of(library, step->step) : NULL;
    for (uint32_t i = 0; task != NULL && i < task->behaviors.count; i++) {
        if (comes_to(library, task->behaviors.items[i], 0, name) &&
            !comes_to(library, behavior->behavior, 0, name)) {
            found->fork = step;
            found->other = task->behaviors.items[i];
        }
    }
    for (const lz_abl_node *child = behavior->first; child != NULL; child = child->next) {
        look_ahead(library, child, name, found);
    }
}

static bool tell_prospect(lz_inquiry *inquiry, lz_abl_character *character, const lz_abl_node *goal,
                          const char *name, lz_step *under)
{
    prospect found = {0};
    look_ahead(character->troupe->library, goal, name, &found);
    if (found.doing != NULL) {
        lz_step *step =
            lz_step_reason(under, LZ_REASON_DOING, found.doing->step->span, "%s is at work on %s",
                           inquiry->who, say_node(inquiry, character, found.doing));
        if (leaf_of(found.doing) != found.doing) {
            tell_leaf(inquiry, character, leaf_of(found.doing), step);
        }
    } else if (found.ahead != NULL) {
        const lz_abl_node *leaf = leaf_of(found.ahead);
        bool is_held = (leaf->flags & LZ_ABL_FROZEN) != 0;
        tell_leaf(inquiry, character, leaf,
                  lz_step_reason(under, is_held ? LZ_REASON_RESOURCE_BUSY : LZ_REASON_NOT_YET,
                                 found.ahead->step->span, "The behaviour has not come to %s yet",
                                 name));
    } else if (found.fork != NULL) {
        tell_precondition(
            inquiry, character, found.fork, found.other,
            lz_step_reason(under, LZ_REASON_NOT_CHOSEN, found.fork->first->behavior->span,
                           "For %s, %s chose this behaviour, which does without %s",
                           say_node(inquiry, character, found.fork), inquiry->who, name));
    }
    return found.doing != NULL || found.ahead != NULL || found.fork != NULL;
}

void lz_tactics_testify_progress(lz_inquiry *inquiry, const lz_troupe *troupe, uint32_t intention,
                                 const lz_wish *wish, lz_step *under)
{
    lz_abl_character *character = lz_abl_find_character(troupe, inquiry->character);
    const lz_abl_node *goal = character != NULL ? character->root->first : NULL;
    while (goal != NULL && intention_of(goal) != intention) {
        goal = goal->next;
    }
    if (goal == NULL) {
        lz_step_reason(under, LZ_REASON_DONE, (lz_span){0}, "It has ended in this very tick");
    } else if (wish->name == NULL) {
        tell_leaf(inquiry, character, leaf_of(goal), under)->reason = LZ_REASON_NOT_YET;
    } else if (!tell_prospect(inquiry, character, goal, wish->name, under)) {
        tell_leaf(inquiry, character, leaf_of(goal),
                  lz_step_reason(under, LZ_REASON_DONE, (lz_span){0},
                                 "The behaviour is past where it could come to %s", wish->name));
    }
}

void lz_tactics_testify_own_tree(lz_inquiry *inquiry, const lz_troupe *troupe, const lz_wish *wish,
                                 lz_step *under)
{
    lz_abl_character *character = lz_abl_find_character(troupe, inquiry->character);
    for (const lz_abl_node *goal = character != NULL ? character->root->first : NULL;
         goal != NULL && wish->name != NULL; goal = goal->next) {
        if (intention_of(goal) == LZ_NONE &&
            tell_prospect(inquiry, character, goal, wish->name, under)) {
            return;
        }
    }
}

static lz_step *tell_no_behavior(lz_inquiry *inquiry, lz_abl_character *character,
                                 const lz_abl_node *goal, lz_step *under)
{
    const lz_abl_task *task = lz_abl_task_of(character->troupe->library, goal->step);
    lz_step *step = lz_step_reason(
        under, LZ_REASON_FAILED, goal->step->span,
        task->is_joint ? "At tick %u the joint goal %s failed: no behaviour applied, or its team "
                         "did not come together"
                       : "At tick %u %s failed, as none of its behaviours applied",
        inquiry->tick, say_node(inquiry, character, goal));
    lz_step_set_text(step, "name", task->signature.name);
    for (uint32_t i = 0; i < task->behaviors.count && i < BEHAVIORS_TOLD && !task->is_joint; i++) {
        tell_precondition(inquiry, character, goal, task->behaviors.items[i], step);
    }
    step->span = step->span.source != NULL || task->behaviors.count == 0
                     ? step->span
                     : task->behaviors.items[0]->span;
    return step;
}

static lz_step *tell_lost_context(lz_inquiry *inquiry, lz_abl_character *character,
                                  const lz_abl_node *behavior, lz_step *under)
{
    const lz_abl_term *test = behavior->behavior->context_condition;
    lz_step *step = lz_step_reason(under, LZ_REASON_FAILED, test->span,
                                   "At tick %u %s broke off, as its context condition failed",
                                   inquiry->tick, say_node(inquiry, character, behavior));
    lz_step_set_text(
        step, "name",
        lz_abl_task_of(character->troupe->library, behavior->parent->step)->signature.name);
    translation tested;
    translate(character, test, &tested);
    bind_frame(&tested, behavior->frame);
    lz_explain_unmet(inquiry, &tested.condition, &tested.bindings, step);
    return step;
}

// An act's failure is the world's to explain, and a goal's is that of its behaviours if it had any.
static void on_failure(void *context, lz_abl_character *character, const lz_abl_node *node)
{
    const lz_tactics_vigil *vigil = context;
    lz_inquiry *inquiry = vigil->inquiry;
    if (character->id != inquiry->character) {
        return;
    }
    lz_step *root = lz_step_root(&inquiry->arena);
    lz_step *step = NULL;
    if (node->step == NULL && node->parent->step->kind == LZ_ABL_STEP_GOAL) {
        step = tell_lost_context(inquiry, character, node, root);
        node = node->parent;
    } else if (node->step == NULL) {
        return;
    } else if (node->step->kind == LZ_ABL_STEP_FAIL) {
        step = lz_step_reason(root, LZ_REASON_FAILED, node->step->span,
                              "At tick %u a behaviour came to a 'fail_step'", inquiry->tick);
    } else if (node->step->kind == LZ_ABL_STEP_GOAL && node->first == NULL &&
               (node->extra == NULL || node->extra->failed.count == 0)) {
        step = tell_no_behavior(inquiry, character, node, root);
    }
    if (step != NULL) {
        tell_path(inquiry, character, node, step);
        vigil->listener(vigil->context, root, intention_of(node));
    }
}

void lz_tactics_keep_vigil(lz_troupe *troupe, lz_tactics_vigil *vigil)
{
    troupe->witness = vigil != NULL ? on_failure : NULL;
    troupe->witness_context = vigil;
}
