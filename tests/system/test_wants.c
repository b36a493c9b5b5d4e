#include "rehearse.h"

#include <string.h>

#define ARMOURY                                                                                    \
    "hall, yard, cellar: place. sword, axe: item. secret armed(character).\n"                      \
    "action go(Self: character, To: place) { needs not at(Self, To). makes at(Self, To). takes "   \
    "1s. }\n"                                                                                      \
    "action take(Self: character, I: item, P: place) { needs at(Self, P), at(I, P). makes "        \
    "armed(Self), not at(I, P). takes 1s. }\n"

static void test_item_taken_by_another_leads_to_a_new_plan(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        ARMOURY
        "initially at(sword, yard), at(axe, cellar).\n"
        "character quick { at yard. want armed(Self). }\n"
        "character slow { at hall. believes at(sword, yard). want armed(Self). }\n"
        "action hint { makes knows(slow, at(axe, cellar)). }\n"
        "scenario s { wait go(slow, yard). do hint. wait take(quick, sword, yard) succeeded.\n"
        "  expect within 5s take(slow, axe, cellar) succeeded. expect never take(slow, sword, _). "
        "}",
        NULL);
    assert_int_equal(lz_occurrences(run.trace, "actor:slow,decider:want,chosen:[go,take]"), 2);
}

static void test_character_with_no_plan_tries_again_when_its_beliefs_change(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        ARMOURY
        "public raining. initially at(axe, cellar). character ann { at hall. want armed(Self). }\n"
        "scenario s { wait ann chooses nothing. makes raining. wait 10s. makes knows(ann, at(axe, "
        "cellar)).\n"
        "  expect within 5s armed(ann). }",
        NULL);
    lz_assert_contains(run.narration, "sets it aside");
    assert_int_equal(run.letters[LZ_MAIL_PLAN_REQUEST], 2);
}

static void test_actions_that_need_each_other_end_in_a_message(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        "secret hen(character), egg(character).\n"
        "action lay(Self: character) { needs hen(Self). makes egg(Self). } action hatch(Self: "
        "character) { needs egg(Self). makes hen(Self). }\n"
        "character ann { want egg(Self). } scenario s { wait ann chooses nothing. wait 5s. }",
        NULL);
    lz_assert_contains(run.narration, "hen(ann)");
    assert_int_equal(run.letters[LZ_MAIL_PLAN_REQUEST], 1);
}

static void test_step_that_fails_for_a_secret_reason_is_not_repeated(void **state)
{
    (void)state;
    lz_rehearse("secret rich(character), paid(character). bob: character.\n"
                "action beg(Self: character) { needs rich(bob). makes paid(Self). }\n"
                "character ann { believes rich(bob). want paid(Self). } scenario s { wait 10s. "
                "expect once beg(ann) failed. }",
                NULL);
}

static void test_step_that_loses_its_chance_is_tried_again(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        "secret won(character). action bet(Self: character) { chance 0.05. makes won(Self). }\n"
        "character ann { want won(Self). } scenario s { wait won(ann). }",
        NULL);
    assert_true(lz_occurrences(run.trace, "status:failed") > 0);
}

static void test_goal_outlives_its_condition_and_yields_to_a_higher_one(void **state)
{
    (void)state;
    lz_rehearse(ARMOURY
                "public bell, fire. initially at(axe, cellar).\n"
                "character ann { at hall. believes at(axe, cellar). want armed(Self) when bell. "
                "want at(Self, yard) when fire priority 1. }\n"
                "scenario s { makes bell. makes not bell. wait go(ann, cellar). makes fire. wait "
                "go(ann, yard) succeeded.\n"
                "  wait take(ann, axe, cellar) succeeded. expect never go(ann, _) cancelled. }",
                NULL);
}

static void test_plans_apply_general_rules(void **state)
{
    (void)state;
    lz_rehearse(
        ARMOURY
        "visible warm(character). whenever character(C), at(C, cellar) makes warm(C).\n"
        "character ann { at hall. want warm(Self). } scenario s { expect within 3s warm(ann). }",
        NULL);
}

