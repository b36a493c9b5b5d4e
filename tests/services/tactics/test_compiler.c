#include "theatre.h"

#include <string.h>

static void require_error(const char *text, const char *message)
{
    lz_diags diags = {0};
    lz_abl_library *library = theatre_compile(text, &diags);
    lz_assert_reported(&diags, message);
    assert_null(library);
    lz_diags_free(&diags);
}

/// Each case is what goes into `frame` at its `%s`, and part of the error.
static void require_errors(const char *frame, const char *const (*cases)[2], size_t count)
{
    lz_text text = {0};
    for (size_t i = 0; i < count; i++) {
        text.count = 0;
        lz_text_printf(&text, frame, cases[i][0]);
        require_error(lz_text_string(&text), cases[i][1]);
    }
    LZ_FREE(&text);
}

static const char in_mental_act[] =
    "wme Box { int n; } Box box; int total; String s; initial_tree { mental_act {\n%s } }";

static void test_compiler_refuses_unsupported_java_by_name(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"switch (total) { }", "test.abl:2:1: error: 'switch' is not supported; use 'if'"},
        {"try { } finally { }", "'try' is not supported"},
        {"throw new Box();", "'throw' is not supported"},
        {"return;", "'return' is not supported"},
        {"synchronized (box) { }", "'synchronized' is not supported"},
        {"class Inner { }", "'class' is not supported"},
        {"char c;", "'char' is not supported"},
        {"total = (short) 1;", "'short' is not supported"},
        {"this.total = 1;", "'this' is not supported"},
        {"s = s + 'c';", "'char' literals are not supported"},
        {"int[] all;", "arrays are not supported"},
        {"total = total[0];", "arrays are not supported"},
        {"box = new Box[3];", "arrays are not supported"},
        {"List<Box> all;", "generics, as in 'List<...>', are not supported"},
        {"Vector all = new Vector();", "unknown type 'Vector'"},
        {"java.util.Vector all;", "'java.util.Vector'"},
        {"for (Box b : box) { }", "'for (T x : list)' loop is not supported"},
        {"outer: while (true) { }", "labels are not supported"},
        {"s = total -> 1;", "lambdas are not supported"},
        {"Thread.sleep(5);", "'Thread.sleep(int)' is unknown or not supported"},
        {"s = s.trim();", "'String.trim()' is unknown or not supported"},
        {"Random r = new Random(4);", "'new Random(...)' is not supported"},
    };
    require_errors(in_mental_act, cases, LZ_COUNT(cases));
}

static void test_compiler_checks_the_types_of_code(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"total = \"x\";", "2:9: error: expected a value of type int, found String"},
        {"total = 1.5;", "expected a value of type int, found double; add a cast"},
        {"total = null;", "expected a value of type int, found null"},
        {"if (total) { }", "expected a value of type boolean, found int"},
        {"total = total + true;", "'+' does not apply to int and boolean"},
        {"total = 1 << 2.0;", "'<<' does not apply to int and double"},
        {"s++;", "'++' does not apply to String and int"},
        {"total += s;", "expected a value of type int, found String"},
        {"if (s == 1) { }", "'==' does not apply to String and int"},
        {"if (box < box) { }", "'<' does not apply to Box and Box"},
        {"total = (int) s;", "a value of type String cannot be cast to int"},
        {"total = true ? 1 : s;", "expected a value of type int, found String"},
        {"box.setN(s);", "expected a value of type int, found String"},
        {"box.setM(1);", "'Box.setM(int)' is unknown"},
        {"total = box.n;", "read a field with its getter"},
        {"box = new Box(1, 2);", "'new Box' takes its 1 fields in order, or nothing; found 2"},
        {"addWME(s);", "'addWME(String)' is unknown"},
        {"s = \"\" + addWME(box);", "'+' does not apply to String and void"},
        {"deleteAllWMEClass(\"Bag\");", "'Bag' is not a type of WME"},
        {"deleteAllWMEClass(s);", "needs a name in double quotes"},
        {"1 = 2;", "only a variable can be assigned"},
        {"total == 1;", "this does nothing"},
        {"totl = 1;", "unknown name 'totl'; did you mean 'total'?"},
        {"{ int k; } k = 1;", "unknown name 'k'"},
        {"int k; int k;", "'k' is already a variable here"},
        {"break;", "'break' is outside any loop"},
        {"total = 2147483648;", "'2147483648' is malformed or too large"},
        {"total = 09;", "'09' is malformed"},
        {"s = \"\\q\";", "unknown escape"},
        {"total = 1", "expected ';', found '}'"},
    };
    require_errors(in_mental_act, cases, LZ_COUNT(cases));
}

