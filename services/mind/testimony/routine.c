// Routines answer with their conditions, their bids and what they have to make way for.
#include "mind/routine/day.h"
#include "mind/testimony/hearing.h"

#include <string.h>

static const char *name_of(const lz_story *story, const lz_routine *routine)
{
    return story->goals.items[routine->name].signature.name;
}

static lz_bindings shared_bindings(const lz_routine *routine, const lz_bindings *all)
{
    lz_bindings bindings = {0};
    memcpy(bindings.values, all->values, routine->variables * sizeof *bindings.values);
    return bindings;
}

static const char *say_number(lz_inquiry *inquiry, int64_t thousandths)
{
    return lz_say_value(inquiry, lz_number_value(thousandths));
}

static void tell_bids(lz_inquiry *inquiry, const lz_routine *routine, const lz_errand *errand,
                      lz_step *under)
{
    for (uint32_t i = 0; i < routine->bids.count; i++) {
        const lz_bid *bid = &routine->bids.items[i];
        lz_bindings bindings = shared_bindings(routine, &errand->bindings);
        if (!lz_match_first(&inquiry->beliefs, &bid->when, &bindings)) {
            continue;
        }
        lz_value amount = lz_view_evaluate(&inquiry->beliefs, bid->amount, &bindings);
        lz_step *step =
            lz_step_add(under, "bid", bid->span, "It bids %s", lz_say_value(inquiry, amount));
        if (bid->when.count > 0) {
            lz_step_extend(step, ", because %s", lz_say_condition(inquiry, &bid->when, &bindings));
        }
        lz_explain_support(inquiry, &bid->when, &bindings, step);
    }
}

static void tell_lottery(lz_hearing *hearing, const lz_routines *self, lz_step *under)
{
    lz_inquiry *inquiry = hearing->inquiry;
    const lz_routine *routine = lz_errand_routine(inquiry->story, &self->day.current);
    lz_step *step = lz_step_add(under, "routine", routine->span, "At tick %u %s ", self->day.began,
                                inquiry->who);
    const char *remark = NULL;
    for (uint32_t i = 0; i < inquiry->events.count; i++) {
        const lz_past_event *past = &inquiry->events.items[i];
        if (past->tick == self->day.began && past->event.kind == LZ_EVENT_DECISION &&
            past->event.status == LZ_DECIDER_ROUTINE) {
            remark = past->event.text;
        }
    }
    if (remark != NULL) {
        lz_step_extend(step, "%s", remark);
    } else {
        lz_step_extend(step, "turns to %s", name_of(inquiry->story, routine));
    }
    lz_step_set_number(step, "tick", self->day.began);
    lz_bindings bindings = shared_bindings(routine, &self->day.current.bindings);
    lz_explain_support(inquiry, &routine->lasts, &bindings, step);
    tell_bids(inquiry, routine, &self->day.current, step);
}

static void why(lz_hearing *hearing, void *state, const lz_proposal *proposal, lz_step *step)
{
    lz_inquiry *inquiry = hearing->inquiry;
    const lz_routines *self = state;
    const lz_errand *errand = &self->day.current;
    if (self->day.key != proposal->key) {
        return;
    }
    const lz_routine *routine = lz_errand_routine(inquiry->story, errand);
    const lz_routine_goal *goal = &routine->goals.items[errand->goal];
    step->span = goal->span;
    if (proposal->goal.head == routine->name) {
        lz_step_extend(step, "%s is one of %s's routines", lz_hearing_say(hearing, proposal),
                       inquiry->who);
    } else {
        lz_step_extend(step, "%s is a goal of %s's routine %s", lz_hearing_say(hearing, proposal),
                       inquiry->who, name_of(inquiry->story, routine));
    }
    lz_step_extend(step, "%s",
                   errand->form > 0 ? ", in a reduced form that fits with the rest" : "");
    lz_bindings bindings = errand->bindings;
    lz_explain_support(inquiry, &goal->when, &bindings, step);
    tell_lottery(hearing, self, step);
}

// Returns false if the form fits with all else that the character is doing.
static bool tell_conflict(lz_hearing *hearing, const lz_form *form, const lz_bindings *bindings,
                          lz_step *under)
{
    lz_proposals others = {0};
    for (uint32_t i = 0; i < hearing->winners.count; i++) {
        if (hearing->winners.items[i].decider != LZ_DECIDER_ROUTINE) {
            LZ_PUSH(&others, hearing->winners.items[i]);
        }
    }
    lz_conflict conflict = lz_mixing_check(&hearing->thought, form, bindings, &others);
    LZ_FREE(&others);
    if (conflict.friction == LZ_FRICTION_NONE) {
        return false;
    }
    lz_text text = {0};
    lz_mixing_write(&text, hearing->thought.story, &conflict);
    lz_reason reason = conflict.friction == LZ_FRICTION_WHOLE    ? LZ_REASON_OUTRANKED
                       : conflict.friction == LZ_FRICTION_MANNER ? LZ_REASON_INCOMPATIBLE
                                                                 : LZ_REASON_RESOURCE_BUSY;
    lz_hearing_tell_proposal(hearing, &conflict.rival,
                             lz_step_reason(under, reason, (lz_span){0},
                                            "A routine gives way to all else, and %s",
                                            lz_say_text(hearing->inquiry, &text)));
    return true;
}

// Returns false if nothing about the goal itself is in the way.
static bool tell_goal(lz_hearing *hearing, const lz_routine_goal *goal, lz_bindings bindings,
                      lz_step *under)
{
    if (lz_explain_unmet(hearing->inquiry, &goal->when, &bindings, under)) {
        return true;
    }
    lz_match_first(&hearing->thought.view, &goal->when, &bindings);
    return tell_conflict(hearing, &goal->forms[0], &bindings, under);
}

