// The decision cycle: what each kind of step does, and a character's turn.
#include "tactics/runtime/runtime.h"

#include <string.h>

enum {
    BUSY_GARBAGE = 1 << 12, // Bytes that are not worth a collection during a turn,
    IDLE_GARBAGE = 128,     // and at its end.
};

static bool can_grow(lz_abl_character *character, const lz_abl_node *node, lz_span span)
{
    if (node->depth >= 2 * LZ_ABL_MAX_DEPTH) {
        lz_abl_report(character, true, span,
                      "goals are nested more than %d deep; repeat with 'persistent' instead",
                      LZ_ABL_MAX_DEPTH);
        return false;
    }
    if (character->node_count >= LZ_ABL_MAX_NODES) {
        lz_abl_report(character, true, span, "this character's tree has more than %d nodes",
                      LZ_ABL_MAX_NODES);
        return false;
    }
    return true;
}

void lz_abl_pursue(lz_abl_character *character, lz_abl_node *goal, lz_abl_choice choice)
{
    if (choice.behavior != NULL && can_grow(character, goal, goal->step->span) &&
        (choice.behavior->locals == NULL ||
         lz_abl_run_code(character, choice.frame, choice.behavior->locals))) {
        lz_abl_expand(character, goal, choice.behavior, choice.frame);
    } else {
        lz_abl_end_step(character, goal, false);
    }
}

/// Returns how many there are, or LZ_NONE after an error.
static uint32_t get_arguments(lz_abl_character *character, const lz_abl_node *node,
                              lz_abl_value *values)
{
    const lz_abl_joint *joint = lz_abl_joint_of(node);
    const lz_abl_object *fixed = joint != NULL         ? joint->arguments
                                 : node->extra != NULL ? node->extra->arguments
                                                       : NULL;
    if (fixed != NULL) {
        memcpy(values, fixed->slots, fixed->count * sizeof *values);
        return fixed->count;
    }
    if (node->step->code == NULL) {
        return 0;
    }
    lz_abl_context context = lz_abl_context_in(character, node->frame);
    uint32_t count = lz_abl_evaluate_all(&context, node->step->code, values);
    return context.failed ? LZ_NONE : count;
}

/// Returns the behaviour that a spawned goal goes under, or NULL after an error.
static lz_abl_node *find_home(lz_abl_character *character, const lz_abl_node *node)
{
    const lz_abl_code *code = node->step->home;
    if (code == NULL) {
        return character->root;
    }
    lz_abl_context context = lz_abl_context_in(character, node->frame);
    lz_abl_value mirror = lz_abl_evaluate(&context, code);
    lz_abl_node *home = mirror.type == LZ_ABL_WME ? mirror.object->node : NULL;
    if (home == NULL || home->behavior->kind == LZ_ABL_SEQUENTIAL) {
        lz_abl_fail(&context, code->span,
                    "'at' needs a parallel or collection behaviour that is in the tree");
    }
    return context.failed ? NULL : home;
}

static void spawn(lz_abl_character *character, lz_abl_node *node, const lz_abl_value *arguments,
                  uint32_t count)
{
    const lz_abl_step *step = node->step;
    lz_abl_node *home = find_home(character, node);
    bool can_spawn = home != NULL && can_grow(character, home, step->span);
    if (can_spawn) {
        bool needs_frame = step->success_test != NULL || step->properties != NULL;
        lz_abl_graft_step(character, home, step, needs_frame ? node->frame : NULL,
                          count > 0 ? lz_abl_new_list(character, arguments, count) : NULL,
                          node->priority);
    }
    lz_abl_end_step(character, node, can_spawn);
}

static void start_act(lz_abl_character *character, lz_abl_node *node, const lz_abl_value *arguments,
                      uint32_t count)
{
    const lz_troupe_host *host = &character->troupe->setup.host;
    lz_text complaint = {0};
    lz_abl_call call = {character->id, node->step->target, arguments, count, &complaint};
    uint32_t ticket = lz_abl_next_ticket(character);
    lz_abl_status status =
        host->act != NULL ? host->act(host->context, &call, ticket) : LZ_ABL_SUCCEEDED;
    if (complaint.count > 0) {
        lz_abl_report(character, true, node->step->span, "%s", lz_text_string(&complaint));
        status = LZ_ABL_FAILED;
    }
    LZ_FREE(&complaint);
    if (status == LZ_ABL_RUNNING) {
        lz_abl_set_ticket(character, node, ticket);
        lz_abl_set_started(character, node, true);
    } else {
        lz_abl_end_step(character, node, status == LZ_ABL_SUCCEEDED);
    }
}

static void start_goal(lz_abl_character *character, lz_abl_node *node,
                       const lz_abl_value *arguments)
{
    const lz_abl_joint *joint = lz_abl_joint_of(node);
    const lz_ids *failed = node->extra != NULL ? &node->extra->failed : NULL;
    lz_abl_choice choice =
        lz_abl_choose_behavior(character, node->step->target, arguments, failed, joint);
    if (choice.behavior != NULL && choice.behavior->team != NULL && joint == NULL) {
        lz_abl_invite(character, node, choice, arguments);
    } else {
        lz_abl_pursue(character, node, choice);
    }
}

