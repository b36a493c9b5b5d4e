// What `why` and `why-not` say, on stories that each provoke one answer.
#include "host/why/dossier.h"
#include "rehearse.h"

#include <stdio.h>
#include <string.h>

typedef struct question {
    const char *story; // Its first scenario is played.
    const char *abl;
    const char *who;
    const char *goal; // NULL for `why`.
    uint32_t tick;
} question;

static lz_text answer;

static void prepare(lz_play *play, const question *asked)
{
    lz_diags diags = {0};
    lz_text text = {0};
    lz_text_printf(&text, "%s%s%s", asked->story,
                   strstr(asked->story, "scenario") == NULL ? "\nscenario s { wait 60s. }" : "",
                   asked->abl != NULL ? "\nbehaviors \"test.abl\"." : "");
    lz_bundle_add(&play->bundle, "test.play", text.items, text.count, &diags);
    if (asked->abl != NULL) {
        lz_bundle_add(&play->bundle, "test.abl", asked->abl, strlen(asked->abl), &diags);
    }
    if (!lz_play_prepare(play, 1, 10, LZ_NONE, &diags)) {
        text.count = 0;
        lz_diags_format(&diags, &text);
        fail_msg("%s", lz_text_string(&text));
    }
    LZ_FREE(&text);
    lz_diags_free(&diags);
}

// The reasons in brackets, and then a line for each step: its place, and its text.
static const char *write_answer(const json_t *reply)
{
    answer.count = 0;
    if (!json_is_true(json_object_get(reply, "ok"))) {
        lz_text_add(&answer,
                    json_string_value(json_object_get(json_object_get(reply, "error"), "message")));
        return lz_text_string(&answer);
    }
    const json_t *reasons = json_object_get(reply, "reasons");
    const json_t *steps = json_object_get(reply, "steps");
    lz_text_add(&answer, "[");
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        lz_text_printf(&answer, "%s%s", i > 0 ? " " : "",
                       json_string_value(json_array_get(reasons, i)));
    }
    lz_text_add(&answer, "]\n");
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        assert_non_null(json_object_get(step, "file"));
        lz_text_printf(&answer, "%s:%lld %s\n", json_string_value(json_object_get(step, "file")),
                       json_integer_value(json_object_get(step, "line")),
                       json_string_value(json_object_get(step, "text")));
    }
    return lz_text_string(&answer);
}

static const char *ask(question asked)
{
    lz_play play = {0};
    prepare(&play, &asked);
    json_t *request =
        json_pack("{ss ss*}", "type", asked.goal != NULL ? "why_not" : "why", "goal", asked.goal);
    lz_query query;
    json_t *reply = lz_query_read(
        &play.production, NULL,
        lz_symbols_find(&play.story->object_names, asked.who, strlen(asked.who)), request, &query);
    if (reply == NULL) {
        lz_playback *playback = lz_playback_rehearse(&play, 0);
        lz_dossier dossier;
        lz_dossier_open(&dossier, &playback->ensemble, query.character);
        playback->onlooker = lz_dossier_onlooker(&dossier);
        assert_true(lz_playback_seek(playback, asked.tick + 1, 0, &(lz_diags){0}));
        reply = lz_dossier_answer(&dossier, asked.tick, &query);
        lz_dossier_close(&dossier);
        lz_playback_close(&playback);
    }
    write_answer(reply);
    json_decref(reply);
    json_decref(request);
    lz_play_free(&play);
    return lz_text_string(&answer);
}

static const char *joined(const char *first, const char *second)
{
    static char text[8192];
    snprintf(text, sizeof text, "%s%s", first, second);
    return text;
}

