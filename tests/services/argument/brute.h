// A solver for small ground programs that follows the definitions word for word, trying every
// subset. It shares no code with the real one. Literals are numbers, and `^ 1` is the complement.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    BRUTE_LITERALS = 64,
    BRUTE_RULES = 256,
    BRUTE_LABELS = 4,
};

typedef enum brute_answer {
    BRUTE_UNDECIDED,
    BRUTE_YES,
    BRUTE_NO,
} brute_answer;

typedef enum brute_status {
    BRUTE_SOLVED,
    BRUTE_CONTRADICTORY,
    BRUTE_TOO_BIG,
} brute_status;

typedef struct brute_rule {
    uint32_t head;
    uint64_t body; // A bit for each literal.
    uint64_t assumed;
    bool defeasible;
    uint32_t label; // 0 for none.
} brute_rule;

typedef struct brute_program {
    brute_rule rules[BRUTE_RULES]; // A strict rule with no body is a fact.
    uint32_t count;
    bool outranks[BRUTE_LABELS][BRUTE_LABELS]; // Transitive.
} brute_program;

/// Adds the rule unless the program, which is a set, has it already.
void brute_add(brute_program *program, brute_rule rule);

brute_status brute_solve(const brute_program *program, brute_answer answers[BRUTE_LITERALS]);
