// The figures of spreading activation, and the curves of emotion.
#include "mind/emotion/curves.h"
#include "mind/memory/recall.h"
#include "story/compile.h"
#include "support/support.h"

#include <string.h>

#define FIRST_EXPERIMENT                                                                           \
    "kind dog, wolf extends character. kind room extends place.\n"                                 \
    "pluto: dog. lobo: wolf. red_door: door. room_a: room.\n"                                      \
    "role person { emotion fear { negative. }\n"                                                   \
    "  remembered fido: dog. remembered yellow_door: door. remembered room_b: room.\n"             \
    "  scene meets_dog { has fido, yellow_door, room_b. feels fear 0.8. } }\n"

typedef struct mind {
    lz_bundle bundle;
    lz_story *story;
    lz_experience experience;
    lz_present present;
    lz_activation activation;
} mind;

static lz_frame frame(const mind *joe, const char *name)
{
    lz_frame found = lz_frame_named(joe->story, name, strlen(name));
    assert_int_not_equal(found, LZ_NONE);
    return found;
}

static const lz_psyche *psyche_of(const mind *joe, const char *name)
{
    return lz_psyche_of(joe->story, lz_story_role(joe->story, lz_frame_index(frame(joe, name))));
}

static int set_up(void **state)
{
    *state = lz_alloc(1, sizeof(mind));
    return 0;
}

static int tear_down(void **state)
{
    mind *joe = *state;
    lz_story_destroy(&joe->story);
    lz_bundle_free(&joe->bundle);
    free(joe);
    return 0;
}

static void load(mind *joe, const char *text)
{
    lz_diags diags = {0};
    lz_bundle_add(&joe->bundle, "test.play", text, strlen(text), &diags);
    joe->story = lz_story_compile(&joe->bundle, LZ_NONE, &diags);
    assert_string_equal(diags.errors > 0 ? diags.list.items[0].message : "", "");
    lz_diags_free(&diags);
}

// The names end with NULL.
static void perceive(mind *joe, uint32_t fear, const char *const *names)
{
    joe->present = (lz_present){.feeling_count = 1};
    joe->present.feelings[0] =
        (lz_feeling){lz_object_value(lz_frame_index(frame(joe, "fear"))), fear};
    for (; *names != NULL; names++) {
        joe->present.things[joe->present.count++] =
            (lz_signal){frame(joe, *names), lz_logistic(LZ_NUMBER_ONE)};
    }
    lz_recall(joe->story, psyche_of(joe, "joe"), &joe->experience, &joe->present, &joe->activation);
}

static uint32_t activation(const mind *joe, const char *name)
{
    return lz_activation_of(&joe->activation, frame(joe, name));
}

static uint32_t first_scene_strength(const mind *joe)
{
    return lz_scene_strength(&joe->activation, &joe->present,
                             &joe->story->psyches->scenes.items[0].impression);
}

static uint32_t hundredths(uint32_t thousandths)
{
    return (thousandths + 5) / 10;
}

static void test_first_experiment_is_recognised_when_afraid_and_missed_when_calm(void **state)
{
    static const char *const room[] = {"joe", "pluto", "red_door", "room_a", NULL};
    mind *joe = *state;
    load(joe, FIRST_EXPERIMENT "character joe: person.");

    perceive(joe, 0, room);
    assert_int_equal(hundredths(activation(joe, "joe")), 73);
    assert_int_equal(hundredths(activation(joe, "fido")), 18);
    assert_int_equal(hundredths(activation(joe, "yellow_door")), 18);
    assert_int_equal(hundredths(activation(joe, "room_b")), 18);
    assert_int_equal(hundredths(first_scene_strength(joe)), 32);
    assert_int_equal(hundredths(joe->activation.threshold), 37);
    assert_int_equal(joe->activation.scene_count, 0);

    perceive(joe, 600, room);
    assert_int_equal(joe->activation.scene_count, 1);
    assert_int_equal(hundredths(joe->activation.scenes[0].strength), 47);
}

static void test_room_with_no_dog_passes_the_threshold_too(void **state)
{
    mind *joe = *state;
    load(joe, FIRST_EXPERIMENT "character joe: person.");
    perceive(joe, 600, (const char *const[]){"joe", "red_door", "room_a", NULL});
    assert_int_equal(joe->activation.scene_count, 1);
}

static void test_signals_cross_slots_and_likenesses_and_the_strongest_is_kept(void **state)
{
    mind *joe = *state;
    load(joe,
         FIRST_EXPERIMENT "character joe: person { remembered bone: item.\n"
                          "  remembered lobo { like fido 0.8. } remembered fido { toy = bone. } }");
    perceive(joe, 0, (const char *const[]){"joe", "lobo", NULL});
    assert_int_equal(activation(joe, "fido"), 292); // 0.731 * 0.5 * 0.8, and not 0.045 by kinds.
    assert_int_equal(activation(joe, "bone"), 146);
}

