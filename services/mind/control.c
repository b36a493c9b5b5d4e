#include "mind/control.h"

#include "mind/decider.h"
#include "mind/routine/deeds.h"
#include "mind/switch/switch.h"

bool lz_control_clash(uint32_t resources, uint32_t others)
{
    if (resources == LZ_ASIDE || others == LZ_ASIDE) {
        return false;
    }
    return resources == LZ_WHOLE_CHARACTER || others == LZ_WHOLE_CHARACTER ||
           (resources & others) != 0;
}

bool lz_control_is_running(const lz_thought *thought, uint32_t key)
{
    const lz_character *character = thought->character;
    for (uint32_t i = 0; i < character->intentions.count; i++) {
        if (character->intentions.items[i].proposal.key == key) {
            return true;
        }
    }
    return false;
}

// A joint goal has no decider to keep proposing it. It goes first in its rank, as others rely on
// it.
static void add_joint_goals(const lz_character *character, lz_proposals *proposals)
{
    for (uint32_t i = character->intentions.count; i-- > 0;) {
        const lz_intention *intention = &character->intentions.items[i];
        if (intention->proposal.decider == LZ_NONE && !intention->stopping) {
            LZ_INSERT(proposals, 0, intention->proposal);
        }
    }
}

// An insertion sort, as it keeps the deciders' order within a rank.
static void sort_by_rank(lz_proposals *proposals)
{
    for (uint32_t i = 1; i < proposals->count; i++) {
        lz_proposal moving = proposals->items[i];
        uint32_t at = i;
        for (; at > 0 && proposals->items[at - 1].rank < moving.rank; at--) {
            proposals->items[at] = proposals->items[at - 1];
        }
        proposals->items[at] = moving;
    }
}

static void keep_those_that_fit(lz_proposals *proposals)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < proposals->count; i++) {
        bool fits = true;
        for (uint32_t better = 0; better < kept; better++) {
            fits &= !lz_control_clash(proposals->items[i].resources,
                                      proposals->items[better].resources);
        }
        if (fits) {
            proposals->items[kept++] = proposals->items[i];
        }
    }
    proposals->count = kept;
}

static void fill_the_gaps(lz_thought *thought, lz_proposals *winners)
{
    for (lz_decider_kind decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
        void *state = thought->character->states[decider];
        if (state != NULL && lz_deciders[decider]->fill != NULL) {
            lz_switch_fill(thought, decider, winners);
        }
    }
}

static void stop_the_rest(lz_thought *thought, const lz_proposals *winners)
{
    lz_character *character = thought->character;
    for (uint32_t i = 0; i < character->intentions.count; i++) {
        lz_intention *intention = &character->intentions.items[i];
        bool won = false;
        for (uint32_t w = 0; w < winners->count; w++) {
            won |= winners->items[w].key == intention->proposal.key;
        }
        if (!won && !intention->stopping) {
            intention->stopping = 1;
            LZ_SEND(thought->outbox, LZ_MAIL_STOP, character->id, character->id,
                    (lz_stop){intention->number});
        }
    }
}

// Winners fit together, so one waits only for those on their way out. A routine holds more than
// its resources show, such as its place, and only a reflex will not wait for that.
bool lz_control_must_wait(const lz_proposal *proposal, const lz_proposal *leaving)
{
    bool has_routine =
        proposal->decider == LZ_DECIDER_ROUTINE || leaving->decider == LZ_DECIDER_ROUTINE;
    return lz_control_clash(leaving->resources, proposal->resources) ||
           (has_routine && proposal->rank < LZ_RANK_REFLEX);
}

static void start_if_free(lz_thought *thought, const lz_proposal *proposal)
{
    lz_character *character = thought->character;
    for (uint32_t i = 0; i < character->intentions.count; i++) {
        const lz_intention *held = &character->intentions.items[i];
        if (held->proposal.key == proposal->key ||
            (held->stopping && lz_control_must_wait(proposal, &held->proposal))) {
            return;
        }
    }
    uint32_t number = lz_thought_number(thought);
    LZ_PUSH(&character->intentions, (lz_intention){*proposal, number});
    LZ_SEND(thought->outbox, LZ_MAIL_START, character->id, character->id,
            (lz_start){number, proposal->rank, proposal->resources, proposal->goal});
}

void lz_control_run(lz_thought *thought, lz_proposals *proposals)
{
    add_joint_goals(thought->character, proposals);
    if (lz_thought_is_played(thought)) {
        proposals->count = 0;
    } else {
        sort_by_rank(proposals);
        keep_those_that_fit(proposals);
        fill_the_gaps(thought, proposals);
    }
    stop_the_rest(thought, proposals);
    for (uint32_t i = 0; i < proposals->count; i++) {
        start_if_free(thought, &proposals->items[i]);
    }
}

void lz_control_halt(lz_character *character)
{
    for (uint32_t i = 0; i < character->intentions.count; i++) {
        character->intentions.items[i].stopping = 1;
    }
}

void lz_control_ended(lz_thought *thought, const lz_ended *ended)
{
    lz_character *character = thought->character;
    for (uint32_t i = 0; i < character->intentions.count; i++) {
        lz_intention intention = character->intentions.items[i];
        if (intention.number != ended->intention) {
            continue;
        }
        LZ_REMOVE(&character->intentions, i);
        // What control stopped may start again. What tactics gave up by itself has failed.
        uint32_t decider = intention.proposal.decider;
        if (decider != LZ_NONE && ended->status == LZ_SUCCEEDED) {
            lz_deeds_note(thought, &intention.proposal.goal);
        }
        if (decider != LZ_NONE && !intention.stopping && ended->status != LZ_SUCCEEDED) {
            lz_event_send(thought->outbox, character->id,
                          &(lz_event){LZ_EVENT_INTENTION, character->id, decider, LZ_FAILED,
                                      intention.proposal.goal});
        }
        if (decider != LZ_NONE && !(intention.stopping && ended->status == LZ_CANCELLED)) {
            lz_deciders[decider]->ended(thought, character->states[decider], intention.proposal.key,
                                        ended->status == LZ_SUCCEEDED ? LZ_SUCCEEDED : LZ_FAILED);
        }
        return;
    }
}

uint32_t lz_control_offer(lz_thought *thought, const lz_offer *offer)
{
    lz_character *character = thought->character;
    bool busy = lz_thought_is_played(thought);
    for (uint32_t i = 0; i < character->intentions.count; i++) {
        const lz_intention *held = &character->intentions.items[i];
        busy |= !held->stopping && held->proposal.rank >= offer->rank &&
                lz_control_clash(held->proposal.resources, offer->resources);
    }
    if (busy) {
        return LZ_NONE;
    }
    uint32_t number = lz_thought_number(thought);
    LZ_PUSH(&character->intentions,
            (lz_intention){{LZ_NONE, number, offer->rank, offer->resources}, number});
    return number;
}
