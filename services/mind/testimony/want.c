// A character that plans answers with its goals, and with what the planner makes of them.
#include "mind/testimony/hearing.h"
#include "mind/want/wants.h"

#include <string.h>

enum {
    WANTS_TOLD = 4
};

typedef struct advice {
    lz_plan_finding finding;
    lz_terms steps;
    const char *why;
} advice;

static const char *say_aim(lz_hearing *hearing, const lz_aim *aim)
{
    return lz_say_condition(hearing->inquiry, &lz_aim_want(&hearing->thought, aim)->goal,
                            &aim->bindings);
}

static void tell_motive(lz_hearing *hearing, const lz_aim *aim, lz_step *under)
{
    lz_inquiry *inquiry = hearing->inquiry;
    const lz_want *want = lz_aim_want(&hearing->thought, aim);
    lz_bindings bindings = aim->bindings;
    lz_step *step =
        lz_step_add(under, "want", want->span, "%s wants %s", inquiry->who, say_aim(hearing, aim));
    bool holds = lz_explain_support(inquiry, &want->when, &bindings, step);
    if (want->when.count > 0) {
        lz_step_extend(step, holds ? ", because %s" : ", ever since believing %s",
                       lz_say_condition(inquiry, &want->when, &bindings));
    }
}

static void why(lz_hearing *hearing, void *state, const lz_proposal *proposal, lz_step *step)
{
    lz_inquiry *inquiry = hearing->inquiry;
    lz_wants *self = state;
    const lz_aim *aim = lz_aims_current(self);
    if (aim == NULL || self->progress.key != proposal->key) {
        return;
    }
    const lz_term *next = &self->steps.items[0];
    const lz_action *action = &inquiry->story->actions.items[next->head];
    step->span = lz_aim_want(&hearing->thought, aim)->span;
    lz_step_extend(step, "%s is the next step of %s's plan for %s",
                   lz_hearing_say(hearing, proposal), inquiry->who, say_aim(hearing, aim));
    tell_motive(hearing, aim, step);
    lz_bindings bindings = lz_action_bindings(next);
    lz_explain_support(inquiry, &action->needs, &bindings,
                       lz_step_add(step, "plan", action->signature.span,
                                   "What is left of the plan is %s",
                                   lz_say_actions(inquiry, &self->steps)));
}

// Asks the planner as the character would, with these for its own beliefs.
static advice replan(lz_hearing *hearing, const lz_aim *aim, lz_store *beliefs)
{
    lz_character copy = *hearing->thought.character; // Asking takes one of its numbers.
    lz_thought thought = hearing->thought;
    thought.character = &copy;
    thought.view.own = beliefs;
    hearing->outbox.words.count = 0;
    lz_aim_ask(&thought, aim);
    lz_words words = {0};
    hearing->inquiry->witnesses->plan(hearing->inquiry, &hearing->outbox.words, &words);
    lz_reader letters = lz_reader_over(words.items, words.count);
    lz_mail mail;
    lz_mail_next(&letters, &mail);
    lz_plan_reply reply;
    LZ_RECEIVE(&mail, &reply);
    advice found = {reply.finding};
    lz_read_terms(&mail.body, &found.steps);
    size_t length = 0;
    const char *text = lz_read_bytes(&mail.body, &length);
    found.why = lz_arena_string(&hearing->inquiry->arena, text, length);
    LZ_FREE(&words);
    return found;
}

// What the character would believe if it knew all that is true and bears on the aim.
static lz_store enlighten(const lz_hearing *hearing, const lz_aim *aim)
{
    const lz_inquiry *inquiry = hearing->inquiry;
    const lz_ids *reach = &hearing->thought.character->role->want_reach.items[aim->want];
    lz_store store = {0};
    for (uint32_t i = 0; i < 2 * reach->count; i++) {
        uint32_t relation = lz_relation(reach->items[i / 2], i % 2 != 0);
        const lz_predicate *predicate = lz_story_predicate(inquiry->story, relation);
        bool has_truth = predicate->visibility < LZ_BELIEF && predicate->known == LZ_NONE;
        for (lz_walk walk = lz_store_walk(has_truth ? inquiry->truth.own : inquiry->beliefs.own,
                                          &(lz_term){relation});
             lz_walk_next(&walk);) {
            lz_store_add(&store, &walk.entry.fact, walk.entry.provenance);
        }
    }
    return store;
}

