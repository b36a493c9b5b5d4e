// A decider is one way of choosing what to do. It proposes intentions; control picks among them.
// To add one, give it an lz_decider_kind and a line in `lz_deciders`.
#pragma once

#include "mind/character.h"

typedef struct lz_decider {
    size_t state_size; // Each character's state starts zeroed.

    /// Whether characters of the role use it. If so, appends the predicates whose public facts
    /// should wake them.
    bool (*serves)(const lz_story *story, const lz_role *role, lz_ids *watched);

    /// Optional. Takes the kinds of letter in `letters`, a bit for each.
    void (*receive)(lz_thought *thought, void *state, lz_mail *mail);
    uint64_t letters;

    /// Called once in a step in which anything reached the character, after all its mail. Appends
    /// everything that it wants now: what it no longer proposes is stopped.
    void (*think)(lz_thought *thought, void *state, lz_proposals *proposals);

    /// One of its intentions succeeded or failed.
    void (*ended)(lz_thought *thought, void *state, uint32_t key, lz_status status);

    void (*snapshot)(const void *state, lz_words *words);
    void (*restore)(void *state, lz_reader *reader);
    void (*release)(void *state); // Frees what the state points to.

    /// Optional. Called after every `think`, with the proposals that have won. Appends what fits
    /// round them. It is not called while the player decides.
    void (*fill)(lz_thought *thought, void *state, lz_proposals *winners);

    /// Whether a character of any role gets it with the first of its letters.
    bool is_on_demand;
} lz_decider;

extern const lz_decider lz_client_decider;
extern const lz_decider lz_routine_decider;
extern const lz_decider lz_handler_decider;
extern const lz_decider lz_reflex_decider;
extern const lz_decider lz_supertask_decider;
extern const lz_decider lz_want_decider;
extern const lz_decider lz_emotion_decider;
extern const lz_decider lz_switch_decider;
extern const lz_decider lz_memory_decider;
extern const lz_decider lz_script_decider;
extern const lz_decider lz_directive_decider;

/// By lz_decider_kind. Between proposals of one rank, the earlier decider wins.
extern const lz_decider *const lz_deciders[LZ_DECIDER_KINDS];
