// The director's promises, on a small story: a guard is to light the beacon.
#include "rehearse.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

static const char beacon[] =
    "tower, yard: place.\n"
    "public lit, oiled, barred, flooded, signalled, burnt, rung, soaked.\n"
    "role hero { played. }\n"
    "role guard {}\n"
    "character player: hero { at yard. }\n"
    "character gus: guard { at tower. }\n"
    "action oil(Self: guard) { needs not flooded. makes oiled. takes 1s. uses hands. }\n"
    "action light(Self: guard) { needs oiled, not barred. makes lit. takes 2s. uses hands. }\n"
    "action unbar(Self: guard) { needs barred. makes not barred. takes 1s. uses hands. }\n"
    "action torch(Self: guard) { needs not soaked. makes lit, burnt. cost 9. takes 1s. }\n"
    "action ring { needs not signalled. makes rung. takes 1s. }\n"
    "action bar(Self: hero) { makes barred. }\n"
    "action flood(Self: hero) { makes flooded, not oiled. }\n"
    "action soak(Self: hero) { makes soaked. }\n"
    "action signal(Self: hero) { makes signalled. }\n"
    "action whistle(Self: hero).\n";

static const char full_plot[] =
    "plot alarm { steps oil(gus), light(gus). outcome lit. otherwise outcome rung. }\n";

static const char *story_with(const char *plot, const char *cues)
{
    static char text[4096];
    snprintf(text, sizeof text, "%s%s\nscenario test { %s }\n", beacon, plot, cues);
    return text;
}

static lz_rehearsed rehearse(const char *plot, const char *cues)
{
    return lz_rehearse(story_with(plot, cues), NULL);
}

static void test_director_ignores_what_threatens_no_link(void **state)
{
    (void)state;
    lz_rehearsed run =
        rehearse(full_plot, "do whistle(player). do soak(player). expect within 4s lit. wait 1s.");
    assert_int_equal(lz_occurrences(run.trace, "kind:threat"), 0);
    lz_assert_contains(run.trace, "kind:plot,name:alarm,status:succeeded,outcome:lit");
}

static void test_director_inserts_a_step_in_the_tick_of_the_threat(void **state)
{
    (void)state;
    lz_rehearsed run = rehearse(full_plot, "wait 1.5s. do bar(player). expect within 5s lit."
                                           "expect once oil(gus). expect once unbar(gus).");
    lz_assert_contains(run.trace, "{tick:15,kind:fact,fact:barred,holds:true}");
    lz_assert_contains(run.trace,
                       "{tick:15,kind:threat,cause:bar(player),link:light(gus) needs not barred}\n"
                       "{tick:15,kind:repair,tier:1,source:tree,steps:[unbar(gus),light(gus)],"
                       "outcome:lit}");
    lz_assert_contains(run.trace,
                       "{tick:15,kind:decision,actor:gus,decider:directive,chosen:[unbar]");
}

static void test_director_falls_through_the_tiers_to_a_dead_end(void **state)
{
    (void)state;
    lz_rehearsed run = rehearse(full_plot, "do flood(player). wait 0.3s. do soak(player)."
                                           "wait 0.3s. do signal(player). wait 3s."
                                           "expect once ring cancelled. expect never lit.");
    lz_assert_contains(run.trace, "tier:2,source:tree,steps:[torch(gus)],outcome:lit");
    lz_assert_contains(run.trace, "tier:3,source:tree,steps:[ring],outcome:rung");
    lz_assert_contains(run.trace, "status:failed,reason:no plan achieves rung");
}

static void test_director_goes_on_if_a_dead_end_opens_again(void **state)
{
    (void)state;
    rehearse("plot alarm { outcome rung. }", "do signal(player). wait 2s. makes not signalled."
                                             "expect within 2s rung.");
}

static void test_director_plans_a_plot_from_its_outcome(void **state)
{
    (void)state;
    lz_rehearsed run = rehearse("plot alarm { outcome lit, rung. }",
                                "expect within 1.5s rung, oiled. expect within 3s lit.");
    assert_int_equal(lz_occurrences(run.trace, "status:started"), 4); // The plot and three steps.
}

