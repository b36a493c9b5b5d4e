// Adds to a recording as the run goes on.
#include "bus/clock.h"
#include "stage/recording/file.h"

#include <sched.h>

enum {
    // Both must pass between snapshots, so that they delay under one tick in a hundred.
    SNAPSHOT_TICKS = 200,
    SNAPSHOT_MS = 20000,
    PART_BYTES = 1 << 17, // Small enough that an input never waits long for the pen.
    WRITES_BETWEEN_CHECKPOINTS = 64,
};

static void fail(lz_scribe *scribe, sqlite3 *database)
{
    pthread_mutex_lock(&scribe->desk);
    if (scribe->failure == NULL) {
        scribe->failure = lz_copy_string(sqlite3_errmsg(database));
    }
    pthread_mutex_unlock(&scribe->desk);
}

static bool write_one(lz_scribe *scribe, sqlite3 *database, sqlite3_stmt *statement)
{
    pthread_mutex_lock(&scribe->pen);
    bool written = lz_sql_run(statement);
    pthread_mutex_unlock(&scribe->pen);
    if (!written) {
        fail(scribe, database);
    }
    return written;
}

static void write_ticks(lz_scribe *scribe, const lz_tick_digests *ticks)
{
    sqlite3 *database = scribe->database;
    pthread_mutex_lock(&scribe->pen);
    bool written = lz_sql_run(lz_sql(database, "BEGIN IMMEDIATE", ""));
    for (uint32_t i = 0; written && i < ticks->count; i++) {
        written = lz_sql_run(lz_sql(database, "INSERT OR REPLACE INTO ticks VALUES (?, ?, ?)",
                                    "iii", scribe->take, (int64_t)ticks->items[i].tick,
                                    (int64_t)ticks->items[i].digest));
    }
    if (!written || !lz_sql_run(lz_sql(database, "COMMIT", ""))) {
        fail(scribe, database);
        lz_sql_run(lz_sql(database, "ROLLBACK", ""));
    }
    pthread_mutex_unlock(&scribe->pen);
}

static bool prune(lz_scribe *scribe)
{
    sqlite3 *database = scribe->database;
    bool pruned = write_one(scribe, database,
                            lz_sql(database,
                                   "DELETE FROM snapshots WHERE take < ?1 OR tick < "
                                   "(SELECT max(tick) FROM snapshots WHERE take = ?1)",
                                   "i", scribe->take));
    for (int64_t parts = 1; pruned && parts > 0; parts = sqlite3_changes(database)) {
        pruned = write_one(
            scribe, database,
            lz_sql(database,
                   "DELETE FROM snapshot_parts WHERE rowid IN (SELECT rowid FROM snapshot_parts "
                   "WHERE (take, tick) NOT IN (SELECT take, tick FROM snapshots) LIMIT 4)",
                   ""));
        sched_yield();
    }
    return pruned;
}

// The snapshot before it stays. This one counts once its row follows its last part.
static void write_snapshot(lz_scribe *scribe, uint32_t tick, const lz_words *words)
{
    sqlite3 *database = scribe->database;
    const char *bytes = (const char *)words->items;
    size_t size = words->count * sizeof *words->items;
    bool written = prune(scribe);
    for (size_t at = 0; written && at < size; at += PART_BYTES) {
        size_t part = size - at < PART_BYTES ? size - at : PART_BYTES;
        written = write_one(scribe, database,
                            lz_sql(database, "INSERT INTO snapshot_parts VALUES (?, ?, ?)", "iib",
                                   scribe->take, (int64_t)tick, bytes + at, part));
        sched_yield();
    }
    if (written) {
        write_one(scribe, database,
                  lz_sql(database, "INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?)", "iii",
                         scribe->take, (int64_t)tick, lz_snapshot_seal(bytes, size)));
    }
}

