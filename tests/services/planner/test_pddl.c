// The reader and the engine together, on small tasks with known answers.
#include "planner/pddl/pddl.h"
#include "support/support.h"

#include <string.h>

static const lz_plan_options cheapest = {{20000000, 64 << 20}, .cheapest_steps = 20000000};

// Returns the steps and the cost, or the obstacle, and then the links and the diagnostics.
static lz_text solve_files(const char *domain_text, const char *problem_text,
                           lz_plan_options options)
{
    lz_source *domain = lz_test_source("d", domain_text);
    lz_source *problem = lz_test_source("p", problem_text);
    lz_diags diags = {0};
    lz_pddl pddl;
    lz_text out = {0};
    if (lz_pddl_read(&pddl, domain, problem, &diags)) {
        lz_solution solution = lz_task_solve(&pddl.task, &pddl.start, &options);
        for (uint32_t i = 0; i < solution.steps.count; i++) {
            lz_pddl_write_step(&pddl.task, &solution.steps.items[i], &out);
        }
        if (solution.kind == LZ_SOLUTION_NO_PLAN) {
            lz_pddl_write_obstacle(&pddl.task, &solution, &out);
        } else if (solution.kind == LZ_SOLUTION_OUT_OF_BUDGET) {
            lz_text_add(&out, "budget");
        } else {
            lz_text_add(&out, " = ");
            lz_amount_format(solution.cost, &out);
        }
        for (uint32_t i = 0; i < solution.links.count; i++) {
            const lz_solution_link *link = &solution.links.items[i];
            lz_text_printf(&out, "; %d>%d", (int)link->producer, (int)link->consumer);
            lz_pddl_write_link(&pddl.task, link, &out);
        }
        for (uint32_t i = 0; i < solution.orderings.count; i++) {
            lz_solution_ordering ordering = solution.orderings.items[i];
            lz_text_printf(&out, "; %u<%u", ordering.before, ordering.after);
        }
        lz_solution_free(&solution);
    }
    lz_diags_format(&diags, &out);
    lz_diags_free(&diags);
    lz_pddl_free(&pddl);
    lz_source_destroy(&domain);
    lz_source_destroy(&problem);
    return out;
}

static lz_text solve(const char *domain_body, const char *problem_body, lz_plan_options options)
{
    lz_text domain = {0};
    lz_text problem = {0};
    lz_text_printf(&domain,
                   "(define (domain d) (:requirements :adl :fluents :derived-predicates)\n%s)",
                   domain_body);
    lz_text_printf(&problem, "(define (problem p) (:domain d)\n%s)", problem_body);
    lz_text out = solve_files(lz_text_string(&domain), lz_text_string(&problem), options);
    LZ_FREE(&domain);
    LZ_FREE(&problem);
    return out;
}

static void assert_is(lz_text result, const char *expected)
{
    assert_string_equal(lz_text_string(&result), expected);
    LZ_FREE(&result);
}

static void assert_has(lz_text result, const char *part)
{
    lz_assert_contains(lz_text_string(&result), part);
    LZ_FREE(&result);
}

static void assert_solves(const char *domain, const char *problem, const char *expected)
{
    assert_is(solve(domain, problem, cheapest), expected);
}

static void test_pddl_types_limit_the_objects(void **state)
{
    (void)state;
    const char *domain = "(:types cat dog - pet fish) (:constants rex - dog) (:predicates (fed ?x))"
                         "(:action feed :parameters (?x - (either cat fish)) :effect (fed ?x))"
                         "(:action treat :parameters (?x - pet) :precondition (and (= ?x rex) "
                         "(exists (?c - cat) (fed ?c))) :effect (fed ?x))";
    assert_solves(domain, "(:objects tom - cat) (:goal (forall (?x - pet) (fed ?x)))",
                  "(feed tom)(treat rex) = 2");
    assert_solves(domain, "(:objects fido - dog tom - cat) (:goal (fed fido))",
                  "the goal (fed fido) comes from treat, which needs (= fido rex), and nothing can "
                  "achieve that");
}