static void test_objectives_follow_what_the_player_really_does(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        ARMOURY "initially at(sword, yard), at(axe, cellar).\n"
                "character ann { played. at hall. believes at(sword, yard). want armed(Self). }\n"
                "scenario s { wait 3s. do go(ann, cellar). wait 1s. do take(ann, axe, cellar). "
                "wait 1s. expect 1 times go(ann, _). }",
        NULL);
    lz_assert_contains(run.trace, "name:go,args:[ann,yard],status:started,goal:armed(ann)");
    lz_assert_contains(run.trace, "name:go,args:[ann,yard],status:cancelled");
    lz_assert_contains(run.trace, "name:take,args:[ann,axe,cellar],status:started,goal:armed(ann)");
    assert_int_equal(lz_occurrences(run.trace, "kind:objective"), 4);
}

static void test_crowd_plans_in_parallel_and_support_characters_get_no_mail(void **state)
{
    (void)state;
    lz_rehearsed run =
        lz_rehearse(ARMOURY "extra: character. initially at(extra, yard). role r { want at(Self, "
                            "yard). } crowd 200 r in hall.\n"
                            "scenario s { wait 1.5s. expect 200 times go(_, yard) succeeded. }",
                    NULL);
    assert_int_equal(run.letters[LZ_MAIL_PLAN_REQUEST], 200);
    assert_int_equal(lz_occurrences(run.trace, "actor:extra"), 0);
}

// A storyline is its major acts with their results, and its ending.
static void add_storyline(const lz_story *story, const char *trace, lz_symbols *storylines)
{
    lz_text storyline = {0};
    for (const char *line = trace; *line != '\0'; line = strchr(line, '\n') + 1) {
        json_t *event = json_loadb(line, strcspn(line, "\n"), 0, NULL);
        const char *kind = json_string_value(json_object_get(event, "kind"));
        const char *name = json_string_value(json_object_get(event, "name"));
        if (strcmp(kind, "ending") == 0) {
            lz_text_add(&storyline, name);
        } else if (strcmp(kind, "action") == 0 &&
                   story->actions.items[lz_symbols_find(&story->action_names, name, strlen(name))]
                           .major > 0) {
            lz_text_printf(&storyline, "%s %s, ", name,
                           json_string_value(json_object_get(event, "status")));
        }
        json_decref(event);
    }
    lz_symbols_intern(storylines, storyline.items, storyline.count);
    LZ_FREE(&storyline);
}

static void test_kidnapping_has_forty_events_and_ten_storylines(void **state)
{
    (void)state;
    const char *path = LZ_PROJECT_DIR "/configs/stories/kidnap.play";
    lz_diags diags = {0};
    lz_bundle bundle = {.reads_files = true};
    lz_bundle_open(&bundle, path, (lz_span){0}, &diags);
    lz_story *story = lz_story_compile(&bundle, LZ_NONE, &diags);
    lz_symbols storylines = {0};
    for (uint32_t i = 0; i < story->scenarios.count; i++) {
        const char *file = lz_test_file("trace", "");
        lz_outcome outcome =
            lz_test_lazzi("run", path, "--scenario", story->scenarios.items[i].name, "--fast",
                          "--embedded", "--trace", file, NULL);
        assert_int_equal(outcome.status, 0);
        lz_source *trace = lz_source_read(file, (lz_span){0}, &diags);
        add_storyline(story, trace->text, &storylines);
        if (i == lz_story_scenario(story, "baseline")) {
            assert_true(lz_occurrences(trace->text, "\"kind\": \"action\"") / 2 >= 40);
        }
        lz_source_destroy(&trace);
        lz_outcome_free(&outcome);
    }
    assert_true(lz_symbols_count(&storylines) >= 10);
    lz_symbols_free(&storylines);
    lz_story_destroy(&story);
    lz_bundle_free(&bundle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_item_taken_by_another_leads_to_a_new_plan),
        cmocka_unit_test(test_character_with_no_plan_tries_again_when_its_beliefs_change),
        cmocka_unit_test(test_actions_that_need_each_other_end_in_a_message),
        cmocka_unit_test(test_step_that_fails_for_a_secret_reason_is_not_repeated),
        cmocka_unit_test(test_step_that_loses_its_chance_is_tried_again),
        cmocka_unit_test(test_goal_outlives_its_condition_and_yields_to_a_higher_one),
        cmocka_unit_test(test_plans_apply_general_rules),
        cmocka_unit_test(test_objectives_follow_what_the_player_really_does),
        cmocka_unit_test(test_crowd_plans_in_parallel_and_support_characters_get_no_mail),
        cmocka_unit_test(test_kidnapping_has_forty_events_and_ten_storylines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
