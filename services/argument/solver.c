#include "argument/search.h"
#include "base/words.h"

#include <assert.h>

enum {
    KEPT_STEPS = 4000000 // After a longer search, its memory goes back to the system.
};

lz_delp_solver *lz_delp_solver_create(void)
{
    return lz_alloc(1, sizeof(lz_delp_solver));
}

static void free_working_memory(lz_delp_solver *solver)
{
    delp_buffers *buffers = &solver->buffers;
    LZ_FREE(&buffers->tasks);
    LZ_FREE(&buffers->proved);
    LZ_FREE(&buffers->closure);
    LZ_FREE(&buffers->walk);
    LZ_FREE(&buffers->suspects);
    LZ_FREE(&buffers->points);
    LZ_FREE(&buffers->rules);
    LZ_FREE(&buffers->choices);
    for (uint32_t side = 0; side < 2; side++) {
        LZ_FREE(&buffers->cones[side].atoms);
        LZ_FREE(&buffers->cones[side].rules);
        LZ_FREE(&buffers->owed[side]);
    }
    lz_arena_free(&solver->arena);
}

void lz_delp_solver_destroy(lz_delp_solver **solver)
{
    if (*solver != NULL) {
        free_working_memory(*solver);
        lz_delp_premises_free(&(*solver)->premises);
        free(*solver);
        *solver = NULL;
    }
}

int64_t lz_delp_allowance(const lz_delp_solver *solver)
{
    uint64_t budget = solver->premises.given.budget;
    return (int64_t)(budget < INT64_MAX ? budget : INT64_MAX);
}

static delp_search *start(lz_delp_solver *solver, const lz_delp_literal *query)
{
    if (solver->steps > KEPT_STEPS) {
        free_working_memory(solver);
    }
    lz_arena_reset(&solver->arena);
    solver->steps = 0;
    solver->search = (delp_search){.premises = &solver->premises,
                                   .rules = solver->premises.given.rules,
                                   .arena = &solver->arena,
                                   .buffers = &solver->buffers,
                                   .steps_left = lz_delp_allowance(solver)};
    delp_search *search = &solver->search;
    if (query != NULL) {
        search->query = (delp_pattern){lz_delp_signed(query->predicate, query->negated)};
        search->query.arity = search->rules->predicates.items[search->query.predicate].arity;
        search->query.terms =
            lz_arena_copy(search->arena, query->terms, search->query.arity * sizeof *query->terms);
    }
    return search;
}

static lz_delp_answer conclude(lz_delp_solver *solver, lz_delp_answer answer)
{
    solver->steps = (uint64_t)lz_delp_allowance(solver) - (uint64_t)solver->search.steps_left;
    solver->answer = lz_delp_exhausted(&solver->search) ? LZ_DELP_OVER_BUDGET : answer;
    return solver->answer;
}

static bool clashes(lz_delp_solver *solver, delp_atom *atom)
{
    delp_atom *opposite = atom->derivable ? lz_delp_opposite(&solver->search, atom) : NULL;
    if (opposite != NULL) {
        solver->sides[atom->predicate % 2] = atom;
        solver->sides[opposite->predicate % 2] = opposite;
    }
    return opposite != NULL;
}

static bool may_be_strict(const delp_premises *premises, uint32_t predicate)
{
    return premises->predicates.items[predicate].facts.count > 0 ||
           premises->given.rules->predicates.items[predicate].has_strict_rule;
}

// A rough bound on how many literals of a signed predicate follow strictly. It saturates.
static uint64_t estimate_size(const delp_premises *premises, uint32_t predicate)
{
    const lz_delp_rules *rules = premises->given.rules;
    const lz_ids *ids = &rules->predicates.items[predicate].rules;
    uint64_t any = (uint64_t)premises->given.fact_count + 1;
    uint64_t total = premises->predicates.items[predicate].facts.count;
    for (uint32_t i = 0; i < ids->count; i++) {
        const delp_rule *rule = &rules->list.items[ids->items[i]];
        uint64_t size = !rule->defeasible && lz_delp_is_enabled(premises, ids->items[i]);
        uint64_t unbound = rule->variables & ~(uint64_t)rule->has_self;
        for (uint32_t j = 0; j < rule->body_count && size < UINT32_MAX; j++) {
            const delp_pattern *condition = &rule->body[j];
            if ((condition->variables & unbound) != 0) {
                size *= rules->predicates.items[condition->predicate].has_strict_rule
                            ? any
                            : premises->predicates.items[condition->predicate].facts.count;
                unbound &= ~condition->variables;
            }
        }
        for (; unbound != 0 && size < UINT32_MAX; unbound &= unbound - 1) {
            size *= any;
        }
        total += size < UINT32_MAX ? size : UINT32_MAX;
    }
    return total;
}

// Of a predicate's two signs, the smaller is listed in full and the other only asked about.
static bool is_listed_sign(const delp_premises *premises, uint32_t predicate)
{
    uint64_t own = estimate_size(premises, predicate);
    uint64_t other = estimate_size(premises, predicate ^ 1);
    return own != other ? own < other : predicate % 2 == 1;
}

