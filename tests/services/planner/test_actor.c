// Plans over a story's actions, asked for as a mind or a client asks.
#include "planner/actor.h"
#include "planner/story/adviser.h"
#include "story/compile.h"
#include "story/writing.h"
#include "support/support.h"

#include <string.h>

static const char prelude[] =
    "hall, yard, tower: place. key, sword: item.\n"
    "public road(place, place). public has(character, item). public gold(character): number.\n"
    "initially road(hall, yard), road(yard, hall), road(yard, tower), road(tower, yard).\n"
    "action go(Self: character, To: place) { needs at(Self, From), road(From, To). makes at(Self, "
    "To). }\n"
    "action take(Self: character, Thing: item) {\n"
    "    needs at(Self, Place), at(Thing, Place), not has(_, Thing). makes has(Self, Thing), not "
    "at(Thing, _). }\n";

typedef struct fixture {
    lz_bundle bundle;
    lz_story *story;
    void *actor;
    lz_terms beliefs;
} fixture;

static void believe_all(fixture *made, const lz_store *store)
{
    for (uint32_t head = 0; head < 2 * made->story->predicates.count; head++) {
        lz_walk walk = lz_store_walk(store, &(lz_term){head});
        while (lz_story_predicate(made->story, head)->kind == LZ_NONE && lz_walk_next(&walk)) {
            LZ_PUSH(&made->beliefs, walk.entry.fact);
        }
    }
}

static void forget(fixture *made, const char *name)
{
    lz_text text = {0};
    uint32_t count = made->beliefs.count;
    for (uint32_t i = count; i-- > 0;) {
        text.count = 0;
        lz_write_fact(&text, made->story, &made->beliefs.items[i]);
        if (strcmp(lz_text_string(&text), name) == 0) {
            LZ_REMOVE(&made->beliefs, i);
        }
    }
    assert_int_equal(made->beliefs.count, count - 1);
    LZ_FREE(&text);
}

// Everyone believes the whole truth.
static fixture open_story(const char *text)
{
    fixture made = {0};
    lz_text whole = {0};
    lz_diags diags = {0};
    lz_text_printf(&whole, "%s%s", prelude, text);
    lz_bundle_add(&made.bundle, "a.play", whole.items, whole.count, &diags);
    made.story = lz_story_compile(&made.bundle, LZ_NONE, &diags);
    if (made.story == NULL) {
        lz_assert_reported(&diags, "no mistakes");
        abort();
    }
    made.actor = lz_planner_actor.create(&(lz_actor_setup){.story = made.story});
    believe_all(&made, &made.story->fixed);
    believe_all(&made, &made.story->public);
    believe_all(&made, &made.story->truth);
    lz_terms_sort_unique(&made.beliefs);
    lz_diags_free(&diags);
    LZ_FREE(&whole);
    return made;
}

static void close_story(fixture *made)
{
    lz_planner_actor.destroy(made->actor);
    lz_story_destroy(&made->story);
    lz_bundle_free(&made->bundle);
    LZ_FREE(&made->beliefs);
}

static uint32_t object_named(const fixture *made, const char *name)
{
    return lz_symbols_find(&made->story->object_names, name, strlen(name));
}

static void believe_at(fixture *made, uint32_t object, const char *place)
{
    lz_term fact = {lz_relation(LZ_PREDICATE_AT, false),
                    {lz_object_value(object), lz_object_value(object_named(made, place))}};
    LZ_PUSH(&made->beliefs, fact);
    lz_terms_sort_unique(&made->beliefs);
}

static lz_outbox request_from(const fixture *made, uint32_t asker, uint32_t want)
{
    lz_ids objects = {0};
    for (uint32_t i = 0; i < made->story->named_objects; i++) {
        LZ_PUSH(&objects, lz_object_value(i));
    }
    lz_outbox sent = {0};
    lz_plan_request request = {.ticket = 7, .want = want};
    lz_words *body = lz_mail_begin(&sent, LZ_MAIL_PLAN_REQUEST, LZ_NONE, asker);
    lz_words_put_record(body, &request, sizeof request);
    lz_words_put_ids(body, &objects);
    lz_words_put_terms(body, &made->beliefs);
    lz_mail_end(&sent);
    LZ_FREE(&objects);
    return sent;
}

