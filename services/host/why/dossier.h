// An inquiry together with the actors that it is put to, and what a replay has shown of its
// character. The files of this folder share it.
#pragma once

#include "host/playback.h"
#include "host/why/why.h"
#include "inquiry/inquiry.h"
#include "tactics/testimony.h"

typedef struct lz_noted_act {
    lz_act act;       // Its id is 0 until the world has it.
    uint32_t started; // These are LZ_NONE if the replay did not see it.
    uint32_t ended;
    lz_status status;
    uint32_t intention;
    lz_step *causes; // As they were when it was asked for.
    lz_step *failure;
} lz_noted_act;

typedef struct lz_noted_intention {
    uint32_t number;
    lz_step *causes; // As they were when it was started.
} lz_noted_intention;

/// A failure of an act, or in ABL.
typedef struct lz_setback {
    uint32_t tick;
    uint32_t intention;
    uint32_t act; // An index into the noted acts, or LZ_NONE.
    const lz_step *steps;
} lz_setback;

typedef struct lz_dossier {
    lz_inquiry inquiry;
    lz_ensemble *ensemble;
    const atomic_bool *given_up;
    bool has_begun; // Whether it has noted the acts that were under way already.
    lz_tactics_vigil vigil;
    LZ_ARRAY(lz_noted_act) acts;
    LZ_ARRAY(lz_noted_intention) intentions;
    LZ_ARRAY(lz_setback) setbacks;
} lz_dossier;

/// What a request asks, with its names looked up.
typedef struct lz_query {
    uint32_t character; // Or LZ_NONE.
    bool of_director;   // Then `character` is the performer of the step in question, if it has one.
    uint32_t act;       // An id, or 0 for whatever it is doing.
    lz_wish wish;       // Open for `why`.
} lz_query;

// dossier.c

/// The dossier must stay where it is until it is closed.
void lz_dossier_open(lz_dossier *dossier, lz_ensemble *ensemble, uint32_t character);
void lz_dossier_close(lz_dossier *dossier);

/// The service's actor that looks after the character.
void *lz_dossier_actor(lz_dossier *dossier, lz_service service);
lz_troupe *lz_dossier_troupe(lz_dossier *dossier);

/// Points the inquiry at the beliefs and the truth as they are in this tick.
void lz_dossier_attend(lz_dossier *dossier, uint32_t tick);

// watch.c

lz_onlooker lz_dossier_onlooker(lz_dossier *dossier);

/// Notes the acts that are under way, unless it has seen them start.
void lz_dossier_catch_up(lz_dossier *dossier);

/// Adds who proposed the intention and why: as it was when it began, if the replay saw that.
void lz_dossier_tell_intention(lz_dossier *dossier, uint32_t intention, lz_step *under);

// query.c

/// Reads a request about `character`, or with LZ_NONE about the director. The query borrows from
/// the request and the story. `names` may be NULL. Returns an error, or NULL.
json_t *lz_query_read(const lz_production *production, const lz_names *names, uint32_t character,
                      const json_t *request, lz_query *query);

/// Reads an action with its performer, in which `_` is LZ_NOTHING. Returns an error, or NULL.
json_t *lz_query_read_action(const lz_production *production, const lz_names *names,
                             const char *text, lz_term *action);

// answer.c

/// The reply, once the dossier has been brought to `tick`.
json_t *lz_dossier_answer(lz_dossier *dossier, uint32_t tick, const lz_query *query);
