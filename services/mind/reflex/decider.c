// Reflexes: a condition becomes true and the character reacts in that tick, with no argument.
#include "mind/decider.h"

#include "mind/reflex/reflexes.h"
#include "story/writing.h"

static bool serves(const lz_story *story, const lz_role *role, lz_ids *watched)
{
    for (uint32_t i = 0; i < role->reflexes.count; i++) {
        const lz_ids *watches = &story->reflexes.items[role->reflexes.items[i]].watches;
        lz_words_append(watched, watches->items, watches->count);
    }
    return role->reflexes.count > 0;
}

static void react(lz_thought *thought, lz_reflexes *self, const lz_reflex *reflex,
                  const lz_bindings *bindings)
{
    lz_term goal = lz_pattern_fill(&reflex->goal, bindings);
    for (uint32_t i = 0; i < self->reactions.count; i++) {
        if (lz_term_equal(&self->reactions.items[i].goal, &goal)) {
            return;
        }
    }
    uint32_t key = lz_thought_number(thought);
    LZ_PUSH(&self->reactions,
            (lz_proposal){LZ_DECIDER_REFLEX, key, LZ_RANK_REFLEX, reflex->resources, goal});
    lz_text reason = {0};
    lz_write_condition(&reason, thought->story, &reflex->when, bindings);
    lz_text_add(&reason, " (");
    lz_write_place(&reason, reflex->span);
    lz_text_add(&reason, ")");
    lz_thought_report(thought, LZ_DECIDER_REFLEX, &(lz_ids){&goal.head, 1}, &reason);
    LZ_FREE(&reason);
}

static void think(lz_thought *thought, void *state, lz_proposals *proposals)
{
    lz_reflexes *self = state;
    const lz_ids *own = &thought->character->role->reflexes;
    lz_matches fresh = {0};
    for (uint32_t i = 0; i < own->count; i++) {
        const lz_reflex *reflex = &thought->story->reflexes.items[own->items[i]];
        if (!lz_thought_noticed(thought, &reflex->watches)) {
            continue;
        }
        lz_triggers_check(&self->triggers, thought, i, &reflex->when, &fresh);
        for (uint32_t match = 0; match < fresh.count && !lz_thought_is_played(thought); match++) {
            react(thought, self, reflex, &fresh.items[match]);
        }
    }
    LZ_FREE(&fresh);
    for (uint32_t i = 0; i < self->reactions.count; i++) {
        LZ_PUSH(proposals, self->reactions.items[i]);
    }
}

static void ended(lz_thought *thought, void *state, uint32_t key, lz_status status)
{
    (void)thought;
    (void)status;
    lz_reflexes *self = state;
    for (uint32_t i = self->reactions.count; i-- > 0;) {
        if (self->reactions.items[i].key == key) {
            LZ_REMOVE(&self->reactions, i);
        }
    }
}

static void snapshot(const void *state, lz_words *words)
{
    const lz_reflexes *self = state;
    LZ_PUT_RECORDS(words, &self->triggers);
    LZ_PUT_RECORDS(words, &self->reactions);
}

static void restore(void *state, lz_reader *reader)
{
    lz_reflexes *self = state;
    LZ_READ_RECORDS(reader, &self->triggers);
    LZ_READ_RECORDS(reader, &self->reactions);
}

static void release(void *state)
{
    lz_reflexes *self = state;
    LZ_FREE(&self->triggers);
    LZ_FREE(&self->reactions);
}

const lz_decider lz_reflex_decider = {sizeof(lz_reflexes),  serves,
                                      .think = think,       .ended = ended,
                                      .snapshot = snapshot, .restore = restore,
                                      .release = release};
