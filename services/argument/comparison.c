// Which of two arguments is stronger: by the author's ranks, and then by generalized specificity.
//
// One argument fails to be at least as specific as another when there is a witness: a set H of
// literals that activates it non-trivially and does not activate the other. Rather than try every
// H, the search builds the complement of one. It excludes the other's conclusion, and blocks each
// rule for an excluded atom by excluding one atom of its body. Then it does the same for its own
// conclusion, with strict rules alone. H is all that is left, and it is a witness if it still
// activates the argument. Without alternative strict rules this is just a search for a path, so
// the width of a body, which makes the candidates for H multiply, costs nothing.
#include "argument/search.h"

/// How far an atom is kept out of H. Each level implies the one before.
enum {
    ALLOWED,
    NOT_STRICTLY, // H and the strict rules must not derive it.
    NOT_BY_OTHER, // Nor may they with the other argument's rules.
};

typedef struct witness_search {
    delp_search *search;
    uint32_t own; // Which of the two cones must be activated.
    uint32_t other;
    uint32_t met[2]; // How many of the rules owed at each level are blocked.
} witness_search;

static bool has_higher_rule(delp_search *search, const delp_support *high, const delp_support *low)
{
    for (uint32_t i = 0; i < high->count; i++) {
        if (high->rules[i]->rank == LZ_NONE || !lz_delp_spend(search, low->count)) {
            continue;
        }
        for (uint32_t j = 0; j < low->count; j++) {
            if (lz_delp_outranks(search->rules, high->rules[i]->rank, low->rules[j]->rank)) {
                return true;
            }
        }
    }
    return false;
}

static delp_notes *notes_of(delp_atom *atom, uint64_t stamp)
{
    if (atom->visited != stamp) {
        atom->visited = stamp;
        atom->notes = (delp_notes){0};
    }
    return &atom->notes;
}

// A strict rule with no body is a fact, and facts take no part in activation.
static void add_rules_for(const delp_atom *atom, delp_instance *defeasible, delp_instances *rules)
{
    if (defeasible != NULL) {
        LZ_PUSH(rules, defeasible);
    }
    for (delp_instance *rule = atom->strict_rules; rule != NULL; rule = rule->sibling) {
        if (rule->body_count > 0) {
            LZ_PUSH(rules, rule);
        }
    }
}

static void enter_cone(delp_cone *cone, uint32_t side, delp_atom *atom, uint64_t stamp)
{
    delp_notes *notes = notes_of(atom, stamp);
    if (!notes->in_cone[side]) {
        notes->in_cone[side] = true;
        LZ_PUSH(&cone->atoms, atom);
        add_rules_for(atom, notes->rule[side], &cone->rules);
    }
}

// The cone is all that can help the argument's rules and the strict ones to its conclusion.
static void build_cone(delp_search *search, const delp_argument *argument, uint32_t side,
                       uint64_t stamp)
{
    delp_cone *cone = &search->buffers->cones[side];
    cone->atoms.count = 0;
    cone->rules.count = 0;
    for (uint32_t i = 0; i < argument->support.count; i++) {
        delp_instance *rule = argument->support.rules[i];
        notes_of(rule->head, stamp)->rule[side] = rule;
    }
    enter_cone(cone, side, argument->conclusion, stamp);
    for (uint32_t i = 0; i < cone->rules.count; i++) {
        const delp_instance *rule = cone->rules.items[i];
        lz_delp_spend(search, 2 + rule->body_count);
        for (uint32_t j = 0; j < rule->body_count; j++) {
            enter_cone(cone, side, rule->atoms[j], stamp);
        }
    }
}

// Whether the rule could fire for the argument even though it is blocked for the other. That takes
// a rule that the other lacks, here or further down.
static bool is_exposed(const witness_search *witness, const delp_instance *rule)
{
    for (uint32_t i = 0; i < rule->body_count; i++) {
        if (rule->atoms[i]->notes.exposed) {
            return true;
        }
    }
    return rule->defeasible && rule->head->notes.rule[witness->other] != rule;
}

static void mark_exposed(witness_search *witness)
{
    const delp_instances *rules = &witness->search->buffers->cones[witness->own].rules;
    for (bool changed = true; changed && lz_delp_spend(witness->search, rules->count);) {
        changed = false;
        for (uint32_t i = rules->count; i-- > 0;) {
            if (!rules->items[i]->head->notes.exposed && is_exposed(witness, rules->items[i])) {
                rules->items[i]->head->notes.exposed = true;
                changed = true;
            }
        }
    }
}

