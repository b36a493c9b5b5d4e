#include "world/testimony.h"

#include "story/sketch.h"
#include "world/world.h"

#include <string.h>

lz_view lz_world_truth(void *actor)
{
    return ((lz_world *)actor)->view;
}

static int compare_ids(const void *left, const void *right)
{
    return lz_order(((const lz_act *)left)->id, ((const lz_act *)right)->id);
}

void lz_world_list_acts(const lz_inquiry *inquiry, void *actor, lz_acts *acts)
{
    const lz_world *world = actor;
    for (uint32_t i = 0; i < world->acts.count; i++) {
        const lz_act *act = &world->acts.items[i].act;
        if (lz_value_object(lz_performer(world->story, &act->action)) == inquiry->character) {
            LZ_PUSH(acts, *act);
        }
    }
    LZ_SORT(acts, compare_ids);
}

bool lz_world_testify_wait(lz_inquiry *inquiry, void *actor, uint32_t id, lz_step *under)
{
    lz_world *world = actor;
    uint32_t slot = lz_table_get(&world->by_id, id);
    if (slot != LZ_NONE && world->acts.items[slot].abroad.custody != LZ_WITH_WORLD) {
        lz_step_add(under, "wait", (lz_span){0},
                    "The game has been told to %s it, and owes a result",
                    world->acts.items[slot].abroad.custody == LZ_RECALLED ? "stop" : "perform");
    }
    if (slot == LZ_NONE || world->acts.items[slot].ends != LZ_NONE) {
        return false;
    }
    const lz_act *act = &world->acts.items[slot].act;
    const lz_action *action = &world->story->actions.items[act->action.head];
    lz_value object = LZ_NOTHING;
    const lz_running *holder = lz_world_blocker(world, act, &object);
    if (holder == NULL) {
        lz_step_reason(
            under, LZ_REASON_NOT_YET, action->signature.span,
            lz_world_awaits_author(world, &world->acts.items[slot])
                ? "The author gives the turns, and has not chosen it"
                : "It is one of several major acts, and the player has not chosen among them");
        return true;
    }
    const lz_action *other = &world->story->actions.items[holder->act.action.head];
    lz_step *step = lz_step_reason(under, LZ_REASON_RESOURCE_BUSY, other->signature.span, "%s ",
                                   lz_say_action(inquiry, &holder->act.action));
    uint32_t shared = action->resources & other->resources;
    if (object == LZ_NOTHING) {
        lz_step_extend(step, "is under way, and major acts take turns");
    } else if (object == lz_performer(world->story, &act->action) && shared != 0) {
        lz_step_extend(step, "is using %s's %s", lz_say_name(inquiry, object),
                       lz_say_resources(inquiry, shared));
    } else {
        lz_step_extend(step, "is using %s", lz_say_name(inquiry, object));
    }
    return true;
}

static bool tell_veto(lz_inquiry *inquiry, const lz_term *action, const char *reason,
                      lz_step *under)
{
    const lz_plot *plot = inquiry->story->plot;
    uint32_t foil = lz_plot_foil_for(inquiry->story, action);
    if (foil != LZ_NONE && strcmp(reason, plot->foils[foil].text) == 0) {
        lz_step_reason(under, LZ_REASON_FORBIDDEN, plot->foils[foil].span,
                       "The director made it fail, as the plot could not have recovered: %s",
                       reason);
        return true;
    }
    for (uint32_t i = 0; i < plot->never_count; i++) {
        lz_text never = {0};
        lz_plot_write_never(&never, inquiry->story, i);
        if (strstr(reason, lz_say_text(inquiry, &never)) != NULL) {
            lz_step_reason(
                under, LZ_REASON_FORBIDDEN, plot->nevers[i].span,
                "The director made it fail, as the plot says never %s",
                lz_say_condition(inquiry, &plot->nevers[i].condition, &(lz_bindings){0}));
            return true;
        }
    }
    return false;
}

// Other acts of the same tick may have changed the truth since, so the reason has to agree.
static void cite_need(lz_inquiry *inquiry, const lz_condition *condition, const lz_term *action,
                      lz_step *step)
{
    lz_bindings bindings = lz_action_bindings(action);
    if (!lz_match_first(&inquiry->truth, condition, &bindings)) {
        const lz_test *obstacle = lz_match_obstacle(&inquiry->truth, condition, &bindings);
        if (strstr(step->text, lz_say_test(inquiry, obstacle, &bindings)) != NULL) {
            step->span = obstacle->span;
        }
    }
}

void lz_world_testify_failure(lz_inquiry *inquiry, const lz_term *action, const char *reason,
                              lz_step *under)
{
    static const char refusal[] = "the game says";
    const lz_action *declared = &inquiry->story->actions.items[action->head];
    if (strncmp(reason, refusal, strlen(refusal)) == 0) {
        lz_step_reason(under, LZ_REASON_REFUSED, declared->signature.span, "T%s", reason + 1);
    } else if (inquiry->story->plot == NULL || !tell_veto(inquiry, action, reason, under)) {
        lz_step *step = lz_step_reason(under, LZ_REASON_FAILED, declared->signature.span,
                                       "The world's reason: %s", reason);
        cite_need(inquiry, &declared->succeeds_if, action, step);
        cite_need(inquiry, &declared->true_needs, action, step);
    }
}
