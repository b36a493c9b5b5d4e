// Arguments and the points at which they can be attacked. Most literals have one derivation, and
// most searches need only one argument, so the first is read straight off the ground rules. All
// minimal supports are worked out only if there is a choice and someone asks for more.
#include "argument/search.h"

enum {
    FEW_RULES = 16 // Up to here, insertion beats `qsort`.
};

static int compare_ids(const void *left, const void *right)
{
    return lz_order((*(delp_instance *const *)left)->entry.id,
                    (*(delp_instance *const *)right)->entry.id);
}

static void sort_rules(delp_instances *rules)
{
    if (rules->count > FEW_RULES) {
        LZ_SORT(rules, compare_ids);
        return;
    }
    for (uint32_t i = 1; i < rules->count; i++) {
        delp_instance *rule = rules->items[i];
        uint32_t at = i;
        for (; at > 0 && rules->items[at - 1]->entry.id > rule->entry.id; at--) {
            rules->items[at] = rules->items[at - 1];
        }
        rules->items[at] = rule;
    }
}

static bool has_several_rules(const delp_atom *atom)
{
    const delp_instance *strict = atom->strict_rules;
    const delp_instance *defeasible = atom->defeasible_rules;
    return strict != NULL ? strict->sibling != NULL || defeasible != NULL
                          : defeasible->sibling != NULL;
}

static bool has_another_reason(delp_search *search, const delp_atom *atom)
{
    for (const delp_instance *rule = atom->strict_rules; rule != NULL; rule = rule->sibling) {
        lz_delp_spend(search, rule->body_count);
        if (rule != atom->held_by && lz_delp_body_holds(search, rule)) {
            return true;
        }
    }
    return false;
}

// Follows one derivation, the first that was found or else the one in the closure, and leaves its
// defeasible rules in the buffer. Returns whether no atom on the way has another.
static bool trace(delp_search *search, delp_atom *conclusion, bool in_closure, delp_support *found)
{
    delp_atoms *walk = &search->buffers->walk;
    delp_instances *rules = &search->buffers->rules;
    uint64_t stamp = ++search->stamp;
    uint64_t signature = 0;
    bool only = true;
    walk->count = 0;
    rules->count = 0;
    lz_delp_visit(walk, conclusion, stamp);
    for (uint32_t i = 0; i < walk->count; i++) {
        const delp_atom *atom = walk->items[i];
        if (atom->strict) {
            continue;
        }
        delp_instance *rule = in_closure ? atom->held_by : atom->first;
        only = only && !(in_closure ? has_another_reason(search, atom) : has_several_rules(atom));
        if (rule->defeasible) {
            LZ_PUSH(rules, rule);
            signature |= lz_delp_bit(rule->entry.id % 64);
        }
        lz_delp_spend(search, 2 + rule->body_count);
        for (uint32_t j = 0; j < rule->body_count; j++) {
            lz_delp_visit(walk, rule->atoms[j], stamp);
        }
    }
    sort_rules(rules);
    *found = (delp_support){signature, rules->count, rules->items};
    return only;
}

static delp_argument *intern(delp_search *search, delp_atom *conclusion,
                             const delp_support *support)
{
    uint64_t folded = lz_delp_fold(0, conclusion->entry.id);
    for (uint32_t i = 0; i < support->count; i++) {
        folded = lz_delp_fold(folded, support->rules[i]->entry.id);
    }
    uint32_t hash = (uint32_t)(folded >> 32);
    for (delp_entry *entry = lz_delp_chain(&search->arguments, hash); entry; entry = entry->next) {
        delp_argument *old = (delp_argument *)entry;
        if (entry->hash == hash && old->conclusion == conclusion &&
            old->support.count == support->count &&
            lz_delp_is_subset(search, support, &old->support)) {
            return old;
        }
    }
    delp_argument *argument = lz_delp_allocate(search, sizeof *argument);
    argument->conclusion = conclusion;
    argument->support = lz_delp_copy_support(search, support);
    lz_delp_insert(search, &search->arguments, &argument->entry, hash);
    return argument;
}

// Whether the rules derive neither a contradiction nor something that they assume is absent.
static bool is_coherent(delp_search *search, const delp_support *support)
{
    lz_delp_closure_start(search);
    lz_delp_closure_add_heads(search, support);
    return lz_delp_closure_settle(search) && !lz_delp_closure_refutes(search, support);
}

static void list_first(delp_search *search, delp_atom *atom)
{
    delp_support support;
    bool only = trace(search, atom, false, &support);
    atom->listing = only ? DELP_FINISHED : DELP_STARTED;
    delp_argument *argument = intern(search, atom, &support);
    // Rules that allow a single derivation are minimal.
    if (is_coherent(search, &argument->support) && (only || trace(search, atom, true, &support))) {
        atom->arguments = argument;
    }
}

