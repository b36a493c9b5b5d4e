#include "base/lexer.h"
#include "support/support.h"

static void assert_reads_as(const char *bytes, size_t length, const char *clean)
{
    lz_diags diags = {0};
    lz_source *source = lz_source_create("a", bytes, length, &diags);
    assert_string_equal(source->text, clean);
    lz_source_destroy(&source);
}

static void test_source_reads_files_as_people_save_them(void **state)
{
    (void)state;
    assert_reads_as("\xEF\xBB\xBF\xC3\xA9\r\nx\ry", 10, "é\nx\ny");
    assert_reads_as("\xE9\x93\n", 3, "é“\n");
    assert_reads_as("\xFF\xFE\xE9\0\r\0\n\0", 8, "é\n");
    assert_reads_as("\xFE\xFF\xD8\x3D\xDE\x00", 6, "😀");
    assert_reads_as("", 0, "");
}

static void test_source_refuses_what_is_not_text(void **state)
{
    (void)state;
    lz_diags diags = {0};
    assert_null(lz_source_create("a.play", "x\né\0", 5, &diags));
    lz_assert_reported(&diags, "a.play:2:2: error: found a NUL byte");
    assert_null(lz_source_read("/dev/zero", (lz_span){0}, &diags));
    lz_assert_reported(&diags, "larger than the limit of 16 MiB");
    assert_null(lz_source_read("/", (lz_span){0}, &diags));
    lz_assert_reported(&diags, "cannot read '/': Is a directory");
    lz_diags_free(&diags);
}

static void test_lexer_splits_names_numbers_strings_and_marks(void **state)
{
    (void)state;
    static const char *const marks[] = {"-<", NULL};
    static const lz_syntax syntax = {"//", true, marks};
    static const char *const expected[] = {"Éva", "-<", "3.5", "3", ".", "\"a\\\"\"", "“", "zoë"};
    lz_diags diags = {0};
    lz_source *source =
        lz_test_source("a", "Éva-<3.5\xC2\xA0 3. /* x */ \"a\\\"\" // y\n“zoë \"open");
    lz_lexer lexer = lz_lexer_start(source, &syntax, &diags);
    assert_true(lz_token_is_capitalized(lexer.token));
    for (size_t i = 0; i < LZ_COUNT(expected); i++) {
        assert_true(lz_lexer_accept(&lexer, expected[i]));
    }
    lz_assert_reported(&diags, "a:2:6: error: this string never ends");
    lz_diags_free(&diags);
    lz_source_destroy(&source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_source_reads_files_as_people_save_them),
        cmocka_unit_test(test_source_refuses_what_is_not_text),
        cmocka_unit_test(test_lexer_splits_names_numbers_strings_and_marks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
