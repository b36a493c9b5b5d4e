// Who comes to believe what. A reflex shows a belief: `notice` is performed by whoever holds it.
#include "rehearse.h"

#define TOWN                                                                                       \
    "hall, yard, cellar: place. kind guild. cooks: guild. public member(character, guild). "       \
    "initially member(far, cooks).\n"                                                              \
    "belief news. action notice(Self: character). action hail(Self: character, Other: "            \
    "character).\n"                                                                                \
    "role r { reflex notice when news. }\n"                                                        \
    "character caller: r { played. at hall. } character beside: r { at hall. }\n"                  \
    "character called: r { at yard. } character neighbour: r { at yard. } character far: r { at "  \
    "cellar. }\n"                                                                                  \
    "scenario s { do hail(caller, called). wait 1s. }\n"

static void test_update_rules_reach_each_of_the_six_audiences(void **state)
{
    (void)state;
    static const char *const names[] = {"caller", "beside", "called", "neighbour", "far"};
    static const char *const cases[][2] = {
        {"participants learn news.", "10100"},
        {"neighbour learns news.", "00010"},
        {"W learns news when member(W, cooks).", "00001"},
        {"witnesses learn news.", "11000"},
        {"witnesses of B learn news.", "00110"},
        {"everyone learns news.", "11111"},
        {"everyone learns news if at(Self, yard).", "00110"},
    };
    lz_text text = {0};
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        text.count = 0;
        lz_text_printf(&text, TOWN "on hail(A, B) { %s }", cases[i][0]);
        lz_rehearsed run = lz_rehearse(lz_text_string(&text), NULL);
        for (size_t who = 0; who < LZ_COUNT(names); who++) {
            text.count = 0;
            lz_text_printf(&text, "kind:belief,actor:%s,fact:news,source:event,from:caller",
                           names[who]);
            assert_int_equal(lz_occurrences(run.trace, lz_text_string(&text)),
                             cases[i][1][who] - '0');
        }
    }
    LZ_FREE(&text);
}

#define WATCH                                                                                      \
    "hall, yard: place. coin: item. visible hurt(character). secret sly(character). public "       \
    "raining.\n"                                                                                   \
    "action notice(Self: character). character ann { played. at hall. }\n"

static void test_visible_facts_are_learnt_only_in_the_same_place(void **state)
{
    (void)state;
    lz_rehearse(WATCH "character bob { at yard. reflex notice when hurt(ann). } character cy { at "
                      "hall. reflex notice when sly(ann). }\n"
                      "scenario s { makes hurt(ann), sly(ann). wait 1s. makes at(ann, yard). "
                      "expect within 0.2s notice(bob).\n"
                      "  expect once notice(_). }",
                NULL);
}

static void test_stale_beliefs_go_when_the_character_looks(void **state)
{
    (void)state;
    lz_rehearse(WATCH "character bob { at yard. believes at(coin, hall), hurt(ann). reflex notice "
                      "when not at(coin, hall), not hurt(ann). }\n"
                      "scenario s { wait 1s. makes at(bob, hall). expect within 0.2s notice(bob). "
                      "expect once notice(bob). }",
                NULL);
}

static void test_public_facts_and_own_secrets_are_known_at_once(void **state)
{
    (void)state;
    lz_rehearse(WATCH "character bob { reflex notice when raining. } character cy { reflex notice "
                      "when sly(Self). }\n"
                      "scenario s { makes raining, sly(cy). expect within 0.2s notice(bob). expect "
                      "within 0s notice(cy). }",
                NULL);
}

static void test_learning_a_fact_removes_its_opposite(void **state)
{
    (void)state;
    lz_rehearse(
        WATCH "character bob { believes ~sly(ann). reflex notice when sly(ann), not ~sly(ann). }\n"
              "action tell(Self: character) { makes knows(bob, sly(Self)). }\n"
              "scenario s { do tell(ann). expect within 0.2s notice(bob). expect within 0s "
              "knows(bob, sly(ann)). }",
        NULL);
}

static uint32_t letters_to_minds(int crowd)
{
    lz_text text = {0};
    lz_text_printf(&text,
                   "hall, yard: place. belief heard(character). action shout(Self: character) { "
                   "makes at(Self, yard). }\n"
                   "on shout(A) { witnesses learn heard(A). } role r { reflex shout when true. } "
                   "crowd %d r in hall. scenario s { wait 1s. }",
                   crowd);
    lz_rehearsed run = lz_rehearse(lz_text_string(&text), NULL);
    LZ_FREE(&text);
    return run.letters[LZ_MAIL_BELIEVE] + run.letters[LZ_MAIL_SIGHT] + run.letters[LZ_MAIL_LESSON];
}

static void test_percepts_grow_with_the_crowd_and_not_its_square(void **state)
{
    (void)state;
    assert_in_range(letters_to_minds(1000), 1000, 11 * letters_to_minds(100));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_update_rules_reach_each_of_the_six_audiences),
        cmocka_unit_test(test_visible_facts_are_learnt_only_in_the_same_place),
        cmocka_unit_test(test_stale_beliefs_go_when_the_character_looks),
        cmocka_unit_test(test_public_facts_and_own_secrets_are_known_at_once),
        cmocka_unit_test(test_learning_a_fact_removes_its_opposite),
        cmocka_unit_test(test_percepts_grow_with_the_crowd_and_not_its_square),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
