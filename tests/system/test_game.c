// A world that the game owns: steps, acts and their results, facts, perception and routes.
#include "driver.h"
#include "rehearse.h"

#include <string.h>

#define RESULT "{'type':'result','id':%d,'status':'%s'}"
#define FACTS(list) "{'type':'facts','facts':[" list "]}"
#define SEES(who, list) "{'type':'perceive','character':'" who "','subjects':[" list "]}"
#define GUEST(name, place) "{'type':'spawn','role':'guest','character':'" name "','at':'" place "'}"
#define BELIEVE(who, list) "{'type':'believe','character':'" who "','facts':[" list "]}"

static lz_driver *open_inn(const char *more)
{
    lz_driver *game = lz_driver_open_shipped("inn.yaml", more, LZ_NONE);
    lz_driver_ask(game, "{'type':'hello','acts':['go','greet','warn','sit','gamble','pour']}");
    return game;
}

static void test_game_hello_says_what_each_side_lacks(void **state)
{
    (void)state;
    lz_driver *game = lz_driver_open_shipped("inn.yaml", NULL, LZ_NONE);
    lz_assert_contains(lz_driver_ask(game, "{'type':'hello','acts':['go','sit','fly','warn']}"),
                       "step:1,missing:[greet,draw_sword],unknown:[fly],acts:[]");
    lz_assert_contains(lz_driver_step(game, 2, SEES("keeper", "'player'")), "acts:[]");
    lz_driver_await(
        game,
        "{tick:11,kind:action,actor:keeper,id:1,name:greet,args:[keeper,player],status:succeeded}");
    lz_assert_contains(lz_driver_ask(game, "{'type':'hello'}"), "missing:[greet,draw_sword]");
    lz_driver_close(game);
}

static void test_game_word_overrides_the_story_unless_it_leaves_that_to_judge(void **state)
{
    (void)state;
    static const struct {
        const char *result;
        const char *event;
        bool pays;
    } cases[] = {
        {"'succeeded'", "status:succeeded}", true},
        {"'done'", "status:failed,reason:it needs owns(player, _)}", false},
        {"'failed','reason':'no dice'", "status:failed,reason:the game says: no dice}", false},
        {"'cancelled'", "status:cancelled}", false},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        lz_driver *game =
            open_inn("secret owns(character, item), lost(item). initially owns(player, stool).\n"
                     "action gamble(Self: character) { needs owns(Self, Stake). chance 0. makes "
                     "lost(Stake). }");
        lz_driver_step(game, 1, "{'type':'do','action':'gamble','args':['player']}");
        int id = lz_driver_act(game, "gamble");
        lz_driver_step(game, 50, FACTS("'not owns(player, _)'"));
        assert_int_equal(lz_occurrences(lz_driver_trace(game), "kind:action"), 1);
        lz_driver_step(game, 1, "{'type':'result','id':%d,'status':%s}," RESULT, id,
                       cases[i].result, id, "succeeded");
        lz_driver_step(game, 1, RESULT "," RESULT, id, "succeeded", 999, "failed");
        lz_assert_contains(lz_driver_trace(game), cases[i].event);
        assert_int_equal(lz_occurrences(lz_driver_trace(game), "kind:action"), 2);
        assert_int_equal(lz_occurrences(lz_driver_trace(game), "fact:lost(stool)"), cases[i].pays);
        lz_driver_close(game);
    }
}