static void test_director_plans_with_quantities_places_and_rules(void **state)
{
    (void)state;
    lz_rehearsed run = rehearse(
        "public logs: number. public blazing. whenever logs >= 2 makes blazing.\n"
        "action walk(Self: character, To: place) { makes at(Self, To). takes 1s. }\n"
        "action stack(Self: guard) { needs at(Self, yard). makes logs += 1. takes 1s. }\n"
        "action steal(Self: hero) { needs logs > 0. makes logs -= 1. }\n"
        "plot alarm { outcome blazing, at(gus, tower). depth 2. }",
        "wait stack(gus) succeeded. do steal(player). expect within 5s blazing, at(gus, tower)."
        "expect 3 times stack(gus) succeeded.");
    lz_assert_contains(run.trace, "cause:steal(player),link:the outcome needs blazing");
    lz_assert_contains(run.trace, "tier:1,source:tree");
}

static void test_director_fills_a_gap_in_the_steps(void **state)
{
    (void)state;
    lz_rehearsed run = rehearse("plot alarm { steps light(gus). outcome lit. }", "wait lit.");
    lz_assert_contains(run.trace, "status:started,steps:[oil(gus),light(gus)]");
}

static void test_director_skips_a_step_that_holds_already(void **state)
{
    (void)state;
    rehearse(full_plot, "makes oiled. expect within 3s lit. expect never oil(gus).");
}

static void test_director_plans_live_for_another_characters_interference(void **state)
{
    (void)state;
    lz_rehearsed run =
        rehearse("role imp { reflex spill when oiled, not soaked. } character ivy: imp {}\n"
                 "action spill(Self: imp) { makes not oiled, soaked. }\n"
                 "plot alarm { steps oil(gus), light(gus). outcome lit. }",
                 "expect within 6s lit. expect 2 times oil(gus) succeeded.");
    lz_assert_contains(run.trace, "cause:spill(ivy),link:light(gus) needs oiled");
    lz_assert_contains(run.trace, "tier:1,source:live");
}

static void test_director_plans_live_beyond_its_depth(void **state)
{
    (void)state;
    lz_rehearsed run = rehearse("plot alarm { outcome lit. depth 0. }",
                                "wait 0.5s. do bar(player). expect within 6s lit.");
    lz_assert_contains(run.trace, "tier:1,source:live");
}

static void test_director_goes_round_a_directive_that_fails_or_hangs(void **state)
{
    (void)state;
    const char *plot = "plot alarm { steps oil(gus), light(gus). outcome lit. patience 5s. }";
    const char *behaviours[] = {"sequential behavior light() { fail_step; }",
                                "sequential behavior light() { wait; }",
                                "sequential behavior light() { }"};
    for (size_t i = 0; i < LZ_COUNT(behaviours); i++) {
        lz_rehearsed run =
            lz_rehearse(story_with(plot, "expect within 12s torch(gus) succeeded."), behaviours[i]);
        lz_assert_contains(run.trace, "kind:threat,link:light(gus) could not be performed");
        lz_assert_contains(run.trace, "tier:2,source:live,steps:[torch(gus)]");
    }
}

static void test_director_gives_up_on_a_character_that_does_nothing(void **state)
{
    (void)state;
    const char *plot = "plot alarm { outcome lit. otherwise outcome rung. patience 3s. }";
    lz_rehearsed run =
        lz_rehearse(story_with(plot, "expect within 10s rung."),
                    "sequential behavior oil() { wait; } sequential behavior torch() { wait; }");
    assert_int_equal(lz_occurrences(run.trace, "could not be performed"), 2);
}

static void test_director_waits_for_a_cue_but_not_for_ever(void **state)
{
    (void)state;
    const char *plot = "plot alarm { steps oil(gus) when signalled, not lit, light(gus). outcome "
                       "lit. patience 5s. }";
    lz_assert_contains(rehearse(plot, "wait 2s. do signal(player). wait lit.").trace,
                       "{tick:20,kind:decision,actor:gus,decider:directive,chosen:[oil]");
    lz_assert_contains(rehearse(plot, "wait lit.").trace,
                       "{tick:50,kind:decision,actor:gus,decider:directive,chosen:[oil]");
}

static void test_marked_action_fails_only_where_no_repair_exists(void **state)
{
    (void)state;
    const char *plot = "plot alarm { outcome lit. fail soak(_) \"the pail leaks\". }";
    rehearse(plot, "wait 0.2s. do soak(player). expect once soak(player) succeeded. wait lit.");
    lz_rehearsed run = rehearse(plot, "do flood(player). do soak(player). expect within 2s lit.");
    lz_assert_contains(run.trace, "name:soak,args:[player],status:failed,reason:the pail leaks");
}

