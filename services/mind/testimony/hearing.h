// What the files of this folder share.
#pragma once

#include "mind/character.h"
#include "mind/testimony/testimony.h"

typedef struct lz_hearing {
    lz_inquiry *inquiry;
    lz_thought thought; // Its letters go to `outbox`, and nowhere else.
    lz_outbox outbox;
    lz_changes scratch;
    lz_proposals proposals; // After `lz_hearing_weigh`: all of them, the strongest first,
    lz_proposals winners;   // and those that control runs.
} lz_hearing;

/// How one kind of decider answers for itself.
typedef struct lz_testifier {
    /// Gives the step of one of its proposals a sentence and a place, and adds its grounds.
    void (*why)(lz_hearing *hearing, void *state, const lz_proposal *proposal, lz_step *step);
    /// Adds why it proposes nothing that serves the wish, for each clause of its own that could.
    void (*why_not)(lz_hearing *hearing, void *state, const lz_wish *wish, lz_step *under);
} lz_testifier;

extern const lz_testifier lz_supertask_testifier;
extern const lz_testifier lz_want_testifier;
extern const lz_testifier lz_routine_testifier;
extern const lz_testifier lz_reflex_testifier;
extern const lz_testifier lz_handler_testifier;
extern const lz_testifier lz_directive_testifier;
extern const lz_testifier lz_memory_testifier;
extern const lz_testifier lz_script_testifier;

// hearing.c

/// The hearing must stay where it is until it is closed.
void lz_hearing_open(lz_hearing *hearing, lz_inquiry *inquiry, void *actor);
void lz_hearing_close(lz_hearing *hearing);

/// Fills the proposals and the winners, by letting a copy of the character think.
void lz_hearing_weigh(lz_hearing *hearing);

/// The intention that carries out the proposal with this key, or NULL.
const lz_intention *lz_hearing_intention(const lz_hearing *hearing, uint32_t key);

/// The winner that keeps a proposal from running, or NULL if it has won itself.
const lz_proposal *lz_hearing_rival(const lz_hearing *hearing, const lz_proposal *proposal);

const char *lz_hearing_say(lz_hearing *hearing, const lz_proposal *proposal);

/// Binds the pattern's variables to the arguments that a wish for that very goal gives.
lz_bindings lz_hearing_aim_at(const lz_hearing *hearing, const lz_wish *wish,
                              const lz_pattern *goal);

/// Whether the goal, with its variables unknown, can serve the wish.
bool lz_hearing_could_serve(lz_hearing *hearing, const lz_wish *wish, const lz_pattern *goal);

// control.c

/// Adds who has made the proposal, and on what grounds.
lz_step *lz_hearing_tell_proposal(lz_hearing *hearing, const lz_proposal *proposal, lz_step *under);

const char *lz_rank_name(lz_rank rank);

// supertask.c

/// Adds the verdict on one of the supertask's assumptions, with its arguments.
lz_step *lz_hearing_argue(lz_hearing *hearing, uint32_t assumption, lz_telling telling,
                          lz_step *under);
