#include "planner/plot/repair.h"

#include "planner/plot/recast.h"
#include "planner/story/adviser.h"

// The question of a mind that believes the truth, and knows of every named object.
static bool pose(lz_plan_question *question, const lz_story *story, const lz_recast *recast,
                 lz_terms *facts)
{
    for (uint32_t relation = 0; relation < lz_relation(story->predicates.count, false);
         relation++) {
        if (!lz_plot_bears(story, relation, LZ_BEARS_ON_PLAN) ||
            lz_story_predicate(story, relation)->kind != LZ_NONE) {
            continue;
        }
        for (lz_walk walk = lz_store_walk(&story->fixed_named, &(lz_term){relation});
             lz_walk_next(&walk);) {
            LZ_PUSH(facts, walk.entry.fact);
        }
    }
    for (uint32_t i = 0; i < recast->facts.count; i++) {
        LZ_PUSH(facts, recast->facts.items[i]);
    }
    lz_terms_sort_unique(facts);
    lz_words body = {0};
    lz_words_put(&body, 0);
    for (uint32_t object = 0; object < story->named_objects; object++) {
        if (!lz_is_absent(&recast->standings, object)) {
            lz_words_put(&body, lz_object_value(object));
        }
    }
    body.items[0] = body.count - 1;
    lz_words_put_terms(&body, facts);
    lz_mail mail = {LZ_MAIL_PLAN_REQUEST, LZ_NONE, LZ_RECAST_ASKER,
                    lz_reader_over(body.items, body.count)};
    bool posed = lz_plan_question_read(question, &recast->story, &(lz_plan_request){0}, &mail);
    LZ_FREE(&body);
    return posed;
}

static void reply(lz_outbox *outbox, uint32_t ticket, const lz_recast *recast,
                  const lz_advice *advice)
{
    lz_words *body = lz_mail_begin(outbox, LZ_MAIL_REPAIR, LZ_NONE, LZ_NONE);
    lz_words_put_record(body, &(lz_plan_reply){ticket, advice->finding}, sizeof(lz_plan_reply));
    lz_words_put(body, advice->step_count);
    for (uint32_t i = 0; i < advice->step_count; i++) {
        lz_repair_step step = lz_recast_step(recast, &advice->steps[i]);
        lz_words_put_record(body, &step, sizeof step);
    }
    lz_words_put_string(body, advice->reason);
    lz_mail_end(outbox);
}

void lz_repair_answer(const lz_story *story, lz_mail *mail, lz_outbox *outbox)
{
    lz_repair_request request;
    lz_terms facts = {0};
    lz_terms kept = {0};
    lz_terms banned = {0};
    LZ_RECEIVE(mail, &request);
    lz_read_terms(&mail->body, &facts);
    lz_read_terms(&mail->body, &kept);
    lz_read_terms(&mail->body, &banned);
    lz_recast recast = {0};
    lz_plan_question question = {0};
    lz_adviser *adviser = lz_adviser_create(&recast.story, 0);
    lz_advice advice = {.finding = LZ_FINDING_NO_PLAN, .reason = "the request is malformed"};
    if (!mail->body.failed && story->plot != NULL && request.outcome < story->plot->outcome_count) {
        recast = lz_recast_make(story, request.outcome, &facts, &kept, &banned);
        if (pose(&question, story, &recast, &facts)) {
            advice = lz_adviser_answer(adviser, &question);
        }
    }
    reply(outbox, request.ticket, &recast, &advice);
    lz_adviser_destroy(&adviser);
    lz_plan_question_free(&question);
    lz_recast_free(&recast);
    LZ_FREE(&facts);
    LZ_FREE(&kept);
    LZ_FREE(&banned);
}
