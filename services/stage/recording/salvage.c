// Copies the good part of a damaged recording to a new file.
#include "stage/recording/file.h"

// Each reads the rows up to take ?1, and of that take those before tick ?2.
static const struct {
    const char *read;
    const char *write;
} tables[] = {
    {"SELECT * FROM takes WHERE take <= ?1 AND ?2 >= 0",
     "INSERT INTO takes VALUES (?, ?, ?, ?, ?, ?)"},
    {"SELECT * FROM files WHERE take <= ?1 AND ?2 >= 0", "INSERT INTO files VALUES (?, ?, ?)"},
    {"SELECT * FROM inputs WHERE (take, tick) < (?1, ?2) ORDER BY take, tick, rowid",
     "INSERT INTO inputs VALUES (?, ?, ?, ?)"},
    {"SELECT * FROM ticks WHERE (take, tick) < (?1, ?2)",
     "INSERT OR IGNORE INTO ticks VALUES (?, ?, ?, ?, ?)"},
    {"SELECT * FROM events WHERE (take, tick) < (?1, ?2)",
     "INSERT OR IGNORE INTO events VALUES (?, ?, ?)"},
    {"SELECT * FROM ends WHERE (take, tick) <= (?1, ?2)",
     "INSERT OR IGNORE INTO ends VALUES (?, ?, ?)"},
};

// Reading stops at the damage. Returns false only if writing fails.
static bool copy_rows(sqlite3_stmt *from, sqlite3_stmt *to)
{
    bool written = to != NULL;
    while (written && lz_sql_step(from) == SQLITE_ROW) {
        for (int column = 0; column < sqlite3_column_count(from); column++) {
            sqlite3_bind_value(to, column + 1, sqlite3_column_value(from, column));
        }
        written = lz_sql_step(to) == SQLITE_DONE;
        sqlite3_reset(to);
    }
    sqlite3_finalize(from);
    sqlite3_finalize(to);
    return written;
}

bool lz_recording_salvage(lz_recording *recording, uint32_t ticks, const char *path,
                          lz_diags *diags)
{
    lz_recording *copy = lz_recording_begin(path, diags);
    bool written = copy != NULL;
    for (size_t i = 0; written && i < LZ_COUNT(tables); i++) {
        written = copy_rows(
            lz_sql(recording->database, tables[i].read, "ii", recording->take, (int64_t)ticks),
            lz_sql(copy->database, tables[i].write, ""));
    }
    copy = copy != NULL ? lz_recording_commit(copy, written, diags) : NULL;
    written = copy != NULL;
    lz_recording_close(&copy, true, diags);
    return written;
}
