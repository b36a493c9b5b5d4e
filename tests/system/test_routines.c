#include "rehearse.h"

#include <string.h>

#define SHOP                                                                                       \
    "shop, yard: place. broom, jug: item. public busy, alarm.\n"                                   \
    "action unlock(Self: character) { takes 1s. } action sweep(Self: character) { takes 1s. }\n"   \
    "action dust(Self: character) { takes 1s. } action hum(Self: character) { takes 1s. }\n"       \
    "action blink(Self: character). action polish(Self: character, Thing: item) { takes 1s. }\n"   \
    "action lift(Self: character) { needs busy. }\n"

static uint32_t times_done(const lz_rehearsed *run, const char *call)
{
    lz_text part = {0};
    lz_text_printf(&part, "  %s.\n", call);
    uint32_t times = lz_occurrences(run->narration, lz_text_string(&part));
    LZ_FREE(&part);
    return times;
}

static void test_lottery_follows_the_bids(void **state)
{
    (void)state;
    lz_rehearsed run =
        lz_rehearse(SHOP "character ann {\n"
                         "  routine often { bid 2. bid 1 when not busy. goal blink. }\n"
                         "  routine seldom { goal blink. }\n"
                         "  routine unwilling { bid 5 when busy. goal blink. }\n"
                         "  routine averse { bid 1. bid 0 - 3. goal blink. } }\n"
                         "scenario s { wait 200s. }",
                    NULL);
    uint32_t often = lz_occurrences(run.narration, "takes up often, with a bid of 3 in 4.");
    uint32_t seldom = lz_occurrences(run.narration, "takes up seldom, with a bid of 1 in 4.");
    assert_int_equal(often + seldom, lz_occurrences(run.narration, "takes up"));
    assert_in_range(often + seldom, 990, 1010);
    assert_in_range(often, 700, 800); // More than three standard deviations each way.
}

static char *draws_of_ann(const char *story)
{
    lz_rehearsed run = lz_rehearse(story, NULL);
    lz_text draws = {0};
    for (const char *at = strstr(run.narration, "Ann takes up "); at != NULL;
         at = strstr(at + 1, "Ann takes up ")) {
        lz_text_add_bytes(&draws, at + strlen("Ann takes up "), 1);
    }
    char *copy = lz_copy_string(lz_text_string(&draws));
    LZ_FREE(&draws);
    return copy;
}

static void test_another_character_does_not_disturb_the_draws(void **state)
{
    (void)state;
#define IDLERS SHOP "role idler { routine hum. routine dust. } scenario s { wait 40s. }\n"
    char *alone = draws_of_ann(IDLERS "character ann: idler.");
    char *among =
        draws_of_ann(IDLERS "character bob: idler. character ann: idler. crowd 70 idler.");
#undef IDLERS
    assert_non_null(strstr(alone, "hd"));
    assert_string_equal(alone, among);
    free(alone);
    free(among);
}

static void test_goals_keep_their_constraints_and_vary_otherwise(void **state)
{
    (void)state;
    lz_rehearsed run =
        lz_rehearse(SHOP "character ann { routine open { goal unlock. goal sweep after unlock.\n"
                         "  goal dust after unlock. goal blink when busy. then hum. } }\n"
                         "scenario s { wait 60s. expect never blink(ann). }",
                    NULL);
    lz_text order = {0};
    for (const char *at = strstr(run.narration, "s  "); at != NULL; at = strstr(at + 1, "s  ")) {
        lz_text_add_bytes(&order, at + 3, 1); // 'A' is for "Ann takes up".
    }
    uint32_t sweeps_first = lz_occurrences(lz_text_string(&order), "Ausdh");
    uint32_t dusts_first = lz_occurrences(lz_text_string(&order), "Audsh");
    assert_true(sweeps_first > 0 && dusts_first > 0);
    assert_int_equal(sweeps_first + dusts_first, times_done(&run, "hum(ann)"));
    LZ_FREE(&order);
}

static void test_variables_are_drawn_among_the_matches(void **state)
{
    (void)state;
    lz_rehearsed run =
        lz_rehearse(SHOP "character ann { routine shine { while item(A). goal polish(A). } }\n"
                         "character bob { routine gleam { goal polish(B) when item(B). } }\n"
                         "scenario s { wait 30s. }",
                    NULL);
    assert_true(times_done(&run, "polish(ann, broom)") * times_done(&run, "polish(ann, jug)") > 0);
    assert_true(times_done(&run, "polish(bob, broom)") * times_done(&run, "polish(bob, jug)") > 0);
}

static void test_routine_stops_with_its_condition_and_bids_again_with_it(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        SHOP
        "character ann { routine sweep { while not busy. } }\n"
        "scenario s { wait 500ms. makes busy. expect within 1s sweep(ann) cancelled. wait 5s.\n"
        "  makes not busy. expect within 1s ann chooses sweep. }",
        NULL);
    lz_assert_contains(run.narration, "Ann drops sweep.");
    assert_int_equal(times_done(&run, "sweep(ann)"), 1);
}

static void test_routine_rests_after_success_and_after_failure(void **state)
{
    (void)state;
    lz_rehearse(
        SHOP "character ann { routine hum { rests 10s. } } character bob { routine lift. }\n"
             "scenario s { wait 24s. expect 3 times hum(ann). expect 5 times lift(bob) failed. }",
        NULL);
}

static void test_played_character_has_routines_only_on_autoplay(void **state)
{
    (void)state;
    lz_rehearse(SHOP
                "character ann { played. routine hum. }\n"
                "scenario s { wait 5s. autoplay ann. expect within 1s hum(ann). autoplay ann off.\n"
                "  wait 5s. expect once hum(ann). expect once hum(ann) cancelled. }",
                NULL);
}

