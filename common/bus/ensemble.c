#include "bus/ensemble.h"

#include "base/squeeze.h"
#include "wire/document.h"

static const lz_actor_type *type_of(const lz_ensemble *ensemble, uint32_t actor)
{
    return ensemble->production->types[lz_actor_service(actor)];
}

static void *summon(lz_ensemble *ensemble, uint32_t actor)
{
    const lz_production *production = ensemble->production;
    if (ensemble->actors[actor] == NULL) {
        lz_service service = lz_actor_service(actor);
        lz_actor_setup setup = {production->story, production->shared[service], production->seed,
                                production->rate, actor - lz_first_actor(service)};
        setup.uncached = production->uncached;
        ensemble->actors[actor] = production->types[service]->create(&setup);
    }
    return ensemble->actors[actor];
}

static void dismiss(lz_ensemble *ensemble, uint32_t actor)
{
    if (ensemble->actors[actor] != NULL) {
        type_of(ensemble, actor)->destroy(ensemble->actors[actor]);
        ensemble->actors[actor] = NULL;
    }
}

static void snapshot(lz_ensemble *ensemble, lz_job *job)
{
    lz_words state = {0};
    type_of(ensemble, job->header.actor)->snapshot(summon(ensemble, job->header.actor), &state);
    lz_squeeze(&state, &job->output);
    LZ_FREE(&state);
}

static void restore(lz_ensemble *ensemble, lz_job *job, lz_reader *input)
{
    lz_words state = {0};
    lz_unsqueeze(input, &state);
    lz_reader reader = lz_reader_over(state.items, state.count);
    dismiss(ensemble, job->header.actor);
    type_of(ensemble, job->header.actor)->restore(summon(ensemble, job->header.actor), &reader);
    job->result.failed = input->failed || reader.failed || reader.left > 0;
    LZ_FREE(&state);
}

static json_t *ask_actor(lz_ensemble *ensemble, const lz_job *job, json_t *request)
{
    json_object_set_new(request, "tick", json_integer(job->header.tick));
    json_t *reply =
        type_of(ensemble, job->header.actor)
            ->answer(summon(ensemble, job->header.actor), job->header.character, request);
    if (job->header.actor < LZ_STATEFUL_ACTORS && lz_reply_is_ok(reply)) {
        json_object_set_new(reply, "tick", json_integer(job->header.tick));
    }
    return reply;
}

static void answer(lz_ensemble *ensemble, lz_job *job, lz_reader *input)
{
    size_t length = 0;
    const char *bytes = lz_read_bytes(input, &length);
    const char *problem = NULL;
    json_t *request = lz_document_unpack(bytes, length, &problem);
    const lz_production *production = ensemble->production;
    json_t *reply =
        production->answer != NULL ? production->answer(ensemble, &job->header, request) : NULL;
    reply = reply != NULL ? reply : ask_actor(ensemble, job, request);
    lz_text packed = {0};
    lz_document_pack(reply, &packed);
    lz_words_put_bytes(&job->output, packed.items, packed.count);
    LZ_FREE(&packed);
    json_decref(reply);
    json_decref(request);
}

void lz_ensemble_perform(lz_ensemble *ensemble, lz_job *job)
{
    uint32_t actor = job->header.actor;
    const lz_actor_type *type = type_of(ensemble, actor);
    lz_reader input = lz_reader_over(job->input.items, job->input.count);
    lz_words_recycle(&job->output);
    job->result = (lz_result_header){LZ_NONE};
    if (job->header.kind == LZ_JOB_STEP) {
        lz_outbox outbox = {job->output};
        job->result.wake = type->step(summon(ensemble, actor), job->header.tick, input, &outbox);
        job->output = outbox.words;
        job->result.tally = outbox.tally;
    } else if (job->header.kind == LZ_JOB_SNAPSHOT) {
        snapshot(ensemble, job);
    } else if (job->header.kind == LZ_JOB_RESTORE) {
        restore(ensemble, job, &input);
    } else if (job->header.kind == LZ_JOB_DISMISS) {
        dismiss(ensemble, actor);
    } else {
        answer(ensemble, job, &input);
    }
    job->done = true;
}

static void submit(lz_transport *transport, lz_job *job)
{
    lz_ensemble_perform((lz_ensemble *)transport, job);
}

static bool await(lz_transport *transport, lz_job *job)
{
    (void)transport;
    return job->done;
}

lz_ensemble lz_ensemble_make(const lz_production *production)
{
    return (lz_ensemble){{submit, await}, production};
}

void *lz_ensemble_actor(lz_ensemble *ensemble, uint32_t actor)
{
    return summon(ensemble, actor);
}

void lz_ensemble_free(lz_ensemble *ensemble)
{
    for (uint32_t actor = 0; actor < LZ_ACTORS; actor++) {
        dismiss(ensemble, actor);
    }
}
