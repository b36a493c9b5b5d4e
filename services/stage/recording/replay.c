// Plays a recording back through a stage.
#include "stage/recording/file.h"
#include "stage/requests.h"

#include <stdio.h>

static void read_parts(lz_recording *recording, int64_t tick, lz_text *bytes)
{
    sqlite3_stmt *parts =
        lz_sql(recording->database,
               "SELECT bytes FROM snapshot_parts WHERE take = ? AND tick = ? ORDER BY rowid", "ii",
               recording->take, tick);
    bytes->count = 0;
    while (sqlite3_step(parts) == SQLITE_ROW) {
        const void *part = sqlite3_column_blob(parts, 0);
        lz_text_add_bytes(bytes, part, (size_t)sqlite3_column_bytes(parts, 0));
    }
    sqlite3_finalize(parts);
}

bool lz_recording_restore(lz_recording *recording, lz_stage *stage)
{
    return lz_recording_restore_by(recording, stage, LZ_NONE);
}

bool lz_recording_restore_by(lz_recording *recording, lz_stage *stage, uint32_t ticks)
{
    sqlite3_stmt *snapshots =
        lz_sql(recording->database,
               "SELECT tick, seal FROM snapshots WHERE take = ? AND tick <= ? ORDER BY tick DESC",
               "ii", recording->take, (int64_t)ticks);
    lz_text bytes = {0};
    bool found = false;
    while (!found && sqlite3_step(snapshots) == SQLITE_ROW) {
        read_parts(recording, sqlite3_column_int64(snapshots, 0), &bytes);
        found = lz_snapshot_seal(bytes.items, bytes.count) == sqlite3_column_int64(snapshots, 1);
    }
    sqlite3_finalize(snapshots);
    lz_reader reader =
        found ? lz_reader_over((const void *)bytes.items, bytes.count / sizeof(uint32_t))
              : lz_reader_over(recording->opening.items, recording->opening.count);
    bool restored = reader.left == 0 || lz_stage_restore(stage, &reader);
    recording->last_snapshot_tick = lz_stage_now(stage);
    LZ_FREE(&bytes);
    return restored;
}

// Returns whether the story takes the input as it did before.
static bool apply_input(const lz_story *story, lz_stage *stage, const char *text)
{
    json_t *request = json_loads(text, 0, NULL);
    lz_job_header errand;
    json_t *reply = lz_request_is_input(request)
                        ? lz_desk_answer(&(lz_desk){story, stage}, request, &errand)
                        : NULL;
    bool taken = json_is_true(json_object_get(reply, "ok"));
    json_decref(reply);
    json_decref(request);
    return taken;
}

// A row is an input to come before a tick, or that tick's digest. An input may have been written
// ahead of the ticks before it, and a resumed run has no rows for those.
static lz_replayed replay_row(const lz_story *story, lz_stage *stage, sqlite3_stmt *row)
{
    bool is_input = sqlite3_column_int(row, 1) == 0;
    while (lz_stage_now(stage) < sqlite3_column_int64(row, 0) + !is_input) {
        if (!lz_stage_tick(stage)) {
            return LZ_REPLAY_BROKEN;
        }
    }
    bool same = is_input ? apply_input(story, stage, lz_sql_text(row, 3))
                         : (uint64_t)sqlite3_column_int64(row, 3) == lz_stage_digest(stage);
    return same ? LZ_REPLAY_SAME : LZ_REPLAY_DIFFERS;
}

lz_replayed lz_recording_replay(lz_recording *recording, const lz_story *story, lz_stage *stage,
                                uint32_t *differs_at, lz_diags *diags)
{
    return lz_recording_replay_to(recording, story, stage, LZ_NONE - 1, differs_at, diags);
}

uint32_t lz_recording_length(lz_recording *recording)
{
    sqlite3_stmt *last =
        lz_sql(recording->database, "SELECT max(tick) + 1 FROM ticks WHERE take = ?", "i",
               recording->take);
    int64_t length = sqlite3_step(last) == SQLITE_ROW ? sqlite3_column_int64(last, 0) : 0;
    sqlite3_finalize(last);
    return length > 0 && length < LZ_NONE ? (uint32_t)length : 0;
}

lz_replayed lz_recording_replay_to(lz_recording *recording, const lz_story *story, lz_stage *stage,
                                   uint32_t ticks, uint32_t *differs_at, lz_diags *diags)
{
    sqlite3_stmt *rows =
        lz_sql(recording->database,
               "SELECT * FROM (SELECT tick, 0, rowid, request, take FROM inputs UNION "
               "ALL SELECT tick, 1, 0, digest, take FROM ticks) "
               "WHERE take = ? AND tick >= ? AND tick < ? ORDER BY 1, 2, 3",
               "iii", recording->take, (int64_t)lz_stage_now(stage), (int64_t)ticks);
    lz_replayed outcome = LZ_REPLAY_SAME;
    int code = SQLITE_OK;
    while (outcome == LZ_REPLAY_SAME && (code = sqlite3_step(rows)) == SQLITE_ROW) {
        outcome = replay_row(story, stage, rows);
        if (outcome == LZ_REPLAY_DIFFERS && differs_at == NULL) {
            outcome = LZ_REPLAY_SAME;
        } else if (outcome == LZ_REPLAY_DIFFERS) {
            *differs_at = (uint32_t)sqlite3_column_int64(rows, 0);
        }
    }
    if (outcome == LZ_REPLAY_SAME && code != SQLITE_DONE) {
        lz_diags_error(diags, (lz_span){0}, "cannot read the recording '%s' past tick %u: %s",
                       recording->path, lz_stage_now(stage), sqlite3_errmsg(recording->database));
        outcome = LZ_REPLAY_BROKEN;
    }
    sqlite3_finalize(rows);
    return outcome;
}

bool lz_recording_hash_at(lz_recording *recording, uint32_t tick, char hash[LZ_HASH_TEXT])
{
    sqlite3_stmt *end =
        lz_sql(recording->database, "SELECT hash FROM ends WHERE take = ? AND tick = ?", "ii",
               recording->take, (int64_t)tick);
    bool found = sqlite3_step(end) == SQLITE_ROW;
    snprintf(hash, LZ_HASH_TEXT, "%s", found ? lz_sql_text(end, 0) : "");
    sqlite3_finalize(end);
    return found;
}
