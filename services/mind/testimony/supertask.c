// A supertask answers with the arguments about its assumptions.
#include "mind/supertask/pursuit.h"
#include "mind/supertask/selection.h"
#include "mind/testimony/hearing.h"

#include <string.h>

static const char *say_supertask(lz_hearing *hearing)
{
    return lz_thought_supertask(&hearing->thought)->signature.name;
}

static const char *say_behavior(lz_hearing *hearing, const lz_behavior *behavior)
{
    lz_term goal = lz_pursuit_fill(&hearing->thought, &behavior->goal);
    return lz_say_goal(hearing->inquiry, &goal);
}

// Argues the claim with the rules and beliefs that the assumption can reach.
static void argue(lz_hearing *hearing, uint32_t assumption, const lz_term *claim,
                  lz_telling telling, lz_step *step)
{
    lz_words *words = &hearing->outbox.words;
    words->count = 0;
    lz_pursuit_ask(&hearing->thought, assumption);
    memcpy(words->items + LZ_MAIL_HEADER_WORDS, &(lz_argue){assumption, *claim}, sizeof(lz_argue));
    lz_reader letters = lz_reader_over(words->items, words->count);
    lz_mail question;
    lz_mail_next(&letters, &question);
    hearing->inquiry->witnesses->argue(hearing->inquiry, question, telling, step);
}

lz_step *lz_hearing_argue(lz_hearing *hearing, uint32_t assumption, lz_telling telling,
                          lz_step *under)
{
    const lz_supertask *supertask = lz_thought_supertask(&hearing->thought);
    lz_term claim = lz_pursuit_fill(&hearing->thought, &supertask->assumptions.items[assumption]);
    lz_step *step = lz_step_add(under, "assumption", (lz_span){0}, "It assumes %s",
                                lz_say_fact(hearing->inquiry, &claim));
    argue(hearing, assumption, &claim, telling, step);
    return step;
}

static void argue_each(lz_hearing *hearing, uint32_t assumptions, lz_telling telling,
                       lz_step *under)
{
    for (; assumptions != 0; assumptions &= assumptions - 1) {
        lz_hearing_argue(hearing, (uint32_t)__builtin_ctz(assumptions), telling, under);
    }
}

static void why(lz_hearing *hearing, void *state, const lz_proposal *proposal, lz_step *step)
{
    const lz_pursuit *self = state;
    const lz_supertask *supertask = lz_thought_supertask(&hearing->thought);
    for (uint32_t i = 0; i < self->choices.count; i++) {
        uint32_t chosen = self->choices.items[i].behavior;
        if (self->choices.items[i].key != proposal->key || chosen >= supertask->behaviors.count) {
            continue;
        }
        const lz_behavior *behavior = &supertask->behaviors.items[chosen];
        step->span = behavior->span;
        lz_step_extend(step, "%s's supertask %s chose %s%s", hearing->inquiry->who,
                       say_supertask(hearing), lz_hearing_say(hearing, proposal),
                       (behavior->assumptions & ~self->yes) != 0
                           ? ", as it is not ruled out and no behaviour is warranted"
                           : "");
        argue_each(hearing, behavior->assumptions, LZ_TELL_WHY, step);
    }
}

static void tell_incompatible(lz_hearing *hearing, const lz_pursuit *self, uint32_t index,
                              uint32_t chosen, lz_step *under)
{
    const lz_supertask *supertask = lz_thought_supertask(&hearing->thought);
    const lz_behavior *own = &supertask->behaviors.items[index];
    uint32_t rivals = own->incompatible & chosen;
    lz_step *step = lz_step_reason(under, LZ_REASON_INCOMPATIBLE, own->span,
                                   "The supertask %s left out %s, which is incompatible with ",
                                   say_supertask(hearing), say_behavior(hearing, own));
    for (uint32_t left = rivals; left != 0; left &= left - 1) {
        lz_step_extend(step, "%s%s", left != rivals ? " and " : "",
                       say_behavior(hearing, &supertask->behaviors.items[__builtin_ctz(left)]));
    }
    lz_step_extend(step, ". It takes the largest set that fits together, and then goes by persona");
    for (uint32_t i = 0; i < self->choices.count; i++) {
        const lz_choice *choice = &self->choices.items[i];
        const lz_behavior *rival = &supertask->behaviors.items[choice->behavior];
        if ((rivals >> choice->behavior & 1) != 0) {
            lz_hearing_tell_proposal(
                hearing,
                &(lz_proposal){LZ_DECIDER_SUPERTASK, choice->key, LZ_RANK_AIM, rival->resources,
                               lz_pursuit_fill(&hearing->thought, &rival->goal)},
                step);
        }
    }
}

