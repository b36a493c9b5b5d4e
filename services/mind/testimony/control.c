// Control's part in an answer: which proposals run, and what holds back the rest.
#include "mind/control.h"

#include "mind/actor.h"
#include "mind/client/client.h"
#include "mind/switch/switch.h"
#include "mind/testimony/hearing.h"
#include "story/psyche.h"
#include "wire/game.h"

static const lz_testifier *const testifiers[LZ_DECIDER_KINDS] = {
    [LZ_DECIDER_ROUTINE] = &lz_routine_testifier, [LZ_DECIDER_HANDLER] = &lz_handler_testifier,
    [LZ_DECIDER_REFLEX] = &lz_reflex_testifier,   [LZ_DECIDER_SUPERTASK] = &lz_supertask_testifier,
    [LZ_DECIDER_WANT] = &lz_want_testifier,       [LZ_DECIDER_DIRECTIVE] = &lz_directive_testifier,
    [LZ_DECIDER_MEMORY] = &lz_memory_testifier,   [LZ_DECIDER_SCRIPT] = &lz_script_testifier,
};

const char *lz_rank_name(lz_rank rank)
{
    static const char *const names[] = {"routine", "aim", "directive", "reflex"};
    return names[rank];
}

static const char *say_rank(lz_rank rank)
{
    static const char *const words[] = {"a routine", "an aim of the character's own", "a directive",
                                        "a reflex"};
    return words[rank];
}

lz_step *lz_hearing_tell_proposal(lz_hearing *hearing, const lz_proposal *proposal, lz_step *under)
{
    const lz_character *character = hearing->thought.character;
    lz_step *step = lz_step_add(under, "intention", character->role->span, "%s", "");
    if (proposal->decider == LZ_NONE) {
        lz_step_extend(step, "%s accepted a place in another's joint goal, as %s",
                       hearing->inquiry->who, say_rank(proposal->rank));
        return step;
    }
    lz_step_set_text(step, "name",
                     hearing->thought.story->goals.items[proposal->goal.head].signature.name);
    lz_step_set_text(step, "decider", lz_decider_name(proposal->decider));
    lz_step_set_text(step, "rank", lz_rank_name(proposal->rank));
    if (testifiers[proposal->decider] != NULL) {
        testifiers[proposal->decider]->why(hearing, character->states[proposal->decider], proposal,
                                           step);
    }
    if (step->text[0] == '\0') {
        lz_step_extend(step, "%s's %s decider proposed %s", hearing->inquiry->who,
                       lz_decider_name(proposal->decider), lz_hearing_say(hearing, proposal));
    }
    return step;
}

void lz_mind_testify(lz_inquiry *inquiry, void *actor, uint32_t intention, uint32_t since,
                     lz_step *under)
{
    lz_hearing hearing;
    lz_hearing_open(&hearing, inquiry, actor);
    const lz_character *character = hearing.thought.character;
    for (uint32_t i = 0; i < character->intentions.count; i++) {
        if (character->intentions.items[i].number != intention) {
            continue;
        }
        lz_step *step =
            lz_hearing_tell_proposal(&hearing, &character->intentions.items[i].proposal, under);
        if (since != LZ_NONE) {
            lz_step_extend(step, " (tick %u)", since);
            lz_step_set_number(step, "tick", since);
        }
    }
    lz_hearing_close(&hearing);
}

static void tell_loss(lz_hearing *hearing, const lz_proposal *own, const lz_proposal *rival,
                      lz_step *under)
{
    bool shares = own->resources != LZ_WHOLE_CHARACTER && rival->resources != LZ_WHOLE_CHARACTER;
    bool is_outranked = rival->rank > own->rank || !shares;
    lz_step *step = lz_step_reason(
        under, is_outranked ? LZ_REASON_OUTRANKED : LZ_REASON_RESOURCE_BUSY, (lz_span){0},
        "%s is held back by %s, ", lz_hearing_say(hearing, own), lz_hearing_say(hearing, rival));
    if (rival->rank > own->rank) {
        lz_step_extend(step, "as %s outranks %s", say_rank(rival->rank), say_rank(own->rank));
    } else {
        lz_step_extend(step, "which has the same rank and comes first");
    }
    if (shares) {
        lz_step_extend(step, ". Both need %s",
                       lz_say_resources(hearing->inquiry, own->resources & rival->resources));
    }
    step->span = lz_hearing_tell_proposal(hearing, rival, step)->span;
}

// Returns false if the proposal is being carried out.
static bool tell_hindrance(lz_hearing *hearing, const lz_proposal *own, lz_step *under)
{
    const lz_character *character = hearing->thought.character;
    const lz_proposal *rival = lz_hearing_rival(hearing, own);
    if (rival != NULL) {
        tell_loss(hearing, own, rival, under);
        return true;
    }
    const lz_intention *running = lz_hearing_intention(hearing, own->key);
    if (running != NULL && !running->stopping) {
        return false;
    }
    for (uint32_t i = 0; i < character->intentions.count; i++) {
        const lz_intention *held = &character->intentions.items[i];
        if (held->stopping && lz_control_must_wait(own, &held->proposal)) {
            lz_step_reason(under, LZ_REASON_RESOURCE_BUSY, (lz_span){0},
                           "%s waits for %s, which has been told to stop and is on its way out",
                           lz_hearing_say(hearing, own), lz_hearing_say(hearing, &held->proposal));
            return true;
        }
    }
    lz_step_reason(under, LZ_REASON_NOT_YET, (lz_span){0}, "%s is about to start",
                   lz_hearing_say(hearing, own));
    return true;
}

