// Feeds letters to the actor by hand. Every step also goes through a snapshot and a restore.
#include "story/compile.h"
#include "story/writing.h"
#include "support/support.h"
#include "tactics/actor.h"

#include <string.h>

static const char story_text[] =
    "behaviors \"a.abl\". hall, yard: place. cat: character. sword: item.\n"
    "visible wounded(character). visible fame(character): number. public alarm(place).\n"
    "belief fears(character, character). public owns(character, item). secret rich(character).\n"
    "initially owns(ann, sword). ending told when knows(bob, wounded(ann)).\n"
    "action go(Self: character, To: place) { makes at(Self, To). }\n"
    "action hail(Self: character, Other: character).\n"
    "action pay(Self: character, Sum: number).\n"
    "action ring(Self: character, Where: place) { makes alarm(Where). }\n"
    "role guard { reflex meet(X) when fears(Self, X). }\n"
    "character ann: guard. character bob: guard. character player { played. }\n";

typedef struct fixture {
    lz_bundle bundle;
    lz_diags diags;
    lz_story *story;
    void *shared;
    void *actors[LZ_SHARDS];
    uint32_t wakes[LZ_SHARDS];
    uint32_t tick;
    lz_outbox inbox;
    lz_text heard;
} fixture;

static void *create_actor(const fixture *play, uint32_t shard)
{
    return lz_tactics_actor.create(&(lz_actor_setup){play->story, play->shared, 1, 10, shard});
}

static fixture *prepare(void **state, const char *code)
{
    fixture *play = *state = lz_alloc(1, sizeof *play);
    lz_bundle_add(&play->bundle, "a.play", story_text, strlen(story_text), &play->diags);
    lz_bundle_add(&play->bundle, "a.abl", code, strlen(code), &play->diags);
    play->story = lz_story_compile(&play->bundle, LZ_NONE, &play->diags);
    if (play->story == NULL) {
        lz_assert_reported(&play->diags, "(nothing)");
    }
    play->shared = lz_tactics_actor.prepare(play->story, &play->diags);
    return play;
}

static fixture *open_story(void **state, const char *code)
{
    fixture *play = prepare(state, code);
    if (play->diags.errors > 0) {
        lz_assert_reported(&play->diags, "(nothing)");
    }
    for (uint32_t shard = 0; shard < LZ_SHARDS; shard++) {
        play->actors[shard] = create_actor(play, shard);
    }
    return play;
}

static int close_story(void **state)
{
    fixture *play = *state;
    for (uint32_t shard = 0; shard < LZ_SHARDS && play->actors[shard] != NULL; shard++) {
        lz_tactics_actor.destroy(play->actors[shard]);
    }
    lz_tactics_actor.release(play->shared);
    lz_story_destroy(&play->story);
    lz_bundle_free(&play->bundle);
    lz_diags_free(&play->diags);
    LZ_FREE(&play->inbox.words);
    LZ_FREE(&play->heard);
    free(play);
    return 0;
}

static uint32_t object(const fixture *play, const char *name)
{
    return lz_symbols_find(&play->story->object_names, name, strlen(name));
}

static lz_value value(const fixture *play, const char *name)
{
    return name != NULL ? lz_object_value(object(play, name)) : LZ_NOTHING;
}

static void hear(fixture *play, lz_mail mail)
{
    lz_text *out = &play->heard;
    if (mail.kind == LZ_MAIL_JOINT) {
        lz_mail_append(&play->inbox.words, &mail);
        return;
    }
    lz_text_printf(out, "%s%s ", out->count > 0 ? "; " : "",
                   lz_symbols_name(&play->story->object_names, mail.from));
    if (mail.kind == LZ_MAIL_ACT) {
        lz_act act;
        LZ_RECEIVE(&mail, &act);
        lz_text_printf(out, "#%u ", act.ticket);
        lz_write_action(out, play->story, &act.action);
    } else if (mail.kind == LZ_MAIL_CANCEL) {
        lz_text_printf(out, "cancel #%u", lz_read(&mail.body));
    } else if (mail.kind == LZ_MAIL_ENDED) {
        lz_ended ended;
        LZ_RECEIVE(&mail, &ended);
        lz_text_printf(out, "%u %s", ended.intention, lz_status_name(ended.status));
    } else if (mail.kind == LZ_MAIL_OFFER) {
        lz_offer offer;
        LZ_RECEIVE(&mail, &offer);
        lz_text_printf(out, "offer #%u rank %u uses %u", offer.ticket, offer.rank, offer.resources);
    } else {
        lz_text_add(out, lz_event_read(mail.body).text);
    }
}

