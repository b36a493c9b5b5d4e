// Keeps snapshots, thins them out, and finds the one to start from.
#include "bus/identity.h"
#include "stage/recording/file.h"

#include <sched.h>
#include <string.h>

enum {
    PART_BYTES = 1 << 17, // Small enough that a tick or an input never waits long for the pen.
    SNAPSHOTS_MAX = 256,
};

// The snapshot whose loss leaves the shortest gap, so that those kept stay evenly spread. The first
// of each take goes last, and the latest never: the one being written may yet be lost.
static const char thin_out[] =
    "DELETE FROM snapshots WHERE (take, tick) = ("
    "  SELECT take, tick FROM ("
    "    SELECT take, tick, row_number() OVER (ORDER BY take DESC, tick DESC) AS age,"
    "      ifnull(lead(tick) OVER along, tick) - ifnull(lag(tick) OVER along, -1e10) AS gap"
    "    FROM snapshots WINDOW along AS (PARTITION BY take ORDER BY tick))"
    "  WHERE age > 1 ORDER BY gap, take, tick LIMIT 1)"
    "AND (SELECT count(*) >= ? OR sum(size) > ? FROM snapshots)";

static const char sweep[] =
    "DELETE FROM snapshot_parts WHERE rowid IN (SELECT rowid FROM snapshot_parts "
    "WHERE (take, tick) NOT IN (SELECT take, tick FROM snapshots) LIMIT 8)";

// A checksum of the bytes and of the build that made them.
static int64_t seal_of(const void *bytes, size_t length)
{
    const char *build = lz_build_identity();
    unsigned char hash[crypto_generichash_BYTES_MIN];
    crypto_generichash(hash, sizeof hash, bytes, length, (const unsigned char *)build,
                       strlen(build));
    int64_t seal = 0;
    memcpy(&seal, hash, sizeof seal);
    return seal;
}

static bool make_room(lz_scribe *scribe, uint32_t tick, int64_t bytes_left)
{
    sqlite3 *database = scribe->database;
    bool well =
        lz_scribe_write(scribe, database,
                        lz_sql(database, "DELETE FROM snapshots WHERE take = ? AND tick = ?", "ii",
                               scribe->take, (int64_t)tick));
    for (int rows = 1; well && rows > 0; rows = sqlite3_changes(database)) {
        well = lz_scribe_write(
            scribe, database, lz_sql(database, thin_out, "ii", (int64_t)SNAPSHOTS_MAX, bytes_left));
    }
    for (int rows = 1; well && rows > 0; rows = sqlite3_changes(database)) {
        well = lz_scribe_write(scribe, database, lz_sql(database, sweep, ""));
        sched_yield();
    }
    return well;
}

// It counts once its row follows its last part.
void lz_snapshot_write(lz_scribe *scribe, uint32_t tick, const lz_words *words, int64_t bytes_max)
{
    sqlite3 *database = scribe->database;
    const char *bytes = (const char *)words->items;
    size_t size = words->count * sizeof *words->items;
    bool written = make_room(scribe, tick, bytes_max - (int64_t)size);
    for (size_t at = 0; written && at < size; at += PART_BYTES) {
        size_t part = size - at < PART_BYTES ? size - at : PART_BYTES;
        written = lz_scribe_write(scribe, database,
                                  lz_sql(database, "INSERT INTO snapshot_parts VALUES (?, ?, ?)",
                                         "iib", scribe->take, (int64_t)tick, bytes + at, part));
        sched_yield();
    }
    if (written) {
        lz_scribe_write(scribe, database,
                        lz_sql(database, "INSERT INTO snapshots VALUES (?, ?, ?, ?)", "iiii",
                               scribe->take, (int64_t)tick, seal_of(bytes, size), (int64_t)size));
    }
}

static void read_parts(lz_recording *recording, int64_t tick, lz_text *bytes)
{
    sqlite3_stmt *parts =
        lz_sql(recording->database,
               "SELECT bytes FROM snapshot_parts WHERE take = ? AND tick = ? ORDER BY rowid", "ii",
               recording->take, tick);
    bytes->count = 0;
    while (lz_sql_step(parts) == SQLITE_ROW) {
        const void *part = sqlite3_column_blob(parts, 0);
        lz_text_add_bytes(bytes, part, (size_t)sqlite3_column_bytes(parts, 0));
    }
    sqlite3_finalize(parts);
}

bool lz_recording_restore_by(lz_recording *recording, lz_stage *stage, uint32_t ticks)
{
    lz_scribe_settle(&recording->scribe);
    sqlite3_stmt *snapshots =
        lz_sql(recording->database,
               "SELECT tick, seal FROM snapshots WHERE take = ? AND tick <= ? ORDER BY tick DESC",
               "ii", recording->take, (int64_t)ticks);
    lz_text bytes = {0};
    bool found = false;
    while (!found && lz_sql_step(snapshots) == SQLITE_ROW) {
        read_parts(recording, sqlite3_column_int64(snapshots, 0), &bytes);
        found = seal_of(bytes.items, bytes.count) == sqlite3_column_int64(snapshots, 1);
    }
    sqlite3_finalize(snapshots);
    lz_reader reader =
        found ? lz_reader_over((const void *)bytes.items, bytes.count / sizeof(uint32_t))
              : lz_reader_over(recording->opening.items, recording->opening.count);
    bool restored = reader.left == 0 || lz_stage_restore(stage, &reader);
    LZ_FREE(&bytes);
    return restored;
}
