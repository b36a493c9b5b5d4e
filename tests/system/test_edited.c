// A save loads by name into a story that has been edited since.
#include "playthrough.h"
#include "rehearse.h"

#include <string.h>

typedef struct versions {
    lz_playthrough before;
    lz_playthrough after;
    lz_text save;
} versions;

static int set_up(void **state)
{
    *state = lz_alloc(1, sizeof(versions));
    return 0;
}

static int tear_down(void **state)
{
    versions *both = *state;
    lz_playthrough_free(&both->before);
    lz_playthrough_free(&both->after);
    LZ_FREE(&both->save);
    free(both);
    return 0;
}

static uint32_t scenario_of(const lz_playthrough *game)
{
    return lz_story_scenario(game->play.story, "s");
}

static void play_and_save(versions *both, const char *story, const char *map, uint32_t ticks)
{
    lz_playthrough_write_story(&both->before, story, map);
    lz_playthrough_start(&both->before, scenario_of(&both->before), NULL);
    lz_playthrough_run(&both->before, ticks);
    lz_playthrough_save(&both->before, &both->save);
}

// Returns the trace of the ticks after the load.
static const char *load_into(versions *both, const char *story, const char *map, uint32_t ticks)
{
    lz_playthrough_free(&both->after);
    lz_playthrough_write_story(&both->after, story, map);
    lz_playthrough_start(&both->after, scenario_of(&both->after), &both->save);
    lz_playthrough_run(&both->after, ticks);
    return lz_text_string(&both->after.trace);
}

static void assert_lacks(const char *text, const char *part)
{
    if (strstr(text, part) != NULL) {
        fail_msg("'%s' is in:\n%s", part, text);
    }
}

#define INN                                                                                        \
    "inn, yard: place. character player { played. at inn. }\n"                                     \
    "public coins(character): number. belief rude(character).\n"                                   \
    "action insult(Self: character, Other: character) { makes coins(Self) += 2. }\n"               \
    "on insult(A, B) succeeded { witnesses learn rude(A). }\n"                                     \
    "scenario s { wait 300ms. do insult(player, ann). wait 1min. }\n"

static void test_edit_that_renumbers_everything_keeps_facts_and_sources(void **state)
{
    versions *both = *state;
    play_and_save(both, INN "character ann { at inn. }", NULL, 30);
    const char *trace = load_into(both,
                                  "cellar: place. visible wet(character). public odd.\n"
                                  "character zed { at inn. initially wet(Self). }\n"
                                  "character ann { at inn. }\n" INN,
                                  NULL, 2);
    assert_string_equal(lz_playthrough_report(&both->after),
                        "Loaded tick 30 by name, as the story has been edited.");
    lz_assert_contains(lz_playthrough_part(&both->after, "world"), "[coins,player,2000]");
    lz_assert_contains(lz_playthrough_part(&both->after, "mind/ann"),
                       "[[rude,player],event,player,3]");
    lz_assert_contains(trace, "{tick:30,kind:fact,fact:at(zed, inn),holds:true}");
    lz_assert_contains(lz_playthrough_part(&both->after, "mind/ann"), "[[wet,zed],seen,null,30]");
    lz_assert_contains(lz_playthrough_part(&both->after, "mind/zed"),
                       "[[at,ann,inn],seen,null,30]");
    assert_lacks(lz_playthrough_part(&both->after, "mind/zed"), "rude");
}

static void test_edit_reports_what_has_no_place_any_more(void **state)
{
    versions *both = *state;
    play_and_save(both, INN "character ann { at inn. } character bob { at yard. }", NULL, 30);
    load_into(both,
              "inn: place. character player { played. at inn. } character bob { at inn. }\n"
              "public coins(character, place): number.",
              NULL, 1);
    const char *report = lz_playthrough_report(&both->after);
    lz_assert_contains(report, "dropped characters (1): the story has no character 'ann'");
    lz_assert_contains(report, "dropped facts (1): the story has no 'yard'");
    lz_assert_contains(report, "dropped facts (1): 'coins' takes other arguments now");
    lz_assert_contains(report, "dropped beliefs (1): the story has no predicate 'rude'");
    lz_assert_contains(report, "dropped scenarios (1): the story has no scenario 's'");
    lz_assert_contains(lz_playthrough_part(&both->after, "world"),
                       "facts:[[at,player,inn],[at,bob,inn]]");
}