static void test_game_never_gives_two_characters_one_chair(void **state)
{
    (void)state;
    lz_driver *game = open_inn(NULL);
    lz_driver_step(game, 5,
                   GUEST("ann", "hall") "," GUEST("bob", "hall") "," GUEST("cid", "hall") "," FACTS(
                       "'tired(ann)','tired(bob)','tired(cid)'"));
    int first = lz_driver_act(game, "sit");
    lz_assert_contains(lz_driver_step(game, 20, "{'type':'take','character':'ann'}"),
                       "acts:[],cancels:[1]");
    lz_assert_contains(lz_driver_step(game, 1, RESULT, first, "cancelled"), "args:[bob,stool]");
    lz_driver_act(game, "sit");
    lz_assert_contains(lz_driver_step(game, 1, "{'type':'remove','character':'bob'}"),
                       "args:[cid,stool]");
    int third = lz_driver_act(game, "sit");

    lz_driver_step(game, 1,
                   "{'type':'do','action':'sit','args':['player','stool'],'status':'done'}");
    lz_assert_contains(lz_driver_trace(game),
                       "status:failed,reason:another is using what it needs");
    lz_assert_contains(
        lz_driver_step(
            game, 1, "{'type':'do','action':'sit','args':['player','stool'],'status':'succeeded'}"),
        "acts:[],cancels:[3]");
    lz_assert_contains(
        lz_driver_step(game, 9, RESULT ",{'type':'release','character':'ann'}", third, "succeeded"),
        "acts:[]");
    lz_assert_contains(lz_driver_ask(game, "{'type':'state','predicate':'seated'}"),
                       "facts:[seated(player, stool)]");
    lz_driver_close(game);
}

static void test_game_route_follows_the_walkers_beliefs(void **state)
{
    (void)state;
    lz_driver *game = open_inn(NULL);
    lz_assert_contains(
        lz_driver_step(game, 3, GUEST("ann", "yard") "," FACTS("'raining','~open(front_door)'")),
        "to:hall,route:[{door:front_door,place:hall}]}]");
    int id = lz_driver_act(game, "go");
    lz_assert_contains(
        lz_driver_step(game, 3, BELIEVE("ann", "'~open(front_door)'")),
        "routes:[{id:1,route:[{door:back_door,place:kitchen},{door:hatch,place:hall}]}]");
    lz_assert_contains(lz_driver_ask(game, "{'type':'hello'}"), "route:[{door:back_door");
    lz_assert_contains(
        lz_driver_step(game, 3,
                       FACTS("'at(ann, kitchen)','~open(hatch)'") "," SEES("ann", "'hatch'")),
        "cancels:[1]");
    lz_assert_contains(lz_driver_ask(game, "{'type':'hello'}"), "cancelled:true");
    lz_driver_step(game, 1, RESULT, id, "cancelled");
    lz_assert_contains(lz_driver_trace(game), "status:failed,reason:it knows no way to hall");
    lz_driver_close(game);
}

static void test_game_leaves_a_walk_in_the_background_to_lazzi(void **state)
{
    (void)state;
    lz_driver *game = open_inn(NULL);
    lz_driver_step(game, 3, GUEST("ann", "yard") "," FACTS("'raining','~open(front_door)'"));
    lz_assert_contains(
        lz_driver_step(game, 1, "{'type':'detail','character':'ann','level':'background'}"),
        "cancels:[1]");
    lz_assert_contains(lz_driver_ask(game, "{'type':'hello'}"), "acts:[]");
    lz_driver_await(game, "fact:~open(front_door),source:failure");
    lz_driver_await(game, "fact:at(ann, kitchen),holds:true");
    lz_driver_step(game, 1, "{'type':'detail','character':'ann','level':'full'}");
    lz_driver_await(game, "to:hall,route:[],status:started");
    lz_driver_step(game, 1, RESULT, 1, "succeeded");
    lz_assert_contains(lz_driver_trace(game), "args:[ann,hall],status:succeeded");
    lz_driver_close(game);
}

