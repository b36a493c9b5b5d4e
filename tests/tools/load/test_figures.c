// The arithmetic of `lazzi bench`, on made-up readings.
#include "load/plot.h"
#include "load/receipts.h"
#include "load/report.h"
#include "load/search.h"
#include "load/stopwatch.h"
#include "load/summary.h"
#include "support/support.h"

#include <math.h>
#include <string.h>

// Single quotes stand for double ones.
static json_t *parse(const char *text)
{
    char *copy = lz_copy_string(text);
    for (char *quote = copy; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    json_t *value = json_loads(copy, 0, NULL);
    free(copy);
    assert_non_null(value);
    return value;
}

static void assert_figure(const json_t *report, const char *path, double wanted)
{
    if (!(fabs(lz_figure(report, path) - wanted) < 1e-3)) {
        fail_msg("%s is %g, not %g", path, lz_figure(report, path), wanted);
    }
}

static void assert_written(void (*write)(FILE *, const json_t *), const json_t *value,
                           const char *part)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    write(out, value);
    fclose(out);
    lz_assert_contains(text, part);
    assert_null(strstr(text, "nan"));
    free(text);
}

static void test_figures_percentiles_are_by_nearest_rank(void **state)
{
    (void)state;
    lz_samples samples = {0};
    assert_true(json_is_null(lz_figures_spread(&samples)));
    for (int value = 200; value > 0; value--) {
        LZ_PUSH(&samples, value);
    }
    json_t *spread = lz_figures_spread(&samples);
    assert_figure(spread, "p50", 100);
    assert_figure(spread, "p99", 198);
    assert_figure(spread, "max", 200);
    json_decref(spread);
    LZ_FREE(&samples);
}

static const char totals[] =
    "{'crowd':90,'named':10,'ticks':%d,'elapsed_us':%d,'busy_us':%d,'snapshots_us':%d,"
    "'counts':{'acts':%d,'arguments':%d,'plans':7},'cache_misses':{'arguments':%d,'plans':7},"
    "'services':{'world':{'waited_us':%d},'perception':{'waited_us':0},'director':{'waited_us':0},"
    "'mind':{'waited_us':%d},'tactics':{'waited_us':0},'argument':{'waited_us':0},"
    "'planner':{'waited_us':0}}}";

// 200 ticks at 10 Hz that take `seconds`, of which `slow` overrun.
static json_t *report_on(int seconds, int slow)
{
    char text[1024];
    lz_measurement run = {.rate = 10, .processes = {1, 1, 1, 2, 2, 2, 2, 1, 1}};
    snprintf(text, sizeof text, totals, 50, 1000000, 500, 0, 40, 100, 100, 100, 100);
    run.first = (lz_reading){parse(text), .cpu_s = {[LZ_WORLD] = 5}};
    snprintf(text, sizeof text, totals, 250, (1 + seconds) * 1000000, 1500, 100, 640, 300, 150, 300,
             500);
    run.last = (lz_reading){parse(text), .cpu_s = {[LZ_WORLD] = 6, [LZ_MIND] = 3}};
    for (int tick = 0; tick < 200; tick++) {
        LZ_PUSH(&run.tick_ms, tick < slow ? 150 : 5);
    }
    for (int reading = 0; reading < 1000; reading++) {
        LZ_PUSH(&run.rss_mb, (lz_xy){reading, reading < 500 ? reading : 500 + reading / 60.0});
        LZ_PUSH(&run.worst_ms, (lz_xy){reading, reading == 2 ? 150 : 5});
    }
    json_t *report = parse("{'story':'Tom & <Jerry>'}");
    lz_measurement_report(&run, report);
    lz_measurement_free(&run);
    return report;
}

static void test_report_covers_only_the_measured_ticks(void **state)
{
    (void)state;
    json_t *report = report_on(20, 0);
    assert_figure(report, "ticks", 200);
    assert_figure(report, "cpu_s", 4);
    assert_figure(report, "per_second.acts", 30);
    assert_figure(report, "per_character_second.acts", 0.3);
    assert_figure(report, "cache_hit_rate.arguments", 0.75);
    assert_true(json_is_null(lz_figure_find(report, "cache_hit_rate.plans")));
    assert_figure(report, "services.mind.tick_share", 0.4);
    assert_figure(report, "services.stage.tick_share", 0.3);
    assert_figure(report, "serial_share", 0.5);
    assert_figure(report, "serial_cpu_share", 0.25);
    assert_figure(report, "rss_growth_mb_per_minute", 1);
    const json_t *timeline = json_object_get(report, "timeline");
    assert_int_equal(json_array_size(timeline), 200);
    assert_figure(json_array_get(timeline, 0), "max_tick_ms", 150);
    json_decref(report);
}

static void test_report_says_when_the_rate_is_missed(void **state)
{
    (void)state;
    static const struct {
        int seconds;
        int slow;
        const char *verdict;
    } cases[] = {{20, 2, "Held 10 Hz with a crowd of 90"},
                 {20, 3, "MISSED 10 Hz with a crowd of 90: the 99th-percentile tick took 150.00"},
                 {25, 1, "1 of 200 ticks overran, and it ran at 8.0 Hz"}};
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        json_t *report = report_on(cases[i].seconds, cases[i].slow);
        assert_written(lz_summary_verdict, report, cases[i].verdict);
        json_decref(report);
    }
}

