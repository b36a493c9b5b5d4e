#include "tactics/runtime/series.h"
#include "theatre.h"

#include <math.h>
#include <string.h>

static void start(theatre *show, uint32_t intention, const char *goal)
{
    lz_troupe_start(show->troupes[0], 0, (lz_abl_intention){intention}, goal, NULL, 0);
}

/// Runs one tick, and returns the trace of just that.
static const char *tick(theatre *show)
{
    show->trace.count = 0;
    theatre_tick(show);
    return lz_text_string(&show->trace);
}

static void test_troupe_interrupted_act_gets_one_cancel_before_its_replacement(void **state)
{
    (void)state;
    // Three things end the act at once: its own test, its behaviour's context, and its goal's test.
    theatre *show = theatre_open(
        "int n; sequential behavior f() { context_condition { (n == 0) }\n"
        "  with (success_test { (n == 1) }) act hang(\"old\"); }\n"
        "initial_tree { with (priority 1) { with (success_test { (n == 1) }) subgoal f();\n"
        "  act hang(\"new\"); } mental_act { n = 1; } }",
        (theatre_options){0});
    assert_string_equal(theatre_run(show, 100), "hang old\ncancel old\nhang new\n");
    theatre_close(show);
}

static void test_troupe_finished_act_gets_no_cancel(void **state)
{
    (void)state;
    theatre *show = theatre_open("parallel behavior f() { act trip(\"a\"); wait; }\n"
                                 "sequential behavior g() { act slow(\"b\"); wait; }",
                                 (theatre_options){0});
    start(show, 1, "f");
    assert_string_equal(theatre_run(show, 100), "trip a\n1 failed\n");
    start(show, 2, "g");
    theatre_run(show, 100);
    lz_troupe_stop(show->troupes[0], 0, 2);
    assert_string_equal(tick(show), "2 stopped\n");
    theatre_close(show);
}

static void test_troupe_late_result_never_touches_a_newer_act(void **state)
{
    (void)state;
    // The same step starts again, in the same node, under a new ticket.
    theatre *show = theatre_open("conflict hang say; sequential behavior f() { act hang(\"a\"); }\n"
                                 "sequential behavior g() { with (priority 1) act say(\"b\"); }",
                                 (theatre_options){0});
    start(show, 1, "f");
    tick(show);
    start(show, 2, "g");
    assert_string_equal(tick(show), "cancel a\nsay b\n2 succeeded\nhang a\n");
    lz_troupe_result(show->troupes[0], 0, 1, true);
    lz_troupe_result(show->troupes[0], 0, 1, false);
    lz_troupe_result(show->troupes[0], 0, 2, true);
    lz_troupe_result(show->troupes[0], 7, 3, true);
    assert_string_equal(tick(show), "");
    lz_troupe_result(show->troupes[0], 0, 3, true);
    assert_string_equal(tick(show), "1 succeeded\n");
    theatre_close(show);
}

static void test_troupe_each_intention_ends_once_however_it_ends(void **state)
{
    (void)state;
    theatre *show = theatre_open("sequential behavior idle() { act hang(\"idle\"); }\n"
                                 "sequential behavior purge() { mental_act {\n"
                                 "  List goals = getRootCollectionBehavior().getChildren();\n"
                                 "  for (int i = 0; i < goals.size(); i++) { goals.get(i).fail(); "
                                 "goals.get(i).fail(); } } }",
                                 (theatre_options){0});
    start(show, 1, "idle");
    start(show, 2, "no_such_goal");
    assert_string_equal(tick(show), "2 failed\nhang idle\n");
    start(show, 3, "purge");
    assert_string_equal(tick(show), "cancel idle\n1 failed\n3 failed\n");
    start(show, 4, "idle");
    tick(show);
    lz_troupe_remove(show->troupes[0], 0);
    start(show, 5, "idle");
    assert_string_equal(tick(show), "cancel idle\n4 stopped\n5 failed\n");
    theatre_close(show);
}

static void test_troupe_looping_character_is_warned_once_and_delays_nobody(void **state)
{
    (void)state;
    theatre *show = theatre_open(
        "behaving_entity Spinner { sequential behavior spin() { succeed_step; }\n"
        "  initial_tree { with (persistent) subgoal spin(); } }\n"
        "behaving_entity Walker { initial_tree { { act slow(\"1\"); act say(\"2\"); } } }",
        (theatre_options){.quota = 51});
    assert_string_equal(theatre_run(show, 3),
                        "Spinner: warning, line 2: Spinner has used all 51 steps of one tick and "
                        "goes on in the next; a loop should wait or act\n"
                        "Walker: slow 1\nWalker: say 2\n");
    assert_int_equal(lz_troupe_count(show->troupes[0]).steps, 4 * 51 + 3);
    assert_int_equal(show->next_tick, 4);
    theatre_close(show);
}

