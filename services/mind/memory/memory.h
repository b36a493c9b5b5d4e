// One character's memory: what it perceives now, what it has lived through and tried, and the
// course that it is following because of a scene that it recognised.
#pragma once

#include "mind/character.h"
#include "mind/memory/recall.h"

enum {
    LZ_RECOGNIZED_MAX = 8,
    LZ_ATTEMPTS_MAX = 32,
    LZ_CAST_MAX = 24,
};

/// A short-term memory. It is a record.
typedef struct lz_short_term {
    lz_value thing;
    uint32_t strength; // When it was last perceived.
    uint32_t since;
    uint32_t lost; // The tick from which it has been fading, or LZ_NONE while it is perceived.
} lz_short_term;

/// A scene whose relations hold when present things stand in for its elements.
typedef struct lz_recognized {
    uint32_t scene;
    uint32_t strength;
    lz_scene_status outlook; // The worst of its own status and those that follow it in a memory.
    lz_bindings bindings;    // An element that nothing resembles is unbound.
} lz_recognized;

/// What memory makes of the present.
typedef struct lz_survey {
    lz_present present;
    lz_activation activation;
    uint32_t count;
    lz_recognized scenes[LZ_RECOGNIZED_MAX]; // The strongest first.
} lz_survey;

/// An authored or learnt scene, in one form. It must not be copied, as it may point into itself.
typedef struct lz_open_scene {
    const lz_impression *impression;
    lz_condition relations;
    lz_test tests[LZ_LEARNT_RELATIONS_MAX];
} lz_open_scene;

typedef enum lz_way_kind {
    LZ_WAY_NONE,
    LZ_WAY_EPISODE, // Do as in the memory `id`.
    LZ_WAY_TRIAL,   // Do the action `id`, which should undo the scene.
    LZ_WAY_PERFORM, // A script's choice: the goal `id`.
    LZ_WAY_PURSUE,  // A script's choice: plan for the scene `id`.
} lz_way_kind;

/// A way out of a scene, or on to a better one. It is a record.
typedef struct lz_way {
    uint32_t kind;
    uint32_t id;
    uint32_t scene; // LZ_NONE for a script's choice.
} lz_way;

/// How a way has turned out. It is a record.
typedef struct lz_attempt {
    lz_way way;
    uint32_t action; // The last that it performed for it, or LZ_NONE.
    uint32_t successes;
    uint32_t failures;
    uint32_t setbacks; // Failures since the last success.
    uint32_t tries;    // Used up since the scene was last newly recognised.
    uint32_t blocked;  // 1 if it has no plan, until a belief changes.
} lz_attempt;

/// Which present thing stands for which remembered one. It is a record.
typedef struct lz_cast {
    uint32_t count;
    lz_frame frames[LZ_CAST_MAX];
    lz_value values[LZ_CAST_MAX];
} lz_cast;

/// A way, and how far the character has got along it. It is a record.
typedef struct lz_course {
    lz_way way;
    uint32_t urgency;     // An lz_scene_status.
    lz_bindings bindings; // Of the scene that it started from.
    lz_cast cast;
    uint32_t position; // For an episode, the scene that it has reached; otherwise 0.
    uint32_t last;     // The position at which it ends.
    lz_term call;      // The action of a trial, or the goal that a script chose.
    uint32_t plans;    // How many it has asked for at this position.
    uint32_t ticket;   // Of the request for a plan, or LZ_NONE.
    uint32_t key;      // Of the step that is proposed, or LZ_NONE.
    uint32_t advances; // 1 if that step leads to the next position, and 0 if it is a plan's.
    uint32_t result;   // How the step ended, or LZ_STARTED if it has not.
    uint32_t begun;    // 1 once a step has ended.
    uint32_t action;   // The last one proposed, or LZ_NONE.
} lz_course;

