// The state of a whole run at one tick, and the hash that ends it.
#include "stage/state.h"

// Gives every actor with state its job, whose input is in place, and waits for them all. Unless
// `outputs` is NULL, each one's output moves there as it comes.
static bool ask_everyone(lz_stage *stage, lz_job_kind kind, lz_words *outputs)
{
    lz_transport *transport = stage->setup.transport;
    for (uint32_t actor = 0; actor < LZ_STATEFUL_ACTORS; actor++) {
        stage->jobs[actor].header = (lz_job_header){kind, actor, stage->tick};
        transport->submit(transport, &stage->jobs[actor]);
    }
    bool done = true;
    for (uint32_t actor = 0; actor < LZ_STATEFUL_ACTORS; actor++) {
        lz_job *job = &stage->jobs[actor];
        done &= transport->await(transport, job) && !job->result.failed;
        if (done && outputs != NULL) {
            lz_words_put_ids(outputs, &job->output);
        }
        if (done) {
            lz_job_free(job);
        }
    }
    return done;
}

// A plan under way is kept as its request, to be asked again.
static void put_batch(const lz_batch *batch, lz_words *words)
{
    uint32_t length = 0;
    for (uint32_t i = 0; i < batch->jobs.count; i++) {
        length += batch->jobs.items[i].input.count;
    }
    lz_words_put(words, batch->due);
    lz_words_put(words, length);
    for (uint32_t i = 0; i < batch->jobs.count; i++) {
        lz_words_append(words, batch->jobs.items[i].input.items, batch->jobs.items[i].input.count);
    }
}

// All that the hash covers.
static bool put_state(lz_stage *stage, lz_words *words)
{
    for (uint32_t actor = 0; actor < LZ_STATEFUL_ACTORS; actor++) {
        stage->jobs[actor].input.count = 0;
    }
    uint32_t start = words->count;
    lz_words_append(words, (uint32_t[]){stage->tick, stage->acts, stage->has_ending}, 3);
    lz_words_put_record(words, stage->digest, sizeof stage->digest);
    lz_words_put_record(words, stage->wakes, sizeof stage->wakes);
    LZ_PUT_RECORDS(words, &stage->waiting);
    for (uint32_t actor = 0; actor < LZ_ACTORS; actor++) {
        lz_words_put_ids(words, &stage->mailboxes[actor]);
    }
    if (!ask_everyone(stage, LZ_JOB_SNAPSHOT, words)) {
        words->count = start;
        return false;
    }
    lz_words_put(words, stage->batches.count);
    for (uint32_t i = 0; i < stage->batches.count; i++) {
        put_batch(&stage->batches.items[i], words);
    }
    if (stage->rehearsal != NULL) {
        lz_rehearsal_snapshot(stage->rehearsal, words);
    }
    lz_cast_snapshot(&stage->cast, words);
    return true;
}

bool lz_stage_snapshot(lz_stage *stage, lz_words *words)
{
    bool done = put_state(stage, words);
    lz_ledger_snapshot(&stage->ledger, words);
    lz_words_append(words, stage->overture.words.items, stage->overture.words.count);
    return done;
}

bool lz_stage_restore(lz_stage *stage, lz_reader *reader)
{
    stage->tick = lz_read(reader);
    stage->acts = lz_read(reader);
    stage->has_ending = lz_read(reader) != 0;
    lz_read_record(reader, stage->digest, sizeof stage->digest);
    lz_read_record(reader, stage->wakes, sizeof stage->wakes);
    LZ_READ_RECORDS(reader, &stage->waiting);
    for (uint32_t actor = 0; actor < LZ_ACTORS; actor++) {
        lz_read_ids(reader, &stage->mailboxes[actor]);
    }
    for (uint32_t actor = 0; actor < LZ_STATEFUL_ACTORS; actor++) {
        lz_read_ids(reader, &stage->jobs[actor].input);
    }
    for (uint32_t left = lz_read_count(reader); left > 0; left--) {
        uint32_t due = lz_read(reader);
        lz_reader requests = lz_read_slice(reader, lz_read(reader));
        LZ_PUSH(&stage->batches, lz_stage_submit(stage, LZ_PLANNER, requests, due));
    }
    if (stage->rehearsal != NULL) {
        lz_rehearsal_restore(stage->rehearsal, reader);
    }
    lz_cast_restore(&stage->cast, reader);
    lz_ledger_restore(&stage->ledger, reader);
    for (lz_mail mail; !reader->failed && lz_mail_next(reader, &mail);) {
        lz_mail_append(&stage->overture.words, &mail);
    }
    return !reader->failed && ask_everyone(stage, LZ_JOB_RESTORE, NULL);
}

bool lz_stage_end(lz_stage *stage, char hash[LZ_HASH_TEXT])
{
    lz_stage_play_overture(stage);
    if (!put_state(stage, &stage->events)) {
        return false;
    }
    lz_stage_seal(stage);
    sodium_bin2hex(hash, LZ_HASH_TEXT, (const unsigned char *)stage->digest, LZ_HASH_TEXT / 2);
    lz_outbox outbox = {0};
    lz_event_send(&outbox, LZ_NONE, &(lz_event){LZ_EVENT_END, LZ_NONE, .text = hash});
    lz_stage_post_own(stage, &outbox);
    return true;
}
