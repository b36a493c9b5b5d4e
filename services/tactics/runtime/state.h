// The inside of a troupe, and what the parts of the runtime offer each other.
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
    lz_abl_character commons; // Owns this troupe's copy of the named memories. It has no tree.
    lz_abl_index wmes;        // By class and by the value of a field, oldest first.
    lz_abl_index watches;     // By what they read.
    lz_abl_index nodes;       // By ticket, joint goal and conflicting name.
    lz_abl_list alarms;       // Watches, the earliest last.
    lz_arena node_arena;
    lz_abl_node *spare_nodes;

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
    LZ_ABL_KEY_TICKET,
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

/// Never 0, which stands for none, nor LZ_NONE.
static inline uint32_t lz_abl_next_ticket(lz_abl_character *character)
{
    return character->tickets = character->tickets % (LZ_NONE - 1) + 1;
}

// troupe.c

lz_abl_character *lz_abl_find_character(const lz_troupe *troupe, uint32_t id);
lz_abl_character *lz_abl_new_character(lz_troupe *troupe, uint32_t id, uint32_t entity);
const char *lz_abl_thing_name(const lz_troupe *troupe, uint32_t thing);
void lz_abl_wake(lz_abl_character *character);
void lz_abl_report(lz_abl_character *character, bool is_error, lz_span span, const char *format,
                   ...) LZ_PRINTF(4, 5);

/// Reports an error, unless the context has failed already, and returns null.
lz_abl_value lz_abl_fail(lz_abl_context *context, lz_span span, const char *format, ...)
    LZ_PRINTF(3, 4);

typedef enum lz_abl_letter_kind {
    LZ_ABL_LETTER_ADD,
    LZ_ABL_LETTER_DELETE,
    LZ_ABL_LETTER_DELETE_CLASS,
    LZ_ABL_LETTER_INVITE, // This and those after it are about joint goals.
    LZ_ABL_LETTER_ENTER,
    LZ_ABL_LETTER_SUCCEED,
    LZ_ABL_LETTER_FAIL,
    LZ_ABL_LETTER_PAUSE,
    LZ_ABL_LETTER_RESUME,
    LZ_ABL_LETTER_KINDS,
} lz_abl_letter_kind;

lz_words *lz_abl_begin_letter(lz_troupe *troupe, lz_abl_letter_kind kind);
void lz_abl_send_letter(lz_troupe *troupe, uint32_t from, uint32_t to);

// intention.c

/// The step with this running act or open offer, or NULL.
lz_abl_node *lz_abl_find_ticket(const lz_abl_character *character, uint32_t ticket);

void lz_abl_tell_ended(const lz_troupe *troupe, uint32_t character, uint32_t intention,
                       lz_abl_status status);

/// Tells the host, if the goal is an intention, which it then no longer is.
void lz_abl_end_intention(lz_abl_character *character, lz_abl_node *goal, lz_abl_status status);

/// Gives up a way out that takes too long or a team that does not answer, or follows a team that
/// has succeeded.
void lz_abl_reach_deadline(lz_abl_character *character, lz_abl_node *goal);

// heap.c

/// Its slots are null. Objects are collected only between steps, so C code may hold them freely.
lz_abl_object *lz_abl_new_object(lz_abl_character *character, lz_abl_type type, uint32_t count);
lz_abl_value lz_abl_new_string(lz_abl_character *character, const char *bytes, size_t length);

/// Returns NULL if there are no variables.
lz_abl_object *lz_abl_new_frame(lz_abl_character *character, const lz_ids *types);
lz_abl_object *lz_abl_new_list(lz_abl_character *character, const lz_abl_value *items,
                               uint32_t count);
void lz_abl_collect(lz_abl_character *character);
void lz_abl_free_heap(lz_abl_character *character);

/// Fails the context and returns false if the character holds too much.
bool lz_abl_has_room(lz_abl_context *context, lz_span span);

/// The same for a WME and all its copies.
uint64_t lz_abl_identity(const lz_abl_character *character, const lz_abl_object *wme);

/// Values go from one character to another as copies. A mirror arrives as null.
void lz_abl_pack(const lz_abl_character *from, lz_abl_value value, lz_words *words);
lz_abl_value lz_abl_unpack(lz_abl_character *to, lz_reader *reader);

// watch.c

static inline void lz_abl_note_read(lz_abl_context *context, uint64_t key)
{
    if (context->is_watching) {
        LZ_PUSH(&context->character->troupe->reads, key);
    }
}

void lz_abl_note_slot(lz_abl_context *context, lz_abl_object *object, uint32_t slot);
void lz_abl_touch(lz_troupe *troupe, uint64_t key);

static inline void lz_abl_touch_slot(lz_abl_character *character, const lz_abl_object *object,
                                     uint32_t slot)
{
    if (object->watched >> slot % 16 & 1) {
        lz_abl_touch(character->troupe,
                     lz_abl_key(character, LZ_ABL_KEY_SLOT, object->serial, slot));
    }
}

void lz_abl_set_due(lz_abl_character *character, lz_abl_node *node, lz_abl_pass pass, bool due);