typedef struct lz_memory {
    LZ_ARRAY(lz_short_term) short_term; // The character itself comes first.
    lz_experience experience;
    LZ_ARRAY(lz_attempt) attempts; // The latest first.
    lz_ids recognized;             // The scenes that it recognised when it last looked.
    lz_course *course;             // NULL if it has none.
    lz_terms steps;                // The actions that the course has scheduled.
    uint32_t script_fault;         // See `lz_script_reason`.
} lz_memory;

static inline const lz_psyche *lz_thought_psyche(const lz_thought *thought)
{
    return lz_psyche_of(thought->story, thought->character->role);
}

// impressions.c
/// Brings short-term memory up to date with what the character perceives.
void lz_memory_perceive(lz_thought *thought, lz_memory *memory);
void lz_memory_present(const lz_thought *thought, const lz_memory *memory, lz_present *present);
bool lz_memory_is_long_term(const lz_thought *thought, const lz_memory *memory, lz_frame frame);
/// Stores the present scene if the character has just felt something strongly.
void lz_memory_learn(lz_thought *thought, lz_memory *memory);

// analogy.c
void lz_memory_survey(const lz_thought *thought, const lz_memory *memory, lz_survey *survey);
/// Returns false for a learnt scene that has been forgotten.
bool lz_memory_open(const lz_story *story, const lz_memory *memory, uint32_t scene,
                    lz_open_scene *open);
bool lz_episode_is_recalled(const lz_thought *thought, const lz_episode *episode);
/// The first position of the scene in the episode, which must hold it.
uint32_t lz_episode_position(const lz_episode *episode, uint32_t scene);
/// Adds what stands for each bound element, unless something does already.
void lz_cast_add(lz_cast *cast, const lz_frame *frames, const lz_value *values, uint32_t count);
/// What stands for the frame: its analogue, or an object itself, or else LZ_NOTHING.
lz_value lz_cast_find(const lz_cast *cast, lz_frame frame);
lz_bindings lz_cast_scene(const lz_thought *thought, const lz_cast *cast, const lz_scene *scene);
void lz_write_scene(lz_text *out, const lz_story *story, const lz_memory *memory, uint32_t scene);

// attempts.c
/// Returns the way's entry in the log, which it adds if there is none.
lz_attempt *lz_attempt_log(lz_memory *memory, lz_way way);
/// A blank entry if it was never tried.
lz_attempt lz_attempt_find(const lz_memory *memory, lz_way way);
bool lz_attempt_is_spent(const lz_attempt *attempt);
void lz_attempt_settle(lz_attempt *attempt, bool worked);

// binding.c
/// Gets an action and returns whether to take it.
typedef bool lz_action_filter(void *context, const lz_bindings *bindings);
/// Extends `bindings` so that the character believes that it can perform the action, and `accept`,
/// unless it is NULL, takes it. `turn` goes round the choices, so a retry can make another.
bool lz_bind_action(const lz_thought *thought, uint32_t action, uint32_t turn,
                    lz_bindings *bindings, lz_action_filter *accept, void *context);
lz_term lz_bound_action(const lz_story *story, uint32_t action, const lz_bindings *bindings);

// modes.c
/// Asks the reasoning modes in turn for a course of at least this urgency.
bool lz_memory_reason(lz_thought *thought, lz_memory *memory, const lz_survey *survey,
                      lz_scene_status least, lz_course *course);

// course.c
void lz_course_begin(lz_thought *thought, lz_memory *memory, const lz_course *course);
void lz_course_cancel(lz_memory *memory);
void lz_course_on_plan(lz_thought *thought, lz_memory *memory, lz_mail *mail);
/// Settles the step that ended and schedules the next, or ends the course.
void lz_course_advance(lz_thought *thought, lz_memory *memory);
void lz_course_propose(const lz_thought *thought, const lz_memory *memory, lz_proposals *proposals);
void lz_write_way(lz_text *out, const lz_story *story, lz_way way);

// describe.c
/// The reply to a client's `memory` request.
json_t *lz_memory_describe(const lz_thought *thought);
