#include "base/random.h"
#include "story/compile.h"
#include "story/writing.h"
#include "support/support.h"

#include <string.h>

static const char prelude[] =
    "hall, yard: place. visible tired(character). public gold(character): number. "
    "belief fears(character, character). character ann. character bob { played. } "
    "action rest(Self: character).\n";

typedef struct fixture {
    lz_bundle bundle;
    lz_diags diags;
    lz_story *story;
} fixture;

static fixture compile_sized(const char *text, uint32_t crowd_size)
{
    fixture made = {0};
    lz_text whole = {0};
    lz_text_printf(&whole, "%s%s", prelude, text);
    lz_bundle_add(&made.bundle, "a.play", whole.items, whole.count, &made.diags);
    made.story = lz_story_compile(&made.bundle, crowd_size, &made.diags);
    LZ_FREE(&whole);
    return made;
}

static fixture compile(const char *text)
{
    return compile_sized(text, LZ_NONE);
}

static void release(fixture *made)
{
    lz_story_destroy(&made->story);
    lz_bundle_free(&made->bundle);
    lz_diags_free(&made->diags);
}

static void test_reader_names_the_place_and_cause_of_each_mistake(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"initially tird(ann).",
         "a.play:2:11: error: unknown predicate 'tird'; did you mean 'tired'?"},
        {"initially tired(hall).",
         "2:17: error: 'hall' is of kind 'place', but 'character' is needed"},
        {"initially tired(ann, bob).", "'tired' takes 1 argument, not 2"},
        {"initially tired(X).", "'X' has no value here"},
        {"initially fears(ann, bob).", "'fears' is a belief"},
        {"initially gold(ann) = 1.2345.", "at most three decimals"},
        {"initially gold(ann) = bob.", "a quantity holds a number"},
        {"kind a\nkind b.", "2:7: error: expected '.' or ','"},
        {"kind a extends b. kind b extends a.", "would extend itself"},
        {"hall: place.", "'hall' is declared already"},
        {"action f(Self: character) { takes 3. }", "a unit of time"},
        {"action f(Self: character) { text \"{Who}\". }",
         "'{Who}' is not one of the action's parameters"},
        {"action f(Self: character) { needs fears(Self, X). makes tired(X). }",
         "'X' has no value here"},
        {"action f(Self: character) { takes 1s.\nrole r.", "2:27: error: this '{' is never closed"},
        {"action f(Self: character) { produces tired(Self). }", "expected 'needs', 'succeeds'"},
        {"action f(Self: character) { make tired(Self). }", "did you mean 'makes'?"},
        {"whenever not tired(C) makes tired(C).", "'C' has no value here"},
        {"on rest(C) { everyone learns gold(C) = 1. }", "'gold' is public"},
        {"on rest(C) { witnesses learn tired(C) when tired(Self). }", "'Self' is whoever learns"},
        {"role r { a <- not tired(Self). }", "needs a defeasible rule"},
        {"role r { [x] a -< true. [y] ~a -< true. prefer x > y > x. }", "ranks 'x' above itself"},
        {"role r { a -< true. reflex rest when a. }", "only rules conclude 'a'"},
        {"role r { supertask s { behavior rest assumes happy(Self). } }",
         "unknown predicate 'happy'"},
        {"role r { supertask s { behavior rest assumes not tired(Self). } }", "cannot take 'not'"},
        {"role r { a(X) :- tired(X). }", "2:15: error: expected '<-' or '-<', found ':'"},
        {"role r { pursues s. }", "'s' is not a supertask"},
        {"role r { want tired(X). }", "'X' has no value here"},
        {"scenario s { do rest(ann). }", "not a played character"},
        {"include \"b.play\".", "2:9: error: 'b.play' is not among the story's files"},
        {"story “Title”.", "expected text in straight double quotes, found '“'"},
        {"crowd 2000000 character.", "past the limit of 2000000 objects"},
        {"crowd 2 character { initially gold(Self) = 1. } action f { makes gold(ann) += 1. }",
         "cannot name members of a crowd"},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        fixture made = compile(cases[i][0]);
        lz_assert_reported(&made.diags, cases[i][1]);
        assert_null(made.story);
        assert_int_equal(made.diags.list.count, 1);
        release(&made);
    }
}

static void test_reader_goes_on_to_the_next_mistake(void **state)
{
    (void)state;
    fixture made = compile("role r {\n  believes tird(Self).\n  at cellar.\n}\nvisible a(widget).");
    assert_int_equal(made.diags.list.count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(made.diags.list.items[i].line, ((uint32_t[]){3, 4, 6})[i]);
    }
    release(&made);
}