/// Replaces what the node waits for in this pass by the troupe's `reads` and an alarm.
void lz_abl_watch_reads(lz_abl_character *character, lz_abl_node *node, lz_abl_pass pass,
                        uint32_t alarm);

/// Makes the step's deadline fall due after `seconds`, or never if that is 0.
void lz_abl_set_deadline(lz_abl_character *character, lz_abl_node *node, uint32_t seconds);
void lz_abl_unwatch(lz_abl_character *character, lz_abl_node *node);
void lz_abl_ring_alarms(lz_troupe *troupe);
uint32_t lz_abl_next_alarm(const lz_troupe *troupe);

/// Looks at the most urgent thing that is due. Returns its node's place if that had an effect.
const lz_span *lz_abl_check_next(lz_abl_character *character);

// memory.c

uint64_t lz_abl_class_key(const lz_abl_character *owner, uint32_t memory, lz_abl_type type);
uint64_t lz_abl_value_key(const lz_abl_character *owner, uint32_t memory, lz_abl_type type,
                          uint32_t slot, lz_abl_value value);

/// Enters a stamped WME in the indexes, or takes it out of them.
void lz_abl_file_wme(lz_abl_character *owner, lz_abl_object *wme, bool present);

/// Fails the context and returns false if the memory is full.
bool lz_abl_can_add(lz_abl_context *context, uint32_t memory, lz_span span);

/// Changes to a named memory go by mail, and take effect in the next tick.
void lz_abl_add_wme(lz_abl_character *character, uint32_t memory, lz_abl_object *wme);
void lz_abl_delete_wme(lz_abl_character *character, uint32_t memory, lz_abl_object *wme);
void lz_abl_delete_class(lz_abl_character *character, uint32_t memory, lz_abl_type type);
void lz_abl_receive_change(lz_troupe *troupe, lz_abl_letter_kind kind, lz_reader *letter);

/// Does not note the read.
lz_abl_value lz_abl_field_value(lz_abl_character *character, const lz_abl_object *wme,
                                const lz_abl_field *field);
void lz_abl_set_field(lz_abl_character *character, lz_abl_object *wme, const lz_abl_field *field,
                      lz_abl_value value);
void lz_abl_touch_field(lz_abl_character *character, const lz_abl_object *wme, uint32_t field);

// beliefs.c

/// Walks the facts that fit `wanted`, whose arguments in `mask` are given, and notes the read.
lz_walk lz_abl_walk_beliefs(lz_abl_context *context, const lz_term *wanted, uint32_t mask);
lz_abl_value lz_abl_read_belief(lz_abl_context *context, uint32_t predicate,
                                const lz_abl_value *arguments);

// evaluate.c

lz_abl_value lz_abl_evaluate(lz_abl_context *context, const lz_abl_code *code);

/// Evaluates a list, and returns its length.
uint32_t lz_abl_evaluate_all(lz_abl_context *context, const lz_abl_code *first,
                             lz_abl_value *values);

/// Returns false if the code failed. It may be NULL.
bool lz_abl_run_code(lz_abl_character *character, lz_abl_object *frame, const lz_abl_code *code);

/// Counts work. Fails the context and returns false if there has been too much.
bool lz_abl_work(lz_abl_context *context, uint32_t amount, lz_span span);

// arithmetic.c

/// Whether two values of one variable are the same in every way.
bool lz_abl_same(lz_abl_value left, lz_abl_value right);
bool lz_abl_compare(const lz_abl_character *character, lz_abl_operation comparison,
                    lz_abl_value left, lz_abl_value right);
lz_abl_value lz_abl_calculate(lz_abl_context *context, const lz_abl_code *code, lz_abl_value left,
                              lz_abl_value right);

/// The result of a calculation, as a float or a double.
lz_abl_value lz_abl_round_to(lz_abl_type type, double real);

// routines.c

lz_abl_value lz_abl_call_routine(lz_abl_context *context, const lz_abl_code *code);

/// The values' texts, one after another, as a string.
lz_abl_value lz_abl_join(lz_abl_context *context, const lz_abl_value *values, uint32_t count,
                         lz_span span);

// match.c

/// A test that does not hold leaves every variable as it was.
bool lz_abl_test_holds(lz_abl_context *context, const lz_abl_term *test);

// tree.c

/// Links a blank node under `parent`, which is NULL for a root.
lz_abl_node *lz_abl_link_node(lz_abl_character *character, lz_abl_node *parent);
lz_abl_extra *lz_abl_extra_of(lz_abl_node *step);
void lz_abl_plant_root(lz_abl_character *character);
lz_abl_node *lz_abl_add_step(lz_abl_character *character, lz_abl_node *parent,
                             const lz_abl_step *step, lz_abl_object *frame);

/// Adds a step that its parent did not ask for, with its arguments and priority already fixed.
lz_abl_node *lz_abl_graft_step(lz_abl_character *character, lz_abl_node *parent,
                               const lz_abl_step *step, lz_abl_object *frame,
                               lz_abl_object *arguments, int64_t priority);
