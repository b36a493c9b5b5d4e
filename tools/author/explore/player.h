// A random player. It acts for the played characters, one act at a time, and all that it does
// follows from its seed. Some of its moves are whims and some are errands, which it plans, so that
// it also gets to what lies many steps away.
#pragma once

#include "base/random.h"
#include "stage/stage.h"
#include "wire/messages.h"

/// Something that players can do.
typedef struct lz_option {
    uint32_t action;
    lz_value performer; // Or LZ_NOTHING.
    lz_condition needs; // For a contest, there is an option that also needs to be sure of winning.
    uint32_t want;      // The story's want whose goal that is, or LZ_NONE.
    lz_ids reach;       // The predicates that a plan for that can depend on.
} lz_option;

/// What every player of one story shares.
typedef struct lz_playbook {
    LZ_ARRAY(lz_option) options;
    lz_ids errands;  // Options that have a want, the major ones several times over.
    lz_ids thinkers; // The played characters that do anything on autoplay.
} lz_playbook;

/// Adds wants that no role holds to the story, so call it before any run.
lz_playbook lz_playbook_make(lz_story *story);
void lz_playbook_free(lz_playbook *playbook);

/// Something that a player did, as a scenario's cue would.
typedef struct lz_input {
    lz_cue_kind kind; // LZ_CUE_DO, LZ_CUE_AUTOPLAY or LZ_CUE_CHOOSE.
    uint32_t tick;    // In which it took effect.
    uint32_t ended;   // For an act, the tick after its result, or LZ_NONE.
    /// An action, with LZ_NOTHING for a member of a crowd. For autoplay, the character is the first
    /// argument and the head is 1 for on.
    lz_term term;
} lz_input;

typedef struct lz_player {
    const lz_playbook *playbook;
    lz_ensemble *ensemble;
    lz_stage *stage;
    const lz_view *truth;
    lz_rng dice;
    LZ_ARRAY(lz_input) inputs;

    uint32_t moves_left;
    uint32_t whims_in_ten;
    bool is_resting;
    bool is_on_autoplay;
    uint32_t rests_until; // A tick,
    uint32_t rests_for;   // or sooner, once this many more major acts have ended.
    uint32_t quarry;      // An option that it does as soon as it can during this rest, or LZ_NONE.
    bool truth_changed;
    uint32_t act;       // The id of the one under way, or 0,
    uint32_t act_input; // and its position among the inputs.
    uint32_t errand;    // An option, or LZ_NONE.
    uint32_t setbacks;
    lz_bindings bindings; // Of the errand's parameters. Some may be left open.
    lz_terms steps;
    LZ_ARRAY(lz_act) waiting; // Major acts that wait for their turn,
    uint32_t chosen;          // and the id of the one that it has picked, or 0.
} lz_player;

/// Borrows all that it is given. The truth must be kept up to date between ticks.
lz_player lz_player_make(const lz_playbook *playbook, lz_ensemble *ensemble, lz_stage *stage,
                         const lz_view *truth);

void lz_player_observe(lz_player *player, uint32_t tick, const lz_event *event);

/// Gives the stage its inputs for the next tick.
void lz_player_act(lz_player *player);

/// Whether it will make no more moves.
bool lz_player_is_done(const lz_player *player);

void lz_player_free(lz_player *player);

// moves.c
/// Looks for a way to do the option now, keeping what `bindings` has bound.
bool lz_player_find_act(lz_player *player, const lz_option *option, const lz_bindings *bindings,
                        lz_term *act);
/// Plans, from the truth, the steps after which the errand can be done.
bool lz_player_plan(lz_player *player);
/// Binds the option's performer and, if `wholly`, each other parameter at random.
lz_bindings lz_player_bind(lz_player *player, const lz_option *option, bool wholly);
