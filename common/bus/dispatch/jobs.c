// Gives out jobs and takes in their results, from one epoch to the next.
#include "bus/dispatch/state.h"
#include "wire/document.h"
#include "wire/reply.h"

#include <stdarg.h>
#include <string.h>

enum {
    TURN_MS = 100,
    // One fewer than would stop the run, so that no client's request can do that.
    ERRAND_DEATHS_MAX = LZ_DEATHS_MAX - 1,
};

static bool is_empty(const lz_job_queue *queue)
{
    return queue->first == queue->jobs.count;
}

static lz_job *take(lz_job_queue *queue)
{
    lz_job *job = queue->jobs.items[queue->first++].job;
    uint32_t left = queue->jobs.count - queue->first;
    if (left <= queue->first) {
        memcpy(queue->jobs.items, queue->jobs.items + queue->first, left * sizeof(lz_queued_job));
        queue->first = 0;
        queue->jobs.count = left;
    }
    return job;
}

static bool is_errand(const lz_job *job)
{
    return job->header.kind == LZ_JOB_ANSWER;
}

void lz_dispatcher_fail(lz_dispatcher *self, const char *format, ...)
{
    if (self->failure.count == 0) {
        va_list values;
        va_start(values, format);
        lz_text_vprintf(&self->failure, format, values);
        va_end(values);
    }
}

void lz_dispatch_send(lz_dispatcher *self, lz_attendee *to, lz_frame_kind kind,
                      const lz_words *body)
{
    to->stamp.count += lz_frame_is_counted(kind);
    lz_bus_frame frame = {kind, to->stamp, body != NULL ? *body : (lz_words){0}};
    lz_traffic_add(&self->traffic, frame.body.count * sizeof(uint32_t));
    if (!to->is_lost && !self->setup.carrier->send(self->setup.carrier, &to->address, &frame)) {
        lz_dispatch_lose(to, LZ_DIED);
    }
}

void lz_dispatch_give(lz_dispatcher *self, lz_attendee *to, const lz_job *job, lz_job *wanted)
{
    lz_words_put_record(&to->outgoing, &job->header, sizeof job->header);
    lz_words_put_ids(&to->outgoing, &job->input);
    LZ_PUSH(&to->given.jobs, (lz_queued_job){wanted, self->now_ms});
}

static void route(lz_dispatcher *self, lz_job *job)
{
    lz_service service = lz_actor_service(job->header.actor);
    if (lz_service_is_pool(service)) {
        LZ_PUSH(&self->waiting[service][is_errand(job)].jobs, (lz_queued_job){job});
    } else if (is_errand(job) && (self->is_broken || !self->takes_errands)) {
        LZ_PUSH(&self->held.jobs, (lz_queued_job){job});
    } else if (self->owners[job->header.actor] != NULL) {
        lz_dispatch_give(self, self->owners[job->header.actor], job, job);
    }
}

static void refuse(lz_job *errand, const char *why)
{
    json_t *reply = lz_reply_error("interrupted", "%s", why);
    lz_text packed = {0};
    lz_document_pack(reply, &packed);
    errand->output.count = 0;
    lz_words_put_bytes(&errand->output, packed.items, packed.count);
    errand->done = true;
    LZ_FREE(&packed);
    json_decref(reply);
}

void lz_dispatch_take_results(lz_dispatcher *self, lz_attendee *from, lz_reader body)
{
    while (body.left > 0 && !body.failed && !is_empty(&from->given)) {
        uint32_t spent_us = lz_read(&body);
        lz_result_header result;
        lz_read_record(&body, &result, sizeof result);
        lz_reader output = lz_read_slice(&body, lz_read(&body));
        lz_job *job = body.failed ? NULL : take(&from->given);
        from->spent_us += spent_us;
        if (job != NULL) {
            job->result = result;
            job->output.count = 0;
            lz_words_append(&job->output, output.next, output.left);
            job->done = true;
        }
        if (job != NULL && job->header.kind == LZ_JOB_STEP &&
            job->header.actor < LZ_STATEFUL_ACTORS) {
            self->spent_us[job->header.actor] += spent_us;
        }
    }
    if (body.left > 0 || body.failed) {
        lz_dispatch_lose(from, LZ_DIED);
    }
}

void lz_dispatch_reclaim(lz_dispatcher *self, lz_attendee *lost)
{
    lz_service service = lost->hello.service;
    while (!is_empty(&lost->given)) {
        lz_job *job = take(&lost->given);
        if (job == NULL || (!is_errand(job) && !lz_service_is_pool(service))) {
            continue;
        }
        job->deaths += lost->cause == LZ_DIED && !lost->is_leaving;
        if (is_errand(job) && job->deaths == ERRAND_DEATHS_MAX) {
            refuse(job, "two workers died while answering this request, so it is not tried again");
        } else if (job->deaths == LZ_DEATHS_MAX) {
            lz_dispatcher_fail(self,
                               "three %s workers died over one request, the last being %u on %s",
                               lz_service_name(service), lost->hello.pid, lost->host);
        } else {
            route(self, job);
        }
    }
}