static void reload(fixture *play, uint32_t shard)
{
    lz_words before = {0};
    lz_words after = {0};
    lz_tactics_actor.snapshot(play->actors[shard], &before);
    lz_tactics_actor.destroy(play->actors[shard]);
    play->actors[shard] = create_actor(play, shard);
    lz_reader reader = lz_reader_over(before.items, before.count);
    lz_tactics_actor.restore(play->actors[shard], &reader);
    assert_true(!reader.failed && reader.left == 0);
    lz_tactics_actor.snapshot(play->actors[shard], &after);
    assert_int_equal(before.count, after.count);
    assert_memory_equal(before.items, after.items, before.count * sizeof *before.items);
    LZ_FREE(&before);
    LZ_FREE(&after);
}

static void step_shard(fixture *play, uint32_t shard, const lz_words *batch)
{
    lz_words own = {0};
    lz_mail mail;
    for (lz_reader all = lz_reader_over(batch->items, batch->count); lz_mail_next(&all, &mail);) {
        if (mail.to == LZ_EVERY_SHARD || lz_shard_of(mail.to) == shard) {
            lz_mail_append(&own, &mail);
        }
    }
    lz_outbox outbox = {0};
    if (own.count > 0 || play->wakes[shard] == play->tick) {
        play->wakes[shard] = lz_tactics_actor.step(play->actors[shard], play->tick,
                                                   lz_reader_over(own.items, own.count), &outbox);
        reload(play, shard);
    }
    for (lz_reader sent = lz_reader_over(outbox.words.items, outbox.words.count);
         lz_mail_next(&sent, &mail);) {
        hear(play, mail);
    }
    LZ_FREE(&own);
    LZ_FREE(&outbox.words);
}

/// Runs one tick and returns what tactics sent to the other services.
static const char *tick(fixture *play)
{
    lz_words batch = play->inbox.words;
    play->inbox = (lz_outbox){0};
    play->heard.count = 0;
    for (uint32_t shard = 0; shard < LZ_SHARDS; shard++) {
        step_shard(play, shard, &batch);
    }
    play->tick++;
    LZ_FREE(&batch);
    return lz_text_string(&play->heard);
}

static void start(fixture *play, const char *who, uint32_t intention, const char *name,
                  const char *argument)
{
    lz_start letter = {intention, LZ_RANK_AIM, 6, {0, {value(play, argument)}}};
    while (strcmp(play->story->goals.items[letter.goal.head].signature.name, name) != 0) {
        letter.goal.head++;
    }
    LZ_SEND(&play->inbox, LZ_MAIL_START, object(play, who), LZ_NONE, letter);
}

static void stop(fixture *play, const char *who, uint32_t intention)
{
    LZ_SEND(&play->inbox, LZ_MAIL_STOP, object(play, who), LZ_NONE, (lz_stop){intention});
}

static void finish(fixture *play, const char *who, uint32_t ticket, lz_status status)
{
    LZ_SEND(&play->inbox, LZ_MAIL_RESULT, object(play, who), LZ_NONE, (lz_result){ticket, status});
}

static void answer(fixture *play, const char *who, uint32_t ticket, uint32_t intention)
{
    LZ_SEND(&play->inbox, LZ_MAIL_OFFER_ANSWER, object(play, who), LZ_NONE,
            (lz_offer_answer){ticket, intention});
}

static uint32_t predicate(const fixture *play, const char *name)
{
    uint32_t found = 0;
    const lz_predicate *all = play->story->predicates.items;
    while (strcmp(all[found].known != LZ_NONE ? "knows" : all[found].signature.name, name) != 0) {
        assert_true(++found < play->story->predicates.count);
    }
    return found;
}

/// `name` may start with `~`. A NULL `who` changes the public facts.
static void believe(fixture *play, const char *who, const char *name, const char *first,
                    lz_value second)
{
    bool denied = name[0] == '~';
    lz_change change = {
        {lz_relation(predicate(play, name + denied), denied), {value(play, first), second}}, true};
    LZ_SEND(&play->inbox, LZ_MAIL_TESTED, who != NULL ? object(play, who) : LZ_EVERY_SHARD, LZ_NONE,
            change);
}

static const char plain_meeting[] =
    "sequential behavior meet(character other) { act hail(other); }\n";

