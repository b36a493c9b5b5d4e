// Reflexes and handlers answer with the beliefs that set them off.
#include "mind/testimony/hearing.h"

static const lz_reflex *reflex_at(const lz_hearing *hearing, uint32_t index)
{
    const lz_thought *thought = &hearing->thought;
    return &thought->story->reflexes.items[thought->character->role->reflexes.items[index]];
}

// Of several reflexes with the goal, it was one whose condition holds, if any still does.
static void why_reflex(lz_hearing *hearing, void *state, const lz_proposal *proposal, lz_step *step)
{
    (void)state;
    lz_inquiry *inquiry = hearing->inquiry;
    const char *cause = NULL;
    bool holds = false;
    for (uint32_t i = 0; i < hearing->thought.character->role->reflexes.count && !holds; i++) {
        const lz_reflex *reflex = reflex_at(hearing, i);
        lz_bindings bindings = lz_thought_self(&hearing->thought);
        if (lz_pattern_unify(&reflex->goal, &proposal->goal, &bindings)) {
            holds = lz_explain_support(inquiry, &reflex->when, &bindings, step);
            step->span = reflex->span;
            cause = lz_say_condition(inquiry, &reflex->when, &bindings);
        }
    }
    if (cause != NULL) {
        lz_step_extend(step, "%s is a reflex of %s's, set off by %s",
                       lz_hearing_say(hearing, proposal), inquiry->who, cause);
    }
}

static void why_no_reflex(lz_hearing *hearing, void *state, const lz_wish *wish, lz_step *under)
{
    (void)state;
    lz_inquiry *inquiry = hearing->inquiry;
    for (uint32_t i = 0; i < hearing->thought.character->role->reflexes.count; i++) {
        const lz_reflex *reflex = reflex_at(hearing, i);
        if (!lz_hearing_could_serve(hearing, wish, &reflex->goal)) {
            continue;
        }
        lz_bindings bindings = lz_hearing_aim_at(hearing, wish, &reflex->goal);
        lz_term goal = lz_pattern_fill(&reflex->goal, &bindings);
        lz_step *step = lz_step_add(under, "reflex", reflex->span, "The reflex %s ",
                                    lz_say_goal(inquiry, &goal));
        if (lz_explain_unmet(inquiry, &reflex->when, &bindings, step)) {
            lz_step_extend(step, "has nothing to set it off");
        } else {
            step->reason = LZ_REASON_DONE;
            lz_step_extend(step, "has fired already, and fires again only when its condition has "
                                 "failed and comes true anew");
            lz_explain_support(inquiry, &reflex->when, &bindings, step);
        }
    }
}

const lz_testifier lz_reflex_testifier = {why_reflex, why_no_reflex};

// A handler uses up its belief, so only the replay can say where that came from.
static void tell_prompt(lz_inquiry *inquiry, const lz_term *belief, lz_step *under)
{
    for (uint32_t i = inquiry->events.count; i-- > 0;) {
        const lz_past_event *past = &inquiry->events.items[i];
        if (past->event.kind != LZ_EVENT_BELIEF || !past->event.status ||
            !lz_term_fits(&past->event.term, belief)) {
            continue;
        }
        lz_view now = inquiry->beliefs;
        lz_store then = {0};
        lz_store_add(&then, &past->event.term,
                     (lz_provenance){past->event.origin, past->event.from, past->tick});
        inquiry->beliefs.own = &then;
        lz_explain_belief(inquiry, &past->event.term, under);
        inquiry->beliefs = now;
        lz_store_free(&then);
        return;
    }
}

static void why_handler(lz_hearing *hearing, void *state, const lz_proposal *proposal,
                        lz_step *step)
{
    (void)state;
    const lz_life *life = &hearing->thought.story->life;
    for (uint32_t i = 0; i < life->handlers.count && step->first == NULL; i++) {
        const lz_handler *handler = &life->handlers.items[i];
        lz_bindings bindings = lz_thought_self(&hearing->thought);
        if (lz_pattern_unify(&handler->goal, &proposal->goal, &bindings)) {
            lz_term belief = lz_pattern_fill(&handler->belief, &bindings);
            step->span = handler->span;
            step->text = "";
            lz_step_extend(step, "%s is %s's answer to %s", lz_hearing_say(hearing, proposal),
                           hearing->inquiry->who, lz_say_fact(hearing->inquiry, &belief));
            tell_prompt(hearing->inquiry, &belief, step);
        }
    }
}

static void why_no_handler(lz_hearing *hearing, void *state, const lz_wish *wish, lz_step *under)
{
    (void)state;
    const lz_life *life = &hearing->thought.story->life;
    for (uint32_t i = 0; i < life->handlers.count && !lz_wish_is_open(wish); i++) {
        const lz_handler *handler = &life->handlers.items[i];
        if (!lz_hearing_could_serve(hearing, wish, &handler->goal)) {
            continue;
        }
        lz_bindings bindings = lz_hearing_aim_at(hearing, wish, &handler->goal);
        lz_term goal = lz_pattern_fill(&handler->goal, &bindings);
        lz_explain_lack(hearing->inquiry, &(lz_test){LZ_TEST_PRESENT, handler->belief}, &bindings,
                        lz_step_add(under, "handler", handler->span,
                                    "The handler %s has nothing new to answer",
                                    lz_say_goal(hearing->inquiry, &goal)));
    }
}

const lz_testifier lz_handler_testifier = {why_handler, why_no_handler};
