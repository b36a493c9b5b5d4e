// The tick. Mail to a later phase is read in the same tick, and other mail in the next.
#include "bus/sodium.h"
#include "stage/state.h"

// Enough jobs to keep any pool busy, each large enough to be worth its round trip.
enum {
    JOBS_IN_A_BATCH = 64,
    LEAST_ARGUMENTS_IN_A_JOB = 512,
    FEW_JOBS = 4, // One plan may be a long search, so even a small batch is shared out.
    PLANS_WORTH_A_JOB = 32,
};

lz_stage *lz_stage_create(const lz_stage_setup *setup)
{
    lz_sodium_start();
    lz_stage *stage = lz_alloc(1, sizeof *stage);
    stage->setup = *setup;
    stage->cast = lz_cast_make(setup->story);
    if (setup->scenario != LZ_NONE) {
        stage->rehearsal = lz_rehearsal_create(setup->story, setup->scenario, setup->rate);
    }
    return stage;
}

static void free_batch(lz_batch *batch)
{
    for (uint32_t i = 0; i < batch->jobs.count; i++) {
        lz_job_free(&batch->jobs.items[i]);
    }
    LZ_FREE(&batch->jobs);
}

void lz_stage_destroy(lz_stage **stage)
{
    lz_stage *gone = *stage;
    if (gone == NULL) {
        return;
    }
    for (uint32_t actor = 0; actor < LZ_ACTORS; actor++) {
        LZ_FREE(&gone->mailboxes[actor]);
    }
    for (uint32_t actor = 0; actor < LZ_STATEFUL_ACTORS; actor++) {
        lz_job_free(&gone->jobs[actor]);
    }
    for (uint32_t i = 0; i < gone->batches.count; i++) {
        free_batch(&gone->batches.items[i]);
    }
    lz_rehearsal_destroy(&gone->rehearsal);
    lz_cast_free(&gone->cast);
    lz_ledger_free(&gone->ledger);
    LZ_FREE(&gone->batches);
    LZ_FREE(&gone->waiting);
    LZ_FREE(&gone->overture.words);
    LZ_FREE(&gone->running);
    LZ_FREE(&gone->line);
    LZ_FREE(&gone->spare_line);
    LZ_FREE(&gone->events);
    free(gone);
    *stage = NULL;
}

static bool await_and_post(lz_stage *stage)
{
    lz_transport *transport = stage->setup.transport;
    for (uint32_t i = 0; i < stage->running.count; i++) {
        lz_job *job = stage->running.items[i];
        if (!transport->await(transport, job)) {
            return false;
        }
        if (job->header.actor < LZ_STATEFUL_ACTORS) {
            stage->wakes[job->header.actor] = job->result.wake;
        }
    }
    lz_stage_post(stage, &stage->running);
    stage->running.count = 0;
    return true;
}

// Steps the service's actors that have mail or a timer due, and no others.
static bool run_phase(lz_stage *stage, lz_service service)
{
    uint32_t end = lz_first_actor(service) + lz_actor_count(service);
    for (uint32_t actor = lz_first_actor(service); actor < end; actor++) {
        if (stage->mailboxes[actor].count == 0 && stage->wakes[actor] > stage->tick) {
            continue;
        }
        lz_job *job = &stage->jobs[actor];
        lz_words spent = job->input;
        job->header = (lz_job_header){LZ_JOB_STEP, actor, stage->tick};
        job->input = stage->mailboxes[actor];
        stage->mailboxes[actor] = spent;
        lz_words_recycle(&stage->mailboxes[actor]);
        stage->setup.transport->submit(stage->setup.transport, job);
        LZ_PUSH(&stage->running, job);
    }
    return await_and_post(stage);
}

lz_batch lz_stage_submit(lz_stage *stage, lz_service pool, lz_reader letters, uint32_t due)
{
    lz_mail mail;
    uint32_t count = 0;
    for (lz_reader all = letters; lz_mail_next(&all, &mail);) {
        count++;
    }
    uint32_t size = count / JOBS_IN_A_BATCH + (pool == LZ_ARGUMENT ? LEAST_ARGUMENTS_IN_A_JOB : 1);
    if (pool == LZ_PLANNER) {
        size += count / FEW_JOBS < PLANS_WORTH_A_JOB ? count / FEW_JOBS : PLANS_WORTH_A_JOB;
    }
    lz_batch batch = {due};
    for (uint32_t i = 0; lz_mail_next(&letters, &mail); i++) {
        if (i % size == 0) {
            LZ_PUSH(&batch.jobs, (lz_job){{LZ_JOB_STEP, lz_first_actor(pool)}});
        }
        lz_mail_append(&LZ_LAST(&batch.jobs).input, &mail);
    }
    for (uint32_t i = 0; i < batch.jobs.count; i++) {
        stage->setup.transport->submit(stage->setup.transport, &batch.jobs.items[i]);
    }
    return batch;
}

static void submit_mailbox(lz_stage *stage, lz_service pool, uint32_t due)
{
    lz_words *mailbox = &stage->mailboxes[lz_first_actor(pool)];
    if (mailbox->count > 0) {
        lz_batch batch =
            lz_stage_submit(stage, pool, lz_reader_over(mailbox->items, mailbox->count), due);
        LZ_INSERT(&stage->batches, pool == LZ_ARGUMENT ? 0 : stage->batches.count, batch);
        mailbox->count = 0;
    }
}

