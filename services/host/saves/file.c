#include "host/saves/file.h"

#include "base/files.h"
#include "host/saves/blob.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK = 1 << 16
};

static bool read_bytes(const char *path, lz_text *save, lz_diags *diags)
{
    FILE *file = fopen(path, "rb");
    int error = file == NULL ? errno : 0;
    for (size_t got = CHUNK; file != NULL && got == CHUNK &&
                             (save->count == 0 || lz_blob_may_go_on(save->items, save->count));) {
        LZ_RESERVE(save, (size_t)save->count + CHUNK);
        got = fread(save->items + save->count, 1, CHUNK, file);
        error = ferror(file) ? errno : 0;
        save->count += (uint32_t)got;
    }
    if (file != NULL) {
        fclose(file);
    }
    if (error != 0) {
        lz_diags_error(diags, (lz_span){0}, "cannot read the save '%s': %s", path, strerror(error));
    }
    return error == 0;
}

bool lz_save_file_read(const char *path, lz_text *save, lz_save_label *label, lz_diags *diags)
{
    lz_text name = {0};
    lz_text_printf(&name, "'%s'", path);
    bool is_sound = read_bytes(path, save, diags) &&
                    lz_save_read_label(save->items, save->count, name.items, label, diags);
    LZ_FREE(&name);
    return is_sound;
}

bool lz_save_file_open(const char *path, lz_config config, lz_settled settled, lz_play *play,
                       lz_diags *diags)
{
    lz_text save = {0};
    lz_text name = {0};
    lz_save_label label = {0};
    lz_text_printf(&name, "'%s'", path);
    bool opened = lz_save_file_read(path, &save, &label, diags);
    config.seed = settled.seed ? config.seed : label.seed;
    config.characters = settled.characters ? config.characters : label.crowd_size;
    if (opened && lz_config_load(&config, play, diags)) {
        uint32_t scenario =
            settled.scenario != NULL ? lz_play_scenario(play, settled.scenario, diags)
            : label.scenario != NULL ? lz_story_scenario(play->story, label.scenario)
                                     : LZ_NONE;
        opened = diags->errors == 0 &&
                 lz_save_fit(play, scenario, save.items, save.count, name.items, diags);
    }
    free(label.scenario);
    LZ_FREE(&save);
    LZ_FREE(&name);
    return opened && diags->errors == 0;
}

static const char *find_obstacle(const char *path)
{
    struct stat target;
    if (stat(path, &target) == 0 && !S_ISREG(target.st_mode)) {
        return S_ISDIR(target.st_mode) ? strerror(EISDIR) : NULL;
    }
    const char *slash = strrchr(path, '/');
    lz_text folder = {0};
    lz_text_printf(&folder, "%.*s.", slash != NULL ? (int)(slash - path) + 1 : 0, path);
    const char *obstacle = path[0] == '\0'                              ? strerror(ENOENT)
                           : access(lz_text_string(&folder), W_OK) != 0 ? strerror(errno)
                                                                        : NULL;
    LZ_FREE(&folder);
    return obstacle;
}

bool lz_save_file_check(const char *path, lz_diags *diags)
{
    const char *obstacle = find_obstacle(path);
    if (obstacle != NULL) {
        lz_diags_error(diags, (lz_span){0}, "cannot write the save to '%s': %s", path, obstacle);
    }
    return obstacle == NULL && lz_file_may_replace(path, "the save", diags);
}

bool lz_save_file_write(const char *path, const lz_text *save, lz_diags *diags)
{
    return lz_file_replace(path, save->items, save->count, "the save", diags);
}
