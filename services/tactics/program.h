// The inside of a compiled library: what the compiler writes and the runtime reads.
#pragma once

#include "base/symbols.h"
#include "base/table.h"
#include "tactics/library.h"

/// The entity of what is declared outside any: it belongs to them all.
#define LZ_ABL_EVERYONE LZ_NONE

/// A string, a WME, a list, or the variables of a running behaviour.
struct lz_abl_object {
    lz_abl_object *next; // In its character's heap, newest first.
    uint64_t serial;     // 0 for the library's own strings, which no heap holds.
    uint64_t stamp;      // When it entered a memory, or 0 if it is in none.
    union {
        uint64_t origin; // What a WME from another character is a copy of; a constant's number.
        struct lz_abl_node *node; // What a mirror reflects, or NULL once that has left the tree.
    };
    lz_abl_type type;
    uint32_t count; // Of slots, or of a string's bytes, which lie where the slots would.
    uint32_t memory;
    uint16_t watched; // A bit for each slot that a test may be waiting on, modulo 16.
    bool marked;
    lz_abl_value slots[];
};

static inline const char *lz_abl_string_bytes(const lz_abl_object *string)
{
    return (const char *)string->slots;
}

/// The classes that every library has, in the order of their numbers.
enum {
    LZ_ABL_COMPLETED_STEP_WME = LZ_ABL_WME + 1,
    LZ_ABL_COMPLETED_GOAL_WME,
    LZ_ABL_COMPLETED_ACT_WME,
    LZ_ABL_COMPLETED_MENTAL_ACT_WME,
    LZ_ABL_COMPLETED_WAIT_WME,
    LZ_ABL_BEHAVIOR_WME,
    LZ_ABL_SEQUENTIAL_BEHAVIOR_WME,
    LZ_ABL_MULTI_STEP_BEHAVIOR_WME,
    LZ_ABL_PARALLEL_BEHAVIOR_WME,
    LZ_ABL_COLLECTION_BEHAVIOR_WME,
    LZ_ABL_STEP_WME,
    LZ_ABL_WAIT_STEP_WME,
    LZ_ABL_MENTAL_STEP_WME,
    LZ_ABL_SUCCEED_STEP_WME,
    LZ_ABL_FAIL_STEP_WME,
    LZ_ABL_EXECUTABLE_STEP_WME,
    LZ_ABL_PRIMITIVE_STEP_WME,
    LZ_ABL_GOAL_STEP_WME,
    LZ_ABL_FIRST_OWN_WME,
};

/// Whether WMEs of the class mirror nodes of the tree.
static inline bool lz_abl_is_mirror(lz_abl_type type)
{
    return type >= LZ_ABL_BEHAVIOR_WME && type < LZ_ABL_FIRST_OWN_WME;
}

/// The fields of a mirror that are read off its node. Stored fields have the ids after these.
typedef enum lz_abl_aspect {
    LZ_ABL_ASPECT_SIGNATURE,
    LZ_ABL_ASPECT_SPECIFICITY,
    LZ_ABL_ASPECT_PARENT,
    LZ_ABL_ASPECT_CHILD,
    LZ_ABL_ASPECT_CHILDREN,
    LZ_ABL_ASPECT_NEEDED,
    LZ_ABL_ASPECT_COMPLETED,
    LZ_ABL_ASPECT_PRIORITY,
    LZ_ABL_ASPECT_SUSPENDED,
    LZ_ABL_ASPECT_PERSISTENT,
    LZ_ABL_ASPECT_IGNORE_FAILURE,
    LZ_ABL_ASPECT_EFFECT_ONLY,
    LZ_ABL_ASPECT_EXECUTING,
    LZ_ABL_ASPECT_CONFLICTS,
    LZ_ABL_ASPECT_EXPANDED,
    LZ_ABL_ASPECT_COUNT,
} lz_abl_aspect;

typedef struct lz_abl_code lz_abl_code;

typedef struct lz_abl_field {
    lz_symbol name;
    lz_abl_type type;
    uint32_t id;
    uint32_t slot;
    bool is_property; // A label on steps, which is null where it is absent.
    const lz_abl_code *initial;
} lz_abl_field;

