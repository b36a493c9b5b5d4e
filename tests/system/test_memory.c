#include "rehearse.h"

#include <string.h>

#define YARD                                                                                       \
    "kind dog, wolf, cat extends character. yard, shed, roof, kennel: place.\n"                    \
    "rex, pluto: dog. lobo: wolf. tom: cat.\n"                                                     \
    "secret jammed(place). secret bitten_by(character, character). public ladder_up.\n"            \
    "action hide(Self: person) { needs not jammed(shed). makes at(Self, shed). takes 1s. uses "    \
    "legs. }\n"                                                                                    \
    "action climb(Self: person) { needs ladder_up. makes at(Self, roof). takes 1s. cost 2. uses "  \
    "legs. }\n"                                                                                    \
    "action bite(By: character, Whom: character) { makes bitten_by(Whom, By). }\n"                 \
    "role person { at yard. emotion fear { negative. fades 0.5. }\n"                               \
    "  feels fear 1 when bitten_by(Self, By). }\n"

#define MEETS_DOG                                                                                  \
    "remembered fido: dog. scene meets { has fido. at(Self, P), at(fido, P). bad. }\n"             \
    "scene safe { has fido. at(Self, P), not at(fido, P). }\n"

#define DOG_COMES_AGAIN "makes at(rex, kennel), at(joe, yard). wait 1s. makes at(rex, yard).\n"

static void test_escape_that_failed_is_not_the_first_choice_again(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        YARD
        "initially jammed(shed), ladder_up.\n"
        "character joe: person {" MEETS_DOG
        "  memory hid { meets. hide(Self). safe. } memory climbed { meets. climb(Self). safe. } }\n"
        "scenario s { makes at(rex, yard). wait hide(joe) failed. wait climb(joe) succeeded.\n"
        "  wait 1s. makes not jammed(shed)." DOG_COMES_AGAIN
        "  expect within 1s climb(joe). expect once hide(joe). }",
        NULL);
    lz_assert_contains(run.narration, "Joe notes that hid failed.");
    lz_assert_contains(run.narration, "Joe notes that climbed worked.");
}

static void test_only_way_is_tried_three_times_and_again_when_the_scene_returns(void **state)
{
    (void)state;
    lz_rehearse(YARD "initially jammed(shed).\n"
                     "character joe: person {" MEETS_DOG
                     "memory hid { meets. hide(Self). safe. } }\n"
                     "scenario s { makes at(rex, yard). wait 10s." DOG_COMES_AGAIN
                     "  wait 10s. expect 6 times hide(joe) failed. }",
                NULL);
}

static void test_retry_makes_another_choice_of_what_memory_left_open(void **state)
{
    (void)state;
    lz_rehearse(
        YARD "initially jammed(shed).\n"
             "action run(Self: person, To: place) { needs not jammed(To). makes at(Self, To). }\n"
             "character joe: person { remembered fido: dog. remembered here, there: place.\n"
             "  scene meets { has fido, here. at(Self, here), at(fido, here). bad. }\n"
             "  scene gone { } memory ran { meets. run(Self, there). gone. } }\n"
             "scenario s { makes at(rex, yard). expect within 1s run(joe, shed) failed.\n"
             "  expect within 1s run(joe, roof) succeeded. expect never run(joe, yard). }",
        NULL);
}

static void test_bitten_once_it_avoids_the_next_dog_but_not_a_cat(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        YARD
        "character joe: person { reasons by recall, avoidance. }\n"
        "scenario s { makes at(rex, yard). wait 2s. do bite(rex, joe). wait hide(joe) succeeded.\n"
        "  makes at(rex, kennel), at(joe, yard). wait 30s. makes at(tom, yard). wait 5s.\n"
        "  makes at(pluto, yard). expect within 1s hide(joe). expect 2 times hide(joe). }",
        NULL);
    lz_assert_contains(run.narration, "will remember the fear with rex as critical");
    lz_assert_contains(run.narration, "pluto is like rex");
    lz_assert_contains(run.narration, "hide(joe) has ended it before");
}

static void test_next_mode_is_asked_only_when_the_first_yields_nothing(void **state)
{
    (void)state;
    lz_rehearse(YARD "initially ladder_up. role wary extends person {" MEETS_DOG "}\n"
                     "character joe: wary { memory climbed { meets. climb(Self). safe. }\n"
                     "  reasons by recall, avoidance. }\n"
                     "character ann: wary { reasons by recall, avoidance. } character sam: wary.\n"
                     "scenario s { makes at(rex, yard). wait 5s. expect once climb(joe).\n"
                     "  expect once hide(ann). expect never hide(joe). expect never hide(sam). }",
                NULL);
}

