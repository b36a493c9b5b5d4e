// Loosens a plan to a partial order. The plan is replayed, noting what each step reads and writes;
// two steps stay ordered if one writes what the other reads or writes. The rules that a step sets
// off count as part of it.
#include "planner/explain.h"

#include <string.h>

// A proposition or a variable.
typedef struct cell {
    uint32_t writer;    // The last step to write it, or LZ_NONE.
    lz_ids readers;     // Since then.
    uint32_t linked_to; // The last step to be linked to it, plus one.
    lz_ids definitions; // Of a derived proposition, its axioms; of a comparison, its variables.
    bool is_comparison;
    uint32_t visit;
} cell;

typedef struct tracer {
    const lz_ground *ground;
    const lz_model *model;
    lz_solution *solution;
    cell *cells;
    uint32_t step; // One past the last step for the goal.
    uint32_t step_count;
    uint32_t visit;
    lz_ids predecessors;
    lz_ids pending;
    lz_ids variables;
} tracer;

static uint32_t cell_of_variable(const tracer *trace, uint32_t variable)
{
    return trace->model->proposition_count + variable;
}

static void follow(tracer *trace, uint32_t step)
{
    if (step != LZ_NONE && step != trace->step) {
        LZ_PUSH(&trace->predecessors, step);
    }
}

static void add_link(tracer *trace, uint32_t index, bool negated)
{
    const lz_ground *ground = trace->ground;
    lz_solution_link link = {.producer = trace->cells[index].writer, .negated = negated};
    link.consumer = trace->step < trace->step_count ? trace->step : LZ_NONE;
    if (index < trace->model->proposition_count) {
        lz_ground_atom atom = ground->atoms.list.items[ground->proposition_atoms.items[index]];
        link.relation = atom.relation;
        link.objects = atom.objects;
    } else {
        uint32_t value = ground->variable_values.items[index - trace->model->proposition_count];
        const uint32_t *key = (const void *)lz_symbols_name(&ground->value_keys, value);
        link.relation = key[0];
        link.objects = key + 1;
    }
    size_t size = ground->task->relations.items[link.relation].arity * sizeof *link.objects;
    link.objects = lz_arena_copy(&trace->solution->arena, link.objects, size);
    LZ_PUSH(&trace->solution->links, link);
}

typedef enum reading {
    LINK,    // The step relies on this, so read what makes it so and record links.
    PROTECT, // The same, without links.
    WHOLE,   // Read everything that could bear on it.
} reading;

static void read_cell(tracer *trace, uint32_t index, bool negated, reading how)
{
    cell *read = &trace->cells[index];
    follow(trace, read->writer);
    LZ_PUSH(&read->readers, trace->step);
    if (how == LINK && read->writer != trace->step && read->linked_to != trace->step + 1) {
        read->linked_to = trace->step + 1;
        add_link(trace, index, negated);
    }
}

// Queues the literals that decide a conjunction: all if it holds, else one that does not.
static void queue_reasons(tracer *trace, const uint64_t *state, lz_model_range range, reading how)
{
    const uint32_t *literals = lz_model_literals(trace->model, range);
    bool wants_all = how == WHOLE || lz_model_all_hold(trace->model, state, range);
    for (uint32_t i = 0; i < range.count; i++) {
        if (wants_all || !lz_model_holds(state, literals[i])) {
            LZ_PUSH(&trace->pending, literals[i] / 2);
            if (!wants_all) {
                return;
            }
        }
    }
}

static bool is_in_recursion(const lz_model *model, uint32_t axiom)
{
    uint32_t stratum = 0;
    while (model->strata.items[stratum].end <= axiom) {
        stratum++;
    }
    return model->strata.items[stratum].is_recursive;
}

// One axiom shows that a proposition holds, unless it might rest on the proposition itself.
static void queue_axioms(tracer *trace, const uint64_t *state, uint32_t proposition, reading how)
{
    const lz_ids *axioms = &trace->cells[proposition].definitions;
    bool holds = how != WHOLE && lz_model_holds(state, lz_model_literal(proposition, true));
    for (uint32_t i = 0; i < axioms->count; i++) {
        lz_model_range body = trace->model->axioms.items[axioms->items[i]].body;
        if (!holds || lz_model_all_hold(trace->model, state, body)) {
            queue_reasons(trace, state, body, how);
            if (holds && !is_in_recursion(trace->model, axioms->items[i])) {
                return;
            }
        }
    }
}

// Replaces `found` with the stored cells that a condition's truth rests on.
static void find_cells(tracer *trace, const uint64_t *state, lz_model_range condition, reading how,
                       lz_ids *found)
{
    found->count = 0;
    trace->visit++;
    trace->pending.count = 0;
    queue_reasons(trace, state, condition, how);
    for (uint32_t next = 0; next < trace->pending.count; next++) {
        uint32_t proposition = trace->pending.items[next];
        cell *seen = &trace->cells[proposition];
        if (seen->visit == trace->visit) {
            continue;
        }
        seen->visit = trace->visit;
        if (seen->is_comparison) {
            for (uint32_t i = 0; i < seen->definitions.count; i++) {
                LZ_PUSH(found, cell_of_variable(trace, seen->definitions.items[i]));
            }
        } else if (seen->definitions.count > 0) {
            queue_axioms(trace, state, proposition, how);
        } else if (trace->ground->proposition_atoms.items[proposition] != LZ_NONE) {
            LZ_PUSH(found, proposition);
        }
    }
}

