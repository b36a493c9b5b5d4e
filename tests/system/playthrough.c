#include "playthrough.h"

#include "host/saves/blob.h"
#include "host/saves/report.h"
#include "wire/describe.h"
#include "wire/document.h"

#include <string.h>

static lz_text result;

static void add_unquoted(lz_text *out, json_t *document)
{
    char *line = json_dumps(document, JSON_COMPACT);
    for (const char *at = line; *at != '\0'; at++) {
        lz_text_add_bytes(out, at, *at != '"');
    }
    free(line);
    json_decref(document);
}

static void on_event(void *context, uint32_t tick, const lz_event *event)
{
    lz_playthrough *game = context;
    add_unquoted(&game->trace, lz_describe_event(game->play.story, tick, event));
    lz_text_add(&game->trace, "\n");
}

static void insist(bool succeeded, lz_diags *diags)
{
    result.count = 0;
    lz_diags_format(diags, &result);
    lz_diags_free(diags);
    if (!succeeded) {
        fail_msg("%s", lz_text_string(&result));
    }
}

void lz_playthrough_copy_story(lz_playthrough *game, const lz_play *from, const char *more)
{
    lz_diags diags = {0};
    for (uint32_t i = 0; i < from->bundle.sources.count; i++) {
        const lz_source *source = from->bundle.sources.items[i];
        lz_text text = {0};
        lz_text_printf(&text, "%s%s", source->text, i == 0 ? more : "");
        lz_bundle_add(&game->play.bundle, source->name, text.items, text.count, &diags);
        LZ_FREE(&text);
    }
    lz_words_append(&game->play.tree, from->tree.items, from->tree.count);
    insist(lz_play_prepare(&game->play, from->production.seed, from->production.rate,
                           from->crowd_size, &diags),
           &diags);
}

void lz_playthrough_write_story(lz_playthrough *game, const char *story, const char *map)
{
    lz_diags diags = {0};
    lz_bundle_add(&game->play.bundle, "test.play", story, strlen(story), &diags);
    if (map != NULL) {
        lz_bundle_add(&game->play.bundle, "test.map", map, strlen(map), &diags);
    }
    insist(lz_play_prepare(&game->play, 1, 10, LZ_NONE, &diags), &diags);
}

void lz_playthrough_start(lz_playthrough *game, uint32_t scenario, const lz_text *save)
{
    lz_play *play = &game->play;
    lz_diags diags = {0};
    lz_stage_destroy(&game->stage);
    lz_ensemble_free(&game->ensemble);
    game->trace.count = 0;
    game->ensemble = lz_ensemble_make(&play->production);
    game->stage = lz_stage_create(&(lz_stage_setup){play->story, play->production.rate, scenario,
                                                    &game->ensemble.transport, on_event, game});
    if (save == NULL) {
        lz_stage_give_tree(game->stage, &play->tree);
        return;
    }
    insist(lz_save_fit(play, scenario, save->items, save->count, "the save", &diags), &diags);
    lz_reader reader = lz_reader_over(play->opening.snapshot.items, play->opening.snapshot.count);
    assert_true(lz_stage_restore(game->stage, &reader));
}

void lz_playthrough_run(lz_playthrough *game, uint32_t ticks)
{
    for (; ticks > 0; ticks--) {
        assert_true(lz_stage_tick(game->stage));
    }
}

void lz_playthrough_save(lz_playthrough *game, lz_text *save)
{
    save->count = 0;
    assert_true(lz_save_make(&game->play, game->stage, LZ_SAVE_TO_KEEP, save));
}

const char *lz_save_part_text(const lz_text *save, const char *part)
{
    lz_save_parts parts = {0};
    result.count = 0;
    assert_true(lz_blob_open(save->items, save->count, &parts, &result));
    const lz_save_part *found = lz_save_part_named(&parts, part);
    const char *problem = NULL;
    if (found != NULL) {
        add_unquoted(&result, lz_document_unpack(found->bytes, found->length, &problem));
    }
    lz_blob_free(&parts);
    return lz_text_string(&result);
}

const char *lz_playthrough_part(lz_playthrough *game, const char *part)
{
    lz_text save = {0};
    lz_playthrough_save(game, &save);
    const char *text = lz_save_part_text(&save, part);
    LZ_FREE(&save);
    return text;
}

const char *lz_playthrough_report(const lz_playthrough *game)
{
    result.count = 0;
    lz_save_write_report(&result, game->play.opening.report);
    return lz_text_string(&result);
}

void lz_playthrough_free(lz_playthrough *game)
{
    lz_stage_destroy(&game->stage);
    lz_ensemble_free(&game->ensemble);
    lz_play_free(&game->play);
    LZ_FREE(&game->trace);
    *game = (lz_playthrough){0};
}
