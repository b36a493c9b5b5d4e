// The tree of contingencies. It is grown by playing out the plot against everything that the player
// can do at every point, one threat deeper in each round. Equal situations are merged, so it is
// really a graph, and can have loops. The order of the answers never changes it.
#pragma once

#include "base/table.h"
#include "director/repair.h"

enum {
    LZ_SITUATIONS_MAX = 200000
};

/// A course, together with the facts that bear on the plan. These decide its repair.
typedef struct lz_position {
    uint32_t facts;
    uint32_t course;
    uint32_t link; // If the course is broken, a text that says where. Otherwise LZ_NONE.
    // For a broken one, once it has been through the tiers. With neither, it is beyond the depth.
    uint32_t repaired; // A position, or LZ_NONE.
    uint32_t reason;   // For a dead end, a text. Otherwise LZ_NONE.
    uint32_t tier;
} lz_position;

/// A sound position, together with the facts that decide what the player can do.
typedef struct lz_situation {
    uint32_t facts;
    uint32_t position;
    uint32_t first_edge;
    uint32_t edge_count;
} lz_situation;

typedef struct lz_edge {
    uint32_t move;     // One of the player's, or past those a step of the plot.
    uint32_t facts;    // After it.
    uint32_t position; // Likewise. If that is broken, the move is a threat.
    uint32_t to;       // A situation, or LZ_NONE where the tree ends.
} lz_edge;

typedef struct lz_pending_repair {
    lz_repair repair;
    uint32_t position; // LZ_NONE for the opening.
} lz_pending_repair;

typedef struct lz_tree {
    const lz_story *story;
    lz_symbols fact_sets;
    lz_symbols courses;
    lz_symbols texts;
    lz_moves moves;
    uint32_t player_moves;
    LZ_ARRAY(lz_position) positions;
    LZ_ARRAY(lz_situation) situations; // The opening first. None if the plot cannot be achieved.
    LZ_ARRAY(lz_edge) edges;
    lz_text refusal;    // Why the plot cannot be achieved.
    uint32_t depth;     // How many threats deep it has got.
    uint32_t questions; // How many it has put to the planners.
    uint32_t ran_out;   // Repairs in which a search ran out of budget.
    bool is_cut;        // Whether it met LZ_SITUATIONS_MAX or LZ_MOVES_MAX.

    // While it grows.
    LZ_ARRAY(lz_pending_repair) pending;
    uint32_t expanded; // Situations.
    uint32_t resolved; // Edges.
    lz_table position_ids;
    lz_table situation_ids;
    lz_symbols step_moves;
    lz_sketch world;
    lz_sketch plan;
    lz_terms facts;
} lz_tree;

/// For a story that has a plot.
lz_tree *lz_tree_create(const lz_story *story);

/// Grows as far as it can. Returns true once it is finished. Otherwise it has sent questions for
/// the planners, and each answer must go to `lz_tree_hear` before the next call.
bool lz_tree_grow(lz_tree *tree, lz_outbox *outbox);

void lz_tree_hear(lz_tree *tree, lz_mail *answer);

/// The facts of one set, which stay with the tree.
lz_terms lz_tree_facts(const lz_tree *tree, uint32_t set);

/// Whether the edge leads to a dead end that the author has the action fail instead.
bool lz_tree_foils(const lz_tree *tree, const lz_edge *edge);

/// Frees the tree and sets `*tree` to NULL. Does nothing if it is NULL already.
void lz_tree_destroy(lz_tree **tree);
