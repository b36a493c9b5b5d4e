#include "argument/premises.h"

#include <assert.h>

enum {
    FEW_FACTS = 8 // Scanning this many is quicker than indexing them.
};

static uint64_t argument_key(uint32_t predicate, uint32_t position, uint32_t constant)
{
    return lz_table_pair(predicate * (LZ_DELP_MAX_ARITY + 1) + position, constant);
}

// Only the low half is a hash, so facts that collide at least share their predicate.
static uint64_t whole_key(uint32_t predicate, const uint32_t *arguments, uint32_t arity)
{
    return argument_key(predicate, LZ_DELP_MAX_ARITY, lz_delp_hash_constants(arguments, arity));
}

static void post(delp_premises *premises, delp_shelf *shelf, uint32_t fact)
{
    LZ_PUSH(&premises->postings, (delp_posting){fact, shelf->count > 0 ? shelf->first : LZ_NONE});
    shelf->first = premises->postings.count - 1;
    shelf->count++;
}

static void post_under(delp_premises *premises, uint64_t key, uint32_t fact)
{
    uint32_t shelf = lz_table_get(&premises->shelf_of, key);
    if (shelf == LZ_NONE) {
        shelf = premises->shelves.count;
        LZ_PUSH(&premises->shelves, (delp_shelf){0});
        lz_table_put(&premises->shelf_of, key, shelf);
    }
    post(premises, &premises->shelves.items[shelf], fact);
}

static void index_arguments(delp_premises *premises, uint32_t predicate, uint32_t fact)
{
    const uint32_t *arguments = premises->given.facts[fact].arguments;
    uint32_t arity = premises->given.rules->predicates.items[predicate].arity;
    post_under(premises, whole_key(predicate, arguments, arity), fact);
    for (uint32_t i = 0; arity > 1 && i < arity; i++) {
        post_under(premises, argument_key(predicate, i, arguments[i]), fact);
    }
}

static void index_facts(delp_premises *premises)
{
    const lz_delp_fact *facts = premises->given.facts;
    for (uint32_t i = premises->given.fact_count; i-- > 0;) {
        uint32_t predicate = lz_delp_signed(facts[i].predicate, facts[i].negated);
        assert(predicate < premises->predicates.count);
        delp_shelf *shelf = &premises->predicates.items[predicate].facts;
        if (shelf->count == 0) {
            LZ_PUSH(&premises->with_facts, predicate);
        }
        post(premises, shelf, i);
    }
    for (uint32_t i = premises->given.fact_count; i-- > 0;) {
        uint32_t predicate = lz_delp_signed(facts[i].predicate, facts[i].negated);
        if (premises->predicates.items[predicate].facts.count > FEW_FACTS) {
            index_arguments(premises, predicate, i);
        }
    }
}

static void mark_clashing(delp_premises *premises, uint32_t predicate)
{
    if (!premises->predicates.items[predicate].can_clash) {
        premises->predicates.items[predicate].can_clash = true;
        LZ_PUSH(&premises->clashing, predicate);
    }
}

// Only strict rules for these predicates are ever run forwards, in search of a disagreement.
static void find_clashing(delp_premises *premises)
{
    const lz_delp_rules *rules = premises->given.rules;
    for (uint32_t i = 0; i < rules->strict_heads.count; i++) {
        if (lz_delp_has_clauses(premises, rules->strict_heads.items[i] ^ 1)) {
            mark_clashing(premises, rules->strict_heads.items[i]);
        }
    }
    for (uint32_t next = 0; next < premises->clashing.count; next++) {
        const lz_ids *ids = &rules->predicates.items[premises->clashing.items[next]].rules;
        for (uint32_t i = 0; i < ids->count; i++) {
            const delp_rule *rule = &rules->list.items[ids->items[i]];
            if (rule->defeasible || !lz_delp_is_enabled(premises, ids->items[i])) {
                continue;
            }
            for (uint32_t j = 0; j < rule->body_count; j++) {
                mark_clashing(premises, rule->body[j].predicate);
            }
        }
    }
}

static void forget(delp_premises *premises, lz_ids *predicates)
{
    for (uint32_t i = 0; i < predicates->count; i++) {
        premises->predicates.items[predicates->items[i]] = (delp_holdings){0};
    }
    predicates->count = 0;
}

