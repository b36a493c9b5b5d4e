// What each take of a recording starts from: a story, a seed and perhaps a save.
#include "stage/recording/file.h"

#include <string.h>

bool lz_take_write(lz_recording *recording, const lz_bundle *bundle, const lz_premise *premise)
{
    sqlite3 *database = recording->database;
    bool written =
        lz_sql_run(lz_sql(database, "INSERT INTO takes VALUES (?, ?, ?, nullif(?, ?), ?, ?)",
                          "iiiiitb", recording->take, (int64_t)premise->seed,
                          (int64_t)premise->rate, (int64_t)premise->crowd_size, (int64_t)LZ_NONE,
                          premise->scenario, premise->save, premise->save_length));
    for (uint32_t i = 0; written && i < bundle->sources.count; i++) {
        const lz_source *source = bundle->sources.items[i];
        written = lz_sql_run(lz_sql(database, "INSERT INTO files VALUES (?, ?, ?)", "itt",
                                    recording->take, source->name, source->text));
    }
    return written;
}

static bool read_premise(lz_recording *recording, uint32_t take, lz_premise *premise)
{
    sqlite3_stmt *row =
        lz_sql(recording->database,
               "SELECT seed, rate, ifnull(characters, ?), scenario, save, take FROM takes "
               "WHERE take BETWEEN 0 AND ? ORDER BY take DESC LIMIT 1",
               "ii", (int64_t)LZ_NONE, (int64_t)take);
    bool read = lz_sql_step(row) == SQLITE_ROW && sqlite3_column_int64(row, 1) >= 1 &&
                sqlite3_column_int64(row, 1) <= 1000;
    if (read) {
        const void *save = sqlite3_column_blob(row, 4);
        if (save != NULL) {
            lz_text_add_bytes(&recording->save, save, (size_t)sqlite3_column_bytes(row, 4));
        }
        recording->take = sqlite3_column_int64(row, 5);
        recording->scenario =
            sqlite3_column_type(row, 3) != SQLITE_NULL ? lz_copy_string(lz_sql_text(row, 3)) : NULL;
        *premise = (lz_premise){(uint64_t)sqlite3_column_int64(row, 0),
                                (uint32_t)sqlite3_column_int(row, 1),
                                (uint32_t)sqlite3_column_int64(row, 2),
                                recording->scenario,
                                recording->save.items,
                                recording->save.count};
    }
    sqlite3_finalize(row);
    return read;
}

static bool read_files(lz_recording *recording, lz_bundle *bundle, lz_diags *diags)
{
    sqlite3_stmt *files = lz_sql(
        recording->database, "SELECT name, text FROM files WHERE take = ? ORDER BY rowid LIMIT ?",
        "ii", recording->take, (int64_t)LZ_BUNDLE_FILES_MAX);
    int code = lz_sql_step(files);
    for (; code == SQLITE_ROW; code = lz_sql_step(files)) {
        const char *text = lz_sql_text(files, 1);
        lz_bundle_add(bundle, lz_sql_text(files, 0), text, strlen(text), diags);
    }
    sqlite3_finalize(files);
    return code == SQLITE_DONE && bundle->sources.count > 0;
}

bool lz_take_read(lz_recording *recording, uint32_t take, lz_bundle *bundle, lz_premise *premise,
                  lz_diags *diags)
{
    return read_premise(recording, take, premise) && read_files(recording, bundle, diags);
}

uint32_t lz_recording_take(const lz_recording *recording)
{
    return (uint32_t)recording->take;
}

uint32_t lz_recording_take_of(lz_recording *recording, uint32_t tick)
{
    sqlite3_stmt *row = lz_sql(recording->database,
                               "SELECT take FROM takes WHERE EXISTS (SELECT 1 FROM ticks WHERE "
                               "take = takes.take AND tick = ?) ORDER BY take DESC",
                               "i", (int64_t)tick);
    uint32_t take =
        lz_sql_step(row) == SQLITE_ROW ? (uint32_t)sqlite3_column_int64(row, 0) : LZ_NONE;
    sqlite3_finalize(row);
    return take;
}

static bool write_cut(lz_recording *recording, const lz_cut *cut)
{
    char *asked = json_dumps(cut->request, 0);
    char *answered =
        json_object_get(cut->request, "key") != NULL ? json_dumps(cut->reply, 0) : NULL;
    bool written =
        lz_sql_run(lz_sql(recording->database, "INSERT INTO inputs VALUES (?, ?, ?, ?)", "iitt",
                          recording->take - 1, (int64_t)cut->tick, asked, answered));
    free(asked);
    free(answered);
    return written;
}

// Each take has a scribe of its own, so the last one's snapshot is written before it starts.
bool lz_recording_add_take(lz_recording *recording, const lz_cut *cut, const lz_bundle *bundle,
                           const lz_premise *premise)
{
    sqlite3 *database = recording->database;
    char *failure = lz_scribe_stop(&recording->scribe);
    recording->scribe = (lz_scribe){0};
    recording->take++;
    recording->opening.count = 0;
    if (failure == NULL &&
        !(lz_sql_run(lz_sql(database, "BEGIN IMMEDIATE", "")) && write_cut(recording, cut) &&
          lz_take_write(recording, bundle, premise) &&
          lz_sql_run(lz_sql(database, "COMMIT", "")))) {
        failure = lz_copy_string(sqlite3_errmsg(database));
        lz_sql_run(lz_sql(database, "ROLLBACK", ""));
    }
    const char *problem = NULL;
    if (!lz_scribe_start(recording, &problem) && failure == NULL) {
        failure = lz_copy_string(problem);
    }
    recording->scribe.failure = failure; // It has had no work yet, so it does not touch this.
    return failure == NULL;
}

void lz_recording_open_with(lz_recording *recording, const lz_words *snapshot, uint32_t tick)
{
    recording->opening_tick = tick;
    recording->opening.count = 0;
    lz_words_append(&recording->opening, snapshot->items, snapshot->count);
}