static bool collect_due_batches(lz_stage *stage)
{
    while (stage->batches.count > 0 && stage->batches.items[0].due <= stage->tick) {
        lz_batch *batch = &stage->batches.items[0];
        for (uint32_t i = 0; i < batch->jobs.count; i++) {
            LZ_PUSH(&stage->running, &batch->jobs.items[i]);
        }
        if (!await_and_post(stage)) {
            return false;
        }
        free_batch(batch);
        LZ_REMOVE(&stage->batches, 0);
    }
    return true;
}

void lz_stage_seal(lz_stage *stage)
{
    if (stage->events.count > 0) {
        lz_words_put(&stage->events, stage->tick);
        lz_words_put_record(&stage->events, stage->digest, sizeof stage->digest);
        crypto_generichash((unsigned char *)stage->digest, sizeof stage->digest,
                           (const unsigned char *)stage->events.items,
                           stage->events.count * sizeof(uint32_t), NULL, 0);
        lz_words_recycle(&stage->events);
    }
}

// The director's questions are answered at once, so that it changes course in the tick of a threat.
static bool run_director(lz_stage *stage)
{
    lz_words *questions = &stage->mailboxes[lz_first_actor(LZ_PLANNER)];
    bool running = run_phase(stage, LZ_DIRECTOR);
    while (running && questions->count > 0) {
        lz_reader letters = lz_reader_over(questions->items, questions->count);
        lz_batch batch = lz_stage_submit(stage, LZ_PLANNER, letters, stage->tick);
        LZ_INSERT(&stage->batches, 0, batch);
        questions->count = 0;
        running = collect_due_batches(stage) && run_phase(stage, LZ_DIRECTOR);
    }
    return running;
}

static bool run_phases(lz_stage *stage)
{
    if (!run_phase(stage, LZ_WORLD) || !run_phase(stage, LZ_PERCEPTION) || !run_director(stage) ||
        !collect_due_batches(stage) || !run_phase(stage, LZ_MIND)) {
        return false;
    }
    submit_mailbox(stage, LZ_ARGUMENT, stage->tick);
    if (!collect_due_batches(stage) || !run_phase(stage, LZ_MIND)) {
        return false;
    }
    uint32_t delay = lz_ticks_in(stage->setup.story->plan_ms, stage->setup.rate);
    submit_mailbox(stage, LZ_PLANNER, lz_tick_after(stage->tick, delay > 0 ? delay : 1));
    return run_phase(stage, LZ_TACTICS);
}

bool lz_stage_tick(lz_stage *stage)
{
    lz_stage_play_overture(stage);
    if (stage->rehearsal != NULL && stage->tick == 0) {
        lz_rehearsal_advance(stage->rehearsal, stage, 0);
    }
    if (!run_phases(stage)) {
        return false;
    }
    if (stage->rehearsal != NULL) {
        lz_rehearsal_advance(stage->rehearsal, stage, stage->tick + 1);
    }
    lz_stage_seal(stage);
    stage->tick++;
    return true;
}

uint32_t lz_stage_now(const lz_stage *stage)
{
    return stage->tick;
}

uint64_t lz_stage_digest(const lz_stage *stage)
{
    return (uint64_t)stage->digest[1] << 32 | stage->digest[0];
}

bool lz_stage_is_over(const lz_stage *stage)
{
    return stage->rehearsal != NULL ? lz_rehearsal_status(stage->rehearsal) != LZ_STARTED
                                    : stage->has_ending;
}

bool lz_stage_scenario_failed(const lz_stage *stage)
{
    return stage->rehearsal != NULL && lz_rehearsal_status(stage->rehearsal) == LZ_FAILED;
}

bool lz_stage_is_idle(const lz_stage *stage)
{
    bool idle = stage->batches.count == 0 && (stage->rehearsal == NULL || lz_stage_is_over(stage));
    for (uint32_t actor = 0; actor < LZ_ACTORS; actor++) {
        idle &= stage->mailboxes[actor].count == 0 &&
                (actor >= LZ_STATEFUL_ACTORS || stage->wakes[actor] == LZ_NONE);
    }
    return idle;
}

bool lz_stage_is_held(const lz_stage *stage)
{
    return stage->ledger.holds_clock || (stage->setup.story->external && stage->rehearsal == NULL);
}

void lz_stage_hold(lz_stage *stage)
{
    stage->ledger.holds_clock = true;
}

void lz_stage_let_go(lz_stage *stage)
{
    stage->ledger.holds_clock = false;
}

bool lz_stage_owes_tick(const lz_stage *stage)
{
    return stage->tick < stage->ledger.until;
}

json_t *lz_stage_end_step(lz_stage *stage)
{
    lz_ledger *ledger = &stage->ledger;
    json_t *reply = ledger->parts[LZ_LEDGER_REPLY];
    if (reply == NULL) {
        return lz_reply_error("out_of_step", "the run was replaced meanwhile; send 'hello'");
    }
    ledger->until = ledger->until < stage->tick ? ledger->until : stage->tick;
    json_object_set_new(reply, "tick", json_integer(ledger->until));
    return json_incref(reply);
}

uint32_t lz_stage_standing(const lz_stage *stage, uint32_t character)
{
    return stage != NULL ? lz_standing(&stage->cast.standings, character) : 0;
}

const lz_names *lz_stage_names(const lz_stage *stage)
{
    return stage != NULL && stage->cast.names.given.count > 0 ? &stage->cast.names : NULL;
}
