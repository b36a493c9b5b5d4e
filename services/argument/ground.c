// Goal-directed grounding by tabling. Each call is tried once. A rule that needs a call's answers
// waits in a frame and is resumed for each, so cycles end and the C stack is only as deep as one
// rule's body. When no task is left, every atom that was called has all its instances.
#include "argument/search.h"

#include <string.h>

enum {
    FEW_RULES = 2 // Trying this many ground heads is quicker than looking one up.
};

/// A rule part of the way through its join. Since the join fixes what is bound at each move, going
/// back for another match needs no undoing.
struct delp_frame {
    const delp_rule *rule;
    const delp_move *move; // Where it waits.
    delp_atom *caller;     // NULL when the rule runs forwards.
    uint32_t *values;      // By variable.
    delp_atom **matched;   // By position in the body.
};

static void advance(delp_search *search, delp_frame *frame, const delp_move *move);

static bool agrees(const uint32_t *wanted, uint32_t known, const uint32_t *constants)
{
    for (; known != 0; known &= known - 1) {
        if (wanted[__builtin_ctz(known)] != constants[__builtin_ctz(known)]) {
            return false;
        }
    }
    return true;
}

static delp_atom *intern(delp_search *search, uint32_t predicate, uint32_t arity, uint32_t known,
                         const uint32_t *constants)
{
    uint64_t folded = lz_delp_fold(0, lz_table_pair(known, predicate));
    for (uint32_t i = 0; i < arity; i++) {
        folded = lz_delp_fold(folded, constants[i]);
    }
    uint32_t hash = (uint32_t)(folded >> 32);
    lz_delp_spend(search, 2 + arity);
    for (delp_entry *entry = lz_delp_chain(&search->atoms, hash); entry; entry = entry->next) {
        delp_atom *atom = (delp_atom *)entry;
        if (entry->hash == hash && atom->predicate == predicate && atom->known == known &&
            agrees(atom->constants, lz_delp_all_arguments(arity), constants)) {
            return atom;
        }
    }
    delp_atom *atom = lz_delp_allocate(search, sizeof *atom + arity * sizeof *constants);
    atom->predicate = predicate;
    atom->known = known;
    atom->open = known != lz_delp_all_arguments(arity);
    for (uint32_t i = 0; i < arity; i++) {
        atom->constants[i] = constants[i];
    }
    lz_delp_insert(search, &search->atoms, &atom->entry, hash);
    return atom;
}

static bool repeats_agree(const delp_atom *call, const delp_atom *answer)
{
    for (uint32_t open = answer->known & ~call->known; open != 0; open &= open - 1) {
        int position = __builtin_ctz(open);
        if (answer->constants[position] != answer->constants[call->constants[position]]) {
            return false;
        }
    }
    return true;
}

static void add_answer(delp_search *search, delp_atom *call, delp_atom *answer)
{
    answer->called = true; // The open call tries every clause that a call for this one would.
    bool is_new = false;
    lz_delp_pair(search, &search->answers, call->entry.id, answer->entry.id, 0, &is_new);
    if (is_new && repeats_agree(call, answer)) {
        lz_delp_prepend(search, &call->answers, answer);
        lz_delp_wake(search, call->waiting, answer);
    }
}

// An atom's facts are always looked up before its rules are tried, so nothing waits for it yet.
static void accept_fact(delp_atom *atom, const lz_delp_fact *fact)
{
    if (atom->fact == NULL) {
        atom->fact = fact;
        atom->derivable = true;
        atom->strict = true;
    }
}

static delp_atom *atom_of_fact(delp_search *search, uint32_t predicate, const lz_delp_fact *fact)
{
    uint32_t arity = search->rules->predicates.items[predicate].arity;
    delp_atom *atom =
        intern(search, predicate, arity, lz_delp_all_arguments(arity), fact->arguments);
    accept_fact(atom, fact);
    return atom;
}

// Returns the next fact with the known constants and moves `*posting` past it, or returns NULL.
static const lz_delp_fact *next_fact(delp_search *search, uint32_t *posting, uint32_t known,
                                     const uint32_t *constants)
{
    while (*posting != LZ_NONE && lz_delp_spend(search, 1)) {
        delp_posting found = search->premises->postings.items[*posting];
        const lz_delp_fact *fact = &search->premises->given.facts[found.fact];
        *posting = found.next;
        if (agrees(constants, known, fact->arguments)) {
            return fact;
        }
    }
    return NULL;
}