typedef struct lz_abl_class {
    lz_symbol name;
    lz_abl_type parent;              // LZ_ABL_NULL above `WME`.
    LZ_ARRAY(lz_abl_field *) fields; // Its own, without its parent's.
    uint32_t slot_count;             // With its parent's.
    bool is_scanned;      // Memories keep a list only of the classes that are looked for,
    lz_ids indexed_slots; // and an index only of the fields that are tested with `==`.
} lz_abl_class;

typedef enum lz_abl_operation {
    LZ_ABL_CONSTANT,
    LZ_ABL_SELF,
    LZ_ABL_LOCAL,
    LZ_ABL_GLOBAL,
    LZ_ABL_ASSIGN,      // Operands: the variable and the value.
    LZ_ABL_ASSIGN_LATE, // The same, but gives the old value, as `n++` does.
    LZ_ABL_ADD,
    LZ_ABL_SUBTRACT,
    LZ_ABL_MULTIPLY,
    LZ_ABL_DIVIDE,
    LZ_ABL_REMAINDER,
    LZ_ABL_BIT_AND,
    LZ_ABL_BIT_OR,
    LZ_ABL_BIT_XOR,
    LZ_ABL_SHIFT_LEFT,
    LZ_ABL_SHIFT_RIGHT,
    LZ_ABL_SHIFT_UNSIGNED,
    LZ_ABL_EQUAL,
    LZ_ABL_UNEQUAL,
    LZ_ABL_LESS,
    LZ_ABL_AT_MOST,
    LZ_ABL_GREATER,
    LZ_ABL_AT_LEAST,
    LZ_ABL_DEADLINE, // The comparison `number`, whose first operand rises with the clock.
    LZ_ABL_AND,
    LZ_ABL_OR,
    LZ_ABL_NOT,
    LZ_ABL_CHOOSE,
    LZ_ABL_JOIN,
    LZ_ABL_CONVERT,
    LZ_ABL_DOWNCAST,
    LZ_ABL_INSTANCE_OF, // Of the class `number`.
    LZ_ABL_NEW,
    LZ_ABL_GET,
    LZ_ABL_GET_OR_NULL, // Reads a property that may be absent.
    LZ_ABL_SET,
    LZ_ABL_BELIEF,    // Reads the predicate `number`.
    LZ_ABL_HOST_CALL, // Calls the host's function `number`.
    LZ_ABL_CALL,      // Calls the routine `number`.
    LZ_ABL_BLOCK,
    LZ_ABL_IF,
    LZ_ABL_LOOP, // Operands: condition, body and update. `number` is 1 if the body comes first.
    LZ_ABL_BREAK,
    LZ_ABL_CONTINUE,
    LZ_ABL_ASSERT,
} lz_abl_operation;

typedef enum lz_abl_routine {
    LZ_ABL_CALL_ABS,
    LZ_ABL_CALL_MIN,
    LZ_ABL_CALL_MAX,
    LZ_ABL_CALL_SIGNUM,
    LZ_ABL_CALL_FLOOR,
    LZ_ABL_CALL_CEIL,
    LZ_ABL_CALL_ROUND,
    LZ_ABL_CALL_SQRT,
    LZ_ABL_CALL_POW,
    LZ_ABL_CALL_EXP,
    LZ_ABL_CALL_LOG,
    LZ_ABL_CALL_SIN,
    LZ_ABL_CALL_COS,
    LZ_ABL_CALL_TAN,
    LZ_ABL_CALL_ATAN2,
    LZ_ABL_CALL_RANDOM, // Any value of the call's type, or a real from 0 up to 1.
    LZ_ABL_CALL_RANDOM_BELOW,
    LZ_ABL_CALL_TIME,
    LZ_ABL_CALL_PRINT,
    LZ_ABL_CALL_PRINT_LINE,
    LZ_ABL_CALL_TO_STRING,
    LZ_ABL_CALL_EQUALS,
    LZ_ABL_CALL_LENGTH,
    LZ_ABL_CALL_IS_EMPTY,
    LZ_ABL_CALL_STARTS_WITH,
    LZ_ABL_CALL_ENDS_WITH,
    LZ_ABL_CALL_CONTAINS,
    LZ_ABL_CALL_ITEM,
    LZ_ABL_CALL_IS_PARENT,
    LZ_ABL_CALL_ROOT,
    LZ_ABL_CALL_ADD_WME, // This and those after it change something, so no test may call them.
    LZ_ABL_CALL_DELETE_WME,
    LZ_ABL_CALL_DELETE_CLASS,
    LZ_ABL_CALL_SET_PRIORITY,
    LZ_ABL_CALL_SET_PERSISTENT,
    LZ_ABL_CALL_SUCCEED, // This and those after it wait for the end of their mental act.
    LZ_ABL_CALL_FAIL,
    LZ_ABL_CALL_SUSPEND,
    LZ_ABL_CALL_UNSUSPEND,
    LZ_ABL_CALL_RESET,
} lz_abl_routine;

