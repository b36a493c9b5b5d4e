// The inside of a troupe.
//
// Nothing scans for work. A character keeps a sorted list of the leaves that are ready and one of
// the conditions that are due, and a condition falls due when a key that it read is touched.
#pragma once

#include "base/hash.h"
#include "base/random.h"
#include "tactics/program.h"
#include "tactics/runtime/index.h"
#include "tactics/troupe.h"

enum {
    LZ_ABL_MAX_DEPTH = 1000,   // Goals within goals.
    LZ_ABL_MAX_NODES = 200000, // In one tree.
    LZ_ABL_MAX_HEAP = 64 << 20,
    LZ_ABL_MAX_STRING = 1 << 16,
    LZ_ABL_MAX_WORK = 1000000, // Loop passes and candidates tried, in one piece of code or test.
    LZ_ABL_WORK_PER_STEP = 16, // How much of that uses up one step of the quota.
    LZ_ABL_SERIAL_BITS = 47,   // In the order of a ready step, below its priority.
    LZ_ABL_ENTRY_SECONDS = 2,  // For a team to agree on a joint goal.
    LZ_ABL_WAY_OUT_SECONDS = 5,
};

typedef struct lz_abl_node lz_abl_node;
typedef struct lz_abl_character lz_abl_character;

/// What can fall due at a node, in the order in which they are looked at.
typedef enum lz_abl_pass {
    LZ_ABL_PASS_RIVALS, // A goal that resumes may meet rivals that started in the meantime.
    LZ_ABL_PASS_SUCCESS_TEST,
    LZ_ABL_PASS_DEADLINE,
    LZ_ABL_PASS_CONTEXT,
    LZ_ABL_PASS_SUCCESS_CONDITION,
    LZ_ABL_PASS_COUNT,
} lz_abl_pass;

/// A node's flags start with its step's notes, which reflection may change.
enum {
    LZ_ABL_STARTED = 1 << 12, // A running act, or a goal with a behaviour or in negotiation.
    LZ_ABL_READY = 1 << 13,
    LZ_ABL_FROZEN = 1 << 14,
    LZ_ABL_ATOMIC = 1 << 15,
    LZ_ABL_IN_CONFLICT = 1 << 16, // It may be in the character's `holds`.
    LZ_ABL_FINISHED = 1 << 17,    // A joint behaviour that only waits for its team.
    LZ_ABL_GRAFTED = 1 << 18,     // A goal that was spawned, or given from outside.
    LZ_ABL_DUE = 1 << 20,         // Shifted left by the pass.
    LZ_ABL_ANY_DUE = LZ_ABL_DUE * ((1 << LZ_ABL_PASS_COUNT) - 1),
};

/// What a condition read when it was last looked at.
typedef struct lz_abl_watch {
    lz_abl_character *character;
    lz_abl_node *node;
    lz_abl_pass pass;
    uint32_t alarm; // The tick at which it falls due anyway, or LZ_NONE.
    uint32_t count;
    uint64_t keys[];
} lz_abl_watch;

/// One member's view of a joint goal. Sets of members are bits that index `team`.
typedef struct lz_abl_joint {
    uint32_t leader;
    uint32_t number; // With `leader`, names it in letters.
    uint32_t goal;
    uint32_t size;
    uint32_t team[LZ_ABL_MAX_TEAM]; // In rising order.
    uint32_t entered;
    uint32_t succeeded;
    uint32_t paused;
    uint32_t commit_tick;
    bool team_needed;
    bool is_committed;
    bool is_invited;  // Its node exists only for this.
    bool is_deferred; // Its node serves another's goal first, and then tries its own again.
    lz_abl_object *arguments;
    const lz_abl_behavior *behavior; // Chosen, and held back until the team agrees.
    lz_abl_object *frame;
} lz_abl_joint;

/// What only some goals need.
typedef struct lz_abl_extra {
    lz_abl_object *arguments; // If they were fixed before the step was chosen.
    lz_abl_joint *joint;
    lz_ids failed;              // Behaviours.
    lz_abl_intention intention; // Its id is LZ_NONE if the goal is not one.
    bool is_leaving;            // It is the way out of a stopped intention.
} lz_abl_extra;

/// Steps and behaviours alternate down the tree.
struct lz_abl_node {
    lz_abl_node *parent;
    lz_abl_node *first; // Children lie oldest first,
    lz_abl_node *next;  // and the first one's `previous` is the last.
    lz_abl_node *previous;
    const lz_abl_step *step; // NULL for a behaviour.
    lz_abl_object *frame;
    lz_abl_object *mirror;
    lz_abl_watch *watches[2];
    uint64_t serial;
    uint32_t flags;
    int16_t priority;
    uint16_t depth;
    union {
        struct {
            lz_abl_extra *extra;
            uint32_t ticket;  // Of its running act or its open offer, or 0.
            uint32_t holders; // The steps that suspend it,
            uint32_t pauses;  // and the calls of `suspend` that do.
        };
        struct {
            const lz_abl_behavior *behavior;
            lz_abl_node *line; // The child on the line of expansion.
            uint32_t progress; // Children that have ended and count.
            uint32_t needed;
        };
    };
};