static void test_game_says_who_perceives_what(void **state)
{
    (void)state;
    lz_driver *game =
        open_inn("visible cloaked(character). belief threat(character), saw_it.\n"
                 "character spy { at hall. sense sight { hides Subject when cloaked(Subject).\n"
                 "    alerts threat(Subject) when armed(Subject). } sense hearing. }\n"
                 "character ann { at yard. } character bob { at yard. }\n"
                 "on draw_sword(C) { witnesses learn saw_it. }");
    lz_driver_step(game, 1,
                   SEES("bob", "") ",{'type':'perceive','character':'spy','sense':'sight','"
                                   "subjects':['player','ann'],'strengths':[0.25,1]}");
    lz_driver_step(game, 1,
                   FACTS("'cloaked(ann)'") ",{'type':'do','action':'draw_sword','args':['player'],'"
                                           "status':'succeeded'}");
    const char *beliefs = lz_driver_ask(game, "{'type':'beliefs','character':'spy'}");
    lz_assert_contains(beliefs, "sight(player) = 0.25");
    lz_assert_contains(beliefs, "threat(player)");
    lz_assert_contains(beliefs, "saw_it");
    assert_null(strstr(beliefs, "sight(ann)"));
    assert_null(strstr(beliefs, "keeper")); // It shares the place, but the game has not listed it.
    lz_assert_contains(lz_driver_ask(game, "{'type':'beliefs','character':'ann'}"), "saw_it");
    assert_null(strstr(lz_driver_ask(game, "{'type':'beliefs','character':'bob'}"), "armed"));
    assert_null(strstr(lz_driver_ask(game, "{'type':'beliefs','character':'keeper'}"), "saw_it"));

    lz_driver_step(game, 1, SEES("bob", "'player'") "," SEES("spy", ""));
    lz_assert_contains(lz_driver_ask(game, "{'type':'beliefs','character':'bob'}"),
                       "armed(player)");
    lz_driver_step(game, 1, FACTS("'not armed(player)'"));
    assert_null(strstr(lz_driver_ask(game, "{'type':'beliefs','character':'bob'}"), "armed"));
    beliefs = lz_driver_ask(game, "{'type':'beliefs','character':'spy'}");
    lz_assert_contains(beliefs, "armed(player)");
    assert_null(strstr(beliefs, "threat"));
    lz_driver_close(game);
}

static void test_game_facts_apply_in_order_and_rules_see_them_together(void **state)
{
    (void)state;
    lz_driver *game = lz_driver_open("hall, yard: place. ann: character. visible gold(character): "
                                     "number. secret poor(character), rich(character).\n"
                                     "whenever at(C, _), gold(C) < 1 makes poor(C). whenever at(C, "
                                     "hall), gold(C) > 3 makes rich(C).",
                                     NULL);
    lz_driver_step(game, 1,
                   FACTS("' at( ann,yard ) ','at(ann, hall).','gold(ann) = 2','gold(ann) += "
                         "1.7496','gold(ann)-=-0.25'"));
    lz_assert_contains(lz_driver_ask(game, "{'type':'state'}"),
                       "facts:[at(ann, hall),gold(ann) = 4,rich(ann)]");
    lz_driver_close(game);
}

