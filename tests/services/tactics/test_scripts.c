// The language, one rule to a script. A script under scripts/ ends with its trace, in comments that
// start with `//>`. One under cases/ has a .trace file, which is what `lazzi abl` must print.
#include "theatre.h"

#include <glob.h>
#include <string.h>

static void for_each(const char *pattern, size_t least, void (*check)(const char *path))
{
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_true(found.gl_pathc >= least);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        check(found.gl_pathv[i]);
    }
    globfree(&found);
}

static lz_source *read_path(const char *path)
{
    return theatre_read(path + strlen(TACTICS_TESTS "/"));
}

static void require_trace(const char *path, const char *got, const char *expected)
{
    if (strcmp(got, expected) != 0) {
        print_error("%s gave\n%sinstead of\n%s", path, got, expected);
        fail();
    }
}

static void check_script(const char *path)
{
    lz_source *script = read_path(path);
    lz_text expected = {0};
    for (const char *at = strstr(script->text, "//> "); at != NULL; at = strstr(at + 1, "//> ")) {
        lz_text_add_bytes(&expected, at + 4, strcspn(at, "\n") - 3);
    }
    assert_true(expected.count > 0);
    for (uint64_t seed = 0; seed < 8; seed++) {
        theatre *show = theatre_open(script->text, (theatre_options){.seed = seed,
                                                                     .apart = seed & 1,
                                                                     .reloads = seed & 2,
                                                                     .late_results = seed & 4});
        require_trace(path, theatre_run(show, 1000), lz_text_string(&expected));
        assert_int_equal(show->next_tick, LZ_NONE);
        theatre_close(show);
    }
    LZ_FREE(&expected);
    lz_source_destroy(&script);
}

/// With a quota of one, a snapshot falls between every two steps.
static void check_restoring_at_every_step(const char *path)
{
    lz_source *script = read_path(path);
    theatre *plain = theatre_open(script->text, (theatre_options){.quota = 1});
    theatre *reloaded = theatre_open(script->text, (theatre_options){.quota = 1, .reloads = true});
    require_trace(path, theatre_run(reloaded, 300), theatre_run(plain, 300));
    theatre_close(plain);
    theatre_close(reloaded);
    lz_source_destroy(&script);
}

static void check_case(const char *path)
{
    lz_text trace_path = {0};
    lz_text_printf(&trace_path, "%.*s.trace", (int)(strlen(path) - strlen(".abl")), path);
    lz_source *trace = read_path(lz_text_string(&trace_path));
    lz_outcome outcome = lz_test_lazzi("abl", path, "--fail", "flop", NULL);
    require_trace(path, outcome.out, trace->text);
    assert_string_equal(outcome.err, "");
    assert_int_equal(outcome.status, 0);
    lz_outcome_free(&outcome);
    lz_source_destroy(&trace);
    LZ_FREE(&trace_path);
}

static void test_scripts_give_their_traces_on_any_seed_and_any_troupes(void **state)
{
    (void)state;
    for_each(TACTICS_TESTS "/scripts/*/*.abl", 60, check_script);
}

static void test_scripts_go_on_the_same_after_restoring(void **state)
{
    (void)state;
    for_each(TACTICS_TESTS "/scripts/*/*.abl", 60, check_restoring_at_every_step);
    for_each(TACTICS_TESTS "/cases/*.abl", 14, check_restoring_at_every_step);
}

static void test_cases_give_the_traces_of_the_original(void **state)
{
    (void)state;
    for_each(TACTICS_TESTS "/cases/*.abl", 14, check_case);
}

static void test_cases_that_meet_a_fault_of_the_original_are_corrected(void **state)
{
    (void)state;
    for_each(TACTICS_TESTS "/cases/corrected/*.abl", 6, check_case);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_scripts_give_their_traces_on_any_seed_and_any_troupes),
        cmocka_unit_test(test_scripts_go_on_the_same_after_restoring),
        cmocka_unit_test(test_cases_give_the_traces_of_the_original),
        cmocka_unit_test(test_cases_that_meet_a_fault_of_the_original_are_corrected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
