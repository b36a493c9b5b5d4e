// Says why there is no plan. An action that can never be done was never grounded, so this works on
// the schemas: from the part of the goal that cannot hold, to a schema that would give it, to the
// need of that schema that cannot hold, until nothing would give it or it comes round again.
#include "planner/explain.h"

#include <string.h>

enum {
    LONGEST_CHAIN = 64,
    STEPS = 2000000,
};

typedef struct inquiry {
    lz_ground *ground;
    const bool *possible; // For each literal of the model.
    lz_solution *solution;
    lz_solution_need found; // The last need to be blamed.
} inquiry;

static size_t bindings_size(const inquiry *ask)
{
    return ask->ground->task->variable_types.count * sizeof(uint32_t);
}

static bool blame(inquiry *ask, const lz_formula *formula, bool positive)
{
    const uint32_t *bindings =
        lz_arena_copy(&ask->solution->arena, ask->ground->bindings, bindings_size(ask));
    ask->found = (lz_solution_need){formula, !positive, bindings, LZ_NONE};
    ask->ground->budget.steps -= ask->ground->task->variable_types.count;
    return false;
}

// An atom that the model has no use for may be anything, if some schema changes it.
static bool atom_is_possible(const inquiry *ask, uint32_t atom, bool positive)
{
    const lz_ground *ground = ask->ground;
    if (atom == LZ_NONE) {
        return !positive;
    }
    uint32_t proposition = ground->atom_propositions.items[atom];
    if (proposition != LZ_NONE) {
        return ask->possible[lz_model_literal(proposition, positive)];
    }
    return positive ||
           ground->task->relations.items[ground->atoms.list.items[atom].relation].is_changed;
}

static bool is_possible(inquiry *ask, const lz_formula *formula, bool positive);

static bool all_possible(inquiry *ask, lz_formulas parts, bool positive)
{
    for (uint32_t i = 0; i < parts.count; i++) {
        if (!is_possible(ask, parts.items[i], positive)) {
            return false;
        }
    }
    return true;
}

// Goes backwards, so that it is the first part that stays blamed.
static bool any_possible(inquiry *ask, lz_formulas parts, bool positive)
{
    for (uint32_t i = parts.count; i-- > 0;) {
        if (is_possible(ask, parts.items[i], positive)) {
            return true;
        }
    }
    return false;
}

typedef struct probe {
    inquiry *ask;
    const lz_formula *next; // A guard to blame, under the first match, if it turns out to fail.
    bool has_blamed;
    lz_solution_need first;
} probe;

// Stops at a match that could hold.
static bool seek_possible(lz_ground_join *join)
{
    probe *look = join->context;
    for (uint32_t i = 0; i < join->pattern->guards.count; i++) {
        if (!atom_is_possible(look->ask, join->matched[i], true)) {
            return true;
        }
    }
    bool possible = all_possible(look->ask, join->pattern->rest, true);
    if (possible && look->next != NULL) {
        blame(look->ask, look->next, true);
    }
    if (!look->has_blamed) {
        look->first = look->ask->found;
        look->has_blamed = true;
    }
    return !possible;
}

static bool guards_possible(inquiry *ask, lz_formulas guards, const lz_formula *next)
{
    lz_task_pattern pattern = {.guards = guards};
    probe look = {.ask = ask, .next = next};
    return !lz_ground_each(ask->ground, &pattern, seek_possible, &look);
}

// The unchanging guards, if they can hold, may fill in some of the guilty one's variables.
static bool blame_guard(inquiry *ask, lz_formulas guards, const lz_formula *guilty)
{
    const lz_formula *unchanging[LZ_TASK_MAX_GUARDS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < guards.count; i++) {
        if (!lz_ground_relation(ask->ground, guards.items[i])->is_changed) {
            unchanging[count++] = guards.items[i];
        }
    }
    if (!guards_possible(ask, (lz_formulas){unchanging, count}, guilty)) {
        blame(ask, guilty, true);
    }
    return false;
}

