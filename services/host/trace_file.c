#include "host/trace_file.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    END_LINE_MAX_BYTES = 128,
    CHUNK_BYTES = 16384,
};

static bool cannot_write(const lz_trace_file *self, lz_diags *diags)
{
    lz_diags_error(diags, (lz_span){0}, "cannot write the trace '%s': %s", self->path,
                   strerror(errno));
    return false;
}

static bool is_foreign(const lz_trace_file *self, lz_diags *diags)
{
    lz_diags_error(diags, (lz_span){0},
                   "'%s' is not the trace of this recording, and is left as it was; remove it or "
                   "name another file, and the trace is written afresh",
                   self->path);
    return false;
}

// A run that goes on has not ended after all, so its `end` line does not count.
static int64_t size_without_end(int descriptor, int64_t size)
{
    char tail[END_LINE_MAX_BYTES + 1] = "";
    int64_t start = size > END_LINE_MAX_BYTES ? size - END_LINE_MAX_BYTES : 0;
    const char *line = pread(descriptor, tail, END_LINE_MAX_BYTES, start) > 0
                           ? strstr(tail, "\"kind\": \"end\"")
                           : NULL;
    while (line != NULL && line > tail && line[-1] != '\n') {
        line--;
    }
    return line != NULL ? start + (line - tail) : size;
}

bool lz_trace_file_open(lz_trace_file *self, const char *path, bool carries_on, lz_diags *diags)
{
    *self = (lz_trace_file){path, -1};
    if (path == NULL) {
        return true;
    }
    if (!lz_file_may_replace(path, "the trace", diags)) {
        return false;
    }
    struct stat status;
    bool compares = carries_on && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    self->descriptor =
        open(path, O_CREAT | O_APPEND | O_CLOEXEC | (compares ? O_RDWR : O_WRONLY | O_TRUNC), 0666);
    if (self->descriptor < 0 || fstat(self->descriptor, &status) != 0) {
        return cannot_write(self, diags);
    }
    self->is_regular = S_ISREG(status.st_mode);
    self->has_leftovers = compares;
    self->found = compares ? size_without_end(self->descriptor, status.st_size) : 0;
    return true;
}

bool lz_trace_file_trim(lz_trace_file *self, lz_diags *diags)
{
    if (!self->has_leftovers) {
        return true;
    }
    if (self->offset > self->found) {
        return is_foreign(self, diags);
    }
    self->has_leftovers = false;
    return ftruncate(self->descriptor, self->offset) == 0 || cannot_write(self, diags);
}

bool lz_trace_file_write(lz_trace_file *self, const char *bytes, size_t length, lz_diags *diags)
{
    while (self->path != NULL && length > 0) {
        ssize_t done = 0;
        if (self->has_leftovers && self->offset < self->found) {
            char old[CHUNK_BYTES];
            size_t wanted = length < sizeof old ? length : sizeof old;
            size_t left = (size_t)(self->found - self->offset);
            done = pread(self->descriptor, old, wanted < left ? wanted : left, self->offset);
            if (done <= 0 || memcmp(old, bytes, (size_t)done) != 0) {
                return is_foreign(self, diags);
            }
        } else if (!lz_trace_file_trim(self, diags)) {
            return false;
        } else {
            done = write(self->descriptor, bytes, length);
        }
        if (done < 0 && errno != EINTR) {
            return cannot_write(self, diags);
        }
        done = done > 0 ? done : 0;
        self->offset += done;
        bytes += done;
        length -= (size_t)done;
    }
    return true;
}

void lz_trace_file_close(lz_trace_file *self)
{
    if (self->path != NULL && self->descriptor >= 0) {
        close(self->descriptor);
    }
    *self = (lz_trace_file){0};
}
