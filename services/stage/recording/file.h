// The inside of a recording, shared by the files of this folder.
#pragma once

#include "stage/recording/recording.h"

#include <pthread.h>
#include <sqlite3.h>

#include <sodium.h>

typedef struct lz_tick_digest {
    uint32_t tick;
    uint64_t digest;
} lz_tick_digest;

typedef LZ_ARRAY(lz_tick_digest) lz_tick_digests;

/// The thread that writes ticks and snapshots, so that the disk never holds up a tick.
typedef struct lz_scribe {
    pthread_t thread;
    int64_t take;
    sqlite3 *database;    // Its own connection, or NULL if there is no scribe.
    pthread_mutex_t pen;  // Held for each write by either connection, so that neither polls.
    pthread_mutex_t desk; // Guards the rest.
    pthread_cond_t has_work;
    lz_tick_digests ticks;
    lz_words snapshot;
    uint32_t snapshot_tick;
    bool closing;
    char *failure;
} lz_scribe;

struct lz_recording {
    char *path;
    bool is_temporary;
    int lock;
    sqlite3 *database;
    int64_t take;
    char *scenario;
    lz_text save;
    lz_words opening;
    lz_scribe scribe;
    uint32_t last_snapshot_tick;
    int64_t last_snapshot_ms;
};

// file.c
/// Returns NULL with the reason in `*problem`.
sqlite3 *lz_recording_connect(const lz_recording *recording, bool writes, const char **problem);

/// Prepares a statement and binds a value for each letter of `types`: `i` an int64_t, `t` a string
/// or NULL, `b` bytes and then their size_t length. Returns NULL on failure, which steps as an
/// error.
sqlite3_stmt *lz_sql(sqlite3 *database, const char *sql, const char *types, ...);

/// Runs and frees a statement that returns no rows.
bool lz_sql_run(sqlite3_stmt *statement);

/// A text column, or "" for NULL.
const char *lz_sql_text(sqlite3_stmt *statement, int column);

/// A checksum of a snapshot's bytes and of the program that made it.
int64_t lz_snapshot_seal(const void *bytes, size_t length);

// takes.c
/// Writes the rows that start the recording's take, within a transaction.
bool lz_take_write(lz_recording *recording, const lz_bundle *bundle, const lz_premise *premise);
/// Turns to a take, or with LZ_NONE to the last. Returns false if it is not whole.
bool lz_take_read(lz_recording *recording, uint32_t take, lz_bundle *bundle, lz_premise *premise,
                  lz_diags *diags);

// scribe.c
bool lz_scribe_start(lz_recording *recording, const char **problem);
/// Returns why writing failed, for the caller to free, or NULL.
char *lz_scribe_stop(lz_scribe *scribe);
