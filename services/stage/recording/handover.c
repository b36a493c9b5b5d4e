// What a stage leaves for the next one, so that the world outside sees no break.
#include "stage/recording/file.h"

void lz_recording_replies(lz_recording *recording, uint32_t most, lz_reply_visitor *visit,
                          void *context)
{
    sqlite3_stmt *rows =
        lz_sql(recording->database,
               "SELECT request, reply FROM inputs WHERE rowid IN (SELECT rowid FROM inputs "
               "WHERE reply IS NOT NULL ORDER BY take DESC, rowid DESC LIMIT ?) ORDER BY rowid",
               "i", (int64_t)most);
    while (lz_sql_step(rows) == SQLITE_ROW) {
        json_t *request = json_loads(lz_sql_text(rows, 0), 0, NULL);
        json_t *reply = json_loads(lz_sql_text(rows, 1), 0, NULL);
        if (json_object_get(request, "key") != NULL && reply != NULL) {
            visit(context, request, reply);
        }
        json_decref(request);
        json_decref(reply);
    }
    sqlite3_finalize(rows);
}

int64_t lz_recording_events(lz_recording *recording)
{
    return lz_sql_number(lz_sql(recording->database,
                                "SELECT events FROM ticks ORDER BY take DESC, tick DESC LIMIT 1",
                                ""),
                         0);
}

// It goes back to before the last lines that were written, so that some are always compared.
uint32_t lz_recording_trace_point(lz_recording *recording, int64_t size, int64_t *offset)
{
    sqlite3_stmt *row =
        lz_sql(recording->database,
               "SELECT tick + 1, trace_bytes FROM ticks WHERE take = ?1 AND trace_bytes < min(?2, "
               "(SELECT trace_bytes FROM ticks WHERE take = ?1 AND trace_bytes NOT NULL ORDER BY "
               "tick DESC LIMIT 1)) ORDER BY tick DESC LIMIT 1",
               "ii", recording->take, size);
    bool found = lz_sql_step(row) == SQLITE_ROW;
    uint32_t tick = found ? (uint32_t)sqlite3_column_int64(row, 0) : 0;
    *offset = found ? sqlite3_column_int64(row, 1) : 0;
    sqlite3_finalize(row);
    if (!found && size > 0) {
        *offset = lz_sql_number(lz_sql(recording->database,
                                       "SELECT trace_bytes FROM ticks WHERE take < ? AND "
                                       "trace_bytes NOT NULL ORDER BY take DESC, tick DESC LIMIT 1",
                                       "i", recording->take),
                                0);
    }
    return tick;
}

void lz_recording_set_note(lz_recording *recording, const char *name, const char *value)
{
    lz_scribe_write(&recording->scribe, recording->database,
                    lz_sql(recording->database, "INSERT OR REPLACE INTO notes VALUES (?, ?)", "tt",
                           name, value));
}

void lz_recording_set_count(lz_recording *recording, const char *name, int64_t value)
{
    lz_scribe_write(&recording->scribe, recording->database,
                    lz_sql(recording->database, "INSERT OR REPLACE INTO notes VALUES (?, ?)", "ti",
                           name, value));
}

void lz_recording_note(lz_recording *recording, const char *name, lz_text *value)
{
    sqlite3_stmt *row =
        lz_sql(recording->database, "SELECT value FROM notes WHERE name = ?", "t", name);
    if (lz_sql_step(row) == SQLITE_ROW) {
        lz_text_add(value, lz_sql_text(row, 0));
    }
    sqlite3_finalize(row);
}

int64_t lz_recording_count(lz_recording *recording, const char *name)
{
    return lz_sql_number(
        lz_sql(recording->database, "SELECT value FROM notes WHERE name = ?", "t", name), 0);
}