static delp_atom *call(delp_search *search, uint32_t predicate, uint32_t arity, uint32_t known,
                       const uint32_t *constants)
{
    delp_atom *atom = intern(search, predicate, arity, known, constants);
    if (atom->called) {
        return atom;
    }
    atom->called = true;
    uint32_t posting = lz_delp_candidates(search->premises, predicate, known, constants);
    const lz_delp_fact *fact = NULL;
    while ((fact = next_fact(search, &posting, known, constants)) != NULL) {
        if (!atom->open) {
            accept_fact(atom, fact);
            break;
        }
        add_answer(search, atom, atom_of_fact(search, predicate, fact));
    }
    if (search->rules->predicates.items[predicate].rules.count > 0) {
        LZ_PUSH(&search->buffers->tasks, (delp_task){NULL, atom});
    }
    return atom;
}

static uint32_t value_of(const delp_frame *frame, lz_delp_term term)
{
    return term.is_variable ? frame->values[term.value] : term.value;
}

// Fills in what is bound, and returns which arguments those are.
static uint32_t substitute(const delp_frame *frame, const delp_pattern *pattern, uint64_t bound,
                           uint32_t *constants)
{
    uint32_t known = 0;
    for (uint32_t i = 0; i < pattern->arity; i++) {
        bool is_known = (lz_delp_variables_of(pattern->terms[i]) & ~bound) == 0;
        constants[i] =
            is_known ? value_of(frame, pattern->terms[i]) : lz_delp_first_use(pattern, i);
        known |= (uint32_t)is_known << i;
    }
    return known;
}

static bool unify(delp_frame *frame, const delp_pattern *pattern, uint32_t known,
                  const uint32_t *constants, uint64_t *bound)
{
    for (; known != 0; known &= known - 1) {
        lz_delp_term term = pattern->terms[__builtin_ctz(known)];
        uint32_t constant = constants[__builtin_ctz(known)];
        if ((lz_delp_variables_of(term) & ~*bound) != 0) {
            frame->values[term.value] = constant;
            *bound |= lz_delp_bit(term.value);
        } else if (value_of(frame, term) != constant) {
            return false;
        }
    }
    return true;
}

static delp_atom *call_pattern(delp_search *search, const delp_frame *frame,
                               const delp_pattern *pattern)
{
    uint32_t constants[LZ_DELP_MAX_ARITY];
    uint32_t known = substitute(frame, pattern, frame->rule->variables, constants);
    return call(search, pattern->predicate, pattern->arity, known, constants);
}

static void record(delp_search *search, const delp_frame *frame, delp_atom *head)
{
    const delp_rule *rule = frame->rule;
    delp_atom *atoms[LZ_DELP_MAX_BODY];
    for (uint32_t i = 0; i < rule->body_count; i++) {
        atoms[i] = frame->matched[i];
        if (atoms[i] == head) {
            return; // It adds nothing to any derivation.
        }
    }
    for (uint32_t i = 0; i < rule->assumption_count; i++) {
        atoms[rule->body_count + i] = call_pattern(search, frame, &rule->assumptions[i]);
    }
    lz_delp_add_instance(search, rule, head, atoms);
}

static void finish(delp_search *search, const delp_frame *frame)
{
    delp_atom *head = frame->caller;
    lz_delp_spend(search, 4 + frame->rule->body_count);
    if (head == NULL) {
        head = call_pattern(search, frame, &frame->rule->head);
    } else if (head->open) {
        uint32_t constants[LZ_DELP_MAX_ARITY];
        uint32_t known = substitute(frame, &frame->rule->head, UINT64_MAX, constants);
        head = intern(search, head->predicate, frame->rule->head.arity, known, constants);
        add_answer(search, frame->caller, head);
    }
    record(search, frame, head);
}

static void resume(delp_search *search, delp_frame *frame, const delp_move *move, delp_atom *answer)
{
    const delp_pattern *pattern = &frame->rule->body[move->index];
    uint64_t bound = move->bound;
    if ((pattern->variables & ~bound) == 0 ||
        unify(frame, pattern, answer->known, answer->constants, &bound)) {
        frame->matched[move->index] = answer;
        advance(search, frame, move + 1);
    }
}

