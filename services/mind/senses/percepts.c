// Percepts become beliefs. What was last perceived of a named thing is remembered; a stranger from
// a crowd is forgotten as it leaves, which is what bounds these beliefs.
#include "mind/beliefs.h"
#include "mind/senses/senses.h"

bool lz_percepts_cover(const lz_thought *thought, const lz_term *fact)
{
    const lz_ids *senses = &lz_thought_build(thought)->senses;
    if (lz_story_predicate(thought->story, fact->head)->visibility != LZ_VISIBLE) {
        return false;
    }
    for (uint32_t i = 0; i < senses->count; i++) {
        const lz_sense *sense = &thought->story->terrain.senses.items[senses->items[i]];
        lz_term strength = {lz_relation(sense->predicate, false), {fact->args[0]}};
        if (lz_sense_conveys(sense, fact->head) &&
            lz_view_value(&thought->view, &strength) != LZ_NOTHING) {
            return true;
        }
    }
    return false;
}

static void list_visible(const lz_story *story, lz_ids *relations)
{
    for (uint32_t relation = 0; relation < lz_relation(story->predicates.count, false);
         relation++) {
        if (lz_story_predicate(story, relation)->visibility == LZ_VISIBLE) {
            LZ_PUSH(relations, relation);
        }
    }
}

// Replaces `scratch->stale` with the beliefs about the subject that the sense could have given.
static void recall(const lz_thought *thought, lz_senses_scratch *scratch, const lz_sense *sense,
                   lz_value subject)
{
    lz_terms *beliefs = &scratch->stale;
    beliefs->count = 0;
    if (scratch->visible.count == 0) {
        list_visible(thought->story, &scratch->visible);
    }
    for (uint32_t i = 0; i < scratch->visible.count; i++) {
        uint32_t relation = scratch->visible.items[i];
        if (!lz_sense_conveys(sense, relation)) {
            continue;
        }
        for (lz_walk walk = lz_view_walk(&thought->view, &(lz_term){relation, {subject}});
             lz_walk_next(&walk);) {
            LZ_PUSH(beliefs, walk.entry.fact);
        }
    }
}

static bool is_among(const lz_terms *facts, const lz_term *fact)
{
    for (uint32_t i = 0; i < facts->count; i++) {
        if (lz_term_equal(&facts->items[i], fact)) {
            return true;
        }
    }
    return false;
}

static void replace(lz_thought *thought, lz_senses_scratch *scratch, const lz_sense *sense,
                    lz_value subject)
{
    for (uint32_t i = 0; i < scratch->seen.count; i++) {
        lz_beliefs_change(thought, &(lz_change){scratch->seen.items[i], true}, LZ_ORIGIN_SEEN,
                          LZ_NOTHING);
    }
    recall(thought, scratch, sense, subject);
    for (uint32_t i = 0; i < scratch->stale.count; i++) {
        const lz_term *belief = &scratch->stale.items[i];
        if (!lz_relation_negated(belief->head) && !is_among(&scratch->seen, belief)) {
            lz_beliefs_change(thought, &(lz_change){*belief, false}, LZ_ORIGIN_SEEN, LZ_NOTHING);
        }
    }
}

static bool was_seen(const lz_thought *thought, const lz_term *belief)
{
    lz_walk walk = lz_view_walk(&thought->view, belief);
    return lz_walk_next(&walk) && walk.entry.provenance.origin == LZ_ORIGIN_SEEN;
}

static void lose_sight(lz_thought *thought, lz_senses_scratch *scratch, const lz_sense *sense,
                       lz_value subject)
{
    recall(thought, scratch, sense, subject);
    for (uint32_t i = 0; i < scratch->stale.count; i++) {
        const lz_term *belief = &scratch->stale.items[i];
        if (!lz_story_in_crowd(thought->story, subject)) {
            lz_thought_redate(thought, belief,
                              (lz_provenance){LZ_ORIGIN_SEEN, LZ_NOTHING, thought->tick});
        } else if (was_seen(thought, belief) && !lz_percepts_cover(thought, belief)) {
            lz_beliefs_change(thought, &(lz_change){*belief, false}, LZ_ORIGIN_SEEN, LZ_NOTHING);
        }
    }
}

void lz_percepts_take(lz_thought *thought, lz_senses_scratch *scratch, lz_mail *mail)
{
    lz_percept percept;
    LZ_RECEIVE(mail, &percept);
    const lz_sense *sense = &thought->story->terrain.senses.items[percept.sense];
    bool left = percept.happening == LZ_PERCEPT_LEFT;
    lz_term strength = {lz_relation(sense->predicate, false),
                        {percept.subject, left ? LZ_NOTHING : lz_number_value(percept.strength)}};
    lz_beliefs_change(thought, &(lz_change){strength, !left}, LZ_ORIGIN_SEEN, LZ_NOTHING);
    if (percept.described) {
        lz_read_terms(&mail->body, &scratch->seen);
        replace(thought, scratch, sense, percept.subject);
    }
    if (left) {
        lose_sight(thought, scratch, sense, percept.subject);
    }
}