// Clearing takes time in proportion to capacity, which one huge case must not leave behind.
static void empty_table(lz_table *table)
{
    if (table->capacity > 256 && table->count < table->capacity / 16) {
        lz_table_free(table);
    }
    lz_table_clear(table);
}

void lz_delp_premises_load(delp_premises *premises, const lz_delp_case *given)
{
    forget(premises, &premises->with_facts);
    forget(premises, &premises->clashing);
    premises->postings.count = 0;
    premises->shelves.count = 0;
    premises->universe.count = 0;
    premises->has_universe = false;
    empty_table(&premises->shelf_of);
    empty_table(&premises->in_universe);
    premises->given = *given;
    LZ_RESIZE(&premises->predicates, given->rules->predicates.count);
    index_facts(premises);
    find_clashing(premises);
}

void lz_delp_premises_free(delp_premises *premises)
{
    LZ_FREE(&premises->predicates);
    LZ_FREE(&premises->with_facts);
    LZ_FREE(&premises->clashing);
    LZ_FREE(&premises->postings);
    LZ_FREE(&premises->shelves);
    LZ_FREE(&premises->universe);
    lz_table_free(&premises->shelf_of);
    lz_table_free(&premises->in_universe);
}

static delp_shelf shelf_under(const delp_premises *premises, uint64_t key)
{
    uint32_t shelf = lz_table_get(&premises->shelf_of, key);
    return shelf != LZ_NONE ? premises->shelves.items[shelf] : (delp_shelf){0};
}

uint32_t lz_delp_candidates(const delp_premises *premises, uint32_t predicate, uint32_t known,
                            const uint32_t *arguments)
{
    delp_shelf best = premises->predicates.items[predicate].facts;
    uint32_t arity = premises->given.rules->predicates.items[predicate].arity;
    if (best.count > FEW_FACTS && known == lz_delp_all_arguments(arity)) {
        best = shelf_under(premises, whole_key(predicate, arguments, arity));
    } else {
        for (uint32_t i = 0; i < arity && best.count > FEW_FACTS; i++) {
            if (known >> i & 1) {
                delp_shelf shelf = shelf_under(premises, argument_key(predicate, i, arguments[i]));
                best = shelf.count < best.count ? shelf : best;
            }
        }
    }
    return best.count > 0 ? best.first : LZ_NONE;
}

static void collect_term(delp_premises *premises, lz_delp_term term)
{
    if (!term.is_variable && lz_table_get(&premises->in_universe, term.value) == LZ_NONE) {
        lz_table_put(&premises->in_universe, term.value, premises->universe.count);
        LZ_PUSH(&premises->universe, term.value);
    }
}

static void collect_patterns(delp_premises *premises, const delp_pattern *patterns, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < patterns[i].arity; j++) {
            collect_term(premises, patterns[i].terms[j]);
        }
    }
}

static void collect_rule(delp_premises *premises, const delp_rule *rule)
{
    if (rule->has_self) {
        collect_term(premises, (lz_delp_term){premises->given.self, false});
    }
    collect_patterns(premises, &rule->head, 1);
    collect_patterns(premises, rule->body, rule->body_count);
    collect_patterns(premises, rule->assumptions, rule->assumption_count);
    for (uint32_t i = 0; i < rule->comparison_count; i++) {
        collect_term(premises, rule->comparisons[i].left);
        collect_term(premises, rule->comparisons[i].right);
    }
}

const lz_ids *lz_delp_universe(delp_premises *premises)
{
    if (premises->has_universe) {
        return &premises->universe;
    }
    premises->has_universe = true;
    const lz_delp_rules *rules = premises->given.rules;
    for (uint32_t i = 0; i < premises->given.fact_count; i++) {
        const lz_delp_fact *fact = &premises->given.facts[i];
        uint32_t arity = rules->predicates.items[lz_delp_signed(fact->predicate, false)].arity;
        for (uint32_t j = 0; j < arity; j++) {
            collect_term(premises, (lz_delp_term){fact->arguments[j], false});
        }
    }
    for (uint32_t i = 0; i < rules->list.count; i++) {
        if (lz_delp_is_enabled(premises, i)) {
            collect_rule(premises, &rules->list.items[i]);
        }
    }
    return &premises->universe;
}
