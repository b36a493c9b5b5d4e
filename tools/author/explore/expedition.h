// Many runs of a story on several threads, and what they found. Run N has the first seed plus N,
// and the findings are the same for any number of threads.
#pragma once

#include "author/explore/outing.h"

/// Something that one or more runs showed.
typedef struct lz_finding {
    lz_finding_kind kind;
    const char *key;
    uint32_t runs;    // How many players' runs showed it. 0 if only scenarios did.
    lz_ids scenarios; // Those that play this storyline to an ending.
    // The example: the run whose player did least.
    uint32_t run;
    uint32_t inputs;
    uint32_t tick;
    char *text;
} lz_finding;

/// Called after each run of the caller's thread. Returns whether to go on.
typedef bool lz_expedition_progress(uint32_t done, uint32_t runs, uint32_t storylines);

typedef struct lz_expedition_setup {
    const lz_territory *territory;
    uint64_t seed;
    uint32_t runs;
    uint32_t threads;
    lz_ids sought; // Parts. It stops early once a player has used one.
    lz_expedition_progress *progress;
} lz_expedition_setup;

typedef struct lz_expedition {
    lz_expedition_setup setup;
    uint32_t runs; // How many were made.
    lz_symbols keys;
    LZ_ARRAY(lz_finding) findings; // By kind, and then the commonest first.
    /// By part: the first run that used it, else `setup.runs` plus the first scenario, else
    /// LZ_NONE.
    lz_ids first_uses;
} lz_expedition;

/// Plays the random players and then the story's scenarios.
lz_expedition lz_explore(const lz_expedition_setup *setup);

void lz_expedition_free(lz_expedition *expedition);
