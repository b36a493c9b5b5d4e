// One run of a story, by a random player or by a scenario, with all that explore watches of it.
#pragma once

#include "author/explore/chronicle.h"
#include "author/explore/player.h"
#include "author/explore/usage.h"
#include "host/play.h"

/// What all the runs of one exploration share. They only read it.
typedef struct lz_territory {
    const lz_play *play;
    lz_playbook playbook;
    lz_parts parts;
    uint32_t ticks; // The most that a player gets.
} lz_territory;

/// Borrows the play, and builds its plot's tree if that is missing.
lz_territory lz_territory_make(lz_play *play, uint32_t ticks);
void lz_territory_free(lz_territory *territory);

/// Makes runs one after another. Use from one thread at a time.
typedef struct lz_outing {
    lz_transport transport; // First, so that it can find the rest.
    const lz_territory *territory;
    lz_production production;
    lz_ensemble ensemble;
    lz_usage usage;
    lz_event_handler *on_event; // Optional.
    void *context;

    // Of the latest run.
    lz_stage *stage;
    lz_store own;
    lz_store public;
    lz_view truth;
    bool truth_changed;
    bool has_player;
    bool is_still; // Whether it stopped because nothing more could happen.
    lz_player player;
    lz_chronicle chronicle;
} lz_outing;

lz_outing *lz_outing_create(const lz_territory *territory);

/// Begins a run, with a random player if `scenario` is LZ_NONE.
void lz_outing_begin(lz_outing *outing, uint64_t seed, uint32_t scenario);

/// Runs a tick. Returns false once the run is over.
bool lz_outing_advance(lz_outing *outing);

void lz_outing_tell(lz_outing *outing, lz_finding_handler *handle, void *context);

/// Writes what the player has done as a scenario that plays the same run, given the same seed.
void lz_outing_write_scenario(const lz_outing *outing, lz_text *out);

/// Frees the outing and sets `*outing` to NULL. Does nothing if it is NULL already.
void lz_outing_destroy(lz_outing **outing);
