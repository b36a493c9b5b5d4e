// Has the steps that are ready performed: by directives to characters, or by the director itself.
#include "director/director.h"

static const lz_action *action_of(const lz_director *self, const lz_term *action)
{
    return &self->story->actions.items[action->head];
}

static uint32_t after(const lz_director *self, uint32_t tick, uint32_t ms)
{
    return lz_tick_after(tick, lz_ticks_in(ms, self->setup.rate));
}

static void tell(lz_director *self, const lz_order_given *order, lz_status status)
{
    if (action_of(self, &order->action)->has_performer) {
        LZ_SEND(self->outbox, LZ_MAIL_DIRECTIVE, lz_value_object(order->action.args[0]), LZ_NONE,
                (lz_directive){order->ticket, status, order->action});
    } else if (status == LZ_STARTED) {
        LZ_SEND(self->outbox, LZ_MAIL_ACT, LZ_NONE, LZ_NONE,
                (lz_act){0, order->ticket, order->action});
    } else if (status == LZ_CANCELLED) {
        LZ_SEND(self->outbox, LZ_MAIL_CANCEL, LZ_NONE, LZ_NONE, (lz_cancel){order->ticket});
    }
}

static void close_order(lz_director *self, uint32_t index, lz_status status)
{
    if (self->orders.items[index].ticket != LZ_NONE) {
        tell(self, &self->orders.items[index], status);
    }
    LZ_REMOVE(&self->orders, index);
}

// A character is given the step's preconditions as beliefs.
static void brief(lz_director *self, const lz_term *step)
{
    const lz_action *action = action_of(self, step);
    lz_view view = lz_sketch_view(&self->truth);
    lz_bindings bindings = lz_action_bindings(step);
    if (!action->has_performer || !lz_match_first(&view, &action->true_needs, &bindings)) {
        return;
    }
    for (uint32_t i = 0; i < action->true_needs.count; i++) {
        const lz_test *need = &action->true_needs.tests[i];
        if (lz_test_is_comparison(need) ||
            lz_story_predicate(self->story, need->pattern.head)->visibility == LZ_PUBLIC) {
            continue;
        }
        lz_change change = {lz_pattern_fill(&need->pattern, &bindings),
                            need->kind == LZ_TEST_PRESENT};
        lz_walk walk = lz_view_walk(&view, &change.fact);
        if (change.holds && lz_walk_next(&walk)) {
            change.fact = walk.entry.fact;
        }
        LZ_SEND(self->outbox, LZ_MAIL_BELIEVE, lz_value_object(step->args[0]), LZ_NONE,
                (lz_believe){change, LZ_ORIGIN_STORY});
    }
}

static uint32_t find_order(const lz_director *self, const lz_term *action)
{
    for (uint32_t i = 0; i < self->orders.count; i++) {
        if (lz_term_equal(&self->orders.items[i].action, action)) {
            return i;
        }
    }
    return LZ_NONE;
}

// Equal steps are ordered, so only the first of them can be ready.
static uint32_t find_ready_step(const lz_director *self, const lz_term *action)
{
    for (uint32_t i = 0; self->phase == LZ_PLOT_RUNNING && i < self->course.steps.count; i++) {
        if (lz_term_equal(&self->course.steps.items[i].action, action)) {
            return lz_course_is_ready(self->story, &self->course, i) ? i : LZ_NONE;
        }
    }
    return LZ_NONE;
}

// A cue that does not come in time is passed over, so that a plot never stalls.
static void give_order(lz_director *self, const lz_course_step *step)
{
    const lz_plot *plot = self->story->plot;
    uint32_t patience = after(self, self->tick, plot->patience_ms);
    if (find_order(self, &step->action) == LZ_NONE) {
        LZ_PUSH(&self->orders, (lz_order_given){step->action, LZ_NONE, patience});
    }
    lz_order_given *order = &self->orders.items[find_order(self, &step->action)];
    lz_view view = lz_sketch_view(&self->truth);
    if (order->ticket == LZ_NONE &&
        (step->written == LZ_NONE || self->tick >= order->deadline ||
         lz_match_first(&view, &plot->steps[step->written].cue, &(lz_bindings){0}))) {
        order->ticket = self->tickets++;
        order->deadline = after(self, patience, action_of(self, &step->action)->most_ms);
        brief(self, &step->action);
        tell(self, order, LZ_STARTED);
    }
}

void lz_director_give_orders(lz_director *self)
{
    for (uint32_t i = self->orders.count; i-- > 0;) {
        if (find_ready_step(self, &self->orders.items[i].action) == LZ_NONE) {
            close_order(self, i, LZ_CANCELLED);
        }
    }
    for (uint32_t i = 0; self->phase == LZ_PLOT_RUNNING && i < self->course.steps.count; i++) {
        if (lz_course_is_ready(self->story, &self->course, i)) {
            give_order(self, &self->course.steps.items[i]);
        }
    }
}

static void end_order(lz_director *self, uint32_t index, bool succeeded)
{
    lz_term action = self->orders.items[index].action;
    uint32_t step = find_ready_step(self, &action);
    if (succeeded && step != LZ_NONE) {
        LZ_REMOVE(&self->course.steps, step);
    } else if (!succeeded) {
        self->failed = action;
    }
    close_order(self, index, succeeded ? LZ_SUCCEEDED : LZ_CANCELLED);
    self->has_news = true;
}

// A character whose act fails may try again, and reports when it has given up.
void lz_director_see_act(lz_director *self, const lz_term *action, lz_status status)
{
    uint32_t index = find_order(self, action);
    if (index != LZ_NONE && (status == LZ_SUCCEEDED ||
                             (status == LZ_FAILED && !action_of(self, action)->has_performer))) {
        end_order(self, index, status == LZ_SUCCEEDED);
    }
}

// The order is still open, so the behaviour ended without the step's act or its effects. That will
// do only for a step that the plan does not depend on.
void lz_director_take_report(lz_director *self, const lz_report *report)
{
    for (uint32_t i = 0; i < self->orders.count; i++) {
        const lz_order_given *order = &self->orders.items[i];
        if (order->ticket == report->ticket) {
            const lz_effects *makes = &action_of(self, &order->action)->makes;
            end_order(self, i,
                      report->status == LZ_SUCCEEDED &&
                          !lz_plot_touched_by(self->story, makes, LZ_BEARS_ON_PLAN));
            return;
        }
    }
}

void lz_director_check_deadlines(lz_director *self)
{
    for (uint32_t i = self->orders.count; i-- > 0;) {
        const lz_order_given *order = &self->orders.items[i];
        if (order->ticket != LZ_NONE && order->deadline <= self->tick &&
            self->failed.head == LZ_NONE) {
            end_order(self, i, false);
        }
    }
}

uint32_t lz_director_next_deadline(const lz_director *self)
{
    uint32_t next = LZ_NONE;
    for (uint32_t i = 0; i < self->orders.count; i++) {
        next = self->orders.items[i].deadline < next ? self->orders.items[i].deadline : next;
    }
    return next;
}
