// Lua scripts, and the switching of deciders.
#include "rehearse.h"

#include <string.h>

#define HOUSE                                                                                      \
    "scripts \"test.lua\". kind dog extends character. hall, yard: place. rex: dog.\n"             \
    "public bell. public coins(character): number. belief met(character).\n"                       \
    "action wave(Self: character) { takes 1s. uses hands. }\n"                                     \
    "action go(Self: character, To: place) { makes at(Self, To). takes 3s. uses legs. }\n"

#define ONE_CALL HOUSE "character joe { at hall. script main. } scenario s { wait 1s. }"

static lz_outcome outcome;

// Returns the narration, or the diagnostics if the status is not 0.
static const char *play(const char *story, const char *lua, int status)
{
    lz_outcome_free(&outcome);
    lz_test_file("test.lua", lua);
    outcome = lz_test_lazzi("run", lz_test_file("test.play", story), "--scenario", "s", "--fast",
                            "--embedded", NULL);
    if (outcome.status != status) {
        fail_msg("status %d:\n%s%s", outcome.status, outcome.out, outcome.err);
    }
    return status == 0 ? outcome.out : outcome.err;
}

static void test_state_machine_follows_beliefs_timers_and_results(void **state)
{
    (void)state;
    const char *told = play(
        HOUSE "character joe { at hall. script main. }\n"
              "scenario s { wait 1s. makes bell. expect within 3s wave(joe) succeeded.\n"
              "  expect within 1s go(joe, yard). makes not bell. expect within 1s go(joe, yard) "
              "cancelled.\n expect once wave(joe). }",
        "function main(state, seconds, result, goal)\n"
        "  if not holds('bell') then return 'idle' end\n"
        "  if state == 'idle' then return 'waiting' end\n"
        "  if state == 'waiting' then if seconds >= 1.5 then return 'waving' end wake(1.5) end\n"
        "  if state == 'waving' then\n"
        "    if result then print(goal, result) return 'leaving' end perform('wave') end\n"
        "  if state == 'leaving' then perform('go', yard) end\n"
        "end",
        0);
    lz_assert_contains(told, "2.5s  Joe chooses wave");
    lz_assert_contains(told, "Joe notes: wave succeeded.");
}

static void test_script_is_called_only_when_what_it_read_changes_and_keeps_nothing(void **state)
{
    (void)state;
    const char *told = play(
        HOUSE
        "character joe { at hall. script main. }\n"
        "scenario s { wait 1s. makes at(rex, hall). wait 1s. makes coins(joe) = 2.5. wait 5s. }",
        "local calls = 0\n"
        "function main() calls = calls + 1; total = (total or 0) + 1; string.seen = (string.seen "
        "or 0) + 1\n"
        "  print(calls, total, string.seen, value('coins', self)) end",
        0);
    assert_int_equal(lz_occurrences(told, "notes"), 2);
    lz_assert_contains(told, "notes: 1 1 1 0.");
    lz_assert_contains(told, "notes: 1 1 1 2.5.");
}

static void test_resources_are_variables_and_slots_can_be_functions(void **state)
{
    (void)state;
    const char *told =
        play(HOUSE "initially at(rex, hall). character joe { at hall. script main.\n"
                   "  emotion fear { negative. fades 0. } believes feeling(Self, fear) = 0.5.\n"
                   "  remembered dog { size = 2. threat = script threat. } remembered fido: dog { "
                   "size = 3. home = yard. }\n"
                   "  scene meets { has fido. at(fido, hall). bad. } } scenario s { wait 1s. }",
             "function threat(animal) return animal.size * fear.intensity end\n"
             "function main() print(self, fido.kind, fido.home, fido.threat, rex.threat, rex.home, "
             "fido.activation,\n"
             "  rex.present, meets.recognized, meets.status, meets.analogy[fido], 'a ' .. "
             "active()[1]) end",
             0);
    lz_assert_contains(told, "notes: joe dog yard 1.5 1.0 nil 0.182 true true bad rex a joe.");
}

static void test_percepts_fade_and_those_that_last_become_long_term(void **state)
{
    (void)state;
    const char *told = play(
        HOUSE
        "kind cat extends character. tom: cat.\n"
        "character joe { at hall. script main. recall { fades 0.1. keeps after 10s. } }\n"
        "scenario s { makes at(rex, hall), at(tom, hall). wait 1s. makes at(tom, yard). wait 3s.\n"
        "  makes bell. makes not bell, at(rex, yard). wait 30s. makes bell. wait 1s. }",
        "function main() if holds('bell') then print(tom.activation, tom.long_term, rex.long_term) "
        "end end",
        0);
    lz_assert_contains(told, "notes: 0.421 false false.");
    lz_assert_contains(told, "notes: 0 false true.");
}

static void test_script_changes_beliefs_and_feelings_for_other_deciders(void **state)
{
    (void)state;
    play(HOUSE "character joe { at hall. script main. emotion joy { positive. }\n"
               "  reflex wave when met(rex), feeling(Self, joy) > 0.9. }\n"
               "scenario s { expect within 1s wave(joe). }",
         "function main() believe('met', rex) feel(joy, 1) end", 0);
}

