#include "rehearse.h"

// The watcher stands at W and faces east. `a` is ahead, `b` off to one side, `c` behind, `d` beyond
// the door `g`, and `e` far away.
static const char court[] = "height 5\nwidth 30\nmap\n"
                            "H........@...................Y\n"
                            ".c.W.a...g.d................e.\n"
                            ".........@....................\n"
                            ".....b...@....................\n"
                            ".........@....................\n";

#define COURT                                                                                      \
    "map \"test.map\" { H hall. Y yard. g gate. W ann. a al. b bo. c cy. d di. e ed. }\n"          \
    "al, bo, cy, di: character. character ed { played. speed 10. }\n"                              \
    "visible armed(character), rank(character): number. secret sneaking(character).\n"             \
    "public foggy. belief threat(character). initially ~open(gate).\n"                             \
    "action visit(Self: character, It: thing) { walks to It. }\n"                                  \
    "action shout(Self: character, At: thing).\n"

#define WATCHER(clauses) COURT "character ann { faces east. " clauses " }\n"

static void test_senses_sight_has_a_range_a_cone_and_a_line(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        court,
        WATCHER("sense sight { range 8. cone 90. }") "scenario s { wait 1s. makes open(gate). wait "
                                                     "1s. makes ~open(gate). wait 1s. }",
        NULL);
    lz_assert_contains(
        run.trace,
        "{tick:0,kind:percept,actor:ann,sense:sight,subject:al,event:entered,strength:0.96");
    lz_assert_contains(run.trace, "subject:bo,event:entered,strength:0.46");
    lz_assert_contains(run.trace, "subject:di,event:entered,strength:0.5}");
    lz_assert_contains(run.trace, "subject:di,event:left");
    assert_int_equal(lz_occurrences(run.trace, "subject:gate,event:changed"), 2);
    assert_int_equal(lz_occurrences(run.trace, "subject:di"), 2);
    assert_int_equal(lz_occurrences(run.trace, "subject:cy"), 0);
    assert_int_equal(lz_occurrences(run.trace, "subject:ed"), 0);
}

static void test_senses_hearing_passes_walls_and_conveys_only_where(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        court,
        WATCHER("sense hearing { range 8. notices character. } sense sight { cone 90. }\n"
                "reflex shout(X) when armed(X). reflex shout(yard) when at(di, yard), hearing(di) "
                "> 0.") "scenario s { makes armed(al), armed(cy), armed(di). wait 1s.\n"
                        "  expect once shout(ann, al). expect once shout(ann, yard). expect 2 "
                        "times shout(ann, _). }",
        NULL);
    lz_assert_contains(run.trace, "sense:hearing,subject:cy,event:entered");
    assert_int_equal(lz_occurrences(run.trace, "sense:hearing,subject:gate"), 0);
}

static void test_senses_rules_hide_a_subject(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(court,
                                      WATCHER("sense sight { cone 20. notices character. hides "
                                              "Subject when sneaking(Subject).\n"
                                              "hides Subject when foggy. } reflex shout(X) when "
                                              "armed(X).") "scenario s { makes sneaking(al), "
                                                           "armed(al). wait 1s. makes foggy, not "
                                                           "sneaking(al). wait 1s.\n"
                                                           "  makes not foggy. expect within 1s "
                                                           "shout(ann, al). expect once shout(ann, "
                                                           "al). }",
                                      NULL);
    assert_int_equal(lz_occurrences(run.trace, "subject:al,event:entered"), 1);
    lz_assert_contains(run.trace, "{tick:22,kind:percept,actor:ann,sense:sight,subject:al");
}

static void test_senses_rules_alter_a_percept(void **state)
{
    (void)state;
    lz_rehearse_on(
        court,
        WATCHER(
            "sense sight { shows not armed(Subject), rank(Subject) += 5 when sneaking(Subject). }\n"
            "reflex shout(X) when armed(X). reflex shout(hall) when rank(al) = 7.") "initially "
                                                                                    "sneaking(al), "
                                                                                    "armed(al), "
                                                                                    "rank(al) = "
                                                                                    "2.\n"
                                                                                    "scenario s { "
                                                                                    "expect within "
                                                                                    "1s shout(ann, "
                                                                                    "hall). wait "
                                                                                    "1s. makes not "
                                                                                    "sneaking(al)."
                                                                                    "\n"
                                                                                    "  expect "
                                                                                    "within 1s "
                                                                                    "shout(ann, "
                                                                                    "al). expect "
                                                                                    "once "
                                                                                    "shout(ann, "
                                                                                    "al). }",
        NULL);
}

