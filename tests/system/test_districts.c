// A map that grows with the crowd, and the clauses that let such a story run and be read alone.
#include "rehearse.h"

#include <string.h>

// A yard and a shop, with a gate to the yard of the next district.
static const char map[] = "height 4\nwidth 7\nmap\n"
                          "@@@@@@@\n"
                          "@S.d..@\n"
                          "@@@@Yw@\n"
                          "@@@@..@\n";

static const char street[] = "height 3\nwidth 5\nmap\n"
                             "@@@@@\n"
                             ".Y..g\n"
                             "@@@@@\n";

#define LEGEND "map \"test.map\" { S shop. Y yard. d shop_door. w well: item. }\n"
#define GO "action go(Self: character, To: place) { walks to To. makes at(Self, To). }\n"

static void test_districts_members_start_in_their_own_and_find_their_way(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(map,
                                      LEGEND GO "districts of 2. belief goal(place).\n"
                                                "role buyer { believes goal(shop).\n"
                                                "  want at(Self, P) when goal(P). }\n"
                                                "crowd 5 buyer in yard.\n"
                                                "scenario s { wait 5s. }",
                                      NULL);
    lz_assert_contains(run.trace, "args:[buyer_1,shop],status:succeeded");
    lz_assert_contains(run.trace, "args:[buyer_2,shop_2],status:succeeded");
    lz_assert_contains(run.trace, "args:[buyer_3,shop_3],status:succeeded");
    lz_assert_contains(run.trace, "args:[buyer_4,shop],status:succeeded");
    lz_assert_contains(run.trace, "args:[buyer_5,shop_2],status:succeeded");
}

static void test_districts_repeat_opening_facts_but_not_changes(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(map,
                                      LEGEND GO "districts of 1. belief goal(place).\n"
                                                "initially ~open(shop_door).\n"
                                                "role buyer { believes goal(shop).\n"
                                                "  routine r { while goal(P). goal go(P). } }\n"
                                                "crowd 2 buyer in yard.\n"
                                                "scenario s { makes open(shop_door). wait 9s. }",
                                      NULL);
    lz_assert_contains(run.trace, "args:[buyer_1,shop],status:succeeded");
    lz_assert_contains(run.narration, "go(buyer_2, shop_2) fails: it knows no way to shop_2");
    assert_null(strstr(run.trace, "args:[buyer_2,shop_2],status:succeeded"));
}

static void test_districts_are_joined_by_a_door_on_the_edge(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse_on(
        street,
        "map \"test.map\" { Y yard. g gate. } districts of 1.\n" GO "belief road(door, place).\n"
        "role pedlar { believes road(gate, yard).\n"
        "  routine r { while road(G, P), connects(G, P, Next). goal go(Next). rests 1min. } }\n"
        "crowd 4 pedlar in yard. scenario s { wait 5s. }",
        NULL);
    lz_assert_contains(run.trace, "args:[pedlar_1,yard_2],status:succeeded");
    lz_assert_contains(run.trace, "args:[pedlar_3,yard_4],status:succeeded");
    assert_null(strstr(run.trace, "args:[pedlar_2,")); // Its gate is on the edge of the town.
}

// Compiles a story for a crowd of that size, and returns its diagnostics for the caller to free.
static lz_text compile(lz_play *play, const char *map_text, const char *story, uint32_t crowd)
{
    lz_diags diags = {0};
    lz_text text = {0};
    lz_bundle_add(&play->bundle, "test.play", story, strlen(story), &diags);
    lz_bundle_add(&play->bundle, "test.map", map_text, strlen(map_text), &diags);
    lz_play_prepare(play, 1, 10, crowd, &diags);
    lz_diags_format(&diags, &text);
    lz_diags_free(&diags);
    return text;
}

