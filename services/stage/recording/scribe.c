// Adds to a recording as the run goes on.
#include "stage/recording/file.h"

#include <signal.h>

enum {
    WRITES_BETWEEN_CHECKPOINTS = 256,
    LONG_LOG_PAGES = 2048,
    SNAPSHOT_MB_MAX = 512,
    TEMPORARY_SNAPSHOT_MB_MAX = 64,
};

static bool has_failed(lz_scribe *scribe)
{
    pthread_mutex_lock(&scribe->desk);
    bool failed = scribe->failure != NULL;
    pthread_mutex_unlock(&scribe->desk);
    return failed;
}

// Nothing is written after a failure, so the file never has a hole.
static bool write_row(lz_scribe *scribe, sqlite3 *database, sqlite3_stmt *statement)
{
    pthread_mutex_lock(&scribe->pen);
    bool written = !has_failed(scribe) && lz_sql_step(statement) == SQLITE_DONE;
    pthread_mutex_lock(&scribe->desk);
    if (!written && scribe->failure == NULL) {
        scribe->failure = lz_copy_string(sqlite3_errmsg(database));
    }
    pthread_mutex_unlock(&scribe->desk);
    pthread_mutex_unlock(&scribe->pen);
    return written;
}

bool lz_scribe_write(lz_scribe *scribe, sqlite3 *database, sqlite3_stmt *statement)
{
    bool written = write_row(scribe, database, statement);
    sqlite3_finalize(statement);
    return written;
}