static bool can_fire(const witness_search *witness, const delp_instance *rule)
{
    for (uint32_t i = 0; i < rule->body_count; i++) {
        if (rule->atoms[i]->notes.exclusion != ALLOWED && !rule->atoms[i]->notes.reached) {
            return false;
        }
    }
    return rule->head->notes.exclusion != NOT_BY_OTHER || is_exposed(witness, rule);
}

static void require(witness_search *witness, delp_atom *atom, uint64_t stamp)
{
    if (atom->notes.exclusion != ALLOWED && atom->required != stamp) {
        atom->required = stamp;
        atom->notes.reached = false;
        add_rules_for(atom, atom->notes.rule[witness->own], &witness->search->buffers->rules);
    }
}

// False if no way of blocking the rules still owed can leave the argument activated. It is exact
// once none is owed. Everything that is not excluded is in H, so only the excluded atoms that lead
// straight to the conclusion have to be derived.
static bool stays_active(witness_search *witness)
{
    delp_search *search = witness->search;
    delp_atom *conclusion = search->buffers->cones[witness->own].atoms.items[0];
    delp_instances *rules = &search->buffers->rules;
    uint64_t stamp = ++search->stamp;
    uint64_t size = 1;
    rules->count = 0;
    require(witness, conclusion, stamp);
    for (uint32_t i = 0; i < rules->count; i++) {
        const delp_instance *rule = rules->items[i];
        size += 1 + rule->body_count;
        for (uint32_t j = 0; j < rule->body_count; j++) {
            require(witness, rule->atoms[j], stamp);
        }
    }
    bool changed = true;
    while (changed && !conclusion->notes.reached && lz_delp_spend(search, size)) {
        changed = false;
        for (uint32_t i = rules->count; i-- > 0;) {
            const delp_instance *rule = rules->items[i];
            if (!rule->head->notes.reached && can_fire(witness, rule)) {
                rule->head->notes.reached = true;
                changed = true;
            }
        }
    }
    return conclusion->notes.reached;
}

static bool is_essential(witness_search *witness, delp_atom *atom)
{
    uint8_t previous = atom->notes.exclusion;
    atom->notes.exclusion = NOT_BY_OTHER;
    bool essential = atom->notes.in_cone[witness->own] && !stays_active(witness);
    atom->notes.exclusion = previous;
    return essential;
}

static bool body_is_pinned(const delp_instance *rule)
{
    for (uint32_t i = 0; i < rule->body_count; i++) {
        if (!rule->atoms[i]->notes.pinned) {
            return false;
        }
    }
    return true;
}

// Pins atoms that the other derives from every H that activates the argument. They can never be
// excluded, which spares the search from finding that out along each path to them.
static void pin_inevitable(witness_search *witness)
{
    const delp_instances *rules = &witness->search->buffers->cones[witness->other].rules;
    for (uint32_t i = rules->count; i-- > 0 && lz_delp_spend(witness->search, 2);) {
        const delp_instance *rule = rules->items[i];
        for (uint32_t j = 0; j < rule->body_count; j++) {
            delp_notes *notes = &rule->atoms[j]->notes;
            if (!notes->pinned && !notes->probed) {
                notes->probed = true;
                notes->pinned = is_essential(witness, rule->atoms[j]);
            }
        }
        rule->head->notes.pinned |= body_is_pinned(rule);
    }
}

static delp_instances *owed_at(const witness_search *witness, uint8_t level)
{
    return &witness->search->buffers->owed[level - 1];
}

static void exclude(witness_search *witness, delp_atom *atom, uint8_t level)
{
    delp_instance *defeasible = level == NOT_BY_OTHER ? atom->notes.rule[witness->other] : NULL;
    uint32_t before = owed_at(witness, level)->count;
    atom->notes.exclusion = level;
    add_rules_for(atom, defeasible, owed_at(witness, level));
    lz_delp_spend(witness->search, 2 + owed_at(witness, level)->count - before);
}

// A strict rule with one condition leaves no choice, and knowing that early prunes the search.
static void exclude_own_conclusion(witness_search *witness)
{
    const delp_instances *owed = owed_at(witness, NOT_STRICTLY);
    exclude(witness, witness->search->buffers->cones[witness->own].atoms.items[0], NOT_STRICTLY);
    for (uint32_t i = 0; i < owed->count; i++) {
        delp_atom *condition = owed->items[i]->atoms[0];
        if (owed->items[i]->body_count == 1 && condition->notes.exclusion == ALLOWED) {
            exclude(witness, condition, NOT_STRICTLY);
        }
    }
}