static void test_districts_grow_with_the_crowd_and_add_no_names(void **state)
{
    (void)state;
    static const uint32_t sizes[][2] = {{0, 1}, {10, 1}, {11, 2}, {1000, 100}};
    for (size_t i = 0; i < LZ_COUNT(sizes); i++) {
        lz_play play = {0};
        lz_text errors =
            compile(&play, map, LEGEND "districts of 10. shop_2: item. role r. crowd 1 r in yard.",
                    sizes[i][0]);
        assert_string_equal(lz_text_string(&errors), "");
        const lz_story *story = play.story;
        assert_int_equal(story->named_objects, 5);
        assert_int_equal(story->terrain.map->areas.count, 2 * sizes[i][1]);
        assert_int_equal(story->first_member, 1 + 4 * sizes[i][1]);
        assert_int_equal(story->objects.count - story->first_member, sizes[i][0]);
        LZ_FREE(&errors);
        lz_play_free(&play);
    }
}

static void assert_refused(const char *map_text, const char *story, uint32_t crowd, const char *why)
{
    lz_play play = {0};
    lz_text errors = compile(&play, map_text, story, crowd);
    assert_null(play.story);
    lz_assert_contains(lz_text_string(&errors), why);
    LZ_FREE(&errors);
    lz_play_free(&play);
}

static void test_districts_refuse_what_cannot_be_repeated(void **state)
{
    (void)state;
    assert_refused(map, "districts of 3.", LZ_NONE, "'districts' needs a map");
    assert_refused(map, LEGEND "districts of 0.", LZ_NONE, "test.play:2:14: error");
    assert_refused(map, LEGEND "districts of 3. districts of 4.", LZ_NONE, "given already");
    assert_refused("height 3\nwidth 2\nmap\n@@\n..\n@@\n", "map \"test.map\". districts of 3.",
                   LZ_NONE, "the tile at 0, 1 would run into the next district");
    assert_refused(map, LEGEND "districts of 1. role r. crowd 1 r in yard.", 1000000,
                   "1000000 districts are past the limit");
    assert_refused(map,
                   LEGEND "districts of 1. role r. crowd 2 r in yard. public dry(item).\n"
                          "initially dry(well). action rain { makes not dry(well). }",
                   LZ_NONE, "what districts repeat");
}

static void test_autoplay_clause_acts_until_it_is_turned_off(void **state)
{
    (void)state;
    lz_rehearse("action hum(Self: character) { takes 1s. }\n"
                "character ann { autoplay. routine hum { rests 2s. } }\n"
                "scenario s { expect within 2s hum(ann) succeeded. autoplay ann off. wait 6s.\n"
                "  expect once hum(ann). }",
                NULL);
}

static void test_quiet_clause_narrates_only_lines_and_acts_with_a_text(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        "action hum(Self: character) { takes 1s. }\n"
        "action bow(Self: character) { takes 1s. text \"{Self} bows\". }\n"
        "role shy { quiet. routine r { goal hum. then bow. then greet. rests 1min. } }\n"
        "character ann: shy. scenario s { wait 4s. }",
        "sequential behavior greet() { act say(\"Hello.\"); }");
    lz_assert_contains(run.narration, "Ann bows.");
    lz_assert_contains(run.narration, "Ann: \"Hello.\"");
    assert_int_equal(lz_occurrences(run.narration, "nn"), 2);
    lz_assert_contains(run.trace, "name:hum");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_districts_members_start_in_their_own_and_find_their_way),
        cmocka_unit_test(test_districts_repeat_opening_facts_but_not_changes),
        cmocka_unit_test(test_districts_are_joined_by_a_door_on_the_edge),
        cmocka_unit_test(test_districts_grow_with_the_crowd_and_add_no_names),
        cmocka_unit_test(test_districts_refuse_what_cannot_be_repeated),
        cmocka_unit_test(test_autoplay_clause_acts_until_it_is_turned_off),
        cmocka_unit_test(test_quiet_clause_narrates_only_lines_and_acts_with_a_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
