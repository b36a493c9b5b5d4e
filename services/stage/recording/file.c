// Makes, opens and closes the file. docs/recordings.md describes its tables.
#include "stage/recording/file.h"

#include "base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    APPLICATION = 0x4C7A5263,
    FORMAT = 1,
    PATIENCE_MS = 10000
};

static const char schema[] =
    "PRAGMA journal_mode = WAL;"
    "BEGIN;"
    "CREATE TABLE takes (take INTEGER PRIMARY KEY, seed INTEGER, rate INTEGER, characters INTEGER,"
    " scenario TEXT, save BLOB);"
    "CREATE TABLE files (take INTEGER, name TEXT, text TEXT);"
    "CREATE TABLE inputs (take INTEGER, tick INTEGER, request TEXT, reply TEXT);"
    "CREATE INDEX inputs_in_order ON inputs (take, tick);"
    "CREATE INDEX inputs_with_keys ON inputs (take) WHERE reply IS NOT NULL;"
    "CREATE TABLE ticks (take INTEGER, tick INTEGER, digest INTEGER, events INTEGER,"
    " trace_bytes INTEGER, PRIMARY KEY (take, tick)) WITHOUT ROWID;"
    "CREATE TABLE events (take INTEGER, tick INTEGER, lines TEXT, PRIMARY KEY (take, tick));"
    "CREATE TABLE notes (name TEXT PRIMARY KEY, value) WITHOUT ROWID;"
    "CREATE TABLE ends (take INTEGER, tick INTEGER, hash TEXT, PRIMARY KEY (take, tick));"
    "CREATE TABLE snapshots (take INTEGER, tick INTEGER, seal INTEGER, size INTEGER,"
    " PRIMARY KEY (take, tick));"
    "CREATE TABLE snapshot_parts (take INTEGER, tick INTEGER, bytes BLOB);"
    "CREATE INDEX parts_in_order ON snapshot_parts (take, tick);";

sqlite3_stmt *lz_sql(sqlite3 *database, const char *sql, const char *types, ...)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    va_list values;
    va_start(values, types);
    int code = statement != NULL ? SQLITE_OK : SQLITE_ERROR;
    for (int i = 0; code == SQLITE_OK && types[i] != '\0'; i++) {
        if (types[i] == 'i') {
            code = sqlite3_bind_int64(statement, i + 1, va_arg(values, int64_t));
        } else if (types[i] == 't') {
            code = sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1,
                                     SQLITE_STATIC);
        } else {
            const void *bytes = va_arg(values, const void *);
            code =
                sqlite3_bind_blob64(statement, i + 1, bytes, va_arg(values, size_t), SQLITE_STATIC);
        }
    }
    va_end(values);
    if (code != SQLITE_OK) {
        sqlite3_finalize(statement); // A value that is too long would be written as NULL.
        return NULL;
    }
    return statement;
}

int lz_sql_step(sqlite3_stmt *statement)
{
    return statement != NULL ? sqlite3_step(statement) : SQLITE_ERROR;
}

bool lz_sql_run(sqlite3_stmt *statement)
{
    bool done = lz_sql_step(statement) == SQLITE_DONE;
    sqlite3_finalize(statement);
    return done;
}

const char *lz_sql_text(sqlite3_stmt *statement, int column)
{
    const unsigned char *text = sqlite3_column_text(statement, column);
    return text != NULL ? (const char *)text : "";
}

int64_t lz_sql_number(sqlite3_stmt *statement, int64_t otherwise)
{
    bool found =
        lz_sql_step(statement) == SQLITE_ROW && sqlite3_column_type(statement, 0) != SQLITE_NULL;
    int64_t number = found ? sqlite3_column_int64(statement, 0) : otherwise;
    sqlite3_finalize(statement);
    return number;
}

const char *lz_sql_problem(int code)
{
    return code == SQLITE_CORRUPT ? "it is damaged or cut short; 'lazzi replay FILE --salvage "
                                    "NEW_FILE' keeps what is good"
                                  : sqlite3_errstr(code);
}

// SQLite can read a file in WAL mode only if it can make two more beside it, or is told that
// nothing is writing to it.
static bool is_out_of_reach(const char *path)
{
    lz_text folder = {0};
    lz_text log = {0};
    const char *slash = strrchr(path, '/');
    lz_text_printf(&folder, "%.*s.", slash != NULL ? (int)(slash + 1 - path) : 0, path);
    lz_text_printf(&log, "%s-wal", path);
    bool is_shut =
        access(lz_text_string(&folder), W_OK) != 0 && access(lz_text_string(&log), F_OK) != 0;
    LZ_FREE(&folder);
    LZ_FREE(&log);
    return is_shut;
}