static const char guard[] =
    /* 1 */ "hall, yard: place.\n"
            /* 2 */ "visible armed(character). belief helped(character), stole(character).\n"
            /* 3 */ "action draw(Self: character) { makes armed(Self). }\n"
            /* 4 */ "action help(Self: character). action steal(Self: character).\n"
            /* 5 */ "action shout(Self: character, X: character) { takes 2s. }\n"
            /* 6 */ "action seize(Self: character, X: character) { takes 5s. }\n"
            /* 7 */ "action greet(Self: character, X: character) { takes 5s. }\n"
            /* 8 */ "action duck(Self: character) { takes 3s. }\n"
            /* 9 */ "on steal(C) succeeded { witnesses learn stole(C). }\n"
            /* 10 */ "on help(C) succeeded { witnesses learn helped(C). }\n"
            /* 11 */ "character player { played. at hall. }\n"
            /* 12 */ "role guard {\n"
            /* 13 */ "  [blame] guilty(X) -< stole(X).\n"
            /* 14 */ "  [spare] ~guilty(X) -< helped(X).\n"
            /* 15 */ "  welcome(X) -< helped(X).\n"
            /* 16 */ "  ~welcome(X) -< true. ~guilty(X) -< true.\n"
            /* 17 */ "  supertask watch(X: character) {\n"
            /* 18 */ "    behavior greet(X) assumes welcome(X).\n"
            /* 19 */ "    behavior arrest(X) assumes guilty(X).\n"
            /* 20 */ "    incompatible greet, arrest. }\n"
            /* 21 */ "  reflex duck when armed(player).\n";

static const char arrest[] = "sequential behavior arrest(character x) {\n"
                             "  subgoal warn(x);\n"
                             "  act seize(x); }\n"
                             "sequential behavior warn(character x) {\n"
                             "  precondition { at(x, Place) at(Self, Place) }\n"
                             "  act shout(x); }\n";

static const char *ask_guard(const char *rest, const char *cues, const char *goal, uint32_t tick)
{
    char tail[1024];
    snprintf(tail, sizeof tail,
             "%s }\ncharacter gus: guard { %s pursues watch(player). }\n"
             "scenario s { %s wait 60s. }",
             strstr(rest, "at ") == NULL ? rest : "",
             strstr(rest, "at ") != NULL ? rest : "at hall.", cues);
    return ask((question){joined(guard, tail), arrest, "gus", goal, tick});
}

static void test_why_gives_one_chain_from_the_act_to_the_belief(void **state)
{
    (void)state;
    assert_string_equal(
        ask_guard("", "wait 1s. do steal(player).", NULL, 15),
        "[]\n"
        "test.play:5 shout(gus, player) is under way, since tick 11.\n"
        "test.abl:6 It is a step of the behaviour warn(player).\n"
        "test.abl:6 Gus believes at(player, hall): perceived at tick 0.\n"
        "test.play:23 Gus believes at(gus, hall): from the start.\n"
        "test.abl:2 That is a step of the behaviour arrest(player).\n"
        "test.play:19 Gus's supertask watch chose arrest(player) (tick 10).\n"
        "test.play:19 It assumes guilty(player), which is warranted.\n"
        "test.play:13 For: guilty(player), because stole(player).\n"
        "test.play:9 Gus believes stole(player): learnt at tick 10 from Player, when "
        "steal(player) succeeded.\n"
        "test.play:16 Against that: ~guilty(player), by presumption. This loses, as it is less "
        "specific.\n");
}

static void test_why_says_why_a_character_just_stands_there(void **state)
{
    (void)state;
    const char *text = ask_guard("", "", NULL, 15);
    lz_assert_contains(text, "test.play:23 Gus is doing nothing.");
    lz_assert_contains(text, "test.play:15 Gus has not learnt helped(player).");
    lz_assert_contains(text, "test.play:9 It can be learnt by witnessing steal(player).");
    lz_assert_contains(text, "test.play:21 armed(player) is not so.");
}

static void test_why_not_never_perceived(void **state)
{
    (void)state;
    const char *text = ask_guard("at yard.", "do draw(player).", "duck", 15);
    lz_assert_contains(text, "[never_perceived]");
    lz_assert_contains(text, "test.play:21 armed(player) is true, but Gus has not perceived it.");
    lz_assert_contains(ask_guard("at yard.", "do steal(player).", "seize", 15),
                       "[never_perceived]");
}

static void test_why_not_believes_otherwise(void **state)
{
    (void)state;
    const char *text =
        ask_guard("at yard. believes ~armed(player).", "do draw(player).", "duck", 15);
    lz_assert_contains(text, "[believes_otherwise]");
    lz_assert_contains(text, "test.play:23 Gus believes ~armed(player): from the start. In truth");
}

static void test_why_not_tells_a_right_belief_from_a_wrong_one(void **state)
{
    (void)state;
    lz_assert_contains(ask_guard("", "", "duck", 15), "[not_so]");
}