void lz_dispatcher_flush(lz_dispatcher *self)
{
    for (uint32_t i = 0; i < self->attendees.count; i++) {
        lz_attendee *each = self->attendees.items[i];
        lz_job_queue *waiting = &self->waiting[each->hello.service][each->hello.errands];
        if (!is_empty(waiting) && is_empty(&each->given) && each->has_joined && !each->is_lost &&
            !lz_dispatch_is_relieved(self, each)) {
            lz_job *next = take(waiting);
            lz_dispatch_give(self, each, next, next);
        }
        if (each->outgoing.count > 0) {
            lz_dispatch_send(self, each, LZ_FRAME_JOBS, &each->outgoing);
            lz_words_recycle(&each->outgoing);
        }
    }
}

void lz_dispatch_wait(lz_dispatcher *self, int64_t began_ms)
{
    lz_carrier *carrier = self->setup.carrier;
    int64_t turns = (self->now_ms - began_ms) / TURN_MS;
    carrier->wait(carrier, TURN_MS);
    int64_t waited_ms = carrier->now_ms(carrier) - began_ms;
    if (waited_ms / TURN_MS > turns) {
        self->ping_at_ms = 0; // The worker that it is waiting for may have died.
        self->setup.on_wait(self->setup.context, waited_ms);
    }
}

static void submit(lz_transport *transport, lz_job *job)
{
    job->done = false;
    job->deaths = 0;
    route((lz_dispatcher *)transport, job);
}

static bool await(lz_transport *transport, lz_job *job)
{
    lz_dispatcher *self = (lz_dispatcher *)transport;
    int64_t began_ms = job->done ? 0 : self->setup.carrier->now_ms(self->setup.carrier);
    while (!job->done && lz_dispatcher_pump(self) && !job->done) {
        lz_dispatch_wait(self, began_ms);
    }
    return job->done;
}

void lz_dispatcher_end_epoch(lz_dispatcher *self)
{
    self->takes_errands = false;
    self->is_broken = false;
    lz_dispatcher_flush(self);
    for (uint32_t i = 0; i < self->attendees.count; i++) {
        lz_attendee *each = self->attendees.items[i];
        for (uint32_t at = each->given.first; !each->hello.errands && at < each->given.jobs.count;
             at++) {
            lz_job *job = each->given.jobs.items[at].job;
            each->given.jobs.items[at].job = NULL;
            if (job != NULL && is_errand(job)) {
                route(self, job);
            }
        }
    }
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        self->waiting[service][0].first = self->waiting[service][0].jobs.count = 0;
    }
    for (uint32_t actor = 0; actor < LZ_STATEFUL_ACTORS; actor++) {
        self->owners[actor] = NULL;
    }
}

void lz_dispatcher_begin_epoch(lz_dispatcher *self, bool has_new_story)
{
    self->epoch++;
    for (uint32_t i = 0; i < self->attendees.count; i++) {
        lz_attendee *each = self->attendees.items[i];
        if (!each->hello.errands && (has_new_story || !lz_service_is_pool(each->hello.service))) {
            lz_dispatch_send(self, each, LZ_FRAME_WELCOME,
                             has_new_story ? self->setup.welcome : NULL);
        }
    }
    while (has_new_story && !is_empty(&self->held)) {
        refuse(take(&self->held), "the story was replaced while this request was waiting");
    }
    lz_dispatch_deal(self);
}

void lz_dispatcher_resume(lz_dispatcher *self)
{
    self->takes_errands = true;
    while (!self->is_broken && !is_empty(&self->held)) {
        route(self, take(&self->held));
    }
}

lz_dispatcher *lz_dispatcher_create(const lz_dispatcher_setup *setup)
{
    lz_dispatcher *self = lz_alloc(1, sizeof *self);
    self->transport = (lz_transport){submit, await};
    self->setup = *setup;
    self->now_ms = self->window_began_ms = setup->carrier->now_ms(setup->carrier);
    return self;
}

void lz_dispatcher_destroy(lz_dispatcher **dispatcher)
{
    lz_dispatcher *self = *dispatcher;
    if (self == NULL) {
        return;
    }
    for (uint32_t i = 0; i < self->attendees.count; i++) {
        lz_dispatch_send(self, self->attendees.items[i], LZ_FRAME_BYE, NULL);
        lz_attendee_free(self->attendees.items[i]);
    }
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        LZ_FREE(&self->waiting[service][0].jobs);
        LZ_FREE(&self->waiting[service][1].jobs);
    }
    lz_job_free(&self->move);
    LZ_FREE(&self->held.jobs);
    LZ_FREE(&self->attendees);
    LZ_FREE(&self->address);
    LZ_FREE(&self->last_refused);
    LZ_FREE(&self->incoming.body);
    LZ_FREE(&self->failure);
    free(self);
    *dispatcher = NULL;
}

lz_transport *lz_dispatcher_transport(lz_dispatcher *self)
{
    return &self->transport;
}

const lz_traffic *lz_dispatcher_traffic(const lz_dispatcher *self)
{
    return &self->traffic;
}

const char *lz_dispatcher_failure(lz_dispatcher *self)
{
    return lz_text_string(&self->failure);
}

bool lz_dispatcher_needs_epoch(const lz_dispatcher *self)
{
    return self->is_broken && self->failure.count == 0;
}