// Blames a guard that fails alone, or else the first that fails given those before it, or else
// what fails in the first match.
static bool pattern_is_possible(inquiry *ask, const lz_task_pattern *pattern)
{
    lz_formulas guards = pattern->guards;
    for (uint32_t i = 0; i < guards.count; i++) {
        if (!guards_possible(ask, (lz_formulas){guards.items + i, 1}, NULL)) {
            return blame_guard(ask, guards, guards.items[i]);
        }
    }
    for (uint32_t i = 1; i <= guards.count; i++) {
        const lz_formula *next = i < guards.count ? guards.items[i] : NULL;
        if (!guards_possible(ask, (lz_formulas){guards.items, i}, next)) {
            return false;
        }
    }
    ask->found.formula = NULL;
    probe look = {.ask = ask};
    bool possible = !lz_ground_each(ask->ground, pattern, seek_possible, &look);
    ask->found = look.first;
    return possible;
}

// Stops at a match that must hold.
static bool seek_certain(lz_ground_join *join)
{
    return any_possible(join->context, join->pattern->rest, false) ||
           any_possible(join->context, join->pattern->guards, false);
}

static bool comparison_is_possible(inquiry *ask, const lz_formula *comparison, bool positive)
{
    uint32_t proposition = LZ_NONE;
    bool holds = lz_ground_find_comparison(ask->ground, comparison, positive, &proposition);
    return proposition != LZ_NONE ? ask->possible[lz_model_literal(proposition, true)] : holds;
}

static bool is_possible(inquiry *ask, const lz_formula *formula, bool positive)
{
    lz_ground *ground = ask->ground;
    switch (formula->kind) {
    case LZ_FORMULA_ATOM:
        return atom_is_possible(ask, lz_ground_find(ground, formula), positive) ||
               blame(ask, formula, positive);
    case LZ_FORMULA_SAME:
        return (lz_ground_resolve(ground, formula->terms.items[0]) ==
                lz_ground_resolve(ground, formula->terms.items[1])) == positive ||
               blame(ask, formula, positive);
    case LZ_FORMULA_NOT:
        return is_possible(ask, formula->parts.items[0], !positive);
    case LZ_FORMULA_AND:
    case LZ_FORMULA_OR:
        return (formula->kind == LZ_FORMULA_AND) == positive
                   ? all_possible(ask, formula->parts, positive)
                   : any_possible(ask, formula->parts, positive);
    case LZ_FORMULA_EXISTS:
        return positive ? pattern_is_possible(ask, formula->pattern)
                        : lz_ground_each(ground, formula->pattern, seek_certain, ask);
    default:
        return comparison_is_possible(ask, formula, positive) || blame(ask, formula, positive);
    }
}

static uint32_t object_in(const lz_solution_need *need, uint32_t position)
{
    return lz_task_resolve(need->bindings, need->formula->terms.items[position]);
}

// Binds an effect's variables, and no others, so that it gives the need.
static bool bind_effect(const inquiry *ask, const lz_task_effect *effect,
                        const lz_solution_need *need)
{
    lz_ground *ground = ask->ground;
    if (effect->kind != (need->negated ? LZ_CHANGE_DELETE : LZ_CHANGE_ADD) ||
        effect->target->relation != need->formula->relation) {
        return false;
    }
    memset(ground->bindings, 0xff, bindings_size(ask));
    ground->budget.steps -= ground->task->variable_types.count;
    for (uint32_t i = 0; i < effect->target->terms.count; i++) {
        uint32_t term = effect->target->terms.items[i];
        uint32_t wanted = object_in(need, i);
        uint32_t object = lz_ground_resolve(ground, term);
        uint32_t variable = term & ~LZ_TASK_VARIABLE;
        if (wanted == LZ_NONE || object == wanted) {
            continue;
        }
        if (object != LZ_NONE ||
            !lz_task_is_member(ground->task, ground->task->variable_types.items[variable],
                               wanted)) {
            return false;
        }
        ground->bindings[variable] = wanted;
    }
    return true;
}

static bool is_in_chain(const lz_solution *solution, const lz_solution_need *need)
{
    for (uint32_t i = 0; need->formula->kind == LZ_FORMULA_ATOM && i < solution->needs.count; i++) {
        const lz_solution_need *earlier = &solution->needs.items[i];
        bool same = earlier->formula->kind == LZ_FORMULA_ATOM &&
                    earlier->formula->relation == need->formula->relation &&
                    earlier->negated == need->negated;
        for (uint32_t k = 0; same && k < need->formula->terms.count; k++) {
            same = object_in(earlier, k) == object_in(need, k);
        }
        if (same) {
            return true;
        }
    }
    return false;
}