static void test_repair_never_uses_a_step_that_is_prohibited(void **state)
{
    (void)state;
    rehearse("plot alarm { outcome lit. otherwise outcome rung. never burnt. }",
             "do flood(player). expect within 2s rung. expect never torch(gus).");
}

static const char shy_plot[] =
    "public seen. whenever lit, at(player, tower) makes seen.\n"
    "action send_off(Self: guard) { makes at(player, yard). takes 1s. }\n"
    "action climb(Self: hero) { makes at(Self, tower). }\n";

static lz_rehearsed rehearse_shy(const char *more, const char *cues, const char *abl)
{
    char plot[1024];
    snprintf(plot, sizeof plot, "%splot alarm { outcome lit. never seen. %s }", shy_plot, more);
    return lz_rehearse(story_with(plot, cues), abl);
}

static void test_character_waits_rather_than_break_a_never(void **state)
{
    (void)state;
    lz_rehearsed run = rehearse_shy("",
                                    "wait light(gus). do climb(player). wait 5s."
                                    "makes at(player, yard). expect within 3s lit."
                                    "expect once light(gus) cancelled. expect never seen.",
                                    NULL);
    lz_assert_contains(run.narration, "waits, as the plain way would break never seen");
}

static void test_character_takes_another_way_round_a_never(void **state)
{
    (void)state;
    rehearse_shy("instead of light(_) try light_alone.",
                 "do climb(player). expect within 3s send_off(gus). expect within 4s lit."
                 "expect never seen.",
                 "sequential behavior light_alone() { act send_off(); act light(); }");
}

static void test_world_stops_a_character_that_would_break_a_never(void **state)
{
    (void)state;
    lz_rehearsed run = rehearse_shy("instead of light(_) try rashly.",
                                    "do climb(player). expect within 4s light(gus) failed."
                                    "expect never seen.",
                                    "sequential behavior rashly() { act light(); }");
    lz_assert_contains(run.trace, "status:failed,reason:the plot says never seen");
}

static void assert_refused(const char *plot, const char *message)
{
    const char *path = lz_test_file("bad.play", story_with(plot, "wait 1s."));
    lz_outcome outcome = lz_test_lazzi("run", path, "--embedded", "--ticks", "1", NULL);
    lz_assert_contains(outcome.err, message);
    assert_int_equal(outcome.status, 2);
    assert_string_equal(outcome.out, "");
    lz_outcome_free(&outcome);
}

static void test_plot_that_cannot_be_achieved_is_refused(void **state)
{
    (void)state;
    assert_refused("plot p { outcome flooded. }",
                   "bad.play:17:6: error: the plot 'p' cannot be achieved: nothing can achieve the "
                   "goal flooded");
    assert_refused("plot p { steps unbar(gus). outcome lit. }", "unbar, which needs barred");
    assert_refused("plot p { steps torch(gus). outcome lit. never burnt. }",
                   "torch(gus) would break never burnt");
}

static void test_mistakes_in_a_plot_are_reported(void **state)
{
    (void)state;
    assert_refused("plot p { steps oil(gus). }", "a plot needs an 'outcome'");
    assert_refused("plot p { steps bar(player). outcome lit. }", "never plans a player's action");
    assert_refused("plot p { steps oil(G). outcome lit. }", "names and numbers, not variables");
    assert_refused("plot p { outcome lit. outcome rung. }", "write 'otherwise outcome'");
    assert_refused("plot p { outcome lit. fail ring \"no\". }", "'fail' is for the player's");
    assert_refused("plot p { outcome lit. instead of oil(_) try sing. }",
                   "nothing performs 'sing'");
    assert_refused("plot p { outcome lit. } plot q { outcome lit. }", "a story has one plot");
}

static void test_direct_lists_the_shortest_way_to_each_dead_end(void **state)
{
    (void)state;
    const char *path = lz_test_file("ends.play", story_with(full_plot, "wait 1s."));
    lz_outcome outcome = lz_test_lazzi("direct", path, "--json", NULL);
    json_t *report = json_loads(outcome.out, 0, NULL);
    json_t *routes = json_object_get(report, "dead_end_routes");
    assert_int_equal(json_integer_value(json_object_get(report, "dead_ends")),
                     json_array_size(routes));
    assert_true(json_array_size(routes) > 0);
    for (size_t i = 0; i < json_array_size(routes); i++) {
        json_t *actions = json_object_get(json_array_get(routes, i), "player_actions");
        assert_int_equal(json_array_size(actions), 3); // Flood, soak and signal.
    }
    lz_assert_contains(outcome.out, "{\"from\":0,\"to\":1,\"condition\":\"oiled\"}");
    json_decref(report);
    lz_outcome_free(&outcome);
    outcome = lz_test_lazzi("direct", path, "--dot", NULL);
    lz_assert_contains(outcome.out, "plan0 -> plan1 [label=\"bar(player)\\ntier 1\"];");
    lz_outcome_free(&outcome);
}