static void test_pddl_effects_read_the_old_state_and_add_last(void **state)
{
    (void)state;
    assert_solves(
        "(:predicates (on) (done))"
        "(:action flip :effect (and (done) (when (on) (not (on))) (when (not (on)) (on))))",
        "(:goal (and (done) (not (on))))", "(flip)(flip) = 2");
    assert_solves("(:predicates (p) (q)) (:action a :effect (and (p) (not (p)) (q)))",
                  "(:goal (and (p) (q)))", "(a) = 1");
    assert_solves(
        "(:functions (x) (y)) (:action swap :effect (and (assign (x) (y)) (assign (y) (x))))",
        "(:init (= (x) 1) (= (y) 2)) (:goal (and (= (x) 2) (= y 1)))", "(swap) = 1");
}

static void test_pddl_derived_predicates_recurse_and_negate(void **state)
{
    (void)state;
    const char *domain =
        "(:predicates (wire ?a ?b) (source ?a) (live ?a) (safe ?a))"
        "(:derived (safe ?a) (not (live ?a)))"
        "(:derived (live ?b) (or (source ?b) (exists (?a) (and (wire ?a ?b) (live ?a)))))"
        "(:action cut :parameters (?a ?b) :precondition (wire ?a ?b) :effect (not (wire ?a ?b)))";
    assert_solves(
        domain,
        "(:objects d c b a) (:init (source a) (wire a b) (wire b c) (wire c d) (wire d c))"
        "(:goal (and (safe d) (safe c) (live b)))",
        "(cut b c) = 1");
    assert_has(solve("(:predicates (p) (q)) (:derived (p) (not (q))) (:derived (q) (p))",
                     "(:goal (p))", cheapest),
               "d:2:33: error: 'p' is derived from its own negation");
}

static void test_pddl_numbers_are_exact_decimals(void **state)
{
    (void)state;
    const char *domain = "(:predicates (bad)) (:functions (x) (unset))"
                         "(:action add :precondition (< (x) 1) :effect (increase (x) 0.1))"
                         "(:action double :precondition (< (x) 0) :effect (scale-up (x) (- 2)))"
                         "(:action odd :effect (and (bad) (assign (x) (/ (x) (unset)))))";
    assert_solves(domain, "(:init (= (x) 0)) (:goal (= (x) 0.3))", "(add)(add)(add) = 3");
    assert_solves(domain, "(:init (= (x) -2.5e0)) (:goal (> (x) (+ 1 2 1.9)))", "(double) = 1");
    assert_solves(domain, "(:init (= (x) 1)) (:goal (bad))",
                  "no order of the actions achieves the goal (bad)");
}

static void test_pddl_metric_sets_the_costs(void **state)
{
    (void)state;
    const char *domain = "(:constants car van) (:predicates (near) (far)) (:functions (fuel ?x))"
                         "(:action walk :effect (near))"
                         "(:action stroll :precondition (near) :effect (far))"
                         "(:action drive :parameters (?x) :precondition (= ?x car) :effect (and "
                         "(far) (increase (fuel ?x) 4)))";
    assert_solves(domain, "(:goal (far)) (:metric minimize (+ (total-time) (fuel car)))",
                  "(walk)(stroll) = 2");
    assert_solves(domain, "(:goal (far)) (:metric minimize (+ (* 5 total-time) (fuel car)))",
                  "(drive car) = 9");
    assert_solves(domain, "(:goal (far)) (:metric minimize (+ (total-time) (fuel van)))",
                  "(drive car) = 1");
    assert_has(solve(domain, "(:goal (far)) (:metric maximize (fuel car))", cheapest),
               "each step costs 1");
}

static void test_pddl_no_plan_names_the_obstacle(void **state)
{
    (void)state;
    const char *domain = "(:constants box) (:predicates (has ?x) (open ?x) (fits ?k ?x) (in ?k ?x) "
                         "(calm) (won) (a) (b) (coin))"
                         "(:functions (guard))"
                         "(:action unlock :parameters (?x ?k) :precondition (and (fits ?k ?x) (has "
                         "?k)) :effect (open ?x))"
                         "(:action take :parameters (?k ?x) :precondition (and (in ?k ?x) (open "
                         "?x)) :effect (has ?k))"
                         "(:action hire :effect (increase (guard) 1))"
                         "(:action raid :precondition (< (guard) 1) :effect (won))"
                         "(:action buy-a :precondition (coin) :effect (and (a) (not (coin))))"
                         "(:action buy-b :precondition (coin) :effect (and (b) (not (coin))))";
    assert_solves(
        domain, "(:objects key) (:init (fits key box) (in key box)) (:goal (open box))",
        "the goal (open box) comes from unlock, which needs (has key); that comes from take, "
        "which needs (open box), so these actions need each other in a loop");
    assert_solves(domain, "(:goal (open box))",
                  "the goal (open box) comes from unlock, which needs (fits ? box), and nothing "
                  "can achieve that");
    assert_solves(
        domain, "(:init (= (guard) 1)) (:goal (won))",
        "the goal (won) comes from raid, which needs (< (guard) 1), and nothing can achieve that");
    assert_solves(domain, "(:init (calm) (coin)) (:goal (and (a) (not (calm))))",
                  "nothing can achieve the goal (not (calm))");
    assert_solves(domain, "(:init (coin)) (:goal (and (a) (b)))",
                  "no order of the actions achieves the goal (and (a) (b))");
}

