// Rules in the form that the solver runs. Private to this folder.
#pragma once

#include "argument/rules.h"
#include "base/arena.h"
#include "base/table.h"

/// A signed predicate is twice the predicate, plus one if negated, so `^ 1` gives the complement.
static inline uint32_t lz_delp_signed(uint32_t predicate, bool negated)
{
    return predicate * 2 + negated;
}

static inline uint64_t lz_delp_bit(uint32_t position)
{
    return (uint64_t)1 << position;
}

static inline uint64_t lz_delp_variables_of(lz_delp_term term)
{
    return term.is_variable ? lz_delp_bit(term.value) : 0;
}

/// The mask with a bit for each argument.
static inline uint32_t lz_delp_all_arguments(uint32_t arity)
{
    return (uint32_t)(lz_delp_bit(arity) - 1);
}

/// Folds one more word into a hash, whose high bits are the good ones.
static inline uint64_t lz_delp_fold(uint64_t hash, uint64_t word)
{
    return ((hash << 26 | hash >> 38) ^ word) * 0x9e3779b97f4a7c15U;
}

static inline uint32_t lz_delp_hash_constants(const uint32_t *constants, uint32_t count)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        hash = lz_delp_fold(hash, constants[i]);
    }
    return (uint32_t)(hash >> 32);
}

typedef struct delp_pattern {
    uint32_t predicate; // Signed.
    uint32_t arity;
    uint64_t variables; // A bit for each.
    const lz_delp_term *terms;
} delp_pattern;

/// The first position of the variable that stands at `position`.
static inline uint32_t lz_delp_first_use(const delp_pattern *pattern, uint32_t position)
{
    uint32_t first = 0;
    while (!pattern->terms[first].is_variable ||
           pattern->terms[first].value != pattern->terms[position].value) {
        first++;
    }
    return first;
}

typedef enum delp_move_kind {
    DELP_MATCH,     // Finds the derivable instances of body literal `index`.
    DELP_TEST,      // Checks comparison `index`.
    DELP_ASSIGN,    // Binds the free side of equality `index`.
    DELP_ENUMERATE, // Tries every constant for variable `index`.
    DELP_FINISH,
} delp_move_kind;

/// One step of the join that finds a rule's ground instances.
typedef struct delp_move {
    delp_move_kind kind;
    uint32_t index;
    uint64_t bound; // The variables that have values before it.
} delp_move;

typedef struct delp_rule {
    delp_pattern head;
    const delp_pattern *body;
    const delp_pattern *assumptions;
    const lz_delp_comparison *comparisons;
    uint32_t body_count;
    uint32_t assumption_count;
    uint32_t comparison_count;
    uint32_t variable_count;
    uint64_t variables; // Without the wildcards.
    bool has_self;
    const delp_move *join; // For the usual call, which binds the whole head.
    bool defeasible;
    uint32_t label;
    lz_span span;
} delp_rule;

typedef struct delp_use {
    uint32_t rule;
    uint32_t position;
} delp_use;

typedef struct delp_predicate {
    const char *name;
    uint32_t arity;
    bool has_strict_rule;
    lz_ids rules;                   // Those with it as their head.
    lz_ids general_rules;           // Those of them that are in no group.
    LZ_ARRAY(delp_use) strict_uses; // Where it stands in the bodies of strict rules.
} delp_predicate;

typedef struct delp_label {
    const char *name;
    uint32_t rank; // Its place in `ranks`, or LZ_NONE if no preference names it.
} delp_label;

typedef struct delp_rank {
    uint64_t below[LZ_DELP_MAX_RANKED / 64];
} delp_rank;

struct lz_delp_rules {
    LZ_ARRAY(delp_predicate) predicates; // By signed predicate.
    LZ_ARRAY(delp_rule) list;
    LZ_ARRAY(delp_label) labels;
    LZ_ARRAY(delp_rank) ranks;
    LZ_ARRAY(lz_ids) groups;   // Of the rules whose heads are ground and hash alike.
    lz_table group_of;         // By signed predicate and the hash of the constants.
    lz_ids strict_heads;       // Each signed predicate that has a strict rule.
    bool has_unbounded_strict; // Some strict rule has a variable that its body does not bind.
    lz_arena arena;
};

static inline bool lz_delp_outranks(const lz_delp_rules *rules, uint32_t better, uint32_t worse)
{
    return better != LZ_NONE && worse != LZ_NONE &&
           (rules->ranks.items[better].below[worse / 64] & lz_delp_bit(worse % 64)) != 0;
}

/// Orders the rule's body for when `bound` is known. The literal at `matched`, unless that is
/// LZ_NONE, is left out. The last move is DELP_FINISH.
const delp_move *lz_delp_order_join(const delp_rule *rule, uint64_t bound, uint32_t matched,
                                    lz_arena *arena);