static void test_likeness_lets_a_wolf_stand_for_a_dog(void **state)
{
    (void)state;
    lz_rehearse(YARD
                "role wary extends person {" MEETS_DOG "memory hid { meets. hide(Self). safe. } }\n"
                "character joe: wary { remembered wolf { like dog 0.9. } } character ann: wary.\n"
                "scenario s { makes at(lobo, yard). wait 3s. expect once hide(joe).\n"
                "  expect never hide(ann). }",
                NULL);
}

static void test_scene_with_no_remembered_action_is_a_goal_for_the_planner(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        YARD "action raise(Self: person) { makes ladder_up. takes 1s. }\n"
             "character joe: person {" MEETS_DOG
             "  scene aloft { at(Self, roof). good. } memory somehow { meets. aloft. } }\n"
             "scenario s { makes at(rex, yard). expect within 1s joe chooses raise, climb.\n"
             "  expect within 4s at(joe, roof). wait 1s. }",
        NULL);
    assert_int_equal(run.letters[LZ_MAIL_PLAN_REQUEST], 1);
    lz_assert_contains(run.narration, "notes that somehow worked");
}

static void test_way_with_no_plan_waits_for_news(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        YARD "character joe: person {" MEETS_DOG "memory climbed { meets. climb(Self). safe. } }\n"
             "scenario s { makes at(rex, yard). wait 10s. makes ladder_up.\n"
             "  expect within 1s climb(joe). expect once climb(joe). }",
        NULL);
    assert_int_equal(run.letters[LZ_MAIL_PLAN_REQUEST], 1);
    lz_assert_contains(run.narration, "Joe sets climbed aside: ");
}

static void test_story_is_followed_through_its_own_actions_only(void **state)
{
    (void)state;
    lz_rehearse(
        YARD
        "initially ladder_up. role wary extends person {" MEETS_DOG
        "  scene cornered { at(Self, shed). bad. } }\n"
        "character joe: wary { memory m { meets. hide(Self). cornered. climb(Self). safe. } }\n"
        "character ann: wary { memory n { meets. bite(fido, Self). cornered. climb(Self). "
        "safe. } }\n"
        "scenario s { makes at(rex, yard). wait hide(joe) succeeded.\n"
        "  expect within 1s climb(joe). wait 3s. expect once climb(_). }",
        NULL);
}

static void test_worse_scene_stops_the_running_action_and_cancels_those_scheduled(void **state)
{
    (void)state;
    lz_rehearse(YARD
                "action stroke(Self: person, C: cat) { takes 5s. } action feed(Self: person) { }\n"
                "character joe: person {" MEETS_DOG "memory hid { meets. hide(Self). safe. }\n"
                "  remembered puss: cat. scene sees_cat { has puss. at(Self, P), at(puss, P). }\n"
                "  scene purring { has puss. at(Self, kennel). } scene content { at(Self, kennel). "
                "good. }\n"
                "  memory pet { sees_cat. stroke(Self, puss). purring. feed(Self). content. } }\n"
                "scenario s { makes at(tom, yard). expect within 1s stroke(joe, tom).\n"
                "  makes at(rex, yard). expect within 1s stroke(joe, tom) cancelled.\n"
                "  expect within 1s hide(joe). wait 10s. expect never feed(joe). }",
                NULL);
}

static void test_bad_scene_outranks_a_want_and_a_neutral_one_does_not(void **state)
{
    (void)state;
    lz_rehearse(
        YARD "secret tidy(character). action sweep(Self: person) { makes tidy(Self). takes 5s. "
             "uses legs. }\n"
             "initially ladder_up. character joe: person {" MEETS_DOG
             "  want tidy(Self). memory hid { meets. hide(Self). safe. }\n"
             "  scene sees_cat { has tom. at(Self, P), at(tom, P). } scene aloft { at(Self, roof). "
             "good. }\n"
             "  memory view { sees_cat. climb(Self). aloft. } }\n"
             "scenario s { wait sweep(joe). makes at(tom, yard). wait 2s. makes at(rex, yard).\n"
             "  expect within 1s sweep(joe) cancelled. expect within 1s hide(joe).\n"
             "  expect within 8s tidy(joe). expect never climb(joe). }",
        NULL);
}

static void test_scene_feeds_its_emotion_once(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        YARD "character joe: person { remembered fido: dog.\n"
             "  scene meets { has fido. at(Self, P), at(fido, P). feels fear 1. bad. } }\n"
             "scenario s { makes at(rex, yard). wait 1s. makes at(tom, yard). wait 20s. }",
        NULL);
    assert_int_equal(lz_occurrences(run.trace, "kind:feeling"), 1);
}

