#include "order.h"
#include "rehearse.h"

// Once Bob calls, Ann tells him a tale of three lines. Each takes about two seconds.
static const char story[] =
    "include \"lazzi:beats.play\".\n"
    "inn: place. public called, alarm. secret told(character). shoving: interaction.\n"
    "action shove(Self: character, Other: character). action duck(Self: character) { takes 1s. }\n"
    "on shove(Who, Target) succeeded { Target learns prompted(Who, shoving). }\n"
    "action tell(Self: character) { makes told(Self). } action wipe(Self: character) { takes 1h. "
    "}\n"
    "character bob { played. at inn. }\n"
    "character ann { at inn. want told(Self) when called. reflex duck when alarm. routine wipe. }\n"
    "scenario s { %s wait 15s. }";

static const char behaviors[] =
    "sequential behavior tell() { subgoal beat(\"tale\", 3, bob); act tell(); }\n"
    "sequential behavior beat_goal(String beat, int goal, character other) {\n"
    "  precondition { (beat == \"tale\") } subgoal speak(\"Here is part \" + goal + \" of my tale, "
    "friend.\"); }\n"
    "sequential behavior beat_handler(String beat, character who, interaction what) {\n"
    "  precondition { (beat == \"tale\") }\n"
    "  if { (what == agreement) } { subgoal speak(\"So you know it.\"); subgoal skip_beat_goal(2); "
    "}\n"
    "  else if { (what == inquiry) } subgoal repeat_beat_goal(1);\n"
    "  else if { (what == farewell) } subgoal end_beat();\n"
    "  else if { (what == shoving) } { subgoal speak(\"Suit yourself.\"); subgoal abort_beat(); }\n"
    "  else fail_step; }\n"
    "sequential behavior generic_handler(character who, interaction what) {\n"
    "  precondition { (what == thanks) } subgoal speak(\"Any time, \" + who + \".\"); }";

static lz_rehearsed play(const char *cues)
{
    lz_text text = {0};
    lz_text_printf(&text, story, cues);
    lz_rehearsed run = lz_rehearse(lz_text_string(&text), behaviors);
    LZ_FREE(&text);
    assert_int_equal(lz_occurrences(run.narration, "warning"), 0);
    return run;
}

#define BEGIN "makes called. expect within 2s ann says \"part 1\". "

static void test_beat_left_alone_performs_its_goals_in_order(void **state)
{
    (void)state;
    lz_rehearsed run = play(BEGIN);
    lz_assert_in_order(run.narration, "Ann: \"Here is part 1", "part 2", "part 3", "tell(ann).",
                       NULL);
    lz_assert_contains(run.trace, "kind:speech,actor:ann,text:Here is part 2 of my tale, friend.,");
}

static void test_handler_skips_a_goal(void **state)
{
    (void)state;
    lz_rehearsed run =
        play(BEGIN "do address(bob, ann, agreement). expect never ann says \"part 2\".");
    lz_assert_in_order(run.narration, "So you know it.", "part 3", "tell(ann).", NULL);
}

static void test_handler_repeats_a_goal(void **state)
{
    (void)state;
    lz_rehearsed run = play(BEGIN "wait ann says \"part 2\". do address(bob, ann, inquiry).");
    lz_assert_in_order(run.narration, "part 2", "part 1", "part 3", "tell(ann).", NULL);
    assert_int_equal(lz_occurrences(run.narration, "part 2"), 1);
}

static void test_handler_ends_the_beat(void **state)
{
    (void)state;
    play(BEGIN "do address(bob, ann, farewell). expect within 1s told(ann). "
               "expect never ann says \"part 2\".");
}

static void test_physical_act_aborts_the_beat(void **state)
{
    (void)state;
    play(BEGIN "do shove(bob, ann). expect within 1s ann says \"Suit yourself.\". expect never "
               "told(ann).");
}

static void test_generic_handlers_stand_behind_the_beat_and_it_goes_on(void **state)
{
    (void)state;
    lz_rehearsed run = play(BEGIN "do address(bob, ann, thanks). do address(bob, ann, threat).");
    lz_assert_in_order(run.narration, "Any time, bob.", "I want no trouble.", "part 2", "part 3",
                       "tell(ann).", NULL);
}

static void test_answers_leave_a_routine_running_and_repeat(void **state)
{
    (void)state;
    play("do address(bob, ann, agreement). do address(bob, ann, agreement). do shove(bob, ann). "
         "expect 2 times ann says \"glad\". expect once ann says \"Hey!\". "
         "expect never wipe(ann) cancelled.");
}

static void test_stopped_beat_does_not_answer_and_resumes_where_it_was(void **state)
{
    (void)state;
    play(BEGIN "wait ann says \"part 2\". makes alarm. do shove(bob, ann). "
               "expect within 1s ann says \"Hey!\". expect within 15s told(ann). "
               "expect once ann says \"part 1\". expect 2 times ann says \"part 2\".");
}

static void test_library_reaches_workers_from_a_story_anywhere(void **state)
{
    (void)state;
    const char *path = lz_test_file(
        "far.play",
        "include \"lazzi:beats.play\". inn: place. character ann { at inn. }\n"
        "character bob { played. at inn. }\n"
        "scenario s { do address(bob, ann, greeting). expect within 1s ann says \"Hello\". }");
    lz_outcome outcome = lz_test_lazzi("run", path, "--scenario", "s", "--fast", NULL);
    assert_int_equal(outcome.status, 0);
    lz_assert_contains(outcome.out, "Ann: \"Hello.\"");
    lz_outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_beat_left_alone_performs_its_goals_in_order),
        cmocka_unit_test(test_handler_skips_a_goal),
        cmocka_unit_test(test_handler_repeats_a_goal),
        cmocka_unit_test(test_handler_ends_the_beat),
        cmocka_unit_test(test_physical_act_aborts_the_beat),
        cmocka_unit_test(test_generic_handlers_stand_behind_the_beat_and_it_goes_on),
        cmocka_unit_test(test_answers_leave_a_routine_running_and_repeat),
        cmocka_unit_test(test_stopped_beat_does_not_answer_and_resumes_where_it_was),
        cmocka_unit_test(test_library_reaches_workers_from_a_story_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