static delp_frame *suspend(delp_search *search, const delp_frame *frame, const delp_move *move)
{
    size_t matched = frame->rule->body_count * sizeof *frame->matched;
    size_t values = frame->rule->variable_count * sizeof *frame->values;
    delp_frame *copy = lz_delp_allocate(search, sizeof *copy + matched + values);
    *copy = (delp_frame){frame->rule, move, frame->caller};
    copy->matched = memcpy(copy + 1, frame->matched, matched);
    copy->values = memcpy(copy->matched + frame->rule->body_count, frame->values, values);
    return copy;
}

static void match_facts(delp_search *search, delp_frame *frame, const delp_move *move,
                        uint32_t known, const uint32_t *constants)
{
    const delp_pattern *pattern = &frame->rule->body[move->index];
    uint32_t posting = lz_delp_candidates(search->premises, pattern->predicate, known, constants);
    const lz_delp_fact *fact = NULL;
    while ((fact = next_fact(search, &posting, known, constants)) != NULL) {
        resume(search, frame, move, atom_of_fact(search, pattern->predicate, fact));
        if (known == lz_delp_all_arguments(pattern->arity)) {
            return;
        }
    }
}

static void match(delp_search *search, delp_frame *frame, const delp_move *move)
{
    const delp_pattern *pattern = &frame->rule->body[move->index];
    uint32_t constants[LZ_DELP_MAX_ARITY];
    uint32_t known = substitute(frame, pattern, move->bound, constants);
    if (search->rules->predicates.items[pattern->predicate].rules.count == 0) {
        match_facts(search, frame, move, known, constants);
        return;
    }
    delp_atom *atom = call(search, pattern->predicate, pattern->arity, known, constants);
    if (atom->derivable) {
        resume(search, frame, move, atom);
        return;
    }
    delp_frame *waiting = suspend(search, frame, move);
    lz_delp_prepend(search, &atom->waiting, waiting);
    for (const delp_cell *answer = atom->answers; answer != NULL; answer = answer->next) {
        lz_delp_spend(search, 4);
        LZ_PUSH(&search->buffers->tasks, (delp_task){waiting, answer->item});
    }
}

static bool passes(const delp_search *search, const delp_frame *frame,
                   const lz_delp_comparison *comparison)
{
    const lz_delp_constants *constants = &search->premises->given.constants;
    uint32_t left = value_of(frame, comparison->left);
    uint32_t right = value_of(frame, comparison->right);
    lz_delp_operator test = comparison->test;
    if (test == LZ_DELP_EQUAL || test == LZ_DELP_UNEQUAL) {
        return (left == right) == (test == LZ_DELP_EQUAL);
    }
    int sign = 0;
    if (!constants->order(constants->context, left, right, &sign)) {
        return false;
    }
    if (sign == 0) {
        return test == LZ_DELP_AT_MOST || test == LZ_DELP_AT_LEAST;
    }
    return (sign < 0) == (test == LZ_DELP_LESS || test == LZ_DELP_AT_MOST);
}

static void assign(delp_frame *frame, const lz_delp_comparison *equality, uint64_t bound)
{
    if ((lz_delp_variables_of(equality->left) & ~bound) != 0) {
        frame->values[equality->left.value] = value_of(frame, equality->right);
    } else {
        frame->values[equality->right.value] = value_of(frame, equality->left);
    }
}

uint32_t lz_delp_count_extras(delp_search *search)
{
    if (search->has_extras) {
        return search->extra_count;
    }
    search->has_extras = true;
    lz_delp_universe(search->premises);
    search->extras = LZ_NEW(search->arena, uint32_t, search->query.arity);
    for (uint32_t i = 0; i < search->query.arity; i++) {
        lz_delp_term term = search->query.terms[i];
        if (!term.is_variable &&
            lz_table_get(&search->premises->in_universe, term.value) == LZ_NONE) {
            search->extras[search->extra_count++] = term.value;
        }
    }
    return search->extra_count;
}

static void enumerate(delp_search *search, delp_frame *frame, const delp_move *move)
{
    const lz_ids *universe = lz_delp_universe(search->premises);
    uint32_t count = universe->count + lz_delp_count_extras(search);
    for (uint32_t i = 0; i < count && !lz_delp_exhausted(search); i++) {
        frame->values[move->index] =
            i < universe->count ? universe->items[i] : search->extras[i - universe->count];
        advance(search, frame, move + 1);
    }
}

