// Writes what a recording keeps for ever as plain files. Nothing is compiled or played, so it works
// in any later build.
#include "stage/recording/file.h"
#include "story/library.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct extraction {
    lz_recording *recording;
    const char *folder;
    int64_t take;
    lz_text path;
    lz_diags *diags;
} extraction;

static bool cannot_write(const char *path, const char *reason, lz_diags *diags)
{
    lz_diags_error(diags, (lz_span){0}, "cannot write '%s': %s", path, reason);
    return false;
}

// Opens a new file within the take's folder. No step of `name` can lead out of that.
static FILE *create(extraction *self, const char *within, const char *name)
{
    lz_text *path = &self->path;
    path->count = 0;
    lz_text_printf(path, "%s/take-%lld%s", self->folder, (long long)self->take, within);
    for (size_t length = 0; *name != '\0'; name += length + (name[length] == '/')) {
        length = strcspn(name, "/");
        bool is_odd = length <= 2 && strspn(name, ".") == length;
        mkdir(lz_text_string(path), 0777); // If this fails, so does the opening.
        lz_text_printf(path, "/%s%.*s", is_odd ? "_" : "", (int)length, name);
    }
    FILE *file = fopen(lz_text_string(path), "wbx");
    if (file == NULL) {
        cannot_write(lz_text_string(path), strerror(errno), self->diags);
    }
    return file;
}

static void put_column(FILE *file, sqlite3_stmt *row, int column)
{
    const void *bytes = sqlite3_column_blob(row, column);
    if (bytes != NULL) {
        fwrite(bytes, 1, (size_t)sqlite3_column_bytes(row, column), file);
    }
}

static bool finish(extraction *self, FILE *file)
{
    bool written = !ferror(file);
    return (fclose(file) == 0 && written) ||
           cannot_write(lz_text_string(&self->path), strerror(errno), self->diags);
}

// Joins the rows that the query gives for the take. With none, it makes no file.
static bool write_rows(extraction *self, const char *name, const char *sql)
{
    sqlite3_stmt *rows = lz_sql(self->recording->database, sql, "i", self->take);
    int code = lz_sql_step(rows);
    FILE *file = code == SQLITE_ROW ? create(self, "", name) : NULL;
    for (; file != NULL && code == SQLITE_ROW; code = lz_sql_step(rows)) {
        put_column(file, rows, 0);
    }
    sqlite3_finalize(rows);
    if (code != SQLITE_DONE && code != SQLITE_ROW) {
        lz_diags_error(self->diags, (lz_span){0}, "cannot read the recording '%s': %s",
                       self->recording->path, lz_sql_problem(code));
    }
    return (file == NULL || finish(self, file)) && self->diags->errors == 0;
}

// The length of the folder that holds all the files, with its last slash.
static size_t common_folder(sqlite3_stmt *files)
{
    char *first = NULL;
    size_t length = 0;
    while (lz_sql_step(files) == SQLITE_ROW) {
        const char *name = lz_sql_text(files, 0);
        if (first == NULL) {
            first = lz_copy_string(name);
            length = strlen(name);
        }
        while (!lz_library_names(name) && length > 0 &&
               (first[length - 1] != '/' || strncmp(first, name, length) != 0)) {
            length--;
        }
    }
    sqlite3_reset(files);
    free(first);
    return length;
}

static bool write_story(extraction *self)
{
    sqlite3_stmt *files =
        lz_sql(self->recording->database,
               "SELECT name, text FROM files WHERE take = ? ORDER BY rowid", "i", self->take);
    size_t skipped = common_folder(files);
    bool written = true;
    while (written && lz_sql_step(files) == SQLITE_ROW) {
        const char *name = lz_sql_text(files, 0);
        if (lz_library_names(name) || strlen(name) <= skipped) {
            continue;
        }
        FILE *file = create(self, "/story", name + skipped);
        if (file != NULL) {
            put_column(file, files, 1);
        }
        written = file != NULL && finish(self, file);
    }
    sqlite3_finalize(files);
    return written;
}

static bool write_take(extraction *self)
{
    return write_rows(
               self, "premise.json",
               "SELECT json_object('seed', printf('%llu', seed), 'rate', rate, 'characters', "
               "characters, 'scenario', scenario, 'world', (SELECT 'external' FROM files WHERE "
               "take = "
               "takes.take AND name = '" LZ_EXTERNAL_MARK
               "')) || char(10) FROM takes WHERE take = ?") &&
           write_story(self) &&
           write_rows(self, "start.save",
                      "SELECT save FROM takes WHERE take = ? AND save NOT NULL") &&
           write_rows(self, "inputs.jsonl",
                      "SELECT printf('{\"tick\": %d, \"request\": %s}', tick, request) || char(10) "
                      "FROM inputs WHERE take = ? ORDER BY tick, rowid") &&
           write_rows(self, "events.jsonl",
                      "SELECT lines FROM events WHERE take = ? ORDER BY tick");
}

uint32_t lz_recording_extract(lz_recording *recording, const char *folder, lz_diags *diags)
{
    extraction self = {recording, folder, .diags = diags};
    bool written =
        mkdir(folder, 0777) == 0 ||
        cannot_write(folder, errno == EEXIST ? "it exists; name a new folder" : strerror(errno),
                     diags);
    sqlite3_stmt *takes = lz_sql(recording->database, "SELECT take FROM takes ORDER BY take", "");
    uint32_t count = 0;
    for (; written && lz_sql_step(takes) == SQLITE_ROW; count++) {
        self.take = sqlite3_column_int64(takes, 0);
        written = write_take(&self);
    }
    sqlite3_finalize(takes);
    LZ_FREE(&self.path);
    return written ? count : 0;
}