static void test_troupe_loops_of_conditions_and_of_code_use_up_the_quota_too(void **state)
{
    (void)state;
    theatre *show =
        theatre_open("initial_tree { with (persistent, success_test { (true) }) succeed_step; }",
                     (theatre_options){.quota = 10});
    lz_assert_contains(tick(show), "has used all 10 steps");
    theatre_close(show);

    show = theatre_open("initial_tree { with (persistent) mental_act {\nwhile (true) { } } }",
                        (theatre_options){.quota = 1000});
    lz_assert_contains(theatre_run(show, 60), "line 2: this is still going after 1000000 passes");
    assert_int_equal(lz_troupe_count(show->troupes[0]).steps, 1);
    theatre_close(show);
}

static void test_troupe_endless_growth_fails_a_step(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"sequential behavior f() {\nsubgoal f(); } initial_tree { subgoal f(); }",
         "line 2: goals are nested more than 1000 deep"},
        {"sequential behavior f() { wait; } sequential behavior g() { with (priority -1)\n"
         "spawngoal f(); } atomic sequential behavior h() { with (persistent when_succeeds) "
         "subgoal g(); } initial_tree { subgoal h(); }",
         "tree has more than 200000 nodes"},
        {"wme Link { Link next; String s; } Link head; String s = \"x\"; initial_tree { {\n"
         "mental_act { while (s.length() < 30000) s += s; }\n"
         "with (persistent when_succeeds) mental_act { head = new Link(head, s + 1); } } }",
         "line 3: this character holds more than 64 MB"},
        {"wme A { } initial_tree { { mental_act { for (int i = 0; i < 200; i++) addWME(new A()); "
         "}\n"
         "if { (A) (A) (A) (A) (false) } wait; } }",
         "line 2: this is still going after 1000000 passes"},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        theatre *show = theatre_open(cases[i][0], (theatre_options){.quota = 400100});
        lz_assert_contains(tick(show), cases[i][1]);
        theatre_close(show);
    }
}

static uint64_t checks_for(theatre *show, const char *goal)
{
    uint64_t before = lz_troupe_count(show->troupes[0]).checks;
    start(show, 1, goal);
    tick(show);
    return lz_troupe_count(show->troupes[0]).checks - before;
}

static void test_troupe_waiting_test_wakes_only_when_what_it_read_changes(void **state)
{
    (void)state;
    theatre *show = theatre_open(
        "wme Status { int id; int note; } wme Other { } int watched, ignored; Status s;\n"
        "sequential behavior waiter(int me) { with (success_test { (Status id == me) }) wait; }\n"
        "sequential behavior make(int n) { if { (n > 0) } { spawngoal waiter(n);\n"
        "  subgoal make(n - 1); } }\n"
        "sequential behavior unread() { mental_act { ignored++; watched = 0; addWME(new Other());\n"
        "  addWME(s = new Status(-1, 0)); s.setNote(4); s.setId(-2); } }\n"
        "sequential behavior one() { mental_act { s.setId(50); } }\n"
        "sequential behavior global() { mental_act { watched = 1; watched = 2; } }\n"
        "initial_tree { subgoal make(100); with (success_test { (watched == 9) }) wait;\n"
        "  with (success_test { (System.currentTimeMillis() > 60000) }) wait; }",
        (theatre_options){0});
    tick(show);
    assert_int_equal(show->next_tick, 600);
    assert_int_equal(checks_for(show, "unread"), 0);
    assert_int_equal(checks_for(show, "one"), 1);
    assert_int_equal(checks_for(show, "global"), 1);
    theatre_close(show);
}

static const char duet[] =
    "joint sequential behavior f() { teammembers Ann Bob; act hang(\"duet\"); }\n"
    "behaving_entity Ann { initial_tree { { with (ignore_failure) joint subgoal f();\n"
    "  act say(\"free at \" + System.currentTimeMillis()); } } } behaving_entity Bob { }";

static void test_troupe_member_removed_at_any_tick_hangs_nobody(void **state)
{
    (void)state;
    for (uint32_t ticks = 0; ticks < 5; ticks++) {
        for (uint32_t leaver = 0; leaver < 2; leaver++) {
            theatre *show = theatre_open(duet, (theatre_options){.apart = true});
            while (show->tick < ticks) {
                theatre_tick(show);
            }
            lz_troupe_remove(theatre_troupe(show, leaver), leaver);
            theatre_run(show, 10);
            assert_int_equal(show->next_tick, LZ_NONE);
            assert_int_equal(show->acts.count, 0);
            assert_int_equal(strstr(lz_text_string(&show->trace), "free") != NULL, leaver == 1);
            theatre_close(show);
        }
    }
}

static void test_troupe_gives_up_on_a_member_that_never_answers(void **state)
{
    (void)state;
    theatre *show = theatre_open(duet, (theatre_options){.apart = true, .reloads = true});
    show->deaf = 1;
    assert_string_equal(theatre_run(show, 1000), "Ann: say free at 2000\n");
    theatre_close(show);
}

