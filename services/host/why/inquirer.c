#include "host/why/inquirer.h"

#include "host/why/why.h"
#include "wire/document.h"

#include <pthread.h>

enum {
    STACK_BYTES = 64 << 20 // As much as a worker's searches get.
};

typedef struct question {
    lz_job *job;
    json_t *request;
    char *path;
    uint32_t take;
    uint32_t ticks;
} question;

// Only the thread touches `current` and `reply` from its start until it sets `is_answered`.
struct lz_inquirer {
    lz_transport transport;
    lz_transport *inner;
    lz_recording *recording;
    LZ_ARRAY(question) queue;
    question current;
    json_t *reply;
    pthread_t thread;
    bool is_busy;
    atomic_bool is_answered;
    atomic_bool given_up;
};

static void *answer(void *context)
{
    lz_inquirer *self = context;
    const question *own = &self->current;
    self->reply = lz_why_recorded(
        &(lz_why_source){own->path, own->take, own->ticks, &self->given_up}, own->request);
    atomic_store(&self->is_answered, true);
    return NULL;
}

static void free_question(question *gone)
{
    json_decref(gone->request);
    free(gone->path);
}

static void deliver(question *own, json_t *reply)
{
    lz_text bytes = {0};
    lz_document_pack(reply, &bytes);
    lz_words_put_bytes(&own->job->output, bytes.items, bytes.count);
    own->job->done = true;
    LZ_FREE(&bytes);
    json_decref(reply);
    free_question(own);
}

static void take_next(lz_inquirer *self)
{
    while (!self->is_busy && self->queue.count > 0) {
        self->current = self->queue.items[0];
        LZ_REMOVE(&self->queue, 0);
        atomic_store(&self->is_answered, false);
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, STACK_BYTES);
        self->is_busy = pthread_create(&self->thread, &attributes, answer, self) == 0;
        pthread_attr_destroy(&attributes);
        if (!self->is_busy) {
            deliver(&self->current,
                    lz_reply_error("busy", "no thread could be started for it; try again later"));
        }
    }
}

// The request, if it is one for the inquirer; or else NULL.
static json_t *read_question(const lz_job *job)
{
    lz_service service = lz_actor_service(job->header.actor);
    if (job->header.kind != LZ_JOB_ANSWER || (service != LZ_MIND && service != LZ_DIRECTOR)) {
        return NULL;
    }
    lz_reader input = lz_reader_over(job->input.items, job->input.count);
    size_t length = 0;
    const char *bytes = lz_read_bytes(&input, &length);
    const char *problem = NULL;
    json_t *request = lz_document_unpack(bytes, length, &problem);
    if (!lz_why_is_asked(request)) {
        json_decref(request);
        return NULL;
    }
    return request;
}

static void submit(lz_transport *transport, lz_job *job)
{
    lz_inquirer *self = (lz_inquirer *)transport;
    json_t *request = self->recording != NULL ? read_question(job) : NULL;
    if (request == NULL) {
        self->inner->submit(self->inner, job);
        return;
    }
    const json_t *tick = json_object_get(request, "tick");
    bool is_past = tick != NULL && json_integer_value(tick) < (json_int_t)job->header.tick - 1;
    LZ_PUSH(&self->queue,
            (question){job, request, lz_copy_string(lz_recording_path(self->recording)),
                       is_past ? LZ_NONE : lz_recording_take(self->recording), job->header.tick});
    take_next(self);
}

static bool await(lz_transport *transport, lz_job *job)
{
    lz_inquirer *self = (lz_inquirer *)transport;
    return self->inner->await(self->inner, job);
}

lz_transport *lz_inquirer_serve(lz_inquirer **inquirer, lz_transport *inner,
                                lz_recording *recording)
{
    if (*inquirer == NULL) {
        *inquirer = lz_alloc(1, sizeof **inquirer);
        (*inquirer)->transport = (lz_transport){submit, await};
    }
    lz_inquirer *self = *inquirer;
    self->inner = inner;
    self->recording = recording;
    if (self->is_busy && atomic_load(&self->is_answered)) {
        pthread_join(self->thread, NULL);
        self->is_busy = false;
        deliver(&self->current, self->reply);
        take_next(self);
    }
    return &self->transport;
}

void lz_inquirer_destroy(lz_inquirer **inquirer)
{
    lz_inquirer *self = *inquirer;
    if (self == NULL) {
        return;
    }
    if (self->is_busy) {
        atomic_store(&self->given_up, true);
        pthread_join(self->thread, NULL);
        json_decref(self->reply);
        free_question(&self->current);
    }
    for (uint32_t i = 0; i < self->queue.count; i++) {
        free_question(&self->queue.items[i]);
    }
    LZ_FREE(&self->queue);
    free(self);
    *inquirer = NULL;
}
