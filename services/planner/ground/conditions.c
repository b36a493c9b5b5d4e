// Compiles bound formulas to lists of literals. A disjunction becomes a derived proposition with
// an axiom for each alternative, so no formula is ever multiplied out.
#include "base/words.h"
#include "planner/ground/ground.h"

#include <string.h>

enum {
    SHORT_LIST = 24
};

uint32_t lz_ground_add_proposition(lz_ground *ground, uint32_t atom)
{
    uint32_t proposition = ground->model.proposition_count++;
    LZ_PUSH(&ground->proposition_atoms, atom);
    if (atom != LZ_NONE) {
        ground->atom_propositions.items[atom] = proposition;
    }
    return proposition;
}

void lz_ground_sort(uint32_t *literals, uint32_t count)
{
    if (count > SHORT_LIST) {
        lz_array_sort(literals, count, sizeof *literals, lz_ids_compare);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        uint32_t literal = literals[i];
        uint32_t at = i;
        for (; at > 0 && literals[at - 1] > literal; at--) {
            literals[at] = literals[at - 1];
        }
        literals[at] = literal;
    }
}

bool lz_ground_tidy(lz_ground *ground, uint32_t mark)
{
    uint32_t *literals = ground->stack.items + mark;
    uint32_t count = ground->stack.count - mark;
    lz_ground_sort(literals, count);
    uint32_t kept = count > 0;
    for (uint32_t i = 1; i < count; i++) {
        if (literals[i] == (literals[kept - 1] ^ 1)) {
            return false;
        }
        if (literals[i] != literals[kept - 1]) {
            literals[kept++] = literals[i];
        }
    }
    ground->stack.count = mark + kept;
    return true;
}

static lz_model_range keep_literals(lz_ground *ground, const uint32_t *literals, uint32_t count)
{
    lz_ids *kept = &ground->model.literals;
    lz_model_range range = {kept->count, count};
    LZ_RESERVE(kept, (size_t)kept->count + count);
    for (uint32_t i = 0; i < count; i++) {
        kept->items[range.first + i] = literals[i];
    }
    kept->count += count;
    // The search keeps several copies and indexes of each.
    ground->budget.bytes -= (int64_t)((count + 1) * 6 * sizeof *literals);
    return range;
}

lz_model_range lz_ground_keep(lz_ground *ground, uint32_t mark)
{
    uint32_t count = ground->stack.count - mark;
    ground->stack.count = mark;
    return keep_literals(ground, ground->stack.items + mark, count);
}

// The alternatives so far lie on the stack from `mark`, each a count and then its literals.
typedef struct disjunction {
    uint32_t mark;
    uint32_t count;
    bool always_holds;
} disjunction;

static uint32_t open_alternative(lz_ground *ground)
{
    LZ_PUSH(&ground->stack, 0);
    return ground->stack.count;
}

static void close_alternative(lz_ground *ground, disjunction *any, uint32_t mark, bool possible)
{
    if (!possible || !lz_ground_tidy(ground, mark)) {
        ground->stack.count = mark - 1;
        return;
    }
    ground->stack.items[mark - 1] = ground->stack.count - mark;
    any->always_holds |= ground->stack.count == mark;
    any->count++;
}

static uint32_t proposition_for(lz_ground *ground, const uint32_t *words, uint32_t count)
{
    lz_symbol key = lz_symbols_intern(&ground->disjunction_keys, words, count * sizeof *words);
    if (key == ground->disjunctions.count) {
        uint32_t head = lz_ground_add_proposition(ground, LZ_NONE);
        LZ_PUSH(&ground->disjunctions, head);
        for (uint32_t at = 0; at < count; at += words[at] + 1) {
            lz_model_axiom axiom = {head, keep_literals(ground, &words[at + 1], words[at])};
            LZ_PUSH(&ground->model.axioms, axiom);
        }
    }
    return ground->disjunctions.items[key];
}

static bool close_disjunction(lz_ground *ground, const disjunction *any)
{
    uint32_t *words = ground->stack.items + any->mark;
    uint32_t count = ground->stack.count - any->mark;
    ground->stack.count = any->mark;
    if (any->always_holds || any->count == 0) {
        return any->always_holds;
    }
    if (any->count == 1) {
        memmove(words, words + 1, (count - 1) * sizeof *words);
        ground->stack.count += count - 1;
    } else {
        words[0] = lz_model_literal(proposition_for(ground, words, count), true);
        ground->stack.count++;
    }
    return true;
}

