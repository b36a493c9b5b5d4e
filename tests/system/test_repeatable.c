// Every scenario of every shipped config passes, with one hash however it is hosted or restored.
#include "host/config.h"
#include "host/forecast.h"
#include "rehearse.h"
#include "stage/stage.h"

#include <glob.h>
#include <string.h>

// A short scenario is restored at every tick, and a long one this many times.
enum {
    RESTORES_MAX = LZ_EFFORT(150, 20),
    SCENARIOS_IN_FULL =
        LZ_EFFORT(4, 1), // Of each story. The rest get fewer restores, and no cluster.
};

typedef struct run {
    lz_ensemble ensemble;
    lz_stage *stage;
} run;

static void open_run(run *self, const lz_play *play, uint32_t scenario)
{
    self->ensemble = lz_ensemble_make(&play->production);
    self->stage = lz_stage_create(
        &(lz_stage_setup){play->story, play->production.rate, scenario, &self->ensemble.transport});
}

static void close_run(run *self)
{
    lz_stage_destroy(&self->stage);
    lz_ensemble_free(&self->ensemble);
}

static void move_to_new_actors(run *self, const lz_play *play, uint32_t scenario)
{
    lz_words snapshot = {0};
    assert_true(lz_stage_snapshot(self->stage, &snapshot));
    close_run(self);
    open_run(self, play, scenario);
    lz_reader reader = lz_reader_over(snapshot.items, snapshot.count);
    assert_true(lz_stage_restore(self->stage, &reader));
    assert_int_equal(reader.left, 0);
    LZ_FREE(&snapshot);
}

// Restores every `stride` ticks, or with 0 never. Returns how many ticks it took.
static uint32_t play_through(const lz_play *play, uint32_t scenario, uint32_t stride,
                             char hash[LZ_HASH_TEXT])
{
    run self;
    open_run(&self, play, scenario);
    lz_stage_give_tree(self.stage, &play->tree);
    while (!lz_stage_is_over(self.stage)) {
        if (stride > 0 && lz_stage_now(self.stage) % stride == 0) {
            move_to_new_actors(&self, play, scenario);
        }
        assert_true(lz_stage_tick(self.stage));
    }
    uint32_t ticks = lz_stage_now(self.stage);
    assert_false(lz_stage_scenario_failed(self.stage));
    assert_true(lz_stage_end(self.stage, hash));
    close_run(&self);
    return ticks;
}

static void assert_cluster_gives(const char *config, const char *scenario, const char *workers,
                                 const char *hash)
{
    lz_outcome outcome =
        lz_test_lazzi("run", config, "--scenario", scenario, "--fast", "--workers", workers, NULL);
    lz_assert_contains(outcome.out, hash);
    assert_int_equal(outcome.status, 0);
    lz_outcome_free(&outcome);
}

static void check_config(const char *path)
{
    lz_diags diags = {0};
    lz_config config;
    lz_play play = {0};
    assert_true(lz_config_read(&config, path, &diags) && lz_config_load(&config, &play, &diags));
    assert_int_equal(diags.warnings, 0);
    lz_forecast_keep(&play); // The clusters build their own.
    for (uint32_t i = 0; i < play.story->scenarios.count; i++) {
        const char *name = play.story->scenarios.items[i].name;
        print_message("%s: %s\n", strrchr(path, '/') + 1, name);
        char plain[LZ_HASH_TEXT];
        char restored[LZ_HASH_TEXT];
        uint32_t ticks = play_through(&play, i, 0, plain);
        play_through(&play, i,
                     1 + ticks / (i < SCENARIOS_IN_FULL ? RESTORES_MAX : RESTORES_MAX / 10),
                     restored);
        assert_string_equal(plain, restored);
        if (i < SCENARIOS_IN_FULL) {
            assert_cluster_gives(path, name, i % 2 == 0 ? "1" : "3", plain);
        }
    }
    lz_play_free(&play);
    lz_config_free(&config);
}

static void test_shipped_scenarios_give_one_hash(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob(LZ_PROJECT_DIR "/configs/*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        check_config(found.gl_pathv[i]);
    }
    globfree(&found);
}

static char *hash_of_crowd(const char *hosting)
{
    lz_outcome outcome =
        lz_test_lazzi("run", LZ_PROJECT_DIR "/configs/stories/guild_crowd.play", "--scenario",
                      "friend", "--characters", "2000", "--fast", hosting, NULL);
    assert_int_equal(outcome.status, 0);
    char *hash = lz_copy_string(strrchr(outcome.out, ' '));
    lz_outcome_free(&outcome);
    return hash;
}

static void test_crowd_gives_one_hash_on_any_number_of_workers(void **state)
{
    (void)state;
    char *hashes[] = {hash_of_crowd("--embedded"), hash_of_crowd("--workers=1"),
                      hash_of_crowd("--workers=3")};
    assert_string_equal(hashes[0], hashes[1]);
    assert_string_equal(hashes[0], hashes[2]);
    for (size_t i = 0; i < LZ_COUNT(hashes); i++) {
        free(hashes[i]);
    }
}

static void test_snapshot_that_is_cut_short_is_refused(void **state)
{
    (void)state;
    lz_diags diags = {0};
    lz_config config;
    lz_play play = {0};
    assert_true(lz_config_read(&config, LZ_PROJECT_DIR "/configs/guild.yaml", &diags) &&
                lz_config_load(&config, &play, &diags));
    run self;
    open_run(&self, &play, 1);
    lz_stage_tick(self.stage);
    lz_words snapshot = {0};
    assert_true(lz_stage_snapshot(self.stage, &snapshot));
    for (uint32_t length = 0; length < snapshot.count; length += 97) {
        close_run(&self);
        open_run(&self, &play, 1);
        lz_reader reader = lz_reader_over(snapshot.items, length);
        assert_false(lz_stage_restore(self.stage, &reader));
    }
    close_run(&self);
    LZ_FREE(&snapshot);
    lz_play_free(&play);
    lz_config_free(&config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_shipped_scenarios_give_one_hash),
        cmocka_unit_test(test_crowd_gives_one_hash_on_any_number_of_workers),
        cmocka_unit_test(test_snapshot_that_is_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
