#include "loaded.h"

#include <stdio.h>
#include <string.h>

// Checks each line of a folder's expected.tsv: a file, a query and its answer.
static void check_cases(const char *folder, uint32_t expected_count)
{
    lz_text path = {0};
    lz_text_printf(&path, "%s/expected.tsv", folder);
    FILE *table = fopen(lz_text_string(&path), "r");
    assert_non_null(table);
    char file[100];
    char query[100];
    char answer[100];
    uint32_t count = 0;
    for (; fscanf(table, "%99s %99s %99s", file, query, answer) == 3; count++) {
        path.count = 0;
        lz_text_printf(&path, "%s/%s", folder, file);
        lz_diags diags = {0};
        lz_source *source = lz_source_read(lz_text_string(&path), (lz_span){0}, &diags);
        assert_answer(source->text, query, answer);
        lz_source_destroy(&source);
    }
    assert_int_equal(count, expected_count);
    fclose(table);
    LZ_FREE(&path);
}

static void test_solver_answers_the_tricky_cases(void **state)
{
    (void)state;
    check_cases(LZ_PROJECT_DIR "/tests/services/argument/tricky", 18);
}

static void test_solver_answers_the_outside_cases(void **state)
{
    (void)state;
    check_cases(lz_test_case("delp/tweety"), 18);
    check_cases(lz_test_case("delp/wurguth"), 28);
}

static void test_solver_ranks_before_specificity(void **state)
{
    (void)state;
    const char *rules = "p. q. [calm] ~a -< p. [rash] a -< p, q. [mid] idle -< p. ";
    lz_text text = {0};
    assert_answer(rules, "a", "YES");
    lz_text_printf(&text, "%s prefer calm > mid > rash.", rules);
    assert_answer(lz_text_string(&text), "a", "NO");
    LZ_FREE(&text);
}

static void test_solver_lets_any_argument_refute_an_assumption(void **state)
{
    (void)state;
    assert_answer("a -< not p.", "a", "YES");
    assert_answer("a -< not p. p.", "a", "UNDECIDED");
    assert_answer("a -< not p. p -< true.", "a", "UNDECIDED");
    assert_answer("q. a -< not p. p -< true. ~p -< q.", "a", "YES");
    assert_answer("q(x). q(y). p(y) -< true. a -< not p(_).", "a", "UNDECIDED");
    assert_answer("q(x). q(y). p(y) -< true. a -< not p(X).", "a", "YES");
    assert_answer("p(y, z). q(x). q(y). a(X) -< q(X), not p(X, _).", "a(X)", "YES a(x)");
    assert_answer("p. r. ~a -< p. b -< p. a -< not b, r. a -< b.", "a", "NO");
    assert_answer("a -< not a.", "a", "UNDECIDED");
    assert_answer("a -< not b. b -< not a.", "a", "UNDECIDED");
}

static void test_solver_binds_free_variables_by_the_query(void **state)
{
    (void)state;
    assert_answer("~attack(X, Y) -< true.", "attack(new, newer)", "NO");
    assert_answer("mortal(X). man(plato).", "mortal(X)", "YES mortal(plato)");
    assert_answer("mortal(X). dies(X) -< mortal(Y).", "dies(stranger)", "YES");
    assert_answer("p(X). ~p(X).", "p(stranger)", "CONTRADICTORY");
}

static void test_solver_lists_warranted_instances_in_order(void **state)
{
    (void)state;
    const char *rules =
        "b(z). b(a). b(m). c(m). f(X, Y) -< b(X), b(Y). ~f(X, Y) -< b(X), b(Y), c(X).";
    assert_answer(rules, "f(X, X)", "YES f(a, a); f(z, z)");
    assert_answer(rules, "~f(_, a)", "YES ~f(m, a)");
    assert_answer(rules, "f(m, Y)", "UNDECIDED");
    assert_answer(rules, "g(Y)", "UNKNOWN");
}

static void test_solver_attacks_each_sub_argument_for_a_literal(void **state)
{
    (void)state;
    assert_answer("f. b -< f. c -< true. b <- c. c <- a. b <- ~a. a -< b. ~a -< b.", "a",
                  "UNDECIDED");
}

static void test_solver_treats_a_repeated_rule_as_one(void **state)
{
    (void)state;
    assert_answer("a -< not b. b -< not a. a -< not b.", "a", "UNDECIDED");
}

static void test_solver_never_passes_off_a_short_budget_as_an_answer(void **state)
{
    (void)state;
    const char *rules = "q. r. b <- a. c <- b. a -< q, r. ~a -< q. ~b -< q. a -< d. d -< not c.";
    loaded ample = load_program(rules, LZ_DELP_DEFAULT_BUDGET);
    assert_int_equal(ask(&ample, "~b"), LZ_DELP_NO);
    uint64_t needed = lz_delp_steps(ample.solver);
    for (uint64_t budget = 0; budget <= needed; budget++) {
        loaded tight = load_program(rules, budget);
        lz_delp_query query = parse_query(&tight, "~b");
        lz_arena arena = {0};
        lz_delp_report report = lz_delp_report_on(tight.solver, &query, "~b", true, &arena);
        assert_int_equal(report.answer, budget < needed ? LZ_DELP_OVER_BUDGET : LZ_DELP_NO);
        lz_arena_free(&arena);
        unload_program(&tight);
    }
    unload_program(&ample);
}