static void test_actor_goal_named_after_an_action_is_that_act(void **state)
{
    fixture *play = open_story(state, plain_meeting);
    start(play, "ann", 7, "go", "yard");
    assert_string_equal(tick(play), "ann #1 go(ann, yard)");
    assert_int_equal(play->wakes[lz_shard_of(object(play, "ann"))], LZ_NONE);
    finish(play, "ann", 1, LZ_SUCCEEDED);
    start(play, "ann", 8, "go", "hall");
    assert_string_equal(tick(play), "ann 7 succeeded; ann #2 go(ann, hall)");
    finish(play, "ann", 2, LZ_FAILED);
    assert_string_equal(tick(play), "ann 8 failed");
}

static void test_actor_cancels_once_before_the_replacement_starts(void **state)
{
    fixture *play = open_story(state, plain_meeting);
    start(play, "ann", 1, "meet", "bob");
    assert_string_equal(tick(play), "ann #1 hail(ann, bob)");
    start(play, "ann", 2, "go", "yard");
    stop(play, "ann", 1);
    stop(play, "ann", 1);
    assert_string_equal(tick(play), "ann cancel #1; ann 1 cancelled; ann #2 go(ann, yard)");
    finish(play, "ann", 1, LZ_SUCCEEDED);
    assert_string_equal(tick(play), "");
    finish(play, "ann", 2, LZ_SUCCEEDED);
    finish(play, "ann", 2, LZ_FAILED);
    stop(play, "ann", 2);
    assert_string_equal(tick(play), "ann 2 succeeded");
}

static void test_actor_tests_match_beliefs(void **state)
{
    fixture *play = open_story(
        state, "sequential behavior meet(character other) {\n"
               "  precondition { at(other, Place) !wounded(other) ~fears(Self, other)\n"
               "                 fame(other) > 2 owns(Self, _) not alarm(Place) fame(Self) == 0 }\n"
               "  act pay(fame(other) / 2); act go(Place); }\n");
    assert_true(play->story->predicates.items[predicate(play, "wounded")].tested);
    assert_false(play->story->predicates.items[predicate(play, "rich")].tested);
    believe(play, "ann", "at", "bob", value(play, "yard"));
    believe(play, "ann", "fame", "bob", lz_number_value(2500));
    start(play, "ann", 1, "meet", "bob");
    assert_string_equal(tick(play), "ann 1 failed");
    believe(play, "ann", "~fears", "ann", value(play, "bob"));
    start(play, "ann", 2, "meet", "bob");
    assert_string_equal(tick(play), "ann #1 pay(ann, 1.25)");
    finish(play, "ann", 1, LZ_SUCCEEDED);
    assert_string_equal(tick(play), "ann #2 go(ann, yard)");
    believe(play, NULL, "alarm", "yard", LZ_NOTHING);
    start(play, "ann", 3, "meet", "bob");
    assert_string_equal(tick(play), "ann 3 failed");
}

static void test_actor_tests_read_as_a_story_would_write_them(void **state)
{
    fixture *play = open_story(state, "sequential behavior meet(character other) { int least = 2;\n"
                                      "  if { at(X, Place), X != Self, guard(X), fame(X) = 3,\n"
                                      "       fame(X) > least (least > 0) knows(X, wounded(Y)) }\n"
                                      "  act hail(Y); }");
    believe(play, "ann", "at", "ann", value(play, "yard"));
    believe(play, "ann", "at", "cat", value(play, "yard"));
    believe(play, "ann", "at", "bob", value(play, "yard"));
    believe(play, "ann", "fame", "bob", lz_number_value(3000));
    believe(play, "ann", "knows", "bob", value(play, "cat"));
    start(play, "ann", 1, "meet", "bob");
    assert_string_equal(tick(play), "ann #1 hail(ann, cat)");
}

static void test_actor_beliefs_wake_waiting_tests(void **state)
{
    fixture *play = open_story(
        state, "sequential behavior meet(character other) { context_condition { !wounded(other) }\n"
               "  place where; with (success_test { alarm(:: where) }) wait; act go(where); }");
    start(play, "ann", 1, "meet", "bob");
    start(play, "bob", 1, "meet", "ann");
    assert_string_equal(tick(play), "");
    believe(play, NULL, "alarm", "yard", LZ_NOTHING);
    assert_string_equal(tick(play), "ann #1 go(ann, yard); bob #1 go(bob, yard)");
    believe(play, "ann", "wounded", "bob", LZ_NOTHING);
    believe(play, "bob", "wounded", "bob", LZ_NOTHING);
    assert_string_equal(tick(play), "ann cancel #1; ann 1 failed");
}

static void test_actor_refuses_an_act_with_the_wrong_kind_of_thing(void **state)
{
    fixture *play = open_story(state, "sequential behavior meet(character other) {\n"
                                      "  act go(other); }");
    start(play, "ann", 1, "meet", "bob");
    assert_string_equal(tick(play), "ann a.abl:2: error: in go(ann, bob), bob is not of the kind "
                                    "'place'; ann 1 failed");
}