// SQLite starts its log afresh only once all of it is copied, and a fast run keeps adding to it. So
// the last of a long log is copied with the pen in hand.
static void checkpoint(lz_scribe *scribe)
{
    int pages = 0;
    sqlite3_wal_checkpoint_v2(scribe->database, NULL, SQLITE_CHECKPOINT_PASSIVE, &pages, NULL);
    if (pages > LONG_LOG_PAGES) {
        pthread_mutex_lock(&scribe->pen);
        sqlite3_wal_checkpoint_v2(scribe->database, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
        pthread_mutex_unlock(&scribe->pen);
    }
}

static void *run_scribe(void *context)
{
    lz_scribe *scribe = context;
    pthread_mutex_lock(&scribe->desk);
    while (scribe->snapshot.count > 0 || !scribe->closing) {
        if (scribe->snapshot.count > 0) {
            lz_words snapshot = scribe->snapshot;
            uint32_t tick = scribe->snapshot_tick;
            int64_t bytes_max = scribe->snapshot_bytes_max;
            scribe->snapshot = (lz_words){0};
            scribe->is_writing_snapshot = true;
            pthread_mutex_unlock(&scribe->desk);
            lz_snapshot_write(scribe, tick, &snapshot, bytes_max);
            LZ_FREE(&snapshot);
            pthread_mutex_lock(&scribe->desk);
            scribe->is_writing_snapshot = false;
            scribe->owes_checkpoint = true;
            pthread_cond_broadcast(&scribe->changed);
        } else if (!scribe->owes_checkpoint) {
            pthread_cond_wait(&scribe->changed, &scribe->desk);
        }
        if (scribe->owes_checkpoint && !scribe->closing) {
            scribe->owes_checkpoint = false;
            pthread_mutex_unlock(&scribe->desk);
            checkpoint(scribe);
            pthread_mutex_lock(&scribe->desk);
        }
    }
    pthread_mutex_unlock(&scribe->desk);
    return NULL;
}

// A signal meant for the process would kill it if this thread were to take it.
static bool start_thread(lz_scribe *scribe)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool started = pthread_create(&scribe->thread, NULL, run_scribe, scribe) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

bool lz_scribe_start(lz_recording *recording, const char **problem)
{
    lz_scribe *scribe = &recording->scribe;
    scribe->take = recording->take;
    pthread_mutex_init(&scribe->pen, NULL);
    pthread_mutex_init(&scribe->desk, NULL);
    pthread_cond_init(&scribe->changed, NULL);
    scribe->database = lz_recording_connect(recording, true, problem);
    if (scribe->database != NULL && !start_thread(scribe)) {
        *problem = "no thread could be started for it";
        sqlite3_close(scribe->database);
        scribe->database = NULL;
    }
    return scribe->database != NULL;
}

void lz_scribe_settle(lz_scribe *scribe)
{
    if (scribe->database != NULL) {
        pthread_mutex_lock(&scribe->desk);
        while (scribe->snapshot.count > 0 || scribe->is_writing_snapshot) {
            pthread_cond_wait(&scribe->changed, &scribe->desk);
        }
        pthread_mutex_unlock(&scribe->desk);
    }
}

char *lz_scribe_stop(lz_scribe *scribe)
{
    if (scribe->database != NULL) {
        pthread_mutex_lock(&scribe->desk);
        scribe->closing = true;
        pthread_cond_broadcast(&scribe->changed);
        pthread_mutex_unlock(&scribe->desk);
        pthread_join(scribe->thread, NULL);
        sqlite3_close(scribe->database);
    }
    return scribe->failure;
}

static void count_write(lz_recording *recording)
{
    lz_scribe *scribe = &recording->scribe;
    if (++recording->writes % WRITES_BETWEEN_CHECKPOINTS == 0) {
        pthread_mutex_lock(&scribe->desk);
        scribe->owes_checkpoint = true;
        pthread_cond_broadcast(&scribe->changed);
        pthread_mutex_unlock(&scribe->desk);
    }
}

bool lz_recording_add_input(lz_recording *recording, uint32_t tick, const json_t *request,
                            const json_t *reply)
{
    const json_t *key = json_object_get(request, "key");
    char *asked = json_dumps(request, 0);
    char *answered = key != NULL && !json_is_null(key) ? json_dumps(reply, 0) : NULL;
    bool written =
        lz_scribe_write(&recording->scribe, recording->database,
                        lz_sql(recording->database, "INSERT INTO inputs VALUES (?, ?, ?, ?)",
                               "iitt", recording->take, (int64_t)tick, asked, answered));
    count_write(recording);
    free(asked);
    free(answered);
    return written;
}

bool lz_recording_add_events(lz_recording *recording, uint32_t tick, const char *lines)
{
    count_write(recording);
    return lz_scribe_write(&recording->scribe, recording->database,
                           lz_sql(recording->database,
                                  "INSERT OR REPLACE INTO events VALUES (?, ?, ?)", "iit",
                                  recording->take, (int64_t)tick, lines));
}

bool lz_recording_add_tick(lz_recording *recording, const lz_stage *stage, lz_output_marks marks)
{
    if (recording->add_tick == NULL) {
        recording->add_tick =
            lz_sql(recording->database,
                   "INSERT INTO ticks VALUES (?, ?, ?, ?, nullif(max(?, -1), -1))", "");
    }
    const int64_t values[] = {recording->take, lz_stage_now(stage) - 1,
                              (int64_t)lz_stage_digest(stage), marks.events, marks.trace_bytes};
    for (size_t i = 0; recording->add_tick != NULL && i < LZ_COUNT(values); i++) {
        sqlite3_bind_int64(recording->add_tick, (int)i + 1, values[i]);
    }
    bool written = write_row(&recording->scribe, recording->database, recording->add_tick);
    sqlite3_reset(recording->add_tick);
    count_write(recording);
    return written;
}

bool lz_recording_add_snapshot(lz_recording *recording, lz_stage *stage)
{
    lz_scribe *scribe = &recording->scribe;
    lz_words snapshot = {0};
    if (!lz_stage_snapshot(stage, &snapshot)) {
        LZ_FREE(&snapshot);
        return false;
    }
    pthread_mutex_lock(&scribe->desk);
    LZ_FREE(&scribe->snapshot); // One that the disk has had no time for.
    scribe->snapshot = snapshot;
    scribe->snapshot_tick = lz_stage_now(stage);
    scribe->snapshot_bytes_max =
        (int64_t)(recording->is_temporary ? TEMPORARY_SNAPSHOT_MB_MAX : SNAPSHOT_MB_MAX) << 20;
    pthread_cond_broadcast(&scribe->changed);
    pthread_mutex_unlock(&scribe->desk);
    return true;
}

bool lz_recording_is_well(lz_recording *recording)
{
    return !has_failed(&recording->scribe);
}

void lz_recording_add_end(lz_recording *recording, uint32_t tick, const char *hash)
{
    lz_scribe_write(&recording->scribe, recording->database,
                    lz_sql(recording->database, "INSERT OR REPLACE INTO ends VALUES (?, ?, ?)",
                           "iit", recording->take, (int64_t)tick, hash));
}
