// A story, which may name the shipped stories' files. One that compiles plays its opening.
#include "fuzz.h"

enum {
    PLAYED_OBJECTS_MAX = 200,
    TICKS = 12
};

// After a form feed and a file's name, the rest is that file.
static void add_files(lz_bundle *bundle, const char *bytes, size_t length, lz_diags *diags)
{
    const char *more = memchr(bytes, '\f', length);
    size_t first = more != NULL ? (size_t)(more - bytes) : length;
    if (lz_bundle_add(bundle, "fuzz.play", bytes, first, diags) && more != NULL) {
        more++;
        length -= first + 1;
        char *name = lz_fuzz_take_line(&more, &length);
        if (lz_utf8_valid(name, strlen(name))) {
            lz_bundle_add(bundle, name, more, length, diags);
        }
        free(name);
    }
}

static bool run(const char *bytes, size_t length)
{
    lz_diags diags = {0};
    lz_play play = {.bundle.shelf = lz_fuzz_shelf()};
    add_files(&play.bundle, bytes, length, &diags);
    // A plot's tree may take minutes to grow, within its own limits.
    if (diags.errors == 0 && lz_play_prepare(&play, 1, 10, LZ_NONE, &diags) &&
        play.story->objects.count <= PLAYED_OBJECTS_MAX && play.story->plot == NULL) {
        lz_fuzz_run opening;
        lz_fuzz_run_begin(&opening, &play, play.story->scenarios.count > 0 ? 0 : LZ_NONE, TICKS);
        lz_fuzz_run_end(&opening);
    }
    lz_play_free(&play);
    return lz_fuzz_settle(&diags);
}

static void seed(lz_sower *sow)
{
    static const char *const pairs[][2] = {
        {"guild.play", "guild.abl"}, {"dog.play", "dog.lua"}, {"doors.play", "doors.map"}};
    lz_fuzz_sow_files(sow, "configs/stories/*.play");
    lz_fuzz_sow_files(sow, "tools/author/template/*.play");
    lz_fuzz_sow_files(sow, "common/story/library/*.play");
    lz_fuzz_sow_examples(sow, "play");
    for (size_t i = 0; i < LZ_COUNT(pairs); i++) {
        lz_text both = {0};
        lz_text_printf(&both, "%s\f%s\n%s", lz_bundle_find(lz_fuzz_shelf(), pairs[i][0])->text,
                       pairs[i][1], lz_bundle_find(lz_fuzz_shelf(), pairs[i][1])->text);
        sow(both.items, both.count);
        LZ_FREE(&both);
    }
}

const lz_fuzz_target lz_fuzz_play = {"play", run, seed};
