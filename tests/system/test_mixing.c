#include "order.h"
#include "rehearse.h"

// Ann sweeps the shop. At 2 s she comes to want something else, which takes her 3 s.
static const char shop[] =
    "shop, yard: place. broom: item. bob: character. public called, alarm. secret "
    "obliged(character).\n"
    "initially at(bob, yard).\n"
    "action sweep(Self: character) { takes 8s. } action hum(Self: character) { takes 8s. }\n"
    "action unlock(Self: character). action duck(Self: character) { takes 1s. }\n"
    "action oblige(Self: character) { makes obliged(Self). takes 3s. uses eyes. }\n"
    "character ann { at shop. believes at(bob, yard). want obliged(Self) when called. reflex duck "
    "when alarm.\n"
    "  routine clean { rests 1h. uses hands, broom. at shop. seems calm.\n"
    "    leaving \"It can wait.\". returning \"Where was I?\".\n"
    "    goal unlock. then sweep. %s } %s }\n"
    "%s\n"
    "scenario s { wait 2s. makes %s. wait 20s. expect once unlock(ann). }";

typedef struct variation {
    const char *routine;
    const char *character;
    const char *story;
    const char *trigger;
    const char *abl;
} variation;

static const char *or_else(const char *text, const char *otherwise)
{
    return text != NULL ? text : otherwise;
}

static const char *play(variation chosen)
{
    lz_text story = {0};
    lz_text_printf(&story, shop, or_else(chosen.routine, ""), or_else(chosen.character, ""),
                   or_else(chosen.story, ""), or_else(chosen.trigger, "called"));
    const char *narration = lz_rehearse(lz_text_string(&story), chosen.abl).narration;
    LZ_FREE(&story);
    return narration;
}

static void test_routine_goes_on_alongside_what_it_fits_with(void **state)
{
    (void)state;
    const char *told = play((variation){.story = "demands oblige uses voice at shop seems calm."});
    lz_assert_in_order(told, "Ann goes on with clean alongside oblige.", "oblige(ann).", NULL);
    assert_int_equal(lz_occurrences(told, "cancelled") + lz_occurrences(told, "Ann: "), 0);
}

static void test_each_kind_of_resource_makes_it_leave_and_return(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"demands oblige uses hands.", "leaves clean, as oblige needs hands."},
        {"demands oblige at yard.", "leaves clean, as oblige is at yard."},
        {"demands oblige at bob.", "leaves clean, as oblige is at yard."},
        {"demands oblige uses Tool when item(Tool).", "leaves clean, as oblige needs broom."},
        {"demands oblige seems afraid.", "leaves clean, as oblige must seem afraid."},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        lz_assert_in_order(play((variation){.story = cases[i][0]}), cases[i][1],
                           "Ann: \"It can wait.\"", "sweep(ann) is cancelled.", "oblige(ann).",
                           "Ann returns to clean.", "Ann: \"Where was I?\"", "sweep(ann).", NULL);
    }
}

static void test_goal_is_reduced_to_the_first_form_that_fits(void **state)
{
    (void)state;
    const char *told =
        play((variation){.routine = "reduced duck uses hands. reduced hum uses voice.",
                         .story = "demands oblige uses hands."});
    lz_assert_in_order(told, "Ann reduces sweep to hum, as oblige needs hands.", "hum(ann).", NULL);
    assert_int_equal(lz_occurrences(told, "sweep(ann)."), 1);
    assert_int_equal(lz_occurrences(told, "Ann: "), 0);
}

static void test_goal_is_put_off_for_one_that_fits(void **state)
{
    (void)state;
    const char *told = play((variation){.routine = "goal hum uses voice when called.",
                                        .story = "demands oblige uses hands."});
    lz_assert_in_order(told, "Ann puts off sweep for hum, as oblige needs hands.", "hum(ann).",
                       "sweep(ann).", NULL);
    assert_int_equal(lz_occurrences(told, "Ann: "), 0);
}