static void assert_answer(const fixture *made, uint32_t asker, uint32_t want,
                          lz_plan_finding finding, const char *expected)
{
    lz_outbox sent = request_from(made, asker, want);
    lz_outbox answered = {0};
    lz_planner_actor.step(made->actor, 0, lz_reader_over(sent.words.items, sent.words.count),
                          &answered);
    lz_reader batch = lz_reader_over(answered.words.items, answered.words.count);
    lz_mail mail;
    assert_true(lz_mail_next(&batch, &mail));
    assert_true(mail.kind == LZ_MAIL_PLAN && mail.to == asker && mail.from == asker);
    lz_plan_reply reply;
    LZ_RECEIVE(&mail, &reply);
    lz_terms steps = {0};
    lz_read_terms(&mail.body, &steps);
    lz_text text = {0};
    for (uint32_t i = 0; i < steps.count; i++) {
        lz_text_add(&text, i > 0 ? " " : "");
        lz_write_action(&text, made->story, &steps.items[i]);
    }
    lz_text_add(&text, lz_read_bytes(&mail.body, NULL));
    assert_string_equal(lz_text_string(&text), expected);
    assert_true(reply.ticket == 7 && reply.finding == finding && !mail.body.failed);
    LZ_FREE(&text);
    LZ_FREE(&steps);
    LZ_FREE(&sent.words);
    LZ_FREE(&answered.words);
}

static void assert_ann(const char *story, lz_plan_finding finding, const char *expected)
{
    fixture made = open_story(story);
    assert_answer(&made, object_named(&made, "ann"), 0, finding, expected);
    close_story(&made);
}

static void test_actor_plans_from_the_beliefs_it_is_sent(void **state)
{
    (void)state;
    fixture made = open_story(
        "character ann { at hall. want has(Self, key), at(Self, hall). } initially at(key, yard).");
    uint32_t ann = object_named(&made, "ann");
    assert_answer(&made, ann, 0, LZ_FINDING_PLAN, "go(ann, yard) take(ann, key) go(ann, hall)");
    forget(&made, "at(key, yard)");
    assert_answer(&made, ann, 0, LZ_FINDING_NO_PLAN,
                  "the goal has(ann, key) comes from take, which needs at(key, _), and nothing can "
                  "achieve that");
    believe_at(&made, object_named(&made, "key"), "hall");
    assert_answer(&made, ann, 0, LZ_FINDING_PLAN, "take(ann, key)");
    close_story(&made);
}

static void test_actor_uses_only_the_askers_actions(void **state)
{
    (void)state;
    assert_ann(
        "role smith { } character bob: smith. character ann { at hall. want has(Self, sword). }"
        "action forge(Self: smith, For: character) { makes has(For, sword). }"
        "action gift(For: character) { makes has(For, sword). }",
        LZ_FINDING_NO_PLAN,
        "the goal has(ann, sword) comes from take, which needs at(sword, _), and nothing can "
        "achieve that");
}

static void test_actor_prefers_the_cheaper_plan(void **state)
{
    (void)state;
    assert_ann("character ann { at hall. want at(Self, tower). }"
               "action fly(Self: character, To: place) { makes at(Self, To). cost 2.5. }",
               LZ_FINDING_PLAN, "go(ann, yard) go(ann, tower)");
    assert_ann("character ann { at hall. want at(Self, tower), not at(Self, hall). }"
               "action fly(Self: character, To: place) { makes at(Self, To). cost 1.5. }",
               LZ_FINDING_PLAN, "fly(ann, tower)");
}

static void test_actor_applies_general_rules_once_for_each_new_binding(void **state)
{
    (void)state;
    assert_ann("public rich(character). character ann { at yard. want rich(Self). }"
               "whenever at(C, yard), character(C) makes gold(C) += 1. whenever gold(C) >= 2 makes "
               "rich(C)."
               "action stay(Self: character) { makes not road(yard, tower). cost 5. }"
               "whenever at(C, tower), character(C) makes gold(C) -= 1.",
               LZ_FINDING_PLAN, "go(ann, hall) go(ann, yard) go(ann, hall) go(ann, yard)");
}

static void test_actor_minds_opposites_wildcards_and_learners(void **state)
{
    (void)state;
    assert_ann("public calm(place). initially ~calm(yard). character ann { want not ~calm(_). }"
               "action soothe(Self: character, Place: place) { makes calm(Place). }",
               LZ_FINDING_PLAN, "soothe(ann, yard)");
    assert_ann("belief safe(place). character bob. character ann { want safe(yard). }"
               "action tell(Self: character) { makes knows(bob, safe(yard)). cost 0.1. }"
               "action look(Self: character, Place: place) { makes safe(Place). }",
               LZ_FINDING_PLAN, "look(ann, yard)");
    assert_ann("character bob. character ann { at hall. want has(Self, key). }"
               "initially at(key, hall), has(bob, key).",
               LZ_FINDING_NO_PLAN,
               "the goal has(ann, key) comes from take, which needs not has(bob, key), and nothing "
               "can achieve that");
}

