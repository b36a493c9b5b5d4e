// What a program can see of its own tree: a mirror WME for each node, and the WMEs that steps post.
#include "tactics/runtime/runtime.h"

#include <string.h>

static lz_abl_type class_for(const lz_abl_node *node)
{
    static const lz_abl_type behaviors[] = {LZ_ABL_SEQUENTIAL_BEHAVIOR_WME,
                                            LZ_ABL_PARALLEL_BEHAVIOR_WME,
                                            LZ_ABL_COLLECTION_BEHAVIOR_WME};
    static const lz_abl_type steps[] = {
        [LZ_ABL_STEP_ACT] = LZ_ABL_PRIMITIVE_STEP_WME,
        [LZ_ABL_STEP_GOAL] = LZ_ABL_GOAL_STEP_WME,
        [LZ_ABL_STEP_BLOCK] = LZ_ABL_GOAL_STEP_WME,
        [LZ_ABL_STEP_MENTAL] = LZ_ABL_MENTAL_STEP_WME,
        [LZ_ABL_STEP_WAIT] = LZ_ABL_WAIT_STEP_WME,
        [LZ_ABL_STEP_SUCCEED] = LZ_ABL_SUCCEED_STEP_WME,
        [LZ_ABL_STEP_FAIL] = LZ_ABL_FAIL_STEP_WME,
    };
    return node->step != NULL ? steps[node->step->kind] : behaviors[node->behavior->kind];
}

void lz_abl_add_mirror(lz_abl_character *character, lz_abl_node *node)
{
    uint32_t labels = lz_abl_class_of(character->troupe->library, LZ_ABL_STEP_WME)->slot_count;
    lz_abl_object *mirror = lz_abl_new_object(character, class_for(node), node->step ? labels : 0);
    mirror->node = node;
    node->mirror = mirror;
    for (const lz_abl_check *label = node->step != NULL ? node->step->properties : NULL;
         label != NULL; label = label->next) {
        lz_abl_context context = lz_abl_context_in(character, node->frame);
        lz_abl_value value = lz_abl_evaluate(&context, label->operand);
        mirror->slots[label->field->slot] = context.failed ? lz_abl_zero(LZ_ABL_NULL) : value;
    }
    lz_abl_add_wme(character, 0, mirror);
}

void lz_abl_drop_mirror(lz_abl_character *character, lz_abl_node *node)
{
    lz_abl_object *mirror = node->mirror;
    lz_abl_delete_wme(character, 0, mirror);
    mirror->node = NULL;
    for (uint32_t aspect = 0; aspect < LZ_ABL_ASPECT_COUNT; aspect++) {
        lz_abl_touch_slot(character, mirror, aspect);
    }
}

static lz_abl_value mirror_of(const lz_abl_node *node)
{
    return lz_abl_reference(node != NULL ? node->mirror : NULL);
}

static lz_abl_value list_steps(lz_abl_character *character, const lz_abl_node *node,
                               lz_abl_aspect aspect)
{
    lz_abl_list steps = {0};
    if (aspect == LZ_ABL_ASPECT_CONFLICTS) {
        lz_abl_find_rivals(character, node, &steps);
    } else {
        for (lz_abl_node *child = node->first; child != NULL; child = child->next) {
            LZ_PUSH(&steps, (lz_abl_entry){.item = child});
        }
    }
    lz_abl_object *list = lz_abl_new_object(character, LZ_ABL_LIST, steps.count);
    for (uint32_t i = 0; i < steps.count; i++) {
        list->slots[i] = mirror_of(steps.items[i].item);
    }
    LZ_FREE(&steps);
    return lz_abl_reference(list);
}

lz_abl_object *lz_abl_signature_of(const lz_abl_library *library, const lz_abl_node *node)
{
    if (node->step == NULL) {
        return node->behavior->signature;
    }
    bool has_task = node->step->kind == LZ_ABL_STEP_ACT || node->step->kind == LZ_ABL_STEP_GOAL;
    return has_task ? lz_abl_task_of(library, node->step)->text : library->strings.items[0];
}

static bool has_aspect(const lz_abl_node *node, lz_abl_aspect aspect)
{
    switch (aspect) {
    case LZ_ABL_ASPECT_SUSPENDED:
        return (node->flags & LZ_ABL_FROZEN) != 0;
    case LZ_ABL_ASPECT_PERSISTENT:
        return (node->flags & LZ_ABL_PERSISTENT) == LZ_ABL_PERSISTENT;
    case LZ_ABL_ASPECT_IGNORE_FAILURE:
        return (node->flags & LZ_ABL_IGNORE_FAILURE) != 0;
    case LZ_ABL_ASPECT_EFFECT_ONLY:
        return (node->flags & LZ_ABL_EFFECT_ONLY) != 0;
    case LZ_ABL_ASPECT_EXECUTING:
        return (node->flags & (LZ_ABL_STARTED | LZ_ABL_FROZEN)) == LZ_ABL_STARTED;
    default:
        return node->first != NULL;
    }
}

