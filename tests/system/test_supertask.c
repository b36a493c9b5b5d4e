#include "base/random.h"
#include "mind/supertask/selection.h"
#include "rehearse.h"

#define ACTS                                                                                       \
    "public p, q, other. action a(Self: character) { takes 1s. } action b(Self: character) { "     \
    "takes 1s. }\n"                                                                                \
    "action c(Self: character) { takes 1s. } action event.\n"

static void test_supertask_falls_back_on_undecided_assumptions(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        ACTS
        "character x { no -< q. ~no -< true. maybe -< q. yes -< p.\n"
        "  supertask t { behavior a assumes no. behavior b assumes maybe. behavior c assumes yes. "
        "} pursues t. }\n"
        "scenario s { expect within 0.1s x chooses b, c. makes p. expect within 0s x chooses c. }",
        NULL);
    lz_assert_contains(run.narration, "no behaviour has all its assumptions warranted");
}

static void test_supertask_starts_and_stops_only_the_difference(void **state)
{
    (void)state;
    lz_rehearse(ACTS "character x { ~wants -< true. wants -< p. supertask t { behavior a. behavior "
                     "b assumes wants. } pursues t. }\n"
                     "scenario s { wait a(x) succeeded. makes p. wait b(x) succeeded. wait 1s. "
                     "makes not p. makes p. wait b(x). makes not p. wait 2s.\n"
                     "  expect once a(x). expect 2 times b(x). expect once b(x) cancelled. }",
                NULL);
}

static void test_supertask_argues_only_when_a_belief_in_reach_changes(void **state)
{
    (void)state;
    lz_rehearsed run =
        lz_rehearse(ACTS "character x { one -< p. two -< q. supertask t { behavior a assumes one. "
                         "behavior b assumes two. } pursues t. }\n"
                         "scenario s { wait 1s. makes other. makes not other. makes p. wait 5s. }",
                    NULL);
    assert_int_equal(run.letters[LZ_MAIL_ARGUE], 3);
}

static void test_rules_can_be_learnt_and_unlearnt(void **state)
{
    (void)state;
    lz_rehearse(
        ACTS
        "action calm. rules grudge { angry -< p. } initially p.\n"
        "on event { x learns rules grudge. } on calm { x learns not rules grudge. }\n"
        "character x { ~angry -< true. supertask t { behavior a assumes angry. } pursues t. }\n"
        "scenario s { wait x chooses nothing. do event. expect within 0s x chooses a. do calm. "
        "expect within 0s x chooses nothing. }",
        NULL);
}

static void test_contradiction_leaves_answers_undecided_with_a_warning(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        ACTS "belief safe. on event { x learns ~safe. } initially p.\n"
             "character x { safe <- p. ~go -< true. supertask t { behavior a assumes go. } pursues "
             "t. }\n"
             "scenario s { wait x chooses nothing. do event. expect within 0s x chooses a. }",
        NULL);
    lz_assert_contains(run.trace, "kind:warning,actor:x,message:go: undecided");
    lz_assert_contains(run.trace, "~safe");
}

static void test_rules_read_quantities_and_absence_as_conditions_do(void **state)
{
    (void)state;
    lz_rehearse(ACTS "secret gold(character): number, owes(character, character). character y.\n"
                     "character x { ~beg -< true. [poor] beg -< gold(Self) < 2, not owes(Self, _). "
                     "supertask t { behavior a assumes beg. } pursues t. }\n"
                     "scenario s { expect within 0.1s x chooses a. makes owes(x, y). expect within "
                     "0s x chooses nothing.\n"
                     "  makes not owes(x, y). expect within 0s x chooses a. makes gold(x) = 2. "
                     "expect within 0s x chooses nothing. }",
                NULL);
}

static void test_reflex_skips_argument_and_outranks_aims(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        ACTS
        "character x { supertask t { behavior a uses hands. behavior b uses voice. } pursues t.\n"
        "  reflex c when p uses hands. }\n"
        "scenario s { wait a(x). makes p. wait a(x) cancelled. wait c(x). wait c(x) succeeded. "
        "wait a(x) succeeded.\n"
        "  expect once b(x). expect once c(x). }",
        NULL);
    assert_int_equal(run.letters[LZ_MAIL_ARGUE], 0);
}

static bool is_compatible(const lz_supertask *supertask, uint32_t set)
{
    bool compatible = true;
    for (uint32_t i = 0; i < supertask->behaviors.count; i++) {
        compatible &=
            (set >> i & 1) == 0 || (supertask->behaviors.items[i].incompatible & set) == 0;
    }
    return compatible;
}

static void test_selection_takes_the_largest_compatible_set_with_the_best_member(void **state)
{
    (void)state;
    enum {
        COUNT = 7
    };
    lz_rng rng = lz_rng_stream(3, "test", "selection");
    for (int round = 0; round < 300; round++) {
        lz_behavior behaviors[COUNT] = {0};
        lz_supertask supertask = {.behaviors = {behaviors, COUNT}};
        for (uint32_t pairs = lz_rng_below(&rng, 12); pairs > 0; pairs--) {
            uint32_t one = lz_rng_below(&rng, COUNT);
            uint32_t other = (one + 1 + lz_rng_below(&rng, COUNT - 1)) % COUNT;
            behaviors[one].incompatible |= 1U << other;
            behaviors[other].incompatible |= 1U << one;
        }
        // The last behaviour is the favourite, so between sets of one size the greater number wins.
        uint32_t best = 0;
        for (uint32_t set = 0; set < 1U << COUNT; set++) {
            best = is_compatible(&supertask, set) &&
                           __builtin_popcount(set) >= __builtin_popcount(best)
                       ? set
                       : best;
        }
        assert_int_equal(
            lz_select(&supertask, (uint32_t[LZ_BEHAVIORS_MAX]){6, 5, 4, 3, 2, 1, 0}, 0, 0).chosen,
            best);
    }
}

static void test_persona_breaks_ties(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(ACTS "role r { supertask t { behavior a. behavior b. "
                                        "incompatible a, b. } pursues t. persona a, b. }\n"
                                        "character x: r. character y: r { persona b. }\n"
                                        "scenario s { wait x chooses a. wait y chooses b. }",
                                   NULL);
    lz_assert_contains(run.narration, "a is left out, as it is incompatible with b");
}

static void test_goal_that_no_behaviour_serves_is_reported(void **state)
{
    (void)state;
    lz_rehearsed run = lz_rehearse(
        ACTS "character x { supertask t { behavior brood. } pursues t. } scenario s { wait 1s. }",
        "sequential behavior brood() { precondition { p } act a(); }");
    lz_assert_contains(run.trace,
                       "kind:intention,actor:x,decider:supertask,name:brood,args:[],status:failed");
    lz_assert_contains(run.narration, "X gives up brood");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_supertask_falls_back_on_undecided_assumptions),
        cmocka_unit_test(test_supertask_starts_and_stops_only_the_difference),
        cmocka_unit_test(test_supertask_argues_only_when_a_belief_in_reach_changes),
        cmocka_unit_test(test_rules_can_be_learnt_and_unlearnt),
        cmocka_unit_test(test_contradiction_leaves_answers_undecided_with_a_warning),
        cmocka_unit_test(test_rules_read_quantities_and_absence_as_conditions_do),
        cmocka_unit_test(test_reflex_skips_argument_and_outranks_aims),
        cmocka_unit_test(test_selection_takes_the_largest_compatible_set_with_the_best_member),
        cmocka_unit_test(test_persona_breaks_ties),
        cmocka_unit_test(test_goal_that_no_behaviour_serves_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