/// An expression or a statement, with its types checked.
struct lz_abl_code {
    lz_abl_operation operation;
    lz_abl_type type;
    lz_abl_code *first; // Its operands, linked by `next`.
    lz_abl_code *next;
    uint32_t number; // A variable's slot, or what the operation says.
    uint32_t height;
    union {
        lz_abl_value constant;
        const lz_abl_field *field;
        uint32_t memory;
    };
    lz_span span;
};

/// One field of a WME test, or one argument or the number of a belief test.
typedef struct lz_abl_check {
    const struct lz_abl_check *next;
    const lz_abl_field *field;
    uint32_t position;          // In a belief, whose number comes after its arguments.
    lz_abl_operation operation; // A comparison, or LZ_ABL_ASSIGN to bind `operand`.
    const lz_abl_code *operand;
    bool is_key; // Known before the search, so that it can narrow it.
} lz_abl_check;

typedef enum lz_abl_term_kind {
    LZ_ABL_TERM_MENTAL,
    LZ_ABL_TERM_WME,
    LZ_ABL_TERM_BELIEF,
} lz_abl_term_kind;

/// A test is a list of terms.
typedef struct lz_abl_term {
    const struct lz_abl_term *next;
    lz_abl_term_kind kind;
    bool is_absent;   // `!` or `not`
    bool is_denied;   // `~`
    uint32_t subject; // The class or the predicate.
    uint32_t memory;  // 0 is the character's own.
    const lz_abl_check *checks;
    const lz_abl_code *code; // A mental test, or the variable that takes the WME.
    lz_span span;
} lz_abl_term;

typedef enum lz_abl_step_kind {
    LZ_ABL_STEP_ACT,
    LZ_ABL_STEP_GOAL,
    LZ_ABL_STEP_BLOCK, // `if` too: a block with a test.
    LZ_ABL_STEP_MENTAL,
    LZ_ABL_STEP_WAIT,
    LZ_ABL_STEP_SUCCEED,
    LZ_ABL_STEP_FAIL,
} lz_abl_step_kind;

enum {
    LZ_ABL_AGAIN_ON_SUCCESS = 1 << 0,
    LZ_ABL_AGAIN_ON_FAILURE = 1 << 1,
    LZ_ABL_PERSISTENT = LZ_ABL_AGAIN_ON_SUCCESS | LZ_ABL_AGAIN_ON_FAILURE,
    LZ_ABL_IGNORE_FAILURE = 1 << 2,
    LZ_ABL_EFFECT_ONLY = 1 << 3,
    LZ_ABL_TEAM_EFFECT_ONLY = 1 << 4,
    LZ_ABL_POST = 1 << 5,
    LZ_ABL_OWN_PRIORITY = 1 << 6,
    LZ_ABL_TEAM_NEEDED = 1 << 7,
    LZ_ABL_ONE_NEEDED = 1 << 8,
    LZ_ABL_SPAWN = 1 << 9,
};

typedef struct lz_abl_behavior lz_abl_behavior;

typedef struct lz_abl_step {
    lz_abl_step_kind kind;
    uint32_t id;
    uint32_t notes;
    int32_t priority;        // Its own, or what it adds to its behaviour's.
    uint32_t target;         // The act or the goal.
    lz_symbol rival_name;    // Its name if any conflict names it, or LZ_NONE.
    uint32_t memory;         // Where it posts.
    const lz_abl_code *code; // A mental act, or the first argument.
    const lz_abl_code *home; // What follows `at`.
    const lz_abl_term *success_test;
    const lz_abl_term *test; // Chooses between a block's branches.
    const lz_abl_behavior *branches[2];
    const lz_abl_check *properties;
    lz_span span;
} lz_abl_step;

typedef enum lz_abl_behavior_kind {
    LZ_ABL_SEQUENTIAL,
    LZ_ABL_PARALLEL,
    LZ_ABL_COLLECTION,
} lz_abl_behavior_kind;