static void test_pddl_links_name_what_each_step_relies_on(void **state)
{
    (void)state;
    lz_plan_options options = cheapest;
    options.partial_order = true;
    assert_is(
        solve("(:predicates (dry) (watched) (wood) (fire))"
              "(:action chop :effect (wood))"
              "(:action burn :precondition (and (wood) (dry) (not (watched))) :effect (fire))",
              "(:init (dry)) (:goal (fire))", options),
        "(chop)(burn) = 2; 0>1(wood); -1>1(dry); -1>1(not (watched)); 1>-1(fire); 0<1");
    lz_text apart = solve("(:predicates (a) (b)) (:action a :effect (a)) (:action b :effect (b))",
                          "(:goal (and (a) (b)))", options);
    assert_null(strchr(lz_text_string(&apart), '<'));
    LZ_FREE(&apart);
}

static void test_pddl_budget_stops_endless_work(void **state)
{
    (void)state;
    lz_plan_options small = {{200000, 64 << 20}};
    const char *counter = "(:functions (x)) (:action up :effect (increase (x) 2)) (:action down "
                          ":effect (decrease (x) 2))";
    assert_is(solve(counter, "(:init (= (x) 0)) (:goal (= (x) 1))", small), "budget");
    const char *wide = "(:predicates (p ?a ?b ?c ?d ?e ?f ?g ?h ?i))"
                       "(:action a :parameters (?a ?b ?c ?d ?e ?f ?g ?h ?i) :effect (p ?a ?b ?c ?d "
                       "?e ?f ?g ?h ?i))";
    const char *problem = "(:objects a b c d e f g h i j) (:goal (p j j j j j j j j j))";
    assert_is(solve(wide, problem, small), "budget");
    assert_is(solve(wide, problem, (lz_plan_options){{INT64_MAX / 2, 1 << 20}}), "budget");
}

static void test_pddl_warns_and_goes_on(void **state)
{
    (void)state;
    assert_is(
        solve_files("(in-package :pddl) (define (domain d)\n"
                    "(:action a :parameters (?x - thing) :precondition (not (p)) :effect (p))\n"
                    "(:predicates (p)))",
                    "(define (problem 01) (:domain e) (:objects o - thing) (:goal (p)))", cheapest),
        "(a o) = 1"
        "d:3:1: warning: ':predicates' should come before ':action'\n"
        "p:1:18: warning: a problem's name should start with a letter\n"
        "p:1:22: warning: this problem is for the domain 'e', not 'd'\n"
        "p:1:48: warning: this needs :typing, which is not among the requirements\n"
        "p:1:48: warning: the type 'thing' is not declared in (:types ...)\n"
        "d:2:51: warning: this needs :negative-preconditions, which is not among the "
        "requirements\n");
}

