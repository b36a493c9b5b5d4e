// The state of one query, and the stages that share it. Private to this folder.
//
//   ground.c        the ground rules that a literal depends on, or that strictly depend on it
//   disagreement.c  what follows strictly from a set of literals, and which literals disagree
//   supports.c      the minimal sets of defeasible rules that derive a literal
//   arguments.c     arguments, and the points at which they can be attacked
//   comparison.c    which of two arguments is stronger
//   dialectic.c     defeaters, acceptable lines and warrant
//
// Each stage calls on the earlier ones for just what it needs, and all that it finds lives in one
// arena until the next query. Once the budget has run out, every stage returns quickly with a
// result that is safe to read and means nothing.
#pragma once

#include "argument/explain.h"
#include "argument/premises.h"

typedef struct delp_atom delp_atom;
typedef struct delp_instance delp_instance;
typedef struct delp_argument delp_argument;
typedef struct delp_frame delp_frame;

/// The start of anything that an index holds.
typedef struct delp_entry {
    struct delp_entry *next;
    uint32_t hash;
    uint32_t id; // In order of arrival.
} delp_entry;

typedef struct delp_index {
    delp_entry **buckets;
    uint32_t mask;
    uint32_t count;
} delp_index;

/// A cell of a list of atoms, instances or frames.
typedef struct delp_cell {
    struct delp_cell *next;
    void *item;
} delp_cell;

/// A set of defeasible instances.
typedef struct delp_support {
    uint64_t signature; // A bit for each id modulo 64, which rules out most subsets at once.
    uint32_t count;
    delp_instance **rules; // In order of id.
} delp_support;

/// A support in a list in which none is a subset of another.
typedef struct delp_option {
    struct delp_option *next;
    delp_support support;
} delp_option;

typedef enum delp_progress {
    DELP_NOT_STARTED,
    DELP_STARTED,
    DELP_FINISHED,
} delp_progress;

typedef struct delp_point {
    struct delp_point *next;
    delp_argument *attacked; // NULL where the point is an assumption.
} delp_point;

/// A literal whose arguments attack `target`, and where.
typedef struct delp_threat {
    struct delp_threat *next;
    const delp_argument *target;
    delp_atom *rival;
    delp_point *points;
    delp_progress sifting; // Started once all the rival's arguments have failed in some line.
    delp_cell *proper;     // When finished, those of them that are proper defeaters.
} delp_threat;

/// What comparison.c notes on an atom about the two arguments in hand.
typedef struct delp_notes {
    delp_instance *rule[2]; // Each argument's rule for it, if any.
    bool in_cone[2];
    uint8_t exclusion;
    bool reached;
    bool pinned;
    bool probed;
    bool exposed;
} delp_notes;

/// A ground literal, or a call that leaves some arguments open.
struct delp_atom {
    delp_entry entry;
    uint32_t predicate; // Signed.
    uint32_t known;     // A bit for each argument that is given.
    bool open;
    bool called;    // Its clauses have been or are being tried.
    bool derivable; // From all the rules, whatever they contradict.
    bool strict;    // From the facts and strict rules.
    bool pushed;    // Strict rules have been run forwards from it.
    bool has_opposite;
    bool has_rivals;
    bool has_options;
    delp_progress listing; // Of `arguments`.
    const lz_delp_fact *fact;
    delp_instance *strict_rules; // The instances with it as their head, linked by `sibling`.
    delp_instance *defeasible_rules;
    delp_instance *first; // Following these ends at facts; those of a strict atom are strict.
    delp_cell *uses;      // Strict instances with it in their bodies.
    delp_cell *waiting;   // Frames that need it.
    delp_cell *answers;   // The atoms that an open call has found.
    delp_atom *opposite;
    delp_cell *rivals;
    delp_option *options;
    delp_argument *arguments;
    delp_argument *champion; // The argument for it that last won an exchange.
    delp_threat *threat;
    delp_instance *held_by;
    // A mark is set when it equals the stamp that its user last took.
    uint64_t in_body;
    uint64_t held;
    uint64_t visited;
    uint64_t changed;
    uint64_t required;
    delp_notes notes;
    uint32_t constants[]; // For an open argument, the first position of its variable.
};

/// A ground rule whose body is derivable. Instances that say the same are one.
struct delp_instance {
    delp_entry entry;
    const delp_rule *rule;
    delp_atom *head;
    delp_instance *sibling;
    uint32_t rank;
    uint32_t body_count;
    uint32_t assumption_count;
    bool defeasible;
    uint64_t marked;
    uint64_t combined;  // When its supports were last worked out.
    delp_atom *atoms[]; // The body, then the assumptions, which may be open. No repeats.
};

struct delp_argument {
    delp_entry entry;
    delp_atom *conclusion;
    delp_support support;
    delp_argument *next; // Among the arguments for its conclusion.
    bool has_threats;
    delp_threat *threats;
    uint64_t marked;
};