static void test_senses_raise_an_alert_each_time_its_condition_is_met(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        court,
        WATCHER("sense sight { cone 90. alerts threat(Subject) when armed(Subject), rank(Subject) "
                "< 1. }\n"
                "reflex shout(X) when threat(X).") "scenario s { makes armed(al), armed(cy). wait "
                                                   "1s. makes rank(al) = 1. wait 1s.\n"
                                                   "  makes rank(al) = 0. wait 1s. expect 2 times "
                                                   "shout(ann, al). expect never shout(ann, cy). }",
        NULL);
    assert_int_equal(lz_occurrences(run.trace, "event:met"), 2);
    lz_assert_contains(run.trace, "fact:threat(al)");
}

static void test_senses_follow_a_walker_and_tell_how_near_it_is(void **state)
{
    (void)state;
    lz_rehearsed run =
        lz_rehearse_on(court,
                       WATCHER("sense near { range 4. through walls. } reflex shout(ed) when "
                               "near(ed) > 0.") "scenario s { makes open(gate). do visit(ed, "
                                                "hall). expect once shout(ann, ed).\n"
                                                "  do visit(ed, yard). }",
                       NULL);
    lz_assert_contains(run.trace, "subject:ed,event:entered");
    lz_assert_contains(run.trace, "subject:ed,event:left");
}

static void test_senses_correct_a_belief_about_a_change_that_was_undone_between_looks(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        court,
        WATCHER("played. sense sight { every 2s. }") "action push(Self: character) { makes "
                                                     "open(gate). }\n"
                                                     "scenario s { wait 2s. do push(ann). makes "
                                                     "~open(gate). wait 3s. }",
        NULL);
    lz_assert_contains(run.trace, "actor:ann,fact:~open(gate),source:seen");
    assert_int_equal(lz_occurrences(run.trace, "event:changed"), 0);
}

static void test_senses_decide_who_witnesses_an_act(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        court,
        WATCHER("sense sight { cone 90. }") "action stab(Who: character).\n"
                                            "on stab(X) { witnesses learn threat(X). }\n"
                                            "scenario s { makes open(gate). do stab(al). do "
                                            "stab(cy). do stab(di). }",
        NULL);
    lz_assert_contains(run.trace, "actor:ann,fact:threat(al)");
    lz_assert_contains(run.trace, "actor:ann,fact:threat(di)");
    lz_assert_contains(run.trace, "actor:ed,fact:threat(di)");
    assert_int_equal(lz_occurrences(run.trace, "threat(cy)"), 0);
}

static void test_senses_bound_a_crowd_and_never_let_it_hide_the_named(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        court,
        WATCHER(
            "sense sight { tracks 3. }") "role extra { sense sight { range 1. notices extra. } }\n"
                                         "crowd 900 extra in hall. scenario s { wait 10s. }",
        NULL);
    assert_int_equal(lz_occurrences(run.trace, "subject:extra_"), 3);
    assert_int_equal(lz_occurrences(run.trace, "kind:percept"), 7);
    lz_assert_contains(run.trace, "subject:bo");
    assert_int_equal(run.letters[LZ_MAIL_PERCEPT], 900 * 8 + 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_senses_sight_has_a_range_a_cone_and_a_line),
        cmocka_unit_test(test_senses_hearing_passes_walls_and_conveys_only_where),
        cmocka_unit_test(test_senses_rules_hide_a_subject),
        cmocka_unit_test(test_senses_rules_alter_a_percept),
        cmocka_unit_test(test_senses_raise_an_alert_each_time_its_condition_is_met),
        cmocka_unit_test(test_senses_follow_a_walker_and_tell_how_near_it_is),
        cmocka_unit_test(test_senses_correct_a_belief_about_a_change_that_was_undone_between_looks),
        cmocka_unit_test(test_senses_decide_who_witnesses_an_act),
        cmocka_unit_test(test_senses_bound_a_crowd_and_never_let_it_hide_the_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