static void test_edit_of_the_opening_changes_only_what_play_has_not(void **state)
{
    versions *both = *state;
    play_and_save(both,
                  INN "belief old. belief fresh. character ann { at inn. believes old. }\n"
                      "initially coins(player) = 1, coins(ann) = 1.",
                  NULL, 30);
    load_into(both,
              INN "belief old. belief fresh. character ann { at yard. believes fresh. }\n"
                  "initially coins(player) = 50, coins(ann) = 50.",
              NULL, 1);
    lz_assert_contains(
        lz_playthrough_part(&both->after, "world"),
        "facts:[[at,player,inn],[at,ann,yard],[coins,player,3000],[coins,ann,50000]]");
    const char *ann = lz_playthrough_part(&both->after, "mind/ann");
    lz_assert_contains(ann, "[[fresh],story,null,30]");
    lz_assert_contains(ann, "[[at,ann,yard],");
    assert_lacks(ann, "[old]");
}

#define JUMPY                                                                                      \
    INN "public fines: number. whenever coins(player) > 1 makes fines += 1.\n"                     \
        "action gasp(Self: character). action glare(Self: character).\n"                           \
        "role jumpy { emotion anger { negative. fades 0.01. } feels anger 0.6 when rude(P).\n"     \
        "  reflex gasp when rude(player). }\n"

static void test_edit_fires_new_rules_and_no_old_one_again(void **state)
{
    versions *both = *state;
    play_and_save(both, JUMPY "character ann: jumpy { at inn. }", NULL, 30);
    const char *trace =
        load_into(both,
                  JUMPY "public rich. whenever coins(player) > 1 makes rich.\n"
                        "character ann: jumpy { at inn. reflex glare when rude(P). }",
                  NULL, 30);
    lz_assert_contains(trace, "{tick:30,kind:fact,fact:rich,holds:true}");
    lz_assert_contains(trace, "name:glare,args:[ann],status:succeeded");
    assert_lacks(trace, "fines");
    assert_lacks(trace, "gasp");
    assert_lacks(trace, "kind:feeling");

    // The anger has gone on fading as if nothing had happened.
    lz_playthrough_run(&both->before, 30);
    lz_text expected = {0};
    lz_text_add(&expected, strstr(lz_playthrough_part(&both->before, "mind/ann"), "emotions:"));
    *strchr(expected.items, '}') = '\0';
    lz_assert_contains(expected.items, "anger:[");
    lz_assert_contains(lz_playthrough_part(&both->after, "mind/ann"), expected.items);
    LZ_FREE(&expected);
}

#define BAKERY                                                                                     \
    "cake, pie: item. public baked(item), ordered(item).\n"                                        \
    "action bake(Self: character, It: item) { makes baked(It). takes 3s. }\n"                      \
    "scenario s { makes ordered(pie). makes not ordered(pie). wait 1min. }\n"

static void test_edit_cancels_a_running_act_and_keeps_the_goal_behind_it(void **state)
{
    versions *both = *state;
    play_and_save(both, BAKERY "character ann { want baked(It) when ordered(It). }", NULL, 20);
    const char *trace = load_into(
        both, "bun: item. " BAKERY "character ann { want baked(Dish) when ordered(Dish). }", NULL,
        40);
    lz_assert_contains(lz_playthrough_report(&both->after), "\n  cancelled bake(ann, pie)");
    lz_assert_contains(trace, "{tick:20,kind:action,actor:ann,id:1,name:bake,args:[ann,pie],"
                              "status:cancelled");
    lz_assert_contains(trace, "id:2,name:bake,args:[ann,pie],status:succeeded");

    load_into(both, BAKERY "character ann { want baked(cake) when ordered(cake). }", NULL, 40);
    lz_assert_contains(lz_playthrough_report(&both->after),
                       "dropped goals (1): the character has no want for baked(pie)");
}

#define CHORES                                                                                     \
    "action sweep(Self: character) { takes 1s. } action mop(Self: character) { takes 1s. }\n"      \
    "action dust(Self: character) { takes 1s. }\n"

static void test_edit_keeps_what_is_done_of_a_routine_and_a_supertask(void **state)
{
    versions *both = *state;
    static const char cast[] =
        "character ann { routine clean { goal sweep. then mop. rests 1min. } }\n"
        "character bob { supertask tidy { behavior dust. } pursues tidy. }\n";
    lz_text story = {0};
    lz_text_printf(&story, CHORES "%s", cast);
    play_and_save(both, story.items, NULL, 17);
    lz_assert_contains(lz_text_string(&both->before.trace), "name:mop,args:[ann],status:started");
    lz_text_add(&story, "// An edit.");
    const char *trace = load_into(both, lz_text_string(&story), NULL, 60);
    assert_int_equal(lz_occurrences(trace, "name:mop,args:[ann],status:succeeded"), 1);
    assert_lacks(trace, "name:sweep");
    assert_lacks(trace, "name:dust");
    LZ_FREE(&story);
}

