#include "brute.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MOST_DEFEASIBLE = 12,
    MOST_DERIVABLE = 13,
    MOST_ARGUMENTS = 80,
    MOST_LINES = 200000,
};

typedef enum defeat {
    NO_DEFEAT,
    BLOCKING,
    PROPER,
} defeat;

typedef struct argument {
    uint32_t rules; // A bit for each defeasible rule.
    uint32_t claim;
    bool activated[1 << MOST_DERIVABLE]; // By each set of derivable literals.
    bool non_trivially[1 << MOST_DERIVABLE];
} argument;

typedef struct theory {
    const brute_program *program;
    uint64_t facts;
    uint64_t derivable;
    brute_rule strict[BRUTE_RULES];
    uint32_t strict_count;
    brute_rule defeasible[BRUTE_RULES];
    uint32_t defeasible_count;
    uint64_t derives[1 << MOST_DEFEASIBLE]; // With the facts, for each set of defeasible rules.
    argument arguments[MOST_ARGUMENTS];
    uint32_t argument_count;
    defeat defeats[MOST_ARGUMENTS][MOST_ARGUMENTS];
    uint32_t lines;
} theory;

static uint64_t bit(uint32_t literal)
{
    return (uint64_t)1 << literal;
}

static bool is_contradictory(uint64_t literals)
{
    return (literals & literals >> 1 & 0x5555555555555555U) != 0;
}

void brute_add(brute_program *program, brute_rule rule)
{
    for (uint32_t i = 0; i < program->count; i++) {
        brute_rule old = program->rules[i];
        if (old.head == rule.head && old.body == rule.body && old.assumed == rule.assumed &&
            old.defeasible == rule.defeasible && old.label == rule.label) {
            return;
        }
    }
    assert(program->count < BRUTE_RULES);
    program->rules[program->count++] = rule;
}

static uint64_t fire(const brute_rule *rule, uint64_t known)
{
    return (rule->body & ~known) == 0 ? known | bit(rule->head) : known;
}

// What follows from `known`, the strict rules and a set of defeasible ones.
static uint64_t derive(const theory *all, uint64_t known, uint32_t rules)
{
    for (uint64_t before = ~known; before != known;) {
        before = known;
        for (uint32_t i = 0; i < all->strict_count; i++) {
            known = fire(&all->strict[i], known);
        }
        for (uint32_t i = 0; i < all->defeasible_count; i++) {
            known = rules >> i & 1 ? fire(&all->defeasible[i], known) : known;
        }
    }
    return known;
}

// Rules that can never fire are left out, only to keep the subsets few.
static void sort_rules(theory *all)
{
    const brute_program *program = all->program;
    for (uint32_t pass = 0; pass < BRUTE_LITERALS; pass++) {
        for (uint32_t i = 0; i < program->count; i++) {
            all->derivable = fire(&program->rules[i], all->derivable);
        }
    }
    for (uint32_t i = 0; i < program->count; i++) {
        brute_rule rule = program->rules[i];
        if ((rule.body & ~all->derivable) != 0) {
            continue;
        }
        if (rule.defeasible) {
            all->defeasible[all->defeasible_count++] = rule;
        } else if (rule.body == 0) {
            all->facts |= bit(rule.head);
        } else {
            all->strict[all->strict_count++] = rule;
        }
    }
}

static uint64_t assumed_by(const theory *all, uint32_t rules)
{
    uint64_t assumed = 0;
    for (uint32_t i = 0; i < all->defeasible_count; i++) {
        assumed |= rules >> i & 1 ? all->defeasible[i].assumed : 0;
    }
    return assumed;
}

static bool is_consistent(const theory *all, uint32_t rules)
{
    uint64_t derived = all->derives[rules];
    return !is_contradictory(derived) && (derived & assumed_by(all, rules)) == 0;
}

static bool supports(const theory *all, uint32_t rules, uint32_t claim)
{
    return (all->derives[rules] & bit(claim)) != 0 && is_consistent(all, rules);
}

static bool is_argument(const theory *all, uint32_t rules, uint32_t claim)
{
    if (!supports(all, rules, claim)) {
        return false;
    }
    for (uint32_t subset = rules; subset != 0;) {
        subset = (subset - 1) & rules;
        if (supports(all, subset, claim)) {
            return false;
        }
    }
    return true;
}

static void find_activations(const theory *all, argument *found)
{
    uint64_t set = 0;
    uint32_t index = 0;
    do {
        found->activated[index] = (derive(all, set, found->rules) & bit(found->claim)) != 0;
        found->non_trivially[index] =
            found->activated[index] && (derive(all, set, 0) & bit(found->claim)) == 0;
        index++;
        set = (set - all->derivable) & all->derivable;
    } while (set != 0);
}

static bool find_arguments(theory *all)
{
    for (uint32_t rules = 0; rules < 1U << all->defeasible_count; rules++) {
        all->derives[rules] = derive(all, all->facts, rules);
        for (uint32_t claim = 0; claim < BRUTE_LITERALS; claim++) {
            if (!is_argument(all, rules, claim)) {
                continue;
            }
            if (all->argument_count == MOST_ARGUMENTS) {
                return false;
            }
            argument *found = &all->arguments[all->argument_count++];
            found->rules = rules;
            found->claim = claim;
            find_activations(all, found);
        }
    }
    return true;
}