typedef struct delp_attack {
    lz_delp_force force;
    const delp_argument *attacked; // NULL where the point is an assumption.
} delp_attack;

/// The last argument of a line, linked back to the root.
typedef struct delp_line {
    const struct delp_line *before;
    delp_argument *argument;
    delp_attack attack; // On the argument before.
    uint32_t depth;
} delp_line;

/// An argument, and one that defeats it and stands.
typedef struct delp_exchange {
    delp_argument *loser; // NULL if there was no exchange.
    delp_argument *winner;
    lz_delp_force force;
} delp_exchange;

/// How the arguments for one literal fared.
typedef struct delp_verdict {
    bool warranted;
    delp_argument *argument; // The one that stands, if any.
    delp_exchange exchange;  // How a defeater of that one fell, or else how the first one did.
} delp_verdict;

typedef struct delp_task {
    delp_frame *frame; // NULL to try the rules for `atom`.
    delp_atom *atom;
} delp_task;

typedef LZ_ARRAY(delp_atom *) delp_atoms;
typedef LZ_ARRAY(delp_instance *) delp_instances;

typedef struct delp_cone {
    delp_atoms atoms;
    delp_instances rules;
} delp_cone;

/// A point to which comparison.c can go back, to block a rule in another way.
typedef struct delp_choice {
    const delp_instance *rule;
    uint8_t level;
    uint8_t previous; // The exclusion that the last atom tried had before.
    uint32_t tried;   // How many atoms of the body.
    uint32_t met[2];
    uint32_t owed[2];
} delp_choice;

/// Arrays that are kept between queries only for their memory.
typedef struct delp_buffers {
    LZ_ARRAY(delp_task) tasks;
    delp_atoms proved;
    delp_atoms closure;
    delp_atoms walk;
    delp_atoms suspects;
    delp_atoms points;
    delp_instances rules;
    delp_cone cones[2];
    delp_instances owed[2];
    LZ_ARRAY(delp_choice) choices;
} delp_buffers;

typedef struct delp_search {
    delp_premises *premises;
    const lz_delp_rules *rules;
    lz_arena *arena;
    delp_buffers *buffers;
    int64_t steps_left;
    uint64_t stamp;
    bool strict_only;
    delp_pattern query; // Of no arguments, if there is none.
    bool has_extras;
    uint32_t extra_count;
    uint32_t *extras; // The query's constants that the case lacks.
    delp_index atoms;
    delp_index instances;
    delp_index arguments;
    delp_index answers;
    delp_index attacks;
    delp_index positions;
    delp_exchange objection; // The last that failed against the root in hand.
    uint64_t closure_stamp;
    uint32_t closure_settled;
} delp_search;

struct lz_delp_solver {
    delp_premises premises;
    lz_arena arena;
    delp_buffers buffers;
    lz_delp_answer soundness; // What loading the case gave.
    bool recheck;             // A constant that is new in a query could bring a contradiction.
    delp_search search;
    uint64_t steps;
    lz_delp_answer answer;
    delp_atom *sides[2]; // The query and its complement, or the two atoms that clash.
    delp_verdict verdicts[2];
};

/// A step is a few nanoseconds of work or a few bytes of memory.
static inline bool lz_delp_spend(delp_search *search, uint64_t steps)
{
    search->steps_left -= (int64_t)steps;
    return search->steps_left >= 0;
}

static inline bool lz_delp_exhausted(const delp_search *search)
{
    return search->steps_left < 0;
}

static inline void *lz_delp_allocate(delp_search *search, size_t size)
{
    lz_delp_spend(search, size / 4);
    return lz_arena_alloc(search->arena, size);
}

static inline void lz_delp_prepend(delp_search *search, delp_cell **list, void *item)
{
    delp_cell *cell = lz_delp_allocate(search, sizeof *cell);
    *cell = (delp_cell){*list, item};
    *list = cell;
}

/// The answers of an open call, or a list of just the atom itself, made in `only`.
static inline const delp_cell *lz_delp_instances_of(delp_atom *atom, delp_cell *only)
{
    *only = (delp_cell){NULL, atom};
    return atom->open ? atom->answers : only;
}

/// Adds the atom to a walk unless it has the walk's stamp already.
static inline void lz_delp_visit(delp_atoms *walk, delp_atom *atom, uint64_t stamp)
{
    if (atom->visited != stamp) {
        atom->visited = stamp;
        LZ_PUSH(walk, atom);
    }
}

/// The steps that a search starts with.
int64_t lz_delp_allowance(const lz_delp_solver *solver);

// index.c

/// The chain that holds every entry with this hash.
static inline delp_entry *lz_delp_chain(const delp_index *index, uint32_t hash)
{
    return index->count > 0 ? index->buckets[hash & index->mask] : NULL;
}

