#include "mind/routine/deeds.h"

#include "mind/beliefs.h"

#include <string.h>

typedef LZ_ARRAY(lz_entry) memories;

void lz_deeds_note(lz_thought *thought, const lz_term *goal)
{
    const lz_life *life = &thought->story->life;
    for (uint32_t i = 0; i < life->deeds.count; i++) {
        const lz_deed *deed = &life->deeds.items[i];
        if (deed->goal != goal->head || thought->story->goals.items[deed->goal].action != LZ_NONE) {
            continue;
        }
        lz_term fact = {lz_relation(deed->predicate, false),
                        {lz_object_value(thought->character->id)}};
        memcpy(fact.args + 1, goal->args, (LZ_ARITY_MAX - 1) * sizeof *goal->args);
        // Forgetting it first gives a repeated deed the time of the latest.
        lz_beliefs_change(thought, &(lz_change){fact, false}, LZ_ORIGIN_SELF, LZ_NOTHING);
        lz_beliefs_change(thought, &(lz_change){fact, true}, LZ_ORIGIN_SELF, LZ_NOTHING);
    }
}

static bool has_new_deeds(const lz_thought *thought)
{
    const lz_ids *changed = &thought->character->changed;
    for (uint32_t i = 0; i < changed->count; i++) {
        if (lz_life_deed(&thought->story->life, changed->items[i]) != NULL) {
            return true;
        }
    }
    return false;
}

static int newest_first(const void *left_item, const void *right_item)
{
    const lz_entry *left = left_item;
    const lz_entry *right = right_item;
    int order = lz_order(right->provenance.tick, left->provenance.tick);
    return order != 0 ? order : lz_term_compare(&left->fact, &right->fact);
}

static memories recall(const lz_thought *thought)
{
    const lz_life *life = &thought->story->life;
    memories all = {0};
    for (uint32_t i = 0; i < life->deeds.count; i++) {
        lz_term wanted = {lz_relation(life->deeds.items[i].predicate, false)};
        for (lz_walk walk = lz_view_walk(&thought->view, &wanted); lz_walk_next(&walk);) {
            LZ_PUSH(&all, walk.entry);
        }
    }
    LZ_SORT(&all, newest_first);
    return all;
}

void lz_deeds_fade(lz_thought *thought)
{
    uint32_t span = lz_ticks_in(thought->story->life.deeds_ms, thought->setup->rate);
    if (span == 0 && !has_new_deeds(thought)) {
        return;
    }
    memories all = recall(thought);
    uint32_t kept[2] = {0, 0}; // Others', and its own.
    for (uint32_t i = 0; i < all.count; i++) {
        const lz_entry *deed = &all.items[i];
        uint32_t lapses = span > 0 ? lz_tick_after(deed->provenance.tick, span) : LZ_NONE;
        bool is_own = lz_value_object(deed->fact.args[0]) == thought->character->id;
        if (lapses > thought->tick && kept[is_own]++ < LZ_DEEDS_MAX) {
            lz_thought_wake_at(thought, lapses);
        } else {
            lz_beliefs_change(thought, &(lz_change){deed->fact, false}, LZ_ORIGIN_SELF, LZ_NOTHING);
        }
    }
    LZ_FREE(&all);
}
