// Answers queries in defeasible logic programming (García and Simari, 2004). It grounds only what
// a query reaches. An answer, and the steps it takes, depend on the case and the query alone.
#pragma once

#include "argument/rules.h"
#include "base/text.h"

enum {
    LZ_DELP_DEFAULT_BUDGET = 50000000
};

/// Working memory that is reused from case to case. Use from one thread at a time.
typedef struct lz_delp_solver lz_delp_solver;

typedef enum lz_delp_answer {
    LZ_DELP_UNDECIDED,
    LZ_DELP_YES,
    LZ_DELP_NO,
    LZ_DELP_UNKNOWN,       // The rules have no such predicate.
    LZ_DELP_OVER_BUDGET,   // The search was cut short, so the answer could be any of the above.
    LZ_DELP_CONTRADICTORY, // The facts and strict rules derive both a literal and its complement.
} lz_delp_answer;

typedef struct lz_delp_fact {
    uint32_t predicate;
    bool negated;
    const uint32_t *arguments; // As many as the predicate's arity.
    lz_span span;              // May be zeroed.
} lz_delp_fact;

/// What the caller's constants mean. Two constants are equal only if their bits are.
typedef struct lz_delp_constants {
    const void *context;
    /// Sets `*sign` to -1, 0 or 1 and returns true if both are numbers.
    bool (*order)(const void *context, uint32_t left, uint32_t right, int *sign);
    void (*write)(const void *context, uint32_t constant, lz_text *out);
    /// Optional, in place of `write`. Arguments that have no bit in `known` are wildcards.
    void (*write_literal)(const void *context, uint32_t predicate, bool negated, uint32_t known,
                          const uint32_t *constants, lz_text *out);
} lz_delp_constants;

typedef struct lz_delp_case {
    const lz_delp_rules *rules;
    const uint32_t *enabled; // Rule N counts if bit N % 32 of word N / 32 is set. NULL for all.
    const lz_delp_fact *facts;
    uint32_t fact_count;
    lz_delp_constants constants;
    uint64_t budget; // Steps for each query, and as many again to look for a contradiction.
    uint32_t self;   // For the rules that have one.
} lz_delp_case;

/// Rows of constants, as many in each as the predicate's arity.
typedef struct lz_delp_rows {
    lz_ids constants;
    uint32_t count;
} lz_delp_rows;

/// The caller owns the result.
lz_delp_solver *lz_delp_solver_create(void);

/// Frees the solver and sets `*solver` to NULL. Does nothing if it is NULL already.
void lz_delp_solver_destroy(lz_delp_solver **solver);

/// Indexes the facts and looks for a contradiction. Borrows all that the case points to, until the
/// next load. Returns LZ_DELP_YES if all is well; LZ_DELP_CONTRADICTORY or LZ_DELP_OVER_BUDGET is
/// also the answer to every query.
lz_delp_answer lz_delp_load(lz_delp_solver *solver, const lz_delp_case *given);

/// Answers a query that has no variables. Until the next call, `explain.h` can say why.
lz_delp_answer lz_delp_ask(lz_delp_solver *solver, const lz_delp_literal *query);

/// Replaces `warranted` with the warranted instances of a query that may have variables. The answer
/// is LZ_DELP_YES if there are any, and never LZ_DELP_NO.
lz_delp_answer lz_delp_list(lz_delp_solver *solver, const lz_delp_literal *query,
                            lz_delp_rows *warranted);

/// The steps that the last load or query took, with any spent on its dialectical trees.
uint64_t lz_delp_steps(const lz_delp_solver *solver);

/// The answer in capitals, as `lazzi argue` prints it.
const char *lz_delp_answer_name(lz_delp_answer answer);
