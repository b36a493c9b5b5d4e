// Plays a recording back through a stage.
#include "stage/recording/file.h"
#include "stage/requests.h"

#include <stdio.h>
#include <string.h>

// The next take starts from what such an input brought.
static bool is_cut(const json_t *request)
{
    const char *type = lz_load_text(request, "type");
    return strcmp(type, "load") == 0 || strcmp(type, "reload") == 0;
}

// Returns whether the story takes the input as it did before.
static bool apply_input(const lz_story *story, lz_stage *stage, const char *text)
{
    json_t *request = json_loads(text, 0, NULL);
    lz_job_header errand = {LZ_JOB_ANSWER};
    json_t *reply = lz_request_is_input(request)
                        ? lz_desk_answer(&(lz_desk){story, stage}, request, &errand)
                        : NULL;
    bool taken = lz_reply_is_ok(reply) || errand.kind == LZ_JOB_STEP || is_cut(request);
    json_decref(reply);
    json_decref(request);
    return taken;
}

// The rows of one table from some tick on. The tick is the first column.
typedef struct cursor {
    sqlite3_stmt *rows;
    int code;
} cursor;

static cursor open_cursor(lz_recording *recording, const char *sql, uint32_t from, uint32_t until)
{
    sqlite3_stmt *rows =
        lz_sql(recording->database, sql, "iii", recording->take, (int64_t)from, (int64_t)until);
    return (cursor){rows, rows != NULL ? lz_sql_step(rows) : sqlite3_errcode(recording->database)};
}

static bool is_at(const cursor *table, uint32_t tick)
{
    return table->code == SQLITE_ROW && sqlite3_column_int64(table->rows, 0) == tick;
}

// Returns SQLITE_DONE if the table has simply ended. A tick that is skipped is damage too.
static int why_stopped(const cursor *table)
{
    return table->code == SQLITE_ROW ? SQLITE_CORRUPT : table->code;
}

lz_replayed lz_recording_replay(lz_recording *recording, const lz_story *story, lz_stage *stage,
                                uint32_t *differs_at, lz_diags *diags)
{
    return lz_recording_replay_to(recording, story, stage, LZ_NONE - 1, differs_at, diags);
}

uint32_t lz_recording_length(lz_recording *recording)
{
    int64_t length =
        lz_sql_number(lz_sql(recording->database, "SELECT max(tick) + 1 FROM ticks WHERE take = ?",
                             "i", recording->take),
                      0);
    return length > 0 && length < LZ_NONE ? (uint32_t)length : recording->opening_tick;
}

lz_replayed lz_recording_replay_to(lz_recording *recording, const lz_story *story, lz_stage *stage,
                                   uint32_t ticks, uint32_t *differs_at, lz_diags *diags)
{
    uint32_t now = lz_stage_now(stage);
    cursor inputs = open_cursor(recording,
                                "SELECT tick, request FROM inputs WHERE take = ? AND tick >= ? AND "
                                "tick < ? ORDER BY tick, rowid",
                                now, ticks);
    cursor digests = open_cursor(
        recording,
        "SELECT tick, digest FROM ticks WHERE take = ? AND tick >= ? AND tick < ? ORDER BY tick",
        now, ticks);
    lz_replayed outcome = LZ_REPLAY_SAME;
    while (outcome == LZ_REPLAY_SAME) {
        now = lz_stage_now(stage);
        bool same = true;
        if (is_at(&inputs, now)) {
            same = apply_input(story, stage, lz_sql_text(inputs.rows, 1));
            inputs.code = lz_sql_step(inputs.rows);
        } else if (!is_at(&digests, now) ||
                   (inputs.code != SQLITE_ROW && inputs.code != SQLITE_DONE)) {
            break;
        } else if (lz_stage_tick(stage)) {
            same = (uint64_t)sqlite3_column_int64(digests.rows, 1) == lz_stage_digest(stage);
            digests.code = lz_sql_step(digests.rows);
        } else {
            outcome = LZ_REPLAY_BROKEN;
        }
        if (!same && differs_at != NULL) {
            *differs_at = now;
            outcome = LZ_REPLAY_DIFFERS;
        }
    }
    int code = digests.code != SQLITE_DONE && inputs.code >= SQLITE_ROW ? why_stopped(&digests)
                                                                        : why_stopped(&inputs);
    if (outcome == LZ_REPLAY_SAME && code != SQLITE_DONE) {
        lz_diags_error(diags, (lz_span){0}, "cannot read the recording '%s' from tick %u on: %s",
                       recording->path, now, lz_sql_problem(code));
        outcome = LZ_REPLAY_BROKEN;
    }
    sqlite3_finalize(inputs.rows);
    sqlite3_finalize(digests.rows);
    return outcome;
}

bool lz_recording_hash_at(lz_recording *recording, uint32_t tick, char hash[LZ_HASH_TEXT])
{
    sqlite3_stmt *end =
        lz_sql(recording->database, "SELECT hash FROM ends WHERE take = ? AND tick = ?", "ii",
               recording->take, (int64_t)tick);
    bool found = lz_sql_step(end) == SQLITE_ROW;
    snprintf(hash, LZ_HASH_TEXT, "%s", found ? lz_sql_text(end, 0) : "");
    sqlite3_finalize(end);
    return found;
}

bool lz_recording_agrees(lz_recording *recording, const lz_stage *stage)
{
    int64_t digest = (int64_t)lz_stage_digest(stage);
    return lz_sql_number(lz_sql(recording->database,
                                "SELECT digest FROM ticks WHERE take = ? AND tick = ?", "ii",
                                recording->take, (int64_t)lz_stage_now(stage) - 1),
                         digest) == digest;
}
