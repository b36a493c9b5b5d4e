// Compiles each schema, for each way to match its needs, to an operator or an axiom.
#include "planner/ground/ground.h"

#include <string.h>

enum {
    BYTES_FOR_OPERATOR = 160,
    BYTES_FOR_EFFECT = 96,
};

// The operator under way. Its needs are the bottom of the stack.
typedef struct draft {
    lz_ground *ground;
    uint32_t schema;
    uint32_t need_count;
    const lz_task_effect *effect;
    lz_amount cost;
} draft;

// The needs are sorted.
static bool is_needed(const draft *made, uint32_t literal)
{
    const uint32_t *needs = made->ground->stack.items;
    uint32_t first = 0;
    for (uint32_t count = made->need_count; count > 1; count -= count / 2) {
        first += needs[first + count / 2] <= literal ? count / 2 : 0;
    }
    return made->need_count > 0 && needs[first] == literal;
}

// Adds an effect whose condition is the stack above the needs, and leaves that there.
static void add_effect(draft *made, lz_model_effect effect)
{
    lz_ground *ground = made->ground;
    uint32_t top = ground->stack.count;
    effect.condition = lz_ground_keep(ground, made->need_count);
    ground->stack.count = top;
    if (!lz_model_is_numeric(&effect)) {
        LZ_PUSH(&ground->stack, effect.target);
        effect.gives = lz_ground_keep(ground, top);
    }
    LZ_PUSH(&ground->model.effects, effect);
    ground->budget.bytes -= BYTES_FOR_EFFECT;
}

static void change_atom(draft *made, uint32_t atom, bool positive)
{
    lz_ground *ground = made->ground;
    uint32_t literal = lz_model_literal(lz_ground_proposition(ground, atom), positive);
    uint32_t conditions = ground->stack.count - made->need_count;
    // Deleting an atom only if it holds is the same as deleting it.
    if (conditions == 0 || (conditions == 1 && !positive && !ground->options.partial_order &&
                            LZ_LAST(&ground->stack) == (literal ^ 1))) {
        LZ_PUSH(&ground->gives, literal);
    } else {
        add_effect(made, (lz_model_effect){positive ? LZ_CHANGE_ADD : LZ_CHANGE_DELETE, literal});
    }
}

static bool is_rival(const lz_ground *ground, uint32_t atom, uint32_t other)
{
    const lz_ground_atom *atoms = ground->atoms.list.items;
    return other < ground->reachable_count && atoms[other].relation == atoms[atom].relation &&
           memcmp(atoms[other].objects, atoms[atom].objects,
                  (atoms[atom].arity - 1) * sizeof(uint32_t)) == 0;
}

// Deletes the other values of a single-valued atom: just one, if the needs say which holds.
static void delete_rivals(draft *made, uint32_t atom)
{
    lz_ground *ground = made->ground;
    bool is_action = ground->task->schemas.items[made->schema].kind == LZ_SCHEMA_ACTION;
    for (uint32_t i = 0; is_action && i < ground->stack.count; i++) {
        uint32_t held = ground->proposition_atoms.items[ground->stack.items[i] / 2];
        if (ground->stack.items[i] % 2 == 0 && is_rival(ground, atom, held)) {
            change_atom(made, held, false);
            return;
        }
    }
    const lz_ground_atom *added = &ground->atoms.list.items[atom];
    lz_ids others = added->arity > 1 ? *lz_ground_atoms_with(&ground->atoms, added->relation, 0,
                                                             added->objects[0])
                                     : ground->atoms.indexes[added->relation].all;
    for (uint32_t i = 0; i < others.count; i++) {
        if (others.items[i] != atom && is_rival(ground, atom, others.items[i])) {
            change_atom(made, others.items[i], false);
        }
    }
    ground->budget.steps -= others.count;
}

