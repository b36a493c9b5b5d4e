// The body of every letter. Each struct is a record of 32-bit fields, sent with LZ_SEND and read
// with LZ_RECEIVE; its comment says what follows it, if anything does. Events are in event.h.
#pragma once

#include "story/story.h"
#include "wire/mail.h"

/// LZ_MAIL_ACT, from tactics or from the stage. The world answers tactics with exactly one result.
typedef struct lz_act {
    uint32_t id;     // The stage numbers every act as it passes, so tactics leaves this 0.
    uint32_t ticket; // The sending character's own number for it, or LZ_NONE from the stage.
    lz_term action;  // With the performer first.
} lz_act;

/// LZ_MAIL_CANCEL, from the character whose act it is. It does nothing if the act has ended.
typedef struct lz_cancel {
    uint32_t ticket;
} lz_cancel;

/// LZ_MAIL_RESULT.
typedef struct lz_result {
    uint32_t ticket;
    uint32_t status; // An lz_status other than LZ_STARTED.
} lz_result;

/// LZ_MAIL_MAKE: a scenario's `makes`.
typedef struct lz_make {
    uint32_t scenario;
    uint32_t cue;
} lz_make;

/// LZ_MAIL_CHOOSE: this waiting act is to go next.
typedef struct lz_choose {
    uint32_t id;
} lz_choose;

/// LZ_MAIL_TURNS: whether every act of a named character waits until it is chosen.
typedef struct lz_turns {
    uint32_t by_author;
} lz_turns;

// LZ_MAIL_VISIBLE is an lz_change of the truth: of what is visible, or what a sense's rule reads.

// LZ_MAIL_TESTED is an lz_change of a predicate that ABL tests: in a character's beliefs, or for
// LZ_EVERY_SHARD in the public facts. What a change displaces comes as a change of its own.

/// LZ_MAIL_BELIEVE. For LZ_EVERY_SHARD it changes the public facts.
typedef struct lz_believe {
    lz_change change;
    uint32_t origin; // An lz_origin.
    lz_value from;
} lz_believe;

/// LZ_MAIL_SIGHT, followed by terms: every visible fact about the things now in sight, which
/// replace what the character believed of them.
typedef struct lz_sight {
    lz_value
        subject; // The one thing that came into sight, or the place that the character entered.
    uint32_t entered; // 1 for a place.
} lz_sight;

/// LZ_MAIL_LESSON. For LZ_EVERY_SHARD, every character learns it.
typedef struct lz_teach {
    uint32_t lesson;
    lz_value from; // The performer, or LZ_NOTHING.
    lz_bindings bindings;
} lz_teach;

/// LZ_MAIL_WITNESS: a lesson for those in one place.
typedef struct lz_witness {
    lz_value near;
    lz_teach teach;
} lz_witness;

/// LZ_MAIL_DID: an act of a played character has ended.
typedef struct lz_did {
    lz_term action;
    uint32_t status;
} lz_did;

/// LZ_MAIL_AUTOPLAY: whether a played character performs its own objectives.
typedef struct lz_autoplay {
    uint32_t on;
} lz_autoplay;

/// Where intentions compete, the higher rank wins.
typedef enum lz_rank {
    LZ_RANK_ROUTINE,
    LZ_RANK_AIM,
    LZ_RANK_DIRECTIVE,
    LZ_RANK_REFLEX
} lz_rank;

/// LZ_MAIL_START. Tactics answers with exactly one LZ_MAIL_ENDED.
typedef struct lz_start {
    uint32_t intention; // The character's own number for it, never used twice.
    uint32_t rank;
    uint32_t resources;
    lz_term goal; // Its head indexes the story's goals.
} lz_start;

/// LZ_MAIL_STOP. It does nothing if the intention has ended.
typedef struct lz_stop {
    uint32_t intention;
} lz_stop;

/// LZ_MAIL_ENDED.
typedef struct lz_ended {
    uint32_t intention;
    uint32_t status; // An lz_status other than LZ_STARTED.
} lz_ended;

/// LZ_MAIL_OFFER, from a member's tactics to its own mind: a place in a joint goal, at the rank
/// and with the resources of the leader's intention.
typedef struct lz_offer {
    uint32_t ticket;
    uint32_t leader;
    uint32_t rank;
    uint32_t resources;
} lz_offer;

/// LZ_MAIL_OFFER_ANSWER. An accepted offer is an intention like one that was started.
typedef struct lz_offer_answer {
    uint32_t ticket;
    uint32_t intention; // LZ_NONE for a refusal.
} lz_offer_answer;

// LZ_MAIL_JOINT goes from one character's tactics to another's, and its body is theirs alone.

/// LZ_MAIL_ARGUE, followed by the ids of the rules that apply, and then terms: the facts. Both are
/// sorted, and hold only what the query can reach. `Self` in a rule is the sender.
typedef struct lz_argue {
    uint32_t ticket;
    lz_term query;
} lz_argue;

typedef enum lz_opinion {
    LZ_OPINION_UNDECIDED,
    LZ_OPINION_YES,
    LZ_OPINION_NO
} lz_opinion;

/// LZ_MAIL_VERDICT, followed by a string: the reason, in one line. It is to and from the asker.
typedef struct lz_verdict {
    uint32_t ticket;
    uint32_t opinion;
    uint32_t troubled; // 1 if the reason is an exhausted budget or a contradiction.
} lz_verdict;

/// LZ_MAIL_PLAN_REQUEST, followed by ids: the values of the objects to plan over; and then terms:
/// the sender's beliefs and the public facts about them that the goal can reach. Both are sorted.
typedef struct lz_plan_request {
    uint32_t ticket;
    uint32_t want;
    lz_bindings bindings; // Of the variables in the want's goal.
} lz_plan_request;

typedef enum lz_plan_finding {
    LZ_FINDING_PLAN,
    LZ_FINDING_NO_PLAN,
    LZ_FINDING_OUT_OF_BUDGET
} lz_plan_finding;

/// LZ_MAIL_PLAN, followed by terms: the actions in order; and then a string: why there is no plan,
/// or "". It is to and from the asker.
typedef struct lz_plan_reply {
    uint32_t ticket;
    uint32_t finding;
} lz_plan_reply;
