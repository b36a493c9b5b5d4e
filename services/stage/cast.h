// Who is in the story now. The stage knows it ahead of the actors, so that it can answer a request
// at once and never sends them a change that makes no sense.
#pragma once

#include "wire/game.h"

/// A spare that is not in use. It is a record.
typedef struct lz_vacancy {
    uint32_t object;
    uint32_t free_from; // The tick from which it may become someone else.
} lz_vacancy;

typedef LZ_ARRAY(lz_vacancy) lz_vacancies;

typedef struct lz_cast {
    const lz_story *story;
    lz_standings standings;
    lz_names names;                   // A removed spare keeps its name until it is forgotten.
    LZ_ARRAY(lz_vacancies) vacancies; // By reserve. The next to be used is last.
    uint32_t numbered;                // How many names it has made up.
} lz_cast;

lz_cast lz_cast_make(const lz_story *story);
void lz_cast_free(lz_cast *cast);

/// The name of a reserve's role.
const char *lz_cast_role_of(const lz_story *story, uint32_t reserve);

/// Takes a spare of the role and gives it a name that is free, or with NULL makes one up.
/// Returns it, or LZ_NONE if none is left. It is still absent.
uint32_t lz_cast_recruit(lz_cast *cast, const char *role, const char *name, uint32_t tick,
                         lz_outbox *outbox);

/// Makes the change, and writes to every service that it concerns.
void lz_cast_change_one(lz_cast *cast, const lz_recasting *recasting, uint32_t tick,
                        lz_outbox *outbox);

void lz_cast_snapshot(const lz_cast *cast, lz_words *words);
void lz_cast_restore(lz_cast *cast, lz_reader *reader);