static void test_full_memory_forgets_the_scene_recognised_longest_ago(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        YARD "character joe: person { recall { scenes 2. } }\n"
             "scenario s { makes at(rex, yard). do bite(rex, joe). makes at(rex, kennel), at(lobo, "
             "yard).\n"
             "  do bite(lobo, joe). makes at(lobo, kennel), at(tom, yard). do bite(tom, joe).\n"
             "  makes at(tom, kennel). wait 10s. makes at(rex, yard), at(lobo, yard), at(tom, "
             "yard). wait 1s. }",
        NULL);
    assert_int_equal(lz_occurrences(run.narration, "will remember"), 3);
    assert_int_equal(lz_occurrences(run.narration, "reminded of the fear with rex"), 0);
    assert_int_equal(lz_occurrences(run.narration, "reminded of the fear with lobo"), 1);
    assert_int_equal(lz_occurrences(run.narration, "reminded of the fear with tom"), 1);
}

static void test_crowd_shares_its_memories_and_sees_the_dog_among_itself(void **state)
{
    (void)state;
    lz_rehearse(YARD
                "role wary extends person {" MEETS_DOG "memory hid { meets. hide(Self). safe. } }\n"
                "crowd 40 wary.\n"
                "scenario s { makes at(rex, yard). wait 3s. expect 40 times hide(_) succeeded. }",
                NULL);
}

static void test_on_a_map_only_what_is_sensed_stirs_memory(void **state)
{
    (void)state;
    lz_rehearse_on(
        "height 4\nwidth 9\nmap\n@@@@@@@@@\n@Y..d.@S@\n@.....o.@\n@@@@@@@@@\n",
        "kind dog extends character. map \"test.map\" { Y yard. S shed. o gate. d rex: dog. }\n"
        "action cower(Self: wary) { }\n"
        "role wary { at yard. faces east. remembered fido: dog.\n"
        "  scene meets { has fido. at(Self, P), at(fido, P). bad. } scene low { }\n"
        "  memory m { meets. cower(Self). low. } }\n"
        "character joe: wary { sense sight { range 8. } }\n"
        "character ann: wary { sense sight { range 0. } believes at(rex, yard). }\n"
        "scenario s { expect within 2s cower(joe). wait 2s. expect never cower(ann). }",
        NULL);
}

static void test_feelings_reach_wants_reflexes_rules_and_behaviours(void **state)
{
    (void)state;
    lz_rehearse(
        YARD
        "action gasp(Self: person) { } action pray(Self: person) { } action sob(Self: person) { }\n"
        "character a: person { want at(Self, shed) when feeling(Self, fear) > 0.5. }\n"
        "character b: person { reflex gasp when mood(Self) < -0.5. }\n"
        "character c: person { ~scared(Self) -< true. scared(Self) -< feeling(Self, fear) > 0.5.\n"
        "  supertask live { behavior pray assumes scared(Self). } pursues live. }\n"
        "character d: person { supertask live { behavior endure. } pursues live. }\n"
        "scenario s { wait 2s. do bite(rex, a). expect within 1s hide(a).\n"
        "  do bite(rex, b). expect within 1s gasp(b). do bite(rex, c). expect within 1s pray(c).\n"
        "  do bite(rex, d). expect within 1s sob(d). expect once sob(d). expect once pray(c). }",
        "sequential behavior endure() {\n"
        "  with (success_test { (feeling(Self, fear) > 0.5) }) wait; act sob(); }");
}

static void test_emotion_fades_to_its_rest_and_mood_follows(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        "public sun. action smile(Self: character) { } action sigh(Self: character) { }\n"
        "character joe { emotion joy { positive. fades 0.25. } emotion gloom { negative. rests "
        "0.3. }\n"
        "  feels joy 1 when sun. reflex smile when mood(Self) = 0.7.\n"
        "  reflex sigh when sun, feeling(Self, joy) = 0, mood(Self) = -0.3. }\n"
        "scenario s { makes sun. expect within 1s smile(joe). expect within 5s sigh(joe). }",
        NULL);
    lz_assert_contains(run.trace, "kind:feeling,actor:joe,emotion:joy,intensity:1,");
    lz_assert_contains(run.narration, "4.0s  Joe reacts with sigh");
}

static void test_personality_decides_how_much_a_stimulus_stirs(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        "public noise. role person { emotion fear { negative. } feels fear 0.5 when noise. }\n"
        "character plain: person. character timid: person { emotion fear { midpoint 0.1. } }\n"
        "character stoic: person { emotion fear { gain 0.2. } } scenario s { makes noise. wait 1s. "
        "}",
        NULL);
    lz_assert_contains(run.narration, "Plain feels fear 0.5,");
    lz_assert_contains(run.narration, "Timid feels fear 0.944,");
    lz_assert_contains(run.narration, "Stoic feels fear 0.1,");
}

