// What the parts of the PDDL reader share.
#pragma once

#include "planner/pddl/pddl.h"
#include "planner/pddl/tree.h"

enum {
    LZ_PDDL_MAX_VARIABLES = 64, // In scope at once.
    LZ_PDDL_MAX_TYPES = 1024,
    LZ_PDDL_MAX_OBJECTS = 1 << 16,
};

/// Interned first and in this order, so that each is its own symbol.
typedef enum lz_pddl_keyword {
    LZ_PDDL_AND,
    LZ_PDDL_OR,
    LZ_PDDL_NOT,
    LZ_PDDL_IMPLY,
    LZ_PDDL_EXISTS,
    LZ_PDDL_FORALL,
    LZ_PDDL_WHEN,
    LZ_PDDL_LESS,
    LZ_PDDL_AT_MOST,
    LZ_PDDL_EQUAL,
    LZ_PDDL_AT_LEAST,
    LZ_PDDL_GREATER,
    LZ_PDDL_PLUS,
    LZ_PDDL_MINUS,
    LZ_PDDL_TIMES,
    LZ_PDDL_OVER,
    LZ_PDDL_ASSIGN,
    LZ_PDDL_INCREASE,
    LZ_PDDL_DECREASE,
    LZ_PDDL_SCALE_UP,
    LZ_PDDL_SCALE_DOWN,
    LZ_PDDL_EITHER,
    LZ_PDDL_OBJECT,
    LZ_PDDL_TOTAL_COST,
    LZ_PDDL_KEYWORD_COUNT,
} lz_pddl_keyword;

typedef enum lz_pddl_feature {
    LZ_PDDL_TYPING,
    LZ_PDDL_NEGATION,
    LZ_PDDL_DISJUNCTION,
    LZ_PDDL_EQUALITY,
    LZ_PDDL_EXISTENTIAL,
    LZ_PDDL_UNIVERSAL,
    LZ_PDDL_CONDITIONAL,
    LZ_PDDL_DERIVED,
    LZ_PDDL_NUMBERS,
    LZ_PDDL_COSTS,
} lz_pddl_feature;

/// What a word stands for in each name space: an id, or LZ_NONE.
typedef struct lz_pddl_meaning {
    uint32_t object;
    uint32_t type;
    uint32_t predicate;
    uint32_t function;
    uint32_t action;
} lz_pddl_meaning;

typedef struct lz_pddl_variable {
    lz_symbol word;
    uint32_t term;
} lz_pddl_variable;

typedef struct lz_pddl_reader {
    lz_pddl *pddl;
    lz_task *task;
    lz_diags *diags;
    const lz_source *source; // The one being read.
    lz_pddl_meaning *meanings;
    uint32_t features; // A bit for each that is declared, or has been warned about.
    LZ_ARRAY(lz_ids) supertypes;
    LZ_ARRAY(lz_pddl_variable) scope;
    LZ_ARRAY(lz_task_effect) effects; // Of the action being read.
    const char *domain_name;
    const lz_pddl_node *metric;
    uint32_t derived_count;
    uint32_t effect_conditions;
    bool reads_total_cost;
} lz_pddl_reader;

// words.c

void lz_pddl_intern_keywords(lz_symbols *words);
void lz_pddl_error(lz_pddl_reader *reader, const lz_pddl_node *at, const char *format, ...)
    LZ_PRINTF(3, 4);
void lz_pddl_warning(lz_pddl_reader *reader, const lz_pddl_node *at, const char *format, ...)
    LZ_PRINTF(3, 4);

/// Reports "expected `wanted`, found ..." at `found`, or at `list` if that ended too soon.
void lz_pddl_expected(lz_pddl_reader *reader, const lz_pddl_node *found, const lz_pddl_node *list,
                      const char *wanted);

/// A word's text; "(" for a list, and "" for NULL.
const char *lz_pddl_text(const lz_pddl_reader *reader, const lz_pddl_node *node);

bool lz_pddl_is(const lz_pddl_reader *reader, const lz_pddl_node *node, const char *text);

/// The word that a list starts with, or LZ_NONE.
static inline lz_symbol lz_pddl_head(const lz_pddl_node *node)
{
    return node != NULL && node->first != NULL ? node->first->word : LZ_NONE;
}

/// Reports an error unless the list has `count` items after its first.
bool lz_pddl_has_operands(lz_pddl_reader *reader, const lz_pddl_node *list, uint32_t count);

/// Warns, once, if the feature is not among the requirements.
void lz_pddl_use(lz_pddl_reader *reader, const lz_pddl_node *at, lz_pddl_feature feature);

/// Reports an error and returns true if the word names a part of PDDL that is not supported.
bool lz_pddl_refuse(lz_pddl_reader *reader, const lz_pddl_node *word);

void lz_pddl_read_requirements(lz_pddl_reader *reader, const lz_pddl_node *section);

// declarations.c

void lz_pddl_read_types(lz_pddl_reader *reader, const lz_pddl_node *section);
void lz_pddl_read_objects(lz_pddl_reader *reader, const lz_pddl_node *section);
void lz_pddl_read_predicates(lz_pddl_reader *reader, const lz_pddl_node *section);
void lz_pddl_read_functions(lz_pddl_reader *reader, const lz_pddl_node *section);

/// Brings the typed variables from `first` on into scope, and adds their terms to `terms`.
void lz_pddl_read_variables(lz_pddl_reader *reader, const lz_pddl_node *first, lz_ids *terms);

// conditions.c. After an error these return something harmless, so that reading can go on.

const lz_formula *lz_pddl_read_condition(lz_pddl_reader *reader, const lz_pddl_node *node);
const lz_formula *lz_pddl_read_quantity(lz_pddl_reader *reader, const lz_pddl_node *node);

/// Reads `(name term...)` to a relation and its terms. Returns LZ_NONE after an error.
uint32_t lz_pddl_read_terms(lz_pddl_reader *reader, const lz_pddl_node *node, bool is_function,
                            uint32_t terms[LZ_TASK_MAX_ARITY]);

/// Returns NULL after an error.
const lz_formula *lz_pddl_read_atom(lz_pddl_reader *reader, const lz_pddl_node *node,
                                    bool is_function);

/// Returns false, and reports nothing, if the node is not a number.
bool lz_pddl_read_number(lz_pddl_reader *reader, const lz_pddl_node *node, lz_amount *amount);

// actions.c

void lz_pddl_read_axiom(lz_pddl_reader *reader, const lz_pddl_node *section);
void lz_pddl_read_action(lz_pddl_reader *reader, const lz_pddl_node *section);

// metric.c

/// Gives each action its cost, once they have all been read. `section` is the metric, or NULL.
void lz_pddl_apply_metric(lz_pddl_reader *reader, const lz_pddl_node *section);