static void test_why_not_argument_defeated(void **state)
{
    (void)state;
    const char *text =
        ask_guard("prefer spare > blame.", "do help(player). do steal(player).", "arrest", 15);
    lz_assert_contains(text, "[defeated]");
    lz_assert_contains(text, "test.play:14 Against that: ~guilty(player), because helped(player). "
                             "This wins, as 'prefer' ranks it higher.");
}

static void test_why_not_argument_undecided(void **state)
{
    (void)state;
    static const char story[] =
        "public stole, helped. initially stole, helped.\n"
        "action seize(Self: character). action rest(Self: character).\n"
        "character gus { guilty -< stole. ~guilty -< helped.\n"
        "  supertask watch { behavior seize assumes guilty. behavior rest. }\n"
        "  pursues watch. }";
    const char *text = ask((question){story, NULL, "gus", "seize", 15});
    lz_assert_contains(text, "[undecided]");
    lz_assert_contains(text, "This blocks it, as neither is stronger.");
}

static void test_why_not_incompatible(void **state)
{
    (void)state;
    const char *text =
        ask_guard("prefer blame > spare.", "do help(player). do steal(player).", "arrest", 15);
    lz_assert_contains(text, "[incompatible]");
    lz_assert_contains(text, "left out arrest(player), which is incompatible with greet(player)");
}

static void test_why_not_outranked(void **state)
{
    (void)state;
    const char *text = ask_guard("", "do help(player). wait 1s. do draw(player).", "greet", 20);
    lz_assert_contains(text, "[outranked]");
    lz_assert_contains(text,
                       "test.play:21 greet(player) is held back by duck, as a reflex outranks");
}

static void test_why_not_follows_a_behaviour_through_abl(void **state)
{
    (void)state;
    lz_assert_contains(ask_guard("", "do steal(player).", "seize", 10),
                       "test.abl:2 The behaviour has not come to seize yet.");
    lz_assert_contains(ask_guard("", "do steal(player).", "seize", 30), "[doing]");
    lz_assert_contains(ask_guard("", "do steal(player).", "seize", 100), "[done]");
    const char *text = ask_guard("at yard. believes stole(player).", "", "seize", 10);
    lz_assert_contains(text, "test.abl:2 At tick 0 warn(player) failed, as none of its behaviours");
    lz_assert_contains(text, "test.abl:5 at(player, hall) is true, but Gus has not perceived it.");
}

static void test_why_not_says_when_nothing_calls_for_it(void **state)
{
    (void)state;
    lz_assert_contains(ask_guard("", "", "steal", 5), "[no_source]");
    lz_assert_contains(ask((question){joined(guard, "}"), arrest, "player", "duck", 5}),
                       "[played]");
    lz_assert_contains(
        ask_guard("decides by reflex when armed(Self).", "do draw(player).", "duck", 5),
        "switched_off");
}

static void test_why_not_refuses_a_goal_that_it_cannot_read(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"sieze", "did you mean 'seize'?"},
        {"seize(playr)", "did you mean 'player'?"},
        {"seize(player, gus)", "its performer"},
        {"arrest(gus, gus)", "takes 1 argument, not 2"},
        {"seize(player", "ends where ',' or ')' should be"},
        {"duck duck", "expected nothing more"},
        {"seize(gus,gus,gus,gus,gus,gus,gus)", "expected ')'"},
        {"", "ends where the name"},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        lz_assert_contains(ask_guard("", "", cases[i][0], 0), cases[i][1]);
    }
}

static const char thief[] =
    /* 1 */ "hall, vault: place. key: item. public rich(character), rested(character).\n"
            /* 2 */ "secret holds(character, item).\n"
            /* 3 */ "action go(Self: character, To: place) { makes at(Self, To). takes 1s. }\n"
            /* 4 */ "action take(Self: character, I: item) { needs at(Self, P), at(I, P).\n"
            /* 5 */ "  makes holds(Self, I). takes 1s. }\n"
            /* 6 */ "action loot(Self: character) { needs holds(Self, key). makes rich(Self). "
            "takes 1s. }\n"
            /* 7 */ "action nap(Self: character) { makes rested(Self). takes 9s. }\n"
            /* 8 */ "initially at(key, vault).\n"
            /* 9 */ "character tam { at hall. want rich(Self).\n";