#define BEACON                                                                                     \
    "public oiled, lit, rung. character gus {}\n"                                                  \
    "action bow(Self: character) { takes 1s. }\n"                                                  \
    "action oil(Self: character) { makes oiled. takes 1s. }\n"                                     \
    "action light(Self: character) { needs oiled. makes lit. takes 2s. }\n"                        \
    "action ring(Self: character) { makes rung. takes 1s. }\n"

static void test_edit_keeps_the_position_of_the_plot(void **state)
{
    versions *both = *state;
    play_and_save(both, BEACON "plot alarm { steps bow(gus), oil(gus), light(gus). outcome lit. }",
                  NULL, 30);
    const char *trace = load_into(
        both,
        "public odd. " BEACON "plot alarm { steps bow(gus), oil(gus), light(gus). outcome lit. }",
        NULL, 60);
    assert_int_equal(lz_occurrences(trace, "status:started"), 1);
    lz_assert_contains(trace, "kind:plot,name:alarm,status:succeeded");

    trace = load_into(both,
                      BEACON "plot alarm { steps bow(gus), oil(gus), ring(gus), light(gus).\n"
                             "  outcome lit, rung. }",
                      NULL, 60);
    lz_assert_contains(lz_playthrough_report(&both->after), "the plot 'alarm' was edited");
    assert_lacks(trace, "name:bow");
    lz_assert_contains(trace, "name:ring,args:[gus],status:succeeded");
    lz_assert_contains(trace, "kind:plot,name:alarm,status:succeeded");

    load_into(both, BEACON, NULL, 5);
    lz_assert_contains(lz_playthrough_report(&both->after), "the story has no plot 'alarm'");
}

static const char corridor[] = "height 2\nwidth 17\nmap\n"
                               "H.......f.......Y\n"
                               "........@........\n";

#define WALK                                                                                       \
    "map \"test.map\" { H hall. Y yard. f front. }\n"                                              \
    "action go(Self: character, To: place) { walks to To. makes at(Self, To). }\n"                 \
    "character ann { played. at hall. speed 2. sense sight { range 20. } }\n"                      \
    "character bob { at hall. } scenario s { do go(ann, yard). }\n"

static void test_walk_saved_halfway_ends_at_its_own_target(void **state)
{
    versions *both = *state;
    play_and_save(both, WALK, corridor, 22);
    const char *trace = load_into(both, WALK, corridor, 70);
    lz_assert_contains(lz_playthrough_report(&both->after), "exactly");
    lz_assert_contains(trace, "{tick:82,kind:action,actor:ann,id:1,name:go,args:[ann,yard],"
                              "status:succeeded}");

    trace = load_into(both, WALK "// An edit.", corridor, 70);
    lz_assert_contains(trace, "kind:move,actor:ann,id:2,path:[[4,0],[7,0]]");
    lz_assert_contains(trace, "id:2,name:go,args:[ann,yard],status:succeeded");
    assert_lacks(trace, "tick:22,kind:percept");

    trace = load_into(both, WALK, "height 2\nwidth 17\nmap\nH...@...f.......Y\n........@........\n",
                      99);
    lz_assert_contains(lz_playthrough_report(&both->after),
                       "positions (1): the map has no floor there");
    lz_assert_contains(trace, "id:2,name:go,args:[ann,yard],status:succeeded");
}

static void test_edit_of_the_rate_keeps_the_times_in_seconds(void **state)
{
    versions *both = *state;
    play_and_save(both, INN "character ann { at inn. }", NULL, 30);
    lz_playthrough_write_story(&both->after, INN "character ann { at inn. }", NULL);
    both->after.play.production.rate = 20;
    lz_playthrough_start(&both->after, 0, &both->save);
    assert_string_equal(lz_playthrough_report(&both->after),
                        "Loaded tick 60 by name, as the rate is another.");
    lz_assert_contains(lz_playthrough_part(&both->after, "mind/ann"),
                       "[[rude,player],event,player,6]");
}

#define EDIT_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        EDIT_TEST(test_edit_that_renumbers_everything_keeps_facts_and_sources),
        EDIT_TEST(test_edit_reports_what_has_no_place_any_more),
        EDIT_TEST(test_edit_of_the_opening_changes_only_what_play_has_not),
        EDIT_TEST(test_edit_fires_new_rules_and_no_old_one_again),
        EDIT_TEST(test_edit_cancels_a_running_act_and_keeps_the_goal_behind_it),
        EDIT_TEST(test_edit_keeps_what_is_done_of_a_routine_and_a_supertask),
        EDIT_TEST(test_edit_keeps_the_position_of_the_plot),
        EDIT_TEST(test_walk_saved_halfway_ends_at_its_own_target),
        EDIT_TEST(test_edit_of_the_rate_keeps_the_times_in_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
