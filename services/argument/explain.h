// Why a solver gave its last answer. Each of these may follow `lz_delp_ask`, and may also follow a
// load or a listing that was contradictory or over budget. None changes a later answer.
#pragma once

#include "argument/solver.h"
#include "base/arena.h"
#include "base/diags.h"

/// How an attacker compares with what it attacks, from weakest to strongest.
typedef enum lz_delp_force {
    LZ_DELP_RANKED_LOWER,
    LZ_DELP_LESS_SPECIFIC,
    LZ_DELP_EVEN, // A blocking defeater; those that follow are proper.
    LZ_DELP_MORE_SPECIFIC,
    LZ_DELP_RANKED_HIGHER,
    LZ_DELP_REFUTES_ASSUMPTION,
} lz_delp_force;

/// The first two mark the nodes of a dialectical tree. The rest say why an attacker is not in it.
typedef enum lz_delp_standing {
    LZ_DELP_UNDEFEATED,
    LZ_DELP_DEFEATED,
    LZ_DELP_TOO_WEAK,
    LZ_DELP_BLOCKS_A_BLOCKER,
    LZ_DELP_DISCORDANT, // It contradicts an earlier argument on its own side.
    LZ_DELP_CIRCULAR,   // It is part of an earlier argument. Such an attacker is not weighed.
} lz_delp_standing;

typedef enum lz_delp_clause_kind {
    LZ_DELP_FACT,
    LZ_DELP_STRICT,
    LZ_DELP_DEFEASIBLE,
} lz_delp_clause_kind;

/// A clause with its variables filled in.
typedef struct lz_delp_clause {
    struct lz_delp_clause *next;
    lz_delp_clause_kind kind;
    const char *text;
    const char *label; // Or NULL.
    lz_span span;      // Zeroed if the caller gave none.
} lz_delp_clause;

typedef struct lz_delp_node {
    struct lz_delp_node *next;
    struct lz_delp_node *attackers;
    const char *claim;
    lz_delp_clause *clauses; // From the claim down to the facts.
    lz_delp_standing standing;
    const char *point; // What it attacks in its parent. NULL for a root or a circular attacker.
    lz_delp_force force;
} lz_delp_node;

typedef struct lz_delp_tree {
    lz_delp_node *roots; // The arguments for the query, then those for its complement.
    bool truncated;      // Nodes were left out. The standing of those that are here is exact.
} lz_delp_tree;

typedef void lz_delp_place_writer(lz_text *out, lz_span span);

/// Adds one line for a reader who knows no logic, without a line end. A brief one is for narration:
/// it tells only the last rule of an argument, and does not repeat the answer. Each rule is
/// followed by its place, unless `write_place` is NULL.
void lz_delp_describe(lz_delp_solver *solver, bool brief, lz_delp_place_writer *write_place,
                      lz_text *out);

/// The dialectical trees, with the attackers that did not count. They live in `arena`.
lz_delp_tree lz_delp_explain(lz_delp_solver *solver, lz_arena *arena);

/// After LZ_DELP_CONTRADICTORY, the facts and rules that clash. They live in `arena`.
lz_delp_clause *lz_delp_clash(lz_delp_solver *solver, lz_arena *arena);

/// After LZ_DELP_CONTRADICTORY, adds an error that names each clause of the clash and its line.
void lz_delp_report_clash(lz_delp_solver *solver, lz_diags *diags);

/// Writes a literal of the loaded case, given its constants.
void lz_delp_write_literal(const lz_delp_solver *solver, uint32_t predicate, bool negated,
                           const uint32_t *constants, lz_text *out);