static void test_actor_binds_numbers(void **state)
{
    (void)state;
    assert_ann("public price(item, number). initially price(key, 2), gold(ann) = 0.75."
               "character ann { want has(Self, key). }"
               "action invest(Self: character, Gain: number) { needs Gain = gold(Self) * 1.001. "
               "makes gold(Self) += Gain. }"
               "action buy(Self: character, Thing: item, Price: number) {"
               "    needs price(Thing, Price). succeeds if gold(Self) >= Price. makes has(Self, "
               "Thing), gold(Self) -= Price. }",
               LZ_FINDING_PLAN, "invest(ann, 0.75) invest(ann, 1.501) buy(ann, key, 2)");
    assert_ann("public fed(character). character ann { want fed(Self). }action buy(Self: "
               "character) { needs gold(Self) > 2. makes fed(Self), "
               "gold(Self) -= 2. }",
               LZ_FINDING_NO_PLAN,
               "the goal fed(ann) comes from buy, which needs gold(ann) > 2, and nothing can "
               "achieve that");
}

static void test_actor_names_a_loop_of_needs(void **state)
{
    (void)state;
    assert_ann(
        "public hired(character). public skilled(character). character ann { want hired(Self). }"
        "action apply(Self: character) { needs skilled(Self). makes hired(Self). }"
        "action train(Self: character) { needs hired(Self). makes skilled(Self). }",
        LZ_FINDING_NO_PLAN,
        "the goal hired(ann) comes from apply, which needs skilled(ann); that comes from train, "
        "which needs hired(ann), so these actions need each other in a loop");
    assert_ann("character ann { want gold(Self) > 2. }", LZ_FINDING_NO_PLAN,
               "nothing can achieve the goal gold(ann) > 2");
}

static void test_actor_blames_the_need_that_matters(void **state)
{
    (void)state;
    assert_ann(
        "role thief { } character bob: thief. character ann { at hall. want has(Self, key). }"
        "action rob(Self: character, Foe: thief) { needs at(Self, P), at(Foe, P). makes has(Self, "
        "key). }",
        LZ_FINDING_NO_PLAN,
        "the goal has(ann, key) comes from rob, which needs at(bob, _), and nothing can achieve "
        "that");
    assert_ann(
        "public opens(item). public freed(character). public ghost(character). character bob."
        "character ann { at hall. want freed(Self). } initially opens(key), has(ann, sword), "
        "has(bob, key)."
        "action drift(Self: character) { needs ghost(Self). makes freed(Self). }"
        "action release(Self: character, Tool: item) { needs has(Self, Tool), opens(Tool). makes "
        "freed(Self). }"
        "action rob(Self: character, It: item) { needs at(Self, P), at(bob, P), has(bob, It), not "
        "has(Self, It). makes has(Self, It). }"
        "action drop(Self: character, It: item) { needs has(Self, It). makes at(It, hall). }",
        LZ_FINDING_NO_PLAN,
        "the goal freed(ann) comes from release, which needs has(ann, key); that comes from rob, "
        "which needs at(bob, _), and nothing can achieve that");
}

static void test_actor_knows_that_one_sword_is_not_enough(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"5", "take(ann, sword) pray(ann) fight(ann)"},
        {"6", "the goal won(ann) comes from fight, which needs might(ann) >= 6, and nothing can "
              "achieve that"},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        lz_text story = {0};
        lz_text_printf(
            &story,
            "public might(character): number. public won(character). public blessed(character)."
            "character ann { at hall. want won(Self). } initially at(sword, hall)."
            "whenever has(C, sword) makes might(C) += 3."
            "action pray(Self: character) { needs has(Self, _), not blessed(Self). makes "
            "blessed(Self), might(Self) += 2. }"
            "action fight(Self: character) { succeeds if might(Self) >= %s. makes won(Self). }",
            cases[i][0]);
        assert_ann(lz_text_string(&story), i == 0 ? LZ_FINDING_PLAN : LZ_FINDING_NO_PLAN,
                   cases[i][1]);
        LZ_FREE(&story);
    }
}

static void test_actor_runs_out_of_budget_on_an_endless_search(void **state)
{
    (void)state;
    assert_ann("character ann { want gold(Self) = 1. }"
               "action earn(Self: character) { makes gold(Self) += 2. }"
               "action spend(Self: character) { makes gold(Self) -= 2. }",
               LZ_FINDING_OUT_OF_BUDGET, "the budget ran out before a plan was found or ruled out");
}

