#include "rehearse.h"

#define CAST                                                                                       \
    "hall, yard: place. chair: item. character ann { played. at hall. } character bob { played. "  \
    "at hall. }\n"

static void test_world_checks_needs_at_the_start_and_at_the_end(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        CAST "visible lit(place), read(character).\n"
             "action study(Self: character) { needs lit(hall). makes read(Self). takes 2s. }\n"
             "character cy { at yard. believes lit(hall). reflex study when at(ann, yard). }\n"
             "scenario s { do study(ann). makes lit(hall), at(ann, yard). wait study(cy). makes "
             "not lit(hall).\n"
             "  expect within 3s study(cy) failed. expect never read(_). }",
        NULL);
    lz_assert_contains(run.trace, "{tick:0,kind:action,actor:ann,id:1,name:study,args:[ann],status:"
                                  "failed,reason:it needs lit(hall)}");
    lz_assert_contains(run.trace, "kind:belief,actor:cy,fact:lit(hall),source:failure,holds:false");
    assert_int_equal(lz_occurrences(run.trace, "status:started"), 2);
    assert_int_equal(lz_occurrences(run.trace, "status:failed"), 2);
}

static void test_world_keeps_a_secret_need_from_the_one_who_failed(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        CAST
        "secret rich(character). visible height(character): number. initially height(bob) = 2.\n"
        "action rob(Self: character, V: character) { needs rich(V). }\n"
        "action loom(Self: character) { succeeds if height(Self) > height(bob). otherwise makes "
        "height(Self) -= 1. }\n"
        "character cy { at yard. believes rich(bob). reflex rob(bob) when true. reflex loom when "
        "true. }\n"
        "scenario s { expect within 1s height(cy) = -1. }",
        NULL);
    assert_int_equal(lz_occurrences(run.trace, "fact:rich(bob)"), 0);
    lz_assert_contains(run.trace, "actor:cy,fact:height(bob) = 2,source:failure");
}

static void test_world_gives_an_object_to_one_act_at_a_time(void **state)
{
    (void)state;
    lz_rehearsed run =
        lz_rehearse(CAST "visible taken(item).\n"
                         "action sit(Self: character, Seat: item) { needs not taken(Seat). makes "
                         "taken(Seat). takes 1s. uses Seat. }\n"
                         "role r { reflex sit(chair) when true. } crowd 3 r in yard.\n"
                         "scenario s { wait 3s. expect once sit(_, chair) succeeded. expect 2 "
                         "times sit(_, chair) failed. }",
                    NULL);
    lz_assert_contains(
        run.trace,
        "{tick:11,kind:action,actor:r_1,id:1,name:sit,args:[r_1,chair],status:succeeded}");
    lz_assert_contains(
        run.trace, "{tick:11,kind:action,actor:r_2,id:2,name:sit,args:[r_2,chair],status:started");
}

#define RIVALS                                                                                     \
    "action speech(Self: character) { takes 1s. major. } action duel(Self: character) { takes "    \
    "1s. major 5. }\n"                                                                             \
    "character a { reflex speech when true. } character b { reflex duel when true. }\n"

static void test_world_runs_major_acts_in_turn_by_rank(void **state)
{
    (void)state;
    lz_rehearse(RIVALS "scenario s { wait duel(b). wait duel(b) succeeded. wait speech(a). }",
                NULL);
}

static void test_world_lets_the_player_choose_the_next_major_act(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        RIVALS "turns by choice.\n"
               "scenario s { wait 2s. choose speech(a). wait speech(a) succeeded. wait duel(b). }",
        NULL);
    lz_assert_contains(run.trace, "{tick:1,kind:choice,actor:b,id:2,name:duel,args:[b]}");
    lz_assert_contains(run.trace,
                       "{tick:20,kind:action,actor:a,id:1,name:speech,args:[a],status:started}");
}

static void test_world_fires_a_general_rule_once_for_each_newly_true_binding(void **state)
{
    (void)state;
    lz_rehearse(CAST
                "public alarms: number, thefts: number, quiet: number. visible noise(place): "
                "number. secret has(character, place).\n"
                "whenever noise(P) > 1 makes alarms += 1.\n"
                "whenever has(C, _) makes thefts += 1.\n"
                "whenever place(P), not at(_, P) makes quiet += 1.\n"
                "scenario s { expect within 0.1s quiet = 1.\n"
                "  makes noise(hall) = 2. makes noise(hall) = 3. expect within 0s alarms = 1.\n"
                "  makes noise(hall) = 0. makes noise(hall) = 2, noise(yard) = 2. expect within 0s "
                "alarms = 3.\n"
                "  makes has(ann, hall). makes has(ann, yard). expect within 0s thefts = 1.\n"
                "  makes at(ann, yard). expect within 0s quiet = 1. makes at(bob, yard). expect "
                "within 0s quiet = 2. }",
                NULL);
}

static void test_world_stops_general_rules_that_never_settle(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        "public on. whenever on makes not on. whenever not on makes on. scenario s { wait 1s. }",
        NULL);
    assert_int_equal(lz_occurrences(run.trace, "test.play:1: general rules were still firing"), 1);
}

static void test_world_reads_amounts_before_any_effect_applies(void **state)
{
    (void)state;
    lz_rehearse("public x: number, y: number. initially x = 1, y = 2.5.\n"
                "action swap { makes x = y, y = x. } action grow { makes x += 1, x += y * 2. }\n"
                "scenario s { do swap. expect within 0s x = 2.5, y = 1. do grow. expect within 0s "
                "x = 5.5. }",
                NULL);
}

static void test_scenario_fails_on_what_it_never_expects(void **state)
{
    (void)state;
    lz_rehearsed run =
        lz_try_rehearsal("action a. scenario s { do a. wait 9s. expect never a. }", NULL);
    assert_false(run.passed);
    lz_assert_contains(run.trace, "{tick:0,kind:scenario,name:s,status:failed,reason:test.play:1: "
                                  "expect never a: it happened 1 time}");
    assert_false(
        lz_try_rehearsal("action a. action b. scenario s { do a. do b. expect within 1s a. }", NULL)
            .passed);
    assert_false(lz_try_rehearsal("action a. scenario s { do a. expect 2 times a. }", NULL).passed);
}

static void test_scenario_lets_the_story_react_before_it_counts(void **state)
{
    (void)state;
    assert_false(
        lz_try_rehearsal("public bang. action duck(Self: character). character ann { reflex duck "
                         "when bang. } scenario s { makes bang. expect never duck(ann). }",
                         NULL)
            .passed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_world_checks_needs_at_the_start_and_at_the_end),
        cmocka_unit_test(test_world_keeps_a_secret_need_from_the_one_who_failed),
        cmocka_unit_test(test_world_gives_an_object_to_one_act_at_a_time),
        cmocka_unit_test(test_world_runs_major_acts_in_turn_by_rank),
        cmocka_unit_test(test_world_lets_the_player_choose_the_next_major_act),
        cmocka_unit_test(test_world_fires_a_general_rule_once_for_each_newly_true_binding),
        cmocka_unit_test(test_world_stops_general_rules_that_never_settle),
        cmocka_unit_test(test_world_reads_amounts_before_any_effect_applies),
        cmocka_unit_test(test_scenario_fails_on_what_it_never_expects),
        cmocka_unit_test(test_scenario_lets_the_story_react_before_it_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