lz_abl_value lz_abl_reflect(lz_abl_character *character, const lz_abl_node *node,
                            const lz_abl_field *field)
{
    if (node == NULL) {
        return lz_abl_zero(field->type);
    }
    switch ((lz_abl_aspect)field->id) {
    case LZ_ABL_ASPECT_SIGNATURE:
        return lz_abl_reference(lz_abl_signature_of(character->troupe->library, node));
    case LZ_ABL_ASPECT_SPECIFICITY:
        return lz_abl_whole(LZ_ABL_INT, node->behavior->specificity);
    case LZ_ABL_ASPECT_PARENT:
        return mirror_of(node->parent);
    case LZ_ABL_ASPECT_CHILD:
        return mirror_of(node->first);
    case LZ_ABL_ASPECT_CHILDREN:
    case LZ_ABL_ASPECT_CONFLICTS:
        return list_steps(character, node, field->id);
    case LZ_ABL_ASPECT_NEEDED:
        return lz_abl_whole(LZ_ABL_INT, (int32_t)node->needed);
    case LZ_ABL_ASPECT_COMPLETED:
        return lz_abl_whole(LZ_ABL_INT, (int32_t)node->progress);
    case LZ_ABL_ASPECT_PRIORITY:
        return lz_abl_whole(LZ_ABL_INT, node->priority);
    default:
        return lz_abl_boolean(has_aspect(node, field->id));
    }
}

void lz_abl_steer(lz_abl_character *character, lz_abl_routine routine, lz_abl_object *mirror,
                  lz_abl_value argument)
{
    lz_abl_node *node = mirror->node;
    if (node == NULL) {
        return;
    }
    if (routine == LZ_ABL_CALL_SET_PRIORITY) {
        node->flags |= LZ_ABL_OWN_PRIORITY;
        lz_abl_set_priority(character, node, argument.whole);
    } else if (routine == LZ_ABL_CALL_SET_PERSISTENT) {
        node->flags &= ~(uint32_t)LZ_ABL_PERSISTENT;
        node->flags |= argument.whole != 0 ? LZ_ABL_PERSISTENT : 0;
        lz_abl_touch_aspect(character, node, LZ_ABL_ASPECT_PERSISTENT);
    } else {
        LZ_PUSH(&character->troupe->orders, (lz_abl_order){routine, mirror});
    }
}

void lz_abl_obey_orders(lz_abl_character *character)
{
    lz_troupe *troupe = character->troupe;
    for (uint32_t i = 0; i < troupe->orders.count; i++) {
        lz_abl_routine routine = troupe->orders.items[i].routine;
        lz_abl_node *node = troupe->orders.items[i].mirror->node;
        if (node == NULL) {
            continue; // An earlier order took it out of the tree.
        }
        if (routine == LZ_ABL_CALL_SUCCEED || routine == LZ_ABL_CALL_FAIL) {
            lz_abl_end_step(character, node, routine == LZ_ABL_CALL_SUCCEED);
        } else if (routine == LZ_ABL_CALL_RESET) {
            lz_abl_reset(character, node);
        } else if (routine == LZ_ABL_CALL_SUSPEND || node->pauses > 0) {
            node->pauses = routine == LZ_ABL_CALL_SUSPEND ? node->pauses + 1 : node->pauses - 1;
            lz_abl_refresh_frozen(character, node);
        }
    }
    troupe->orders.count = 0;
}

static lz_abl_type class_posted_by(const lz_abl_step *step)
{
    switch (step->kind) {
    case LZ_ABL_STEP_ACT:
        return LZ_ABL_COMPLETED_ACT_WME;
    case LZ_ABL_STEP_GOAL:
    case LZ_ABL_STEP_BLOCK:
        return LZ_ABL_COMPLETED_GOAL_WME;
    case LZ_ABL_STEP_WAIT:
        return LZ_ABL_COMPLETED_WAIT_WME;
    default:
        return LZ_ABL_COMPLETED_MENTAL_ACT_WME;
    }
}

void lz_abl_post(lz_abl_character *character, const lz_abl_node *step, bool succeeded)
{
    const lz_troupe *troupe = character->troupe;
    lz_abl_context context = lz_abl_context_in(character, NULL);
    if (!lz_abl_can_add(&context, step->step->memory, step->step->span)) {
        return;
    }
    const lz_abl_node *named = step->parent;
    while (named->behavior->signature->count == 0 && named->parent != NULL) {
        named = named->parent->parent;
    }
    const char *agent = lz_abl_thing_name(troupe, character->id);
    lz_abl_value fields[] = {
        lz_abl_new_string(character, agent, strlen(agent)),
        lz_abl_reference(named->behavior->signature),
        lz_abl_whole(LZ_ABL_LONG, lz_abl_now(troupe)),
        lz_abl_reference(lz_abl_signature_of(troupe->library, step)),
        lz_abl_whole(LZ_ABL_INT, !succeeded),
    };
    lz_abl_type type = class_posted_by(step->step);
    lz_abl_object *wme =
        lz_abl_new_list(character, fields, lz_abl_class_of(troupe->library, type)->slot_count);
    wme->type = type;
    lz_abl_add_wme(character, step->step->memory, wme);
}