static void list_rest(delp_search *search, delp_atom *atom)
{
    const delp_argument *first = atom->arguments;
    delp_argument **end = first != NULL ? &atom->arguments->next : &atom->arguments;
    atom->listing = DELP_FINISHED;
    for (const delp_option *option = lz_delp_options(search, atom);
         option != NULL && !lz_delp_exhausted(search); option = option->next) {
        delp_argument *argument = intern(search, atom, &option->support);
        if (argument != first && is_coherent(search, &argument->support)) {
            *end = argument;
            end = &argument->next;
        }
    }
}

delp_argument *lz_delp_next_argument(delp_search *search, delp_atom *atom, delp_argument *previous)
{
    if (!atom->derivable || !lz_delp_spend(search, 1)) {
        return NULL;
    }
    if (atom->listing == DELP_NOT_STARTED) {
        list_first(search, atom);
    }
    delp_argument **next = previous != NULL ? &previous->next : &atom->arguments;
    if (*next == NULL && atom->listing != DELP_FINISHED) {
        list_rest(search, atom);
    }
    return lz_delp_exhausted(search) ? NULL : *next;
}

static void add_point(delp_search *search, delp_argument *target, delp_atom *rival,
                      delp_argument *attacked)
{
    if (rival->threat == NULL || rival->threat->target != target) {
        rival->threat = lz_delp_allocate(search, sizeof *rival->threat);
        *rival->threat = (delp_threat){target->threats, target, rival, NULL};
        target->threats = rival->threat;
    }
    delp_point *point = lz_delp_allocate(search, sizeof *point);
    *point = (delp_point){rival->threat->points, attacked};
    rival->threat->points = point;
}

static void add_sub_argument(delp_search *search, delp_argument *target, delp_argument *attacked)
{
    for (const delp_cell *rival = attacked->conclusion->rivals; rival; rival = rival->next) {
        add_point(search, target, rival->item, attacked);
    }
}

// The closure must be the target's.
static void add_sub_arguments(delp_search *search, delp_argument *target, delp_atom *atom)
{
    delp_support support;
    if (trace(search, atom, true, &support)) {
        add_sub_argument(search, target, intern(search, atom, &support));
        return;
    }
    for (const delp_option *option = lz_delp_options(search, atom);
         option != NULL && !lz_delp_exhausted(search); option = option->next) {
        if (lz_delp_is_subset(search, &option->support, &target->support)) {
            add_sub_argument(search, target, intern(search, atom, &option->support));
        }
    }
}

static void add_assumption(delp_search *search, delp_argument *target, delp_atom *assumption)
{
    delp_cell only;
    for (const delp_cell *cell = lz_delp_instances_of(assumption, &only);
         cell != NULL && !lz_delp_exhausted(search); cell = cell->next) {
        if (((const delp_atom *)cell->item)->derivable) {
            add_point(search, target, cell->item, NULL);
        }
    }
}

// Lists the argument's consequences that something disagrees with, and leaves its closure.
static const delp_atoms *find_contested(delp_search *search, const delp_argument *argument)
{
    const delp_atoms *closure = &search->buffers->closure;
    delp_atoms *points = &search->buffers->points;
    points->count = 0;
    is_coherent(search, &argument->support);
    uint64_t stamp = search->closure_stamp;
    for (uint32_t i = 0; i < closure->count; i++) {
        LZ_PUSH(points, closure->items[i]);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < points->count && !lz_delp_exhausted(search); i++) {
        if (lz_delp_rivals(search, points->items[i]) != NULL) {
            points->items[kept++] = points->items[i];
        }
    }
    points->count = kept;
    if (search->closure_stamp != stamp) {
        is_coherent(search, &argument->support);
    }
    return points;
}

delp_threat *lz_delp_threats(delp_search *search, delp_argument *argument)
{
    if (argument->has_threats) {
        return argument->threats;
    }
    argument->has_threats = true;
    const delp_atoms *contested = find_contested(search, argument);
    for (uint32_t i = contested->count; i-- > 0 && !lz_delp_exhausted(search);) {
        add_sub_arguments(search, argument, contested->items[i]);
    }
    for (uint32_t i = 0; i < argument->support.count; i++) {
        const delp_instance *rule = argument->support.rules[i];
        for (uint32_t j = 0; j < rule->assumption_count; j++) {
            add_assumption(search, argument, rule->atoms[rule->body_count + j]);
        }
    }
    return argument->threats;
}