static void test_custom_mode_is_asked_when_recall_yields_nothing(void **state)
{
    (void)state;
    play(HOUSE "role wary { at hall. remembered fido: dog. scene meets { has fido. at(Self, P), "
               "at(fido, P). bad. }\n"
               "  scene outside { at(Self, yard). } }\n"
               "character joe: wary { reasons by recall, script greet. }\n"
               "character ann: wary { reasons by script flee. }\n"
               "character sam: wary { reasons by recall, script greet. memory m { meets. go(Self, "
               "yard). outside. } }\n"
               "scenario s { wait 1s. makes at(rex, hall). wait 8s. expect once wave(joe).\n"
               "  expect once go(ann, yard). expect once go(sam, yard). expect never wave(sam). }",
         "function greet(scenes) if scenes[1] == meets then perform('wave') end end\n"
         "function flee() if meets.recognized then pursue(outside) end end",
         0);
}

static void test_script_performs_a_behaviour_that_the_story_names(void **state)
{
    (void)state;
    lz_test_file("test.abl", "sequential behavior visit(place p) { act wave(); act go(p); }");
    play(HOUSE
         "behaviors \"test.abl\". character joe { script main performs visit(Where: place). }\n"
         "scenario s { expect within 5s at(joe, yard). }",
         "function main() perform('visit', 'yard') end", 0);
}

static void test_iteration_and_sorting_never_vary(void **state)
{
    (void)state;
    const char *told =
        play(ONE_CALL,
             "function main()\n"
             "  local t = {pear = 1, apple = 1, [10] = 1, [2] = 1, [true] = 1, [yard] = 1, [hall] "
             "= 1, fig = 1}\n"
             "  local a, b, key = {}, {}, next(t)\n"
             "  for k in pairs(t) do a[#a + 1] = tostring(k) end\n"
             "  while key ~= nil do b[#b + 1] = tostring(key); key = next(t, key) end\n"
             "  local words = {'bb', 'c', 'aa', 'a', 'ccc', 'b', 'ab'}\n"
             "  table.sort(words, function(x, y) return #x < #y end)\n"
             "  print(table.concat(a, ' ')) print(table.concat(b, ' ')) print(table.concat(words, "
             "' '))\n"
             "  print(t, tostring(main), ('%s'):format({}), ('a.b'):find('.'))\n"
             "end",
             0);
    assert_int_equal(lz_occurrences(told, "notes: true 2 10 apple fig pear hall yard."), 2);
    lz_assert_contains(told, "notes: c a b bb aa ab ccc.");
    lz_assert_contains(told, "notes: table function table 2 2.");
}

static void test_sandbox_has_no_files_processes_clock_or_loading(void **state)
{
    (void)state;
    lz_assert_contains(play(ONE_CALL,
                            "function main() print(io or os or require or package or dofile or "
                            "loadfile or load or debug\n"
                            "  or collectgarbage or pcall or coroutine or setmetatable or "
                            "string.dump or ('').gsub or _G) end",
                            0),
                       "notes: nil.");
}

static void test_script_that_errs_or_loops_fails_alone_with_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"while true do end", "it did not finish within 100000 steps"},
        {"local x = nil + 1", "attempt to perform arithmetic on a nil value"},
        {"error('no luck')", "no luck"},
        {"error({})", "an error with no text"},
        {"error('\\xff')", "an error that is not UTF-8 text"},
        {"local t = {} while true do t = {t, t, t, t, t, t, t, t, {}, {}} end",
         "it needs memory of more than 1024 KiB"},
        {"local s = 'x' while true do s = s .. s end", "it needs a string of more than 16 KiB"},
        {"local function f() return 1 + f() end f()", "it needs memory"},
        {"string.rep('', 1e18)", "it did not finish"},
        {"string.format('%p', {})", "bad argument #1 to 'format'"},
        {"for _ in pairs({[{}] = 1}) do end", "tables and functions have no order"},
        {"perform('go', rex)", "'rex' is not an object of kind 'place'"},
        {"perform('fly')", "'fly' is not an action"},
        {"holds('bel')", "the story declares no predicate 'bel'"},
        {"believe('bell')", "bad argument #1 to 'believe'"},
        {"wake(0/0)", "bad argument #1 to 'wake'"},
    };
    lz_text story = {0};
    lz_text lua = {0};
    lz_text_add(&story, HOUSE "character joe { script fine. }\n");
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        lz_text_printf(&story, "character c%zu { script f%zu. }\n", i, i);
        lz_text_printf(&lua, "function f%zu() holds('bell') perform('go', yard) %s end\n", i,
                       cases[i][0]);
    }
    lz_text_add(&story,
                "scenario s { makes bell. wait wave(joe) succeeded. expect never go(_, _). }");
    lz_text_add(&lua, "function fine() perform('wave') end");
    const char *told = play(lz_text_string(&story), lz_text_string(&lua), 0);
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        lua.count = 0;
        lz_text_printf(&lua, "warning: c%zu: test.lua:%zu: %s", i, i + 1, cases[i][1]);
        lz_assert_contains(told, lz_text_string(&lua));
    }
    assert_int_equal(lz_occurrences(told, "warning"), LZ_COUNT(cases));
    LZ_FREE(&story);
    LZ_FREE(&lua);
}