static void test_lesson_sets_a_feeling_which_is_clamped_and_learnt_from(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        YARD "action gasp(Self: person) { } action menace(Self: character, Whom: character) { }\n"
             "on menace(By, Whom) succeeded { Whom learns feeling(Self, fear) += 3. }\n"
             "character thug { played. at yard. }\n"
             "character joe: person { recall { } reflex gasp when feeling(Self, fear) = 1. }\n"
             "scenario s { do menace(thug, joe). expect within 1s gasp(joe). }",
        NULL);
    lz_assert_contains(run.narration, "will remember the fear with thug");
}

static void assert_refused(const char *clauses, const char *message)
{
    lz_play play = {0};
    lz_diags diags = {0};
    lz_text text = {0};
    lz_text_printf(&text, YARD "character joe: person {\n%s\n}", clauses);
    lz_bundle_add(&play.bundle, "test.play", text.items, text.count, &diags);
    assert_false(lz_play_prepare(&play, 1, 10, LZ_NONE, &diags));
    lz_assert_reported(&diags, message);
    LZ_FREE(&text);
    lz_diags_free(&diags);
    lz_play_free(&play);
}

static void test_mistakes_are_reported_with_their_place(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"scene a { has fdo. } remembered fido: dog.",
         ":10:15: error: unknown thing 'fdo'; did you mean 'fido'?"},
        {"remembered fido: dog. scene a { at(fido, yard). }", "'fido' is not in this scene"},
        {"remembered fido: dog. scene a { has fido. at(Self, fido). }",
         "is of kind 'dog', but 'place'"},
        {"remembered rex: dog.", "'rex' is declared already"},
        {"remembered a: a.", "unknown thing 'a'"},
        {"remembered dog { name = 3. }", "every frame has 'name' already"},
        {"scene a { feels fear 2. }", "expected a number from 0 to 1"},
        {"scene a { feels rex 1. }", "'rex' is not an emotion"},
        {"scene a { } memory m { a. hide(Self). }", "goes from one scene to another"},
        {"scene a { } memory m { hide(Self). a. }", "expected a scene"},
        {"scene a { } memory m { a. hide(yard). a. }", "'yard' is of kind 'place'"},
        {"scene a { } memory m { a. b. }", "unknown scene 'b'"},
        {"emotion joy { fades 1. }", "'positive' or 'negative'"},
        {"feels joy 1 when ladder_up. } character ann { emotion joy { positive. }",
         "cannot feel 'joy'"},
        {"emotion rex { negative. }", "'rex' is declared already"},
        {"recall { active 0. }", "from 1 to 128"},
        {"reasons by luck.", "'recall', 'avoidance' or 'script NAME'"},
        {"decides by luck.", "unknown decider 'luck'"},
        {"decides by want. decides by reflex when ladder_up.", "never reached"},
        {"script missing.", "no script defines the function 'missing'"},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_escape_that_failed_is_not_the_first_choice_again),
        cmocka_unit_test(test_only_way_is_tried_three_times_and_again_when_the_scene_returns),
        cmocka_unit_test(test_retry_makes_another_choice_of_what_memory_left_open),
        cmocka_unit_test(test_bitten_once_it_avoids_the_next_dog_but_not_a_cat),
        cmocka_unit_test(test_next_mode_is_asked_only_when_the_first_yields_nothing),
        cmocka_unit_test(test_likeness_lets_a_wolf_stand_for_a_dog),
        cmocka_unit_test(test_scene_with_no_remembered_action_is_a_goal_for_the_planner),
        cmocka_unit_test(test_way_with_no_plan_waits_for_news),
        cmocka_unit_test(test_story_is_followed_through_its_own_actions_only),
        cmocka_unit_test(test_worse_scene_stops_the_running_action_and_cancels_those_scheduled),
        cmocka_unit_test(test_bad_scene_outranks_a_want_and_a_neutral_one_does_not),
        cmocka_unit_test(test_scene_feeds_its_emotion_once),
        cmocka_unit_test(test_full_memory_forgets_the_scene_recognised_longest_ago),
        cmocka_unit_test(test_crowd_shares_its_memories_and_sees_the_dog_among_itself),
        cmocka_unit_test(test_on_a_map_only_what_is_sensed_stirs_memory),
        cmocka_unit_test(test_feelings_reach_wants_reflexes_rules_and_behaviours),
        cmocka_unit_test(test_emotion_fades_to_its_rest_and_mood_follows),
        cmocka_unit_test(test_personality_decides_how_much_a_stimulus_stirs),
        cmocka_unit_test(test_lesson_sets_a_feeling_which_is_clamped_and_learnt_from),
        cmocka_unit_test(test_mistakes_are_reported_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