static void test_reader_warns_of_an_action_that_no_plan_can_use(void **state)
{
    (void)state;
    fixture made = compile("action earn(Self: character, N: number) { makes gold(Self) += N. }\n"
                           "role r { want gold(Self) > 3. }");
    lz_assert_reported(&made.diags, "2:8: warning: no plan will use 'earn'");
    assert_int_equal(made.diags.list.count, 1);
    release(&made);
}

static void test_reader_does_not_reserve_keywords(void **state)
{
    (void)state;
    fixture made =
        compile("kind scenario. action, story, role: scenario. public needs(scenario), makes.\n"
                "action on(Self: character) { needs needs(story), makes. makes not makes. }\n"
                "role crowd { want(Self) -< makes. want makes. }");
    assert_non_null(made.story);
    release(&made);
}

static void test_reader_scales_crowds_in_proportion(void **state)
{
    (void)state;
    fixture made = compile_sized(
        "role guard. guard_2: guard. crowd 1 guard in hall. crowd 3 guard in yard.", 8);
    const lz_story *story = made.story;
    assert_int_equal(story->objects.count - story->named_objects, 8);
    assert_string_equal(lz_symbols_name(&story->object_names, story->named_objects + 1), "guard_3");
    uint32_t in_hall = 0;
    lz_term wanted = {lz_relation(LZ_PREDICATE_AT, false), {LZ_NOTHING, lz_object_value(0)}};
    for (lz_walk walk = lz_store_walk(&story->truth, &wanted); lz_walk_next(&walk);) {
        in_hall++;
    }
    assert_int_equal(in_hall, 2);
    release(&made);
}

static void test_reader_finds_what_an_assumption_can_reach(void **state)
{
    (void)state;
    fixture made = compile(
        "character cy { a -< b. b -< tired(Self). c <- b, fears(Self, ann). d -< at(Self, hall).\n"
        "supertask s { behavior rest assumes a. } pursues s. }");
    const lz_reach *reach = &LZ_LAST(&made.story->roles).assumption_reach.items[0];
    lz_text names = {0};
    for (uint32_t i = 0; i < reach->predicates.count; i++) {
        lz_text_printf(&names, "%s ",
                       made.story->predicates.items[reach->predicates.items[i]].signature.name);
    }
    assert_string_equal(lz_text_string(&names), "tired fears a b c ");
    assert_int_equal(reach->rules.count, 3);
    LZ_FREE(&names);
    release(&made);
}

static void test_reader_refuses_deep_nesting(void **state)
{
    (void)state;
    lz_text text = {0};
    lz_text_add(&text, "initially gold(ann) = ");
    for (int i = 0; i < 100000; i++) {
        lz_text_add(&text, "(");
    }
    fixture made = compile(lz_text_string(&text));
    lz_assert_reported(&made.diags, "at most 32 parts");
    LZ_FREE(&text);
    release(&made);
}

// Whatever is cut out of a good story, the reader returns a story or says why not.
static void test_reader_survives_damaged_stories(void **state)
{
    (void)state;
    lz_diags diags = {0};
    lz_source *good =
        lz_source_read(LZ_PROJECT_DIR "/configs/stories/guild.play", (lz_span){0}, &diags);
    lz_rng rng = lz_rng_stream(5, "test", "damage");
    for (int round = 0; round < 300; round++) {
        uint32_t cut = lz_rng_below(&rng, good->length - 40);
        uint32_t gap = round == 0 ? 0 : 1 + lz_rng_below(&rng, 30);
        lz_text text = {0};
        lz_text_printf(&text, "%.*s%s", (int)cut, good->text, good->text + cut + gap);
        fixture made = {0};
        lz_bundle_add(&made.bundle, "guild.play", text.items, text.count, &made.diags);
        lz_bundle_add(&made.bundle, "guild.abl", "", 0, &made.diags);
        made.story = lz_story_compile(&made.bundle, LZ_NONE, &made.diags);
        assert_true((made.story == NULL) == (made.diags.errors > 0));
        assert_true(round > 0 || made.story != NULL);
        release(&made);
        LZ_FREE(&text);
    }
    lz_source_destroy(&good);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_reader_names_the_place_and_cause_of_each_mistake),
        cmocka_unit_test(test_reader_goes_on_to_the_next_mistake),
        cmocka_unit_test(test_reader_warns_of_an_action_that_no_plan_can_use),
        cmocka_unit_test(test_reader_does_not_reserve_keywords),
        cmocka_unit_test(test_reader_scales_crowds_in_proportion),
        cmocka_unit_test(test_reader_finds_what_an_assumption_can_reach),
        cmocka_unit_test(test_reader_refuses_deep_nesting),
        cmocka_unit_test(test_reader_survives_damaged_stories),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
