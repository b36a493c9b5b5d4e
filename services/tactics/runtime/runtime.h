// What the parts of the runtime offer each other, file by file.
#pragma once

#include "tactics/runtime/state.h"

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

// choose.c

/// Some step must be ready.
lz_abl_node *lz_abl_choose_step(lz_abl_character *character);

typedef struct lz_abl_choice {
    const lz_abl_behavior *behavior; // NULL if there is none.
    lz_abl_object *frame;
} lz_abl_choice;

/// `failed` and `joint` may be NULL. With `joint`, only behaviours for its team will do.
lz_abl_choice lz_abl_choose_behavior(lz_abl_character *character, uint32_t goal,
                                     const lz_abl_value *arguments, const lz_ids *failed,
                                     const lz_abl_joint *joint);

// execute.c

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

// describe.c

/// Finds an argument without running any code, so one that takes a calculation is not found.
bool lz_abl_find_argument(lz_abl_character *character, const lz_abl_node *node, uint32_t position,
                          lz_abl_value *value);

/// `name(arguments)`, with a type in place of an argument that is not known yet.
void lz_abl_write_call(lz_abl_character *character, const lz_abl_node *node, lz_text *out);