static void read_condition(tracer *trace, const uint64_t *state, lz_model_range condition,
                           reading how)
{
    find_cells(trace, state, condition, how, &trace->variables);
    for (uint32_t i = 0; i < trace->variables.count; i++) {
        uint32_t index = trace->variables.items[i];
        bool negated = index < trace->model->proposition_count &&
                       lz_model_holds(state, lz_model_literal(index, false));
        read_cell(trace, index, negated, how);
    }
}

static void write_cell(tracer *trace, uint32_t index)
{
    cell *written = &trace->cells[index];
    follow(trace, written->writer);
    for (uint32_t i = 0; i < written->readers.count; i++) {
        follow(trace, written->readers.items[i]);
    }
    written->readers.count = 0;
    written->writer = trace->step;
}

static void read_effect(tracer *trace, const uint64_t *state, const lz_model_effect *effect)
{
    bool happens = lz_model_all_hold(trace->model, state, effect->condition);
    read_condition(trace, state, effect->condition, happens ? LINK : PROTECT);
    trace->variables.count = 0;
    if (happens && lz_model_is_numeric(effect)) {
        lz_model_list_variables(trace->model, effect->amount, &trace->variables);
    }
    for (uint32_t i = 0; i < trace->variables.count; i++) {
        read_cell(trace, cell_of_variable(trace, trace->variables.items[i]), false, LINK);
    }
}

static void observe(void *context, const lz_model_operator *applied, const uint64_t *state)
{
    tracer *trace = context;
    const lz_model *model = trace->model;
    read_condition(trace, state, applied->needs, LINK);
    for (uint32_t i = 0; i < applied->effects.count; i++) {
        read_effect(trace, state, &model->effects.items[applied->effects.first + i]);
    }
    for (uint32_t i = 0; i < applied->gives.count; i++) {
        write_cell(trace, lz_model_literals(model, applied->gives)[i] / 2);
    }
    for (uint32_t i = 0; i < applied->effects.count; i++) {
        const lz_model_effect *effect = &model->effects.items[applied->effects.first + i];
        if (effect->kind != LZ_CHANGE_COST && lz_model_all_hold(model, state, effect->condition)) {
            write_cell(trace, lz_model_is_numeric(effect) ? cell_of_variable(trace, effect->target)
                                                          : effect->target / 2);
        }
    }
}

// In another order a step might set off other rules, so it reads all of any that it touches.
static void read_touched_rules(tracer *trace, const uint64_t *state)
{
    const lz_model *model = trace->model;
    for (uint32_t rule = model->action_count; rule < model->operators.count; rule++) {
        lz_model_range needs = model->operators.items[rule].needs;
        find_cells(trace, state, needs, WHOLE, &trace->variables);
        bool is_touched = false;
        for (uint32_t i = 0; i < trace->variables.count; i++) {
            is_touched |= trace->cells[trace->variables.items[i]].writer == trace->step;
        }
        if (is_touched) {
            read_condition(trace, state, needs, WHOLE);
        }
    }
}

static void add_orderings(tracer *trace)
{
    lz_ids_sort_unique(&trace->predecessors);
    for (uint32_t i = 0; i < trace->predecessors.count; i++) {
        LZ_PUSH(&trace->solution->orderings,
                (lz_solution_ordering){trace->predecessors.items[i], trace->step});
    }
    trace->predecessors.count = 0;
}

static cell *make_cells(const lz_model *model, uint32_t count, lz_arena *arena)
{
    cell *cells = LZ_NEW(arena, cell, count);
    for (uint32_t i = 0; i < count; i++) {
        cells[i].writer = LZ_NONE;
    }
    for (uint32_t i = 0; i < model->axioms.count; i++) {
        LZ_PUSH(&cells[model->axioms.items[i].head].definitions, i);
    }
    for (uint32_t i = 0; i < model->comparisons.count; i++) {
        cell *defined = &cells[model->comparisons.items[i].proposition];
        defined->is_comparison = true;
        lz_model_list_variables(model, model->comparisons.items[i].expression,
                                &defined->definitions);
    }
    return cells;
}

void lz_explain_order(lz_ground *ground, const uint64_t *start, const lz_ids *plan,
                      lz_solution *solution)
{
    const lz_model *model = &ground->model;
    lz_arena arena = {0};
    uint32_t cell_count = model->proposition_count + model->slots.count;
    tracer trace = {ground, model, solution, make_cells(model, cell_count, &arena), 0, plan->count};
    lz_model_stepper stepper = lz_model_stepper_make(model, &arena);
    stepper.observe = observe;
    stepper.context = &trace;
    uint64_t *states[] = {LZ_NEW(&arena, uint64_t, model->state_words),
                          LZ_NEW(&arena, uint64_t, model->state_words)};
    const uint64_t *state = start;
    for (; trace.step < plan->count; trace.step++) {
        lz_model_step(&stepper, plan->items[trace.step], state, states[trace.step % 2]);
        state = states[trace.step % 2];
        read_touched_rules(&trace, state);
        add_orderings(&trace);
    }
    read_condition(&trace, state, model->goal, LINK);
    for (uint32_t i = 0; i < cell_count; i++) {
        LZ_FREE(&trace.cells[i].readers);
        LZ_FREE(&trace.cells[i].definitions);
    }
    LZ_FREE(&trace.predecessors);
    LZ_FREE(&trace.pending);
    LZ_FREE(&trace.variables);
    lz_arena_free(&arena);
}
