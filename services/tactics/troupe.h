// Runs a group of characters on one library. Each has its own tree, memory, globals and random
// stream, and they affect each other only by mail, so it makes no difference which share a troupe.
//
// A tick is `lz_troupe_begin`, then any inputs, then `lz_troupe_run`. Use from one thread at a
// time.
#pragma once

#include "base/arena.h"
#include "facts/view.h"
#include "tactics/library.h"

typedef struct lz_troupe lz_troupe;

/// As the `to` of a letter: every troupe gets one copy, the sender's too.
#define LZ_EVERY_TROUPE LZ_NONE

typedef enum lz_abl_status {
    LZ_ABL_RUNNING,
    LZ_ABL_SUCCEEDED,
    LZ_ABL_FAILED,
    LZ_ABL_STOPPED,
} lz_abl_status;

/// A goal given from outside. Its rank is its priority; its resources mean nothing to the troupe,
/// which passes both on to those whom it recruits for a joint goal.
typedef struct lz_abl_intention {
    uint32_t id;
    uint32_t rank;
    uint32_t resources;
} lz_abl_intention;

typedef struct lz_abl_call {
    uint32_t character;
    uint32_t number; // Of the act or the function.
    const lz_abl_value *arguments;
    uint32_t count;
    lz_text *complaint; // What the host writes here is reported as the step's error, and fails it.
} lz_abl_call;

/// How a troupe reaches the outside. Any function may be NULL. What one is given lasts only for the
/// call, and none may change the troupe.
typedef struct lz_troupe_host {
    void *context;

    /// Starts an act. If it returns LZ_ABL_RUNNING, the act goes on until `lz_troupe_result` or
    /// `cancel` names its ticket, which its character never uses again.
    lz_abl_status (*act)(void *context, const lz_abl_call *call, uint32_t ticket);
    void (*cancel)(void *context, uint32_t character, uint32_t ticket);

    /// Called exactly once for each intention.
    void (*ended)(void *context, uint32_t character, uint32_t intention, lz_abl_status status);

    /// The letter must reach `lz_troupe_deliver` in the next tick, in order of sender and sending.
    void (*send)(void *context, uint32_t from, uint32_t to, const lz_words *letter);

    /// Asks whether a character may join `leader` in a joint goal; `wanted.id` is the ticket for
    /// `lz_troupe_answer`. Without this function the answer is yes, at priority 0.
    void (*offer)(void *context, uint32_t character, uint32_t leader, lz_abl_intention wanted);

    /// Gives the result of one of the vocabulary's functions. It must depend on nothing else.
    lz_abl_value (*call)(void *context, const lz_abl_call *call);

    void (*print)(void *context, uint32_t character, const char *text);

    /// A run-time error or a warning. A character reports each place once.
    void (*report)(void *context, uint32_t character, bool is_error, lz_span span,
                   const char *message);

    /// Without these, things are named after the library's entities and have every kind.
    const char *(*name)(void *context, uint32_t thing);
    bool (*is_a)(void *context, uint32_t thing, uint32_t kind);
} lz_troupe_host;

typedef struct lz_troupe_setup {
    const lz_abl_library *library; // Must outlive the troupe.
    lz_troupe_host host;
    uint64_t seed;
    uint32_t rate;  // Ticks a second.
    uint32_t quota; // Steps for each character in each tick.

    /// Needed only if the vocabulary has predicates. The troupe changes `beliefs.public` and
    /// snapshots it, and gives each character an `own` store.
    lz_view beliefs;
} lz_troupe_setup;

/// One node of a tree. Its parent is the nearest row before it with a smaller depth.
typedef struct lz_abl_row {
    uint32_t depth;
    const char *kind;  // Such as "subgoal", "act" or "parallel".
    const char *name;  // Its goal or act with the arguments, or "".
    const char *state; // "ready", "running", "waiting", "suspended", "negotiating" or "finished".
    int32_t priority;
    lz_span span;
} lz_abl_row;

typedef LZ_ARRAY(lz_abl_row) lz_abl_rows;

lz_troupe *lz_troupe_create(const lz_troupe_setup *setup);

/// Frees the troupe without a word to the host, and sets `*troupe` to NULL.
void lz_troupe_destroy(lz_troupe **troupe);

bool lz_troupe_has(const lz_troupe *troupe, uint32_t who);

/// Adds a character, which is a thing, and sets its globals. Does nothing if it is there already.
void lz_troupe_add(lz_troupe *troupe, uint32_t who, uint32_t entity, bool with_initial_tree);

/// Cancels the character's acts, stops its intentions and fails its joint goals for their teams.
void lz_troupe_remove(lz_troupe *troupe, uint32_t who);

/// Ends the character's intentions and joint goals at once, with no way out, and suspends the rest
/// of its tree. Without `rests`, resumes that.
void lz_troupe_rest(lz_troupe *troupe, uint32_t who, bool rests);

/// Ticks must not go back, but may skip those before the one that `lz_troupe_run` returned.
void lz_troupe_begin(lz_troupe *troupe, uint32_t tick);

/// A hint that inputs for these characters follow. It loads them into the processor's cache.
void lz_troupe_expect(lz_troupe *troupe, const lz_ids *who);

/// Starts the goal, or else the act, that has this name and takes these numbers, booleans and
/// things. If there is none, or no such character, the intention fails at once.
void lz_troupe_start(lz_troupe *troupe, uint32_t who, lz_abl_intention intention, const char *goal,
                     const lz_abl_value *arguments, uint32_t count);

/// The inputs below do nothing about an intention, act or character that is gone.
void lz_troupe_stop(lz_troupe *troupe, uint32_t who, uint32_t intention);
void lz_troupe_result(lz_troupe *troupe, uint32_t who, uint32_t ticket, bool succeeded);

/// Accepts an offer as the intention with this id, or refuses it with LZ_NONE.
void lz_troupe_answer(lz_troupe *troupe, uint32_t who, uint32_t ticket, uint32_t intention);

/// Changes a character's beliefs, or the public facts if that is where the predicate lives.
void lz_troupe_believe(lz_troupe *troupe, uint32_t who, const lz_change *change);

/// An invitation to a character that is not here is refused on its behalf.
void lz_troupe_deliver(lz_troupe *troupe, uint32_t from, uint32_t to, lz_reader letter);

/// Gives each character with work its turn, in order of number, until the troupe has taken
/// `most_steps` in all its life. Returns the next tick in which it has work, or LZ_NONE.
uint32_t lz_troupe_run(lz_troupe *troupe, uint64_t most_steps);

typedef struct lz_troupe_counts {
    uint64_t steps;
    uint64_t checks; // Evaluations of continuous conditions.
} lz_troupe_counts;

lz_troupe_counts lz_troupe_count(const lz_troupe *troupe);

/// Writes all that changes, between ticks. The same history gives the same words.
void lz_troupe_snapshot(const lz_troupe *troupe, lz_words *words);

/// Fills a new troupe with the same setup. If the reader fails, the troupe is fit only to destroy.
void lz_troupe_restore(lz_troupe *troupe, lz_reader *reader);

/// Appends the character's tree, parents first. The rows point into `arena` and the library.
void lz_troupe_describe(const lz_troupe *troupe, uint32_t who, lz_arena *arena, lz_abl_rows *rows);

/// Appends the character's tree as indented lines.
void lz_troupe_write_tree(const lz_troupe *troupe, uint32_t who, lz_text *out);

/// Appends a value as Java would print it, and a thing by its name.
void lz_troupe_write_value(const lz_troupe *troupe, lz_abl_value value, lz_text *out);
