#include "director/testimony.h"

#include "director/director.h"

#include <string.h>

static const lz_plot_condition *outcome_of(const lz_director *self)
{
    return &self->story->plot->outcomes[self->course.outcome];
}

static const char *say_clause(lz_inquiry *inquiry, const lz_plot_condition *clause)
{
    return lz_say_condition(inquiry, &clause->condition, &(lz_bindings){0});
}

static lz_span span_of(const lz_director *self, const lz_course_step *step)
{
    return step->written != LZ_NONE ? self->story->plot->steps[step->written].span
                                    : self->story->actions.items[step->action.head].signature.span;
}

static const lz_order_given *order_for(const lz_director *self, const lz_term *action)
{
    for (uint32_t i = 0; i < self->orders.count; i++) {
        if (lz_term_equal(&self->orders.items[i].action, action)) {
            return &self->orders.items[i];
        }
    }
    return NULL;
}

static bool lists(const lz_event *event, const lz_term *action)
{
    for (lz_reader list = event->list; list.left > 0;) {
        lz_term step = lz_read_term(&list);
        if (lz_term_equal(&step, action)) {
            return true;
        }
    }
    return false;
}

// Tells the threat that came just before this event of the plot's.
static void tell_threat(lz_inquiry *inquiry, const lz_past_event *after, lz_step *under)
{
    while (after > inquiry->events.items && after->event.kind != LZ_EVENT_THREAT) {
        after--;
    }
    if (after->event.kind == LZ_EVENT_THREAT) {
        bool has_cause = after->event.term.head != LZ_NONE;
        lz_step *step = lz_step_add(
            under, "threat", (lz_span){0}, "At tick %u %s threatened the plot: %s", after->tick,
            has_cause ? lz_say_action(inquiry, &after->event.term) : "a change", after->event.text);
        lz_step_set_number(step, "tick", after->tick);
        if (has_cause) {
            step->span = inquiry->story->actions.items[after->event.term.head].signature.span;
        }
    }
}

// The repair after which the course had the step, or lacked it, from then on. Or NULL.
static const lz_past_event *find_repair(const lz_inquiry *inquiry, const lz_term *action, bool adds)
{
    const lz_past_event *found = NULL;
    for (uint32_t i = inquiry->events.count; i-- > 0;) {
        const lz_past_event *past = &inquiry->events.items[i];
        bool is_opening = past->event.kind == LZ_EVENT_PLOT && past->event.status == LZ_STARTED;
        if (past->event.kind != LZ_EVENT_REPAIR && !is_opening) {
            continue;
        }
        if (lists(&past->event, action) != adds) {
            break;
        }
        found = is_opening ? NULL : past;
    }
    return found;
}

static void tell_purpose(lz_inquiry *inquiry, const lz_director *self, uint32_t index,
                         lz_step *under)
{
    lz_course_links links = {0};
    lz_course_list_links(self->story, &self->course, &links);
    for (uint32_t i = 0; i < links.count; i++) {
        const lz_course_link *link = &links.items[i];
        if (link->producer == index) {
            lz_step_add(
                under, "link", link->need->span, "It brings about %s, which %s needs",
                lz_say_test(inquiry, link->need, &link->bindings),
                link->consumer != LZ_NONE
                    ? lz_say_action(inquiry, &self->course.steps.items[link->consumer].action)
                    : "the outcome");
        }
    }
    LZ_FREE(&links);
}

static void tell_step(lz_inquiry *inquiry, const lz_director *self, uint32_t index, lz_step *under)
{
    const lz_course_step *own = &self->course.steps.items[index];
    lz_step *step = lz_step_add(under, "plot", span_of(self, own),
                                own->written != LZ_NONE ? "The author wrote it into the plot '%s'"
                                                        : "The director added it to the plot '%s'",
                                self->story->plot->name);
    const lz_past_event *repair =
        own->written == LZ_NONE ? find_repair(inquiry, &own->action, true) : NULL;
    if (repair != NULL) {
        lz_step_extend(step, ", in a repair of tier %u", repair->event.status);
        tell_threat(inquiry, repair, step);
    }
    tell_purpose(inquiry, self, index, step);
}

void lz_director_testify_step(lz_inquiry *inquiry, void *actor, const lz_term *action,
                              lz_step *under)
{
    const lz_director *self = actor;
    for (uint32_t i = 0; i < self->course.steps.count; i++) {
        if (lz_term_equal(&self->course.steps.items[i].action, action)) {
            tell_step(inquiry, self, i, under);
            lz_step_add(under, "plot", outcome_of(self)->span, "The plot is heading for %s",
                        say_clause(inquiry, outcome_of(self)));
            return;
        }
    }
}

