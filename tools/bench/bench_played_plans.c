// Plays every scenario of a story, and times each plan that its minds ask for. Each request is
// timed on a new actor, so nothing is cached.
#include "host/play.h"
#include "measure.h"
#include "planner/actor.h"
#include "stage/stage.h"

#include <stdio.h>

// A transport that times the plan requests on their way to the actors.
typedef struct stopwatch {
    lz_transport transport;
    lz_ensemble ensemble;
    const lz_story *story;
    LZ_ARRAY(double) times;
} stopwatch;

static double time_request(const lz_story *story, const lz_mail *mail)
{
    lz_words batch = {0};
    lz_outbox answered = {0};
    lz_mail_append(&batch, mail);
    double before = lz_cpu_seconds();
    void *actor = lz_planner_actor.create(&(lz_actor_setup){.story = story});
    lz_planner_actor.step(actor, 0, lz_reader_over(batch.items, batch.count), &answered);
    lz_planner_actor.destroy(actor);
    double ms = (lz_cpu_seconds() - before) * 1e3;
    LZ_FREE(&batch);
    LZ_FREE(&answered.words);
    return ms;
}

static void submit(lz_transport *transport, lz_job *job)
{
    stopwatch *watch = (stopwatch *)transport;
    lz_reader letters = lz_reader_over(job->input.items, job->input.count);
    for (lz_mail mail; job->header.kind == LZ_JOB_STEP && lz_mail_next(&letters, &mail);) {
        if (mail.kind == LZ_MAIL_PLAN_REQUEST) {
            LZ_PUSH(&watch->times, time_request(watch->story, &mail));
        }
    }
    lz_ensemble_perform(&watch->ensemble, job);
}

static void ignore_event(void *context, uint32_t tick, const lz_event *event)
{
    (void)context;
    (void)tick;
    (void)event;
}

static void play_scenario(lz_play *play, uint32_t scenario, stopwatch *watch)
{
    watch->ensemble = lz_ensemble_make(&play->production);
    watch->transport = (lz_transport){submit, watch->ensemble.transport.await};
    lz_stage *stage = lz_stage_create(&(lz_stage_setup){play->story, play->production.rate,
                                                        scenario, &watch->transport, ignore_event});
    for (bool going = true; going && !lz_stage_is_over(stage);) {
        going = lz_stage_tick(stage);
    }
    lz_stage_destroy(&stage);
    lz_ensemble_free(&watch->ensemble);
}

int main(int count, char **words)
{
    lz_play play = {.bundle.reads_files = true};
    lz_diags diags = {0};
    if (count != 2 || lz_bundle_open(&play.bundle, words[1], (lz_span){0}, &diags) == NULL ||
        !lz_play_prepare(&play, 1, 10, LZ_NONE, &diags)) {
        fputs("usage: bench_played_plans STORY.play, where the story has no mistakes\n", stderr);
        return 2;
    }
    stopwatch watch = {.story = play.story};
    for (uint32_t i = 0; i < play.story->scenarios.count; i++) {
        play_scenario(&play, i, &watch);
    }
    printf("%u requests in %u scenarios", watch.times.count, play.story->scenarios.count);
    if (watch.times.count > 0) {
        printf(": median %.3f ms", lz_quantile(watch.times.items, watch.times.count, 0.5));
        printf(", p90 %.3f ms", lz_quantile(watch.times.items, watch.times.count, 0.9));
        printf(", max %.3f ms", lz_quantile(watch.times.items, watch.times.count, 1));
    }
    printf("\n");
    LZ_FREE(&watch.times);
    lz_play_free(&play);
    lz_diags_free(&diags);
    return 0;
}
