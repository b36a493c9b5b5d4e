#include "story/compile.h"
#include "support/support.h"

#include <string.h>

#define MAP "map \"t.map\" { A hall. g gate. }\n"

static const char grid[] = "height 2\nwidth 7\nmap\n"
                           "AX.g.D.\n"
                           "X..@.@.\n";

typedef struct compiled {
    lz_bundle bundle;
    lz_diags diags;
    lz_story *story;
} compiled;

static compiled compile(const char *text)
{
    compiled result = {0};
    lz_bundle_add(&result.bundle, "t.play", text, strlen(text), &result.diags);
    lz_bundle_add(&result.bundle, "t.map", grid, strlen(grid), &result.diags);
    result.story = lz_story_compile(&result.bundle, LZ_NONE, &result.diags);
    return result;
}

static void release(compiled *result)
{
    lz_story_destroy(&result->story);
    lz_bundle_free(&result->bundle);
    lz_diags_free(&result->diags);
}

static lz_site site_of(const lz_story *story, const char *name)
{
    uint32_t object = lz_symbols_find(&story->object_names, name, strlen(name));
    assert_int_not_equal(object, LZ_NONE);
    return story->terrain.sites.items[object];
}

static void test_terrain_names_and_places_everything(void **state)
{
    (void)state;
    compiled result = compile("map \"t.map\" { A hall. g gate. 4, 1 well: item. 6, 1 cy. }\n"
                              "area_2: item. moon: place. character di { at moon. } character cy.\n"
                              "character ann { at hall. } character bob { at hall. }\n"
                              "character eve { at hall. }");
    const lz_story *story = result.story;
    assert_non_null(story);
    assert_int_equal(site_of(story, "hall").area, 0);
    assert_int_equal(site_of(story, "area_3").area, 1);
    assert_int_equal(site_of(story, "area_4").area, 2);
    assert_int_equal(site_of(story, "gate").door, 0);
    assert_int_equal(site_of(story, "door_2").door, 1);
    assert_int_equal(site_of(story, "well").tile, lz_tile_at(4, 1));
    assert_int_equal(site_of(story, "cy").tile, lz_tile_at(6, 1));
    assert_int_equal(site_of(story, "ann").tile, lz_tile_at(1, 0));
    assert_int_equal(site_of(story, "bob").tile, lz_tile_at(0, 1));
    assert_int_equal(site_of(story, "eve").tile, lz_tile_at(0, 0));
    assert_int_equal(site_of(story, "di").tile, LZ_NONE);
    release(&result);
}

static void test_terrain_lets_a_role_replace_its_parents_sense(void **state)
{
    (void)state;
    compiled result =
        compile(MAP "character ann: owl. role owl extends bird { sense sight { range 20. } }\n"
                    "role bird { speed 7. sense sight { range 4. } sense hearing. }");
    const lz_terrain *terrain = &result.story->terrain;
    const lz_build *build = &terrain->builds.items[result.story->objects.items[0].role];
    assert_int_equal(build->speed, 7000);
    assert_int_equal(build->senses.count, 2);
    assert_int_equal(terrain->senses.items[build->senses.items[0]].range, 20);
    assert_true(terrain->senses.items[build->senses.items[1]].through_walls);
    release(&result);
}

static void test_terrain_mistakes_are_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"map \"t.map\" { A hall. }", "t.map:4:4: error: unknown tile 'g'"},
        {"map \"gone.map\" { A hall. }", "'gone.map' is not among"},
        {"map hall.", "expected text in straight double quotes"},
        {MAP MAP, "t.play:2:1: error: a story has one map"},
        {"map \"t.map\" { A hall. g gate. Q yard. }",
         "t.play:1:31: error: the map has no mark 'Q'"},
        {"map \"t.map\" { A hall. g gate. X yard. }", "has 'X' at 1, 0 and again at 0, 1"},
        {"map \"t.map\" { A hall. g gate. 2, 0 yard. }", "this area is named 'hall' already"},
        {"map \"t.map\" { A hall. g gate. 4, 0 hall. }", "'hall' is on the map already"},
        {"map \"t.map\" { A hall. g gate. 90, 1 yard. }", "'yard' needs a floor tile"},
        {"map \"t.map\" { A hall. A yard. }", "'A' has a meaning already"},
        {"map \"t.map\" { A hall.", "expected one letter, 'COLUMN, ROW' or '}'"},
        {"role r { sense sight. }", "'sense' needs a map"},
        {"action a(Self: character, P: place) { walks to P. }", "'walks' needs a map"},
        {MAP "action a(P: place) { walks to P. }", "only an action with a 'Self'"},
        {MAP "action a(Self: character) { needs at(_, P). walks to P. }", "one of its parameters"},
        {MAP "action a(Self: character, C: character) { shares connects with C. }",
         "cannot be shared"},
        {MAP "role r { sense s { range 65. } }", "from 0 to 64"},
        {MAP "role r { sense s. sense s. }", "has a sense 's' already"},
        {MAP "role r { sense open. }", "'open' is declared already"},
        {MAP "role r { sense s { shows open(gate). } }", "'Subject' as their first argument"},
        {MAP "role r { sense s { alerts open(Subject). } }", "declared 'belief'"},
        {MAP "role r { sense s { hides X. } }", "expected 'Subject'"},
        {MAP "role r { speed 0. }", "a speed is above 0"},
        {MAP "role r { faces up. }", "a direction"},
        {MAP "role r { assumes connects(_, _, _) after 1s. }", "cannot lapse"},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        compiled result = compile(cases[i][0]);
        assert_null(result.story);
        lz_assert_reported(&result.diags, cases[i][1]);
        release(&result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_terrain_names_and_places_everything),
        cmocka_unit_test(test_terrain_lets_a_role_replace_its_parents_sense),
        cmocka_unit_test(test_terrain_mistakes_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