static void test_actions_behaviours_and_routines_are_remembered(void **state)
{
    (void)state;
    lz_rehearse(
        SHOP
        "character ann {\n"
        "  routine open { bid 1 when not did(Self, open). goal unlock. then tidy(jug). }\n"
        "  routine shine { bid 1 when did(Self, open), item(I), not did(Self, polish(I)).\n"
        "    goal polish(I) when item(I), not did(Self, polish(I)). }\n"
        "  reflex hum when did(Self, tidy(jug)). }\n"
        "scenario s { wait 20s. expect once unlock(ann). expect once hum(ann).\n"
        "  expect once polish(ann, jug). expect once polish(ann, broom). expect once dust(ann). }",
        "sequential behavior tidy(item it) { precondition { !did_polish(Self, it) } act dust(); }");
}

static void test_deeds_of_others_are_remembered_only_by_witnesses(void **state)
{
    (void)state;
    lz_rehearsed run =
        lz_rehearse(SHOP "role critic { reflex hum when did(Who, polish(_)), Who != Self. }\n"
                         "character near: critic { at shop. } character far: critic { at yard. }\n"
                         "character bob { played. at shop. }\n"
                         "scenario s { do polish(bob, jug). wait 2s. expect once hum(near). expect "
                         "never hum(far). }",
                    NULL);
    lz_assert_contains(run.narration, "did(bob, polish(_))");
}

static void test_deed_lapses_from_when_it_was_last_done(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        SHOP "deeds last 10s.\n"
             "character ann { routine sweep { bid 1 when not did(Self, sweep). } reflex sweep when "
             "alarm. }\n"
             "scenario s { wait 5s. makes alarm. wait 15s. expect 3 times sweep(ann). }",
        NULL);
    lz_assert_contains(run.narration, "16.1s  Ann takes up sweep");
}

static void test_only_the_latest_deeds_are_kept(void **state)
{
    (void)state;
    lz_rehearse(
        "secret steps(character): number.\n"
        "action step(Self: character, N: number) { makes steps(Self) += 1. }\n"
        "action notice(Self: character, N: number).\n"
        "character ann { routine walk { goal step(N) when N = steps(Self), N < 33. }\n"
        "  reflex notice(N) when steps(Self) > 1, not did(Self, step(0)), N = steps(Self). }\n"
        "scenario s { wait 10s. expect once notice(ann, _). expect once notice(ann, 33). }",
        NULL);
}

static void test_clock_moves_the_bids_and_wraps_at_midnight(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        SHOP
        "clock advances 0.5 every 2s. initially time = 22.\n"
        "character ann { routine hum { bid 1 when time < 1. rests 1h. } }\n"
        "scenario s { expect within 9s time = 0. makes time = 12. expect within 3s time = 12.5.\n"
        "  expect once hum(ann). }",
        NULL);
    lz_assert_contains(run.narration, "8.0s  Ann takes up hum");
}

static uint32_t decisions_at(const lz_rehearsed *run, uint32_t tick)
{
    lz_text part = {0};
    lz_text_printf(&part, "{tick:%u,kind:decision", tick);
    uint32_t count = lz_occurrences(run->trace, lz_text_string(&part));
    LZ_FREE(&part);
    return count;
}

static void test_dawn_wakes_a_crowd_under_a_quota_and_the_cast_at_once(void **state)
{
    (void)state;
    lz_rehearsed run =
        lz_rehearse("clock advances 1 every 1s. action work(Self: character) { takes 1h. }\n"
                    "role sleeper { routine work { bid 1 when time >= 1. } }\n"
                    "character ann: sleeper. crowd 2560 sleeper. scenario s { wait 1500ms. }",
                    NULL);
    lz_assert_contains(run.trace, "{tick:10,kind:decision,actor:ann,");
    assert_int_equal(decisions_at(&run, 10), 1 + 2048);
    assert_int_equal(decisions_at(&run, 11), 2560 - 2048);
}

static void test_large_crowd_starts_its_day_over_several_ticks(void **state)
{
    (void)state;
    lz_rehearsed run =
        lz_rehearse("action work(Self: character) { takes 1h. }\n"
                    "role hand { routine work. } crowd 2100 hand. scenario s { wait 300ms. }",
                    NULL);
    assert_int_equal(decisions_at(&run, 0), 2048);
    assert_int_equal(decisions_at(&run, 1), 2100 - 2048);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_lottery_follows_the_bids),
        cmocka_unit_test(test_another_character_does_not_disturb_the_draws),
        cmocka_unit_test(test_goals_keep_their_constraints_and_vary_otherwise),
        cmocka_unit_test(test_variables_are_drawn_among_the_matches),
        cmocka_unit_test(test_routine_stops_with_its_condition_and_bids_again_with_it),
        cmocka_unit_test(test_routine_rests_after_success_and_after_failure),
        cmocka_unit_test(test_played_character_has_routines_only_on_autoplay),
        cmocka_unit_test(test_actions_behaviours_and_routines_are_remembered),
        cmocka_unit_test(test_deeds_of_others_are_remembered_only_by_witnesses),
        cmocka_unit_test(test_deed_lapses_from_when_it_was_last_done),
        cmocka_unit_test(test_only_the_latest_deeds_are_kept),
        cmocka_unit_test(test_clock_moves_the_bids_and_wraps_at_midnight),
        cmocka_unit_test(test_dawn_wakes_a_crowd_under_a_quota_and_the_cast_at_once),
        cmocka_unit_test(test_large_crowd_starts_its_day_over_several_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
