#include "argument/actor.h"
#include "argument/counsel.h"
#include "story/compile.h"
#include "support/support.h"

#include <string.h>

static const char STORY[] = "market: place. character ann. character bob.\n"
                            "belief helped(character, character). belief robbed(character).\n"
                            "belief sworn(character). visible fame(character): number.\n"
                            "role guard {\n"
                            "  ~trusts(Self, X) -< true.\n"
                            "  [kind] trusts(Self, X) -< helped(X, Self).\n"
                            "  ~trusts(Self, X) -< robbed(X).\n"
                            "  [wary] ~trusts(Self, X) -< fame(X) > 2.5, helped(X, Self).\n"
                            "  prefer kind > wary.\n"
                            "  fears(X) -< fame(X) > 2.5.\n"
                            "  lonely -< not helped(bob, Self).\n"
                            "  modest -< not helped(Self, Self).\n"
                            "  ~robbed(X) <- sworn(X).\n"
                            "  tangled -< helped(A, B), helped(C, D), helped(E, F), helped(G, H).\n"
                            "}\n"
                            "crowd 40 guard in market.\n";

typedef struct fixture {
    lz_bundle bundle;
    lz_story *story;
    void *shared;
    void *actor;
    lz_question question;
    lz_text reason;
} fixture;

static int set_up(void **state)
{
    fixture *made = lz_alloc(1, sizeof *made);
    lz_diags diags = {0};
    lz_bundle_add(&made->bundle, "stories/a.play", STORY, strlen(STORY), &diags);
    made->story = lz_story_compile(&made->bundle, LZ_NONE, &diags);
    if (made->story == NULL) {
        fail_msg("line %u: %s", diags.list.items[0].line, diags.list.items[0].message);
    }
    made->shared = lz_argument_actor.prepare(made->story, &diags);
    assert_int_equal(diags.errors, 0);
    made->actor = lz_argument_actor.create(&(lz_actor_setup){made->story, made->shared});
    for (uint32_t i = 0; i < made->story->rules.count; i++) {
        LZ_PUSH(&made->question.rules, i);
    }
    lz_diags_free(&diags);
    *state = made;
    return 0;
}

static int tear_down(void **state)
{
    fixture *made = *state;
    lz_argument_actor.destroy(made->actor);
    lz_argument_actor.release(made->shared);
    lz_story_destroy(&made->story);
    lz_bundle_free(&made->bundle);
    LZ_FREE(&made->question.rules);
    LZ_FREE(&made->question.facts);
    LZ_FREE(&made->reason);
    free(made);
    return 0;
}

static lz_value named(const fixture *made, const char *name)
{
    return lz_object_value(lz_symbols_find(&made->story->object_names, name, strlen(name)));
}

static lz_value member(const fixture *made, uint32_t index)
{
    return lz_object_value(made->story->named_objects + index);
}

static lz_term term(const fixture *made, const char *name, lz_value first, lz_value second)
{
    uint32_t predicate = 0;
    while (strcmp(made->story->predicates.items[predicate].signature.name, name) != 0) {
        predicate++;
    }
    return (lz_term){lz_relation(predicate, false), {first, second}};
}

static void believe(fixture *made, const char *name, lz_value first, lz_value second)
{
    LZ_PUSH(&made->question.facts, term(made, name, first, second));
}

static lz_verdict argue(fixture *made, lz_value asker, lz_term query)
{
    lz_outbox in = {0};
    lz_outbox out = {0};
    uint32_t from = lz_value_object(asker);
    lz_words *body = lz_mail_begin(&in, LZ_MAIL_ARGUE, LZ_NONE, from);
    lz_words_put_record(body, &(lz_argue){7, query}, sizeof(lz_argue));
    lz_words_put_ids(body, &made->question.rules);
    lz_words_put_terms(body, &made->question.facts);
    lz_mail_end(&in);
    lz_argument_actor.step(made->actor, 0, lz_reader_over(in.words.items, in.words.count), &out);
    lz_reader batch = lz_reader_over(out.words.items, out.words.count);
    lz_mail mail;
    lz_verdict verdict;
    assert_true(lz_mail_next(&batch, &mail));
    LZ_RECEIVE(&mail, &verdict);
    assert_true(mail.kind == LZ_MAIL_VERDICT && mail.to == from && mail.from == from);
    assert_int_equal(verdict.ticket, 7);
    made->reason.count = 0;
    lz_text_add(&made->reason, lz_read_bytes(&mail.body, NULL));
    assert_int_equal(batch.left, 0);
    LZ_FREE(&in.words);
    LZ_FREE(&out.words);
    return verdict;
}

static void assert_opinion(fixture *made, lz_term query, lz_opinion opinion, const char *reason)
{
    lz_verdict verdict = argue(made, named(made, "ann"), query);
    assert_string_equal(lz_text_string(&made->reason), reason);
    assert_int_equal(verdict.opinion, opinion);
    assert_false(verdict.troubled);
}