static void compile_numeric(draft *made, const lz_task_effect *effect)
{
    lz_ground *ground = made->ground;
    bool is_cost = effect->kind == LZ_CHANGE_COST;
    bool is_certain = ground->stack.count == made->need_count;
    lz_amount amount = 0;
    if (is_certain && lz_ground_constant(ground, effect->amount, &amount) &&
        (is_cost || amount == LZ_AMOUNT_UNDEFINED)) {
        made->cost = amount == LZ_AMOUNT_UNDEFINED || amount > 0 ? lz_amount_add(made->cost, amount)
                                                                 : made->cost;
        return;
    }
    uint32_t target = is_cost ? LZ_NONE : lz_ground_variable(ground, effect->target);
    uint32_t expression = lz_ground_expression(ground, effect->amount);
    add_effect(made, (lz_model_effect){effect->kind, target, expression});
}

static void compile_change(draft *made)
{
    const lz_task_effect *effect = made->effect;
    made->ground->budget.steps--;
    if (effect->kind >= LZ_CHANGE_ASSIGN) {
        compile_numeric(made, effect);
        return;
    }
    uint32_t atom = lz_ground_find(made->ground, effect->target);
    if (atom == LZ_NONE) {
        return;
    }
    bool positive = effect->kind == LZ_CHANGE_ADD;
    if (positive && lz_ground_relation(made->ground, effect->target)->is_single_valued) {
        delete_rivals(made, atom);
    }
    change_atom(made, atom, positive);
}

// Drops from an effect's condition what the needs ensure. Returns false if they rule it out.
static bool simplify_condition(const draft *made)
{
    lz_ids *stack = &made->ground->stack;
    uint32_t kept = made->need_count;
    for (uint32_t i = kept; i < stack->count; i++) {
        if (is_needed(made, stack->items[i] ^ 1)) {
            return false;
        }
        if (!is_needed(made, stack->items[i])) {
            stack->items[kept++] = stack->items[i];
        }
    }
    stack->count = kept;
    return true;
}

static bool compile_conditional(lz_ground_join *join)
{
    draft *made = join->context;
    if (lz_ground_conjoin_match(join) && lz_ground_tidy(join->ground, made->need_count) &&
        simplify_condition(made)) {
        compile_change(made);
    }
    join->ground->stack.count = made->need_count;
    return true;
}

// An addition sorts before a deletion and outweighs it. A plain action need not give what it needs.
static lz_model_range keep_gives(const draft *made, bool is_plain)
{
    lz_ground *ground = made->ground;
    lz_ids *gives = &ground->gives;
    lz_ground_sort(gives->items, gives->count);
    for (uint32_t i = 0; i < gives->count; i++) {
        uint32_t literal = gives->items[i];
        bool is_settled = i > 0 && gives->items[i - 1] / 2 == literal / 2;
        if (!is_settled && !(is_plain && is_needed(made, literal))) {
            LZ_PUSH(&ground->stack, literal);
        }
    }
    return lz_ground_keep(ground, made->need_count);
}

static void note_origin(lz_ground *ground, uint32_t index)
{
    const lz_task_schema *schema = &ground->task->schemas.items[index];
    lz_ids *origins = &ground->origins;
    lz_task_terms parameters = schema->needs->variables;
    LZ_RESERVE(origins, (size_t)origins->count + 1 + parameters.count);
    origins->items[origins->count++] = index;
    lz_ground_resolve_all(ground, parameters, origins->items + origins->count);
    origins->count += parameters.count;
    for (uint32_t i = 0; i < schema->readings.count; i++) {
        LZ_PUSH(origins, lz_ground_expression(ground, schema->readings.items[i]));
    }
}

static void compile_operator(draft *made)
{
    lz_ground *ground = made->ground;
    lz_model *model = &ground->model;
    const lz_task_schema *schema = &ground->task->schemas.items[made->schema];
    lz_model_operator result = {.effects.first = model->effects.count,
                                .origin = ground->origins.count};
    made->cost = schema->cost;
    ground->gives.count = 0;
    for (uint32_t i = 0; i < schema->effect_count; i++) {
        made->effect = &schema->effects[i];
        if (made->effect->each != NULL) {
            lz_ground_each(ground, made->effect->each, compile_conditional, made);
        } else {
            compile_change(made);
        }
    }
    result.effects.count = model->effects.count - result.effects.first;
    result.gives = keep_gives(made, schema->kind == LZ_SCHEMA_ACTION && result.effects.count == 0);
    result.cost = made->cost;
    if (result.cost == LZ_AMOUNT_UNDEFINED || result.gives.count + result.effects.count == 0) {
        model->effects.count = result.effects.first;
        return;
    }
    result.needs = lz_ground_keep(ground, 0);
    LZ_PUSH(&model->operators, result);
    note_origin(ground, made->schema);
    ground->budget.bytes -= BYTES_FOR_OPERATOR;
}

