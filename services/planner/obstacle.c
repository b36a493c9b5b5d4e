// Says why there is no plan. An action that can never be done was never grounded, so this works on
// the schemas: from the part of the goal that cannot hold, to a schema that would give it, to the
// need of that schema that cannot hold, until nothing would give it or it comes round again.
#include "planner/explain.h"

#include <string.h>

enum {
    LONGEST_CHAIN = 24,
    MOST_FOLLOWED = 100,
    STEPS = 2000000,
};

typedef struct inquiry {
    lz_ground *ground;
    const bool *possible; // For each literal of the model.
    lz_solution *solution;
    lz_solution_need found;           // The last need to be blamed.
    LZ_ARRAY(lz_solution_need) chain; // The one being followed.
    uint32_t named;                   // How many objects its effects name.
    uint32_t followed;
    uint32_t best_merit;
} inquiry;

static size_t bindings_size(const inquiry *ask)
{
    return ask->ground->task->variable_types.count * sizeof(uint32_t);
}

static uint32_t type_of(const lz_task *task, uint32_t variable)
{
    return task->variable_types.items[variable & ~LZ_TASK_VARIABLE];
}

static bool blame(inquiry *ask, const lz_formula *formula, bool positive)
{
    const lz_task *task = ask->ground->task;
    uint32_t *bindings =
        lz_arena_copy(&ask->solution->arena, ask->ground->bindings, bindings_size(ask));
    for (uint32_t i = 0; i < formula->terms.count; i++) {
        // "Some villain" is the villain, if there is only one.
        uint32_t term = formula->terms.items[i];
        uint32_t type = lz_task_resolve(bindings, term) == LZ_NONE ? type_of(task, term) : LZ_NONE;
        if (type != LZ_NONE && task->types.items[type].members.count == 1) {
            bindings[term & ~LZ_TASK_VARIABLE] = task->types.items[type].members.items[0];
        }
    }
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

static bool is_changed(const inquiry *ask, const lz_formula *atom)
{
    return lz_ground_relation(ask->ground, atom)->is_changed;
}

// Writes the guards with the unchanging ones first, and returns how many those are.
static uint32_t order_guards(const inquiry *ask, lz_formulas guards, const lz_formula **ordered)
{
    uint32_t unchanging = 0;
    for (uint32_t i = 0; i < guards.count; i++) {
        unchanging += !is_changed(ask, guards.items[i]);
    }
    uint32_t next[] = {0, unchanging};
    for (uint32_t i = 0; i < guards.count; i++) {
        ordered[next[is_changed(ask, guards.items[i])]++] = guards.items[i];
    }
    return unchanging;
}

static bool bind_effect(const inquiry *ask, const lz_task_effect *effect,
                        const lz_solution_need *need);

static bool blamed_has_giver(inquiry *ask)
{
    lz_ground *ground = ask->ground;
    const lz_task *task = ground->task;
    const void *kept = lz_arena_copy(&ask->solution->arena, ground->bindings, bindings_size(ask));
    bool has_giver = false;
    for (uint32_t i = 0; ask->found.formula != NULL && i < task->schemas.count; i++) {
        const lz_task_schema *schema = &task->schemas.items[i];
        for (uint32_t k = 0; k < schema->effect_count && !has_giver; k++) {
            has_giver = ask->found.formula->kind == LZ_FORMULA_ATOM &&
                        bind_effect(ask, &schema->effects[k], &ask->found);
        }
    }
    memcpy(ground->bindings, kept, bindings_size(ask));
    return has_giver;
}

// Of guards that fail only together, the blame goes to the last that some action could see to. So a
// taker who cannot get to a thing is blamed, and not the thing for being elsewhere.
static void blame_one_of(inquiry *ask, const lz_formula **guards, uint32_t first, uint32_t last)
{
    guards_possible(ask, (lz_formulas){guards, last}, guards[last]);
    lz_solution_need fallback = ask->found;
    for (uint32_t i = last; !blamed_has_giver(ask);) {
        if (i-- == first) {
            ask->found = fallback;
            return;
        }
        const lz_formula *next = guards[i];
        guards[i] = guards[last];
        guards[last] = next;
        ask->found.formula = NULL;
        if (!guards_possible(ask, (lz_formulas){guards, last}, next)) {
            ask->found.formula = NULL;
        }
    }
}

// The unchanging guards say which objects the others are about, so they are bound first. Then the
// blame goes to a guard that fails even without the other changing ones, or else to one of the
// first few that fail together.
static bool every_guard_possible(inquiry *ask, lz_formulas guards)
{
    const lz_formula *ordered[LZ_TASK_MAX_GUARDS];
    uint32_t unchanging = order_guards(ask, guards, ordered);
    for (uint32_t i = 0; i < guards.count; i++) {
        uint32_t count = i < unchanging ? i : unchanging;
        const lz_formula *displaced = ordered[count];
        ordered[count] = ordered[i];
        if (!guards_possible(ask, (lz_formulas){ordered, count + 1}, NULL)) {
            guards_possible(ask, (lz_formulas){ordered, count}, ordered[count]);
            return false;
        }
        ordered[count] = displaced;
    }
    for (uint32_t i = unchanging + 1; i < guards.count; i++) {
        if (!guards_possible(ask, (lz_formulas){ordered, i + 1}, NULL)) {
            blame_one_of(ask, ordered, unchanging, i);
            return false;
        }
    }
    return true;
}

static bool pattern_is_possible(inquiry *ask, const lz_task_pattern *pattern)
{
    if (!every_guard_possible(ask, pattern->guards)) {
        return false;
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

static bool could_be_of(lz_ground *ground, uint32_t term, uint32_t type)
{
    const lz_task *task = ground->task;
    uint32_t object = lz_ground_resolve(ground, term);
    if (object != LZ_NONE || type == LZ_NONE) {
        return lz_task_is_member(task, type, object);
    }
    const lz_ids *members = &task->types.items[type].members;
    ground->budget.steps -= members->count;
    for (uint32_t i = 0; i < members->count; i++) {
        if (lz_task_is_member(task, type_of(task, term), members->items[i])) {
            return true;
        }
    }
    return false;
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
        if (wanted == LZ_NONE) {
            if (!could_be_of(ground, term, type_of(ground->task, need->formula->terms.items[i]))) {
                return false;
            }
        } else if (object == LZ_NONE &&
                   lz_task_is_member(ground->task, type_of(ground->task, term), wanted)) {
            ground->bindings[term & ~LZ_TASK_VARIABLE] = wanted;
        } else if (object != wanted) {
            return false;
        }
    }
    return true;
}

static bool is_in_chain(const inquiry *ask, const lz_solution_need *need)
{
    for (uint32_t i = 0; need->formula->kind == LZ_FORMULA_ATOM && i < ask->chain.count; i++) {
        const lz_solution_need *earlier = &ask->chain.items[i];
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

// A chain that ends in something that might have been otherwise says more than a loop, and a loop
// says more than an action that was never meant for the job. After that, a chain earns more the
// deeper it is, and the more objects its effects name outright.
static void offer_chain(inquiry *ask, lz_obstacle_kind obstacle)
{
    const lz_formula *last = LZ_LAST(&ask->chain).formula;
    bool is_fixed =
        last->kind == LZ_FORMULA_SAME || (last->kind == LZ_FORMULA_ATOM && !is_changed(ask, last));
    uint32_t interest = obstacle == LZ_OBSTACLE_LOOP ? 1 : is_fixed ? 0 : 2;
    uint32_t merit =
        interest * LONGEST_CHAIN * (LZ_TASK_MAX_ARITY + 1) + ask->chain.count + ask->named;
    if (merit > ask->best_merit && ask->ground->budget.steps >= 0) {
        lz_solution *solution = ask->solution;
        ask->best_merit = merit;
        solution->obstacle = obstacle;
        LZ_RESIZE(&solution->needs, ask->chain.count);
        memcpy(solution->needs.items, ask->chain.items,
               ask->chain.count * sizeof *ask->chain.items);
    }
}

static uint32_t count_objects(lz_task_terms terms)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < terms.count; i++) {
        count += (terms.items[i] & LZ_TASK_VARIABLE) == 0;
    }
    return count;
}

static void follow(inquiry *ask, lz_solution_need need);

// Follows what blocks each schema that would give the need. Returns whether there were any.
static bool follow_givers(inquiry *ask, const lz_solution_need *need)
{
    const lz_task *task = ask->ground->task;
    bool has_givers = false;
    for (uint32_t i = 0; need->formula->kind == LZ_FORMULA_ATOM && i < task->schemas.count; i++) {
        const lz_task_schema *schema = &task->schemas.items[i];
        for (uint32_t k = 0; k < schema->effect_count && ask->ground->budget.steps >= 0; k++) {
            if (bind_effect(ask, &schema->effects[k], need) &&
                effect_is_blocked(ask, schema, &schema->effects[k])) {
                ask->found.needed_by = i;
                uint32_t named = count_objects(schema->effects[k].target->terms);
                ask->named += named;
                follow(ask, ask->found);
                ask->named -= named;
                has_givers = true;
            }
        }
    }
    return has_givers;
}

static void follow(inquiry *ask, lz_solution_need need)
{
    if (ask->followed++ >= MOST_FOLLOWED) {
        return;
    }
    bool is_loop = is_in_chain(ask, &need);
    LZ_PUSH(&ask->chain, need);
    if (is_loop) {
        offer_chain(ask, LZ_OBSTACLE_LOOP);
    } else if (ask->chain.count == LONGEST_CHAIN || !follow_givers(ask, &need)) {
        offer_chain(ask, LZ_OBSTACLE_UNACHIEVABLE);
    }
    ask->chain.count--;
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
        LZ_PUSH(&solution->needs, ask.found);
        follow(&ask, ask.found);
        LZ_FREE(&ask.chain);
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
