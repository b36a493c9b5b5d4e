// The rules of a defeasible logic program. They are built once, by a reader of text or from a
// story, and then shared by any number of solvers, each with facts of its own.
#pragma once

#include "base/source.h"

#include <stdbool.h>

enum {
    LZ_DELP_MAX_ARITY = 32,
    LZ_DELP_MAX_VARIABLES = 64, // In one rule.
    LZ_DELP_MAX_BODY = 256,     // Literals, assumptions and comparisons together.
    LZ_DELP_MAX_RANKED = 1024,  // Labels that take part in a preference.
};

typedef struct lz_delp_rules lz_delp_rules;

/// A constant, which is any 32 bits that the caller likes, or a variable numbered within its rule.
typedef struct lz_delp_term {
    uint32_t value;
    bool is_variable;
} lz_delp_term;

typedef struct lz_delp_literal {
    uint32_t predicate;
    bool negated;
    const lz_delp_term *terms; // As many as the predicate's arity.
} lz_delp_literal;

typedef enum lz_delp_operator {
    LZ_DELP_EQUAL,
    LZ_DELP_UNEQUAL,
    LZ_DELP_LESS,
    LZ_DELP_AT_MOST,
    LZ_DELP_GREATER,
    LZ_DELP_AT_LEAST,
} lz_delp_operator;

typedef struct lz_delp_comparison {
    lz_delp_operator test;
    lz_delp_term left;
    lz_delp_term right;
} lz_delp_comparison;

/// With no body, a strict rule is a fact and a defeasible one is a presumption. A variable that
/// neither the query nor the body binds stands for every constant.
typedef struct lz_delp_rule {
    lz_delp_literal head;
    bool defeasible;
    const lz_delp_literal *body;
    uint32_t body_count;
    const lz_delp_literal *assumptions; // What follows `not`; only a defeasible rule has any.
    uint32_t assumption_count;
    const lz_delp_comparison *comparisons;
    uint32_t comparison_count;
    uint64_t wildcards; // Variables that occur only in assumptions, and there mean "for any".
    bool has_self;      // Whether variable 0 is the `self` of the case.
    uint32_t label;     // From `lz_delp_add_label`, or 0 for none.
    lz_span span;       // May be zeroed. Its source must outlive the rules.
} lz_delp_rule;

typedef enum lz_delp_ranking {
    LZ_DELP_RANKED,
    LZ_DELP_RANK_CYCLE,
    LZ_DELP_RANK_FULL,
} lz_delp_ranking;

/// The caller owns the result. Finish adding to it before a solver loads it.
lz_delp_rules *lz_delp_rules_create(void);

/// Frees the rules and sets `*rules` to NULL. Does nothing if it is NULL already.
void lz_delp_rules_destroy(lz_delp_rules **rules);

/// Copies the name, which only explanations use. Predicates are numbered from 0 as they are added.
uint32_t lz_delp_add_predicate(lz_delp_rules *rules, const char *name, uint32_t arity);

/// Copies the name. Labels are numbered from 1 as they are added, and rules may share one.
uint32_t lz_delp_add_label(lz_delp_rules *rules, const char *name);

/// Copies the rule, which must be within the limits above. Rules are numbered from 0.
uint32_t lz_delp_add_rule(lz_delp_rules *rules, const lz_delp_rule *rule);

/// Ranks one label above another, and so above all that is below it. A failure adds no rank.
lz_delp_ranking lz_delp_prefer(lz_delp_rules *rules, uint32_t better, uint32_t worse);