static lz_advice ask(const fixture *made, lz_adviser *adviser, uint32_t asker)
{
    lz_outbox sent = request_from(made, asker, 0);
    lz_reader batch = lz_reader_over(sent.words.items, sent.words.count);
    lz_mail mail;
    lz_plan_request request;
    lz_plan_question question = {0};
    assert_true(lz_mail_next(&batch, &mail));
    LZ_RECEIVE(&mail, &request);
    assert_true(lz_plan_question_read(&question, made->story, &request, &mail));
    lz_advice advice = lz_adviser_answer(adviser, &question);
    lz_plan_question_free(&question);
    LZ_FREE(&sent.words);
    return advice;
}

static void test_actor_crowd_shares_groundings_and_answers(void **state)
{
    (void)state;
    static const char *const places[] = {"hall", "yard", "tower"};
    fixture made = open_story("role pilgrim { want at(Self, tower). } crowd 9 pilgrim.");
    lz_adviser *keeping = lz_adviser_create(made.story, LZ_ADVISER_CACHE_BYTES);
    lz_adviser *forgetting = lz_adviser_create(made.story, 0);
    for (uint32_t i = 0; i < 9; i++) {
        made.beliefs.count = 0;
        believe_all(&made, &made.story->fixed_named);
        uint32_t member = made.story->named_objects + i;
        believe_at(&made, member, places[i % 3]);
        lz_advice hit = ask(&made, keeping, member);
        lz_advice miss = ask(&made, forgetting, member);
        assert_int_equal(hit.step_count, 2 - i % 3);
        assert_int_equal(miss.step_count, hit.step_count);
        assert_true(memcmp(hit.steps, miss.steps, hit.step_count * sizeof *hit.steps) == 0);
        if (i % 3 == 1) {
            lz_text step = {0};
            lz_text_add(&step, "go(");
            lz_write_value(&step, made.story, lz_object_value(member));
            lz_text_add(&step, ", tower)");
            assert_answer(&made, member, 0, LZ_FINDING_PLAN, lz_text_string(&step));
            LZ_FREE(&step);
        }
    }
    assert_int_equal(lz_adviser_count(keeping).searches, 3);
    assert_int_equal(lz_adviser_count(keeping).groundings, 1);
    assert_int_equal(lz_adviser_count(forgetting).groundings, 9);
    lz_adviser_destroy(&keeping);
    lz_adviser_destroy(&forgetting);
    close_story(&made);
}

static void assert_reply(const char *goal, const char *extra, const char *part)
{
    lz_text text = {0};
    lz_text_printf(
        &text,
        "{\"domain\": \"(define (domain d) (:predicates (p) (q)) (:action a :effect (p)))\","
        "\"problem\": \"(define (problem p) (:goal %s))\" %s}",
        goal, extra);
    json_t *request = json_loads(lz_text_string(&text), 0, NULL);
    json_t *reply = lz_planner_actor.answer(NULL, LZ_NONE, request);
    char *dumped = json_dumps(reply, JSON_COMPACT);
    lz_assert_contains(dumped, part);
    free(dumped);
    json_decref(reply);
    json_decref(request);
    LZ_FREE(&text);
}

static void test_actor_answers_clients(void **state)
{
    (void)state;
    assert_reply("(p)", ", \"optimal\": true", "{\"ok\":true,\"steps\":[\"(a)\"],\"cost\":1.0}");
    assert_reply("(and)", "", "{\"ok\":true,\"steps\":[]");
    assert_reply("(not (q))", "", "\"warnings\":\"problem:1:28: warning: this needs");
    assert_reply("(q)", "", "\"no_plan\",\"message\":\"nothing can achieve the goal (q)\"");
    assert_reply("(r)", "", "\"bad_input\",\"message\":\"problem:1:29: error: unknown predicate");
    assert_reply("(p)", ", \"budget\": 1", "\"code\":\"budget\"");
    assert_reply("(p)", ", \"budget\": \"1\"", "bad_request");
    assert_reply("(p)", ", \"optimal\": 1", "bad_request");
    assert_reply("(p)", ", \"domain\": 3", "bad_request");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_actor_plans_from_the_beliefs_it_is_sent),
        cmocka_unit_test(test_actor_uses_only_the_askers_actions),
        cmocka_unit_test(test_actor_prefers_the_cheaper_plan),
        cmocka_unit_test(test_actor_applies_general_rules_once_for_each_new_binding),
        cmocka_unit_test(test_actor_minds_opposites_wildcards_and_learners),
        cmocka_unit_test(test_actor_binds_numbers),
        cmocka_unit_test(test_actor_names_a_loop_of_needs),
        cmocka_unit_test(test_actor_blames_the_need_that_matters),
        cmocka_unit_test(test_actor_knows_that_one_sword_is_not_enough),
        cmocka_unit_test(test_actor_runs_out_of_budget_on_an_endless_search),
        cmocka_unit_test(test_actor_crowd_shares_groundings_and_answers),
        cmocka_unit_test(test_actor_answers_clients),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