static void tell_current(lz_hearing *hearing, const lz_errand *errand, uint32_t wanted,
                         lz_step *under)
{
    const lz_routine *routine = lz_errand_routine(hearing->thought.story, errand);
    const lz_routine_goal *goal = &routine->goals.items[wanted];
    lz_step *step = lz_step_add(under, "routine", goal->span, "%s is in the routine %s",
                                hearing->inquiry->who, name_of(hearing->thought.story, routine));
    if (tell_goal(hearing, goal, shared_bindings(routine, &errand->bindings), step)) {
        return;
    }
    lz_term now =
        lz_pattern_fill(&lz_errand_form(hearing->thought.story, errand)->goal, &errand->bindings);
    bool is_done = (errand->done >> wanted & 1) != 0;
    step->reason = is_done                  ? LZ_REASON_DONE
                   : wanted == errand->goal ? LZ_REASON_DOING
                                            : LZ_REASON_NOT_YET;
    lz_step_extend(step, ", and %s %s", is_done ? "has gone past this goal, to" : "is at its goal",
                   lz_say_goal(hearing->inquiry, &now));
}

static bool tell_rest(const lz_routines *self, uint32_t routine, lz_step *under)
{
    for (uint32_t i = 0; i < self->rests.count; i++) {
        if (self->rests.items[i].routine == routine + 1) {
            lz_step_reason(under, LZ_REASON_NOT_YET, (lz_span){0},
                           "It ended not long ago, and rests until tick %u",
                           self->rests.items[i].until);
            return true;
        }
    }
    return false;
}

static void tell_no_bid(lz_inquiry *inquiry, const lz_routine *routine, const lz_errand *errand,
                        lz_step *under)
{
    lz_step *step = lz_step_add(under, "bid", routine->bids.items[0].span, "It bids nothing");
    for (uint32_t i = 0; i < routine->bids.count; i++) {
        lz_bindings bindings = shared_bindings(routine, &errand->bindings);
        lz_explain_unmet(inquiry, &routine->bids.items[i].when, &bindings, step);
    }
    tell_bids(inquiry, routine, errand, step);
    step->reason = lz_step_reasons(step) == 0 ? LZ_REASON_NOT_SO : LZ_REASON_NONE;
}

static void tell_other(lz_hearing *hearing, const lz_routines *self, uint32_t index,
                       uint32_t wanted, lz_step *under)
{
    lz_inquiry *inquiry = hearing->inquiry;
    const lz_routine *routine = &inquiry->story->life.routines.items[index];
    bool is_shelved = self->day.shelved.routine == index + 1;
    lz_errand errand = {index + 1, .bindings = lz_thought_self(&hearing->thought)};
    lz_step *step = lz_step_add(under, "routine", routine->span, "%s %s the routine %s",
                                inquiry->who, is_shelved ? "has had to leave" : "has not taken up",
                                name_of(inquiry->story, routine));
    if (is_shelved) {
        errand.bindings = shared_bindings(routine, &self->day.shelved.bindings);
    } else if (lz_explain_unmet(inquiry, &routine->lasts, &errand.bindings, step)) {
        return;
    }
    lz_match_first(&inquiry->beliefs, &routine->lasts, &errand.bindings);
    uint64_t bid = lz_errand_bid(&hearing->thought, &errand);
    if (bid == 0 && !is_shelved) {
        tell_no_bid(inquiry, routine, &errand, step);
    } else if (tell_rest(self, index, step) ||
               tell_goal(hearing, &routine->goals.items[wanted], errand.bindings, step)) {
        return;
    } else if (self->day.current.routine != 0) {
        tell_lottery(hearing, self,
                     lz_step_reason(step, LZ_REASON_NOT_CHOSEN, (lz_span){0},
                                    "It would bid %s, but routines are drawn by lot, one at a time",
                                    say_number(inquiry, (int64_t)bid)));
    } else if (self->day.bids_at != LZ_NONE) {
        lz_step_reason(step, LZ_REASON_NOT_YET, (lz_span){0}, "Routines are next drawn at tick %u",
                       self->day.bids_at);
    } else {
        lz_step_reason(step, LZ_REASON_NOT_SO, (lz_span){0},
                       "None of the goals that it starts with can be pursued now");
    }
}

// The first of the routine's goals that can serve the wish, or LZ_NONE.
static uint32_t find_goal(lz_hearing *hearing, const lz_routine *routine, const lz_wish *wish)
{
    for (uint32_t i = 0; i < routine->goals.count; i++) {
        const lz_routine_goal *goal = &routine->goals.items[i];
        for (uint32_t form = 0; form < goal->form_count; form++) {
            if (lz_hearing_could_serve(hearing, wish, &goal->forms[form].goal)) {
                return i;
            }
        }
    }
    return LZ_NONE;
}

static void why_not(lz_hearing *hearing, void *state, const lz_wish *wish, lz_step *under)
{
    const lz_routines *self = state;
    const lz_story *story = hearing->thought.story;
    const lz_ids *own = &hearing->thought.character->role->routines;
    for (uint32_t i = 0; i < own->count; i++) {
        const lz_routine *routine = &story->life.routines.items[own->items[i]];
        bool is_current = self->day.current.routine == own->items[i] + 1;
        uint32_t wanted = find_goal(hearing, routine, wish);
        if (wish->name != NULL && strcmp(name_of(story, routine), wish->name) == 0) {
            wanted = is_current ? self->day.current.goal : 0;
        }
        if (wanted != LZ_NONE && is_current) {
            tell_current(hearing, &self->day.current, wanted, under);
        } else if (wanted != LZ_NONE) {
            tell_other(hearing, self, own->items[i], wanted, under);
        }
    }
}

const lz_testifier lz_routine_testifier = {why, why_not};
