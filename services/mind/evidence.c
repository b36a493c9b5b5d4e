#include "mind/evidence.h"

void lz_evidence_about(lz_evidence *evidence, const lz_story *story, lz_value value)
{
    if (lz_story_is_anonymous(story, value) && lz_ids_find(&evidence->crowd, value) == LZ_NONE) {
        LZ_PUSH(&evidence->crowd, value);
    }
}

// A district's copies do not count against the limit, as the first district's would not.
static bool is_within(const lz_evidence *evidence, const lz_story *story, uint32_t crowd_limit)
{
    uint32_t members = 0;
    for (uint32_t i = 0; i < evidence->crowd.count; i++) {
        members += lz_story_in_crowd(story, evidence->crowd.items[i]);
    }
    return crowd_limit > 0 && members <= crowd_limit;
}

static void add_matches(lz_evidence *evidence, const lz_story *story, const lz_store *store,
                        const lz_term *wanted, uint32_t crowd_limit)
{
    for (lz_walk walk = lz_store_walk(store, wanted); lz_walk_next(&walk);) {
        uint32_t known = evidence->crowd.count;
        for (int i = 0; i < LZ_ARITY_MAX; i++) {
            lz_evidence_about(evidence, story, walk.entry.fact.args[i]);
        }
        if (evidence->crowd.count == known || is_within(evidence, story, crowd_limit)) {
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

static void list_objects(const lz_evidence *evidence, const lz_story *story, uint32_t kind,
                         lz_ids *values)
{
    lz_term wanted = {lz_relation(story->kinds.items[kind].predicate, false)};
    for (lz_walk walk = lz_store_walk(&story->fixed_named, &wanted); lz_walk_next(&walk);) {
        LZ_PUSH(values, walk.entry.fact.args[0]);
    }
    for (uint32_t i = 0; i < evidence->crowd.count; i++) {
        if (lz_story_is_a(story, evidence->crowd.items[i], kind)) {
            LZ_PUSH(values, evidence->crowd.items[i]);
        }
    }
}

static void add_zeros_of(lz_evidence *evidence, const lz_thought *thought, uint32_t predicate)
{
    enum {
        COMBINATIONS_MAX = 4096
    };
    const lz_signature *signature = &thought->story->predicates.items[predicate].signature;
    lz_ids choices[LZ_ARITY_MAX] = {0};
    uint64_t combinations = 1;
    for (uint32_t i = 0; i < signature->arity && combinations <= COMBINATIONS_MAX; i++) {
        list_objects(evidence, thought->story, signature->kinds[i], &choices[i]);
        combinations *= choices[i].count;
    }
    for (uint32_t number = 0; combinations <= COMBINATIONS_MAX && number < combinations; number++) {
        lz_term fact = {lz_relation(predicate, false)};
        for (uint32_t i = 0, rest = number; i < signature->arity && choices[i].count > 0;
             rest /= choices[i++].count) {
            fact.args[i] = choices[i].items[rest % choices[i].count];
        }
        if (lz_view_value(&thought->view, &fact) == LZ_NOTHING) {
            fact.args[signature->arity] = lz_number_value(0);
            LZ_PUSH(&evidence->facts, fact);
        }
    }
    for (int i = 0; i < LZ_ARITY_MAX; i++) {
        LZ_FREE(&choices[i]);
    }
}

void lz_evidence_add_zeros(lz_evidence *evidence, const lz_thought *thought,
                           const lz_ids *predicates)
{
    uint32_t before = evidence->facts.count;
    for (uint32_t i = 0; i < predicates->count; i++) {
        if (thought->story->predicates.items[predicates->items[i]].is_quantity) {
            add_zeros_of(evidence, thought, predicates->items[i]);
        }
    }
    if (evidence->facts.count > before) {
        lz_terms_sort_unique(&evidence->facts);
    }
}

void lz_evidence_free(lz_evidence *evidence)
{
    LZ_FREE(&evidence->facts);
    LZ_FREE(&evidence->crowd);
}