static void tell_what_truth_allows(lz_hearing *hearing, const lz_aim *aim, lz_step *under)
{
    lz_inquiry *inquiry = hearing->inquiry;
    lz_store truth = enlighten(hearing, aim);
    advice found = replan(hearing, aim, &truth);
    if (found.finding == LZ_FINDING_PLAN && found.steps.count > 0) {
        lz_step *step =
            lz_step_add(under, "plan", (lz_span){0}, "Knowing the truth, %s could plan %s",
                        inquiry->who, lz_say_actions(inquiry, &found.steps));
        for (uint32_t i = 0; i < found.steps.count; i++) {
            const lz_action *action = &inquiry->story->actions.items[found.steps.items[i].head];
            lz_bindings bindings = lz_action_bindings(&found.steps.items[i]);
            lz_explain_misjudged(inquiry, &action->needs, &bindings, step);
            lz_explain_misjudged(inquiry, &action->succeeds_if, &bindings, step);
        }
    }
    LZ_FREE(&found.steps);
    lz_store_free(&truth);
}

static void tell_dropped(lz_hearing *hearing, const lz_aim *aim, lz_step *step)
{
    advice found = replan(hearing, aim, hearing->thought.view.own);
    if (found.finding == LZ_FINDING_PLAN) {
        step->reason = LZ_REASON_FAILED;
        lz_step_extend(step,
                       ", but has set it aside: its plan went wrong, and nothing new has been "
                       "learnt to plan with");
    } else if (found.finding == LZ_FINDING_OUT_OF_BUDGET) {
        step->reason = LZ_REASON_OUT_OF_BUDGET;
        lz_step_extend(step, ", but %s", found.why);
    } else {
        step->reason = LZ_REASON_NO_PLAN;
        lz_step_extend(step, ", but can find no plan: %s", found.why);
        tell_what_truth_allows(hearing, aim, step);
    }
    LZ_FREE(&found.steps);
}

static uint32_t find_in_plan(lz_hearing *hearing, const lz_wants *self, const lz_wish *wish)
{
    for (uint32_t i = 0; i < self->steps.count; i++) {
        lz_term goal = lz_goal_of_action(hearing->thought.story, &self->steps.items[i]);
        if (lz_wish_is_served(hearing->inquiry, wish, &goal)) {
            return i;
        }
    }
    return LZ_NONE;
}

static void tell_plan(lz_hearing *hearing, const lz_wants *self, const lz_wish *wish, lz_step *step)
{
    lz_inquiry *inquiry = hearing->inquiry;
    step->reason = LZ_REASON_NOT_YET;
    if (self->progress.ticket != LZ_NONE) {
        lz_step_extend(step, ", and is still waiting for the planner");
        return;
    }
    lz_step_extend(step, ", and plans %s", lz_say_actions(inquiry, &self->steps));
    if (wish->name != NULL && find_in_plan(hearing, self, wish) == LZ_NONE) {
        step->reason = LZ_REASON_NOT_CHOSEN;
        lz_step_extend(step, ", which does without %s", wish->text);
    }
    if (step->reason == LZ_REASON_NOT_CHOSEN && wish->call.head != LZ_NONE) {
        lz_bindings bindings = lz_thought_self(&hearing->thought);
        memcpy(bindings.values + 1, wish->call.args, (LZ_ARITY_MAX - 1) * sizeof *bindings.values);
        lz_explain_misjudged(inquiry, &inquiry->story->actions.items[wish->call.head].needs,
                             &bindings, step);
    }
}

static void tell_aim(lz_hearing *hearing, lz_wants *self, const lz_aim *aim, const lz_wish *wish,
                     lz_step *under)
{
    const lz_want *want = lz_aim_want(&hearing->thought, aim);
    const lz_aim *current = lz_aims_current(self);
    lz_step *step = lz_step_add(under, "want", want->span, "%s wants %s", hearing->inquiry->who,
                                say_aim(hearing, aim));
    if (aim->dropped) {
        tell_dropped(hearing, aim, step);
    } else if (aim == current) {
        tell_plan(hearing, self, wish, step);
    } else if (current != NULL) {
        uint32_t priority = lz_aim_want(&hearing->thought, current)->priority;
        step->reason = priority >= want->priority ? LZ_REASON_OUTRANKED : LZ_REASON_NOT_YET;
        lz_step_extend(step, ", but pursues one goal at a time, and %s",
                       priority > want->priority    ? "another has a higher priority"
                       : priority == want->priority ? "another came first"
                                                    : "has a step of another to finish");
        tell_motive(hearing, current, step);
    }
}

