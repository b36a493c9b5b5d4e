#include "planner/actor.h"

#include "planner/pddl/request.h"
#include "planner/plot/repair.h"
#include "planner/story/adviser.h"

typedef struct planner {
    const lz_story *story;
    lz_adviser *adviser;
    lz_plan_question question;
    lz_text reason;
} planner;

static void *create(const lz_actor_setup *setup)
{
    planner *actor = lz_alloc(1, sizeof *actor);
    actor->story = setup->story;
    actor->adviser = lz_adviser_create(setup->story, setup->uncached ? 0 : LZ_ADVISER_CACHE_BYTES);
    return actor;
}

static void destroy(void *state)
{
    planner *actor = state;
    lz_adviser_destroy(&actor->adviser);
    lz_plan_question_free(&actor->question);
    LZ_FREE(&actor->reason);
    free(actor);
}

static void write_advice(planner *actor, const lz_advice *advice, lz_words *body)
{
    const lz_stand_ins *stand_ins = &actor->question.stand_ins;
    lz_words_put(body, advice->step_count);
    for (uint32_t i = 0; i < advice->step_count; i++) {
        lz_term action = advice->steps[i];
        for (uint32_t k = 0; k < LZ_ARITY_MAX; k++) {
            action.args[k] = lz_stand_in_original(stand_ins, actor->story, action.args[k]);
        }
        lz_words_put_term(body, &action);
    }
    actor->reason.count = 0;
    lz_stand_ins_name(stand_ins, actor->story, advice->reason, &actor->reason);
    lz_words_put_bytes(body, actor->reason.items, actor->reason.count);
}

static void on_request(planner *actor, lz_mail *mail, lz_outbox *outbox)
{
    lz_plan_request request = {0};
    LZ_RECEIVE(mail, &request);
    lz_advice advice = {.finding = LZ_FINDING_NO_PLAN, .reason = "the request is malformed"};
    if (lz_plan_question_read(&actor->question, actor->story, &request, mail)) {
        uint64_t searches = lz_adviser_count(actor->adviser).searches;
        advice = lz_adviser_answer(actor->adviser, &actor->question);
        outbox->tally.of[LZ_TALLY_PLAN_MISSES] +=
            lz_adviser_count(actor->adviser).searches > searches;
    }
    lz_words *body = lz_mail_begin(outbox, LZ_MAIL_PLAN, mail->from, mail->from);
    lz_plan_reply reply = {request.ticket, advice.finding};
    lz_words_put_record(body, &reply, sizeof reply);
    write_advice(actor, &advice, body);
    lz_mail_end(outbox);
}

static uint32_t step(void *actor, uint32_t tick, lz_reader inbox, lz_outbox *outbox)
{
    (void)tick;
    for (lz_mail mail; lz_mail_next(&inbox, &mail);) {
        if (mail.kind == LZ_MAIL_REPAIR_REQUEST) {
            lz_repair_answer(((planner *)actor)->story, &mail, outbox);
        } else {
            on_request(actor, &mail, outbox);
        }
    }
    return LZ_NONE;
}

static json_t *answer(void *actor, uint32_t character, const json_t *request)
{
    (void)actor;
    (void)character;
    return lz_pddl_answer(request);
}

const lz_actor_type lz_planner_actor = {
    .create = create,
    .destroy = destroy,
    .step = step,
    .answer = answer,
};