/// A block is a behaviour too. It has no frame, and its variables lie in the one around it.
struct lz_abl_behavior {
    lz_abl_behavior_kind kind;
    uint32_t id;
    uint32_t entity;
    bool is_atomic;
    int32_t specificity;
    uint32_t needed;
    LZ_ARRAY(const lz_abl_step *) steps;
    lz_ids slot_types; // Of its frame, the parameters first.
    lz_ids kinds;      // The kind that each argument must have, or LZ_NONE.
    const lz_abl_term *precondition;
    const lz_abl_term *context_condition;
    const lz_abl_term *success_condition;
    const lz_abl_code *locals; // Initialises them.
    const lz_abl_code *team;   // The first member.
    lz_abl_object *signature;
    lz_span span;
};

/// A goal or an act.
typedef struct lz_abl_task {
    lz_abl_signature signature;
    lz_abl_object *text; // Such as "walk(int, String)".
    bool is_joint;
    uint32_t namesake;        // The next task of the same sort and name, or LZ_NONE.
    const lz_abl_step *entry; // The step for it when no behaviour asks for it.
    LZ_ARRAY(const lz_abl_behavior *) behaviors;
} lz_abl_task;

typedef struct lz_abl_tasks {
    LZ_ARRAY(lz_abl_task) list;
    lz_table by_name;
} lz_abl_tasks;

typedef struct lz_abl_predicate {
    uint32_t arity;
    bool is_quantity;
    lz_ids masks; // Each set of arguments that some test knows in advance.
} lz_abl_predicate;

typedef struct lz_abl_conflict {
    uint32_t entity;
    lz_symbol name;
    lz_symbol rival;
} lz_abl_conflict;

typedef struct lz_abl_entity {
    lz_symbol name;
    bool team_needed;
} lz_abl_entity;

struct lz_abl_library {
    lz_arena arena;
    lz_symbols names;
    LZ_ARRAY(lz_source *) sources;
    LZ_ARRAY(lz_abl_entity) entities;
    LZ_ARRAY(lz_abl_class) classes;
    LZ_ARRAY(lz_abl_predicate) predicates;
    LZ_ARRAY(lz_abl_behavior *) behaviors; // The first is the root of every tree.
    LZ_ARRAY(lz_abl_step *) steps;
    LZ_ARRAY(lz_abl_object *) strings;
    LZ_ARRAY(lz_abl_conflict) conflicts; // Both ways round, in order of name.
    lz_table first_conflicts;            // By name.
    lz_abl_tasks goals;
    lz_abl_tasks acts;
    lz_ids global_types;
    lz_ids memories; // Their names. The first stands for a character's own.

    /// What starts a character, in order: `locals` sets globals, and `steps` is an initial tree.
    LZ_ARRAY(const lz_abl_behavior *) openings;
    bool reflects; // Nodes have mirrors only if some code could see them.
};

static inline lz_abl_class *lz_abl_class_of(const lz_abl_library *library, lz_abl_type type)
{
    return &library->classes.items[type - LZ_ABL_WME];
}

static inline bool lz_abl_belongs(uint32_t owner, uint32_t entity)
{
    return owner == entity || owner == LZ_ABL_EVERYONE;
}

const char *lz_abl_type_name(const lz_abl_library *library, lz_abl_type type);

/// Whether Java would assign a `from` to a `to` without a cast.
bool lz_abl_fits(const lz_abl_library *library, lz_abl_type from, lz_abl_type to);

typedef struct lz_abl_request {
    const char *name;
    const lz_abl_type *types;
    uint32_t count;
    uint32_t entity;
    bool is_joint;
    bool narrows; // Lets any number stand for any other.
} lz_abl_request;

/// Returns the task with the narrowest parameters that take the arguments, or LZ_NONE.
uint32_t lz_abl_find_task(const lz_abl_library *library, const lz_abl_tasks *tasks,
                          const lz_abl_request *request);

/// The step that pursues a goal given from outside: a plain goal, a joint one, or else a single
/// act. Returns NULL if there is none.
const lz_abl_step *lz_abl_find_entry(const lz_abl_library *library, lz_abl_request request);

static inline const lz_abl_task *lz_abl_task_of(const lz_abl_library *library,
                                                const lz_abl_step *step)
{
    const lz_abl_tasks *tasks = step->kind == LZ_ABL_STEP_ACT ? &library->acts : &library->goals;
    return &tasks->list.items[step->target];
}
