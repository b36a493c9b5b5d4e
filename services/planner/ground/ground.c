// Makes groundings, and decides when one can serve another start.
//
// A reusable grounding is a function of the reachable atoms and the unchanging values alone: the
// atoms are sorted before compiling, and finding them costs a step for each match, in any order. So
// it serves any start that reaches exactly the same atoms.
#include "planner/ground/ground.h"

#include "planner/ground/focus.h"

#include <string.h>

enum {
    SMALL_TABLE_BYTES = 16 << 10 // What the budget does not count.
};

static const uint32_t *objects_of(const lz_task_start *start, const lz_task_fact *fact)
{
    return start->objects.items + fact->first_object;
}

static bool is_function(const lz_ground *ground, const lz_task_fact *fact)
{
    return ground->task->relations.items[fact->relation].is_function;
}

static void load_start(lz_ground *ground, const lz_task_start *start)
{
    for (uint32_t i = 0; i < start->facts.count && !lz_plan_budget_spent(&ground->budget); i++) {
        const lz_task_fact *fact = &start->facts.items[i];
        if (is_function(ground, fact)) {
            uint32_t id = lz_ground_value_id(ground, fact->relation, objects_of(start, fact), true);
            ground->values.items[id].at_start = fact->value;
        } else {
            lz_ground_atoms_add(&ground->atoms, fact->relation, objects_of(start, fact),
                                &ground->budget);
        }
    }
}

// Returns false if the start has an atom that is not reachable here.
static bool list_atoms(const lz_ground *ground, const lz_task_start *start, lz_ids *atoms)
{
    for (uint32_t i = 0; i < start->facts.count; i++) {
        const lz_task_fact *fact = &start->facts.items[i];
        if (!is_function(ground, fact)) {
            LZ_PUSH(atoms,
                    lz_ground_atoms_find(&ground->atoms, fact->relation, objects_of(start, fact)));
            if (LZ_LAST(atoms) >= ground->reachable_count) {
                return false;
            }
        }
    }
    return true;
}

static void reach_reusably(lz_ground *ground, const lz_task_start *start)
{
    ground->budget.steps = INT64_MAX;
    lz_ground_reach(ground);
    ground->budget.steps = ground->options.budget.steps - ground->matches;
    if (!lz_plan_budget_spent(&ground->budget)) {
        lz_ground_atoms_sort(&ground->atoms);
        list_atoms(ground, start, &ground->start_atoms);
    }
}

static void free_compiler(lz_ground *ground)
{
    LZ_FREE(&ground->stack);
    LZ_FREE(&ground->gives);
    lz_symbols_free(&ground->disjunction_keys);
    LZ_FREE(&ground->disjunctions);
}

lz_ground *lz_ground_create(const lz_task *task, const lz_task_start *start,
                            const lz_plan_options *options)
{
    lz_ground *ground = lz_alloc(1, sizeof *ground);
    ground->task = task;
    ground->options = *options;
    ground->budget = options->budget;
    ground->bindings = lz_alloc(task->variable_types.count, sizeof *ground->bindings);
    memset(ground->bindings, 0xff, task->variable_types.count * sizeof *ground->bindings);
    ground->atoms = lz_ground_atoms_make(task);
    load_start(ground, start);
    if (options->reusable) {
        reach_reusably(ground, start);
    } else {
        lz_ground_reach(ground);
    }
    if (!lz_plan_budget_spent(&ground->budget)) {
        lz_ground_compile(ground);
    }
    free_compiler(ground);
    return ground;
}

static lz_amount default_value(const lz_ground *ground, uint32_t id)
{
    const uint32_t *key = (const void *)lz_symbols_name(&ground->value_keys, id);
    return ground->task->relations.items[key[0]].starts_at_zero ? 0 : LZ_AMOUNT_UNDEFINED;
}

// What each known value is at `start`. Sets `*has_others` if the start has more unchanging ones.
static lz_amount *values_at(lz_ground *ground, const lz_task_start *start, lz_arena *arena,
                            bool *has_others)
{
    lz_amount *amounts = LZ_NEW(arena, lz_amount, ground->values.count);
    for (uint32_t id = 0; id < ground->values.count; id++) {
        amounts[id] = default_value(ground, id);
    }
    for (uint32_t i = 0; i < start->facts.count; i++) {
        const lz_task_fact *fact = &start->facts.items[i];
        if (!is_function(ground, fact)) {
            continue;
        }
        uint32_t id = lz_ground_value_id(ground, fact->relation, objects_of(start, fact), false);
        if (id != LZ_NONE) {
            amounts[id] = fact->value;
        } else {
            *has_others |= !ground->task->relations.items[fact->relation].is_changed;
        }
    }
    return amounts;
}