static void compile_axiom(lz_ground *ground, const lz_task_schema *schema)
{
    uint32_t atom = lz_ground_find(ground, schema->effects[0].target);
    if (atom != LZ_NONE) {
        lz_model_axiom axiom = {lz_ground_proposition(ground, atom), lz_ground_keep(ground, 0)};
        LZ_PUSH(&ground->model.axioms, axiom);
    }
}

static bool compile_match(lz_ground_join *join)
{
    draft *made = join->context;
    lz_ground *ground = join->ground;
    const lz_task_schema *schema = &ground->task->schemas.items[made->schema];
    if (lz_ground_conjoin_match(join) && lz_ground_tidy(ground, 0)) {
        made->need_count = ground->stack.count;
        if (schema->kind == LZ_SCHEMA_AXIOM) {
            compile_axiom(ground, schema);
        } else {
            compile_operator(made);
        }
    }
    ground->stack.count = 0;
    return true;
}

static void compile_schema(lz_ground *ground, uint32_t schema)
{
    draft made = {.ground = ground, .schema = schema};
    lz_ground_each(ground, ground->task->schemas.items[schema].needs, compile_match, &made);
}

static void compile_kind(lz_ground *ground, lz_schema_kind kind)
{
    for (uint32_t i = 0; i < ground->task->schemas.count; i++) {
        if (ground->task->schemas.items[i].kind == kind) {
            compile_schema(ground, i);
        }
    }
}

// Compiles one stratum's axioms, and returns the next stratum that has any, or LZ_NONE.
static uint32_t compile_stratum(lz_ground *ground, uint32_t stratum)
{
    uint32_t next = LZ_NONE;
    bool is_recursive = false;
    for (uint32_t i = 0; i < ground->task->schemas.count; i++) {
        const lz_task_schema *schema = &ground->task->schemas.items[i];
        if (schema->kind != LZ_SCHEMA_AXIOM) {
            continue;
        }
        const lz_task_relation *head = lz_ground_relation(ground, schema->effects[0].target);
        if (head->stratum == stratum) {
            compile_schema(ground, i);
            is_recursive |= head->is_recursive;
        } else if (head->stratum > stratum && head->stratum < next) {
            next = head->stratum;
        }
    }
    LZ_PUSH(&ground->model.strata, (lz_model_stratum){ground->model.axioms.count, is_recursive});
    return next;
}

void lz_ground_compile(lz_ground *ground)
{
    lz_model *model = &ground->model;
    LZ_RESERVE(&ground->stack, 64);
    LZ_RESERVE(&model->literals, 256);
    LZ_RESIZE(&ground->atom_propositions, ground->reachable_count);
    memset(ground->atom_propositions.items, 0xff, ground->reachable_count * sizeof(uint32_t));
    for (uint32_t stratum = 0; stratum != LZ_NONE;) {
        stratum = compile_stratum(ground, stratum);
    }
    compile_kind(ground, LZ_SCHEMA_ACTION);
    model->action_count = model->operators.count;
    compile_kind(ground, LZ_SCHEMA_RULE);
    ground->goal_is_impossible =
        !lz_ground_conjoin(ground, ground->task->goal, true) || !lz_ground_tidy(ground, 0);
    model->goal = lz_ground_keep(ground, 0);
    LZ_PUSH(&model->strata, (lz_model_stratum){model->axioms.count, false});
    lz_ground_link_effects(ground);
    model->state_words = lz_model_bit_words(model);
    for (uint32_t i = 0; i < ground->variable_values.count; i++) {
        LZ_PUSH(&model->slots, model->state_words++);
    }
}
