#include "shipped.h"

#include "base/paths.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char ending[] = ".yaml";

bool lz_shipped_folder(lz_text *folder, lz_diags *diags)
{
    char program[PATH_MAX] = {0};
    char real[PATH_MAX];
    lz_text path = {0};
    bool found = readlink("/proc/self/exe", program, sizeof program - 1) > 0;
    lz_path_beside(&path, program, LAZZI_STORIES_FROM_PROGRAM);
    found = found && realpath(lz_text_string(&path), real) != NULL;
    if (found) {
        lz_text_add(folder, real);
    } else if (diags != NULL) {
        lz_diags_error(diags, (lz_span){0},
                       "the shipped stories are not in '%s'; install with 'cmake --install', or "
                       "name a cluster file or a story",
                       lz_text_string(&path));
    }
    LZ_FREE(&path);
    return found;
}

static int is_cluster_file(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && lz_path_ends_with(entry->d_name, ending);
}

void lz_shipped_names(lz_symbols *names)
{
    lz_text folder = {0};
    struct dirent **entries = NULL;
    int count = lz_shipped_folder(&folder, NULL)
                    ? scandir(lz_text_string(&folder), &entries, is_cluster_file, alphasort)
                    : 0;
    for (int i = 0; i < count; i++) {
        lz_symbols_intern(names, entries[i]->d_name, strlen(entries[i]->d_name) - strlen(ending));
        free(entries[i]);
    }
    free((void *)entries);
    LZ_FREE(&folder);
}

// Keeps what was appended after `start` only if it names a file.
static bool keep_if_there(lz_text *path, uint32_t start)
{
    bool is_there = access(lz_text_string(path) + start, F_OK) == 0;
    path->count = is_there ? path->count : start;
    return is_there;
}

bool lz_shipped_find(lz_text *path, const char *name)
{
    uint32_t start = path->count;
    if (strpbrk(name, "./") != NULL || !lz_shipped_folder(path, NULL)) {
        return false;
    }
    lz_text_printf(path, "/%s%s", name, ending);
    return keep_if_there(path, start);
}

static bool find_in_folder(lz_text *path, const char *folder)
{
    char real[PATH_MAX];
    if (realpath(folder, real) == NULL) {
        return false;
    }
    uint32_t start = path->count;
    lz_text_printf(path, "%s%s%s%s", folder, lz_path_ends_with(folder, "/") ? "" : "/",
                   strrchr(real, '/') + 1, ending);
    return keep_if_there(path, start);
}

bool lz_config_find(lz_text *path, const char *word)
{
    struct stat status;
    if (stat(word, &status) != 0) {
        return lz_shipped_find(path, word);
    }
    return S_ISDIR(status.st_mode) && (find_in_folder(path, word) || lz_shipped_find(path, word));
}