// The "./" keeps SQLite from taking a name such as ":memory:" as its own.
static void write_uri(lz_text *uri, const char *path, bool writes)
{
    lz_text_add(uri, path[0] == '/' ? "file://" : "file:./");
    for (const char *at = path; *at != '\0'; at++) {
        lz_text_printf(uri, strchr("%?#", *at) != NULL ? "%%%02X" : "%c", *at);
    }
    lz_text_add(uri, !writes && is_out_of_reach(path) ? "?immutable=1" : "");
}

// A recording may come from anyone, and its schema could make a query run for ever.
static void distrust(sqlite3 *database)
{
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_exec(database, "PRAGMA cell_size_check = ON", NULL, NULL, NULL);
}

sqlite3 *lz_recording_connect(const lz_recording *recording, bool writes, const char **problem)
{
    lz_text uri = {0};
    write_uri(&uri, recording->path, writes);
    sqlite3 *database = NULL;
    int code = sqlite3_open_v2(lz_text_string(&uri), &database,
                               SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI, NULL);
    LZ_FREE(&uri);
    if (code == SQLITE_OK) {
        distrust(database);
        sqlite3_busy_timeout(database, PATIENCE_MS);
        // A temporary file need only outlive a process, not the machine.
        const char *durability =
            recording->is_temporary ? "PRAGMA synchronous = OFF" : "PRAGMA synchronous = NORMAL";
        // Without this, SQLite refuses the whole of a file that is cut short.
        const char *reading = "PRAGMA writable_schema = ON; PRAGMA query_only = ON";
        code = sqlite3_exec(database, writes ? durability : reading, NULL, NULL, NULL);
        sqlite3_wal_autocheckpoint(database, 0); // The scribe does it, off the tick's path.
    }
    if (code != SQLITE_OK) {
        *problem = lz_sql_problem(code);
        sqlite3_close(database);
        return NULL;
    }
    return database;
}

static lz_recording *give_up(lz_recording *recording, const char *verb, const char *problem,
                             lz_diags *diags)
{
    lz_diags_error(diags, (lz_span){0}, "cannot %s the recording '%s': %s", verb, recording->path,
                   problem);
    lz_recording_close(&recording, true, diags);
    return NULL;
}

// For a file that holds nothing yet.
static lz_recording *discard(lz_recording *recording, const char *problem, lz_diags *diags)
{
    recording->is_temporary = true;
    return give_up(recording, "write", problem, diags);
}

lz_recording *lz_recording_begin(const char *path, lz_diags *diags)
{
    lz_text name = {0};
    lz_text_printf(&name, "%s%s", path != NULL ? path : lz_temporary_folder(),
                   path != NULL ? "" : "/lazzi-recording-XXXXXX");
    lz_recording *recording = lz_alloc(1, sizeof *recording);
    recording->path = name.items;
    recording->lock = path != NULL ? open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
                                   : mkstemp(name.items);
    if (recording->lock < 0) {
        return give_up(recording, "make",
                       errno == EEXIST
                           ? "the file exists; remove it, or carry on from it with --resume"
                           : strerror(errno),
                       diags);
    }
    recording->is_temporary = path == NULL;
    flock(recording->lock, LOCK_EX);
    const char *problem = NULL;
    recording->database = lz_recording_connect(recording, true, &problem);
    lz_text header = {0};
    lz_text_printf(&header, "%s PRAGMA application_id = %d; PRAGMA user_version = %d;", schema,
                   APPLICATION, FORMAT);
    if (problem == NULL &&
        sqlite3_exec(recording->database, lz_text_string(&header), NULL, NULL, NULL) != SQLITE_OK) {
        problem = sqlite3_errmsg(recording->database);
    }
    LZ_FREE(&header);
    return problem == NULL ? recording : discard(recording, problem, diags);
}

lz_recording *lz_recording_commit(lz_recording *recording, bool written, lz_diags *diags)
{
    const char *problem = NULL;
    if (!written || !lz_sql_run(lz_sql(recording->database, "COMMIT", ""))) {
        problem = sqlite3_errmsg(recording->database);
    }
    return problem == NULL && lz_scribe_start(recording, &problem)
               ? recording
               : discard(recording, problem, diags);
}

lz_recording *lz_recording_create(const char *path, const lz_bundle *bundle,
                                  const lz_premise *premise, lz_diags *diags)
{
    lz_recording *recording = lz_recording_begin(path, diags);
    return recording != NULL
               ? lz_recording_commit(recording, lz_take_write(recording, bundle, premise), diags)
               : NULL;
}

