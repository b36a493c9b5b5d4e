// Matches patterns against the known atoms. The order of the guards is chosen afresh at each
// level: those that are fully bound are checked, and then the one with fewest candidates is tried.
#include "planner/ground/ground.h"

static bool extend(lz_ground_join *join, uint64_t open);

static uint32_t limit_for(const lz_ground_join *join, uint32_t guard)
{
    return join->atom_limit - (guard < join->older_guards);
}

// Tries every object for each variable that no guard binds.
static bool enumerate(lz_ground_join *join, uint32_t position)
{
    lz_ground *ground = join->ground;
    lz_task_terms variables = join->pattern->variables;
    while (position < variables.count &&
           lz_ground_resolve(ground, variables.items[position]) != LZ_NONE) {
        position++;
    }
    if (position == variables.count) {
        return join->visit(join) && !lz_plan_budget_spent(&ground->budget);
    }
    const lz_task *task = ground->task;
    uint32_t variable = variables.items[position] & ~LZ_TASK_VARIABLE;
    uint32_t type = task->variable_types.items[variable];
    uint32_t count = type != LZ_NONE ? task->types.items[type].members.count : task->objects.count;
    bool going = true;
    for (uint32_t i = 0; going && i < count; i++) {
        ground->bindings[variable] = type != LZ_NONE ? task->types.items[type].members.items[i] : i;
        going = --ground->budget.steps >= 0 && enumerate(join, position + 1);
    }
    ground->bindings[variable] = LZ_NONE;
    return going;
}

static inline bool try_atom(lz_ground_join *join, uint32_t guard, uint32_t atom, uint64_t open)
{
    lz_ground *ground = join->ground;
    lz_task_terms terms = join->pattern->guards.items[guard]->terms;
    const uint32_t *objects = ground->atoms.list.items[atom].objects;
    uint32_t bound[LZ_TASK_MAX_ARITY];
    uint32_t bound_count = 0;
    bool fits = true;
    for (uint32_t i = 0; fits && i < terms.count; i++) {
        uint32_t object = lz_ground_resolve(ground, terms.items[i]);
        if (object != LZ_NONE) {
            fits = object == objects[i];
            continue;
        }
        uint32_t variable = terms.items[i] & ~LZ_TASK_VARIABLE;
        fits = lz_task_is_member(ground->task, ground->task->variable_types.items[variable],
                                 objects[i]);
        ground->bindings[variable] = objects[i];
        bound[bound_count++] = variable;
    }
    join->matched[guard] = atom;
    bool going = --ground->budget.steps >= 0;
    if (going && fits) {
        going = open != 0 ? extend(join, open) : enumerate(join, 0);
    }
    while (bound_count > 0) {
        ground->bindings[bound[--bound_count]] = LZ_NONE;
    }
    return going;
}

// Returns the shortest list that holds every atom the guard could match, or NULL if the guard is
// fully bound, in which case `*atom` is its id or LZ_NONE.
static inline const lz_ids *candidates_for(const lz_ground *ground, const lz_formula *guard,
                                           uint32_t *atom)
{
    const lz_ids *shortest = &ground->atoms.indexes[guard->relation].all;
    uint32_t objects[LZ_TASK_MAX_ARITY];
    bool is_bound = true;
    for (uint32_t i = 0; i < guard->terms.count && shortest->count > 0; i++) {
        objects[i] = lz_ground_resolve(ground, guard->terms.items[i]);
        if (objects[i] == LZ_NONE) {
            is_bound = false;
            continue;
        }
        const lz_ids *column = lz_ground_atoms_with(&ground->atoms, guard->relation, i, objects[i]);
        shortest = column->count < shortest->count ? column : shortest;
    }
    if (shortest->count == 0) {
        *atom = LZ_NONE;
    } else if (!is_bound) {
        return shortest;
    } else if (guard->terms.count <= 1) {
        *atom = shortest->items[0];
    } else {
        *atom = lz_ground_atoms_find(&ground->atoms, guard->relation, objects);
    }
    return NULL;
}

static bool extend(lz_ground_join *join, uint64_t open)
{
    lz_ids best = {.count = LZ_NONE};
    uint32_t best_guard = LZ_NONE;
    for (uint64_t left = open; left != 0; left &= left - 1) {
        uint32_t guard = (uint32_t)__builtin_ctzll(left);
        const lz_ids *candidates =
            candidates_for(join->ground, join->pattern->guards.items[guard], &join->matched[guard]);
        if (candidates == NULL) {
            if (join->matched[guard] >= limit_for(join, guard)) {
                return true;
            }
            open &= ~(UINT64_C(1) << guard);
        } else if (candidates->count < best.count) {
            best = *candidates;
            best_guard = guard;
        }
    }
    if (best_guard == LZ_NONE) {
        return enumerate(join, 0);
    }
    open &= ~(UINT64_C(1) << best_guard);
    uint32_t limit = limit_for(join, best_guard);
    for (uint32_t i = 0; i < best.count && best.items[i] < limit; i++) {
        if (!try_atom(join, best_guard, best.items[i], open)) {
            return false;
        }
    }
    return true;
}

static uint64_t every_guard(const lz_task_pattern *pattern)
{
    return pattern->guards.count > 0 ? UINT64_MAX >> (64 - pattern->guards.count) : 0;
}

bool lz_ground_join_all(lz_ground_join *join)
{
    return --join->ground->budget.steps >= 0 && extend(join, every_guard(join->pattern));
}

bool lz_ground_join_from(lz_ground_join *join, uint32_t guard, uint32_t atom)
{
    return try_atom(join, guard, atom, every_guard(join->pattern) & ~(UINT64_C(1) << guard));
}

bool lz_ground_each(lz_ground *ground, const lz_task_pattern *pattern,
                    bool (*visit)(lz_ground_join *join), void *context)
{
    lz_ground_join join; // An initialiser would clear `matched`, which shows in profiles.
    join.ground = ground;
    join.pattern = pattern;
    join.visit = visit;
    join.context = context;
    join.atom_limit = ground->reachable_count;
    join.older_guards = 0;
    return lz_ground_join_all(&join);
}

uint32_t lz_ground_find(const lz_ground *ground, const lz_formula *atom)
{
    uint32_t objects[LZ_TASK_MAX_ARITY];
    lz_ground_resolve_all(ground, atom->terms, objects);
    uint32_t id = lz_ground_atoms_find(&ground->atoms, atom->relation, objects);
    return id < ground->reachable_count ? id : LZ_NONE;
}