static void test_compiler_checks_steps_and_clauses(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"subgoal wlak(1);", "2:9: error: no behaviour matches 'wlak(int)'; did you mean 'walk'?"},
        {"subgoal walk(\"far\");", "no behaviour matches 'walk(String)'; there is 'walk(int)'"},
        {"joint subgoal walk(1);", "no joint behaviour matches 'walk(int)'"},
        {"subgoal say(\"x\");", "no behaviour matches 'say(String)'"},
        {"act sing();", "no act matches 'sing()'"},
        {"with (persistent) wait;", "a wait cannot be persistent"},
        {"with (team_effect_only) wait;", "'team_effect_only' is for joint behaviours"},
        {"with (team_needed_for_success) wait;", "only a joint goal has a quorum"},
        {"with (priority 40000) wait;", "expected a whole number from -32768 to 32767"},
        {"with (named \"x\") wait;", "expected an annotation"},
        {"with (property tag 1) wait;", "unknown property 'tag'"},
        {"number_needed_for_success 1; wait;", "a sequential behaviour needs all its steps"},
        {"specificity 1; specificity 2;", "already has 'specificity'"},
        {"teammembers Self;", "only a joint behaviour has 'teammembers'"},
        {"precondition { (Bag n == 1) }", "'Bag' is not a WME type"},
        {"precondition { (Box m == 1) }", "Box has no field 'm'"},
        {"precondition { (Box n == \"x\") }", "'==' does not apply to int and String"},
        {"precondition { (Box n :: s) }",
         "'s' has type String, and cannot take a value of type int"},
        {"precondition { (s = \"x\") }", "a test may not change anything"},
        {"precondition { !(Box n :: k) } subgoal walk(k);", "unknown name 'k'"},
        {"precondition { }", "expected a test"},
        {"with (success_test { (Box n :: k) }) wait; subgoal walk(k);", "unknown name 'k'"},
        {"spawngoal walk(1) at s;", "expected a value of type BehaviorWME, found String"},
        {"wait; int late;", "expected a step"},
    };
    require_errors("wme Box { int n; } String s; sequential behavior walk(int n) { } "
                   "sequential behavior f() {\n%s }",
                   cases, LZ_COUNT(cases));
}

static void test_compiler_checks_declarations(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"wme A extends B { } wme B extends A { }", "can extend only one that is declared before"},
        {"wme A { int n; } wme B extends A { int n; }", "B already has a field 'n'"},
        {"wme A { int n; } wme A { long n; }", "'A' was declared differently before"},
        {"wme StepWME { }", "'StepWME' is already a type"},
        {"wme Door { } Dor door;", "unknown type 'Dor'; did you mean 'Door'?"},
        {"property int priority;", "steps already have a field 'priority'"},
        {"int a = b; int b;", "unknown name 'b'"},
        {"int twice(int n) { }", "methods are not supported"},
        {"behavior f() { }", "expected 'sequential', 'parallel' or 'collection'"},
        {"sequential behaviour f() { }", "expected 'behavior', found 'behaviour'"},
        {"joint sequential behavior f() { }", "a joint behaviour needs a team"},
        {"parallel behavior f() { entry_condition { (true) } }", "only a sequential behaviour"},
        {"conflict say;", "expected the name of an act or a goal, found ';'"},
        {"initial_tree {\n wait;", "1:14: error: this '{' is never closed"},
        {"behaving_entity A { int n; } behaving_entity B { int m = n; }", "unknown name 'n'"},
        {"behaving_entity A { sequential behavior f() { } }\n"
         "behaving_entity B { initial_tree { subgoal f(); } }",
         "no behaviour matches 'f()'"},
        {"behaving_entity A { } behaving_entity B { initial_tree { if { AMemory (WME) } wait; } }",
         "'AMemory' is another entity's own memory"},
    };
    require_errors("%s", cases, LZ_COUNT(cases));
}

