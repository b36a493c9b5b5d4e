#include "mind/character.h"

#include "mind/decider.h"

lz_proposal lz_thought_aim(lz_thought *thought, lz_decider_kind decider, const lz_term *goal)
{
    const lz_story *story = thought->story;
    uint32_t action = story->goals.items[goal->head].action;
    return (lz_proposal){
        decider, lz_thought_number(thought), LZ_RANK_AIM,
        action != LZ_NONE ? story->actions.items[action].resources : LZ_WHOLE_CHARACTER, *goal};
}

void lz_character_prefetch(const lz_character *character)
{
    lz_store_prefetch(&character->beliefs);
    __builtin_prefetch(character->intentions.items);
    __builtin_prefetch(character->changed.items);
    for (int decider = 0; decider < LZ_DECIDER_KINDS; decider++) {
        // Memory is large, and often switched off.
        if (character->states[decider] != NULL && decider != LZ_DECIDER_MEMORY) {
            lz_prefetch(character->states[decider], lz_deciders[decider]->state_size);
        }
    }
}

void lz_thought_notice(lz_thought *thought, uint32_t predicate)
{
    if (lz_ids_find(&thought->character->changed, predicate) == LZ_NONE) {
        LZ_PUSH(&thought->character->changed, predicate);
    }
}

uint32_t lz_thought_after(const lz_thought *thought, uint32_t ms)
{
    return lz_tick_after(thought->tick, lz_ticks_in(ms, thought->setup->rate));
}

void lz_thought_wake_at(lz_thought *thought, uint32_t tick)
{
    lz_character *character = thought->character;
    uint32_t due = tick > thought->tick ? tick : thought->tick + 1;
    if (due != LZ_NONE && (character->wake_at == 0 || due < character->wake_at)) {
        character->wake_at = due;
    }
}

bool lz_thought_noticed(const lz_thought *thought, const lz_ids *predicates)
{
    const lz_ids *changed = &thought->character->changed;
    for (uint32_t i = 0; i < changed->count; i++) {
        if (lz_ids_find(predicates, changed->items[i]) != LZ_NONE) {
            return true;
        }
    }
    return thought->character->is_new;
}

void lz_thought_tell(lz_thought *thought, lz_decider_kind decider, lz_text *text)
{
    uint32_t id = thought->character->id;
    lz_event_send(thought->outbox, id,
                  &(lz_event){LZ_EVENT_THOUGHT, id, decider, .text = lz_text_string(text)});
    LZ_FREE(text);
}

void lz_thought_report(lz_thought *thought, lz_decider_kind decider, const lz_ids *goals,
                       lz_text *reasons)
{
    uint32_t id = thought->character->id;
    lz_event_send(thought->outbox, id,
                  &(lz_event){LZ_EVENT_DECISION, id, .status = decider,
                              .list = lz_reader_over(goals->items, goals->count),
                              .text = lz_text_string(reasons)});
}
