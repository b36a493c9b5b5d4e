#include "mind/senses/senses.h"

#include "mind/beliefs.h"

bool lz_senses_receive(lz_thought *thought, lz_senses_scratch *scratch, lz_mail *mail)
{
    switch (mail->kind) {
    case LZ_MAIL_PERCEPT:
        lz_percepts_take(thought, scratch, mail);
        return true;
    case LZ_MAIL_WHICH_WAY:
        if (thought->story->external) {
            lz_itinerary_answer(thought, mail);
        } else {
            lz_wayfinding_answer(thought, scratch, mail);
        }
        return true;
    case LZ_MAIL_SHARE:
        lz_news_give(thought, mail);
        return true;
    case LZ_MAIL_NEWS:
        lz_news_take(thought, mail);
        return true;
    default:
        return false;
    }
}

// The first of the role's lapses that a belief comes under, or NULL.
static const lz_lapse *lapse_of(const lz_thought *thought, const lz_entry *belief)
{
    const lz_build *build = lz_thought_build(thought);
    bool is_own = belief->fact.args[0] == lz_object_value(thought->character->id) &&
                  lz_story_predicate(thought->story, belief->fact.head)->visibility != LZ_BELIEF;
    if (belief->provenance.origin == LZ_ORIGIN_STORY ||
        belief->provenance.origin == LZ_ORIGIN_ASSUMED || is_own ||
        lz_percepts_cover(thought, &belief->fact)) {
        return NULL;
    }
    for (uint32_t i = 0; i < build->lapses.count; i++) {
        lz_bindings bindings = lz_thought_self(thought);
        if (lz_pattern_unify(&build->lapses.items[i].belief, &belief->fact, &bindings)) {
            return &build->lapses.items[i];
        }
    }
    return NULL;
}

static void let_lapse(lz_thought *thought, const lz_lapse *lapse)
{
    uint32_t ticks = lz_ticks_in(lapse->ms, thought->setup->rate);
    lz_terms lapsed = {0};
    for (lz_walk walk = lz_view_walk(&thought->view, &(lz_term){lapse->belief.head});
         lz_walk_next(&walk);) {
        if (lapse_of(thought, &walk.entry) != lapse) {
            continue;
        }
        uint32_t due = lz_tick_after(walk.entry.provenance.tick, ticks);
        if (due <= thought->tick) {
            LZ_PUSH(&lapsed, walk.entry.fact);
        } else {
            lz_thought_wake_at(thought, due);
        }
    }
    for (uint32_t i = 0; i < lapsed.count; i++) {
        lz_change change = {lapsed.items[i], lapse->reverses};
        change.fact.head =
            lapse->reverses ? lz_relation_opposite(change.fact.head) : change.fact.head;
        lz_beliefs_change(thought, &change, LZ_ORIGIN_ASSUMED, LZ_NOTHING);
    }
    LZ_FREE(&lapsed);
}

void lz_senses_think(lz_thought *thought)
{
    const lz_terrain *terrain = &thought->story->terrain;
    const lz_build *build = lz_thought_build(thought);
    const lz_character *character = thought->character;
    for (uint32_t i = 0; i < build->lapses.count; i++) {
        let_lapse(thought, &build->lapses.items[i]);
    }
    if (terrain->open != 0 && !character->is_new &&
        lz_ids_find(&character->changed, terrain->open) != LZ_NONE) {
        lz_mail_begin(thought->outbox, LZ_MAIL_RETHINK, LZ_NONE, character->id);
        lz_mail_end(thought->outbox);
    }
}

void lz_senses_scratch_free(lz_senses_scratch *scratch)
{
    lz_router_free(&scratch->router);
    LZ_FREE(&scratch->visible);
    LZ_FREE(&scratch->goals);
    LZ_FREE(&scratch->seen);
    LZ_FREE(&scratch->stale);
}