uint64_t *lz_ground_state(lz_ground *ground, const lz_task_start *start, lz_arena *arena)
{
    const lz_model *model = &ground->model;
    uint64_t *state = LZ_NEW(arena, uint64_t, model->state_words);
    lz_ids atoms = {0};
    list_atoms(ground, start, &atoms);
    for (uint32_t i = 0; i < atoms.count; i++) {
        uint32_t proposition = ground->atom_propositions.items[atoms.items[i]];
        if (proposition != LZ_NONE) {
            lz_model_make(state, lz_model_literal(proposition, true));
        }
    }
    LZ_FREE(&atoms);
    bool has_others = false;
    const lz_amount *amounts = values_at(ground, start, arena, &has_others);
    for (uint32_t i = 0; i < ground->variable_values.count; i++) {
        state[model->slots.items[i]] = (uint64_t)amounts[ground->variable_values.items[i]];
    }
    lz_model_settle(model, state);
    return state;
}

// Compiling reads the unchanging values, and of the others only whether they are defined.
static bool has_same_values(lz_ground *ground, const lz_task_start *start, lz_arena *arena)
{
    bool differs = false;
    const lz_amount *amounts = values_at(ground, start, arena, &differs);
    for (uint32_t id = 0; !differs && id < ground->values.count; id++) {
        const uint32_t *key = (const void *)lz_symbols_name(&ground->value_keys, id);
        lz_amount old = ground->values.items[id].at_start;
        differs = ground->task->relations.items[key[0]].is_changed
                      ? (old == LZ_AMOUNT_UNDEFINED) != (amounts[id] == LZ_AMOUNT_UNDEFINED)
                      : old != amounts[id];
    }
    return !differs;
}

// The new start's atoms are all reachable from the old. If it also reaches all of the old start's,
// the two reach the same atoms.
static bool reaches_old_start(lz_ground *ground, const lz_task_start *start, const lz_ids *atoms,
                              lz_arena *arena)
{
    bool *is_given = LZ_NEW(arena, bool, ground->reachable_count);
    for (uint32_t i = 0; i < atoms->count; i++) {
        is_given[atoms->items[i]] = true;
    }
    const bool *reached = NULL;
    for (uint32_t i = 0; i < ground->start_atoms.count; i++) {
        uint32_t atom = ground->start_atoms.items[i];
        uint32_t proposition = ground->atom_propositions.items[atom];
        if (is_given[atom]) {
            continue;
        }
        if (reached == NULL) {
            lz_plan_budget budget = ground->budget;
            const uint64_t *state = lz_ground_state(ground, start, arena);
            reached = lz_focus_reach(&ground->model, state, arena, &budget);
        }
        if (proposition == LZ_NONE || !reached[lz_model_literal(proposition, true)]) {
            return false;
        }
    }
    return true;
}

bool lz_ground_serves(lz_ground *ground, const lz_task_start *start)
{
    lz_arena arena = {0};
    lz_ids atoms = {0};
    bool serves = ground->options.reusable && !lz_plan_budget_spent(&ground->budget) &&
                  list_atoms(ground, start, &atoms) && has_same_values(ground, start, &arena) &&
                  reaches_old_start(ground, start, &atoms, &arena);
    LZ_FREE(&atoms);
    lz_arena_free(&arena);
    return serves;
}

size_t lz_ground_bytes(const lz_ground *ground)
{
    return sizeof *ground + SMALL_TABLE_BYTES +
           (size_t)(ground->options.budget.bytes - ground->budget.bytes);
}

void lz_ground_destroy(lz_ground **ground)
{
    lz_ground *old = *ground;
    if (old == NULL) {
        return;
    }
    free(old->bindings);
    lz_ground_atoms_free(&old->atoms);
    LZ_FREE(&old->start_atoms);
    LZ_FREE(&old->atom_propositions);
    LZ_FREE(&old->proposition_atoms);
    lz_symbols_free(&old->value_keys);
    LZ_FREE(&old->values);
    LZ_FREE(&old->variable_values);
    lz_symbols_free(&old->expression_keys);
    lz_table_free(&old->comparisons);
    lz_model_free(&old->model);
    LZ_FREE(&old->origins);
    free(old);
    *ground = NULL;
}