static void tell_dead_end(lz_inquiry *inquiry, const lz_director *self, lz_step *under)
{
    const lz_past_event *end = lz_inquiry_latest(inquiry, LZ_EVENT_PLOT, LZ_FAILED);
    lz_text link = {0};
    if (end == NULL && self->phase == LZ_PLOT_STUCK) {
        lz_sketch sketch = lz_sketch_make(self->story, LZ_BEARS_ON_PLAN);
        lz_sketch_copy(&sketch, &inquiry->truth);
        lz_trial_holds(&sketch, &self->course, &link);
        lz_sketch_free(&sketch);
    } else {
        lz_text_add(&link, end != NULL ? end->event.text : lz_symbols_name(&self->book.reasons, 0));
    }
    const char *why = lz_say_text(inquiry, &link);
    lz_step *step = lz_step_reason(
        under, strstr(why, "budget") != NULL ? LZ_REASON_OUT_OF_BUDGET : LZ_REASON_NO_PLAN,
        self->story->plot->span, "The plot '%s' is at a dead end: %s", self->story->plot->name,
        why);
    if (end != NULL) {
        tell_threat(inquiry, end, step);
    }
}

static bool is_at_dead_end(const lz_director *self)
{
    return self->phase == LZ_PLOT_STUCK || lz_symbols_count(&self->book.courses) == 0;
}

// Returns true if the order has been given.
static bool tell_standing(lz_inquiry *inquiry, const lz_director *self, uint32_t index,
                          lz_step *under)
{
    const lz_course_step *own = &self->course.steps.items[index];
    const lz_order_given *order = order_for(self, &own->action);
    const char *said = lz_say_action(inquiry, &own->action);
    if (order != NULL && order->ticket != LZ_NONE) {
        lz_step *step = lz_step_add(under, "directive", span_of(self, own),
                                    "The director has called for %s, and waits until tick %u", said,
                                    order->deadline);
        tell_step(inquiry, self, index, step);
        return true;
    }
    lz_step *step = lz_step_reason(under, LZ_REASON_NOT_YET, span_of(self, own), "%s", said);
    if (order != NULL && own->written != LZ_NONE) {
        lz_step_extend(step, " waits for its cue, until tick %u at the latest", order->deadline);
        lz_explain_untruth(inquiry, &self->story->plot->steps[own->written].cue, &(lz_bindings){0},
                           step);
        return false;
    }
    uint32_t early = index;
    while (early > 0 && !lz_course_orders(self->story, &self->course, early - 1, index)) {
        early--;
    }
    lz_step_extend(step, " comes later in the plot%s%s", early > 0 ? ", after " : "",
                   early > 0 ? lz_say_action(inquiry, &self->course.steps.items[early - 1].action)
                             : "");
    return false;
}

static void tell_course(lz_inquiry *inquiry, const lz_director *self, lz_step *under)
{
    const lz_plot *plot = self->story->plot;
    lz_step *step =
        lz_step_add(under, "plot", outcome_of(self)->span, "The plot '%s' %s %s", plot->name,
                    self->phase == LZ_PLOT_OVER ? "has reached" : "is heading for",
                    say_clause(inquiry, outcome_of(self)));
    if (self->course.outcome > 0) {
        lz_step_extend(step, ", as %s can no longer be had", say_clause(inquiry, plot->outcomes));
    }
    const lz_past_event *repair = lz_inquiry_latest(inquiry, LZ_EVENT_REPAIR, LZ_NONE);
    if (repair != NULL) {
        tell_threat(inquiry, repair,
                    lz_step_add(step, "repair", plot->span,
                                "The director last repaired it at tick %u (tier %u, %s)",
                                repair->tick, repair->event.status,
                                repair->event.id != 0 ? "planned live" : "from the tree"));
    }
}

void lz_director_testify(lz_inquiry *inquiry, void *actor, lz_step *under)
{
    const lz_director *self = actor;
    if (is_at_dead_end(self)) {
        tell_dead_end(inquiry, self, under);
        return;
    }
    tell_course(inquiry, self, under);
    for (uint32_t i = 0; i < self->course.steps.count; i++) {
        tell_standing(inquiry, self, i, under);
    }
}

static bool is_wished(lz_inquiry *inquiry, const lz_wish *wish, const lz_term *action)
{
    const lz_action *declared = &inquiry->story->actions.items[action->head];
    bool is_own = declared->has_performer && action->args[0] == lz_object_value(inquiry->character);
    lz_term goal = lz_goal_of_action(inquiry->story, action);
    return is_own
               ? lz_wish_is_served(inquiry, wish, &goal)
               : inquiry->character == LZ_NONE && lz_wish_is_action(inquiry->story, wish, action);
}

static bool tell_forbidden(lz_inquiry *inquiry, const lz_term *action, lz_step *under)
{
    const lz_plot *plot = inquiry->story->plot;
    uint32_t never =
        plot->never_count > 0 ? lz_plot_breach(inquiry->story, &inquiry->truth, action) : LZ_NONE;
    if (never != LZ_NONE) {
        lz_step_reason(under, LZ_REASON_FORBIDDEN, plot->nevers[never].span,
                       "The plot says never %s, and %s would make it so",
                       say_clause(inquiry, &plot->nevers[never]), lz_say_action(inquiry, action));
    }
    return never != LZ_NONE;
}

