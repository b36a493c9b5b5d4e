#include "base/files.h"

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

bool lz_file_replace(const char *path, const void *bytes, size_t length, const char *what,
                     lz_diags *diags)
{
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