static uint64_t steps_for(loaded *program, const char *query, lz_delp_answer expected)
{
    assert_int_equal(ask(program, query), expected);
    return lz_delp_steps(program->solver);
}

static void test_solver_takes_the_same_steps_whatever_came_before(void **state)
{
    (void)state;
    loaded program = load_program(
        "b(x). b(y). f(X) -< b(X), any(Y). any(Y) -< true. ~f(y) -< b(y).", LZ_DELP_DEFAULT_BUDGET);
    uint64_t first = steps_for(&program, "f(y)", LZ_DELP_UNDECIDED);
    steps_for(&program, "f(stranger)", LZ_DELP_UNDECIDED);
    steps_for(&program, "f(x)", LZ_DELP_YES);
    assert_int_equal(steps_for(&program, "f(y)", LZ_DELP_UNDECIDED), first);
    unload_program(&program);
}

// Adds `pattern` for each number below `count`, with `#` for the number and `@` for the next.
static void repeat(lz_text *text, const char *pattern, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        for (const char *at = pattern; *at != '\0'; at++) {
            if (*at == '#' || *at == '@') {
                lz_text_printf(text, "%u", i + (*at == '@'));
            } else {
                LZ_PUSH(text, *at);
            }
        }
    }
}

// Returns the steps, and empties the text.
static uint64_t solve_within(lz_text *text, const char *query, lz_delp_answer expected,
                             uint64_t budget)
{
    loaded program = load_program(lz_text_string(text), budget);
    uint64_t steps = steps_for(&program, query, expected);
    lz_arena arena = {0};
    lz_delp_explain(program.solver, &arena);
    lz_arena_free(&arena);
    unload_program(&program);
    LZ_FREE(text);
    return steps;
}

static void test_solver_ignores_unrelated_facts(void **state)
{
    (void)state;
    uint64_t steps[2];
    for (uint32_t i = 0; i < 2; i++) {
        lz_text text = {0};
        lz_text_add(&text, "f(X) -< knows(X, Y), b(Y). ~f(X) -< b(X). ");
        repeat(&text, "knows(c#, c@). b(c#) -< true. ", i == 0 ? 100 : 10000);
        steps[i] = solve_within(&text, "f(c7)", LZ_DELP_YES, 10000);
    }
    assert_int_equal(steps[0], steps[1]);
}

static void test_solver_compares_wide_arguments_without_trying_every_subset(void **state)
{
    (void)state;
    lz_text text = {0};
    repeat(&text, "f#. b# -< f#. e# <- b#. e# <- f#. ", 100);
    lz_text_add(&text, "extra. a -< extra");
    repeat(&text, ", b#", 100);
    lz_text_add(&text, ". ~a -< true");
    repeat(&text, ", e#", 100);
    lz_text_add(&text, ".");
    solve_within(&text, "a", LZ_DELP_YES, 500000);
}

static void test_solver_compares_ladders_without_trying_every_path(void **state)
{
    (void)state;
    lz_text text = {0};
    repeat(&text, "u@ -< u#, v#. v@ -< u#, v#. ", 60);
    lz_text_add(&text, "u0. v0. a -< u0, v0. ~a -< u60.");
    solve_within(&text, "a", LZ_DELP_YES, 100000);
}

static void test_solver_needs_only_one_of_very_many_arguments(void **state)
{
    (void)state;
    lz_text text = {0};
    repeat(&text, "b@ -< b#, left. b@ -< b#, right. ", 60);
    lz_text_add(&text, "b0. left. right.");
    solve_within(&text, "b60", LZ_DELP_YES, 100000);
}

static void test_solver_stops_when_every_one_of_very_many_arguments_is_needed(void **state)
{
    (void)state;
    lz_text text = {0};
    repeat(&text, "b@ -< b#, left. b@ -< b#, right. ", 60);
    lz_text_add(&text, "b0. left. right. other. ~b60 -< other.");
    solve_within(&text, "b60", LZ_DELP_OVER_BUDGET, 1000000);
}

static void test_solver_lists_thousands_of_arguments_in_linear_time(void **state)
{
    (void)state;
    lz_text text = {0};
    repeat(&text, "seen(c#) -< true. ", 5000);
    lz_text_add(&text, "q. r. a -< seen(X), q. ~a -< r.");
    solve_within(&text, "a", LZ_DELP_UNDECIDED, 5000000);
}

static void test_solver_searches_a_dispute_once_whatever_its_order(void **state)
{
    (void)state;
    lz_text text = {0};
    repeat(&text, "seen(c#). friendly(c#). ", 12);
    lz_text_add(&text, "a -< seen(X). ~a -< seen(X), friendly(X).");
    solve_within(&text, "a", LZ_DELP_UNDECIDED, LZ_DELP_DEFAULT_BUDGET);
}

