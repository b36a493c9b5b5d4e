// What follows strictly from a set of literals, and so which literals disagree.
#include "argument/search.h"

delp_atom *lz_delp_opposite(delp_search *search, delp_atom *atom)
{
    if (!atom->has_opposite && lz_delp_has_clauses(search->premises, atom->predicate ^ 1)) {
        delp_atom *opposite =
            lz_delp_ground(search, atom->predicate ^ 1, atom->known, atom->constants);
        if (opposite->derivable) {
            atom->opposite = opposite;
            opposite->opposite = atom;
            opposite->has_opposite = true;
        }
    }
    atom->has_opposite = true;
    return atom->opposite;
}

void lz_delp_closure_start(delp_search *search)
{
    search->closure_stamp = ++search->stamp;
    search->closure_settled = 0;
    search->buffers->closure.count = 0;
}

void lz_delp_closure_add(delp_search *search, delp_atom *atom, delp_instance *reason)
{
    if (!lz_delp_holds(search, atom)) {
        atom->held = search->closure_stamp;
        atom->held_by = reason;
        LZ_PUSH(&search->buffers->closure, atom);
    }
}

void lz_delp_closure_add_heads(delp_search *search, const delp_support *support)
{
    lz_delp_spend(search, support->count);
    for (uint32_t i = 0; i < support->count; i++) {
        lz_delp_closure_add(search, support->rules[i]->head, support->rules[i]);
    }
}

bool lz_delp_body_holds(const delp_search *search, const delp_instance *instance)
{
    for (uint32_t i = 0; i < instance->body_count; i++) {
        if (!lz_delp_holds(search, instance->atoms[i])) {
            return false;
        }
    }
    return true;
}

bool lz_delp_closure_settle(delp_search *search)
{
    const delp_atoms *closure = &search->buffers->closure;
    while (search->closure_settled < closure->count && lz_delp_spend(search, 2)) {
        delp_atom *atom = closure->items[search->closure_settled++];
        const delp_atom *opposite = lz_delp_opposite(search, atom);
        if (opposite != NULL && lz_delp_holds(search, opposite)) {
            return false;
        }
        lz_delp_ground_forwards(search, atom);
        for (const delp_cell *use = atom->uses; use != NULL; use = use->next) {
            delp_instance *instance = use->item;
            lz_delp_spend(search, instance->body_count);
            if (lz_delp_body_holds(search, instance)) {
                lz_delp_closure_add(search, instance->head, instance);
            }
        }
    }
    return !lz_delp_exhausted(search);
}

static bool is_refuted(delp_search *search, delp_atom *assumption)
{
    delp_cell only;
    for (const delp_cell *cell = lz_delp_instances_of(assumption, &only); cell; cell = cell->next) {
        if (!lz_delp_spend(search, 1) || lz_delp_holds(search, cell->item)) {
            return true;
        }
    }
    return false;
}

bool lz_delp_closure_refutes(delp_search *search, const delp_support *support)
{
    for (uint32_t i = 0; i < support->count; i++) {
        const delp_instance *rule = support->rules[i];
        for (uint32_t j = 0; j < rule->assumption_count; j++) {
            if (is_refuted(search, rule->atoms[rule->body_count + j])) {
                return true;
            }
        }
    }
    return false;
}

// Lists the atom and whatever it can help to derive strictly.
static void walk_forwards(delp_search *search, delp_atom *start, delp_atoms *reached)
{
    uint64_t stamp = ++search->stamp;
    reached->count = 0;
    lz_delp_visit(reached, start, stamp);
    for (uint32_t i = 0; i < reached->count && lz_delp_spend(search, 1); i++) {
        lz_delp_ground_forwards(search, reached->items[i]);
        for (const delp_cell *use = reached->items[i]->uses; use != NULL; use = use->next) {
            const delp_instance *instance = use->item;
            lz_delp_spend(search, 1);
            if (!instance->head->strict) {
                lz_delp_visit(reached, instance->head, stamp);
            }
        }
    }
}

// Adds whatever can help to derive a listed atom strictly.
static void walk_backwards(delp_search *search, delp_atoms *suspects, uint64_t stamp)
{
    for (uint32_t i = 0; i < suspects->count && !lz_delp_exhausted(search); i++) {
        const delp_atom *atom = suspects->items[i];
        for (const delp_instance *rule = atom->strict ? NULL : atom->strict_rules; rule != NULL;
             rule = rule->sibling) {
            lz_delp_spend(search, 1 + rule->body_count);
            for (uint32_t j = 0; j < rule->body_count; j++) {
                lz_delp_visit(suspects, rule->atoms[j], stamp);
            }
        }
    }
}

static bool disagree(delp_search *search, delp_atom *atom, delp_atom *other)
{
    if (other == atom->opposite) {
        return true;
    }
    lz_delp_closure_start(search);
    lz_delp_closure_add(search, atom, NULL);
    lz_delp_closure_add(search, other, NULL);
    return !lz_delp_closure_settle(search);
}

// If two literals disagree, the first helps to derive one half of a contradiction, and the second
// helps to derive either half. So only the strict ancestors of such halves are tested.
const delp_cell *lz_delp_rivals(delp_search *search, delp_atom *atom)
{
    if (atom->has_rivals) {
        return atom->rivals;
    }
    atom->has_rivals = true;
    delp_atoms *reached = &search->buffers->walk;
    delp_atoms *suspects = &search->buffers->suspects;
    walk_forwards(search, atom, reached);
    uint64_t stamp = ++search->stamp;
    atom->visited = stamp;
    suspects->count = 0;
    for (uint32_t i = 0; i < reached->count && !lz_delp_exhausted(search); i++) {
        delp_atom *opposite = lz_delp_opposite(search, reached->items[i]);
        if (opposite != NULL) {
            lz_delp_visit(suspects, opposite, stamp);
            lz_delp_visit(suspects, reached->items[i], stamp);
        }
    }
    walk_backwards(search, suspects, stamp);
    for (uint32_t i = suspects->count; i-- > 0 && !lz_delp_exhausted(search);) {
        if (!suspects->items[i]->strict && disagree(search, atom, suspects->items[i])) {
            lz_delp_prepend(search, &atom->rivals, suspects->items[i]);
        }
    }
    return atom->rivals;
}