static bool effect_is_blocked(inquiry *ask, const lz_task_schema *schema,
                              const lz_task_effect *effect)
{
    ask->found.formula = NULL;
    if (pattern_is_possible(ask, schema->needs)) {
        if (effect->each == NULL) {
            return false;
        }
        // With the parameters unbound, only the guards of the effect's condition can be judged.
        lz_task_pattern guards = {.guards = effect->each->guards};
        return !pattern_is_possible(ask, &guards) && ask->found.formula != NULL;
    }
    return ask->found.formula != NULL;
}

// Finds what blocks a schema that would give the need, preferring something not yet in the chain.
static lz_solution_need next_need(inquiry *ask, const lz_solution_need *need)
{
    const lz_task *task = ask->ground->task;
    lz_solution_need loop = {0};
    for (uint32_t i = 0; need->formula->kind == LZ_FORMULA_ATOM && i < task->schemas.count; i++) {
        const lz_task_schema *schema = &task->schemas.items[i];
        for (uint32_t k = 0; k < schema->effect_count && ask->ground->budget.steps >= 0; k++) {
            if (!bind_effect(ask, &schema->effects[k], need) ||
                !effect_is_blocked(ask, schema, &schema->effects[k])) {
                continue;
            }
            ask->found.needed_by = i;
            if (!is_in_chain(ask->solution, &ask->found)) {
                return ask->found;
            }
            loop = loop.formula != NULL ? loop : ask->found;
        }
    }
    return loop;
}

static void follow_chain(inquiry *ask)
{
    lz_solution *solution = ask->solution;
    solution->obstacle = LZ_OBSTACLE_UNACHIEVABLE;
    for (lz_solution_need need = ask->found; need.formula != NULL;) {
        bool is_loop = is_in_chain(solution, &need);
        LZ_PUSH(&solution->needs, need);
        if (is_loop || solution->needs.count == LONGEST_CHAIN) {
            solution->obstacle = is_loop ? LZ_OBSTACLE_LOOP : LZ_OBSTACLE_UNACHIEVABLE;
            return;
        }
        need = next_need(ask, &need);
    }
    // A chain that was cut short may end in a need that something does achieve.
    solution->needs.count = ask->ground->budget.steps >= 0 ? solution->needs.count : 1;
}

void lz_explain_obstacle(lz_ground *ground, const bool *reached, lz_solution *solution)
{
    lz_plan_budget budget = ground->budget;
    ground->budget.steps = STEPS;
    inquiry ask = {.ground = ground, .possible = reached, .solution = solution};
    const lz_formula *goal = ground->task->goal;
    if (is_possible(&ask, goal, true) || ask.found.formula == NULL) {
        blame(&ask, goal, true);
        LZ_PUSH(&solution->needs, ask.found);
        solution->obstacle = LZ_OBSTACLE_CONFLICT;
    } else {
        follow_chain(&ask);
    }
    memset(ground->bindings, 0xff, bindings_size(&ask));
    ground->budget = budget;
}

void lz_solution_write_obstacle(const lz_task *task, const lz_solution *solution,
                                lz_solution_need_writer *write_need, const void *context,
                                lz_text *out)
{
    const lz_solution_need *needs = solution->needs.items;
    if (solution->needs.count == 1) {
        lz_text_add(out, solution->obstacle == LZ_OBSTACLE_CONFLICT
                             ? "no order of the actions achieves the goal "
                             : "nothing can achieve the goal ");
        write_need(context, &needs[0], out);
        return;
    }
    lz_text_add(out, "the goal ");
    write_need(context, &needs[0], out);
    for (uint32_t i = 1; i < solution->needs.count; i++) {
        lz_text_printf(out, "%s comes from %s, which needs ", i > 1 ? "; that" : "",
                       task->schemas.items[needs[i].needed_by].name);
        write_need(context, &needs[i], out);
    }
    lz_text_add(out, solution->obstacle == LZ_OBSTACLE_LOOP
                         ? ", so these actions need each other in a loop"
                         : ", and nothing can achieve that");
}
