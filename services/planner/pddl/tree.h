// PDDL's nested lists of words.
#pragma once

#include "base/diags.h"
#include "base/symbols.h"

enum {
    LZ_PDDL_MAX_DEPTH = 200
};

typedef struct lz_pddl_node {
    lz_symbol word; // LZ_NONE for a list.
    uint32_t offset;
    const struct lz_pddl_node *first; // A list's first item.
    const struct lz_pddl_node *next;
} lz_pddl_node;

/// Returns a list of everything in the source, in `arena`, with words interned in lower case.
/// On bad input, returns NULL and adds the reason to `diags`.
const lz_pddl_node *lz_pddl_parse(const lz_source *source, lz_symbols *words, lz_arena *arena,
                                  lz_diags *diags);

/// How many nodes there are from this one on.
uint32_t lz_pddl_count(const lz_pddl_node *node);
