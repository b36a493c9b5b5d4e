// The delete relaxation of a model, in which a literal that becomes true stays true. Both
// heuristics work on it. Its nodes are the model's literals, and then two of its own.
#pragma once

#include "planner/model.h"

/// An operator's certain effects, one of its other effects, an axiom, or the goal.
typedef struct lz_relaxed_move {
    lz_model_range needs; // In the graph's `nodes`, and never empty.
    lz_model_range gives;
    uint32_t action; // LZ_NONE if the move is free: it is a rule, an axiom or the goal.
    uint32_t effect; // A numeric effect of the model, or LZ_NONE.
} lz_relaxed_move;

/// A list of moves for each node.
typedef struct lz_relaxed_index {
    uint32_t *starts; // One more than there are nodes.
    uint32_t *moves;
} lz_relaxed_index;

typedef struct lz_relaxed {
    const lz_model *model;
    uint32_t node_count;
    uint32_t always; // A node that holds in every state.
    uint32_t goal;
    lz_ids nodes;
    LZ_ARRAY(lz_relaxed_move) moves; // An action's are together, and the free ones come last.
    uint32_t first_free;
    lz_relaxed_index users;
    uint64_t *read_bits[2]; // The propositions that some move needs true, and needs false.
} lz_relaxed;

/// Borrows the model, and keeps its indexes in `arena`.
lz_relaxed lz_relaxed_make(const lz_model *model, lz_arena *arena);

/// Lists for each node the moves that give it.
lz_relaxed_index lz_relaxed_givers(const lz_relaxed *graph, lz_arena *arena);

/// Writes the nodes that hold in a state and that some move needs. Returns how many.
uint32_t lz_relaxed_list_true(const lz_relaxed *graph, const uint64_t *state, uint32_t *nodes);

void lz_relaxed_free(lz_relaxed *graph);
