// The active behaviour tree: how nodes come and go, and how success and failure climb it.
#include "tactics/runtime/runtime.h"

enum {
    SLAB_NODES = 16
};

static void add_slab(lz_troupe *troupe)
{
    lz_abl_node *slab = lz_alloc(SLAB_NODES, sizeof *slab);
    LZ_PUSH(&troupe->slabs, slab);
    for (uint32_t i = 1; i < SLAB_NODES; i++) {
        slab[i - 1].next = &slab[i];
    }
    troupe->spare_nodes = slab;
}

static inline void touch_children(lz_abl_character *character, const lz_abl_node *parent)
{
    if (parent->mirror != NULL) {
        lz_abl_touch_aspect(character, parent, LZ_ABL_ASPECT_CHILD);
        lz_abl_touch_aspect(character, parent, LZ_ABL_ASPECT_CHILDREN);
        lz_abl_touch_aspect(character, parent, LZ_ABL_ASPECT_EXPANDED);
    }
}

lz_abl_node *lz_abl_link_node(lz_abl_character *character, lz_abl_node *parent)
{
    static const lz_abl_node blank;
    lz_troupe *troupe = character->troupe;
    if (troupe->spare_nodes == NULL) {
        add_slab(troupe);
    }
    lz_abl_node *node = troupe->spare_nodes;
    troupe->spare_nodes = node->next;
    *node = blank;
    node->serial = ++character->serials;
    node->previous = node;
    character->node_count++;
    if (parent == NULL) {
        return character->root = node;
    }
    node->parent = parent;
    node->depth = (uint16_t)(parent->depth + 1);
    node->priority = parent->priority;
    node->flags = parent->flags & (LZ_ABL_FROZEN | LZ_ABL_ATOMIC);
    if (parent->first == NULL) {
        parent->first = node;
    } else {
        node->previous = parent->first->previous;
        node->previous->next = node;
        parent->first->previous = node;
    }
    touch_children(character, parent);
    return node;
}

static void unlink_node(lz_abl_character *character, lz_abl_node *node)
{
    lz_abl_node *parent = node->parent;
    if (parent != NULL) {
        (node->next != NULL ? node->next : parent->first)->previous = node->previous;
        *(parent->first == node ? &parent->first : &node->previous->next) = node->next;
        touch_children(character, parent);
    }
    character->node_count--;
    node->next = character->troupe->spare_nodes;
    character->troupe->spare_nodes = node;
}

lz_abl_extra *lz_abl_extra_of(lz_abl_node *step)
{
    if (step->extra == NULL) {
        step->extra = lz_alloc(1, sizeof *step->extra);
        step->extra->intention.id = LZ_NONE;
    }
    return step->extra;
}

static int16_t clamp_priority(int64_t priority)
{
    return (int16_t)(priority < INT16_MIN   ? INT16_MIN
                     : priority > INT16_MAX ? INT16_MAX
                                            : priority);
}

static inline void set_ready(lz_abl_character *character, lz_abl_node *step, bool ready)
{
    if (ready == ((step->flags & LZ_ABL_READY) != 0)) {
        return;
    }
    step->flags ^= LZ_ABL_READY;
    uint64_t rank =
        (step->flags & LZ_ABL_ATOMIC ? 1U << 16 : 0) + (uint32_t)(step->priority - INT16_MIN);
    uint64_t order = rank << LZ_ABL_SERIAL_BITS | step->serial;
    if (!ready) {
        lz_abl_list_remove(&character->ready, order, step);
        return;
    }
    lz_abl_list_add(&character->ready, order, step);
    if (!character->is_awake) {
        lz_abl_wake(character);
    }
}

void lz_abl_set_priority(lz_abl_character *character, lz_abl_node *node, int64_t priority)
{
    bool was_ready = (node->flags & LZ_ABL_READY) != 0;
    set_ready(character, node, false);
    node->priority = clamp_priority(priority);
    set_ready(character, node, was_ready);
    lz_abl_touch_aspect(character, node, LZ_ABL_ASPECT_PRIORITY);
    character->troupe->work++;
    for (lz_abl_node *child = node->first; child != NULL; child = child->next) {
        if (!(child->flags & LZ_ABL_OWN_PRIORITY)) {
            lz_abl_set_priority(character, child,
                                node->priority + (child->step != NULL ? child->step->priority : 0));
        }
    }
}

void lz_abl_refresh_ready(lz_abl_character *character, lz_abl_node *step)
{
    set_ready(character, step,
              !(step->flags & (LZ_ABL_STARTED | LZ_ABL_FROZEN)) &&
                  step->step->kind != LZ_ABL_STEP_WAIT);
}

static inline void mark_started(lz_abl_character *character, lz_abl_node *step, bool started)
{
    if (started == ((step->flags & LZ_ABL_STARTED) != 0)) {
        return;
    }
    step->flags ^= LZ_ABL_STARTED;
    lz_abl_touch_aspect(character, step, LZ_ABL_ASPECT_EXECUTING);
    if (step->step->rival_name != LZ_NONE) {
        lz_abl_enlist_rival(character, step, started);
    }
}

