// A set of ground atoms with dense ids, indexed by each argument.
#pragma once

#include "planner/budget.h"
#include "planner/task.h"

typedef struct lz_ground_atom {
    const uint32_t *objects;
    uint32_t relation;
    uint32_t arity;
} lz_ground_atom;

/// Lists of atom ids in rising order. They live in the arena, so a copy of a list stays readable
/// while the list grows.
typedef struct lz_ground_index {
    lz_ids all;
    lz_ids *by_argument; // At `position * object count + object`; NULL while `all` is empty.
} lz_ground_index;

typedef struct lz_ground_atoms {
    const lz_task *task;
    LZ_ARRAY(lz_ground_atom) list;
    lz_ids slots;             // Each holds an id plus one, or 0.
    lz_ground_index *indexes; // One for each relation.
    lz_arena arena;
} lz_ground_atoms;

lz_ground_atoms lz_ground_atoms_make(const lz_task *task);

/// Returns the atom's id, or LZ_NONE.
uint32_t lz_ground_atoms_find(const lz_ground_atoms *atoms, uint32_t relation,
                              const uint32_t *objects);

/// Returns the atom's id. If it is new, its memory is taken from the budget.
uint32_t lz_ground_atoms_add(lz_ground_atoms *atoms, uint32_t relation, const uint32_t *objects,
                             lz_plan_budget *budget);

/// Renumbers the atoms in an order that does not depend on the order they were added in.
void lz_ground_atoms_sort(lz_ground_atoms *atoms);

void lz_ground_atoms_free(lz_ground_atoms *atoms);

/// The atoms of a relation that have `object` at `position`. The relation must have some atom.
static inline const lz_ids *lz_ground_atoms_with(const lz_ground_atoms *atoms, uint32_t relation,
                                                 uint32_t position, uint32_t object)
{
    return &atoms->indexes[relation].by_argument[position * atoms->task->objects.count + object];
}
