// A directive answers with the plot, and with the `never`s that it has to respect.
#include "mind/directive/chores.h"
#include "mind/testimony/hearing.h"
#include "story/sketch.h"

static const char *say_never(lz_inquiry *inquiry, uint32_t never)
{
    return lz_say_condition(inquiry, &inquiry->story->plot->nevers[never].condition,
                            &(lz_bindings){0});
}

static void tell_never(lz_hearing *hearing, const lz_term *action, lz_reason reason, lz_step *under)
{
    lz_inquiry *inquiry = hearing->inquiry;
    uint32_t never = lz_plot_breach(inquiry->story, &hearing->thought.view, action);
    if (never != LZ_NONE) {
        lz_step_add(under, "plot", inquiry->story->plot->nevers[never].span,
                    "The plot says never %s, and %s believes that %s would make it so",
                    say_never(inquiry, never), inquiry->who, lz_say_action(inquiry, action))
            ->reason = reason;
    }
}

static void why(lz_hearing *hearing, void *state, const lz_proposal *proposal, lz_step *step)
{
    lz_inquiry *inquiry = hearing->inquiry;
    const lz_chores *chores = state;
    const lz_plot *plot = inquiry->story->plot;
    if (chores->count == 0 || chores->items[0].key != proposal->key) {
        return;
    }
    const lz_chore *own = &chores->items[0];
    step->span = plot->span;
    lz_step_extend(step, "The director called for %s",
                   lz_say_action(inquiry, &own->directive.action));
    if (!own->is_plain) {
        tell_never(hearing, &own->directive.action, LZ_REASON_NONE,
                   lz_step_add(step, "plot", plot->ways[own->way].span,
                               "%s takes another way to it, %s", inquiry->who,
                               lz_hearing_say(hearing, proposal)));
    }
    inquiry->witnesses->direct(inquiry, &own->directive.action, step);
}

static void why_not(lz_hearing *hearing, void *state, const lz_wish *wish, lz_step *under)
{
    lz_inquiry *inquiry = hearing->inquiry;
    const lz_chores *chores = state;
    for (uint32_t i = 0; i < chores->count; i++) {
        const lz_chore *own = &chores->items[i];
        lz_term goal = lz_goal_of_action(inquiry->story, &own->directive.action);
        if (!lz_wish_is_served(inquiry, wish, &goal)) {
            continue;
        }
        lz_step *step =
            lz_step_add(under, "directive", inquiry->story->plot->span, "%s has been told to %s",
                        inquiry->who, lz_say_goal(inquiry, &goal));
        if (i > 0) {
            step->reason = LZ_REASON_NOT_YET;
            lz_step_extend(step, ", but has %s to do first",
                           lz_say_action(inquiry, &chores->items[0].directive.action));
        } else if (inquiry->tick < own->not_before) {
            step->reason = LZ_REASON_NOT_YET;
            lz_step_extend(step, ", has failed at it, and tries again at tick %u", own->not_before);
        } else {
            lz_step_extend(step, "%s", own->is_waiting ? ", but waits" : ", but takes another way");
            tell_never(hearing, &own->directive.action, LZ_REASON_FORBIDDEN, step);
        }
    }
}

const lz_testifier lz_directive_testifier = {why, why_not};