static void test_solver_checks_consistency_from_the_smaller_side(void **state)
{
    (void)state;
    lz_text text = {0};
    repeat(&text, "member(c#, guild). ", 1000);
    lz_text_add(&text, "~foe(X, Y) <- member(X, G), member(Y, G). foe(X, Y) <- robbed(X, Y). "
                       "robbed(c1, stranger).");
    solve_within(&text, "foe(c1, c2)", LZ_DELP_NO, 10000);
}

static void test_solver_follows_long_chains_without_deep_recursion(void **state)
{
    (void)state;
    lz_text text = {0};
    repeat(&text, "d@ -< s#. s# <- d#. ", 15000);
    lz_text_add(&text, "d0. extra. a -< d15000, extra. ~a -< d15000.");
    solve_within(&text, "a", LZ_DELP_YES, LZ_DELP_DEFAULT_BUDGET);
}

static void test_solver_handles_symmetric_transitive_rules(void **state)
{
    (void)state;
    lz_text text = {0};
    lz_text_add(&text, "ally(X, Y) <- ally(Y, X). ally(X, Z) <- ally(X, Y), ally(Y, Z). "
                       "ally(X, Y) -< helped(X, Y). ~ally(X, Y) -< robbed(X, Y). robbed(c0, c8). ");
    repeat(&text, "helped(c#, c@). ", 8);
    solve_within(&text, "ally(c0, c8)", LZ_DELP_UNDECIDED, 5000000);
}

static bool order_nothing(const void *context, uint32_t left, uint32_t right, int *sign)
{
    (void)context;
    *sign = lz_order(left, right);
    return false;
}

static void test_solver_shares_built_rules_between_cases(void **state)
{
    (void)state;
    lz_delp_rules *rules = lz_delp_rules_create();
    uint32_t hurt = lz_delp_add_predicate(rules, "hurt", 1);
    uint32_t stays = lz_delp_add_predicate(rules, "stays", 1);
    lz_delp_term anyone = {0, true};
    lz_delp_add_rule(rules, &(lz_delp_rule){{stays, false, &anyone}, true});
    lz_delp_add_rule(
        rules,
        &(lz_delp_rule){{stays, true, &anyone}, true, &(lz_delp_literal){hurt, false, &anyone}, 1});
    uint32_t guard = UINT32_MAX;
    lz_delp_literal query = {stays, false, &(lz_delp_term){guard, false}};
    lz_delp_solver *solver = lz_delp_solver_create();
    const lz_delp_answer expected[2][4] = {
        {LZ_DELP_UNDECIDED, LZ_DELP_YES, LZ_DELP_UNDECIDED, LZ_DELP_YES},
        {LZ_DELP_UNDECIDED, LZ_DELP_YES, LZ_DELP_NO, LZ_DELP_NO}};
    for (uint32_t enabled = 0; enabled < 4; enabled++) {
        for (uint32_t facts = 0; facts < 2; facts++) {
            lz_delp_fact wound = {hurt, false, &guard};
            lz_delp_case given = {rules, &enabled, &wound, facts, {.order = order_nothing}, 10000};
            assert_int_equal(lz_delp_load(solver, &given), LZ_DELP_YES);
            assert_int_equal(lz_delp_ask(solver, &query), expected[facts][enabled]);
        }
    }
    lz_delp_solver_destroy(&solver);
    lz_delp_rules_destroy(&rules);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_solver_answers_the_tricky_cases),
        cmocka_unit_test(test_solver_answers_the_outside_cases),
        cmocka_unit_test(test_solver_ranks_before_specificity),
        cmocka_unit_test(test_solver_lets_any_argument_refute_an_assumption),
        cmocka_unit_test(test_solver_binds_free_variables_by_the_query),
        cmocka_unit_test(test_solver_lists_warranted_instances_in_order),
        cmocka_unit_test(test_solver_attacks_each_sub_argument_for_a_literal),
        cmocka_unit_test(test_solver_treats_a_repeated_rule_as_one),
        cmocka_unit_test(test_solver_never_passes_off_a_short_budget_as_an_answer),
        cmocka_unit_test(test_solver_takes_the_same_steps_whatever_came_before),
        cmocka_unit_test(test_solver_ignores_unrelated_facts),
        cmocka_unit_test(test_solver_compares_wide_arguments_without_trying_every_subset),
        cmocka_unit_test(test_solver_compares_ladders_without_trying_every_path),
        cmocka_unit_test(test_solver_needs_only_one_of_very_many_arguments),
        cmocka_unit_test(test_solver_stops_when_every_one_of_very_many_arguments_is_needed),
        cmocka_unit_test(test_solver_lists_thousands_of_arguments_in_linear_time),
        cmocka_unit_test(test_solver_searches_a_dispute_once_whatever_its_order),
        cmocka_unit_test(test_solver_checks_consistency_from_the_smaller_side),
        cmocka_unit_test(test_solver_follows_long_chains_without_deep_recursion),
        cmocka_unit_test(test_solver_handles_symmetric_transitive_rules),
        cmocka_unit_test(test_solver_shares_built_rules_between_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