static void test_actor_gives_an_opinion_with_its_reason(void **state)
{
    fixture *made = *state;
    lz_value ann = named(made, "ann");
    lz_value bob = named(made, "bob");
    lz_term trusts = term(made, "trusts", ann, bob);
    assert_opinion(made, trusts, LZ_OPINION_NO, "by presumption (a.play:5)");
    believe(made, "helped", bob, ann);
    assert_opinion(made, trusts, LZ_OPINION_YES, "because helped(bob, ann) (a.play:6)");
    assert_opinion(made, term(made, "helped", bob, ann), LZ_OPINION_YES, "as a fact");
    believe(made, "robbed", bob, 0);
    assert_opinion(made, trusts, LZ_OPINION_NO,
                   "because robbed(bob) (a.play:7), despite "
                   "trusts(ann, bob) because helped(bob, ann) (a.play:6)");
    LZ_REMOVE(&made->question.rules, 0);
    assert_opinion(made, trusts, LZ_OPINION_UNDECIDED,
                   "trusts(ann, bob) because helped(bob, ann) (a.play:6), but it is blocked by "
                   "~trusts(ann, bob) because robbed(bob) (a.play:7)");
}

static void test_actor_binds_self_to_the_asker(void **state)
{
    fixture *made = *state;
    believe(made, "helped", named(made, "ann"), named(made, "bob"));
    assert_opinion(made, term(made, "trusts", named(made, "bob"), named(made, "ann")),
                   LZ_OPINION_UNDECIDED, "no argument either way");
    believe(made, "helped", named(made, "bob"), named(made, "bob"));
    assert_opinion(made, term(made, "modest", 0, 0), LZ_OPINION_YES,
                   "because not helped(ann, ann) (a.play:12)");
    assert_int_equal(argue(made, named(made, "bob"), term(made, "modest", 0, 0)).opinion,
                     LZ_OPINION_UNDECIDED);
}

static void test_actor_compares_quantities_and_ranks(void **state)
{
    fixture *made = *state;
    lz_value ann = named(made, "ann");
    lz_value bob = named(made, "bob");
    believe(made, "fame", ann, lz_number_value(2500));
    believe(made, "fame", bob, lz_number_value(3000));
    believe(made, "helped", bob, ann);
    assert_opinion(made, term(made, "fears", bob, 0), LZ_OPINION_YES,
                   "because fame(bob) = 3 (a.play:10)");
    assert_opinion(made, term(made, "fears", ann, 0), LZ_OPINION_UNDECIDED,
                   "no argument either way");
    assert_int_equal(argue(made, ann, term(made, "trusts", ann, bob)).opinion, LZ_OPINION_YES);
    LZ_REMOVE(&made->question.rules, 1);
    assert_int_equal(argue(made, ann, term(made, "trusts", ann, bob)).opinion, LZ_OPINION_NO);
}

static void assert_troubled(fixture *made, lz_term query, const char *reason)
{
    for (int repeat = 0; repeat < 2; repeat++) {
        lz_verdict verdict = argue(made, named(made, "ann"), query);
        assert_string_equal(lz_text_string(&made->reason), reason);
        assert_int_equal(verdict.opinion, LZ_OPINION_UNDECIDED);
        assert_true(verdict.troubled);
    }
}

static void test_actor_names_the_beliefs_that_clash(void **state)
{
    fixture *made = *state;
    believe(made, "robbed", named(made, "bob"), 0);
    believe(made, "sworn", named(made, "bob"), 0);
    assert_troubled(made, term(made, "lonely", 0, 0),
                    "facts and strict rules clash: robbed(bob) as a fact; "
                    "yet ~robbed(bob) because sworn(bob) (a.play:13)");
}

static void test_actor_says_when_the_budget_ran_out(void **state)
{
    fixture *made = *state;
    for (uint32_t i = 0; i < 40; i++) {
        believe(made, "helped", member(made, i), named(made, "bob"));
    }
    assert_troubled(made, term(made, "tangled", 0, 0),
                    "the search ran past its budget of 2000000 steps");
}

static void test_actor_survives_a_letter_from_another_story(void **state)
{
    fixture *made = *state;
    assert_troubled(made, (lz_term){999}, "the question does not fit this story");
    LZ_PUSH(&made->question.rules, 999);
    assert_troubled(made, term(made, "lonely", 0, 0), "the question does not fit this story");
}

static void test_counsel_shares_an_answer_across_a_crowd(void **state)
{
    fixture *made = *state;
    lz_counsel *counsel = lz_counsel_create(made->story, made->shared);
    lz_text expected = {0};
    for (uint32_t i = 0; i < 40; i++) {
        lz_value asker = member(made, i);
        lz_value helper = member(made, 39 - i);
        made->question.asker = asker;
        made->question.query = term(made, "trusts", asker, helper);
        made->question.facts.count = 0;
        believe(made, "helped", helper, asker);
        believe(made, "helped", asker, helper);
        lz_terms_sort_unique(&made->question.facts);
        made->reason.count = 0;
        assert_int_equal(lz_counsel_ask(counsel, &made->question, &made->reason), LZ_DELP_YES);
        expected.count = 0;
        lz_text_printf(&expected, "because helped(%s, %s) (a.play:6)",
                       lz_symbols_name(&made->story->object_names, lz_value_object(helper)),
                       lz_symbols_name(&made->story->object_names, lz_value_object(asker)));
        assert_string_equal(lz_text_string(&made->reason), lz_text_string(&expected));
    }
    assert_int_equal(lz_counsel_solved(counsel), 1);
    LZ_FREE(&expected);
    lz_counsel_destroy(&counsel);
}