static void test_game_bad_input_gets_its_cause_and_changes_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"'type':'hello','protocol':2", "bad_protocol"},
        {"'type':'hello','acts':[1]", "item 1 of 'acts' must be a string"},
        {"'type':'step','step':0", "out_of_step,message:the next step is 1, not 0"},
        {"'type':'step','step':'1'", "'step' must be a whole number"},
        {"'type':'step','ticks':1001", "from 1 to 1000"},
        {"'type':'step','inputs':{}", "'inputs' must be a list"},
        {"'type':'step','events':'speech'", "'events' must be a list"},
        {"'type':'result','id':1,'status':'ok'", "'succeeded', 'failed', 'cancelled' or 'done'"},
        {"'type':'result','status':'done'", "needs the 'id'"},
        {"'type':'facts','facts':['raining','at(keeper)']",
         "in 'at(keeper)': 'at' takes 2 arguments"},
        {"'type':'facts','facts':['armed(keeper, hall)']", "'armed' takes 1 argument}"},
        {"'type':'facts','facts':['at(keeper, stool)']", "'stool' is not of kind 'place'"},
        {"'type':'facts','facts':['at(zed, hall)']",
         "unknown_name,message:in 'at(zed, hall)': the story has no thing 'zed'"},
        {"'type':'facts','facts':['at(keeper, _)']", "'_' can stand only after 'not'"},
        {"'type':'facts','facts':['raining, raining']", "each has a string of its own"},
        {"'type':'facts','facts':['snowing']", "no predicate 'snowing'"},
        {"'type':'facts','facts':['']", "found the end"},
        {"'type':'facts','facts':[7]", "each of 'facts' is a string"},
        {"'type':'facts','facts':['connects(hatch, hall, yard)']", "add 'game changes connects.'"},
        {"'type':'facts','facts':['guest(keeper)']", "is a kind"},
        {"'type':'facts','facts':['absent(keeper)']", "only by 'spawn' and 'remove'"},
        {"'type':'facts','facts':['sight(keeper) = 1']", "exists only in heads"},
        {"'type':'facts','facts':['gold(keeper) = 99999999999999999999']",
         "from -1000000 to 1000000"},
        {"'type':'facts','facts':['gold(keeper)']", "expected '=', '+=' or '-='"},
        {"'type':'facts','facts':['armed(ghost)']",
         "absent,message:'ghost' is not in the story now"},
        {"'type':'believe','character':'keeper','facts':['raining']", "is public"},
        {"'type':'believe','character':'keeper','facts':['rules grudge']", "no rule set 'grudge'"},
        {"'type':'believe','character':'ghost','facts':[]", "code:absent"},
        {"'type':'perceive','character':'keeper','sense':'smell','subjects':[]",
         "no sense 'smell'"},
        {"'type':'perceive','character':'keeper','subjects':['player'],'strengths':[]",
         "a number above 0"},
        {"'type':'spawn'", "needs the name of a 'role'"},
        {"'type':'spawn','role':'dragon'", "no_spare"},
        {"'type':'spawn','role':'guest','character':'stool'", "code:present"},
        {"'type':'spawn','role':'guest','character':'a b'", "a name of up to 64 bytes"},
        {"'type':'spawn','role':'guest','character':'spare#1'", "a name of up to 64 bytes"},
        {"'type':'spawn','role':'guest','at':'stool'", "not of kind 'place'"},
        {"'type':'spawn','character':'spare#1'", "unknown_name"},
        {"'type':'remove','character':'stool'", "not of kind 'character'"},
        {"'type':'detail','character':'keeper','level':'low'", "'full', 'background' or 'dormant'"},
        {"'type':'pursue','character':'keeper','supertask':'rule'", "it has none"},
        {"'type':'persona','character':'keeper','behaviors':['go']", "has a behaviour 'go'"},
        {"'type':'do','action':'greet','args':['keeper','player']", "forbidden"},
        {"'type':'do','action':'greet','args':['player','ghost']", "code:absent"},
    };
    static const char more[] = "visible gold(character): number. character ghost { absent. }";
    lz_driver *game = lz_driver_open_shipped("inn.yaml", more, LZ_NONE);
    lz_words before = {0};
    lz_words after = {0};
    assert_true(lz_stage_snapshot(game->runs[0].stage, &before));
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        lz_assert_contains(lz_driver_ask(game, "{%s}", cases[i][0]), cases[i][1]);
    }
    assert_true(lz_stage_snapshot(game->runs[0].stage, &after));
    assert_int_equal(before.count, after.count);
    assert_memory_equal(before.items, after.items, before.count * sizeof *before.items);
    const char *reply =
        lz_driver_ask(game, "{'type':'step','inputs':[{'type':'step'},7," FACTS("'raining'") "]}");
    assert_int_equal(lz_occurrences(reply, "bad_request"), 2);
    lz_assert_contains(lz_driver_trace(game), "fact:raining,holds:true");
    LZ_FREE(&before);
    LZ_FREE(&after);
    lz_driver_close(game);
}