static bool was_performed(const lz_inquiry *inquiry, const lz_term *action)
{
    for (uint32_t i = 0; i < inquiry->events.count; i++) {
        const lz_event *event = &inquiry->events.items[i].event;
        if (event->kind == LZ_EVENT_ACTION && event->status == LZ_SUCCEEDED &&
            lz_term_equal(&event->term, action)) {
            return true;
        }
    }
    return false;
}

static void tell_dropped(lz_inquiry *inquiry, const lz_director *self, const lz_plot_step *written,
                         lz_step *under)
{
    const lz_term *action = &written->action;
    const char *said = lz_say_action(inquiry, action);
    if (was_performed(inquiry, action)) {
        lz_step_reason(under, LZ_REASON_DONE, written->span, "The plot is past %s", said);
        return;
    }
    const lz_past_event *repair = find_repair(inquiry, action, false);
    lz_step *step = lz_step_reason(under, repair != NULL ? LZ_REASON_NOT_CHOSEN : LZ_REASON_DONE,
                                   written->span, "%s", "");
    if (repair == NULL) {
        lz_step_extend(step, "%s is no longer in the plot: it was done or dropped earlier", said);
        return;
    }
    lz_step_extend(step, "The director dropped %s from the plot, in a repair of tier %u", said,
                   repair->event.status);
    tell_threat(inquiry, repair, step);
    lz_bindings bindings = lz_action_bindings(action);
    lz_explain_untruth(inquiry, &self->story->actions.items[action->head].true_needs, &bindings,
                       step);
}

static void tell_outcomes(lz_inquiry *inquiry, const lz_director *self, const lz_change *fact,
                          lz_step *under)
{
    const lz_plot *plot = self->story->plot;
    for (uint32_t i = 0; i < plot->outcome_count; i++) {
        const lz_condition *condition = &plot->outcomes[i].condition;
        if (i == self->course.outcome ||
            !lz_condition_asks_for(condition, &(lz_bindings){0}, fact)) {
            continue;
        }
        bool is_lost = i < self->course.outcome;
        tell_course(inquiry, self,
                    lz_step_reason(under, is_lost ? LZ_REASON_NO_PLAN : LZ_REASON_OUTRANKED,
                                   plot->outcomes[i].span,
                                   is_lost ? "The director found no plan for the outcome %s"
                                           : "%s is an outcome only if the better ones are lost",
                                   say_clause(inquiry, &plot->outcomes[i])));
    }
    for (uint32_t i = 0; i < plot->never_count; i++) {
        if (lz_condition_asks_for(&plot->nevers[i].condition, &(lz_bindings){0}, fact)) {
            lz_step_reason(under, LZ_REASON_FORBIDDEN, plot->nevers[i].span,
                           "The plot says never %s", say_clause(inquiry, &plot->nevers[i]));
        }
    }
}

// The wished action, if the wish says all of its arguments.
static bool spell_out(const lz_inquiry *inquiry, const lz_wish *wish, lz_term *action)
{
    if (wish->name == NULL || wish->call.head == LZ_NONE) {
        return false;
    }
    const lz_action *declared = &inquiry->story->actions.items[wish->call.head];
    uint32_t shift = declared->has_performer;
    *action = (lz_term){wish->call.head, {lz_object_value(inquiry->character)}};
    memcpy(action->args + shift, wish->call.args, (LZ_ARITY_MAX - 1) * sizeof *action->args);
    bool is_whole = !declared->has_performer || lz_plot_directs(inquiry->story, inquiry->character);
    for (uint32_t i = 0; i < declared->signature.arity; i++) {
        is_whole &= action->args[i] != LZ_NOTHING;
    }
    return is_whole;
}

bool lz_director_testify_absence(lz_inquiry *inquiry, void *actor, const lz_wish *wish,
                                 lz_step *under)
{
    const lz_director *self = actor;
    const lz_plot *plot = self->story->plot;
    for (uint32_t i = 0; i < self->course.steps.count; i++) {
        if (!is_wished(inquiry, wish, &self->course.steps.items[i].action)) {
            continue;
        }
        if (is_at_dead_end(self)) {
            tell_dead_end(inquiry, self, under);
            return false;
        }
        return tell_standing(inquiry, self, i, under);
    }
    lz_term action;
    if (spell_out(inquiry, wish, &action) && tell_forbidden(inquiry, &action, under)) {
        return false;
    }
    if (inquiry->character == LZ_NONE && is_at_dead_end(self)) {
        tell_dead_end(inquiry, self, under);
        return false;
    }
    for (uint32_t i = 0; i < plot->step_count && !lz_wish_is_open(wish); i++) {
        if (is_wished(inquiry, wish, &plot->steps[i].action)) {
            tell_dropped(inquiry, self, &plot->steps[i], under);
        }
    }
    if (wish->is_fact && inquiry->character == LZ_NONE) {
        tell_outcomes(inquiry, self, &wish->fact, under);
    }
    return false;
}