void lz_abl_set_started(lz_abl_character *character, lz_abl_node *step, bool started)
{
    mark_started(character, step, started);
    lz_abl_refresh_ready(character, step);
}

void lz_abl_set_ticket(lz_abl_character *character, lz_abl_node *step, uint32_t ticket)
{
    if (step->ticket != 0) {
        lz_abl_list_remove(&character->ticketed, step->ticket, step);
    }
    step->ticket = ticket;
    if (ticket != 0) {
        lz_abl_list_add(&character->ticketed, ticket, step);
    }
}

static inline void make_live(lz_abl_character *character, lz_abl_node *node)
{
    if (character->troupe->library->reflects) {
        lz_abl_add_mirror(character, node);
    }
    if (node->step->success_test != NULL) {
        lz_abl_set_due(character, node, LZ_ABL_PASS_SUCCESS_TEST, true);
    }
    lz_abl_refresh_ready(character, node);
}

lz_abl_node *lz_abl_add_step(lz_abl_character *character, lz_abl_node *parent,
                             const lz_abl_step *step, lz_abl_object *frame)
{
    lz_abl_node *node = lz_abl_link_node(character, parent);
    node->step = step;
    node->frame = frame;
    // A spawngoal's other notes are for the goal that it makes.
    node->flags |= step->notes & LZ_ABL_SPAWN
                       ? step->notes & ~(uint32_t)(LZ_ABL_PERSISTENT | LZ_ABL_POST)
                       : step->notes;
    node->priority =
        clamp_priority(step->priority + (step->notes & LZ_ABL_OWN_PRIORITY ? 0 : parent->priority));
    make_live(character, node);
    return node;
}

lz_abl_node *lz_abl_graft_step(lz_abl_character *character, lz_abl_node *parent,
                               const lz_abl_step *step, lz_abl_object *frame,
                               lz_abl_object *arguments, int64_t priority)
{
    lz_abl_node *node = lz_abl_link_node(character, parent);
    node->step = step;
    node->frame = frame;
    node->flags |= (step->notes & ~(uint32_t)LZ_ABL_SPAWN) | LZ_ABL_OWN_PRIORITY | LZ_ABL_GRAFTED;
    node->priority = clamp_priority(priority);
    if (arguments != NULL) {
        lz_abl_extra_of(node)->arguments = arguments;
    }
    if (!(step->notes & LZ_ABL_EFFECT_ONLY)) {
        parent->needed++;
        lz_abl_touch_aspect(character, parent, LZ_ABL_ASPECT_NEEDED);
    }
    make_live(character, node);
    return node;
}

static inline lz_abl_node *add_behavior(lz_abl_character *character, lz_abl_node *goal,
                                        const lz_abl_behavior *behavior, lz_abl_object *frame)
{
    lz_abl_node *node = lz_abl_link_node(character, goal);
    node->behavior = behavior;
    node->frame = frame;
    node->needed = behavior->needed;
    node->flags |= behavior->is_atomic ? LZ_ABL_ATOMIC : 0;
    if (character->troupe->library->reflects) {
        lz_abl_add_mirror(character, node);
    }
    if (behavior->context_condition != NULL) {
        lz_abl_set_due(character, node, LZ_ABL_PASS_CONTEXT, true);
    }
    if (behavior->success_condition != NULL) {
        lz_abl_set_due(character, node, LZ_ABL_PASS_SUCCESS_CONDITION, true);
    }
    return node;
}

void lz_abl_plant_root(lz_abl_character *character)
{
    add_behavior(character, NULL, character->troupe->library->behaviors.items[0], NULL)->needed = 0;
}

void lz_abl_expand(lz_abl_character *character, lz_abl_node *goal, const lz_abl_behavior *behavior,
                   lz_abl_object *frame)
{
    mark_started(character, goal, true);
    set_ready(character, goal, false);
    goal->parent->line = goal;
    lz_abl_node *node = add_behavior(character, goal, behavior, frame);
    if (behavior->steps.count == 0) {
        lz_abl_end_behavior(character, node, true);
        return;
    }
    uint32_t count = behavior->kind == LZ_ABL_SEQUENTIAL ? 1 : behavior->steps.count;
    for (uint32_t i = 0; i < count; i++) {
        lz_abl_add_step(character, node, behavior->steps.items[i], frame);
    }
}

/// Stops whatever the step has under way.
static inline void halt(lz_abl_character *character, lz_abl_node *step)
{
    const lz_troupe_host *host = &character->troupe->setup.host;
    uint32_t ticket = step->ticket;
    if (ticket != 0) {
        lz_abl_set_ticket(character, step, 0);
        if (step->step->kind == LZ_ABL_STEP_ACT && host->cancel != NULL) {
            host->cancel(host->context, character->id, ticket);
        }
    }
    if (step->first != NULL) {
        lz_abl_remove(character, step->first);
    }
    mark_started(character, step, false);
}

void lz_abl_interrupt(lz_abl_character *character, lz_abl_node *step)
{
    halt(character, step);
    lz_abl_refresh_ready(character, step);
}