static void add_alternatives(lz_ground *ground, disjunction *any, lz_formulas parts, bool positive)
{
    for (uint32_t i = 0; i < parts.count && !any->always_holds; i++) {
        uint32_t mark = open_alternative(ground);
        close_alternative(ground, any, mark, lz_ground_conjoin(ground, parts.items[i], positive));
    }
}

static bool conjoin_all(lz_ground *ground, lz_formulas parts, bool positive)
{
    for (uint32_t i = 0; i < parts.count; i++) {
        if (!lz_ground_conjoin(ground, parts.items[i], positive)) {
            return false;
        }
    }
    return true;
}

// Causal links must name even the facts that no schema changes, since something else might.
static inline bool conjoin_reachable(lz_ground *ground, const lz_formula *formula, uint32_t atom,
                                     bool positive)
{
    if (!lz_ground_relation(ground, formula)->is_changed &&
        !(positive && ground->options.partial_order)) {
        return positive;
    }
    LZ_PUSH(&ground->stack, lz_model_literal(lz_ground_proposition(ground, atom), positive));
    return true;
}

static bool conjoin_atom(lz_ground *ground, const lz_formula *formula, bool positive)
{
    uint32_t atom = lz_ground_find(ground, formula);
    if (atom != LZ_NONE) {
        return conjoin_reachable(ground, formula, atom, positive);
    }
    if (!positive && ground->options.partial_order &&
        !lz_ground_relation(ground, formula)->is_derived) {
        uint32_t objects[LZ_TASK_MAX_ARITY];
        lz_ground_resolve_all(ground, formula->terms, objects);
        atom = lz_ground_atoms_add(&ground->atoms, formula->relation, objects, &ground->budget);
        if (atom == ground->atom_propositions.count) {
            LZ_PUSH(&ground->atom_propositions, LZ_NONE);
        }
        LZ_PUSH(&ground->stack, lz_model_literal(lz_ground_proposition(ground, atom), false));
    }
    return !positive;
}

bool lz_ground_conjoin_match(const lz_ground_join *join)
{
    lz_formulas guards = join->pattern->guards;
    for (uint32_t i = 0; i < guards.count; i++) {
        conjoin_reachable(join->ground, guards.items[i], join->matched[i], true);
    }
    return conjoin_all(join->ground, join->pattern->rest, true);
}

static bool offer_match(lz_ground_join *join)
{
    disjunction *any = join->context;
    uint32_t mark = open_alternative(join->ground);
    close_alternative(join->ground, any, mark, lz_ground_conjoin_match(join));
    return !any->always_holds;
}

static bool deny_match(lz_ground_join *join)
{
    lz_ground *ground = join->ground;
    disjunction any = {.mark = ground->stack.count};
    add_alternatives(ground, &any, join->pattern->rest, false);
    lz_formulas guards = join->pattern->guards;
    for (uint32_t i = 0; i < guards.count && !any.always_holds; i++) {
        uint32_t mark = open_alternative(ground);
        close_alternative(ground, &any, mark,
                          conjoin_reachable(ground, guards.items[i], join->matched[i], false));
    }
    return close_disjunction(ground, &any);
}

bool lz_ground_conjoin(lz_ground *ground, const lz_formula *formula, bool positive)
{
    disjunction any = {.mark = ground->stack.count};
    ground->budget.steps--;
    switch (formula->kind) {
    case LZ_FORMULA_ATOM:
        return conjoin_atom(ground, formula, positive);
    case LZ_FORMULA_SAME:
        return (lz_ground_resolve(ground, formula->terms.items[0]) ==
                lz_ground_resolve(ground, formula->terms.items[1])) == positive;
    case LZ_FORMULA_NOT:
        return lz_ground_conjoin(ground, formula->parts.items[0], !positive);
    case LZ_FORMULA_AND:
    case LZ_FORMULA_OR:
        if ((formula->kind == LZ_FORMULA_AND) == positive) {
            return conjoin_all(ground, formula->parts, positive);
        }
        add_alternatives(ground, &any, formula->parts, positive);
        return close_disjunction(ground, &any);
    case LZ_FORMULA_EXISTS:
        if (!positive) {
            return lz_ground_each(ground, formula->pattern, deny_match, NULL);
        }
        lz_ground_each(ground, formula->pattern, offer_match, &any);
        return close_disjunction(ground, &any);
    default:
        return lz_ground_conjoin_comparison(ground, formula, positive);
    }
}