static void test_actor_kinds_choose_between_behaviors(void **state)
{
    fixture *play = open_story(state, "sequential behavior meet(guard other) { act hail(other); }\n"
                                      "sequential behavior meet(Thing other) { specificity -1;\n"
                                      "  subgoal go(hall); }");
    start(play, "ann", 1, "meet", "bob");
    assert_string_equal(tick(play), "ann #1 hail(ann, bob)");
    start(play, "ann", 2, "meet", "cat");
    assert_string_equal(tick(play), "ann #2 go(ann, hall)");
}

static void test_actor_reports_goals_that_nothing_performs(void **state)
{
    fixture *play = prepare(state, "sequential behavior meet() { }");
    lz_assert_reported(&play->diags, "a.play:9:21: error: nothing performs 'meet'");
}

static void test_actor_reports_mistakes_about_the_story(void **state)
{
    fixture *play = prepare(state, "sequential behavior a() { precondition { wonded(Self) } }\n"
                                   "sequential behavior b() { precondition { at(Self) } }\n"
                                   "sequential behavior c() { act go(3); act go(kitchen); }\n"
                                   "register act fly() with Fly;\n");
    lz_assert_reported(&play->diags, "a.abl:1:42: error: 'wonded' is not a predicate");
    lz_assert_reported(&play->diags, "a.abl:2:42: error: 'at' takes 2 arguments, found 1");
    lz_assert_reported(&play->diags, "no act matches 'go(int)'; there is 'go(Thing)'");
    lz_assert_reported(&play->diags, "a.abl:3:45: error: unknown name 'kitchen'");
    lz_assert_reported(&play->diags, "a.abl:4:14: error: the story has no action 'fly'");
}

static void test_actor_initial_tree_is_for_those_who_are_not_played(void **state)
{
    fixture *play = open_story(state, "sequential behavior meet(character other) { }\n"
                                      "initial_tree { act go(hall); }");
    start(play, "player", 1, "go", "yard");
    assert_string_equal(tick(play),
                        "ann #1 go(ann, hall); bob #1 go(bob, hall); player #1 go(player, yard)");
}

static void test_actor_way_out_holds_the_intention_within_a_limit(void **state)
{
    fixture *play = open_story(
        state, "sequential behavior meet(character other) { act hail(other); }\n"
               "sequential behavior on_stop_meet(character other) { act go(hall); act go(yard); }");
    start(play, "ann", 1, "meet", "bob");
    tick(play);
    stop(play, "ann", 1);
    assert_string_equal(tick(play), "ann cancel #1; ann #2 go(ann, hall)");
    finish(play, "ann", 2, LZ_SUCCEEDED);
    stop(play, "ann", 1);
    assert_string_equal(tick(play), "ann #3 go(ann, yard)");
    while (play->tick < 51) {
        assert_string_equal(tick(play), "");
    }
    assert_string_equal(tick(play), "ann cancel #3; ann 1 cancelled");
}

static const char joint_meeting[] =
    "sequential behavior meet(character other) {\n"
    "  with (team_needed_for_success) joint subgoal chat(Self, other); }\n"
    "joint sequential behavior chat(character a, character b) { act hail(Self == a ? b : a); }";

static void test_actor_joint_goal_is_offered_to_the_members_mind(void **state)
{
    fixture *play = open_story(state, joint_meeting);
    start(play, "ann", 1, "meet", "bob");
    assert_string_equal(tick(play), "");
    assert_string_equal(tick(play), "bob offer #1 rank 1 uses 6");
    answer(play, "bob", 1, 9);
    assert_string_equal(tick(play), "bob #2 hail(bob, ann)");
    assert_string_equal(tick(play), "ann #2 hail(ann, bob)");
    finish(play, "ann", 2, LZ_SUCCEEDED);
    assert_string_equal(tick(play), "");
    finish(play, "bob", 2, LZ_SUCCEEDED);
    assert_string_equal(tick(play), "bob 9 succeeded");
    assert_string_equal(tick(play), "ann 1 succeeded");
}

