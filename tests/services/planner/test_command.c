// `lazzi plan`, as a user runs it.
#include "support/support.h"

#include <glob.h>
#include <string.h>

static const char lamp[] = "(define (domain lamp) (:requirements :adl)"
                           "(:predicates (fuel) (lit) (warm) (rich))"
                           "(:action light :precondition (fuel) :effect (and (lit) (not (fuel))))"
                           "(:action heat :precondition (lit) :effect (warm)))";

static lz_outcome plan_for(const char *goal, const char *flag, const char *value)
{
    lz_text problem = {0};
    lz_text_printf(&problem, "(define (problem p) (:domain lamp) (:init (fuel)) (:goal %s))", goal);
    const char *path = lz_test_file("problem.pddl", lz_text_string(&problem));
    LZ_FREE(&problem);
    return lz_test_lazzi("plan", lz_test_file("domain.pddl", lamp), path, flag, value, NULL);
}

static void assert_outcome(lz_outcome outcome, int status, const char *out)
{
    assert_string_equal(outcome.out, out);
    assert_int_equal(outcome.status, status);
    lz_outcome_free(&outcome);
}

static void test_plan_tells_the_four_results_apart(void **state)
{
    (void)state;
    assert_outcome(plan_for("(warm)", NULL, NULL), 0, "(light)\n(heat)\n; 2 steps, cost 2\n");
    assert_outcome(plan_for("(fuel)", NULL, NULL), 0,
                   "; the goal holds already\n; 0 steps, cost 0, the cheapest\n");
    assert_outcome(plan_for("(rich)", NULL, NULL), 1,
                   "; no plan: nothing can achieve the goal (rich)\n");
    assert_outcome(plan_for("(warm)", "--budget", "5"), 3,
                   "; the budget ran out before a plan was found or ruled out; raise --budget\n");
}

static void test_plan_prints_links_as_comments(void **state)
{
    (void)state;
    assert_outcome(plan_for("(warm)", "--links", NULL), 0,
                   "(light)\n(heat)\n; link start 1 (fuel)\n; link 1 2 (lit)\n"
                   "; link 2 goal (warm)\n; order 1 2\n; 2 steps, cost 2\n");
}

static void test_plan_reports_bad_input_on_standard_error(void **state)
{
    (void)state;
    lz_outcome outcome = plan_for("(wram)", NULL, NULL);
    lz_assert_contains(outcome.err, "problem.pddl:1:59: error: unknown predicate 'wram'");
    assert_outcome(outcome, 2, "");
    outcome = lz_test_lazzi("plan", "missing.pddl", "missing.pddl", NULL);
    lz_assert_contains(outcome.err, "missing.pddl");
    assert_outcome(outcome, 2, "");
}

static const char *beside(lz_text *path, const char *file, const char *name)
{
    path->count = 0;
    lz_text_printf(path, "%.*s/%s", (int)(strrchr(file, '/') - file), file, name);
    return lz_text_string(path);
}

static uint32_t count_lines(const char *text)
{
    uint32_t count = 0;
    for (; *text != '\0'; text++) {
        count += *text == '\n';
    }
    return count;
}

static void check_everyday_case(const char *problem)
{
    lz_text path = {0};
    lz_diags diags = {0};
    lz_source *expected =
        lz_source_read(beside(&path, problem, "expected.txt"), (lz_span){0}, &diags);
    lz_text steps = {0};
    for (const char *at = expected->text; (at = strstr(at, "plan: (")) != NULL;) {
        at += strlen("plan: ");
        lz_text_add_bytes(&steps, at, strcspn(at, "\n") + 1);
    }
    lz_outcome outcome =
        lz_test_lazzi("plan", beside(&path, problem, "domain.pddl"), problem, "--optimal", NULL);
    *strchr(outcome.out, ';') = '\0';
    // A case may have several shortest plans, but all of them use the same actions.
    assert_int_equal(count_lines(outcome.out), count_lines(lz_text_string(&steps)));
    char *rest = NULL;
    for (char *line = strtok_r(outcome.out, "\n", &rest); line != NULL;
         line = strtok_r(NULL, "\n", &rest)) {
        line[strcspn(line, " ")] = '\0';
        lz_assert_contains(lz_text_string(&steps), line);
    }
    assert_string_equal(outcome.err, "");
    assert_int_equal(outcome.status, 0);
    lz_outcome_free(&outcome);
    lz_source_destroy(&expected);
    LZ_FREE(&steps);
    LZ_FREE(&path);
}

static void test_plan_solves_the_everyday_cases(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(
        glob(LZ_PROJECT_DIR "/tests/services/planner/everyday/*/problem.pddl", 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 12);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        check_everyday_case(found.gl_pathv[i]);
    }
    globfree(&found);
}

static void test_plan_solves_the_competition_problems(void **state)
{
    (void)state;
    lz_text path = {0};
    lz_text_printf(&path, "%s/*/*.pddl", lz_test_case("pddl/ipc"));
    glob_t found;
    assert_int_equal(glob(lz_text_string(&path), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *problem = found.gl_pathv[i];
        const char *domain = beside(&path, problem, "domain.pddl");
        if (strcmp(problem, domain) != 0) {
            lz_outcome outcome =
                lz_test_lazzi("plan", domain, problem, "--budget", "50000000", NULL);
            assert_int_equal(outcome.status, 0);
            assert_int_equal(outcome.out[0], '(');
            lz_outcome_free(&outcome);
        }
    }
    globfree(&found);
    LZ_FREE(&path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_plan_tells_the_four_results_apart),
        cmocka_unit_test(test_plan_prints_links_as_comments),
        cmocka_unit_test(test_plan_reports_bad_input_on_standard_error),
        cmocka_unit_test(test_plan_solves_the_everyday_cases),
        cmocka_unit_test(test_plan_solves_the_competition_problems),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
