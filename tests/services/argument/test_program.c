#include "base/random.h"
#include "loaded.h"

#include <string.h>

static void assert_refused(const char *text, const char *message)
{
    lz_diags diags = {0};
    lz_source *source = lz_test_source("test.delp", text);
    assert_null(lz_delp_program_read(source, &diags));
    lz_assert_reported(&diags, message);
    lz_diags_free(&diags);
    lz_source_destroy(&source);
}

static void test_program_reads_what_tweety_reads(void **state)
{
    (void)state;
    assert_answer("true. a. % a comment\nb-<a.", "b", "YES");
    assert_answer("Bird(\"tina\"). Flies(X)-<Bird(X).", "Flies(tina).", "YES");
    assert_answer("is-a(r2-d2). big-< is-a(The-Thing).", "big", "YES");
    assert_answer("says(\"a \\\"b\\\", %c\").", "says(X)", "YES says(\"a \\\"b\\\", %c\")");
    assert_answer("version(\"1.10\").", "version(\"1.1\")", "UNDECIDED");
    assert_answer("", "a", "UNKNOWN");
    assert_answer("p(a).", "p(a, b)", "UNKNOWN");
}

static void test_program_reads_files_as_people_save_them(void **state)
{
    (void)state;
    assert_answer("\xEF\xBB\xBFmûr(zoé).\r\n\tprêt(Élève)\xC2\xA0-< mûr(Élève). % fin", "prêt(X)",
                  "YES prêt(zoé)");
}

static void test_program_reserves_no_word(void **state)
{
    (void)state;
    assert_answer("prefer(tea). prefer. not. a -< prefer(tea), prefer, not.", "a", "YES");
    assert_answer("[prefer] a -< true. [not] ~a -< true. prefer prefer > not.", "a", "YES");
}

static void test_program_compares_numbers_exactly(void **state)
{
    (void)state;
    const char *rules =
        "n(-10). n(-2.5). n(-0). n(0.25). n(009). n(10.0). n(ten). "
        "n(90071992547409931). low(X) <- n(X), X<-2. mid(X) <- X >= 0, X <= 9, n(X). "
        "high(X) <- n(X), X > 90071992547409930. same(Y) <- n(X), Y = X, 10 = Y. "
        "other(X) <- n(X), X != 10, X > 8.5, X < 11.";
    assert_answer(rules, "low(X)", "YES low(-10); low(-2.5)");
    assert_answer(rules, "mid(X)", "YES mid(0); mid(0.25); mid(9)");
    assert_answer(rules, "high(X)", "YES high(90071992547409931)");
    assert_answer(rules, "same(X)", "YES same(10)");
    assert_answer(rules, "other(X)", "YES other(9)");
    assert_answer(rules, "n(\"10\")", "YES");
}

static void test_program_names_the_place_and_cause_of_each_mistake(void **state)
{
    (void)state;
    const char *text = "a :- b.\nc -< d e.\nf(g.\nh <- not i.\nj -< X == 1.\n";
    assert_refused(text, "test.delp:1:3: error: expected '<-', '-<' or '.', found ':-'");
    assert_refused(text, "test.delp:2:8: error: expected ',' or '.', found 'e'");
    assert_refused(text, "test.delp:3:4: error: expected ',' or ')', found '.'");
    assert_refused(text, "test.delp:4:6: error: 'not' may stand only in a defeasible rule");
    assert_refused(text, "test.delp:5:8: error: expected '=', '!='");
    assert_refused("a -< b", "found the end of the file");
    assert_refused("[x] a <- b. [y] c -< d. prefer x > y.", "no defeasible rule is labelled 'x'");
    assert_refused("prefer x > y > z. prefer z > x.", "1:30: error: preferring 'z' to 'x' makes a");
}

static void assert_too_many(const char *start, const char *format, const char *message)
{
    lz_text text = {0};
    lz_text_add(&text, start);
    for (uint32_t i = 0; i < 2000; i++) {
        lz_text_printf(&text, format, i);
    }
    assert_refused(lz_text_string(&text), message);
    LZ_FREE(&text);
}

static void test_program_refuses_what_is_past_a_limit(void **state)
{
    (void)state;
    assert_too_many("a(b", ", c%u", "at most 32 arguments");
    assert_too_many("a -< b", ", c%u", "at most 256 conditions");
    assert_too_many("a -< b", ", c(V%u)", "at most 64 variables");
    assert_too_many("prefer a", " > l%u", "at most 1024 labels");
}

static void test_program_survives_scrambled_text(void **state)
{
    (void)state;
    static const char *const pieces[] = {"a",  "b", "X",  "(",   ")",  ",",    ".",     "~", "-<",
                                         "<-", "-", "1",  "not", "\"", "true", "[",     "]", ">",
                                         "=",  "_", "a.", "%",   "\n", " ",    "prefer"};
    uint32_t accepted = 0;
    for (uint64_t seed = 0; seed < 20000; seed++) {
        lz_rng rng = lz_rng_stream(seed, "program", "scramble");
        lz_text text = {0};
        for (uint32_t i = lz_rng_below(&rng, 12); i > 0; i--) {
            lz_text_add(&text, pieces[lz_rng_below(&rng, LZ_COUNT(pieces))]);
        }
        lz_diags diags = {0};
        lz_source *source = lz_test_source("test.delp", lz_text_string(&text));
        lz_delp_program *program = lz_delp_program_read(source, &diags);
        assert_true((program == NULL) == (diags.errors > 0));
        accepted += program != NULL;
        lz_delp_program_destroy(&program);
        lz_source_destroy(&source);
        lz_diags_free(&diags);
        LZ_FREE(&text);
    }
    assert_true(accepted > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_program_reads_what_tweety_reads),
        cmocka_unit_test(test_program_reads_files_as_people_save_them),
        cmocka_unit_test(test_program_reserves_no_word),
        cmocka_unit_test(test_program_compares_numbers_exactly),
        cmocka_unit_test(test_program_names_the_place_and_cause_of_each_mistake),
        cmocka_unit_test(test_program_refuses_what_is_past_a_limit),
        cmocka_unit_test(test_program_survives_scrambled_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