static void tell_unwanted(lz_hearing *hearing, const lz_want *want, lz_bindings bindings,
                          lz_step *under)
{
    lz_inquiry *inquiry = hearing->inquiry;
    lz_step *step = lz_step_add(under, "want", want->span, "%s has no wish for %s", inquiry->who,
                                lz_say_condition(inquiry, &want->goal, &bindings));
    if (lz_explain_unmet(inquiry, &want->when, &bindings, step)) {
        return;
    }
    lz_match_first(&inquiry->beliefs, &want->when, &bindings);
    lz_step *met = lz_step_root(&inquiry->arena);
    step->reason = LZ_REASON_DONE;
    if (lz_explain_support(inquiry, &want->goal, &bindings, met)) {
        lz_step_extend(step, ", believing it to be so already");
        lz_step_graft(step, met);
    } else {
        lz_step_extend(step, " any more: it was met, and a 'want' fires again only when its "
                             "condition has failed and comes true anew");
    }
}

// Whether the wish is the want's goal or achieves it. If so, binds what the wish says of that.
static bool achieves(const lz_hearing *hearing, const lz_wish *wish, const lz_want *want,
                     lz_bindings *bindings)
{
    if (wish->is_fact) {
        return lz_condition_asks_for(&want->goal, bindings, &wish->fact);
    }
    if (wish->name == NULL || wish->call.head == LZ_NONE) {
        return wish->name == NULL;
    }
    const lz_effects *makes = &hearing->thought.story->actions.items[wish->call.head].makes;
    lz_bindings given = lz_thought_self(&hearing->thought);
    memcpy(given.values + 1, wish->call.args, (LZ_ARITY_MAX - 1) * sizeof *given.values);
    for (uint32_t i = 0; i < makes->count; i++) {
        lz_change change = {lz_pattern_fill(&makes->items[i].pattern, &given),
                            makes->items[i].kind != LZ_EFFECT_REMOVE};
        if (lz_condition_asks_for(&want->goal, bindings, &change)) {
            return true;
        }
    }
    return false;
}

// Whether a plan for the want could have the wish as one of its steps.
static bool could_help(const lz_hearing *hearing, const lz_wish *wish, uint32_t want)
{
    const lz_story *story = hearing->thought.story;
    const lz_role *role = hearing->thought.character->role;
    if (wish->name == NULL || wish->call.head == LZ_NONE) {
        return false;
    }
    const lz_action *action = &story->actions.items[wish->call.head];
    bool helps = false;
    for (uint32_t i = 0; i < action->makes.count; i++) {
        helps |= lz_ids_find(&role->want_reach.items[want],
                             lz_relation_predicate(action->makes.items[i].pattern.head)) != LZ_NONE;
    }
    return helps && lz_kind_within(story, role->kind, action->signature.kinds[0]);
}

// Returns how many steps it added.
static uint32_t tell_want(lz_hearing *hearing, lz_wants *self, uint32_t index, const lz_wish *wish,
                          bool is_direct, lz_step *under)
{
    const lz_want *want =
        &hearing->thought.story->wants.items[hearing->thought.character->role->wants.items[index]];
    uint32_t told = 0;
    for (uint32_t i = 0; i < self->aims.count && told < WANTS_TOLD; i++) {
        const lz_aim *aim = &self->aims.items[i];
        lz_bindings bindings = aim->bindings;
        if (aim->want == index && (!is_direct || achieves(hearing, wish, want, &bindings))) {
            tell_aim(hearing, self, aim, wish, under);
            told++;
        }
    }
    lz_bindings bindings = lz_thought_self(&hearing->thought);
    if (told == 0 && (!is_direct || achieves(hearing, wish, want, &bindings))) {
        tell_unwanted(hearing, want, bindings, under);
        told++;
    }
    return told;
}

static void why_not(lz_hearing *hearing, void *state, const lz_wish *wish, lz_step *under)
{
    lz_wants *self = state;
    const lz_aim *current = lz_aims_current(self);
    if (current != NULL && !lz_wish_is_open(wish) && find_in_plan(hearing, self, wish) != LZ_NONE) {
        tell_aim(hearing, self, current, wish, under);
        return;
    }
    uint32_t count = hearing->thought.character->role->wants.count;
    uint32_t told = 0;
    for (uint32_t i = 0; i < count; i++) {
        told += tell_want(hearing, self, i, wish, true, under);
    }
    bool has_direct = told > 0;
    for (uint32_t i = 0; i < count && !has_direct && told < WANTS_TOLD; i++) {
        told += could_help(hearing, wish, i) ? tell_want(hearing, self, i, wish, false, under) : 0;
    }
}

const lz_testifier lz_want_testifier = {why, why_not};
