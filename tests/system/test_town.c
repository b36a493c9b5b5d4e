// The town is the load that performance is measured with, so it must not get lighter unnoticed.
#include "rehearse.h"
#include "stage/meter.h"
#include "stage/stage.h"

#include <string.h>

#define TOWN LZ_PROJECT_DIR "/configs/town.yaml"

enum {
    CROWD = 150,
    RATE = 10,
    WARM_UP_S = 20,
    MEASURED_S = 120,
};

static void advance(lz_stage *stage, uint32_t seconds)
{
    for (uint32_t tick = 0; tick < seconds * RATE; tick++) {
        assert_true(lz_stage_tick(stage));
    }
}

static void count_event(void *meter, uint32_t tick, const lz_event *event)
{
    (void)tick;
    lz_meter_count_event(meter, event);
}

static void assert_each_minute(uint64_t count, uint64_t least)
{
    uint64_t wanted = least * CROWD * MEASURED_S / 60;
    assert_in_range(count, wanted, 2 * wanted);
}

static void test_town_keeps_up_its_rates(void **state)
{
    (void)state;
    lz_diags diags = {0};
    lz_play play = {.bundle.reads_files = true};
    lz_bundle_open(&play.bundle, LZ_PROJECT_DIR "/configs/stories/town.play", (lz_span){0}, &diags);
    assert_true(lz_play_prepare(&play, 1, RATE, CROWD, &diags));
    lz_ensemble ensemble = lz_ensemble_make(&play.production);
    lz_meter *meter = lz_alloc(1, sizeof *meter);
    lz_stage *stage = lz_stage_create(&(lz_stage_setup){
        play.story, RATE, LZ_NONE, lz_meter_wrap(meter, &ensemble.transport), count_event, meter});
    advance(stage, WARM_UP_S);
    meter->running = (lz_meter_totals){0};
    advance(stage, MEASURED_S);

    const lz_meter_totals *totals = &meter->running;
    assert_each_minute(totals->events[LZ_EVENT_MOVE], 6);
    assert_each_minute(totals->percepts, 30);
    assert_each_minute(totals->acts, 18);
    assert_each_minute(totals->letters[LZ_MAIL_VERDICT], 6);
    assert_each_minute(totals->letters[LZ_MAIL_PLAN], 1);
    assert_each_minute(totals->tallies[LZ_TALLY_RECALLS], 3);
    assert_int_equal(totals->events[LZ_EVENT_WARNING], 0);
    lz_stage_destroy(&stage);
    free(meter);
    lz_ensemble_free(&ensemble);
    lz_play_free(&play);
}

static char *hash_of_town(const char *hosting)
{
    lz_outcome outcome = lz_test_lazzi("run", TOWN, "--characters", "200", "--ticks", "250",
                                       "--fast", hosting, NULL);
    assert_int_equal(outcome.status, 0);
    char *hash = lz_copy_string(strrchr(outcome.out, ' '));
    lz_outcome_free(&outcome);
    return hash;
}

static void test_town_of_many_districts_gives_one_hash(void **state)
{
    (void)state;
    char *embedded = hash_of_town("--embedded");
    char *clustered = hash_of_town("--workers=2");
    assert_string_equal(embedded, clustered);
    free(embedded);
    free(clustered);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_town_keeps_up_its_rates),
        cmocka_unit_test(test_town_of_many_districts_gives_one_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