static void tell_behavior(lz_hearing *hearing, const lz_pursuit *self, uint32_t index,
                          lz_step *under)
{
    const lz_supertask *supertask = lz_thought_supertask(&hearing->thought);
    const lz_behavior *own = &supertask->behaviors.items[index];
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < self->choices.count; i++) {
        chosen |= 1U << self->choices.items[i].behavior;
        if (self->choices.items[i].behavior == index && self->choices.items[i].finished) {
            lz_step_reason(under, LZ_REASON_DONE, own->span,
                           "The supertask %s chose %s, and it has ended. It runs again only after "
                           "it has been ruled out",
                           say_supertask(hearing), say_behavior(hearing, own));
        }
    }
    if ((chosen >> index & 1) != 0) {
        return;
    }
    uint32_t order[LZ_BEHAVIORS_MAX];
    lz_persona_order(supertask, &(lz_ids){0}, order); // The order has no say in the candidates.
    uint32_t candidates = lz_select(supertask, order, self->yes, self->no).candidates;
    if ((candidates >> index & 1) != 0 && (own->incompatible & chosen) != 0) {
        tell_incompatible(hearing, self, index, chosen, under);
        return;
    }
    uint32_t refuted = own->assumptions & self->no;
    argue_each(hearing, refuted != 0 ? refuted : own->assumptions & ~self->yes, LZ_TELL_WHY_NOT,
               lz_step_add(under, "supertask", own->span, "The supertask %s has not chosen %s",
                           say_supertask(hearing), say_behavior(hearing, own)));
}

// For a fact that rules conclude.
static void tell_conclusion(lz_hearing *hearing, const lz_term *claim, lz_step *under)
{
    const lz_role *role = hearing->thought.character->role;
    const lz_predicate *predicate = lz_story_predicate(hearing->thought.story, claim->head);
    bool is_ground = true;
    for (uint32_t i = 0; i < predicate->signature.arity; i++) {
        is_ground &= claim->args[i] != LZ_NOTHING;
    }
    for (uint32_t i = 0; is_ground && i < role->assumption_reach.count; i++) {
        if (lz_ids_find(&role->assumption_reach.items[i].predicates,
                        lz_relation_predicate(claim->head)) != LZ_NONE) {
            lz_step *step =
                lz_step_add(under, "assumption", predicate->signature.span, "%s weighs %s",
                            hearing->inquiry->who, lz_say_fact(hearing->inquiry, claim));
            argue(hearing, i, claim, LZ_TELL_WHY_NOT, step);
            step->reason = lz_step_reasons(step) == 0 ? LZ_REASON_DONE : step->reason;
            return;
        }
    }
}

static void why_not(lz_hearing *hearing, void *state, const lz_wish *wish, lz_step *under)
{
    const lz_supertask *supertask = lz_thought_supertask(&hearing->thought);
    if (wish->is_fact &&
        lz_story_predicate(hearing->thought.story, wish->fact.fact.head)->visibility ==
            LZ_CONCLUDED) {
        tell_conclusion(hearing, &wish->fact.fact, under);
    }
    for (uint32_t i = 0; i < supertask->behaviors.count; i++) {
        lz_term goal = lz_pursuit_fill(&hearing->thought, &supertask->behaviors.items[i].goal);
        if (lz_wish_is_served(hearing->inquiry, wish, &goal)) {
            tell_behavior(hearing, state, i, under);
        }
    }
}

const lz_testifier lz_supertask_testifier = {why, why_not};