static void test_game_reads_open_objectives_and_choices(void **state)
{
    (void)state;
    lz_driver *game = lz_driver_open(
        "world external. turns by choice. secret fed(character). public bell. game changes bell.\n"
        "action eat(Self: character) { makes fed(Self). } action speak(Self: character) { major. "
        "takes 1s. }\n"
        "character player { played. want fed(Self) when true. }\n"
        "character ann { reflex speak when bell. } character bob { reflex speak when bell. }",
        NULL);
    lz_driver_ask(game, "{'type':'hello','acts':['eat','speak']}");
    lz_assert_contains(lz_driver_step(game, 5, FACTS("'bell'")), "acts:[]");
    const char *reply = lz_driver_ask(game, "{'type':'objectives'}");
    lz_assert_contains(reply, "name:eat,args:[player],status:started,goal:fed(player)");
    assert_int_equal(lz_occurrences(reply, "kind:choice"), 2);
    lz_driver_step(
        game, 2,
        "{'type':'choose','id':2},{'type':'do','action':'eat','args':['player'],'status':'done'}");
    assert_int_equal(lz_driver_act(game, "speak"), 2);
    lz_assert_contains(lz_driver_ask(game, "{'type':'objectives'}"),
                       "objectives:[],choices:[{tick:1,kind:choice,actor:ann");
    lz_driver_close(game);
}

// The step that carries the event runs one tick, and the act is in the reply to the next.
static void test_game_event_brings_each_of_500_first_acts_within_two_ticks(void **state)
{
    (void)state;
    enum {
        GUARDS = 500
    };
    lz_driver *game = lz_driver_open(
        "world external. gate: place. visible armed(character). public alarm. game changes alarm.\n"
        "action challenge(Self: character, Foe: character) {} action muster(Self: character) {}\n"
        "role guard { sense sight. reflex muster when alarm. threat(X) -< armed(X).\n"
        "    supertask watch(X: character) { behavior challenge(X) assumes threat(X). } "
        "~threat(player) -< true.\n"
        "    pursues watch(player). }\n"
        "character player { played. initially armed(Self). } crowd 500 guard in gate.",
        NULL);
    lz_driver_ask(game, "{'type':'hello','acts':['challenge','muster']}");
    lz_assert_contains(lz_driver_step(game, 5, " "), "acts:[]");
    lz_text inputs = {0};
    for (int i = 1; i <= GUARDS; i++) {
        lz_text_printf(&inputs, "%s" SEES("guard_%d", "'player'"), i > 1 ? "," : "", i);
    }
    assert_int_equal(
        lz_occurrences(lz_driver_step(game, 2, "%s", lz_text_string(&inputs)), "name:challenge"),
        GUARDS);
    assert_int_equal(lz_occurrences(lz_driver_step(game, 3, FACTS("'alarm'")), "name:muster"),
                     GUARDS);
    assert_int_equal(lz_occurrences(lz_driver_trace(game), "{tick:8,kind:order"), GUARDS);
    LZ_FREE(&inputs);
    lz_driver_close(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_game_hello_says_what_each_side_lacks),
        cmocka_unit_test(test_game_word_overrides_the_story_unless_it_leaves_that_to_judge),
        cmocka_unit_test(test_game_never_gives_two_characters_one_chair),
        cmocka_unit_test(test_game_route_follows_the_walkers_beliefs),
        cmocka_unit_test(test_game_leaves_a_walk_in_the_background_to_lazzi),
        cmocka_unit_test(test_game_says_who_perceives_what),
        cmocka_unit_test(test_game_facts_apply_in_order_and_rules_see_them_together),
        cmocka_unit_test(test_game_bad_input_gets_its_cause_and_changes_nothing),
        cmocka_unit_test(test_game_reads_open_objectives_and_choices),
        cmocka_unit_test(test_game_event_brings_each_of_500_first_acts_within_two_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