static void test_troupe_seed_decides_the_choices(void **state)
{
    (void)state;
    static const char text[] = "initial_tree { act say(\"\" + new Random().nextLong()); }";
    theatre *shows[] = {theatre_open(text, (theatre_options){1}),
                        theatre_open(text, (theatre_options){1}),
                        theatre_open(text, (theatre_options){2})};
    assert_string_equal(tick(shows[0]), tick(shows[1]));
    assert_string_not_equal(shows[0]->trace.items, tick(shows[2]));
    for (size_t i = 0; i < LZ_COUNT(shows); i++) {
        theatre_close(shows[i]);
    }
}

static void test_troupe_refuses_a_snapshot_that_is_cut_short(void **state)
{
    (void)state;
    lz_source *script = theatre_read("scripts/joint/suspension.abl");
    theatre *show = theatre_open(script->text, (theatre_options){0});
    lz_words words = {0};
    theatre_run(show, 7);
    theatre_snapshot(show, &words);
    for (uint32_t count = 0; count <= words.count; count++) {
        lz_troupe *troupe = lz_troupe_create(&(lz_troupe_setup){show->library, .rate = 10});
        lz_reader reader = lz_reader_over(words.items, count);
        lz_troupe_restore(troupe, &reader);
        assert_int_equal(reader.failed, count < words.count);
        lz_troupe_destroy(&troupe);
    }
    LZ_FREE(&words);
    theatre_close(show);
    lz_source_destroy(&script);
}

static lz_abl_value halve(void *context, const lz_abl_call *call)
{
    *(int64_t *)context = call->arguments[0].whole;
    if (call->arguments[0].whole % 2 != 0) {
        lz_text_add(call->complaint, "that is odd");
    }
    return lz_abl_whole(LZ_ABL_INT, call->arguments[0].whole / 2);
}

static void test_troupe_calls_the_hosts_functions(void **state)
{
    (void)state;
    lz_abl_signature function = {"halve", 1, {LZ_ABL_INT}, LZ_ABL_INT};
    lz_abl_vocabulary vocabulary = {.functions = &function, .function_count = 1};
    lz_source *source = lz_test_source(
        "a.abl", "int n = 40; initial_tree { mental_act { while (true) n = halve(n); } }");
    lz_diags diags = {0};
    lz_abl_library *library = lz_abl_compile((const lz_source *[]){source}, 1, &vocabulary, &diags);
    int64_t latest = 0;
    lz_troupe *troupe =
        lz_troupe_create(&(lz_troupe_setup){library, {&latest, .call = halve}, 1, 10, 100});
    lz_troupe_add(troupe, 0, 0, true);
    assert_int_equal(lz_troupe_run(troupe, UINT64_MAX), LZ_NONE);
    assert_int_equal(latest, 5);
    lz_troupe_destroy(&troupe);
    lz_abl_library_destroy(&library);
    lz_source_destroy(&source);
}

static void require_near(double got, double expected)
{
    assert_true(fabs(got - expected) <= 1e-12 * fmax(1, fabs(expected)));
}

static void test_series_agree_with_the_c_library(void **state)
{
    (void)state;
    for (int i = -2000; i <= 2000; i++) {
        double x = i * 0.0371;
        require_near(lz_series_sin(x), sin(x));
        require_near(lz_series_cos(x), cos(x));
        require_near(lz_series_exp(x), exp(x));
        require_near(lz_series_log(exp(x)), x);
        require_near(lz_series_pow(1.7, x), pow(1.7, x));
        require_near(lz_series_pow(x + 0.01, i % 5), pow(x + 0.01, i % 5));
        require_near(lz_series_atan2(x, i % 7), atan2(x, i % 7));
    }
    assert_true(isnan(lz_series_log(-1)) && isnan(lz_series_sin(INFINITY)));
    assert_true(isinf(lz_series_exp(1e9)) && lz_series_exp(-1e9) == 0 &&
                lz_series_pow(0, 1.5) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_troupe_interrupted_act_gets_one_cancel_before_its_replacement),
        cmocka_unit_test(test_troupe_finished_act_gets_no_cancel),
        cmocka_unit_test(test_troupe_late_result_never_touches_a_newer_act),
        cmocka_unit_test(test_troupe_each_intention_ends_once_however_it_ends),
        cmocka_unit_test(test_troupe_looping_character_is_warned_once_and_delays_nobody),
        cmocka_unit_test(test_troupe_loops_of_conditions_and_of_code_use_up_the_quota_too),
        cmocka_unit_test(test_troupe_endless_growth_fails_a_step),
        cmocka_unit_test(test_troupe_waiting_test_wakes_only_when_what_it_read_changes),
        cmocka_unit_test(test_troupe_member_removed_at_any_tick_hangs_nobody),
        cmocka_unit_test(test_troupe_gives_up_on_a_member_that_never_answers),
        cmocka_unit_test(test_troupe_seed_decides_the_choices),
        cmocka_unit_test(test_troupe_refuses_a_snapshot_that_is_cut_short),
        cmocka_unit_test(test_troupe_calls_the_hosts_functions),
        cmocka_unit_test(test_series_agree_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