static void test_actor_joint_goal_fails_when_a_member_refuses_or_stops(void **state)
{
    fixture *play = open_story(state, joint_meeting);
    start(play, "ann", 1, "meet", "bob");
    tick(play);
    tick(play);
    answer(play, "bob", 1, LZ_NONE);
    assert_string_equal(tick(play), "");
    assert_string_equal(tick(play), "ann 1 failed");

    start(play, "ann", 2, "meet", "bob");
    tick(play);
    assert_string_equal(tick(play), "bob offer #2 rank 1 uses 6");
    answer(play, "bob", 2, 9);
    tick(play);
    tick(play);
    stop(play, "bob", 9);
    assert_string_equal(tick(play), "bob cancel #3; bob 9 cancelled");
    assert_string_equal(tick(play), "ann cancel #3; ann 2 failed");

    start(play, "ann", 3, "meet", "cat");
    tick(play);
    tick(play);
    assert_string_equal(tick(play), "ann 3 failed");
}

static void test_actor_offer_accepted_too_late_still_ends(void **state)
{
    fixture *play = open_story(state, joint_meeting);
    start(play, "ann", 1, "meet", "bob");
    tick(play);
    stop(play, "ann", 1);
    assert_string_equal(tick(play), "ann 1 cancelled; bob offer #1 rank 1 uses 6");
    answer(play, "bob", 1, 9);
    assert_string_equal(tick(play), "bob 9 failed");
}

static void test_actor_leaders_who_recruit_each_other_take_turns(void **state)
{
    fixture *play = open_story(state, joint_meeting);
    start(play, "ann", 1, "meet", "bob");
    start(play, "bob", 1, "meet", "ann");
    assert_string_equal(tick(play), "");
    assert_string_equal(tick(play), "bob #2 hail(bob, ann)");
    assert_string_equal(tick(play), "ann #2 hail(ann, bob)");
    finish(play, "ann", 2, LZ_SUCCEEDED);
    finish(play, "bob", 2, LZ_SUCCEEDED);
    tick(play);
    assert_string_equal(tick(play), "ann 1 succeeded");
    assert_string_equal(tick(play), "ann offer #3 rank 1 uses 6");
}

static void test_actor_answers_with_the_tree(void **state)
{
    fixture *play = open_story(state, plain_meeting);
    start(play, "ann", 1, "meet", "bob");
    tick(play);
    uint32_t ann = object(play, "ann");
    json_t *request = json_pack("{ss}", "type", "tree");
    json_t *reply = lz_tactics_actor.answer(play->actors[lz_shard_of(ann)], ann, request);
    assert_string_equal(json_string_value(json_object_get(reply, "tree")),
                        "ann\n"
                        "  subgoal meet(bob): running, priority 1 (a.abl:1)\n"
                        "    sequential meet(bob) (a.abl:1)\n"
                        "      act hail(bob): running, priority 1 (a.abl:1)\n");
    json_t *last = json_array_get(json_object_get(reply, "nodes"), 3);
    assert_string_equal(json_string_value(json_object_get(last, "state")), "running");
    json_decref(reply);
    reply = lz_tactics_actor.answer(play->actors[0], LZ_NONE, request);
    assert_true(json_is_false(json_object_get(reply, "ok")));
    json_decref(reply);
    json_decref(request);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(test_actor_goal_named_after_an_action_is_that_act, close_story),
        cmocka_unit_test_teardown(test_actor_cancels_once_before_the_replacement_starts,
                                  close_story),
        cmocka_unit_test_teardown(test_actor_tests_match_beliefs, close_story),
        cmocka_unit_test_teardown(test_actor_tests_read_as_a_story_would_write_them, close_story),
        cmocka_unit_test_teardown(test_actor_beliefs_wake_waiting_tests, close_story),
        cmocka_unit_test_teardown(test_actor_refuses_an_act_with_the_wrong_kind_of_thing,
                                  close_story),
        cmocka_unit_test_teardown(test_actor_kinds_choose_between_behaviors, close_story),
        cmocka_unit_test_teardown(test_actor_reports_goals_that_nothing_performs, close_story),
        cmocka_unit_test_teardown(test_actor_reports_mistakes_about_the_story, close_story),
        cmocka_unit_test_teardown(test_actor_initial_tree_is_for_those_who_are_not_played,
                                  close_story),
        cmocka_unit_test_teardown(test_actor_way_out_holds_the_intention_within_a_limit,
                                  close_story),
        cmocka_unit_test_teardown(test_actor_joint_goal_is_offered_to_the_members_mind,
                                  close_story),
        cmocka_unit_test_teardown(test_actor_joint_goal_fails_when_a_member_refuses_or_stops,
                                  close_story),
        cmocka_unit_test_teardown(test_actor_offer_accepted_too_late_still_ends, close_story),
        cmocka_unit_test_teardown(test_actor_leaders_who_recruit_each_other_take_turns,
                                  close_story),
        cmocka_unit_test_teardown(test_actor_answers_with_the_tree, close_story),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
