// Goals that the host gives and takes back, and the results of acts.
#include "tactics/runtime/runtime.h"

void lz_abl_tell_ended(const lz_troupe *troupe, uint32_t character, uint32_t intention,
                       lz_abl_status status)
{
    if (intention != LZ_NONE && troupe->setup.host.ended != NULL) {
        troupe->setup.host.ended(troupe->setup.host.context, character, intention, status);
    }
}

void lz_abl_end_intention(lz_abl_character *character, lz_abl_node *goal, lz_abl_status status)
{
    lz_abl_tell_ended(character->troupe, character->id, goal->extra->intention.id,
                      goal->extra->is_leaving ? LZ_ABL_STOPPED : status);
    goal->extra->intention.id = LZ_NONE;
}

/// Hangs the goal under the root, or returns NULL if the character has no such goal.
static lz_abl_node *graft(lz_abl_character *character, lz_abl_intention intention, const char *name,
                          const lz_abl_value *arguments, uint32_t count)
{
    const lz_abl_library *library = character->troupe->library;
    lz_abl_type types[LZ_ABL_MAX_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++) {
        types[i] = arguments[i].type == LZ_ABL_WME ? arguments[i].object->type : arguments[i].type;
    }
    const lz_abl_step *entry =
        lz_abl_find_entry(library, (lz_abl_request){name, types, count, character->entity});
    if (entry == NULL) {
        return NULL;
    }
    lz_abl_object *fixed = count > 0 ? lz_abl_new_list(character, arguments, count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        fixed->slots[i] =
            lz_abl_convert(arguments[i], lz_abl_task_of(library, entry)->signature.parameters[i]);
    }
    lz_abl_node *goal =
        lz_abl_graft_step(character, character->root, entry, NULL, fixed, intention.rank);
    lz_abl_extra_of(goal)->intention = intention;
    return goal;
}

void lz_troupe_start(lz_troupe *troupe, uint32_t who, lz_abl_intention intention, const char *goal,
                     const lz_abl_value *arguments, uint32_t count)
{
    lz_abl_character *character = lz_abl_find_character(troupe, who);
    if (character == NULL || count > LZ_ABL_MAX_ARGUMENTS ||
        graft(character, intention, goal, arguments, count) == NULL) {
        lz_abl_tell_ended(troupe, who, intention.id, LZ_ABL_FAILED);
    }
}

/// Hands the intention on to `on_stop_GOAL`, if the goal has begun and there is such a behaviour.
static void start_way_out(lz_abl_character *character, lz_abl_node *goal)
{
    const lz_abl_object *arguments = goal->extra->arguments;
    lz_text name = {0};
    lz_text_printf(&name, "on_stop_%s",
                   lz_abl_task_of(character->troupe->library, goal->step)->signature.name);
    lz_abl_node *way_out = graft(character, goal->extra->intention, lz_text_string(&name),
                                 arguments != NULL ? arguments->slots : NULL,
                                 arguments != NULL ? arguments->count : 0);
    LZ_FREE(&name);
    if (way_out != NULL) {
        way_out->extra->is_leaving = true;
        lz_abl_set_deadline(character, way_out, LZ_ABL_WAY_OUT_SECONDS);
        goal->extra->intention.id = LZ_NONE;
    }
}

static lz_abl_node *find_intention(const lz_abl_character *character, uint32_t id)
{
    lz_abl_node *goal = id != LZ_NONE ? character->root->first : NULL;
    while (goal != NULL && (goal->extra == NULL || goal->extra->intention.id != id)) {
        goal = goal->next;
    }
    return goal;
}

void lz_troupe_stop(lz_troupe *troupe, uint32_t who, uint32_t intention)
{
    lz_abl_character *character = lz_abl_find_character(troupe, who);
    lz_abl_node *goal = character != NULL ? find_intention(character, intention) : NULL;
    if (goal == NULL || goal->extra->is_leaving) {
        return;
    }
    if (goal->first != NULL || (goal->ticket != 0 && goal->step->kind == LZ_ABL_STEP_ACT)) {
        start_way_out(character, goal);
    }
    lz_abl_remove(character, goal);
    lz_abl_wake(character); // Its turn collects what the goal leaves.
}

static bool is_given(const lz_abl_node *goal)
{
    return goal->extra != NULL && (goal->extra->intention.id != LZ_NONE ||
                                   (goal->extra->joint != NULL && goal->extra->joint->is_invited));
}

void lz_troupe_rest(lz_troupe *troupe, uint32_t who, bool rests)
{
    lz_abl_character *character = lz_abl_find_character(troupe, who);
    for (lz_abl_node *next = character != NULL ? character->root->first : NULL; next != NULL;) {
        lz_abl_node *goal = next;
        next = goal->next;
        if (rests && is_given(goal)) {
            lz_abl_remove(character, goal);
        } else if (rests || goal->pauses > 0) {
            goal->pauses = rests ? goal->pauses + 1 : goal->pauses - 1;
            lz_abl_refresh_frozen(character, goal);
        }
        lz_abl_wake(character);
    }
}

void lz_abl_reach_deadline(lz_abl_character *character, lz_abl_node *goal)
{
    if (goal->extra->is_leaving) {
        lz_abl_remove(character, goal);
    } else if (goal->extra->joint->is_committed) {
        lz_abl_end_step(character, goal, true);
    } else {
        lz_abl_fail_joint(character, goal);
    }
}

lz_abl_node *lz_abl_find_ticket(const lz_abl_character *character, uint32_t ticket)
{
    return lz_abl_list_find(&character->ticketed, ticket);
}

void lz_troupe_result(lz_troupe *troupe, uint32_t who, uint32_t ticket, bool succeeded)
{
    lz_abl_character *character = lz_abl_find_character(troupe, who);
    lz_abl_node *act = character != NULL ? lz_abl_find_ticket(character, ticket) : NULL;
    if (act != NULL && act->step->kind == LZ_ABL_STEP_ACT) {
        lz_abl_set_ticket(character, act, 0);
        lz_abl_end_step(character, act, succeeded);
        lz_abl_wake(character);
    }
}
