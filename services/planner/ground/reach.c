// Finds the atoms that could ever hold, by reading the schemas as Datalog clauses (Helmert 2009).
// Each new atom is joined only with older ones, so that every match is found exactly once.
#include "planner/ground/ground.h"

#include <string.h>

typedef struct clause {
    lz_task_pattern body;
    const lz_task_effect *effects; // Those that add, and have this `each`, are the heads.
    uint32_t effect_count;
    const lz_task_pattern *each;
} clause;

typedef struct trigger {
    clause *clause;
    uint32_t guard;
    struct trigger *next;
} trigger;

typedef struct program {
    lz_ground *ground;
    LZ_ARRAY(clause *) clauses;
    trigger **triggers; // A list for each relation.
    lz_arena arena;
} program;

// False only if the unchanging part of the task rules the formula out.
static bool is_possible(lz_ground *ground, const lz_formula *formula, bool positive)
{
    lz_amount left = 0;
    lz_amount right = 0;
    switch (formula->kind) {
    case LZ_FORMULA_ATOM:
        return lz_ground_relation(ground, formula)->is_changed ||
               (lz_ground_find(ground, formula) != LZ_NONE) == positive;
    case LZ_FORMULA_SAME:
        return (lz_ground_resolve(ground, formula->terms.items[0]) ==
                lz_ground_resolve(ground, formula->terms.items[1])) == positive;
    case LZ_FORMULA_NOT:
        return is_possible(ground, formula->parts.items[0], !positive);
    case LZ_FORMULA_AND:
    case LZ_FORMULA_OR: {
        bool needs_all = (formula->kind == LZ_FORMULA_AND) == positive;
        for (uint32_t i = 0; i < formula->parts.count; i++) {
            if (is_possible(ground, formula->parts.items[i], positive) != needs_all) {
                return !needs_all;
            }
        }
        return needs_all;
    }
    case LZ_FORMULA_EXISTS:
        return true;
    default:
        return !lz_ground_constant(ground, formula->parts.items[0], &left) ||
               !lz_ground_constant(ground, formula->parts.items[1], &right) ||
               lz_formula_compare(positive ? formula->kind : lz_formula_opposite(formula->kind),
                                  lz_amount_subtract(left, right));
    }
}

static bool add_heads(lz_ground_join *join)
{
    lz_ground *ground = join->ground;
    const clause *matched = join->context;
    if (++ground->matches > ground->options.budget.steps) {
        return false;
    }
    for (uint32_t i = 0; i < matched->body.rest.count; i++) {
        if (!is_possible(ground, matched->body.rest.items[i], true)) {
            return true;
        }
    }
    for (uint32_t i = 0; i < matched->effect_count; i++) {
        const lz_task_effect *effect = &matched->effects[i];
        if (effect->kind == LZ_CHANGE_ADD && effect->each == matched->each) {
            uint32_t objects[LZ_TASK_MAX_ARITY];
            lz_ground_resolve_all(ground, effect->target->terms, objects);
            lz_ground_atoms_add(&ground->atoms, effect->target->relation, objects, &ground->budget);
        }
    }
    return true;
}

static void *concatenate(lz_arena *arena, const void *first, size_t first_size, const void *second,
                         size_t second_size)
{
    char *both = lz_arena_alloc(arena, first_size + second_size);
    memcpy(both, first, first_size);
    memcpy(both + first_size, second, second_size);
    return both;
}

static lz_formulas join_formulas(lz_arena *arena, lz_formulas first, lz_formulas second)
{
    size_t size = sizeof *first.items;
    return (lz_formulas){
        concatenate(arena, first.items, first.count * size, second.items, second.count * size),
        first.count + second.count};
}

// Guards past the limit are left out, which can only make more atoms seem reachable.
static void add_guards(lz_arena *arena, lz_task_pattern *body, lz_formulas guards)
{
    uint32_t room = LZ_TASK_MAX_GUARDS - body->guards.count;
    guards.count = guards.count < room ? guards.count : room;
    body->guards = join_formulas(arena, body->guards, guards);
}

static lz_task_pattern body_for(lz_arena *arena, const lz_task_pattern *needs,
                                const lz_task_pattern *each)
{
    lz_task_pattern body = *needs;
    if (each != NULL) {
        size_t size = sizeof *body.variables.items;
        body.variables.items = concatenate(arena, body.variables.items, body.variables.count * size,
                                           each->variables.items, each->variables.count * size);
        body.variables.count += each->variables.count;
        add_guards(arena, &body, each->guards);
        body.rest = join_formulas(arena, body.rest, each->rest);
    }
    // One `exists` narrows the matches. More would multiply them.
    for (uint32_t i = 0; i < body.rest.count; i++) {
        if (body.rest.items[i]->kind == LZ_FORMULA_EXISTS) {
            add_guards(arena, &body, body.rest.items[i]->pattern->guards);
            break;
        }
    }
    return body;
}

static void add_clause(program *rules, const lz_task_schema *schema, uint32_t first, uint32_t count)
{
    clause *added = LZ_NEW(&rules->arena, clause, 1);
    const lz_task_pattern *each = schema->effects[first].each;
    *added = (clause){body_for(&rules->arena, schema->needs, each), schema->effects + first, count,
                      each};
    LZ_PUSH(&rules->clauses, added);
    for (uint32_t i = 0; i < added->body.guards.count; i++) {
        trigger **list = &rules->triggers[added->body.guards.items[i]->relation];
        trigger link = {added, i, *list};
        *list = lz_arena_copy(&rules->arena, &link, sizeof link);
    }
}

static void add_clauses(program *rules, const lz_task_schema *schema)
{
    bool has_plain = false;
    for (uint32_t i = 0; i < schema->effect_count; i++) {
        if (schema->effects[i].kind != LZ_CHANGE_ADD) {
            continue;
        }
        if (schema->effects[i].each != NULL) {
            add_clause(rules, schema, i, 1);
        } else if (!has_plain) {
            add_clause(rules, schema, i, schema->effect_count - i);
            has_plain = true;
        }
    }
}

static void run(const program *rules)
{
    lz_ground *ground = rules->ground;
    lz_ground_join join = {
        .ground = ground, .visit = add_heads, .atom_limit = ground->reachable_count};
    bool going = true;
    for (uint32_t i = 0; going && i < rules->clauses.count; i++) {
        join.context = rules->clauses.items[i];
        join.pattern = &rules->clauses.items[i]->body;
        going = lz_ground_join_all(&join);
    }
    for (uint32_t atom = join.atom_limit; going && atom < ground->atoms.list.count; atom++) {
        const trigger *next = rules->triggers[ground->atoms.list.items[atom].relation];
        for (; going && next != NULL; next = next->next) {
            join.context = next->clause;
            join.pattern = &next->clause->body;
            join.atom_limit = atom + 1;
            join.older_guards = next->guard;
            going = lz_ground_join_from(&join, next->guard, atom);
        }
    }
}

void lz_ground_reach(lz_ground *ground)
{
    const lz_task *task = ground->task;
    program rules = {.ground = ground};
    rules.triggers = LZ_NEW(&rules.arena, trigger *, task->relations.count);
    for (uint32_t i = 0; i < task->schemas.count; i++) {
        add_clauses(&rules, &task->schemas.items[i]);
    }
    ground->reachable_count = ground->atoms.list.count;
    run(&rules);
    ground->reachable_count = ground->atoms.list.count;
    LZ_FREE(&rules.clauses);
    lz_arena_free(&rules.arena);
}
