#include "mind/evidence.h"

void lz_evidence_about(lz_evidence *evidence, const lz_story *story, lz_value value)
{
    if (lz_story_in_crowd(story, value) && lz_ids_find(&evidence->crowd, value) == LZ_NONE) {
        LZ_PUSH(&evidence->crowd, value);
    }
}

static void add_matches(lz_evidence *evidence, const lz_story *story, const lz_store *store,
                        const lz_term *wanted, uint32_t crowd_limit)
{
    for (lz_walk walk = lz_store_walk(store, wanted); lz_walk_next(&walk);) {
        uint32_t known = evidence->crowd.count;
        for (int i = 0; i < LZ_ARITY_MAX; i++) {
            lz_evidence_about(evidence, story, walk.entry.fact.args[i]);
        }
        if (evidence->crowd.count == known || evidence->crowd.count <= crowd_limit) {
            LZ_PUSH(&evidence->facts, walk.entry.fact);
        } else {
            evidence->crowd.count = known;
        }
    }
}

static void add_public(lz_evidence *evidence, const lz_thought *thought, uint32_t relation)
{
    const lz_story *story = thought->story;
    const lz_store *store = lz_view_store(&thought->view, relation);
    if (store != &story->fixed) {
        add_matches(evidence, story, store, &(lz_term){relation}, 0);
        return;
    }
    add_matches(evidence, story, &story->fixed_named, &(lz_term){relation}, 0);
    const lz_signature *signature = &lz_story_predicate(story, relation)->signature;
    for (uint32_t member = 0; member < evidence->crowd.count; member++) {
        for (uint32_t position = 0; position < signature->arity; position++) {
            lz_term wanted = {relation};
            wanted.args[position] = evidence->crowd.items[member];
            if (lz_story_is_a(story, wanted.args[position], signature->kinds[position])) {
                add_matches(evidence, story, store, &wanted, 0);
            }
        }
    }
}

void lz_evidence_gather(lz_evidence *evidence, const lz_thought *thought, const lz_ids *predicates,
                        uint32_t crowd_limit)
{
    const lz_story *story = thought->story;
    lz_evidence_about(evidence, story, lz_object_value(thought->character->id));
    for (uint32_t i = 0; i < 2 * predicates->count; i++) {
        uint32_t predicate = predicates->items[i / 2];
        if (story->layouts.items[predicate].home == LZ_HOME_OWN &&
            predicate != LZ_PREDICATE_RULES) {
            add_matches(evidence, story, thought->view.own,
                        &(lz_term){lz_relation(predicate, i % 2 != 0)}, crowd_limit);
        }
    }
    for (uint32_t i = 0; i < 2 * predicates->count; i++) {
        uint32_t predicate = predicates->items[i / 2];
        if (story->layouts.items[predicate].home != LZ_HOME_OWN) {
            add_public(evidence, thought, lz_relation(predicate, i % 2 != 0));
        }
    }
    lz_terms_sort_unique(&evidence->facts);
}

void lz_evidence_free(lz_evidence *evidence)
{
    LZ_FREE(&evidence->facts);
    LZ_FREE(&evidence->crowd);
}