static bool is_blocked(const delp_instance *rule, uint8_t level)
{
    for (uint32_t i = 0; i < rule->body_count; i++) {
        if (rule->atoms[i]->notes.exclusion >= level) {
            return true;
        }
    }
    return false;
}

// Opens a choice for the next rule that is not blocked yet. Returns false if there is none.
static bool open_choice(witness_search *witness)
{
    for (uint8_t level = NOT_BY_OTHER; level >= NOT_STRICTLY; level--) {
        const delp_instances *owed = owed_at(witness, level);
        while (witness->met[level - 1] < owed->count) {
            const delp_instance *rule = owed->items[witness->met[level - 1]++];
            lz_delp_spend(witness->search, 1 + rule->body_count);
            if (!is_blocked(rule, level)) {
                delp_buffers *buffers = witness->search->buffers;
                delp_choice choice = {.rule = rule,
                                      .level = level,
                                      .met = {witness->met[0], witness->met[1]},
                                      .owed = {buffers->owed[0].count, buffers->owed[1].count}};
                LZ_PUSH(&buffers->choices, choice);
                return true;
            }
        }
    }
    return false;
}

// Takes back the atom that the choice excluded, and excludes the next one that might work.
static bool choose_next(witness_search *witness, delp_choice *choice)
{
    for (;;) {
        if (choice->tried > 0) {
            choice->rule->atoms[choice->tried - 1]->notes.exclusion = choice->previous;
        }
        for (uint32_t i = 0; i < 2; i++) {
            witness->met[i] = choice->met[i];
            witness->search->buffers->owed[i].count = choice->owed[i];
        }
        if (choice->tried == choice->rule->body_count || !lz_delp_spend(witness->search, 2)) {
            return false;
        }
        delp_atom *atom = choice->rule->atoms[choice->tried++];
        choice->previous = atom->notes.exclusion;
        if (choice->level == NOT_BY_OTHER && atom->notes.pinned) {
            continue;
        }
        exclude(witness, atom, choice->level);
        if (!atom->notes.in_cone[witness->own] || stays_active(witness)) {
            return true;
        }
    }
}

static void clear_notes(delp_buffers *buffers)
{
    for (uint32_t side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < buffers->cones[side].atoms.count; i++) {
            delp_notes *notes = &buffers->cones[side].atoms.items[i]->notes;
            notes->exclusion = ALLOWED;
            notes->pinned = false;
            notes->probed = false;
            notes->exposed = false;
        }
        buffers->owed[side].count = 0;
    }
    buffers->choices.count = 0;
}

static bool has_witness(delp_search *search, uint32_t own)
{
    delp_buffers *buffers = search->buffers;
    witness_search witness = {.search = search, .own = own, .other = 1 - own};
    delp_atom *rival = buffers->cones[witness.other].atoms.items[0];
    clear_notes(buffers);
    mark_exposed(&witness);
    exclude_own_conclusion(&witness);
    pin_inevitable(&witness);
    if (rival->notes.pinned) {
        return false;
    }
    exclude(&witness, rival, NOT_BY_OTHER);
    if (!stays_active(&witness)) {
        return false;
    }
    while (open_choice(&witness)) {
        while (!choose_next(&witness, &LZ_LAST(&buffers->choices))) {
            if (--buffers->choices.count == 0) {
                return false;
            }
        }
    }
    return true;
}

lz_delp_force lz_delp_compare(delp_search *search, const delp_argument *attacker,
                              const delp_argument *attacked)
{
    if (search->rules->ranks.count > 0) {
        bool higher = has_higher_rule(search, &attacker->support, &attacked->support);
        if (higher != has_higher_rule(search, &attacked->support, &attacker->support)) {
            return higher ? LZ_DELP_RANKED_HIGHER : LZ_DELP_RANKED_LOWER;
        }
    }
    uint64_t stamp = ++search->stamp;
    build_cone(search, attacker, 0, stamp);
    build_cone(search, attacked, 1, stamp);
    bool attacker_is_broader = has_witness(search, 0);
    if (attacker_is_broader == has_witness(search, 1)) {
        return LZ_DELP_EVEN;
    }
    return attacker_is_broader ? LZ_DELP_LESS_SPECIFIC : LZ_DELP_MORE_SPECIFIC;
}