static void test_script_that_cannot_load_is_an_error_of_the_story(void **state)
{
    (void)state;
    lz_assert_contains(play(ONE_CALL, "function main()\r\n  x = = 1\r\nend", 2),
                       "test.lua:2:1: error: unexpected symbol near '='");
    lz_assert_contains(play(ONE_CALL, "function main() end\nwhile true do end", 2),
                       "test.lua:2:1: error: it did not finish");
    lz_assert_contains(play(ONE_CALL, "function main() end\n\nperform('wave')", 2),
                       "test.lua:3:1: error: this needs a character");
    lz_assert_contains(play(ONE_CALL, "local function main() end", 2),
                       "no script defines the function 'main'");
}

static void test_state_that_is_not_text_names_its_function(void **state)
{
    (void)state;
    lz_assert_contains(play(ONE_CALL, "\nfunction main() return {} end", 0),
                       "test.lua:2: it must return its next state");
    lz_assert_contains(play(ONE_CALL, "\nfunction main() main = 7 return {} end", 0),
                       "test.lua:2: it must return its next state");
}

static void test_switch_stops_one_decider_and_the_other_catches_up(void **state)
{
    (void)state;
    const char *told =
        play(HOUSE "character player { played. at yard. }\n"
                   "character joe { at hall. script main. want at(Self, yard) when bell.\n"
                   "  decides by want when at(Self, P), at(player, P). decides by main. }\n"
                   "scenario s { makes bell. wait 1500ms. makes at(player, hall).\n"
                   "  expect within 200ms wave(joe) cancelled. expect within 1s go(joe, yard).\n"
                   "  makes at(player, yard). expect within 1s go(joe, yard) cancelled.\n"
                   "  expect within 1s wave(joe). expect once go(joe, _). }",
             "function main() perform('wave') end", 0);
    assert_int_equal(lz_occurrences(told, "Joe decides by main"), 2);
}

static void test_switch_combines_deciders_and_leaves_unnamed_ones_on(void **state)
{
    (void)state;
    play(HOUSE "action blink(Self: character) { } character joe { at hall. script main.\n"
               "  want at(Self, yard). reflex blink when coins(Self) > 0 uses eyes.\n"
               "  decides by want, main when bell. }\n"
               "scenario s { makes coins(joe) = 1. wait 2s. makes bell. expect within 2s wave(joe) "
               "succeeded.\n"
               "  expect within 3s go(joe, yard) succeeded. expect once blink(joe).\n"
               "  expect never wave(joe) cancelled. }",
         "function main() perform('wave') end", 0);
}

static void test_switch_follows_distance_and_holds_back_routines(void **state)
{
    (void)state;
    lz_rehearse_on(
        "height 3\nwidth 14\nmap\n@@@@@@@@@@@@@@\n@H..........Y@\n@@@@@@@@@@@@@@\n",
        "map \"test.map\" { H hall. Y gate_post: item. }\n"
        "action go(Self: character, To: item) { walks to To. } action wave(Self: character) { "
        "takes 20s. }\n"
        "action bow(Self: character) { } character player { played. at hall. speed 4. }\n"
        "character joe { at hall. sense near { range 3. through walls. }\n"
        "  routine idle { bid 1. goal wave. } reflex bow when true.\n"
        "  decides by routine when near(player) > 0. decides by reflex. }\n"
        "scenario s { expect within 2s wave(joe). do go(player, gate_post).\n"
        "  wait 1s. expect once wave(joe) cancelled. }",
        NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_state_machine_follows_beliefs_timers_and_results),
        cmocka_unit_test(test_script_is_called_only_when_what_it_read_changes_and_keeps_nothing),
        cmocka_unit_test(test_resources_are_variables_and_slots_can_be_functions),
        cmocka_unit_test(test_percepts_fade_and_those_that_last_become_long_term),
        cmocka_unit_test(test_script_changes_beliefs_and_feelings_for_other_deciders),
        cmocka_unit_test(test_custom_mode_is_asked_when_recall_yields_nothing),
        cmocka_unit_test(test_script_performs_a_behaviour_that_the_story_names),
        cmocka_unit_test(test_iteration_and_sorting_never_vary),
        cmocka_unit_test(test_sandbox_has_no_files_processes_clock_or_loading),
        cmocka_unit_test(test_script_that_errs_or_loops_fails_alone_with_its_line),
        cmocka_unit_test(test_script_that_cannot_load_is_an_error_of_the_story),
        cmocka_unit_test(test_state_that_is_not_text_names_its_function),
        cmocka_unit_test(test_switch_stops_one_decider_and_the_other_catches_up),
        cmocka_unit_test(test_switch_combines_deciders_and_leaves_unnamed_ones_on),
        cmocka_unit_test(test_switch_follows_distance_and_holds_back_routines),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    lz_outcome_free(&outcome);
    return failed;
}