void lz_delp_insert(delp_search *search, delp_index *index, delp_entry *entry, uint32_t hash);

/// Finds or adds the `size` zeroed bytes that belong to a pair of ids, and says which it did.
void *lz_delp_pair(delp_search *search, delp_index *index, uint32_t first, uint32_t second,
                   size_t size, bool *is_new);

// instances.c

/// Has each frame in the list resumed with the answer.
void lz_delp_wake(delp_search *search, const delp_cell *waiting, delp_atom *answer);

/// `atoms` holds the rule's body and then its assumptions, and is overwritten.
void lz_delp_add_instance(delp_search *search, const delp_rule *rule, delp_atom *head,
                          delp_atom **atoms);

// ground.c

/// Returns the atom for a call, with everything that it depends on ground. The arguments are as
/// in an atom.
delp_atom *lz_delp_ground(delp_search *search, uint32_t predicate, uint32_t known,
                          const uint32_t *constants);

/// Grounds each strict rule that uses the atom and could lead to a contradiction.
void lz_delp_ground_forwards(delp_search *search, delp_atom *atom);

/// How many of the query's constants the case lacks.
uint32_t lz_delp_count_extras(delp_search *search);

// disagreement.c

/// The atom's complement if that is derivable, or NULL.
delp_atom *lz_delp_opposite(delp_search *search, delp_atom *atom);

/// Starts a new closure, which holds only the strict atoms and does not list them.
void lz_delp_closure_start(delp_search *search);
void lz_delp_closure_add(delp_search *search, delp_atom *atom, delp_instance *reason);

/// Adds the head of every rule. Each must be derivable from the others, as in an argument.
void lz_delp_closure_add_heads(delp_search *search, const delp_support *support);

/// Adds what follows strictly. Returns false, perhaps early, if that is contradictory.
bool lz_delp_closure_settle(delp_search *search);

/// Whether it holds something that one of the rules assumes is absent.
bool lz_delp_closure_refutes(delp_search *search, const delp_support *support);

static inline bool lz_delp_holds(const delp_search *search, const delp_atom *atom)
{
    return atom->strict || atom->held == search->closure_stamp;
}

bool lz_delp_body_holds(const delp_search *search, const delp_instance *instance);

/// The derivable atoms that disagree with one that has an argument. Replaces the closure.
const delp_cell *lz_delp_rivals(delp_search *search, delp_atom *atom);

// supports.c

bool lz_delp_is_subset(delp_search *search, const delp_support *part, const delp_support *whole);
delp_support lz_delp_copy_support(delp_search *search, const delp_support *support);

/// Every minimal set of defeasible instances that derives an atom which is not strict.
const delp_option *lz_delp_options(delp_search *search, delp_atom *atom);

// arguments.c

/// The argument for an atom after `previous`, or the first if that is NULL. NULL at the end.
delp_argument *lz_delp_next_argument(delp_search *search, delp_atom *atom, delp_argument *previous);

/// Each literal that can attack the argument, with the sub-arguments that it disagrees with.
delp_threat *lz_delp_threats(delp_search *search, delp_argument *argument);

// comparison.c

lz_delp_force lz_delp_compare(delp_search *search, const delp_argument *attacker,
                              const delp_argument *attacked);

// dialectic.c

/// Extends `line` by an argument for the threat's rival. Returns LZ_DELP_UNDEFEATED if the new
/// line is acceptable, and otherwise what is wrong with it.
lz_delp_standing lz_delp_extend(delp_search *search, const delp_line *line,
                                const delp_threat *threat, delp_argument *attacker,
                                delp_line *longer);

/// Whether the line's last argument is defeated. If so, near the root, `reply` does it.
bool lz_delp_is_defeated(delp_search *search, const delp_line *line, delp_line *reply);

delp_verdict lz_delp_judge(delp_search *search, delp_atom *atom);

// reasons.c

void lz_delp_write_atom(const lz_delp_solver *solver, const delp_atom *atom, lz_text *out);
void lz_delp_write_body(const lz_delp_solver *solver, const delp_instance *rule,
                        const char *separator, lz_text *out);

/// Lists the atoms of a derivation from the top down, and leaves its closure. `argument` is NULL
/// for strict conclusions.
const delp_atoms *lz_delp_unfold(delp_search *search, delp_atom *const *conclusions, uint32_t count,
                                 const delp_argument *argument);

/// The rule that gives the atom in the closure, or NULL for a fact.
static inline const delp_instance *lz_delp_reason_for(const delp_atom *atom)
{
    if (atom->fact != NULL) {
        return NULL;
    }
    return atom->strict ? atom->first : atom->held_by;
}

static inline bool lz_delp_has_body(const delp_instance *rule)
{
    return rule != NULL && rule->body_count + rule->assumption_count > 0;
}
