// The beliefs that tests read. A test waits on its predicate and the arguments that it knew.
#include "tactics/runtime/runtime.h"

static uint64_t belief_key(const lz_abl_character *owner, const lz_term *fact, uint32_t mask)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < LZ_ARITY_MAX; i++) {
        if (mask >> i & 1) {
            hash = lz_hash_mix(hash + fact->args[i]);
        }
    }
    return lz_abl_key(owner, LZ_ABL_KEY_BELIEF, lz_table_pair(fact->head, mask), hash);
}

static lz_home home_of(const lz_troupe *troupe, const lz_term *fact)
{
    return troupe->setup.beliefs.layouts[lz_relation_predicate(fact->head)].home;
}

static lz_view view_of(lz_abl_character *character)
{
    lz_view view = character->troupe->setup.beliefs;
    view.own = &character->beliefs;
    return view;
}

lz_walk lz_abl_walk_beliefs(lz_abl_context *context, const lz_term *wanted, uint32_t mask)
{
    lz_abl_character *character = context->character;
    lz_home home = home_of(character->troupe, wanted);
    if (context->is_watching && home != LZ_HOME_FIXED) {
        const lz_abl_character *owner =
            home == LZ_HOME_OWN ? character : &character->troupe->commons;
        lz_abl_note_read(context, belief_key(owner, wanted, mask));
    }
    lz_view view = view_of(character);
    return lz_view_walk(&view, wanted);
}

lz_abl_value lz_abl_read_belief(lz_abl_context *context, uint32_t predicate,
                                const lz_abl_value *arguments)
{
    const lz_abl_predicate *shape =
        &context->character->troupe->library->predicates.items[predicate];
    lz_term wanted = {lz_relation(predicate, false)};
    bool is_ground = true;
    for (uint32_t i = 0; i < shape->arity; i++) {
        wanted.args[i] = lz_abl_to_argument(arguments[i]);
        is_ground &= wanted.args[i] != LZ_NOTHING;
    }
    lz_walk walk = lz_abl_walk_beliefs(context, &wanted, (1U << shape->arity) - 1);
    bool found = is_ground && lz_walk_next(&walk) &&
                 !lz_view_hides(&context->character->troupe->setup.beliefs, &walk.entry.fact);
    if (!shape->is_quantity) {
        return lz_abl_boolean(found);
    }
    return lz_abl_from_argument(found ? walk.entry.fact.args[shape->arity] : lz_number_value(0));
}

void lz_troupe_believe(lz_troupe *troupe, uint32_t who, const lz_change *change)
{
    uint32_t predicate = lz_relation_predicate(change->fact.head);
    if (!lz_abl_tests_predicate(troupe->library, predicate)) {
        return;
    }
    lz_home home = home_of(troupe, &change->fact);
    lz_abl_character *owner =
        home == LZ_HOME_PUBLIC ? &troupe->commons : lz_abl_find_character(troupe, who);
    if (owner == NULL || home == LZ_HOME_FIXED) {
        return;
    }
    lz_view view = view_of(owner);
    lz_changes done = {0};
    lz_view_change(&view, change, (lz_provenance){0}, &done);
    const lz_ids *masks = &troupe->library->predicates.items[predicate].masks;
    for (uint32_t i = 0; i < done.count; i++) {
        for (uint32_t j = 0; j < masks->count; j++) {
            lz_abl_touch(troupe, belief_key(owner, &done.items[i].fact, masks->items[j]));
        }
    }
    LZ_FREE(&done);
}
