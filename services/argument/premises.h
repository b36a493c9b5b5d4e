// A loaded case: its facts indexed, and what follows from its shape alone. Nothing here depends on
// a query. Private to this folder.
#pragma once

#include "argument/compiled.h"
#include "argument/solver.h"
#include "base/hash.h"
#include "base/table.h"

typedef struct delp_posting {
    uint32_t fact;
    uint32_t next;
} delp_posting;

/// A linked list of postings.
typedef struct delp_shelf {
    uint32_t first;
    uint32_t count;
} delp_shelf;

typedef struct delp_holdings {
    delp_shelf facts;
    bool can_clash; // Strict rules may lead from it to a literal whose complement is derivable.
} delp_holdings;

typedef struct delp_premises {
    lz_delp_case given;
    LZ_ARRAY(delp_holdings) predicates; // By signed predicate.
    lz_ids with_facts;                  // The signed predicates that have any.
    lz_ids clashing;                    // Those marked `can_clash`.
    LZ_ARRAY(delp_posting) postings;
    LZ_ARRAY(delp_shelf) shelves;
    lz_table shelf_of;
    bool has_universe;
    lz_ids universe;
    lz_table in_universe;
} delp_premises;

void lz_delp_premises_load(delp_premises *premises, const lz_delp_case *given);
void lz_delp_premises_free(delp_premises *premises);

/// The first of a list of postings that holds every fact with the `known` arguments, and perhaps
/// other facts of that signed predicate. LZ_NONE ends the list.
uint32_t lz_delp_candidates(const delp_premises *premises, uint32_t predicate, uint32_t known,
                            const uint32_t *arguments);

/// Every constant of the facts and the enabled rules. It is collected on first use.
const lz_ids *lz_delp_universe(delp_premises *premises);

static inline bool lz_delp_is_enabled(const delp_premises *premises, uint32_t rule)
{
    return premises->given.enabled == NULL || (premises->given.enabled[rule / 32] >> rule % 32 & 1);
}

/// Whether anything at all could derive a literal of this signed predicate.
static inline bool lz_delp_has_clauses(const delp_premises *premises, uint32_t predicate)
{
    return premises->given.rules->predicates.items[predicate].rules.count > 0 ||
           premises->predicates.items[predicate].facts.count > 0;
}