// What holds a proposal back comes first, and then why it was made.
static bool tell_held_back(lz_hearing *hearing, const lz_proposal *own, lz_step *under)
{
    lz_step *hindrance = lz_step_root(&hearing->inquiry->arena);
    if (!tell_hindrance(hearing, own, hindrance)) {
        return false;
    }
    lz_step *step = lz_hearing_tell_proposal(hearing, own, under);
    step->first = step->last = NULL;
    lz_step_graft(step, hindrance);
    return true;
}

void lz_mind_testify_losers(lz_inquiry *inquiry, void *actor, lz_step *under)
{
    lz_hearing hearing;
    lz_hearing_open(&hearing, inquiry, actor);
    lz_hearing_weigh(&hearing);
    for (uint32_t i = 0; i < hearing.proposals.count && !lz_thought_is_played(&hearing.thought);
         i++) {
        tell_held_back(&hearing, &hearing.proposals.items[i], under);
    }
    lz_hearing_close(&hearing);
}

static void tell_switch(lz_hearing *hearing, lz_decider_kind decider, lz_step *under)
{
    lz_inquiry *inquiry = hearing->inquiry;
    const lz_psyche *psyche = lz_psyche_of(inquiry->story, hearing->thought.character->role);
    const lz_client_state *client = hearing->thought.character->states[LZ_DECIDER_CLIENT];
    if (client != NULL && client->is_leading && lz_client_replaces(decider)) {
        lz_step_reason(under, LZ_REASON_SWITCHED_OFF, (lz_span){0},
                       "A client is deciding for %s, in place of '%s'", inquiry->who,
                       lz_decider_name(decider));
        return;
    }
    lz_step *step = lz_step_reason(under, LZ_REASON_SWITCHED_OFF, (lz_span){0},
                                   "%s is not deciding by '%s' just now", inquiry->who,
                                   lz_decider_name(decider));
    for (uint32_t i = 0; i < psyche->shifts.count; i++) {
        const lz_shift *shift = &psyche->shifts.items[i];
        lz_bindings self = lz_thought_self(&hearing->thought);
        step->span = shift->span;
        if (lz_explain_support(inquiry, &shift->when, &self, step)) {
            lz_step_extend(step, ", as this line is in force");
            return;
        }
        if ((shift->deciders >> decider & 1) != 0) {
            lz_explain_unmet(inquiry, &shift->when, &self, step);
        }
    }
}

static void ask_deciders(lz_hearing *hearing, const lz_wish *wish, lz_step *under)
{
    const lz_character *character = hearing->thought.character;
    for (lz_decider_kind decider = LZ_DECIDER_KINDS; decider-- > 0;) {
        if (character->states[decider] == NULL || testifiers[decider] == NULL) {
            continue;
        }
        lz_step *own = lz_step_root(&hearing->inquiry->arena);
        testifiers[decider]->why_not(hearing, character->states[decider], wish, own);
        if (own->first != NULL && lz_switch_bars(&hearing->thought, decider)) {
            tell_switch(hearing, decider, under);
        } else {
            lz_step_graft(under, own);
        }
    }
}

void lz_mind_testify_absence(lz_inquiry *inquiry, void *actor, const lz_wish *wish, lz_step *under)
{
    lz_hearing hearing;
    lz_hearing_open(&hearing, inquiry, actor);
    lz_hearing_weigh(&hearing);
    bool is_proposed = false;
    for (uint32_t i = 0; i < hearing.proposals.count && !lz_wish_is_open(wish); i++) {
        const lz_proposal *own = &hearing.proposals.items[i];
        if (own->decider == LZ_NONE || !lz_wish_is_served(inquiry, wish, &own->goal)) {
            continue;
        }
        is_proposed = true;
        if (!tell_held_back(&hearing, own, under)) {
            lz_step *step = lz_hearing_tell_proposal(&hearing, own, under);
            step->first = step->last = NULL;
            inquiry->witnesses->progress(inquiry, lz_hearing_intention(&hearing, own->key)->number,
                                         wish, step);
        }
    }
    if (!is_proposed) {
        ask_deciders(&hearing, wish, under);
    }
    lz_hearing_close(&hearing);
}

bool lz_mind_testify_standing(lz_inquiry *inquiry, void *actor, lz_step *under)
{
    lz_thought thought = lz_mind_thought(actor, inquiry->character);
    uint32_t standing = thought.character->standing;
    lz_span span = thought.character->role->span;
    if ((standing & (LZ_ABSENT | LZ_DORMANT)) != 0) {
        bool is_absent = (standing & LZ_ABSENT) != 0;
        lz_step *step = lz_step_reason(under, LZ_REASON_DORMANT, span,
                                       is_absent ? "%s is not on the stage"
                                                 : "%s is dormant, and neither thinks nor acts",
                                       inquiry->who);
        const lz_past_event *past = lz_inquiry_latest(
            inquiry, LZ_EVENT_CHARACTER, is_absent ? LZ_CAST_REMOVED : LZ_CAST_DORMANT);
        if (past != NULL) {
            lz_step_extend(step, ": the game said so at tick %u", past->tick);
        }
        return true;
    }
    if (lz_thought_is_played(&thought)) {
        lz_step_reason(under, LZ_REASON_PLAYED, span,
                       (standing & LZ_TAKEN) != 0
                           ? "The game has taken over %s's body"
                           : "%s is played, and does only what the player says",
                       inquiry->who);
        return true;
    }
    if ((standing & LZ_BACKGROUND) != 0) {
        lz_step_add(under, "wait", span, "%s is in the background, and so is slow to take in news",
                    inquiry->who);
    }
    return false;
}
