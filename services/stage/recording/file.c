// Makes, opens and closes the file. docs/recordings.md describes its tables.
#include "stage/recording/file.h"

#include "base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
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
    "CREATE TABLE inputs (take INTEGER, tick INTEGER, request TEXT);"
    "CREATE TABLE ticks (take INTEGER, tick INTEGER, digest INTEGER, PRIMARY KEY (take, tick))"
    " WITHOUT ROWID;"
    "CREATE TABLE ends (take INTEGER, tick INTEGER, hash TEXT, PRIMARY KEY (take, tick));"
    "CREATE TABLE snapshots (take INTEGER, tick INTEGER, seal INTEGER, PRIMARY KEY (take, tick));"
    "CREATE TABLE snapshot_parts (take INTEGER, tick INTEGER, bytes BLOB);";

sqlite3_stmt *lz_sql(sqlite3 *database, const char *sql, const char *types, ...)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    va_list values;
    va_start(values, types);
    for (int i = 0; statement != NULL && types[i] != '\0'; i++) {
        if (types[i] == 'i') {
            sqlite3_bind_int64(statement, i + 1, va_arg(values, int64_t));
        } else if (types[i] == 't') {
            sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1, SQLITE_STATIC);
        } else {
            const void *bytes = va_arg(values, const void *);
            sqlite3_bind_blob64(statement, i + 1, bytes, va_arg(values, size_t), SQLITE_STATIC);
        }
    }
    va_end(values);
    return statement;
}

bool lz_sql_run(sqlite3_stmt *statement)
{
    bool done = statement != NULL && sqlite3_step(statement) == SQLITE_DONE;
    sqlite3_finalize(statement);
    return done;
}

const char *lz_sql_text(sqlite3_stmt *statement, int column)
{
    const unsigned char *text = sqlite3_column_text(statement, column);
    return text != NULL ? (const char *)text : "";
}

int64_t lz_snapshot_seal(const void *bytes, size_t length)
{
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, crypto_generichash_BYTES_MIN);
    crypto_generichash_update(&state, bytes, length);
    FILE *program = fopen("/proc/self/exe", "rb");
    unsigned char chunk[16384];
    for (size_t got = 1; program != NULL && got > 0;) {
        got = fread(chunk, 1, sizeof chunk, program);
        crypto_generichash_update(&state, chunk, got);
    }
    if (program != NULL) {
        fclose(program);
    }
    crypto_generichash_final(&state, chunk, crypto_generichash_BYTES_MIN);
    int64_t seal = 0;
    memcpy(&seal, chunk, sizeof seal);
    return seal;
}

sqlite3 *lz_recording_connect(const lz_recording *recording, bool writes, const char **problem)
{
    // The "./" keeps SQLite from taking a name such as ":memory:" or "file:x" as its own.
    lz_text path = {0};
    lz_text_printf(&path, "%s%s", recording->path[0] == '/' ? "" : "./", recording->path);
    sqlite3 *database = NULL;
    int code = sqlite3_open_v2(lz_text_string(&path), &database, SQLITE_OPEN_READWRITE, NULL);
    LZ_FREE(&path);
    if (code == SQLITE_OK) {
        sqlite3_busy_timeout(database, PATIENCE_MS);
        // A temporary file need only outlive a process, not the machine.
        const char *durability =
            recording->is_temporary ? "PRAGMA synchronous = OFF" : "PRAGMA synchronous = NORMAL";
        code = sqlite3_exec(database, writes ? durability : "PRAGMA query_only = ON", NULL, NULL,
                            NULL);
        sqlite3_wal_autocheckpoint(database, 0); // The scribe does it, off the tick's path.
    }
    if (code != SQLITE_OK) {
        *problem = sqlite3_errstr(code);
        sqlite3_close(database);
        return NULL;
    }
    return database;
}

static bool write_premise(lz_recording *recording, const lz_bundle *bundle,
                          const lz_premise *premise)
{
    sqlite3 *database = recording->database;
    lz_text header = {0};
    lz_text_printf(&header, "%s PRAGMA application_id = %d; PRAGMA user_version = %d;", schema,
                   APPLICATION, FORMAT);
    bool written = sqlite3_exec(database, lz_text_string(&header), NULL, NULL, NULL) == SQLITE_OK &&
                   lz_take_write(recording, bundle, premise);
    LZ_FREE(&header);
    return written && lz_sql_run(lz_sql(database, "COMMIT", ""));
}

static lz_recording *give_up(lz_recording *recording, const char *verb, const char *problem,
                             lz_diags *diags)
{
    lz_diags_error(diags, (lz_span){0}, "cannot %s the recording '%s': %s", verb, recording->path,
                   problem);
    lz_recording_close(&recording, true, diags);
    return NULL;
}

lz_recording *lz_recording_create(const char *path, const lz_bundle *bundle,
                                  const lz_premise *premise, lz_diags *diags)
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
    if (recording->database != NULL && !write_premise(recording, bundle, premise)) {
        problem = sqlite3_errmsg(recording->database);
    }
    if (problem != NULL || !lz_scribe_start(recording, &problem)) {
        recording->is_temporary = true; // It holds nothing, so it goes.
        return give_up(recording, "write", problem, diags);
    }
    return recording;
}

static const char *check_format(sqlite3 *database)
{
    sqlite3_stmt *header =
        lz_sql(database, "SELECT * FROM pragma_application_id, pragma_user_version", "");
    const char *problem = NULL;
    if (sqlite3_step(header) != SQLITE_ROW) {
        problem = sqlite3_errstr(sqlite3_errcode(database));
    } else if (sqlite3_column_int(header, 0) != APPLICATION) {
        problem = "it is not a Lazzi recording";
    } else if (sqlite3_column_int(header, 1) != FORMAT) {
        problem = "its format is newer than this lazzi";
    }
    sqlite3_finalize(header);
    return problem;
}

lz_recording *lz_recording_open(const char *path, uint32_t take, bool to_resume, lz_bundle *bundle,
                                lz_premise *premise, lz_diags *diags)
{
    lz_recording *recording = lz_alloc(1, sizeof *recording);
    recording->path = lz_copy_string(path);
    recording->lock = open(path, (to_resume ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    const char *problem = recording->lock < 0 ? strerror(errno) : NULL;
    if (problem == NULL && to_resume && flock(recording->lock, LOCK_EX | LOCK_NB) != 0) {
        problem = "a run is still writing to it";
    }
    recording->database =
        problem == NULL ? lz_recording_connect(recording, to_resume, &problem) : NULL;
    problem = problem == NULL ? check_format(recording->database) : problem;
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
