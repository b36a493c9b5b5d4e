// `lazzi path`, and through it the two file formats.
#include "support/support.h"

#include <string.h>

#define HEADER "height 2\nwidth 3\nmap\n"

static void expect(lz_outcome outcome, int status, const char *part)
{
    lz_assert_contains(status == 2 ? outcome.err : outcome.out, part);
    assert_int_equal(outcome.status, status);
    lz_outcome_free(&outcome);
}

static lz_outcome survey(const char *map)
{
    return lz_test_lazzi("path", lz_test_file("test.map", map), NULL);
}

static lz_outcome solve(const char *map, const char *scen)
{
    return lz_test_lazzi("path", lz_test_file("test.map", map), "--scen",
                         lz_test_file("test.scen", scen), NULL);
}

static void test_path_gives_the_lengths_of_the_arena(void **state)
{
    (void)state;
    const char *scen = lz_test_case("maps/arena.map.scen");
    lz_outcome outcome =
        lz_test_lazzi("path", lz_test_case("maps/arena.map"), "--scen", scen, NULL);
    lz_diags diags = {0};
    lz_source *source = lz_source_read(scen, (lz_span){0}, &diags);
    char *answer = outcome.out;
    for (uint32_t line = 1; line <= 160; line++) {
        const char *field = source->text + source->line_starts.items[line];
        for (int tabs = 0; tabs < 8; tabs++) {
            field = strchr(field, '\t') + 1;
        }
        double error = strtod(answer, &answer) - strtod(field, NULL);
        assert_true(error > -1e-4 && error < 1e-4);
    }
    assert_string_equal(answer, "\n");
    lz_source_destroy(&source);
    lz_outcome_free(&outcome);
}

static void test_path_counts_the_areas_and_doors_of_the_test_bed(void **state)
{
    (void)state;
    expect(lz_test_lazzi("path", lz_test_case("maps/shortcut.txt"), NULL), 0, " 3 areas, 3 doors");
    expect(lz_test_lazzi("path", lz_test_case("maps/simple_map.txt"), NULL), 0,
           " 4 areas, 3 doors");
    expect(lz_test_lazzi("path", lz_test_case("maps/doors_hell.txt"), NULL), 0,
           "15 areas, 17 doors");
}

static void test_path_takes_touching_door_tiles_as_one_door(void **state)
{
    (void)state;
    expect(survey(HEADER ".D.\n.D.\n"), 0, "2 areas, 1 door\n");
    expect(survey(HEADER ".@ \n@.X\n"), 0, "2 areas, 0 doors\n");
}

static void test_path_reads_files_as_editors_save_them(void **state)
{
    (void)state;
    expect(solve("\xEF\xBB\xBFtype octile\r\n\r\nwidth\t3 \r\nheight 2\r\nmap\r\n.GS \r\n.TW",
                 "version 1\r\n0 my maps/a.map 3 2 0 1 2 0 3\r\n\r\n"),
           0, "3.00000000\n");
}

static void test_path_says_when_there_is_none(void **state)
{
    (void)state;
    expect(solve(HEADER "..@\n.@.\n", "0 m 3 2 0 0 2 1 0\n0 m 3 2 0 0 0 0 0\n0 m 3 2 2 0 0 0 0\n"),
           1, "none\n0.00000000\nnone\n");
    expect(lz_test_lazzi("path", lz_test_file("test.map", HEADER "..D\n...\n"), "--from", "0,1",
                         "--to", "2,0", "--corners", NULL),
           0, "2.41421356 0,1 1,0 2,0\n");
}

static void test_path_names_the_line_and_column_of_a_mistake(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {HEADER "...\n..\n", "test.map:5:3: error: this row has 2 tiles, but the width is 3"},
        {HEADER "....\n...\n", "test.map:4:4: error: this row has more tiles"},
        {HEADER "...\n.?.\n", "test.map:5:2: error: unknown tile '?'"},
        {HEADER "..é\n...\n", "test.map:4:3: error: unknown tile 'é'"},
        {"type octile\n" HEADER "D..\n...\n", "test.map:5:1: error: unknown tile 'D'"},
        {HEADER "...\n", "error: the map ends after 1 row, but the height is 2"},
        {HEADER "...\n...\n...\n", "test.map:6:1: error: the map has more rows"},
        {"height 2\nmap\n", "test.map:2:1: error: expected 'width N'"},
        {"height -2\n", "test.map:1:8: error: expected a number of tiles from 1 to 8192"},
        {"height 8000\nwidth 8000\nmap\n", "at most 16000000 tiles"},
        {"...\n", "test.map:1:1: error: expected 'type octile', 'height N'"},
        {"", "test.map:1:1: error: expected 'type octile', 'height N'"},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        expect(survey(cases[i][0]), 2, cases[i][1]);
    }
    expect(solve(HEADER "...\n...\n", "version 1\n0 m 3 2 0 0 3 0 1\n"), 2,
           "test.scen:2:13: error: expected a column from 0 to 2, found '3'");
    expect(solve(HEADER "...\n...\n", "0 m 4 2 0 0 1 0 1\n"), 2, "for a map of 4 by 2 tiles");
    expect(solve(HEADER "...\n...\n", "version 1\n"), 2, "this file lists no problems");
    expect(solve(HEADER "...\n...\n", "0 0 1 0\n"), 2, "test.scen:1:1: error: found 4 fields");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_path_gives_the_lengths_of_the_arena),
        cmocka_unit_test(test_path_counts_the_areas_and_doors_of_the_test_bed),
        cmocka_unit_test(test_path_takes_touching_door_tiles_as_one_door),
        cmocka_unit_test(test_path_reads_files_as_editors_save_them),
        cmocka_unit_test(test_path_says_when_there_is_none),
        cmocka_unit_test(test_path_names_the_line_and_column_of_a_mistake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
