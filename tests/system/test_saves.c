// What a save keeps: everything for the same story, and by name for one that has been edited.
#include "host/config.h"
#include "host/forecast.h"
#include "host/saves/blob.h"
#include "playthrough.h"
#include "wire/document.h"

#include <glob.h>
#include <string.h>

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

static void check_by_name(lz_playthrough *edited, uint32_t scenario, const lz_text *save)
{
    lz_text again = {0};
    lz_playthrough_start(edited, scenario, save);
    lz_assert_contains(lz_playthrough_report(edited), "by name, as the story has been edited");
    if (strstr(lz_playthrough_report(edited), "dropped") != NULL) {
        fail_msg("%s", lz_playthrough_report(edited));
    }
    lz_playthrough_save(edited, &again);
    assert_same_by_name(save, &again);
    lz_playthrough_run(edited, 20);
    LZ_FREE(&again);
}

// The run moves to new actors through a save every `stride` ticks, and must tell the same story.
static void check_scenario(lz_playthrough *game, lz_playthrough *edited, uint32_t scenario,
                           uint32_t saves)
{
    char hashes[2][LZ_HASH_TEXT];
    lz_text traces[2] = {0};
    lz_text save = {0};
    lz_playthrough_start(game, scenario, NULL);
    while (!lz_stage_is_over(game->stage)) {
        lz_playthrough_run(game, 1);
    }
    uint32_t ticks = lz_stage_now(game->stage);
    assert_true(lz_stage_end(game->stage, hashes[0]));
    lz_text_add(&traces[0], lz_text_string(&game->trace));
    lz_playthrough_start(game, scenario, NULL);
    for (uint32_t i = 1; i <= saves && i <= ticks; i++) {
        uint32_t due = saves < ticks ? i * ticks / (saves + 1) : i;
        lz_playthrough_run(game, due - lz_stage_now(game->stage));
        lz_text_add(&traces[1], lz_text_string(&game->trace));
        lz_playthrough_save(game, &save);
        lz_playthrough_start(game, scenario, &save);
        lz_assert_contains(lz_playthrough_report(game), "exactly");
        check_by_name(edited, scenario, &save);
    }
    lz_playthrough_run(game, ticks - lz_stage_now(game->stage));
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
    lz_playthrough game = {0};
    lz_playthrough edited = {0};
    assert_true(lz_config_read(&config, path, &diags));
    config.characters = is_slow || config.characters == LZ_NONE ? config.characters : 20;
    assert_true(lz_config_load(&config, &game.play, &diags));
    lz_forecast_keep(&game.play);
    lz_playthrough_copy_story(&edited, &game.play, "\n// An edit.\n");
    for (uint32_t i = 0; i < game.play.story->scenarios.count && (is_slow || i < 1); i++) {
        print_message("%s: %s\n", strrchr(path, '/') + 1, game.play.story->scenarios.items[i].name);
        check_scenario(&game, &edited, i, is_slow ? 7 : LZ_EFFORT(3, 1));
    }
    lz_playthrough_free(&game);
    lz_playthrough_free(&edited);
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

static int open_dog(void **state)
{
    lz_diags diags = {0};
    lz_config config;
    lz_playthrough *game = lz_alloc(1, sizeof *game);
    assert_true(lz_config_read(&config, LZ_PROJECT_DIR "/configs/dog.yaml", &diags) &&
                lz_config_load(&config, &game->play, &diags));
    lz_playthrough_start(game, lz_story_scenario(game->play.story, "once_bitten"), NULL);
    while (!lz_stage_is_over(game->stage)) {
        lz_playthrough_run(game, 1);
    }
    lz_config_free(&config);
    *state = game;
    return 0;
}

static int close_dog(void **state)
{
    lz_playthrough_free(*state);
    free(*state);
    return 0;
}

static void assert_refused(lz_play *play, const lz_text *save, size_t length, const char *reason)
{
    lz_diags diags = {0};
    assert_false(lz_save_fit(play, LZ_NONE, save->items, length, "the save", &diags));
    lz_assert_reported(&diags, reason);
    assert_null(play->opening.report);
    lz_diags_free(&diags);
}

static void test_save_with_any_bit_changed_or_cut_short_is_refused(void **state)
{
    lz_playthrough *game = *state;
    lz_text save = {0};
    lz_playthrough_save(game, &save);
    for (uint32_t at = 0; at < save.count; at += at < 60 ? 1 : 499) {
        unsigned char *byte = (unsigned char *)&save.items[at];
        *byte ^= (unsigned char)(1U << at % 8);
        assert_refused(&game->play, &save, save.count,
                       at < 4                ? "is not a Lazzi save"
                       : at < 12 || at >= 20 ? "is damaged"
                                             : "it is");
        *byte ^= (unsigned char)(1U << at % 8);
        assert_refused(&game->play, &save, at, at == 0 ? "is empty" : "is cut short");
    }
    lz_text_add(&save, "\n");
    assert_refused(&game->play, &save, save.count, "longer than its header says");
    LZ_FREE(&save);
}

// Replaces the value that comes `*left` values on, and returns whether there was one.
static bool replace_value(json_t *within, uint32_t *left, json_t *with)
{
    void *entry = json_object_iter(within);
    for (size_t i = 0; entry != NULL || i < json_array_size(within); i++) {
        if ((*left)-- == 0) {
            return (entry != NULL ? json_object_iter_set(within, entry, with)
                                  : json_array_set(within, i, with)) == 0;
        }
        if (replace_value(entry != NULL ? json_object_iter_value(entry) : json_array_get(within, i),
                          left, with)) {
            return true;
        }
        entry = json_object_iter_next(within, entry);
    }
    return false;
}

// Seals the parts anew, with `document` for one of them, and no snapshot. Takes over `document`.
static void rewrite(const lz_save_parts *parts, const char *name, json_t *document, lz_text *save)
{
    lz_saving saving = {0};
    lz_saving_add(&saving, name, LZ_NONE, document);
    for (uint32_t i = 0; i < parts->list.count; i++) {
        const char *each = lz_symbols_name(&parts->names, i);
        if (strcmp(each, name) != 0 && strcmp(each, "snapshot") != 0) {
            lz_saving_add_bytes(&saving, each, parts->list.items[i].bytes,
                                parts->list.items[i].length);
        }
    }
    save->count = 0;
    lz_blob_seal(&saving, save);
    LZ_FREE(&saving.parts);
}

// Whatever a tool or a later release may have put in a part, what comes of it can be played.
static void test_save_with_odd_values_loads_and_plays(void **state)
{
    static const char *const names[] = {"world", "mind/ann", "mind/walter", "scenario", "stage"};
    lz_playthrough *game = *state;
    json_t *oddities = json_loads("[null, -1, 99999999999, \"joe\", \"at\", [[]], {}]", 0, NULL);
    uint32_t stride = getenv("LAZZI_SLOW") != NULL ? 1 : 29;
    uint32_t scenario = lz_story_scenario(game->play.story, "once_bitten");
    lz_text saves[2] = {0};
    lz_save_parts parts = {0};
    lz_playthrough_save(game, &saves[0]);
    assert_true(lz_blob_open(saves[0].items, saves[0].count, &parts, &saves[1]));
    for (size_t i = 0; i < LZ_COUNT(names); i++) {
        for (uint32_t turn = 0;; turn += stride) {
            json_t *part = part_of(&parts, names[i]);
            uint32_t left = turn / (uint32_t)json_array_size(oddities);
            if (!replace_value(part, &left,
                               json_array_get(oddities, turn % json_array_size(oddities)))) {
                json_decref(part);
                break;
            }
            rewrite(&parts, names[i], part, &saves[1]);
            lz_playthrough_start(game, scenario, &saves[1]);
            lz_playthrough_run(game, 3);
            lz_playthrough_save(game, &saves[1]);
        }
    }
    rewrite(&parts, "weather", json_pack("{sb}", "rain", true), &saves[1]);
    lz_playthrough_start(game, scenario, &saves[1]);
    lz_assert_contains(lz_playthrough_part(game, "mind/ann"), "scenes:[{number:");
    lz_blob_free(&parts);
    json_decref(oddities);
    LZ_FREE(&saves[0]);
    LZ_FREE(&saves[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_save_of_a_shipped_scenario_loads_exactly_and_by_name),
        cmocka_unit_test_setup_teardown(test_save_with_any_bit_changed_or_cut_short_is_refused,
                                        open_dog, close_dog),
        cmocka_unit_test_setup_teardown(test_save_with_odd_values_loads_and_plays, open_dog,
                                        close_dog),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
