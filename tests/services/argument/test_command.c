#include "support/support.h"

#include <jansson.h>
#include <string.h>

static const char GUARD[] = "on_duty.\nhurt.\nbrave.\n"
                            "stay -< on_duty.\n"
                            "[wound] ~stay -< on_duty, hurt.\n"
                            "stay -< brave.\n"
                            "flee -< hurt. flee -< on_duty. ~flee -< brave.\n";

static void assert_outcome(lz_outcome outcome, int status, const char *out, const char *err)
{
    assert_int_equal(outcome.status, status);
    assert_string_equal(outcome.out, out);
    lz_assert_contains(outcome.err, err);
    lz_outcome_free(&outcome);
}

static void test_argue_prints_a_line_for_each_query(void **state)
{
    (void)state;
    const char *path = lz_test_file("guard.delp", GUARD);
    assert_outcome(lz_test_lazzi("argue", path, "hurt", "~hurt", "stay", "flee", "sing", "--repeat",
                                 "3", NULL),
                   0, "YES\nNO\nYES\nUNDECIDED\nUNKNOWN\n", "");
}

static void test_argue_explains_why_each_attacker_won_or_lost(void **state)
{
    (void)state;
    lz_outcome outcome = lz_test_lazzi("argue", lz_test_file("guard.delp", GUARD), "~stay", "flee",
                                       "--explain", NULL);
    lz_assert_contains(outcome.out,
                       "NO\n  ~stay: stay because brave, despite ~stay because on_duty "
                       "and hurt\n    ~stay [defeated]\n");
    lz_assert_contains(outcome.out, "UNDECIDED\n  flee: flee because hurt, "
                                    "but it is blocked by ~flee because brave\n");
    lz_assert_contains(outcome.out, "| [wound] ~stay -< on_duty, hurt.  ");
    lz_assert_contains(outcome.out, "guard.delp:5\n");
    lz_assert_contains(outcome.out, "stay [ignored, too weak] attacks ~stay: less specific\n");
    lz_assert_contains(outcome.out, "stay [undefeated] blocking defeater of ~stay: neither is");
    lz_assert_contains(outcome.out, "proper defeater of stay: more specific\n");
    lz_assert_contains(outcome.out, "[ignored, repeats an earlier argument]\n");
    lz_assert_contains(outcome.out, "[ignored, a tie cannot answer a tie]");
    lz_outcome_free(&outcome);
}

static void test_argue_gives_the_tree_as_json(void **state)
{
    (void)state;
    const char *path = lz_test_file("json.delp", "p(\"<&\\\"\").\na -< not b.\nb -< p(X).\n");
    lz_outcome outcome = lz_test_lazzi("argue", path, "a", "--json", NULL);
    json_t *root = json_loads(outcome.out, 0, NULL);
    const char *found[5];
    int line = 0;
    assert_int_equal(json_unpack(root, "[{ss s[{ss s[{ss ss s[{ss si}]}]}]}]", "answer", &found[0],
                                 "arguments", "status", &found[1], "attackers", "point", &found[2],
                                 "defeat", &found[3], "clauses", "text", &found[4], "line", &line),
                     0);
    assert_string_equal(found[0], "UNDECIDED");
    assert_string_equal(found[1], "defeated");
    assert_string_equal(found[2], "not b");
    assert_string_equal(found[3], "proper");
    assert_string_equal(found[4], "b -< p(\"<&\\\"\")");
    assert_int_equal(line, 3);
    json_decref(root);
    lz_outcome_free(&outcome);
}

static void test_argue_gives_the_tree_as_dot(void **state)
{
    (void)state;
    const char *path = lz_test_file("dot.delp", "p(\"&\\\\N\").\na -< true.\n~a -< p(X).\n");
    lz_outcome outcome = lz_test_lazzi("argue", path, "a", "--dot", NULL);
    lz_assert_contains(outcome.out, "label=\"a: NO\";");
    lz_assert_contains(outcome.out, "\\l~a -< p(\\\"&amp;\\\\\\\\N\\\").");
    lz_assert_contains(outcome.out, "n2 -> n1 [style=solid, label=\"proper defeater of a: more");
    lz_outcome_free(&outcome);
}

static void test_argue_names_the_clauses_that_clash(void **state)
{
    (void)state;
    const char *path =
        lz_test_file("clash.delp", "penguin(pip).\nflies(pip).\nidle.\n~flies(X) <- penguin(X).\n");
    lz_outcome outcome = lz_test_lazzi("argue", path, "idle", NULL);
    lz_assert_contains(outcome.err, "clash.delp:2:1: error: the facts and strict rules derive both "
                                    "flies(pip) and ~flies(pip)");
    lz_assert_contains(outcome.err, "\n    ~flies(pip) <- penguin(pip)  (");
    lz_assert_contains(outcome.err, "clash.delp:4)\n    penguin(pip)  (");
    assert_null(strstr(outcome.err, "idle"));
    assert_outcome(outcome, 2, "", "clash.delp:1)");
}

static void test_argue_says_when_the_budget_ran_out(void **state)
{
    (void)state;
    const char *path = lz_test_file("guard.delp", GUARD);
    assert_outcome(lz_test_lazzi("argue", path, "stay", "hurt", "--budget", "200", NULL), 3,
                   "OVER_BUDGET\nYES\n", "'stay' ran past the budget of 200 steps");
}

static void test_argue_refuses_bad_usage(void **state)
{
    (void)state;
    const char *path = lz_test_file("guard.delp", GUARD);
    assert_outcome(lz_test_lazzi("argue", path, "hurt", "stay(", NULL), 2, "",
                   "query 2:1:6: error");
    assert_outcome(lz_test_lazzi("argue", path, "a, b", NULL), 2, "", "one literal");
    assert_outcome(lz_test_lazzi("argue", path, "a", "--json", "--dot", NULL), 2, "", "not both");
    assert_outcome(lz_test_lazzi("argue", "missing.delp", "a", NULL), 2, "", "missing.delp");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_argue_prints_a_line_for_each_query),
        cmocka_unit_test(test_argue_explains_why_each_attacker_won_or_lost),
        cmocka_unit_test(test_argue_gives_the_tree_as_json),
        cmocka_unit_test(test_argue_gives_the_tree_as_dot),
        cmocka_unit_test(test_argue_names_the_clauses_that_clash),
        cmocka_unit_test(test_argue_says_when_the_budget_ran_out),
        cmocka_unit_test(test_argue_refuses_bad_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
