#include "base/paths.h"

#include <string.h>
#include <strings.h>

static void drop_idle_steps(lz_text *out, const char *path)
{
    lz_ids folders = {0}; // Where each folder that `..` could undo starts in `out`.
    while (*path != '\0') {
        size_t name = strcspn(path, "/");
        size_t length = name + (path[name] == '/');
        bool up = strncmp(path, "../", 3) == 0;
        if (up && folders.count > 0) {
            out->count = folders.items[--folders.count];
        } else if (strncmp(path, "./", 2) != 0) {
            if (!up && name > 0) {
                LZ_PUSH(&folders, out->count);
            }
            lz_text_add_bytes(out, path, length);
        }
        path += length;
    }
    LZ_FREE(&folders);
}

void lz_path_beside(lz_text *out, const char *beside, const char *path)
{
    const char *slash = strrchr(beside, '/');
    lz_text joined = {0};
    if (path[0] != '/' && slash != NULL) {
        lz_text_add_bytes(&joined, beside, (size_t)(slash + 1 - beside));
    }
    lz_text_add(&joined, path);
    drop_idle_steps(out, lz_text_string(&joined));
    LZ_FREE(&joined);
}

bool lz_path_ends_with(const char *path, const char *ending)
{
    size_t length = strlen(path);
    return length >= strlen(ending) && strcasecmp(path + length - strlen(ending), ending) == 0;
}

const char *lz_temporary_folder(void)
{
    enum {
        LENGTH_MAX = 72
    };
    const char *chosen = getenv("TMPDIR");
    return chosen != NULL && chosen[0] == '/' && strlen(chosen) < LENGTH_MAX ? chosen : "/tmp";
}
