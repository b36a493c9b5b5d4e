#include "mind/testimony/hearing.h"

#include "mind/actor.h"
#include "mind/control.h"
#include "mind/decider.h"
#include "mind/switch/switch.h"

#include <string.h>

lz_view lz_mind_beliefs(void *actor, uint32_t character)
{
    return lz_mind_thought(actor, character).view;
}

void lz_hearing_open(lz_hearing *hearing, lz_inquiry *inquiry, void *actor)
{
    *hearing = (lz_hearing){inquiry, lz_mind_thought(actor, inquiry->character)};
    hearing->thought.tick = inquiry->tick;
    hearing->thought.outbox = &hearing->outbox;
    hearing->thought.scratch = &hearing->scratch;
}

void lz_hearing_close(lz_hearing *hearing)
{
    LZ_FREE(&hearing->outbox.words);
    LZ_FREE(&hearing->scratch);
    LZ_FREE(&hearing->proposals);
    LZ_FREE(&hearing->winners);
}

static void copy_character(lz_character *copy, const lz_character *from)
{
    *copy = *from;
    memset(&copy->beliefs, 0, sizeof copy->beliefs);
    memset(&copy->intentions, 0, sizeof copy->intentions);
    memset(&copy->changed, 0, sizeof copy->changed);
    lz_words words = {0};
    lz_store_snapshot(&from->beliefs, &words);
    LZ_PUT_RECORDS(&words, &from->intentions);
    for (int decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
        if (from->states[decider] != NULL) {
            lz_deciders[decider]->snapshot(from->states[decider], &words);
        }
    }
    lz_reader reader = lz_reader_over(words.items, words.count);
    lz_store_restore(&copy->beliefs, &reader);
    LZ_READ_RECORDS(&reader, &copy->intentions);
    for (int decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
        if (from->states[decider] != NULL) {
            copy->states[decider] = lz_alloc(1, lz_deciders[decider]->state_size);
            lz_deciders[decider]->restore(copy->states[decider], &reader);
        }
    }
    LZ_FREE(&words);
}

static void free_copy(lz_character *copy)
{
    for (int decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
        if (copy->states[decider] != NULL) {
            lz_deciders[decider]->release(copy->states[decider]);
            free(copy->states[decider]);
        }
    }
    lz_store_free(&copy->beliefs);
    LZ_FREE(&copy->intentions);
    LZ_FREE(&copy->changed);
}

static bool has_key(const lz_proposals *proposals, uint32_t key)
{
    for (uint32_t i = 0; i < proposals->count; i++) {
        if (proposals->items[i].key == key) {
            return true;
        }
    }
    return false;
}

static void insert_by_rank(lz_proposals *ranked, const lz_proposals *more)
{
    for (uint32_t i = 0; i < more->count; i++) {
        uint32_t at = 0;
        while (at < ranked->count && ranked->items[at].rank >= more->items[i].rank) {
            at++;
        }
        if (!has_key(ranked, more->items[i].key)) {
            LZ_INSERT(ranked, at, more->items[i]);
        }
    }
}

// Nothing has changed since the character last thought, so its deciders say the same again.
// Emotions and switches are left as they are, since they would move on to the next thought.
void lz_hearing_weigh(lz_hearing *hearing)
{
    lz_character copy;
    copy_character(&copy, hearing->thought.character);
    lz_thought thought = hearing->thought;
    thought.character = &copy;
    thought.view.own = &copy.beliefs;
    lz_proposals made = {0};
    for (lz_decider_kind decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
        if (copy.states[decider] != NULL && decider != LZ_DECIDER_EMOTION &&
            decider != LZ_DECIDER_SWITCH) {
            lz_switch_think(&thought, decider, &made);
        }
    }
    for (uint32_t i = 0; i < made.count; i++) {
        LZ_PUSH(&hearing->winners, made.items[i]);
    }
    lz_control_run(&thought, &hearing->winners);
    insert_by_rank(&hearing->proposals, &hearing->winners);
    insert_by_rank(&hearing->proposals, &made);
    LZ_FREE(&made);
    free_copy(&copy);
}

const lz_intention *lz_hearing_intention(const lz_hearing *hearing, uint32_t key)
{
    const lz_character *character = hearing->thought.character;
    for (uint32_t i = 0; i < character->intentions.count; i++) {
        if (character->intentions.items[i].proposal.key == key) {
            return &character->intentions.items[i];
        }
    }
    return NULL;
}

const lz_proposal *lz_hearing_rival(const lz_hearing *hearing, const lz_proposal *proposal)
{
    const lz_proposals *winners = &hearing->winners;
    for (uint32_t i = 0; i < winners->count && !has_key(winners, proposal->key); i++) {
        if (lz_control_clash(winners->items[i].resources, proposal->resources)) {
            return &winners->items[i];
        }
    }
    return NULL;
}

const char *lz_hearing_say(lz_hearing *hearing, const lz_proposal *proposal)
{
    return proposal->decider != LZ_NONE ? lz_say_goal(hearing->inquiry, &proposal->goal)
                                        : "a joint goal";
}

lz_bindings lz_hearing_aim_at(const lz_hearing *hearing, const lz_wish *wish,
                              const lz_pattern *goal)
{
    lz_bindings bindings = lz_thought_self(&hearing->thought);
    const char *name = hearing->thought.story->goals.items[goal->head].signature.name;
    for (uint32_t i = 0; wish->name != NULL && strcmp(name, wish->name) == 0 && i < goal->count;
         i++) {
        if (goal->args[i].kind == LZ_OPERAND_VARIABLE && goal->args[i].value != LZ_SELF) {
            bindings.values[goal->args[i].value] = wish->call.args[i];
        }
    }
    return bindings;
}

bool lz_hearing_could_serve(lz_hearing *hearing, const lz_wish *wish, const lz_pattern *goal)
{
    lz_bindings self = lz_thought_self(&hearing->thought);
    lz_term open = lz_pattern_fill(goal, &self);
    return lz_wish_is_served(hearing->inquiry, wish, &open);
}
