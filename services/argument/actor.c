#include "argument/actor.h"

#include "argument/counsel.h"
#include "argument/request.h"
#include "argument/story_rules.h"

typedef struct argument_actor {
    const lz_story *story;
    lz_counsel *counsel;
    bool uncached;
    lz_question question; // Kept, like the reason, for its memory.
    lz_text reason;
} argument_actor;

static void *prepare(lz_story *story, lz_diags *diags)
{
    return lz_delp_story_rules(story, diags);
}

static void release(void *shared)
{
    lz_delp_rules *rules = shared;
    lz_delp_rules_destroy(&rules);
}

static void *create(const lz_actor_setup *setup)
{
    argument_actor *actor = lz_alloc(1, sizeof *actor);
    actor->story = setup->story;
    actor->uncached = setup->uncached;
    actor->counsel = lz_counsel_create(setup->story, setup->shared);
    return actor;
}

static void destroy(void *state)
{
    argument_actor *actor = state;
    lz_counsel_destroy(&actor->counsel);
    LZ_FREE(&actor->question.rules);
    LZ_FREE(&actor->question.facts);
    LZ_FREE(&actor->reason);
    free(actor);
}

static bool fits_story(const lz_question *question, const lz_story *story)
{
    bool fits = lz_relation_predicate(question->query.head) < story->predicates.count;
    for (uint32_t i = 0; i < question->rules.count; i++) {
        fits = fits && question->rules.items[i] < story->rules.count;
    }
    for (uint32_t i = 0; i < question->facts.count; i++) {
        fits =
            fits && lz_relation_predicate(question->facts.items[i].head) < story->predicates.count;
    }
    return fits;
}

static lz_verdict deliberate(argument_actor *actor, lz_mail *mail)
{
    lz_question *question = &actor->question;
    lz_argue request = {0};
    LZ_RECEIVE(mail, &request);
    question->asker = lz_object_value(mail->from);
    question->query = request.query;
    lz_read_ids(&mail->body, &question->rules);
    lz_read_terms(&mail->body, &question->facts);
    if (mail->body.failed || !fits_story(question, actor->story)) {
        lz_text_add(&actor->reason, "the question does not fit this story");
        return (lz_verdict){request.ticket, LZ_OPINION_UNDECIDED, .troubled = 1};
    }
    lz_delp_answer answer = lz_counsel_ask(actor->counsel, question, &actor->reason);
    lz_opinion opinion = answer == LZ_DELP_YES  ? LZ_OPINION_YES
                         : answer == LZ_DELP_NO ? LZ_OPINION_NO
                                                : LZ_OPINION_UNDECIDED;
    return (lz_verdict){request.ticket, opinion,
                        answer == LZ_DELP_OVER_BUDGET || answer == LZ_DELP_CONTRADICTORY};
}

static uint32_t step(void *state, uint32_t tick, lz_reader inbox, lz_outbox *outbox)
{
    (void)tick;
    argument_actor *actor = state;
    uint64_t solved = lz_counsel_solved(actor->counsel);
    lz_mail mail;
    while (lz_mail_next(&inbox, &mail)) {
        if (actor->uncached) {
            lz_counsel_forget(actor->counsel);
        }
        actor->reason.count = 0;
        lz_verdict verdict = deliberate(actor, &mail);
        lz_words *body = lz_mail_begin(outbox, LZ_MAIL_VERDICT, mail.from, mail.from);
        lz_words_put_record(body, &verdict, sizeof verdict);
        lz_words_put_string(body, lz_text_string(&actor->reason));
        lz_mail_end(outbox);
    }
    outbox->tally.of[LZ_TALLY_ARGUMENT_MISSES] +=
        (uint32_t)(lz_counsel_solved(actor->counsel) - solved);
    return LZ_NONE;
}

static json_t *answer(void *state, uint32_t character, const json_t *request)
{
    (void)state;
    (void)character;
    return lz_delp_answer_request(request);
}

const lz_actor_type lz_argument_actor = {
    .prepare = prepare,
    .release = release,
    .create = create,
    .destroy = destroy,
    .step = step,
    .answer = answer,
};
