#include "story/compile.h"
#include "support/support.h"

#include <string.h>

#define PRELUDE                                                                                    \
    "hall: place. a, b, c, d, e: item. public late. belief told(character).\n"                     \
    "action nap(Self: character). action use(Self: character, Tool: item).\n"
#define ROUTINE(clauses) "role r { routine day { " clauses " } }"
#define FOUR_GOALS "goal nap. goal nap. goal nap. goal nap. "

// Returns whether it compiles. If `error` is given, that must be among the reasons why not.
static bool compiles(const char *text, size_t length, const char *error)
{
    lz_bundle bundle = {0};
    lz_diags diags = {0};
    lz_bundle_add(&bundle, "a.play", text, length, &diags);
    lz_story *story = lz_story_compile(&bundle, LZ_NONE, &diags);
    bool compiled = story != NULL;
    assert_true(compiled == (diags.errors == 0));
    if (error != NULL) {
        lz_assert_reported(&diags, error);
    }
    lz_story_destroy(&story);
    lz_bundle_free(&bundle);
    lz_diags_free(&diags);
    return compiled;
}

static void test_life_names_the_place_and_cause_of_each_mistake(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {ROUTINE("offer 3."), "a.play:3:24: error: expected 'while', 'bid'"},
        {ROUTINE("bdi 3."), "a.play:3:24: error: unknown keyword 'bdi'; did you mean 'bid'?"},
        {ROUTINE("bid N."), "'N' has no value here"},
        {ROUTINE("bid hall."), "a bid is a number"},
        {ROUTINE("bid 1 when item(I). goal use(I)."), "'I' has no value here"},
        {ROUTINE("goal use(I) when item(I). goal use(I)."), "'I' has no value here"},
        {ROUTINE("at Where."), "'Where' has no value here"},
        {ROUTINE("at _."), "a name or a variable"},
        {ROUTINE("while late. while late."), "already has 'while'"},
        {ROUTINE("goal nap after use. goal use(a)."), "'use' is not a goal above this one"},
        {ROUTINE("goal nap after nap."), "'nap' is not a goal above this one"},
        {ROUTINE("uses a, b, c, d, e."), "at most 4 objects"},
        {ROUTINE("reduced nap. reduced nap. reduced nap. reduced nap."), "at most 3 reduced forms"},
        {ROUTINE(FOUR_GOALS FOUR_GOALS FOUR_GOALS FOUR_GOALS "goal nap."), "at most 16 goals"},
        {ROUTINE("leaving soon."), "text in straight double quotes"},
        {ROUTINE("bid 1 when did(Self, naps)."), "unknown deed 'naps'; did you mean 'nap'?"},
        {ROUTINE("bid 1 when did(Self, use)."), "'use' takes 1 argument, not 0"},
        {ROUTINE("bid 1 when did(Self, day(a))."), "'day' takes 0 arguments, not 1"},
        {ROUTINE("bid 1 when did(Self, day), did(Self, day(a))."), "1 arguments here and 0"},
        {"belief did_nap. " ROUTINE("while did(Self, nap)."), "rename that predicate"},
        {"whenever did(C, nap) makes late.", "exists only in heads"},
        {"role r { routine use. }", "'use' takes arguments"},
        {"role r { routine nap. routine nap. }", "already has a routine 'nap'"},
        {"demands nap uses Tool.", "'Tool' has no value here"},
        {"handler nap on late.", "must be a plain 'belief'"},
        {"handler use(Tool) on told(_).", "'Tool' has no value here"},
        {"clock advances 24 every 1s.", "fewer than 24"},
        {"clock advances 1 every 0s.", "at least 1ms apart"},
        {"clock advances 1 every 1s. clock advances 1 every 2s.", "has a clock already"},
        {"deeds last 0s.", "at least 1ms"},
        {"include \"lazzi:beat.play\".", "not in the library, which has 'lazzi:beats.abl', "},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        lz_text text = {0};
        lz_text_printf(&text, "%s%s", PRELUDE, cases[i][0]);
        assert_false(compiles(text.items, text.count, cases[i][1]));
        LZ_FREE(&text);
    }
}

static void test_life_cut_or_missing_any_byte_is_read_or_refused(void **state)
{
    (void)state;
    static const char whole[] = PRELUDE
        "clock advances 0.5 every 2s. deeds last 1h. handler nap on told(_).\n"
        "demands use(T) uses hands, T at P seems tense when at(T, P).\n" ROUTINE(
            "while item(I). bid time - 3 when not did(Self, day). uses hands. at hall. seems calm. "
            "rests 1s. leaving \"a\", \"b\". goal use(I). then use(J) after use uses J when "
            "item(J). "
            "reduced nap uses nothing.");
    assert_true(compiles(whole, strlen(whole), NULL));
    for (size_t cut = strlen(PRELUDE); cut < strlen(whole); cut++) {
        char text[sizeof whole];
        memcpy(text, whole, cut);
        memcpy(text + cut, whole + cut + 1, strlen(whole) - cut);
        compiles(text, cut, NULL);
        compiles(text, strlen(text), NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_life_names_the_place_and_cause_of_each_mistake),
        cmocka_unit_test(test_life_cut_or_missing_any_byte_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