bool lz_recording_is_begun(const char *path)
{
    int lock = open(path, O_RDWR | O_CLOEXEC);
    if (lock < 0) {
        return errno != ENOENT;
    }
    const char *problem = NULL;
    struct stat status;
    sqlite3 *database =
        fstat(lock, &status) == 0 && S_ISREG(status.st_mode) && flock(lock, LOCK_EX | LOCK_NB) == 0
            ? lz_recording_connect(&(lz_recording){(char *)path}, true, &problem)
            : NULL;
    bool is_blank =
        database != NULL &&
        lz_sql_number(lz_sql(database, "SELECT count(*) FROM sqlite_schema", ""), 1) == 0;
    sqlite3_close(database);
    is_blank = is_blank && unlink(path) == 0;
    close(lock);
    return !is_blank;
}

void lz_recording_mark_temporary(lz_recording *recording)
{
    recording->is_temporary = true;
}

static const char *check_format(sqlite3 *database)
{
    sqlite3_stmt *header =
        lz_sql(database, "SELECT * FROM pragma_application_id, pragma_user_version", "");
    const char *problem = NULL;
    if (lz_sql_step(header) != SQLITE_ROW) {
        problem = lz_sql_problem(sqlite3_errcode(database));
    } else if (sqlite3_column_int(header, 0) != APPLICATION) {
        problem = "it is not a Lazzi recording";
    } else if (sqlite3_column_int(header, 1) != FORMAT) {
        problem = "its format is newer than this lazzi";
    }
    sqlite3_finalize(header);
    return problem;
}

// Reads the ends of the tables, where a run would add to them. Checking all of a long recording
// would hold up a recovery, and damage further back is found if it is ever read.
static const char *check_ends(sqlite3 *database)
{
    int code =
        sqlite3_exec(database,
                     "SELECT * FROM ticks ORDER BY take DESC, tick DESC LIMIT 1;"
                     "SELECT * FROM inputs ORDER BY take DESC, tick DESC LIMIT 1;"
                     "SELECT * FROM inputs WHERE reply IS NOT NULL ORDER BY take DESC LIMIT 1;"
                     "SELECT max(rowid) FROM snapshot_parts;"
                     "SELECT * FROM snapshots; SELECT * FROM notes",
                     NULL, NULL, NULL);
    return code == SQLITE_OK ? NULL : lz_sql_problem(code);
}

lz_recording *lz_recording_open(const char *path, uint32_t take, bool to_resume, lz_bundle *bundle,
                                lz_premise *premise, lz_diags *diags)
{
    lz_recording *recording = lz_alloc(1, sizeof *recording);
    recording->path = lz_copy_string(path);
    // A reader may share its process with the writer, whose locks a descriptor's closing would
    // drop.
    recording->lock = to_resume ? open(path, O_RDWR | O_CLOEXEC) : -1;
    const char *problem =
        (to_resume ? recording->lock : access(path, R_OK)) < 0 ? strerror(errno) : NULL;
    if (problem == NULL && to_resume && flock(recording->lock, LOCK_EX | LOCK_NB) != 0) {
        problem = "a run is still writing to it";
    }
    recording->database =
        problem == NULL ? lz_recording_connect(recording, to_resume, &problem) : NULL;
    problem = problem == NULL ? check_format(recording->database) : problem;
    problem = problem == NULL && to_resume ? check_ends(recording->database) : problem;
    if (problem == NULL && !lz_take_read(recording, take, bundle, premise, diags)) {
        problem = "it is damaged or cut short";
    }
    if (problem != NULL || (to_resume && !lz_scribe_start(recording, &problem))) {
        return give_up(recording, "open", problem, diags);
    }
    return recording;
}

const char *lz_recording_path(const lz_recording *recording)
{
    return recording->path;
}

void lz_recording_close(lz_recording **recording, bool ended_cleanly, lz_diags *diags)
{
    lz_recording *self = *recording;
    if (self == NULL) {
        return;
    }
    char *failure = lz_scribe_stop(&self->scribe);
    if (failure != NULL) {
        lz_diags_error(diags, (lz_span){0},
                       "cannot write the recording '%s': %s; what it held before is intact",
                       self->path, failure);
    }
    sqlite3_finalize(self->add_tick);
    sqlite3_close(self->database);
    if (self->is_temporary && ended_cleanly && failure == NULL) {
        unlink(self->path);
    }
    // Closing any descriptor of the file drops SQLite's locks, so this one goes last.
    if (self->lock >= 0) {
        close(self->lock);
    }
    free(failure);
    free(self->scenario);
    LZ_FREE(&self->save);
    LZ_FREE(&self->opening);
    free(self->path);
    free(self);
    *recording = NULL;
}