void lz_abl_expand(lz_abl_character *character, lz_abl_node *goal, const lz_abl_behavior *behavior,
                   lz_abl_object *frame);

/// What inherited its priority from the node follows it.
void lz_abl_set_priority(lz_abl_character *character, lz_abl_node *node, int64_t priority);
void lz_abl_refresh_ready(lz_abl_character *character, lz_abl_node *step);
void lz_abl_set_started(lz_abl_character *character, lz_abl_node *step, bool started);
void lz_abl_set_ticket(lz_abl_character *character, lz_abl_node *step, uint32_t ticket);

/// Makes a step a leaf again, cancelling its act or removing its behaviour.
void lz_abl_interrupt(lz_abl_character *character, lz_abl_node *step);
void lz_abl_remove(lz_abl_character *character, lz_abl_node *node);
void lz_abl_reset(lz_abl_character *character, lz_abl_node *step);
void lz_abl_end_step(lz_abl_character *character, lz_abl_node *step, bool succeeded);
void lz_abl_end_behavior(lz_abl_character *character, lz_abl_node *node, bool succeeded);
void lz_abl_rule_out(lz_abl_node *goal, const lz_abl_behavior *behavior);

// conflict.c

/// Enters a step that has started among those that its rivals must face, or takes it out.
void lz_abl_enlist_rival(lz_abl_character *character, lz_abl_node *step, bool present);

/// Suspends the step's executing rivals, or is suspended by them and returns false.
bool lz_abl_contend(lz_abl_character *character, lz_abl_node *step);

/// Lists the step's executing rivals in the order of their names, then oldest first.
void lz_abl_find_rivals(const lz_abl_character *character, const lz_abl_node *step,
                        lz_abl_list *rivals);

/// Freezes or thaws the node and those under it, after a change to what suspends it.
void lz_abl_refresh_frozen(lz_abl_character *character, lz_abl_node *node);
void lz_abl_leave_conflicts(lz_abl_character *character, lz_abl_node *step);

// execute.c

typedef struct lz_abl_choice {
    const lz_abl_behavior *behavior; // NULL if there is none.
    lz_abl_object *frame;
} lz_abl_choice;

/// `failed` and `joint` may be NULL. With `joint`, only behaviours for its team will do.
lz_abl_choice lz_abl_choose_behavior(lz_abl_character *character, uint32_t goal,
                                     const lz_abl_value *arguments, const lz_ids *failed,
                                     const lz_abl_joint *joint);

/// Sets the behaviour's variables and hangs it under the goal, or fails the goal.
void lz_abl_pursue(lz_abl_character *character, lz_abl_node *goal, lz_abl_choice choice);

/// Runs the character until it is idle, has used its quota, or has taken `most_steps`.
void lz_abl_take_turn(lz_abl_character *character, uint64_t most_steps);

// joint.c

/// Fills in `team` and `size`. Returns false after reporting if they make no team.
bool lz_abl_find_team(lz_abl_character *character, lz_abl_choice choice, lz_abl_joint *joint);
void lz_abl_attach_joint(lz_abl_character *character, lz_abl_node *goal, const lz_abl_joint *joint);
void lz_abl_invite(lz_abl_character *character, lz_abl_node *goal, lz_abl_choice choice,
                   const lz_abl_value *arguments);

/// This member's part has succeeded. Returns whether the goal may now end.
bool lz_abl_finish_part(lz_abl_character *character, lz_abl_node *goal);

/// Takes the member out of the joint goal, which fails for the team unless its part has succeeded.
void lz_abl_leave_team(lz_abl_character *character, lz_abl_node *goal);
void lz_abl_fail_joint(lz_abl_character *character, lz_abl_node *goal);

/// Tells the team whether this member has the goal suspended, and returns whether any has.
bool lz_abl_share_pause(lz_abl_character *character, lz_abl_node *goal, bool paused);
void lz_abl_receive_joint(lz_troupe *troupe, uint32_t from, uint32_t to, lz_abl_letter_kind kind,
                          lz_reader *letter);

// reflect.c

/// Empty for the root, a block, and a step that is neither an act nor a goal.
lz_abl_object *lz_abl_signature_of(const lz_abl_library *library, const lz_abl_node *node);
void lz_abl_add_mirror(lz_abl_character *character, lz_abl_node *node);
void lz_abl_drop_mirror(lz_abl_character *character, lz_abl_node *node);
lz_abl_value lz_abl_reflect(lz_abl_character *character, const lz_abl_node *node,
                            const lz_abl_field *field);
void lz_abl_steer(lz_abl_character *character, lz_abl_routine routine, lz_abl_object *mirror,
                  lz_abl_value argument);
void lz_abl_obey_orders(lz_abl_character *character);
void lz_abl_post(lz_abl_character *character, const lz_abl_node *step, bool succeeded);

static inline void lz_abl_touch_aspect(lz_abl_character *character, const lz_abl_node *node,
                                       lz_abl_aspect aspect)
{
    if (node->mirror != NULL) {
        lz_abl_touch_field(character, node->mirror, aspect);
    }
}
