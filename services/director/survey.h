// A finished tree as an author reads it: plans, the threats that lead from one to another, and the
// dead ends.
#pragma once

#include "director/tree.h"

/// A plan, from the point at which the director adopts it.
typedef struct lz_survey_node {
    uint32_t position;
    uint32_t depth; // The fewest threats that lead to it.
    uint32_t first_branch;
    uint32_t branch_count;
} lz_survey_node;

typedef enum lz_fate {
    LZ_FATE_REPAIRED,
    LZ_FATE_DEAD_END,
    LZ_FATE_FOILED,
    LZ_FATE_UNEXPLORED, // Beyond the tree's depth or size, so it is planned live.
} lz_fate;

/// A threat that can arise while a node's plan runs. It is a record.
typedef struct lz_survey_branch {
    uint32_t move;
    uint32_t link; // A text of the tree.
    uint32_t fate;
    uint32_t tier;
    uint32_t target; // A node, a dead end or a `fail` clause, by its fate.
} lz_survey_branch;

/// A way to break a link beyond repair. Ways that only add more of the player's actions to it count
/// as the same dead end.
typedef struct lz_dead_end {
    uint32_t link;
    uint32_t reason;
    uint32_t position;
    lz_ids route; // Moves from the opening, with the fewest of the player's and then of the plot's.
    uint64_t cost;
} lz_dead_end;

typedef struct lz_survey {
    const lz_tree *tree;
    LZ_ARRAY(lz_survey_node) nodes; // By rising depth, the opening first.
    LZ_ARRAY(lz_survey_branch) branches;
    LZ_ARRAY(lz_dead_end) dead_ends; // The nearest first.
    /// Distinct series of nodes from the opening to an outcome or a dead end. Each step goes one
    /// level deeper, so that loops add none.
    uint64_t paths;
    uint32_t repairs[LZ_TIERS]; // Broken positions, by the tier that repairs them.
    uint32_t foiled;            // Branches.
    uint32_t unexplored;        // Likewise.
} lz_survey;

/// Borrows the tree, which must have an opening.
lz_survey lz_survey_make(const lz_tree *tree);

void lz_survey_free(lz_survey *survey);
