#include "host/private_folder.h"

#include "base/paths.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool lz_private_endpoint(lz_text *folder, const char *name, lz_text *endpoint, lz_diags *diags)
{
    if (folder->count == 0) {
        lz_text_printf(folder, "%s/lazzi-sockets-XXXXXX", lz_temporary_folder());
        if (mkdtemp(folder->items) == NULL) {
            lz_diags_error(diags, (lz_span){0}, "cannot make a folder for sockets in '%s': %s",
                           lz_temporary_folder(), strerror(errno));
            return false;
        }
    }
    lz_text_printf(endpoint, "ipc://%s/%s", lz_text_string(folder), name);
    return true;
}

bool lz_reclaim_private_folder(lz_text *folder, const char *endpoint)
{
    lz_text start = {0};
    lz_text_printf(&start, "ipc://%s/", lz_temporary_folder());
    bool fits = strncmp(endpoint, start.items, start.count) == 0 &&
                fnmatch("lazzi-sockets-?????\?/*", endpoint + start.count, FNM_PATHNAME) == 0;
    LZ_FREE(&start);
    if (!fits) {
        return false;
    }
    const char *path = endpoint + strlen("ipc://");
    lz_text_add_bytes(folder, path, (size_t)(strrchr(path, '/') - path));
    mkdir(lz_text_string(folder), S_IRWXU);
    struct stat status;
    if (lstat(lz_text_string(folder), &status) != 0 || !S_ISDIR(status.st_mode) ||
        status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
        folder->count = 0;
    }
    return folder->count > 0;
}

void lz_sweep_private_folder(const char *bus_endpoint)
{
    static const char *const files[] = {"bus", "bus.lock", "feed", "feed.lock"};
    if (fnmatch("ipc://*/lazzi-sockets-?????\?/bus", bus_endpoint, 0) != 0) {
        return;
    }
    lz_text path = {0};
    lz_text_add(&path, bus_endpoint + strlen("ipc://"));
    uint32_t folder = path.count - (uint32_t)strlen("bus");
    for (size_t i = 0; i < LZ_COUNT(files); i++) {
        path.count = folder;
        lz_text_add(&path, files[i]);
        unlink(lz_text_string(&path));
    }
    path.count = folder;
    rmdir(lz_text_string(&path));
    LZ_FREE(&path);
}