static void execute_task(lz_abl_character *character, lz_abl_node *node)
{
    bool spawns = (node->flags & LZ_ABL_SPAWN) != 0;
    if (node->step->rival_name != LZ_NONE && !spawns && !lz_abl_contend(character, node)) {
        return;
    }
    lz_abl_value arguments[LZ_ABL_MAX_ARGUMENTS];
    uint32_t count = get_arguments(character, node, arguments);
    if (count == LZ_NONE) {
        lz_abl_end_step(character, node, false);
    } else if (spawns) {
        spawn(character, node, arguments, count);
    } else if (node->step->kind == LZ_ABL_STEP_ACT) {
        start_act(character, node, arguments, count);
    } else {
        start_goal(character, node, arguments);
    }
}

static void execute_block(lz_abl_character *character, lz_abl_node *node)
{
    const lz_abl_step *step = node->step;
    lz_abl_context context = lz_abl_context_in(character, node->frame);
    if (node->extra != NULL && node->extra->failed.count > 0) {
        lz_abl_end_step(character, node, false);
        return;
    }
    const lz_abl_behavior *branch = step->branches[lz_abl_test_holds(&context, step->test) ? 0 : 1];
    if (branch == NULL || context.failed) {
        lz_abl_end_step(character, node, !context.failed);
    } else {
        lz_abl_pursue(character, node, (lz_abl_choice){branch, node->frame});
    }
}

static void execute_mental(lz_abl_character *character, lz_abl_node *node)
{
    lz_troupe *troupe = character->troupe;
    troupe->current = node;
    bool succeeded = lz_abl_run_code(character, node->frame, node->step->code);
    if (troupe->orders.count > 0) {
        lz_abl_obey_orders(character);
    }
    if (troupe->current != NULL) {
        lz_abl_end_step(character, node, succeeded);
    }
}

/// Takes one step and returns its place.
static const lz_span *execute_next(lz_abl_character *character)
{
    lz_abl_node *node = lz_abl_choose_step(character);
    const lz_abl_step *step = node->step;
    switch (step->kind) {
    case LZ_ABL_STEP_ACT:
    case LZ_ABL_STEP_GOAL:
        execute_task(character, node);
        break;
    case LZ_ABL_STEP_BLOCK:
        execute_block(character, node);
        break;
    case LZ_ABL_STEP_MENTAL:
        execute_mental(character, node);
        break;
    default:
        lz_abl_end_step(character, node, step->kind == LZ_ABL_STEP_SUCCEED);
        break;
    }
    return &step->span;
}

/// Collecting costs as much as there is to keep, so it waits for as much that is new.
static void collect_beyond(lz_abl_character *character, uint32_t slack)
{
    uint32_t kept = character->live_bytes + character->node_count * 16;
    if (character->new_bytes > (kept < LZ_ABL_MAX_HEAP / 4 ? kept : LZ_ABL_MAX_HEAP / 4) + slack) {
        lz_abl_collect(character);
    }
}

/// A loop may run out of steps at any of its lines, so blame what repeats, if there is such a step.
static void warn_of_loop(lz_abl_character *character, lz_span latest)
{
    const lz_abl_list *work = character->ready.count > 0 ? &character->ready : &character->due;
    const lz_abl_node *node = LZ_LAST(work).item;
    while (node != NULL && !(node->flags & LZ_ABL_PERSISTENT)) {
        node = node->parent;
    }
    lz_abl_report(character, false, node != NULL ? node->step->span : latest,
                  "%s has used all %u steps of one tick and goes on in the next; a loop should "
                  "wait or act",
                  lz_abl_thing_name(character->troupe, character->id),
                  character->troupe->setup.quota);
}

static void end_turn(lz_abl_character *character, uint64_t spent, const lz_span *latest)
{
    uint32_t quota = character->troupe->setup.quota;
    character->is_awake = character->ready.count > 0 || character->due.count > 0;
    character->debt = spent > quota ? (uint32_t)(spent - quota) : 0;
    if (character->is_awake && spent >= quota && latest != NULL) {
        warn_of_loop(character, *latest);
    }
    // A character over its limit may have let go of something without allocating anything.
    if (character->live_bytes > LZ_ABL_MAX_HEAP && latest != NULL) {
        lz_abl_collect(character);
    }
    if (!character->is_awake) {
        character->debt = 0;
        LZ_FREE(&character->ready);
        LZ_FREE(&character->due);
        collect_beyond(character, IDLE_GARBAGE);
    }
}

void lz_abl_take_turn(lz_abl_character *character, uint64_t most_steps)
{
    lz_troupe *troupe = character->troupe;
    const lz_span *latest = NULL;
    uint64_t steps = 0;
    troupe->work = (uint64_t)character->debt * LZ_ABL_WORK_PER_STEP;
    while (steps < most_steps &&
           steps + troupe->work / LZ_ABL_WORK_PER_STEP < troupe->setup.quota) {
        bool has_step = character->ready.count > 0;
        // Conditions wait while an atomic step is ready.
        if (character->due.count > 0 && !(has_step && LZ_LAST(&character->ready).order >> 63)) {
            const lz_span *fired = lz_abl_check_next(character);
            latest = fired != NULL ? fired : latest;
            steps += fired != NULL;
        } else if (has_step) {
            latest = execute_next(character);
            steps++;
        } else {
            break;
        }
        if (character->new_bytes > BUSY_GARBAGE) {
            collect_beyond(character, BUSY_GARBAGE);
        }
    }
    troupe->counts.steps += steps;
    end_turn(character, steps + troupe->work / LZ_ABL_WORK_PER_STEP, latest);
}
