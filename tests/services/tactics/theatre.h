// A host for tests. It runs a library's entities on one troupe or several, carries their mail,
// performs the acts of prelude.abl, and checks on the way that each act ends exactly once.
#pragma once

#include "support/support.h"
#include "tactics/troupe.h"

#define TACTICS_TESTS LZ_PROJECT_DIR "/tests/services/tactics"

enum {
    THEATRE_MAX_ENTITIES = 8
};

typedef struct theatre_options {
    uint64_t seed;
    uint32_t quota;    // 0 for plenty.
    bool apart;        // Gives each entity a troupe of its own.
    bool reloads;      // Replaces each troupe by its restored snapshot after every tick.
    bool late_results; // Gives results for cancelled acts too.
} theatre_options;

typedef struct running_act {
    uint32_t character;
    uint32_t ticket;
    uint32_t due;
    bool succeeds;
    bool is_cancelled;
    char *label;
} running_act;

typedef struct theatre {
    theatre_options options;
    lz_abl_library *library;
    uint32_t entities;
    uint32_t tick;
    uint32_t next_tick; // LZ_NONE once nothing more can happen.
    lz_troupe *troupes[THEATRE_MAX_ENTITIES];
    lz_words mail[THEATRE_MAX_ENTITIES]; // By sender.
    lz_text lines[THEATRE_MAX_ENTITIES]; // Of this tick.
    LZ_ARRAY(running_act) acts;
    uint32_t deaf; // An entity whose mail is lost, or LZ_NONE.
    lz_text trace;
} theatre;

/// The text of a file under this folder; the caller destroys it.
lz_source *theatre_read(const char *relative);

/// Compiles the text after prelude.abl. Returns NULL if it has mistakes.
lz_abl_library *theatre_compile(const char *text, lz_diags *diags);

/// Fails the test if the text does not compile.
theatre *theatre_open(const char *text, theatre_options options);
void theatre_close(theatre *show);

lz_troupe *theatre_troupe(const theatre *show, uint32_t entity);
void theatre_tick(theatre *show);

/// Runs until nothing more can happen, or to tick `last`, and returns the trace so far.
const char *theatre_run(theatre *show, uint32_t last);

void theatre_snapshot(const theatre *show, lz_words *words);