static void test_slots_are_inherited_and_overridden(void **state)
{
    mind *joe = *state;
    load(joe,
         FIRST_EXPERIMENT "role owner extends person { remembered dog { legs = 4. size = 2. }\n"
                          "  remembered fido { size = 3. } remembered pup: fido. }\n"
                          "character joe: owner { remembered dog { legs = 3. } }");
    const lz_network *network = psyche_of(joe, "joe")->network;
    assert_int_equal(lz_network_slot(joe->story, network, frame(joe, "pup"), "size")->number, 3000);
    assert_int_equal(lz_network_slot(joe->story, network, frame(joe, "pluto"), "size")->number,
                     2000);
    assert_int_equal(lz_network_slot(joe->story, network, frame(joe, "pup"), "legs")->number, 3000);
    assert_null(lz_network_slot(joe->story, network, frame(joe, "lobo"), "legs"));
}

static void test_cap_keeps_the_strongest_and_no_kind_crowds_out_the_rest(void **state)
{
    mind *joe = *state;
    lz_text text = {0};
    lz_text_add(&text, "role keeper extends person {");
    for (int i = 0; i < 500; i++) {
        lz_text_printf(&text, " remembered stray%d: dog.", i);
    }
    lz_text_add(&text, " }\n" FIRST_EXPERIMENT "character joe: keeper { recall { active 20. } }");
    load(joe, lz_text_string(&text));
    LZ_FREE(&text);
    perceive(joe, 600, (const char *const[]){"joe", "pluto", "red_door", "room_a", NULL});
    assert_int_equal(joe->activation.count, 20);
    for (uint32_t i = 1; i < joe->activation.count; i++) {
        assert_true(joe->activation.active[i - 1].strength >= joe->activation.active[i].strength);
    }
    assert_int_equal(joe->activation.scene_count, 1);
    assert_int_equal(hundredths(joe->activation.scenes[0].strength), 47);
}

static void test_characters_that_add_nothing_share_their_roles_network(void **state)
{
    mind *joe = *state;
    load(joe,
         FIRST_EXPERIMENT "character joe: person. character ann: person { recall { fades 1. } }\n"
                          "crowd 3 person. character sam: person { remembered rex: dog. }");
    assert_ptr_equal(psyche_of(joe, "joe")->network, psyche_of(joe, "ann")->network);
    assert_ptr_equal(psyche_of(joe, "joe")->network, psyche_of(joe, "person_2")->network);
    assert_null(lz_network_node(psyche_of(joe, "joe")->network, frame(joe, "rex")));
    assert_non_null(lz_network_node(psyche_of(joe, "sam")->network, frame(joe, "fido")));
}

static void test_curves_match_their_formulas(void **state)
{
    (void)state;
    static const int32_t points[][2] = {{0, 500},    {500, 622},     {1000, 731},      {-1000, 269},
                                        {4000, 982}, {INT32_MIN, 0}, {INT32_MAX, 1000}};
    for (size_t i = 0; i < LZ_COUNT(points); i++) {
        assert_int_equal(lz_logistic(points[i][0]), points[i][1]);
    }
    assert_int_equal(lz_logarithmic_sum((uint32_t[]){0, 0}, 2), 0);
    assert_int_equal(lz_logarithmic_sum((uint32_t[]){600, 0}, 2), 600);
    assert_int_equal(lz_logarithmic_sum((uint32_t[]){600, 600}, 2), 699); // log2(127) / 10
    assert_int_equal(lz_logarithmic_sum((uint32_t[]){900, 200}, 2), 901);
}

static void test_every_personality_rises_from_nothing_to_its_gain(void **state)
{
    (void)state;
    static const uint32_t steepnesses[] = {0, 1, 8000, 100000};
    for (size_t i = 0; i < LZ_COUNT(steepnesses); i++) {
        for (uint32_t midpoint = 0; midpoint <= 1000; midpoint += 250) {
            lz_emotion emotion = {.traits = {[LZ_TRAIT_GAIN] = 800,
                                             [LZ_TRAIT_MIDPOINT] = midpoint,
                                             [LZ_TRAIT_STEEPNESS] = steepnesses[i]}};
            assert_int_equal(lz_emotion_response(&emotion, 0), 0);
            assert_int_equal(lz_emotion_response(&emotion, 1000), 800);
            for (uint32_t stimulus = 10; stimulus <= 1000; stimulus += 10) {
                assert_true(lz_emotion_response(&emotion, stimulus) >=
                            lz_emotion_response(&emotion, stimulus - 10));
            }
        }
    }
}

#define WITH_A_MIND(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_A_MIND(test_first_experiment_is_recognised_when_afraid_and_missed_when_calm),
        WITH_A_MIND(test_room_with_no_dog_passes_the_threshold_too),
        WITH_A_MIND(test_signals_cross_slots_and_likenesses_and_the_strongest_is_kept),
        WITH_A_MIND(test_slots_are_inherited_and_overridden),
        WITH_A_MIND(test_cap_keeps_the_strongest_and_no_kind_crowds_out_the_rest),
        WITH_A_MIND(test_characters_that_add_nothing_share_their_roles_network),
        cmocka_unit_test(test_curves_match_their_formulas),
        cmocka_unit_test(test_every_personality_rises_from_nothing_to_its_gain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