static void test_plot_keeps_a_title_as_text(void **state)
{
    (void)state;
    json_t *reports = json_pack("[o]", report_on(20, 0));
    json_object_set_new(json_array_get(reports, 0), "hardware", parse("{'cpu':'Z80','cores':1}"));
    assert_written(lz_plot_reports, reports, ">Tom &#38; &#60;Jerry&#62;<");
    json_decref(reports);
}

static int count_runs(uint32_t limit, double (*load)(double share))
{
    const uint32_t most = 1000000;
    lz_crowd_search search = {0};
    int runs = 0;
    for (uint32_t size = 1000; size != 0; runs++) {
        assert_in_range(size, 1, most);
        assert_in_range(runs, 0, 20);
        size = lz_crowd_search_next(&search, size, size <= limit, load(size / (limit + 0.5)), most);
    }
    uint32_t best = limit < most ? limit : most;
    assert_in_range(search.held, best - best / 20, best);
    return runs;
}

static double unknown_load(double share)
{
    return share * NAN;
}

static double misleading_load(double share)
{
    return share <= 1 ? 0.99 : 1.01;
}

static void test_search_ends_within_five_percent_of_any_limit(void **state)
{
    (void)state;
    for (uint32_t limit = 0; limit < 3000000; limit += limit / 3 + 1) {
        assert_in_range(count_runs(limit, fabs), 1, 5);
        assert_in_range(count_runs(limit, unknown_load), 1, 16);
        count_runs(limit, misleading_load);
    }
}

static void receive(lz_receipts *receipts, uint32_t subscriber, int tick, int seq)
{
    json_t *event = json_pack("{sisi}", "tick", tick, "seq", seq);
    lz_receipts_add(receipts, subscriber, event);
    json_decref(event);
}

static void test_receipts_let_no_repeat_hide_a_loss(void **state)
{
    (void)state;
    lz_receipts receipts = {0};
    receive(&receipts, 0, 4, 1);
    receive(&receipts, 0, 5, 7);
    receive(&receipts, 0, 5, 9);
    receive(&receipts, 1, 5, 7);
    receive(&receipts, 1, 5, 7);
    receive(&receipts, 1, 6, 12);
    assert_int_equal(lz_receipts_count(&receipts, 5, 6), 3);
    assert_int_equal(receipts.out_of_order, 1);
    lz_receipts_free(&receipts);
}

static void see(lz_stopwatch *watch, int64_t now_ms, const char *text)
{
    json_t *event = parse(text);
    lz_stopwatch_event(watch, event, now_ms * 1000);
    json_decref(event);
}

static void test_stopwatch_leaves_out_the_act_and_what_is_no_reaction(void **state)
{
    (void)state;
    lz_stopwatch watch = {.rate = 10};
    lz_stopwatch_expect(&watch, "ann");
    see(&watch, 1040, "{'tick':10,'kind':'action','actor':'ann','id':3,'status':'started'}");
    json_t *reply = parse("{'ok':true,'id':3}");
    lz_stopwatch_reply(&watch, reply, 1000000, 1041000);
    see(&watch, 2540, "{'tick':25,'kind':'belief','actor':'bob','from':'ann'}");
    see(&watch, 3040, "{'tick':30,'kind':'action','actor':'ann','id':3,'status':'succeeded'}");
    see(&watch, 3041, "{'tick':30,'kind':'belief','actor':'ann','from':'ann'}");
    see(&watch, 3042, "{'tick':30,'kind':'decision','actor':'bob','reasons':['saw(joann, anna)']}");
    see(&watch, 3045, "{'tick':30,'kind':'decision','actor':'bob','reasons':['saw(ann)']}");
    see(&watch, 3050, "{'tick':30,'kind':'belief','actor':'cy','from':'ann'}");
    json_t *report = json_object();
    lz_stopwatch_report(&watch, 10, 11, report);
    assert_figure(report, "reply_ms.p50", 41);
    assert_figure(report, "start_ms.p50", 40);
    assert_figure(report, "reaction_ms.p50", 45);
    lz_stopwatch_report(&watch, 11, 40, report);
    assert_figure(report, "acts", 0);
    json_decref(report);
    json_decref(reply);
    lz_stopwatch_free(&watch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_figures_percentiles_are_by_nearest_rank),
        cmocka_unit_test(test_report_covers_only_the_measured_ticks),
        cmocka_unit_test(test_report_says_when_the_rate_is_missed),
        cmocka_unit_test(test_plot_keeps_a_title_as_text),
        cmocka_unit_test(test_search_ends_within_five_percent_of_any_limit),
        cmocka_unit_test(test_receipts_let_no_repeat_hide_a_loss),
        cmocka_unit_test(test_stopwatch_leaves_out_the_act_and_what_is_no_reaction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