static void test_compiler_refuses_extensions_by_name(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"rule r { }", "'rule' is not supported; it is an extension of ABL"},
        {"rulegroup g { }", "'rulegroup' is not supported"},
        {"adaptive collection behavior f() { }", "'adaptive' is not supported"},
        {"parallel behavior f() { r_signal { } }", "'r_signal' is not supported"},
        {"parallel behavior f() { state { } }", "'state' is not supported"},
        {"initial_tree { run_rule r; }", "'run_rule' is not supported"},
        {"initial_tree { choose { wait; } }", "'choose' is not supported"},
        {"initial_tree { execute_parallel f(); }", "'execute_parallel' is not supported"},
        {"initial_tree { add_step x; }", "'add_step' is not supported"},
        {"initial_tree { move_step x; }", "'move_step' is not supported"},
        {"initial_tree { delete_step x; }", "'delete_step' is not supported"},
    };
    require_errors("%s", cases, LZ_COUNT(cases));
}

static void test_compiler_reports_each_mistake_once(void **state)
{
    (void)state;
    lz_diags diags = {0};
    assert_null(theatre_compile("sequential behavior a() { act say(1 + ); act say(); }\n"
                                "sequential behavior b() { act say(x + 1); subgoal a(); act y(); }",
                                &diags));
    assert_int_equal(diags.errors, 3);
    lz_diags_free(&diags);
}

static void test_compiler_warns_of_what_it_ignores(void **state)
{
    (void)state;
    lz_diags diags = {0};
    lz_abl_library *library =
        theatre_compile("package a.b; import c.*; constants d.E;\n"
                        "behaving_entity A { decision_cycle_sm_call a.b; conflict say shout;\n"
                        "register wme Seen with Eyes; wme Seen { } initial_tree { } }",
                        &diags);
    assert_non_null(library);
    assert_int_equal(diags.warnings, 3);
    lz_assert_reported(&diags, "'shout' is neither an act nor a goal");
    lz_abl_library_destroy(&library);
    lz_diags_free(&diags);
}

static void test_compiler_refuses_what_is_past_its_limits(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"int n = ", "(", ";", "nested more than 100 deep"},
        {"int n = ", "- ", "1;", "nested more than 100 deep"},
        {"int n; int m = ", "n = ", "1;", "nested more than 100 deep"},
        {"int n = ", "true ? 1 : ", "1;", "nested more than 100 deep"},
        {"int n = 1", " + 1", ";", "chains more than 400 operations"},
        {"String s = \"\"", ".toString()", ";", "chains more than 400 operations"},
        {"initial_tree { ", "if { (true) } ", "wait; }", "nested more than 100 deep"},
        {"initial_tree { mental_act { ", "if (true) ", "; } }", "nested more than 100 deep"},
        {"initial_tree { if { ", "(true) ", "} wait; }", "at most 64 terms"},
        {"initial_tree { act say(1", ", 1", "); }", "at most 16 items"},
        {"initial_tree { ", "{ int n; wait; } ", "}", "more than 1024 variables"},
        {"conflict ", "say ", ";", "at most 256 names"},
        {"", "{", "", "expected a declaration"},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        lz_text text = {0};
        lz_text_add(&text, cases[i][0]);
        for (int repeats = 0; repeats < 20000; repeats++) {
            lz_text_add(&text, cases[i][1]);
        }
        lz_text_add(&text, cases[i][2]);
        require_error(lz_text_string(&text), cases[i][3]);
        LZ_FREE(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_compiler_refuses_unsupported_java_by_name),
        cmocka_unit_test(test_compiler_checks_the_types_of_code),
        cmocka_unit_test(test_compiler_checks_steps_and_clauses),
        cmocka_unit_test(test_compiler_checks_declarations),
        cmocka_unit_test(test_compiler_refuses_extensions_by_name),
        cmocka_unit_test(test_compiler_reports_each_mistake_once),
        cmocka_unit_test(test_compiler_warns_of_what_it_ignores),
        cmocka_unit_test(test_compiler_refuses_what_is_past_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