typedef struct lz_abl_hold {
    lz_abl_node *holder;
    lz_abl_node *held;
} lz_abl_hold;

struct lz_abl_character {
    lz_troupe *troupe;
    lz_abl_node *root;
    lz_abl_list ready; // Both have the most urgent last.
    lz_abl_list due;
    lz_abl_list ticketed; // The steps with a running act or an open offer, by ticket.
    lz_abl_object *globals;
    lz_abl_object *heap;
    uint64_t serials;    // The last one given to a node, an object or a place in a memory.
    uint32_t live_bytes; // At the last collection.
    uint32_t new_bytes;  // Since then.
    uint32_t id;
    uint32_t entity;
    uint32_t node_count;
    uint32_t tickets;
    uint32_t debt; // Steps that it took beyond its quota.
    bool is_awake;
    lz_rng random;
    LZ_ARRAY(lz_abl_hold) holds;
    lz_store beliefs;
    lz_ids reported;
};

typedef struct lz_abl_binding {
    lz_abl_object *frame;
    uint32_t slot;
    lz_abl_value earlier;
} lz_abl_binding;

/// A call on a step's mirror, which waits for the end of the mental act.
typedef struct lz_abl_order {
    lz_abl_routine routine;
    lz_abl_object *mirror;
} lz_abl_order;

struct lz_troupe {
    const lz_abl_library *library;
    lz_troupe_setup setup;
    uint32_t tick;
    lz_troupe_counts counts;
    lz_abl_list characters;
    lz_ids awake;
    LZ_ARRAY(const lz_abl_character *) expected; // Scratch for `lz_troupe_expect`.
    lz_abl_character commons; // Owns this troupe's copy of the named memories. It has no tree.
    lz_abl_index wmes;        // By class and by the value of a field, oldest first.
    lz_abl_index watches;     // By what they read.
    lz_abl_index nodes;       // By joint goal and conflicting name.
    lz_abl_list alarms;       // Watches, the earliest last.
    LZ_ARRAY(lz_abl_node *) slabs;
    lz_abl_node *spare_nodes;
    /// Optional. Is shown each step that fails, and each behaviour whose context condition does,
    /// while it is still in the tree. It must change nothing.
    void (*witness)(void *context, lz_abl_character *character, const lz_abl_node *node);
    void *witness_context;

    // These matter only within one step.
    uint64_t work;
    lz_abl_node *current; // The mental act being run, or NULL once that has been ended.
    LZ_ARRAY(uint64_t) reads;
    LZ_ARRAY(lz_abl_binding) trail;
    LZ_ARRAY(lz_abl_order) orders;
    lz_words letter;
};

/// One piece of code or one test being evaluated.
typedef struct lz_abl_context {
    lz_abl_character *character;
    lz_abl_object *frame;
    uint32_t work;
    uint32_t alarm;
    bool is_watching; // Whether to note what is read.
    bool failed;      // After an error, evaluation unwinds with null values.
    bool rebound;     // Whether a test that held changed a variable.
} lz_abl_context;

typedef enum lz_abl_key_kind {
    LZ_ABL_KEY_SLOT,  // One variable, or one field of one WME.
    LZ_ABL_KEY_FIELD, // One field of every WME.
    LZ_ABL_KEY_CLASS,
    LZ_ABL_KEY_VALUE, // The WMEs of a class with one value in a field.
    LZ_ABL_KEY_ORIGIN,
    LZ_ABL_KEY_BELIEF,
    LZ_ABL_KEY_JOINT,
    LZ_ABL_KEY_RIVAL,
} lz_abl_key_kind;

/// Keys hold no addresses, so they mean the same after a snapshot.
static inline uint64_t lz_abl_key(const lz_abl_character *owner, lz_abl_key_kind kind,
                                  uint64_t first, uint64_t second)
{
    return lz_hash_mix(lz_hash_mix(lz_hash_mix(lz_table_pair(owner->id, kind)) + first) + second);
}

static inline lz_abl_context lz_abl_context_in(lz_abl_character *character, lz_abl_object *frame)
{
    return (lz_abl_context){.character = character, .frame = frame, .alarm = LZ_NONE};
}

static inline lz_abl_value lz_abl_reference(lz_abl_object *object)
{
    if (object == NULL) {
        return lz_abl_zero(LZ_ABL_NULL);
    }
    return (lz_abl_value){object->type < LZ_ABL_WME ? object->type : LZ_ABL_WME, .object = object};
}

static inline lz_abl_joint *lz_abl_joint_of(const lz_abl_node *node)
{
    return node->step != NULL && node->extra != NULL ? node->extra->joint : NULL;
}

static inline int64_t lz_abl_now(const lz_troupe *troupe)
{
    return (int64_t)troupe->tick * 1000 / troupe->setup.rate;
}

static inline void lz_abl_show_failure(lz_abl_character *character, const lz_abl_node *node)
{
    if (character->troupe->witness != NULL) {
        character->troupe->witness(character->troupe->witness_context, character, node);
    }
}

/// Never 0, which stands for none, nor LZ_NONE.
static inline uint32_t lz_abl_next_ticket(lz_abl_character *character)
{
    return character->tickets = character->tickets % (LZ_NONE - 1) + 1;
}
