#include "planner/ground/atoms.h"

#include <string.h>

enum {
    FIRST_SLOTS = 256,
    BYTES_FOR_ATOM = 64,
    BYTES_FOR_ARGUMENT = 20,
};

lz_ground_atoms lz_ground_atoms_make(const lz_task *task)
{
    lz_ground_atoms atoms = {.task = task};
    atoms.indexes = LZ_NEW(&atoms.arena, lz_ground_index, task->relations.count);
    LZ_RESIZE(&atoms.slots, FIRST_SLOTS);
    return atoms;
}

static inline bool is_atom(const lz_ground_atom *atom, uint32_t relation, const uint32_t *objects)
{
    if (atom->relation != relation) {
        return false;
    }
    uint32_t difference = 0;
    for (uint32_t i = 0; i < atom->arity; i++) {
        difference |= atom->objects[i] ^ objects[i];
    }
    return difference == 0;
}

static inline uint32_t *slot_of(const lz_ground_atoms *atoms, uint32_t relation,
                                const uint32_t *objects)
{
    const uint64_t multiplier = 0x9e3779b97f4a7c15U;
    uint64_t hash = (relation + 1) * multiplier;
    for (uint32_t i = 0; i < atoms->task->relations.items[relation].arity; i++) {
        hash = ((hash >> 32 | hash << 32) ^ objects[i]) * multiplier;
    }
    uint32_t mask = atoms->slots.count - 1;
    for (uint32_t at = (uint32_t)(hash >> 32) & mask;; at = (at + 1) & mask) {
        uint32_t *slot = &atoms->slots.items[at];
        if (*slot == 0 || is_atom(&atoms->list.items[*slot - 1], relation, objects)) {
            return slot;
        }
    }
}

uint32_t lz_ground_atoms_find(const lz_ground_atoms *atoms, uint32_t relation,
                              const uint32_t *objects)
{
    return *slot_of(atoms, relation, objects) - 1;
}

static void rehash(lz_ground_atoms *atoms, uint32_t size)
{
    atoms->slots.count = 0;
    LZ_RESIZE(&atoms->slots, size);
    for (uint32_t i = 0; i < atoms->list.count; i++) {
        *slot_of(atoms, atoms->list.items[i].relation, atoms->list.items[i].objects) = i + 1;
    }
}

static void append(lz_arena *arena, lz_ids *ids, uint32_t id)
{
    if (ids->count == ids->capacity) {
        ids->capacity = ids->capacity > 0 ? ids->capacity * 4 : 2;
        uint32_t *grown = LZ_NEW(arena, uint32_t, ids->capacity);
        if (ids->count > 0) {
            memcpy(grown, ids->items, ids->count * sizeof *grown);
        }
        ids->items = grown;
    }
    ids->items[ids->count++] = id;
}

static void index_atom(lz_ground_atoms *atoms, uint32_t id)
{
    const lz_ground_atom *atom = &atoms->list.items[id];
    lz_ground_index *index = &atoms->indexes[atom->relation];
    append(&atoms->arena, &index->all, id);
    for (uint32_t i = 0; i < atom->arity; i++) {
        lz_ids *column = &index->by_argument[i * atoms->task->objects.count + atom->objects[i]];
        append(&atoms->arena, column, id);
    }
}

uint32_t lz_ground_atoms_add(lz_ground_atoms *atoms, uint32_t relation, const uint32_t *objects,
                             lz_plan_budget *budget)
{
    uint32_t *slot = slot_of(atoms, relation, objects);
    if (*slot != 0) {
        return *slot - 1;
    }
    uint32_t arity = atoms->task->relations.items[relation].arity;
    if (atoms->indexes[relation].by_argument == NULL) {
        size_t columns = (size_t)arity * atoms->task->objects.count;
        atoms->indexes[relation].by_argument = LZ_NEW(&atoms->arena, lz_ids, columns);
        budget->bytes -= (int64_t)(columns * sizeof(lz_ids));
    }
    budget->bytes -= BYTES_FOR_ATOM + BYTES_FOR_ARGUMENT * arity;
    const uint32_t *kept = lz_arena_copy(&atoms->arena, objects, arity * sizeof *objects);
    LZ_PUSH(&atoms->list, (lz_ground_atom){kept, relation, arity});
    *slot = atoms->list.count;
    index_atom(atoms, atoms->list.count - 1);
    if (atoms->list.count > atoms->slots.count / 4) {
        rehash(atoms, atoms->slots.count * 4);
    }
    return atoms->list.count - 1;
}

static int compare_atoms(const void *left, const void *right)
{
    const lz_ground_atom *first = left;
    const lz_ground_atom *second = right;
    int order = lz_order(first->relation, second->relation);
    for (uint32_t i = 0; order == 0 && i < first->arity; i++) {
        order = lz_order(first->objects[i], second->objects[i]);
    }
    return order;
}

void lz_ground_atoms_sort(lz_ground_atoms *atoms)
{
    LZ_SORT(&atoms->list, compare_atoms);
    rehash(atoms, atoms->slots.count);
    for (uint32_t id = 0; id < atoms->list.count; id++) {
        const lz_ground_atom *atom = &atoms->list.items[id];
        lz_ground_index *index = &atoms->indexes[atom->relation];
        index->all.count = 0;
        for (uint32_t i = 0; i < atom->arity; i++) {
            index->by_argument[i * atoms->task->objects.count + atom->objects[i]].count = 0;
        }
    }
    for (uint32_t id = 0; id < atoms->list.count; id++) {
        index_atom(atoms, id);
    }
}

void lz_ground_atoms_free(lz_ground_atoms *atoms)
{
    LZ_FREE(&atoms->list);
    LZ_FREE(&atoms->slots);
    lz_arena_free(&atoms->arena);
}