static void test_another_routine_fills_in_while_one_is_left(void **state)
{
    (void)state;
    const char *told =
        play((variation){.character = "routine hum { bid 1 when called. rests 1h. uses voice. }",
                         .story = "demands oblige uses hands."});
    lz_assert_in_order(told, "It can wait.", "Ann takes up hum", "Ann returns to clean.",
                       "Where was I?", NULL);
}

static void test_successor_of_a_lapsed_routine_makes_the_transition_in(void **state)
{
    (void)state;
    const char *told = play((variation){
        .routine = "while not obliged(Self).",
        .character =
            "routine hum { bid 1 when obliged(Self). rests 1h. returning \"That's done.\". }",
        .story = "demands oblige uses hands."});
    lz_assert_in_order(told, "It can wait.", "Ann drops clean.", "Ann takes up hum", "That's done.",
                       NULL);
    assert_int_equal(lz_occurrences(told, "Where was I?"), 0);
}

static void test_reflex_leaves_no_time_for_excuses(void **state)
{
    (void)state;
    const char *told = play((variation){.trigger = "alarm"});
    lz_assert_in_order(told, "leaves clean, as duck leaves no room for it.", "duck(ann).",
                       "Ann returns to clean.", NULL);
    assert_int_equal(lz_occurrences(told, "Ann: "), 0);
}

static void test_rival_waits_for_the_way_out(void **state)
{
    (void)state;
    const char *told = play((variation){
        .story = "demands oblige at yard. action shelve(Self: character) { takes 2s. }",
        .abl = "sequential behavior on_stop_sweep() { act shelve(); act say(\"There.\"); }"});
    lz_assert_in_order(told, "shelve(ann).", "Ann: \"There.\"", "oblige(ann).", NULL);
}

static void test_routine_does_not_return_between_two_steps_of_a_plan(void **state)
{
    (void)state;
    const char *told = play((variation){
        .character = "want thanked(Self) when obliged(Self).",
        .story = "secret thanked(character). demands oblige uses hands.\n"
                 "action bow(Self: character) { makes thanked(Self). takes 3s. uses hands. }"});
    lz_assert_in_order(told, "It can wait.", "oblige(ann).", "bow(ann).", "returns to clean", NULL);
    assert_int_equal(lz_occurrences(told, "Ann: "), 2);
}

static void test_goal_is_achieved_once_whichever_tick_interrupts_it(void **state)
{
    (void)state;
    for (uint32_t run = 0; run < 16; run++) {
        lz_text story = {0};
        lz_text_printf(
            &story,
            "public alarm. secret open(character). action duck(Self: character) { takes 1s. }\n"
            "action unlock(Self: character) { makes open(Self). takes 1s. }\n"
            "action kick(Self: character) { makes open(Self). takes 1s. } action enter(Self: "
            "character).\n"
            "character ann { reflex duck when alarm uses hands.\n"
            "  routine arrive { rests 1h. uses hands. goal unlock. %s then enter. } }\n"
            "scenario s { wait %ums. makes alarm. wait 8s. expect once enter(ann). }",
            run % 2 == 0 ? "" : "reduced kick uses legs.", 700 + run / 2 * 100);
        const char *trace = lz_rehearse(lz_text_string(&story), NULL).trace;
        assert_int_equal(lz_occurrences(trace, "name:unlock,args:[ann],status:succeeded") +
                             lz_occurrences(trace, "name:kick,args:[ann],status:succeeded"),
                         1);
        LZ_FREE(&story);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_routine_goes_on_alongside_what_it_fits_with),
        cmocka_unit_test(test_each_kind_of_resource_makes_it_leave_and_return),
        cmocka_unit_test(test_goal_is_reduced_to_the_first_form_that_fits),
        cmocka_unit_test(test_goal_is_put_off_for_one_that_fits),
        cmocka_unit_test(test_another_routine_fills_in_while_one_is_left),
        cmocka_unit_test(test_successor_of_a_lapsed_routine_makes_the_transition_in),
        cmocka_unit_test(test_reflex_leaves_no_time_for_excuses),
        cmocka_unit_test(test_rival_waits_for_the_way_out),
        cmocka_unit_test(test_routine_does_not_return_between_two_steps_of_a_plan),
        cmocka_unit_test(test_goal_is_achieved_once_whichever_tick_interrupts_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