static inline void abandon(lz_abl_character *character, lz_abl_node *step)
{
    if (lz_abl_joint_of(step) != NULL) {
        lz_abl_leave_team(character, step);
    }
    halt(character, step);
    if (character->troupe->current == step) {
        character->troupe->current = NULL;
    }
}

static void retire_step(lz_abl_character *character, lz_abl_node *step)
{
    abandon(character, step);
    if (step->flags & LZ_ABL_IN_CONFLICT) {
        lz_abl_leave_conflicts(character, step);
    }
    set_ready(character, step, false);
    step->parent->line = NULL;
    if (step->extra != NULL) {
        lz_abl_end_intention(character, step, LZ_ABL_STOPPED);
        LZ_FREE(&step->extra->failed);
        free(step->extra);
    }
}

void lz_abl_remove(lz_abl_character *character, lz_abl_node *node)
{
    if (node->step != NULL) {
        retire_step(character, node);
    }
    while (node->first != NULL) {
        lz_abl_remove(character, node->first);
    }
    if (node->mirror != NULL) {
        lz_abl_drop_mirror(character, node);
    }
    if (node->flags & LZ_ABL_ANY_DUE || node->watches[0] != NULL || node->watches[1] != NULL) {
        lz_abl_unwatch(character, node);
    }
    unlink_node(character, node);
}

void lz_abl_reset(lz_abl_character *character, lz_abl_node *step)
{
    abandon(character, step);
    if (step->extra != NULL) {
        step->extra->failed.count = 0;
        lz_abl_refresh_frozen(character, step); // Its team may have had it suspended.
    }
    if (step->step->success_test != NULL) {
        lz_abl_set_due(character, step, LZ_ABL_PASS_SUCCESS_TEST, true);
    }
    lz_abl_refresh_ready(character, step);
}

void lz_abl_rule_out(lz_abl_node *goal, const lz_abl_behavior *behavior)
{
    lz_abl_extra *extra = lz_abl_extra_of(goal);
    LZ_PUSH(&extra->failed, behavior->id);
}

void lz_abl_end_behavior(lz_abl_character *character, lz_abl_node *node, bool succeeded)
{
    if (succeeded) {
        lz_abl_end_step(character, node->parent, true);
    } else {
        lz_abl_rule_out(node->parent, node->behavior);
        lz_abl_interrupt(character, node->parent);
    }
}

static void hear_of_child(lz_abl_character *character, lz_abl_node *node, bool succeeded,
                          bool counts)
{
    const lz_abl_behavior *behavior = node->behavior;
    bool can_end = node->parent != NULL && !(node->flags & LZ_ABL_FINISHED);
    if (!succeeded && counts && behavior->kind != LZ_ABL_COLLECTION && can_end) {
        lz_abl_end_behavior(character, node, false);
        return;
    }
    bool in_sequence = behavior->kind == LZ_ABL_SEQUENTIAL;
    node->progress += counts || in_sequence;
    lz_abl_touch_aspect(character, node, LZ_ABL_ASPECT_COMPLETED);
    if (can_end && node->progress >= (in_sequence ? behavior->steps.count : node->needed)) {
        lz_abl_end_behavior(character, node, true);
    } else if (can_end && in_sequence) {
        lz_abl_add_step(character, node, behavior->steps.items[node->progress], node->frame);
    }
}

/// Returns false if the step is not to end yet, for the sake of its team.
static bool settle_with_team(lz_abl_character *character, lz_abl_node *step, bool succeeded)
{
    const lz_abl_joint *joint = lz_abl_joint_of(step);
    if (succeeded && joint->is_committed && !lz_abl_finish_part(character, step)) {
        return false;
    }
    if (joint->is_deferred) {
        lz_abl_reset(character, step);
        return false;
    }
    return true;
}

void lz_abl_end_step(lz_abl_character *character, lz_abl_node *step, bool succeeded)
{
    if (!succeeded) {
        lz_abl_show_failure(character, step);
    }
    if (lz_abl_joint_of(step) != NULL && !settle_with_team(character, step, succeeded)) {
        return;
    }
    if (step->flags & LZ_ABL_POST) {
        lz_abl_post(character, step, succeeded);
    }
    succeeded |= (step->flags & LZ_ABL_IGNORE_FAILURE) != 0;
    if (step->flags & (succeeded ? LZ_ABL_AGAIN_ON_SUCCESS : LZ_ABL_AGAIN_ON_FAILURE)) {
        lz_abl_reset(character, step);
        return;
    }
    lz_abl_node *parent = step->parent;
    bool counts = !(step->flags & LZ_ABL_EFFECT_ONLY);
    if (step->extra != NULL) {
        abandon(character, step); // Cancels go out before the word that the intention has ended.
        lz_abl_end_intention(character, step, succeeded ? LZ_ABL_SUCCEEDED : LZ_ABL_FAILED);
    }
    lz_abl_remove(character, step);
    hear_of_child(character, parent, succeeded, counts);
}