static void advance(delp_search *search, delp_frame *frame, const delp_move *move)
{
    if (!lz_delp_spend(search, 2)) {
        return;
    }
    switch (move->kind) {
    case DELP_MATCH:
        match(search, frame, move);
        break;
    case DELP_TEST:
        if (passes(search, frame, &frame->rule->comparisons[move->index])) {
            advance(search, frame, move + 1);
        }
        break;
    case DELP_ASSIGN:
        assign(frame, &frame->rule->comparisons[move->index], move->bound);
        advance(search, frame, move + 1);
        break;
    case DELP_ENUMERATE:
        enumerate(search, frame, move);
        break;
    case DELP_FINISH:
        finish(search, frame);
        break;
    }
}

// Runs a rule with the atom as its head, or at `position` in its body unless that is LZ_NONE.
static void run_rule(delp_search *search, const delp_rule *rule, delp_atom *atom, uint32_t position)
{
    uint32_t values[LZ_DELP_MAX_VARIABLES];
    delp_atom *matched[LZ_DELP_MAX_BODY];
    bool backwards = position == LZ_NONE;
    delp_frame frame = {rule, NULL, backwards ? atom : NULL, values, matched};
    const delp_pattern *pattern = backwards ? &rule->head : &rule->body[position];
    uint64_t bound = rule->has_self;
    values[0] = search->premises->given.self;
    if (!unify(&frame, pattern, atom->known, atom->constants, &bound)) {
        return;
    }
    memset(matched, 0, rule->body_count * sizeof *matched);
    if (backwards && bound == (rule->head.variables | rule->has_self)) {
        advance(search, &frame, rule->join);
        return;
    }
    if (!backwards) {
        matched[position] = atom;
    }
    lz_delp_spend(search, 4 * (rule->body_count + rule->comparison_count + rule->variable_count));
    advance(search, &frame, lz_delp_order_join(rule, bound, position, search->arena));
}

static void try_each(delp_search *search, delp_atom *atom, const lz_ids *ids)
{
    for (uint32_t i = 0; i < ids->count && lz_delp_spend(search, 1); i++) {
        const delp_rule *rule = &search->rules->list.items[ids->items[i]];
        if (lz_delp_is_enabled(search->premises, ids->items[i]) &&
            !(rule->defeasible && search->strict_only)) {
            run_rule(search, rule, atom, LZ_NONE);
        }
    }
}

static void try_rules(delp_search *search, delp_atom *atom)
{
    const delp_predicate *predicate = &search->rules->predicates.items[atom->predicate];
    if (atom->open || predicate->rules.count <= predicate->general_rules.count + FEW_RULES) {
        try_each(search, atom, &predicate->rules);
        return;
    }
    uint32_t hash = lz_delp_hash_constants(atom->constants, predicate->arity);
    uint32_t group = lz_table_get(&search->rules->group_of, lz_table_pair(atom->predicate, hash));
    if (group != LZ_NONE) {
        try_each(search, atom, &search->rules->groups.items[group]);
    }
    try_each(search, atom, &predicate->general_rules);
}

static void run_tasks(delp_search *search)
{
    delp_buffers *buffers = search->buffers;
    while (buffers->tasks.count > 0 && !lz_delp_exhausted(search)) {
        delp_task task = buffers->tasks.items[--buffers->tasks.count];
        if (task.frame == NULL) {
            try_rules(search, task.atom);
        } else {
            resume(search, task.frame, task.frame->move, task.atom);
        }
    }
    buffers->tasks.count = 0;
}

delp_atom *lz_delp_ground(delp_search *search, uint32_t predicate, uint32_t known,
                          const uint32_t *constants)
{
    uint32_t arity = search->rules->predicates.items[predicate].arity;
    delp_atom *atom = call(search, predicate, arity, known, constants);
    run_tasks(search);
    return atom;
}

void lz_delp_ground_forwards(delp_search *search, delp_atom *atom)
{
    if (atom->pushed || !search->premises->predicates.items[atom->predicate].can_clash) {
        return;
    }
    atom->pushed = true;
    const delp_predicate *predicate = &search->rules->predicates.items[atom->predicate];
    for (uint32_t i = 0; i < predicate->strict_uses.count && lz_delp_spend(search, 1); i++) {
        delp_use use = predicate->strict_uses.items[i];
        const delp_rule *rule = &search->rules->list.items[use.rule];
        if (lz_delp_is_enabled(search->premises, use.rule) &&
            search->premises->predicates.items[rule->head.predicate].can_clash) {
            run_rule(search, rule, atom, use.position);
        }
    }
    run_tasks(search);
}
