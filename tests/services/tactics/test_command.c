#include "theatre.h"

static const char greeter[] = "behaving_entity Zoë {\n"
                              "  register act say(String, int, double, boolean) with Say;\n"
                              "  register act bow() with Bow;\n"
                              "  sequential behavior greet() { act say(\"héllo\", 1, 2, true);\n"
                              "    act bow(); act bow(); }\n"
                              "  initial_tree { subgoal greet(); }\n"
                              "}";

static void require(lz_outcome outcome, int status, const char *out, const char *part_of_err)
{
    assert_string_equal(outcome.out, out);
    if (part_of_err == NULL) {
        assert_string_equal(outcome.err, "");
    } else {
        lz_assert_contains(outcome.err, part_of_err);
    }
    assert_int_equal(outcome.status, status);
    lz_outcome_free(&outcome);
}

static void test_command_prints_acts_and_obeys_its_flags(void **state)
{
    (void)state;
    const char *path = lz_test_file("greeter.abl", greeter);
    require(lz_test_lazzi("abl", path, NULL), 0, "say héllo 1 2.0 true\nbow\nbow\n", NULL);
    require(lz_test_lazzi("abl", path, "--fail", "bow", "--fail", "sing", NULL), 0,
            "say héllo 1 2.0 true\nbow\n", "--fail names 'sing', which is not an act");
    require(lz_test_lazzi("abl", path, "--quiet", NULL), 0, "", NULL);
    require(lz_test_lazzi("abl", path, "--steps", "2", "--names", "--tree", NULL), 0,
            "Zoë: say héllo 1 2.0 true\n"
            "Zoë\n"
            "  subgoal greet(): running, priority 0 (greeter.abl:6)\n"
            "    sequential greet() (greeter.abl:4)\n"
            "      act bow(): ready, priority 0 (greeter.abl:5)\n",
            NULL);
}

static void test_command_runs_the_entities_of_several_files_together(void **state)
{
    (void)state;
    const char *ann = lz_test_file(
        "ann.abl", "\xEF\xBB\xBF"
                   "behaving_entity Ann {\r\n\tregister act say(String) with Say;\r\n"
                   "\tjoint sequential behavior f() { teammembers Ann Bob; act say(\"ann\"); }\r\n"
                   "\tinitial_tree { { joint subgoal f(); act say(\"done\"); } } } // end");
    const char *bob = lz_test_file(
        "bob.abl", "behaving_entity Bob { register act say(String) with Say;\n"
                   "joint sequential behavior f() { teammembers Ann Bob; act say(\"bob\"); }\n"
                   "initial_tree { } }\n");
    require(lz_test_lazzi("abl", ann, bob, NULL), 0, "say bob\nsay ann\nsay done\n", NULL);
    require(lz_test_lazzi("abl", ann, NULL), 2, "", "ann.abl:3:50: error: unknown name 'Bob'");
}

static void test_command_reports_errors_and_loops_with_their_lines(void **state)
{
    (void)state;
    const char *path = lz_test_file("loop.abl", "int n;\ninitial_tree {\n"
                                                "  with (persistent) mental_act { n = 1 / n; } }");
    lz_outcome outcome = lz_test_lazzi("abl", path, "--steps", "250000", NULL);
    lz_assert_contains(outcome.err, "loop.abl:3:3: warning: Agent has used all 100000 steps");
    require(outcome, 0, "", "loop.abl:3:40: error: division by zero");
    path = lz_test_file("poll.abl", "initial_tree { with (success_test {\n"
                                    "(System.currentTimeMillis() % 2 == 1) }) wait; }");
    require(lz_test_lazzi("abl", path, "--steps", "1000", NULL), 0, "", NULL);
}

static void test_command_joint_goals_and_named_memories_are_the_same_on_any_workers(void **state)
{
    (void)state;
    const char *story = TACTICS_TESTS "/square.play";
    lz_outcome alone =
        lz_test_lazzi("run", story, "--scenario", "dance", "--fast", "--embedded", NULL);
    assert_int_equal(alone.status, 0);
    lz_assert_contains(alone.out, "with hash");
    require(lz_test_lazzi("run", story, "--scenario", "dance", "--fast", "--workers", "3", NULL), 0,
            alone.out, "");
    lz_outcome_free(&alone);
}

static void test_command_refuses_bad_input(void **state)
{
    (void)state;
    const char *empty = lz_test_file("empty.abl", "");
    require(lz_test_lazzi("abl", empty, NULL), 0, "", "warning: there is nothing to run");
    require(lz_test_lazzi("abl", empty, "--steps", "many", NULL), 2, "", "--steps");
    require(lz_test_lazzi("abl", "no-such.abl", NULL), 2, "", "no-such.abl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_command_prints_acts_and_obeys_its_flags),
        cmocka_unit_test(test_command_runs_the_entities_of_several_files_together),
        cmocka_unit_test(test_command_reports_errors_and_loops_with_their_lines),
        cmocka_unit_test(test_command_joint_goals_and_named_memories_are_the_same_on_any_workers),
        cmocka_unit_test(test_command_refuses_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