static void *run_scribe(void *context)
{
    lz_scribe *scribe = context;
    for (uint32_t writes = 1;; writes++) {
        pthread_mutex_lock(&scribe->desk);
        while (scribe->ticks.count == 0 && !scribe->closing) {
            pthread_cond_wait(&scribe->has_work, &scribe->desk);
        }
        lz_tick_digests ticks = scribe->ticks;
        lz_words snapshot = scribe->snapshot;
        uint32_t snapshot_tick = scribe->snapshot_tick;
        scribe->ticks = (lz_tick_digests){0};
        scribe->snapshot = (lz_words){0};
        pthread_mutex_unlock(&scribe->desk);
        if (ticks.count == 0) {
            return NULL;
        }
        write_ticks(scribe, &ticks);
        if (snapshot.count > 0) {
            write_snapshot(scribe, snapshot_tick, &snapshot);
        }
        if (snapshot.count > 0 || writes % WRITES_BETWEEN_CHECKPOINTS == 0) {
            sqlite3_wal_checkpoint_v2(scribe->database, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL,
                                      NULL);
        }
        LZ_FREE(&ticks);
        LZ_FREE(&snapshot);
    }
}

bool lz_scribe_start(lz_recording *recording, const char **problem)
{
    lz_scribe *scribe = &recording->scribe;
    scribe->take = recording->take;
    recording->last_snapshot_ms = lz_clock_ms();
    pthread_mutex_init(&scribe->pen, NULL);
    pthread_mutex_init(&scribe->desk, NULL);
    pthread_cond_init(&scribe->has_work, NULL);
    scribe->database = lz_recording_connect(recording, true, problem);
    if (scribe->database != NULL &&
        pthread_create(&scribe->thread, NULL, run_scribe, scribe) != 0) {
        *problem = "no thread could be started for it";
        sqlite3_close(scribe->database);
        scribe->database = NULL;
    }
    return scribe->database != NULL;
}

char *lz_scribe_stop(lz_scribe *scribe)
{
    if (scribe->database != NULL) {
        pthread_mutex_lock(&scribe->desk);
        scribe->closing = true;
        pthread_cond_signal(&scribe->has_work);
        pthread_mutex_unlock(&scribe->desk);
        pthread_join(scribe->thread, NULL);
        sqlite3_close(scribe->database);
    }
    return scribe->failure;
}

bool lz_recording_add_input(lz_recording *recording, uint32_t tick, const json_t *request)
{
    char *text = json_dumps(request, 0);
    bool written = write_one(&recording->scribe, recording->database,
                             lz_sql(recording->database, "INSERT INTO inputs VALUES (?, ?, ?)",
                                    "iit", recording->take, (int64_t)tick, text));
    free(text);
    return written;
}

bool lz_recording_add_tick(lz_recording *recording, lz_stage *stage, bool snapshots)
{
    lz_scribe *scribe = &recording->scribe;
    uint32_t now = lz_stage_now(stage);
    lz_words snapshot = {0};
    if (snapshots || (now - recording->last_snapshot_tick >= SNAPSHOT_TICKS &&
                      lz_clock_ms() - recording->last_snapshot_ms >= SNAPSHOT_MS)) {
        if (!lz_stage_snapshot(stage, &snapshot)) {
            return false;
        }
        recording->last_snapshot_tick = now;
        recording->last_snapshot_ms = lz_clock_ms();
    }
    pthread_mutex_lock(&scribe->desk);
    LZ_PUSH(&scribe->ticks, (lz_tick_digest){now - 1, lz_stage_digest(stage)});
    if (snapshot.count > 0) {
        LZ_FREE(&scribe->snapshot); // One that the disk has had no time for.
        scribe->snapshot = snapshot;
        scribe->snapshot_tick = now;
    }
    pthread_cond_signal(&scribe->has_work);
    pthread_mutex_unlock(&scribe->desk);
    return true;
}

bool lz_recording_is_well(lz_recording *recording)
{
    pthread_mutex_lock(&recording->scribe.desk);
    bool is_well = recording->scribe.failure == NULL;
    pthread_mutex_unlock(&recording->scribe.desk);
    return is_well;
}

void lz_recording_add_end(lz_recording *recording, uint32_t tick, const char *hash)
{
    write_one(&recording->scribe, recording->database,
              lz_sql(recording->database, "INSERT OR REPLACE INTO ends VALUES (?, ?, ?)", "iit",
                     recording->take, (int64_t)tick, hash));
}