static bool is_more_specific(const theory *all, const argument *first, const argument *second)
{
    bool strictly = false;
    for (uint32_t set = 0; set < 1U << __builtin_popcountll(all->derivable); set++) {
        if (first->non_trivially[set] && !second->activated[set]) {
            return false;
        }
        strictly = strictly || (second->non_trivially[set] && !first->activated[set]);
    }
    return strictly;
}

static bool has_higher_rule(const theory *all, const argument *first, const argument *second)
{
    for (uint32_t i = 0; i < all->defeasible_count; i++) {
        for (uint32_t j = 0; j < all->defeasible_count; j++) {
            if ((first->rules >> i & 1) && (second->rules >> j & 1) &&
                all->program->outranks[all->defeasible[i].label][all->defeasible[j].label]) {
                return true;
            }
        }
    }
    return false;
}

static bool is_better(const theory *all, const argument *first, const argument *second)
{
    bool higher = has_higher_rule(all, first, second);
    return higher != has_higher_rule(all, second, first) ? higher
                                                         : is_more_specific(all, first, second);
}

static defeat find_defeat(const theory *all, const argument *attacker, const argument *target)
{
    if ((assumed_by(all, target->rules) & bit(attacker->claim)) != 0) {
        return PROPER;
    }
    defeat found = NO_DEFEAT;
    for (uint32_t i = 0; i < all->argument_count; i++) {
        const argument *part = &all->arguments[i];
        if ((part->rules & ~target->rules) != 0 ||
            !is_contradictory(
                derive(all, all->facts | bit(part->claim) | bit(attacker->claim), 0))) {
            continue;
        }
        if (is_better(all, attacker, part)) {
            return PROPER;
        }
        found = is_better(all, part, attacker) ? found : BLOCKING;
    }
    return found;
}

static bool is_acceptable(const theory *all, const uint32_t *line, uint32_t length)
{
    uint32_t sides[2] = {0};
    for (uint32_t i = 0; i < length; i++) {
        uint32_t rules = all->arguments[line[i]].rules;
        sides[i % 2] |= rules;
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if ((rules & ~all->arguments[line[earlier]].rules) == 0) {
                return false;
            }
        }
        if (i >= 2 && all->defeats[line[i - 1]][line[i - 2]] == BLOCKING &&
            all->defeats[line[i]][line[i - 1]] != PROPER) {
            return false;
        }
    }
    return is_consistent(all, sides[0]) && is_consistent(all, sides[1]);
}

static bool is_undefeated(theory *all, uint32_t *line, uint32_t length)
{
    bool undefeated = true;
    for (uint32_t i = 0; i < all->argument_count && all->lines < MOST_LINES; i++) {
        line[length] = i;
        if (all->defeats[i][line[length - 1]] != NO_DEFEAT &&
            is_acceptable(all, line, length + 1)) {
            all->lines++;
            undefeated = !is_undefeated(all, line, length + 1) && undefeated;
        }
    }
    return undefeated;
}

static uint64_t find_warranted(theory *all)
{
    for (uint32_t i = 0; i < all->argument_count; i++) {
        for (uint32_t j = 0; j < all->argument_count; j++) {
            all->defeats[i][j] = find_defeat(all, &all->arguments[i], &all->arguments[j]);
        }
    }
    uint64_t warranted = 0;
    for (uint32_t i = 0; i < all->argument_count; i++) {
        uint32_t line[MOST_ARGUMENTS + 1] = {i};
        warranted |= is_undefeated(all, line, 1) ? bit(all->arguments[i].claim) : 0;
    }
    return warranted;
}

static brute_status solve(theory *all, brute_answer *answers)
{
    sort_rules(all);
    if (all->defeasible_count > MOST_DEFEASIBLE ||
        __builtin_popcountll(all->derivable) > MOST_DERIVABLE) {
        return BRUTE_TOO_BIG;
    }
    if (is_contradictory(derive(all, all->facts, 0))) {
        return BRUTE_CONTRADICTORY;
    }
    if (!find_arguments(all)) {
        return BRUTE_TOO_BIG;
    }
    uint64_t warranted = find_warranted(all);
    for (uint32_t literal = 0; literal < BRUTE_LITERALS; literal++) {
        answers[literal] = warranted & bit(literal)       ? BRUTE_YES
                           : warranted & bit(literal ^ 1) ? BRUTE_NO
                                                          : BRUTE_UNDECIDED;
    }
    return all->lines < MOST_LINES ? BRUTE_SOLVED : BRUTE_TOO_BIG;
}

brute_status brute_solve(const brute_program *program, brute_answer answers[BRUTE_LITERALS])
{
    static theory all; // Large, and only the counts need to start afresh.
    all.program = program;
    all.facts = all.derivable = 0;
    all.strict_count = all.defeasible_count = all.argument_count = all.lines = 0;
    return solve(&all, answers);
}