static void test_pddl_names_the_place_and_cause_of_each_mistake(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"(:durative-action a)", "(:goal ())",
         "d:2:2: error: durative actions (':durative-action') are not supported"},
        {"(:predicates (p))", "(:goal (preference x (p)))",
         "preferences ('preference') are not supported"},
        {"(:predicates (p))", "(:init (at 5 (p))) (:goal (p))", "timed initial literals are not"},
        {"(:functions (f) - object)", "(:goal ())", "object fluents are not supported"},
        {"(:predicates (p ?x))", "(:goal (p))", "p:2:8: error: 'p' takes 1 argument, not 0"},
        {"(:predicates (p ?x))", "(:goal (p bob))", "p:2:11: error: unknown object 'bob'"},
        {"(:predicates (p ?x)) (:action a :effect (p ?y))", "(:goal ())", "unknown variable '?y'"},
        {"(:predicates (p)) (:action a :efect (p))", "(:goal ())", "or ':effect', found ':efect'"},
        {"(:predicates (p)) (:action a :effect (or (p)))", "(:goal ())",
         "expected a predicate, found 'or'"},
        {"(:predicates (p)) (:derived (p) ()) (:action a :effect (p))", "(:goal ())",
         "'p' is derived"},
        {"(:predicates (p)", "(:goal ())", "d:1:1: error: this '(' is never closed"},
        {"(:predicates (p)))", "(:goal ())", "d:2:19: error: this ')' closes nothing"},
        {"(:functions (f))", "(:init (= (f) 1e40)) (:goal ())", "1e40 is too large"},
        {"", "(:init)", "the problem has no (:goal ...)"},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        assert_has(solve(cases[i][0], cases[i][1], cheapest), cases[i][2]);
    }
    assert_has(solve_files("(define (problem p))", "(define (domain d))", cheapest),
               "give the domain and then the problem");
    assert_has(solve_files("", "", cheapest), "d:1:1: error: expected (define (domain NAME) ...)");
}

static void test_pddl_refuses_deep_nesting(void **state)
{
    (void)state;
    lz_text goal = {0};
    for (int i = 0; i < 100000; i++) {
        lz_text_add(&goal, "(not ");
    }
    assert_has(solve("", lz_text_string(&goal), cheapest), "nested more than 200 deep");
    LZ_FREE(&goal);
}

// Blanks each stretch of up to a few words, and each balanced list. Whatever is left must give a
// result or a message.
static void test_pddl_survives_any_piece_being_left_out(void **state)
{
    (void)state;
    static const char both[] =
        "(define (domain d) (:requirements :adl) (:types a b - c) (:constants k - (either a b))"
        "(:predicates (p ?x - a) (q) (r ?x)) (:functions (f ?x) - number (total-cost))"
        "(:derived (r ?x - c) (exists (?y) (imply (p ?y) (= ?x ?y))))"
        "(:action go :parameters (?x - a) :precondition (and (not (q)) (or (r k) (< (f ?x) (* 2 (- "
        "3)))))"
        " :effect (and (q) (increase (total-cost) (f ?x)) (forall (?z) (when (p ?z) (not (p "
        "?z)))))))"
        "(define (problem p) (:domain d) (:objects o - a) (:init (p o) (not (q)) (= (f o) 1))"
        "(:goal (forall (?x) (q))) (:metric minimize (+ (* 2 (total-cost)) (total-time))))";
    assert_has(solve_files(both, both, cheapest), "(go o) = 3");
    for (size_t first = 0; first < strlen(both); first++) {
        char *text = lz_copy_string(both);
        int depth = 0;
        for (size_t at = first; text[at] != '\0' && (depth > 0 || text[at] != ')'); at++) {
            depth += (text[at] == '(') - (text[at] == ')');
            bool is_boundary =
                depth == 0 && (text[at] == ')' || strchr(" )", text[at + 1]) != NULL);
            text[at] = ' ';
            if (is_boundary && (first == 0 || strchr(" ()", both[first - 1]) != NULL)) {
                lz_text result = solve_files(text, text, cheapest);
                assert_true(result.count > 0);
                LZ_FREE(&result);
            }
        }
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_pddl_types_limit_the_objects),
        cmocka_unit_test(test_pddl_effects_read_the_old_state_and_add_last),
        cmocka_unit_test(test_pddl_derived_predicates_recurse_and_negate),
        cmocka_unit_test(test_pddl_numbers_are_exact_decimals),
        cmocka_unit_test(test_pddl_metric_sets_the_costs),
        cmocka_unit_test(test_pddl_no_plan_names_the_obstacle),
        cmocka_unit_test(test_pddl_links_name_what_each_step_relies_on),
        cmocka_unit_test(test_pddl_budget_stops_endless_work),
        cmocka_unit_test(test_pddl_warns_and_goes_on),
        cmocka_unit_test(test_pddl_names_the_place_and_cause_of_each_mistake),
        cmocka_unit_test(test_pddl_refuses_deep_nesting),
        cmocka_unit_test(test_pddl_survives_any_piece_being_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