static void test_why_shows_the_plan_behind_a_step(void **state)
{
    (void)state;
    const char *story = joined(thief, "believes at(key, vault). }");
    const char *text = ask((question){story, NULL, "tam", NULL, 18});
    lz_assert_contains(text, "test.play:9 take(key) is the next step of Tam's plan for rich(tam)");
    lz_assert_contains(text, "What is left of the plan is take(tam, key), then loot(tam).");
    lz_assert_contains(text, "test.play:10 Tam believes at(key, vault): from the start.");
    lz_assert_contains(ask((question){story, NULL, "tam", "loot", 18}), "[not_yet]");
}

static void test_why_not_no_plan(void **state)
{
    (void)state;
    const char *text = ask((question){joined(thief, "}"), NULL, "tam", "loot", 20});
    lz_assert_contains(text, "[no_plan never_perceived]");
    lz_assert_contains(text,
                       "Knowing the truth, Tam could plan go(tam, vault), then take(tam, key)");
    lz_assert_contains(text, "test.play:4 at(key, vault) is true, but Tam has not perceived it.");
    lz_assert_contains(ask((question){joined(thief, "}"), NULL, "tam", "rich(tam)", 20}),
                       "[no_plan");
}

static void test_why_not_no_plan_blames_the_way_to_a_thing_and_not_the_thing(void **state)
{
    (void)state;
    static const char story[] =
        "hall, vault: place. key: item. public sealed(place). secret holds(character, item).\n"
        "action go(Self: character, To: place) { needs not sealed(To). makes at(Self, To). }\n"
        "action take(Self: character, I: item) { needs at(Self, P), at(I, P).\n"
        "  makes holds(Self, I), not at(I, P). }\n"
        "initially at(key, vault), sealed(vault).\n"
        "character tam { at hall. believes at(key, vault). want holds(Self, key). }";
    lz_assert_contains(
        ask((question){story, NULL, "tam", "take", 20}),
        "which needs at(tam, vault); that comes from go, which needs not sealed(vault)");
}

static void test_why_not_a_goal_of_lower_priority(void **state)
{
    (void)state;
    const char *story = joined(thief, "believes at(key, vault). want rested(Self) priority 5. }");
    lz_assert_contains(ask((question){story, NULL, "tam", "loot", 20}), "[outranked]");
}

// Lamps go on or off in pairs, so no plan lights an odd number, and only a search can find that
// out.
static void test_why_not_out_of_budget(void **state)
{
    (void)state;
    lz_text story = {0};
    lz_text_add(&story, "kind lamp. public lit(lamp).\n"
                        "action on(Self: character, A: lamp, B: lamp) {\n"
                        "  needs A != B, not lit(A), not lit(B). makes lit(A), lit(B). }\n"
                        "action off(Self: character, A: lamp, B: lamp) {\n"
                        "  needs A != B, lit(A), lit(B). makes not lit(A), not lit(B). }\n");
    lz_text goal = {0};
    for (int i = 0; i < 25; i++) {
        lz_text_printf(&story, "l%d: lamp. ", i);
        lz_text_printf(&goal, "%slit(l%d)", i > 0 ? ", " : "", i);
    }
    lz_text_printf(&story, "\ncharacter tam { want %s. }", lz_text_string(&goal));
    lz_assert_contains(ask((question){lz_text_string(&story), NULL, "tam", "lit(l3)", 20}),
                       "[out_of_budget]");
    LZ_FREE(&story);
    LZ_FREE(&goal);
}

static const char shop[] =
    /* 1 */ "broom: item. public dusty, busy.\n"
            /* 2 */ "action sweep(Self: character, I: item) { takes 9s. uses hands, I. }\n"
            /* 3 */ "action serve(Self: character) { takes 9s. uses hands. }\n"
            /* 4 */ "action hum(Self: character) { takes 9s. }\n"
            /* 5 */ "initially dusty.\n"
            /* 6 */ "role keeper { routine tidy { bid 5 when dusty. uses hands.\n"
            /* 7 */ "  goal sweep(broom). }\n"
            /* 8 */ "  routine hum { bid 1 when not dusty. }\n"
            /* 9 */ "  reflex serve when busy uses hands. }\n"
            /* 10 */ "character ann: keeper {} character bea: keeper {}\n";

