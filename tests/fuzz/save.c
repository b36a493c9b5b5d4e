// A shipped story's name, and then parts that replace those of a save from the middle of it: on
// each line a part's name, a space, and its JSON or its bytes. The save is sealed anew and loaded
// by name. Any other input is taken for a whole save.
#include "host/saves/save.h"

#include "fuzz.h"
#include "host/saves/blob.h"
#include "wire/document.h"

static const char *const stories[] = {"inn", "guild", "dog", "doors", "heist"};

enum {
    TICKS_BEFORE = 60,
    TICKS_AFTER = 5
};

static uint32_t scenario_of(const lz_play *play)
{
    return play->story->scenarios.count > 0 ? 0 : LZ_NONE;
}

static const lz_text *sound_save(size_t story)
{
    static lz_text saves[LZ_COUNT(stories)];
    if (saves[story].count == 0) {
        const lz_play *play = lz_fuzz_shipped(stories[story]);
        lz_fuzz_run run;
        lz_fuzz_run_begin(&run, play, scenario_of(play), TICKS_BEFORE);
        lz_save_make(play, run.stage, LZ_SAVE_TO_RELOAD, &saves[story]);
        lz_fuzz_run_end(&run);
    }
    return &saves[story];
}

static lz_save_parts parts_of(size_t story)
{
    lz_save_parts parts = {0};
    lz_text problem = {0};
    lz_blob_open(sound_save(story)->items, sound_save(story)->count, &parts, &problem);
    LZ_FREE(&problem);
    return parts;
}

static void forge(size_t story, const char *bytes, size_t length, lz_text *save)
{
    lz_save_parts parts = parts_of(story);
    lz_saving saving = {0};
    while (length > 0) {
        char *line = lz_fuzz_take_line(&bytes, &length);
        char *space = strchr(line, ' ');
        if (space != NULL) {
            *space = '\0';
            lz_text packed = {0};
            lz_fuzz_pack(space + 1, strlen(space + 1), &packed);
            lz_saving_add_bytes(&saving, line, lz_text_string(&packed), packed.count);
            lz_save_part *replaced = lz_save_part_named(&parts, line);
            if (replaced != NULL) {
                replaced->is_taken = true;
            }
            LZ_FREE(&packed);
        }
        free(line);
    }
    for (uint32_t i = 0; i < parts.list.count; i++) {
        const lz_save_part *part = &parts.list.items[i];
        if (!part->is_taken) {
            lz_saving_add_bytes(&saving, lz_symbols_name(&parts.names, i), part->bytes,
                                part->length);
        }
    }
    lz_blob_seal(&saving, save);
    LZ_FREE(&saving.parts);
    lz_blob_free(&parts);
}

static bool load(lz_play *play, const char *save, size_t length)
{
    lz_diags diags = {0};
    lz_save_label label;
    if (lz_save_read_label(save, length, "the save", &label, &diags) &&
        lz_save_fit(play, scenario_of(play), save, length, "the save", &diags)) {
        lz_save_announce(play);
        lz_fuzz_run run;
        lz_text again = {0};
        lz_fuzz_run_begin(&run, play, scenario_of(play), TICKS_AFTER);
        if (!lz_save_make(play, run.stage, LZ_SAVE_TO_KEEP, &again)) {
            fputs("a run that was loaded could not be saved\n", stderr);
            abort();
        }
        lz_fuzz_run_end(&run);
        LZ_FREE(&again);
    }
    free(label.scenario);
    lz_opening_free(&play->opening);
    return lz_fuzz_settle(&diags);
}

static bool run(const char *bytes, size_t length)
{
    const char *rest = bytes;
    size_t left = length;
    char *name = lz_fuzz_take_line(&rest, &left);
    size_t story = 0;
    while (story < LZ_COUNT(stories) && strcmp(name, stories[story]) != 0) {
        story++;
    }
    free(name);
    if (story == LZ_COUNT(stories)) {
        return load(lz_fuzz_shipped(stories[0]), bytes, length);
    }
    lz_text save = {0};
    forge(story, rest, left, &save);
    bool loaded = load(lz_fuzz_shipped(stories[story]), save.items, save.count);
    LZ_FREE(&save);
    return loaded;
}

static void seed(lz_sower *sow)
{
    sow(sound_save(0)->items, sound_save(0)->count);
    for (size_t story = 0; story < LZ_COUNT(stories); story++) {
        lz_save_parts parts = parts_of(story);
        for (uint32_t i = 0; i < parts.list.count; i++) {
            const char *problem = NULL;
            json_t *part =
                lz_document_unpack(parts.list.items[i].bytes, parts.list.items[i].length, &problem);
            char *json = json_dumps(part, JSON_COMPACT);
            lz_text line = {0};
            lz_text_printf(&line, "%s\n%s %s\n", stories[story], lz_symbols_name(&parts.names, i),
                           json);
            sow(line.items, line.count);
            LZ_FREE(&line);
            free(json);
            json_decref(part);
        }
        lz_blob_free(&parts);
    }
}

const lz_fuzz_target lz_fuzz_save = {"save", run, seed};
