#include "base/files.h"

#include "base/paths.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_all(const char *path, const void *bytes, size_t length, bool syncs)
{
    FILE *file = fopen(path, "wb");
    if (file == NULL) {
        return false;
    }
    bool written = (length == 0 || fwrite(bytes, 1, length, file) == length) && fflush(file) == 0 &&
                   (!syncs || fsync(fileno(file)) == 0);
    int cause = errno;
    bool closed = fclose(file) == 0;
    errno = written ? errno : cause;
    return written && closed;
}

// What a plain file is, if it would be a loss; or else NULL.
static const char *worth_of(const char *path)
{
    static const char *const endings[] = {".play", ".abl", ".lua", ".map", ".yaml", ".yml"};
    static const char *const openings[][2] = {
        {"SQLite format 3", "a recording"}, {"\x89LZS", "a save"}, {"# A Lazzi key", "a key"}};
    for (size_t i = 0; i < LZ_COUNT(endings); i++) {
        if (lz_path_ends_with(path, endings[i])) {
            return "part of a story";
        }
    }
    char start[16] = "";
    FILE *file = fopen(path, "rbe");
    size_t length = file != NULL ? fread(start, 1, sizeof start, file) : 0;
    if (file != NULL) {
        fclose(file);
    }
    for (size_t i = 0; i < LZ_COUNT(openings); i++) {
        size_t needed = strlen(openings[i][0]);
        if (length >= needed && memcmp(start, openings[i][0], needed) == 0) {
            return openings[i][1];
        }
    }
    return NULL;
}

bool lz_file_may_replace(const char *path, const char *what, lz_diags *diags)
{
    struct stat old;
    const char *worth = stat(path, &old) == 0 && S_ISREG(old.st_mode) ? worth_of(path) : NULL;
    if (worth == NULL || (strcmp(worth, "a save") == 0 && strcmp(what, "the save") == 0)) {
        return true;
    }
    lz_diags_error(diags, (lz_span){0}, "cannot write %s to '%s': it is %s; name another file",
                   what, path, worth);
    return false;
}

bool lz_file_replace(const char *path, const void *bytes, size_t length, const char *what,
                     lz_diags *diags)
{
    if (!lz_file_may_replace(path, what, diags)) {
        return false;
    }
    struct stat old;
    bool exists = stat(path, &old) == 0;
    bool in_place = exists && !S_ISREG(old.st_mode);
    char *linked = exists && !in_place ? realpath(path, NULL) : NULL;
    const char *target = linked != NULL ? linked : path;
    lz_text name = {0};
    lz_text_printf(&name, in_place ? "%s" : "%s.%ld.new", target, (long)getpid());
    const char *draft = lz_text_string(&name);
    bool written = write_all(draft, bytes, length, !in_place);
    if (written && !in_place) {
        written = (!exists || chmod(draft, old.st_mode & 07777) == 0) && rename(draft, target) == 0;
    }
    if (!written) {
        lz_diags_error(diags, (lz_span){0}, "cannot write %s to '%s': %s", what, path,
                       strerror(errno));
    }
    if (!written && !in_place) {
        unlink(draft);
    }
    LZ_FREE(&name);
    free(linked);
    return written;
}
