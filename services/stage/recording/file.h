// The inside of a recording, shared by the files of this folder.
#pragma once

#include "stage/recording/recording.h"

#include <pthread.h>
#include <sqlite3.h>

#include <sodium.h>

/// The thread that does the slow writing, so that it never holds up a tick.
typedef struct lz_scribe {
    pthread_t thread;
    int64_t take;
    sqlite3 *database;    // Its own connection, or NULL if there is no scribe.
    pthread_mutex_t pen;  // Held for each write by either connection, so that neither polls.
    pthread_mutex_t desk; // Guards the rest.
    pthread_cond_t changed;
    lz_words snapshot; // Waiting to be written.
    uint32_t snapshot_tick;
    int64_t snapshot_bytes_max; // Of all those that are kept.
    bool owes_checkpoint;
    bool is_writing_snapshot;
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
    uint32_t opening_tick;
    lz_scribe scribe;
    sqlite3_stmt *add_tick; // Prepared once, as it is on the tick's path.
    uint32_t writes;
};

// file.c
/// Returns NULL with the reason in `*problem`.
sqlite3 *lz_recording_connect(const lz_recording *recording, bool writes, const char **problem);

/// Prepares a statement and binds a value for each letter of `types`: `i` an int64_t, `t` a string
/// or NULL, `b` bytes and then their size_t length. Returns NULL on failure, which steps as an
/// error.
sqlite3_stmt *lz_sql(sqlite3 *database, const char *sql, const char *types, ...);

/// Like `sqlite3_step`, which must not be given NULL.
int lz_sql_step(sqlite3_stmt *statement);

/// Runs and frees a statement, and returns its first value, or `otherwise` for none or NULL.
int64_t lz_sql_number(sqlite3_stmt *statement, int64_t otherwise);

/// Runs and frees a statement that returns no rows.
bool lz_sql_run(sqlite3_stmt *statement);

/// What to tell the user of a result code from reading.
const char *lz_sql_problem(int code);

/// A text column, or "" for NULL.
const char *lz_sql_text(sqlite3_stmt *statement, int column);

/// Makes the file and its empty tables, and leaves a transaction open. Returns NULL after
/// reporting.
lz_recording *lz_recording_begin(const char *path, lz_diags *diags);

/// Commits that transaction if all was `written`. Returns NULL after removing the file and
/// reporting otherwise.
lz_recording *lz_recording_commit(lz_recording *recording, bool written, lz_diags *diags);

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
/// Runs and frees a statement of either connection. A failure is kept, and ends all writing.
bool lz_scribe_write(lz_scribe *scribe, sqlite3 *database, sqlite3_stmt *statement);
/// Waits until the last snapshot is in the file.
void lz_scribe_settle(lz_scribe *scribe);

// snapshots.c
/// For the scribe's thread. It also thins out the older ones, to `bytes_max` in all.
void lz_snapshot_write(lz_scribe *scribe, uint32_t tick, const lz_words *words, int64_t bytes_max);