static void test_counsel_forgets_when_its_memory_is_full(void **state)
{
    enum {
        FACTS = 500,
        QUESTIONS = LZ_COUNSEL_MEMORY / (FACTS * sizeof(lz_term)) + 2
    };
    fixture *made = *state;
    lz_counsel *counsel = lz_counsel_create(made->story, made->shared);
    lz_value bob = named(made, "bob");
    made->question.asker = named(made, "ann");
    made->question.query = term(made, "fears", bob, 0);
    for (uint32_t i = 0; i < FACTS; i++) {
        believe(made, "fame", made->question.asker, lz_number_value(i));
    }
    for (uint32_t i = 0; i <= QUESTIONS; i++) {
        uint32_t fame = i % QUESTIONS * 100;
        made->question.facts.items[0] = term(made, "fame", bob, lz_number_value(fame));
        assert_int_equal(lz_counsel_ask(counsel, &made->question, &made->reason),
                         fame > 2500 ? LZ_DELP_YES : LZ_DELP_UNDECIDED);
    }
    assert_int_equal(lz_counsel_solved(counsel), QUESTIONS + 1);
    lz_counsel_destroy(&counsel);
}

static void assert_reply(const fixture *made, const char *text, const char *part)
{
    json_t *request = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    assert_non_null(request);
    json_t *reply = lz_argument_actor.answer(made->actor, LZ_NONE, request);
    char *written = json_dumps(reply, JSON_COMPACT);
    lz_assert_contains(written, part);
    free(written);
    json_decref(reply);
    json_decref(request);
}

static void test_actor_answers_a_client(void **state)
{
    assert_reply(
        *state, "{\"program\": \"a -< true. c -< d.\", \"queries\": [\"a\", \"~a\", \"c\", \"z\"]}",
        "{\"ok\":true,\"answers\":[\"YES\",\"NO\",\"UNDECIDED\",\"UNKNOWN\"]}");
    assert_reply(*state, "{\"program\": \"p(b). p(a).\", \"queries\": [\"p(a)\", \"p(X)\"]}",
                 "\"answers\":[\"YES\",\"YES\"],\"instances\":[[],[\"p(a)\",\"p(b)\"]]");
    assert_reply(*state, "{\"program\": \"a.\", \"queries\": [\"a\"], \"explain\": true}",
                 "\"text\":\"a\",\"file\":\"program\",\"line\":1");
    assert_reply(*state, "{\"program\": \"\", \"queries\": []}", "\"answers\":[]");
}

static void test_actor_refuses_a_bad_request(void **state)
{
    static const char *const cases[][2] = {
        {"[]", "bad_request"},
        {"{\"program\": 3, \"queries\": []}", "'program' must be a string"},
        {"{\"program\": \"a.\"}", "'queries' must be a list"},
        {"{\"program\": \"a.\", \"queries\": \"a\"}", "'queries' must be a list"},
        {"{\"program\": \"a.\", \"queries\": [1]}", "'queries' must be a list"},
        {"{\"program\": \"a.\", \"queries\": [\"a\\u0000b\"]}", "'queries' must be a list"},
        {"{\"program\": \"a.\", \"queries\": [], \"explain\": 1}", "'explain' must be"},
        {"{\"program\": \"a\\u0000.\", \"queries\": []}", "bad_input"},
        {"{\"program\": \"a b\", \"queries\": []}", "program:1:3: error: expected"},
        {"{\"program\": \"a.\", \"queries\": [\"a\", \"\"]}", "query 2:1:1: error: expected"},
        {"{\"program\": \"a. ~a.\", \"queries\": []}", "derive both a and ~a"},
        {"{\"program\": \"n(0). n(1). a -< n(A), n(B), n(C), n(D), n(E), n(F), n(G), n(H), n(I), "
         "n(J), n(K), n(L), n(M), n(N), n(O), n(P), n(Q), n(R), n(S), n(T), n(U), n(V), n(W).\", "
         "\"queries\": [\"a\"]}",
         "\"code\":\"budget\""},
    };
    for (size_t i = 0; i < LZ_COUNT(cases); i++) {
        assert_reply(*state, cases[i][0], cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_actor_gives_an_opinion_with_its_reason, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(test_actor_binds_self_to_the_asker, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_actor_compares_quantities_and_ranks, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(test_actor_names_the_beliefs_that_clash, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_actor_says_when_the_budget_ran_out, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_actor_survives_a_letter_from_another_story, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(test_counsel_shares_an_answer_across_a_crowd, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(test_counsel_forgets_when_its_memory_is_full, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(test_actor_answers_a_client, set_up, tear_down),
        cmocka_unit_test_setup_teardown(test_actor_refuses_a_bad_request, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