static void test_why_shows_the_bid_behind_a_routine(void **state)
{
    (void)state;
    const char *text = ask((question){shop, NULL, "ann", NULL, 5});
    lz_assert_contains(text, "test.play:7 sweep(broom) is a goal of Ann's routine tidy");
    lz_assert_contains(text, "test.play:6 At tick 0 Ann takes up tidy, with a bid of 5 in 5.");
    lz_assert_contains(ask((question){shop, NULL, "ann", "hum", 5}),
                       "test.play:8 It bids nothing.");
}

static void test_why_not_resource_busy(void **state)
{
    (void)state;
    const char *text = ask((question){shop, NULL, "bea", "sweep", 5});
    lz_assert_contains(text, "[resource_busy]");
    lz_assert_contains(text, "test.play:2 sweep(ann, broom) is using broom.");
    text = ask((question){joined(shop, "scenario s { wait 1s. makes busy. wait 9s. }"), NULL, "ann",
                          "tidy", 30});
    lz_assert_contains(text, "[resource_busy]");
    lz_assert_contains(text, "serve needs hands.");
}

static void test_why_not_another_way_was_chosen(void **state)
{
    (void)state;
    static const char story[] =
        "action hum(Self: character) { takes 9s. }\n"
        "action nap(Self: character) { takes 9s. }\n"
        "character ann { routine hum { bid 1000. } routine nap { bid 1. } }";
    lz_assert_contains(ask((question){story, NULL, "ann", "nap", 5}), "[not_chosen]");
}

static void test_why_not_tried_and_failed(void **state)
{
    (void)state;
    static const char story[] = "public dark. initially dark.\n"
                                "action aim(Self: character) { chance 0.001. takes 1s. }\n"
                                "character ann { reflex aim when dark. }";
    const char *text = ask((question){story, NULL, "ann", "aim", 30});
    lz_assert_contains(text, "[failed");
    lz_assert_contains(text, "lost a chance");
}

static void test_why_not_blames_the_test_that_fails_whatever_their_order(void **state)
{
    (void)state;
    static const char story[] =
        "pan: item. public broken(item), clean(item). initially broken(pan), clean(pan).\n"
        "action cook(Self: character) { makes not broken(pan), not clean(pan). }\n"
        "character ann { reflex cook when not broken(I), clean(I). }";
    lz_assert_contains(ask((question){story, NULL, "ann", "cook", 5}),
                       "It takes not broken(pan), which is not so.");
}

static const char beacon[] =
    /* 1 */ "public lit, oiled, barred, flooded, rung, seen.\n"
            /* 2 */ "role hero { played. } role guard {}\n"
            /* 3 */ "character player: hero {} character gus: guard {}\n"
            /* 4 */ "action oil(Self: guard) { needs not flooded. makes oiled. takes 1s. }\n"
            /* 5 */ "action light(Self: guard) { needs oiled, not barred. makes lit. takes 2s. }\n"
            /* 6 */ "action unbar(Self: guard) { needs barred. makes not barred. takes 1s. }\n"
            /* 7 */ "action wave(Self: guard) { makes seen. takes 1s. }\n"
            /* 8 */ "action bar(Self: hero) { makes barred. }\n"
            /* 9 */ "action flood(Self: hero) { makes flooded, not oiled. }\n"
            /* 10 */ "plot alarm { steps oil(gus), light(gus). outcome lit.\n";

static const char *ask_plot(const char *rest, const char *who, const char *goal, uint32_t tick)
{
    return ask((question){joined(beacon, rest), NULL, who, goal, tick});
}

static void test_why_traces_a_directive_to_the_threat_behind_it(void **state)
{
    (void)state;
    static const char rest[] = "} scenario s { wait 1.5s. do bar(player). wait 9s. }";
    const char *text = ask_plot(rest, "gus", NULL, 20);
    lz_assert_contains(text, "The director called for unbar(gus)");
    lz_assert_contains(text, "test.play:8 At tick 15 bar(player) threatened the plot");
    lz_assert_contains(text, "test.play:5 It brings about not barred, which light(gus) needs.");
    text = ask_plot(rest, "director", NULL, 20);
    lz_assert_contains(text, "The plot 'alarm' is heading for lit.");
    lz_assert_contains(text, "test.play:10 light(gus) comes later in the plot, after unbar(gus).");
}