// Also checks that the file never changes the run.
static void assert_run_says(const char *story, const char *tree, const char *warning)
{
    lz_outcome plain = lz_test_lazzi("run", story, "--embedded", "--fast", "--ticks", "60",
                                     "--scenario", "test", NULL);
    lz_outcome kept = lz_test_lazzi("run", story, "--embedded", "--fast", "--ticks", "60",
                                    "--scenario", "test", "--plot-tree", tree, NULL);
    assert_int_equal(kept.status, 0);
    assert_string_equal(kept.out, plain.out);
    lz_assert_contains(kept.err, warning);
    assert_true(warning[0] != '\0' || kept.err[0] == '\0');
    lz_outcome_free(&plain);
    lz_outcome_free(&kept);
}

static void test_kept_tree_is_used_until_it_is_stale(void **state)
{
    (void)state;
    const char *cues = "wait 0.5s. do bar(player). wait lit.";
    const char *story = lz_test_file("kept.play", story_with(full_plot, cues));
    const char *tree = lz_test_file("saved", "{}");
    assert_run_says(story, tree, "is not a contingency tree");
    lz_outcome outcome = lz_test_lazzi("direct", story, "--out", tree, NULL);
    assert_int_equal(outcome.status, 0);
    lz_outcome_free(&outcome);
    assert_run_says(story, tree, "");

    json_t *file = json_load_file(tree, 0, NULL);
    json_object_set_new(file, "branches", json_string("AAAAAAAAAAAAAAAA"));
    json_dump_file(file, tree, 0);
    assert_run_says(story, tree, "is damaged");
    lz_test_file("kept.play", story_with("plot alarm { outcome lit. }", cues));
    assert_run_says(story, tree, "is stale, as the story has changed");
    json_object_set_new(file, "version", json_integer(0));
    json_dump_file(file, tree, 0);
    assert_run_says(story, tree, "a format that this release does not know");
    json_decref(file);

    outcome = lz_test_lazzi("direct", story, "--out", story, NULL);
    lz_assert_contains(outcome.err, "is part of the story");
    lz_outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_director_ignores_what_threatens_no_link),
        cmocka_unit_test(test_director_inserts_a_step_in_the_tick_of_the_threat),
        cmocka_unit_test(test_director_falls_through_the_tiers_to_a_dead_end),
        cmocka_unit_test(test_director_goes_on_if_a_dead_end_opens_again),
        cmocka_unit_test(test_director_plans_a_plot_from_its_outcome),
        cmocka_unit_test(test_director_plans_with_quantities_places_and_rules),
        cmocka_unit_test(test_director_fills_a_gap_in_the_steps),
        cmocka_unit_test(test_director_skips_a_step_that_holds_already),
        cmocka_unit_test(test_director_plans_live_for_another_characters_interference),
        cmocka_unit_test(test_director_plans_live_beyond_its_depth),
        cmocka_unit_test(test_director_goes_round_a_directive_that_fails_or_hangs),
        cmocka_unit_test(test_director_gives_up_on_a_character_that_does_nothing),
        cmocka_unit_test(test_director_waits_for_a_cue_but_not_for_ever),
        cmocka_unit_test(test_marked_action_fails_only_where_no_repair_exists),
        cmocka_unit_test(test_repair_never_uses_a_step_that_is_prohibited),
        cmocka_unit_test(test_character_waits_rather_than_break_a_never),
        cmocka_unit_test(test_character_takes_another_way_round_a_never),
        cmocka_unit_test(test_world_stops_a_character_that_would_break_a_never),
        cmocka_unit_test(test_plot_that_cannot_be_achieved_is_refused),
        cmocka_unit_test(test_mistakes_in_a_plot_are_reported),
        cmocka_unit_test(test_direct_lists_the_shortest_way_to_each_dead_end),
        cmocka_unit_test(test_kept_tree_is_used_until_it_is_stale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
