// What a save keeps: everything for the same story, and by name for one that has been edited.
#include "host/config.h"
#include "host/forecast.h"
#include "host/saves/blob.h"
#include "rehearse.h"
#include "saved_game.h"
#include "wire/document.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

// ---- The shipped scenarios

static json_t *part_of(const lz_save_parts *parts, const char *name)
{
    const lz_save_part *part = lz_save_part_named(parts, name);
    const char *problem = NULL;
    assert_non_null(part);
    return lz_document_unpack(part->bytes, part->length, &problem);
}

// Loading hands out numbers and ends objectives, and the rest must come back as it was.
static void assert_same_by_name(const lz_text *first, const lz_text *second)
{
    lz_save_parts parts[2] = {0};
    lz_text problem = {0};
    assert_true(lz_blob_open(first->items, first->count, &parts[0], &problem) &&
                lz_blob_open(second->items, second->count, &parts[1], &problem));
    for (uint32_t i = 0; i < parts[0].list.count; i++) {
        const char *name = lz_symbols_name(&parts[0].names, i);
        if (strchr(name, '/') == NULL && strcmp(name, "world") != 0 && strcmp(name, "plot") != 0) {
            continue;
        }
        char *texts[2];
        for (int side = 0; side < 2; side++) {
            json_t *part = part_of(&parts[side], name);
            json_object_del(part, "numbers");
            json_object_del(json_object_get(part, "wants"), "objective");
            json_object_del(part, "reflexes"); // One that is switched off is behind the times.
            texts[side] = json_dumps(part, JSON_COMPACT);
            json_decref(part);
        }
        if (strcmp(texts[0], texts[1]) != 0) {
            fail_msg("%s was\n%s\nand is\n%s", name, texts[0], texts[1]);
        }
        free(texts[0]);
        free(texts[1]);
    }
    lz_blob_free(&parts[0]);
    lz_blob_free(&parts[1]);
    LZ_FREE(&problem);
}

static void check_by_name(lz_game *edited, uint32_t scenario, const lz_text *save)
{
    lz_text again = {0};
    lz_game_start(edited, scenario, save);
    lz_assert_contains(lz_game_report(edited), "by name, as the story has been edited");
    if (strstr(lz_game_report(edited), "dropped") != NULL) {
        fail_msg("%s", lz_game_report(edited));
    }
    lz_game_save(edited, &again);
    assert_same_by_name(save, &again);
    lz_game_run(edited, 20);
    LZ_FREE(&again);
}

// The run moves to new actors through a save every `stride` ticks, and must tell the same story.
static void check_scenario(lz_game *game, lz_game *edited, uint32_t scenario, uint32_t saves)
{
    char hashes[2][LZ_HASH_TEXT];
    lz_text traces[2] = {0};
    lz_text save = {0};
    lz_game_start(game, scenario, NULL);
    while (!lz_stage_is_over(game->stage)) {
        lz_game_run(game, 1);
    }
    uint32_t ticks = lz_stage_now(game->stage);
    assert_true(lz_stage_end(game->stage, hashes[0]));
    lz_text_add(&traces[0], lz_text_string(&game->trace));
    lz_game_start(game, scenario, NULL);
    for (uint32_t i = 1; i <= saves && i <= ticks; i++) {
        uint32_t due = saves < ticks ? i * ticks / (saves + 1) : i;
        lz_game_run(game, due - lz_stage_now(game->stage));
        lz_text_add(&traces[1], lz_text_string(&game->trace));
        lz_game_save(game, &save);
        lz_game_start(game, scenario, &save);
        lz_assert_contains(lz_game_report(game), "exactly");
        check_by_name(edited, scenario, &save);
    }
    lz_game_run(game, ticks - lz_stage_now(game->stage));
    assert_true(lz_stage_end(game->stage, hashes[1]));
    lz_text_add(&traces[1], lz_text_string(&game->trace));
    assert_string_equal(hashes[0], hashes[1]);
    assert_true(strcmp(lz_text_string(&traces[0]), lz_text_string(&traces[1])) == 0);
    LZ_FREE(&traces[0]);
    LZ_FREE(&traces[1]);
    LZ_FREE(&save);
}

static void check_config(const char *path, bool is_slow)
{
    lz_diags diags = {0};
    lz_config config;
    lz_game game = {0};
    lz_game edited = {0};
    assert_true(lz_config_read(&config, path, &diags));
    config.characters = is_slow || config.characters == LZ_NONE ? config.characters : 20;
    assert_true(lz_config_load(&config, &game.play, &diags));
    lz_forecast_keep(&game.play);
    lz_game_copy_story(&edited, &game.play, "\n// An edit.\n");
    for (uint32_t i = 0; i < game.play.story->scenarios.count && (is_slow || i < 1); i++) {
        print_message("%s: %s\n", strrchr(path, '/') + 1, game.play.story->scenarios.items[i].name);
        check_scenario(&game, &edited, i, is_slow ? 7 : 3);
    }
    lz_game_free(&game);
    lz_game_free(&edited);
    lz_config_free(&config);
    lz_diags_free(&diags);
}

static void test_save_of_a_shipped_scenario_loads_exactly_and_by_name(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob(LZ_PROJECT_DIR "/configs/*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        check_config(found.gl_pathv[i], getenv("LAZZI_SLOW") != NULL);
    }
    globfree(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_save_of_a_shipped_scenario_loads_exactly_and_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