static void test_why_not_asks_the_director(void **state)
{
    (void)state;
    lz_assert_contains(ask_plot("}", "director", "light", 5), "[not_yet]");
    lz_assert_contains(ask_plot("}", "director", "wave(gus)", 5), "[no_source]");
    const char *text =
        ask_plot("} scenario s { do flood(player). wait 9s. }", "director", "lit", 9);
    lz_assert_contains(text, "[no_plan]");
    lz_assert_contains(text, "flood(player) threatened the plot");
}

static void test_why_not_forbidden_by_the_director(void **state)
{
    (void)state;
    const char *text = ask_plot("fail flood(player) \"The sluice is stuck.\". }\n"
                                "scenario s { wait 0.2s. do flood(player). wait 9s. }",
                                "player", "flood", 5);
    lz_assert_contains(text, "[forbidden");
    lz_assert_contains(text, "test.play:11 The director made it fail");
    text = ask_plot("never seen. } character hal: guard { reflex wave when oiled. }", "hal", "wave",
                    25);
    lz_assert_contains(text, "[forbidden");
    lz_assert_contains(text,
                       "test.play:11 The director made it fail, as the plot says never seen.");
    lz_assert_contains(ask_plot("never seen. }", "director", "wave(gus)", 5), "[forbidden]");
}

static void test_why_a_failed_expectation_gets_its_why_not(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"expect within 1s loot(tam).", "at(key, vault) is true, but Tam has not perceived it"},
        {"expect within 1s rich(tam).", "Tam wants rich(tam), but can find no plan"},
        {"expect within 1s tam chooses loot.", "Tam wants rich(tam), but can find no plan"},
        {"makes at(key, hall). wait 5s. expect never take(tam, _).",
         "is the next step of Tam's plan"},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        char rest[256];
        snprintf(rest, sizeof rest, "} scenario s { %s }", cases[i][0]);
        lz_outcome run =
            lz_test_lazzi("test", lz_test_file("thief.play", joined(thief, rest)), NULL);
        assert_int_equal(run.status, 1);
        lz_assert_contains(run.out, cases[i][1]);
        lz_outcome_free(&run);
    }
}

static int free_answer(void **state)
{
    (void)state;
    LZ_FREE(&answer);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_why_gives_one_chain_from_the_act_to_the_belief),
        cmocka_unit_test(test_why_says_why_a_character_just_stands_there),
        cmocka_unit_test(test_why_not_never_perceived),
        cmocka_unit_test(test_why_not_believes_otherwise),
        cmocka_unit_test(test_why_not_tells_a_right_belief_from_a_wrong_one),
        cmocka_unit_test(test_why_not_argument_defeated),
        cmocka_unit_test(test_why_not_argument_undecided),
        cmocka_unit_test(test_why_not_incompatible),
        cmocka_unit_test(test_why_not_outranked),
        cmocka_unit_test(test_why_not_follows_a_behaviour_through_abl),
        cmocka_unit_test(test_why_not_says_when_nothing_calls_for_it),
        cmocka_unit_test(test_why_not_refuses_a_goal_that_it_cannot_read),
        cmocka_unit_test(test_why_shows_the_plan_behind_a_step),
        cmocka_unit_test(test_why_not_no_plan),
        cmocka_unit_test(test_why_not_no_plan_blames_the_way_to_a_thing_and_not_the_thing),
        cmocka_unit_test(test_why_not_a_goal_of_lower_priority),
        cmocka_unit_test(test_why_not_out_of_budget),
        cmocka_unit_test(test_why_shows_the_bid_behind_a_routine),
        cmocka_unit_test(test_why_not_resource_busy),
        cmocka_unit_test(test_why_not_another_way_was_chosen),
        cmocka_unit_test(test_why_not_tried_and_failed),
        cmocka_unit_test(test_why_not_blames_the_test_that_fails_whatever_their_order),
        cmocka_unit_test(test_why_traces_a_directive_to_the_threat_behind_it),
        cmocka_unit_test(test_why_not_asks_the_director),
        cmocka_unit_test(test_why_not_forbidden_by_the_director),
        cmocka_unit_test(test_why_a_failed_expectation_gets_its_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, free_answer);
}