static bool predicate_clashes(lz_delp_solver *solver, uint32_t predicate)
{
    if (!may_be_strict(&solver->premises, predicate ^ 1) ||
        !is_listed_sign(&solver->premises, predicate)) {
        return false;
    }
    uint32_t distinct[LZ_DELP_MAX_ARITY];
    for (uint32_t i = 0; i < LZ_DELP_MAX_ARITY; i++) {
        distinct[i] = i;
    }
    delp_atom *call = lz_delp_ground(&solver->search, predicate, 0, distinct);
    delp_cell only;
    for (const delp_cell *cell = lz_delp_instances_of(call, &only); cell; cell = cell->next) {
        if (clashes(solver, cell->item)) {
            return true;
        }
    }
    return false;
}

static lz_delp_answer check_strict_part(lz_delp_solver *solver, const lz_delp_literal *query)
{
    start(solver, query)->strict_only = true;
    const lz_ids *lists[] = {&solver->premises.with_facts, &solver->search.rules->strict_heads};
    for (uint32_t list = 0; list < LZ_COUNT(lists); list++) {
        for (uint32_t i = 0; i < lists[list]->count; i++) {
            if (predicate_clashes(solver, lists[list]->items[i])) {
                return conclude(solver, LZ_DELP_CONTRADICTORY);
            }
        }
    }
    return conclude(solver, LZ_DELP_YES);
}

lz_delp_answer lz_delp_load(lz_delp_solver *solver, const lz_delp_case *given)
{
    lz_delp_premises_load(&solver->premises, given);
    solver->soundness = check_strict_part(solver, NULL);
    // A check that grounds nothing has nothing that a new constant could change.
    solver->recheck = given->rules->has_unbounded_strict && solver->steps > 0;
    return solver->soundness;
}

// Returns LZ_DELP_YES with a search started, or else the answer to the query.
static lz_delp_answer begin_query(lz_delp_solver *solver, const lz_delp_literal *query)
{
    if (solver->soundness != LZ_DELP_YES) {
        return solver->soundness; // The search that found it is still there to be explained.
    }
    if (query->predicate >= solver->premises.given.rules->predicates.count / 2) {
        start(solver, NULL);
        return conclude(solver, LZ_DELP_UNKNOWN);
    }
    delp_search *search = start(solver, query);
    if (solver->recheck && lz_delp_count_extras(search) > 0) {
        if (check_strict_part(solver, query) != LZ_DELP_YES) {
            return solver->answer;
        }
        start(solver, query);
    }
    return LZ_DELP_YES;
}

static delp_atom *ground_query(delp_search *search, uint32_t predicate)
{
    uint32_t constants[LZ_DELP_MAX_ARITY];
    uint32_t known = 0;
    for (uint32_t i = 0; i < search->query.arity; i++) {
        lz_delp_term term = search->query.terms[i];
        constants[i] = term.is_variable ? lz_delp_first_use(&search->query, i) : term.value;
        known |= (uint32_t)!term.is_variable << i;
    }
    return lz_delp_ground(search, predicate, known, constants);
}

lz_delp_answer lz_delp_ask(lz_delp_solver *solver, const lz_delp_literal *query)
{
    lz_delp_answer early = begin_query(solver, query);
    if (early != LZ_DELP_YES) {
        return early;
    }
    delp_search *search = &solver->search;
    for (uint32_t side = 0; side < 2; side++) {
        solver->sides[side] = ground_query(search, search->query.predicate ^ side);
        assert(!solver->sides[side]->open);
        solver->verdicts[side] = lz_delp_judge(search, solver->sides[side]);
        if (solver->verdicts[side].warranted) {
            return conclude(solver, side == 0 ? LZ_DELP_YES : LZ_DELP_NO);
        }
    }
    return conclude(solver, LZ_DELP_UNDECIDED);
}

lz_delp_answer lz_delp_list(lz_delp_solver *solver, const lz_delp_literal *query,
                            lz_delp_rows *warranted)
{
    warranted->constants.count = 0;
    warranted->count = 0;
    lz_delp_answer early = begin_query(solver, query);
    if (early != LZ_DELP_YES) {
        return early;
    }
    delp_search *search = &solver->search;
    delp_atom *call = ground_query(search, search->query.predicate);
    delp_cell only;
    for (const delp_cell *cell = lz_delp_instances_of(call, &only); cell; cell = cell->next) {
        delp_atom *atom = cell->item;
        if (lz_delp_judge(search, atom).warranted) {
            lz_words_append(&warranted->constants, atom->constants, search->query.arity);
            warranted->count++;
        }
    }
    if (lz_delp_exhausted(search)) {
        warranted->constants.count = 0;
        warranted->count = 0;
    }
    return conclude(solver, warranted->count > 0 ? LZ_DELP_YES : LZ_DELP_UNDECIDED);
}

uint64_t lz_delp_steps(const lz_delp_solver *solver)
{
    return solver->steps;
}

const char *lz_delp_answer_name(lz_delp_answer answer)
{
    static const char *const names[] = {
        [LZ_DELP_UNDECIDED] = "UNDECIDED",
        [LZ_DELP_YES] = "YES",
        [LZ_DELP_NO] = "NO",
        [LZ_DELP_UNKNOWN] = "UNKNOWN",
        [LZ_DELP_OVER_BUDGET] = "OVER_BUDGET",
        [LZ_DELP_CONTRADICTORY] = "CONTRADICTORY",
    };
    return names[answer];
}
