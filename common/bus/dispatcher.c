#include "bus/dispatcher.h"

#include "bus/clock.h"
#include "bus/parcel.h"

#include <errno.h>
#include <string.h>

enum {
    PING_MS = 1000,
    GRACE_MS = 5000, // How long a tick may take to finish once the run has been told to stop.
    FRAME_MAX_BYTES = 1 << 30,
};

// Taken from the front by moving `first`.
typedef struct job_queue {
    LZ_ARRAY(lz_job *) jobs;
    uint32_t first;
} job_queue;

typedef struct worker {
    lz_text routing_id;
    lz_hello hello;
    bool ready;
    lz_words outgoing;
    job_queue given; // A worker answers in order.
} worker;

// The workers that can do the same jobs: a service's, or the errand connections of a pool.
typedef struct crew {
    lz_ids workers;
    uint32_t wanted;
    job_queue waiting; // For a pool.
} crew;

struct lz_dispatcher {
    lz_transport transport;
    lz_bound bound;
    lz_guard *guard;
    const lz_words *welcome;
    int stop_signal;
    int64_t give_up_at; // 0 until the run is told to stop.
    int64_t ping_at;
    LZ_ARRAY(worker) workers;
    crew crews[LZ_WORKER_SERVICES][2];
    uint32_t missing;
    lz_words incoming;
    lz_text failure;
    lz_traffic traffic;
};

static lz_job *take(job_queue *queue)
{
    if (queue->first == queue->jobs.count) {
        return NULL;
    }
    lz_job *job = queue->jobs.items[queue->first++];
    if (queue->first == queue->jobs.count) {
        queue->first = queue->jobs.count = 0;
    }
    return job;
}

static void fail(lz_dispatcher *self, const worker *culprit, const char *what)
{
    if (self->failure.count == 0) {
        lz_text_printf(&self->failure, "the %s worker (process %u) %s",
                       lz_service_name(culprit->hello.service), culprit->hello.pid, what);
    }
}

static bool send_to(lz_dispatcher *self, const lz_text *routing_id, lz_frame_kind kind,
                    const lz_words *column)
{
    lz_traffic_add(&self->traffic, column != NULL ? column->count * sizeof(uint32_t) : 0);
    return lz_send(self->bound.socket, routing_id->items, routing_id->count,
                   ZMQ_SNDMORE | ZMQ_DONTWAIT) &&
           lz_send_frame(self->bound.socket, kind, column);
}

static void send_to_worker(lz_dispatcher *self, const worker *to, lz_frame_kind kind,
                           const lz_words *column)
{
    // A full queue of pings means only that the worker is busy.
    if (!send_to(self, &to->routing_id, kind, column) &&
        (kind != LZ_FRAME_PING || errno != EAGAIN)) {
        fail(self, to, "has gone");
    }
}

static void say_bye(lz_dispatcher *self, const lz_text *routing_id, const char *refusal)
{
    lz_words column = {0};
    lz_words_put_string(&column, refusal);
    send_to(self, routing_id, LZ_FRAME_BYE, &column);
    LZ_FREE(&column);
}

static void admit(lz_dispatcher *self, const lz_text *routing_id, lz_reader body)
{
    bool same_version = strcmp(lz_read_bytes(&body, NULL), LAZZI_VERSION) == 0;
    worker joined = {0};
    lz_read_record(&body, &joined.hello, sizeof joined.hello);
    if (!same_version || body.failed || joined.hello.service >= LZ_WORKER_SERVICES ||
        joined.hello.errands > 1) {
        say_bye(self, routing_id,
                "the stage runs lazzi " LAZZI_VERSION ", and its workers must too");
        return;
    }
    crew *own = &self->crews[joined.hello.service][joined.hello.errands];
    if (own->workers.count == own->wanted) {
        say_bye(self, routing_id,
                "the stage has all the workers of this service that its config asks for");
        return;
    }
    lz_text_add_bytes(&joined.routing_id, routing_id->items, routing_id->count);
    LZ_PUSH(&own->workers, self->workers.count);
    LZ_PUSH(&self->workers, joined);
    // An errand connection shares the story of its process, so it needs no welcome.
    if (!joined.hello.errands) {
        send_to_worker(self, &joined, LZ_FRAME_WELCOME, self->welcome);
    }
}

static void take_results(lz_dispatcher *self, worker *from, lz_reader body)
{
    while (body.left > 0) {
        lz_job *job = take(&from->given);
        if (job != NULL) {
            lz_read_record(&body, &job->result, sizeof job->result);
            lz_read_ids(&body, &job->output);
        }
        if (job == NULL || body.failed) {
            fail(self, from, "sent results that make no sense");
            return;
        }
        job->done = true;
    }
}

static worker *find_worker(lz_dispatcher *self, const lz_text *routing_id)
{
    for (uint32_t i = 0; i < self->workers.count; i++) {
        worker *each = &self->workers.items[i];
        if (each->routing_id.count == routing_id->count &&
            memcmp(each->routing_id.items, routing_id->items, routing_id->count) == 0) {
            return each;
        }
    }
    return NULL;
}

// Whatever is not a worker's frame is dropped.
static void handle(lz_dispatcher *self, lz_parcel *parcel)
{
    lz_frame_kind kind = LZ_FRAME_PING;
    if (parcel->count != 2 || !lz_frame_unpack(lz_parcel_bytes(parcel, 1),
                                               lz_parcel_size(parcel, 1), &kind, &self->incoming)) {
        return;
    }
    lz_traffic_add(&self->traffic, self->incoming.count * sizeof(uint32_t));
    const lz_text routing_id = {(char *)lz_parcel_bytes(parcel, 0),
                                (uint32_t)lz_parcel_size(parcel, 0)};
    lz_reader body = lz_reader_over(self->incoming.items, self->incoming.count);
    worker *from = find_worker(self, &routing_id);
    if (from == NULL && kind == LZ_FRAME_HELLO) {
        admit(self, &routing_id, body);
    } else if (from != NULL && kind == LZ_FRAME_READY && !from->ready) {
        from->ready = true;
        self->missing--;
    } else if (from != NULL && kind == LZ_FRAME_RESULTS) {
        take_results(self, from, body);
    }
}

static void give(worker *to, lz_job *job)
{
    lz_words_put_record(&to->outgoing, &job->header, sizeof job->header);
    lz_words_put_ids(&to->outgoing, &job->input);
    LZ_PUSH(&to->given.jobs, job);
}

void lz_dispatcher_flush(lz_dispatcher *self)
{
    for (uint32_t i = 0; i < self->workers.count; i++) {
        worker *each = &self->workers.items[i];
        lz_job *next = each->given.jobs.count == 0
                           ? take(&self->crews[each->hello.service][each->hello.errands].waiting)
                           : NULL;
        if (next != NULL) {
            give(each, next);
        }
        if (each->outgoing.count > 0) {
            send_to_worker(self, each, LZ_FRAME_JOBS, &each->outgoing);
            lz_words_recycle(&each->outgoing);
        }
    }
}

bool lz_dispatcher_pump(lz_dispatcher *self)
{
    for (lz_parcel parcel; lz_parcel_receive(&parcel, self->bound.socket, ZMQ_DONTWAIT);
         lz_parcel_close(&parcel)) {
        if (lz_guard_admits(self->guard, &self->bound, &parcel, NULL)) {
            handle(self, &parcel);
        }
    }
    lz_dispatcher_flush(self);
    if (lz_clock_ms() >= self->ping_at) {
        self->ping_at = lz_clock_ms() + PING_MS;
        for (uint32_t i = 0; i < self->workers.count; i++) {
            if (!self->workers.items[i].hello.errands) {
                send_to_worker(self, &self->workers.items[i], LZ_FRAME_PING, NULL);
            }
        }
    }
    return self->failure.count == 0;
}

// Waits for a frame, the signal to stop, or the next ping.
static void wait_a_while(lz_dispatcher *self)
{
    zmq_pollitem_t items[] = {{self->bound.socket, 0, ZMQ_POLLIN},
                              {NULL, self->stop_signal, ZMQ_POLLIN}};
    zmq_poll(items, self->give_up_at == 0 ? 2 : 1, PING_MS);
    if ((items[1].revents & ZMQ_POLLIN) != 0) {
        self->give_up_at = lz_clock_ms() + GRACE_MS;
    }
}

bool lz_dispatcher_gather(lz_dispatcher *self)
{
    while (lz_dispatcher_pump(self) && self->missing > 0 && self->give_up_at == 0) {
        wait_a_while(self);
    }
    return self->missing == 0 && self->failure.count == 0;
}

static void submit(lz_transport *transport, lz_job *job)
{
    lz_dispatcher *self = (lz_dispatcher *)transport;
    lz_service service = lz_actor_service(job->header.actor);
    job->done = false;
    if (lz_service_is_pool(service)) {
        LZ_PUSH(&self->crews[service][job->header.kind == LZ_JOB_ANSWER].waiting.jobs, job);
    } else {
        const lz_ids *workers = &self->crews[service][0].workers;
        give(&self->workers.items[workers->items[(job->header.actor - lz_first_actor(service)) %
                                                 workers->count]],
             job);
    }
}

static bool await(lz_transport *transport, lz_job *job)
{
    lz_dispatcher *self = (lz_dispatcher *)transport;
    while (!job->done && lz_dispatcher_pump(self) && !job->done) {
        if (self->give_up_at != 0 && lz_clock_ms() > self->give_up_at) {
            lz_text_printf(&self->failure,
                           "stopped in the middle of a tick, as the %s service did not answer",
                           lz_service_name(lz_actor_service(job->header.actor)));
            break;
        }
        wait_a_while(self);
    }
    return job->done;
}

lz_dispatcher *lz_dispatcher_create(void *context, const lz_dispatcher_setup *setup,
                                    lz_diags *diags)
{
    lz_dispatcher *self = lz_alloc(1, sizeof *self);
    *self = (lz_dispatcher){{submit, await},
                            .guard = setup->guard,
                            .welcome = setup->welcome,
                            .stop_signal = setup->stop_signal};
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        self->crews[service][0].wanted = setup->workers[service];
        self->crews[service][1].wanted = lz_service_is_pool(service) ? setup->workers[service] : 0;
        self->missing += self->crews[service][0].wanted + self->crews[service][1].wanted;
    }
    void *socket = lz_socket_open(context, ZMQ_ROUTER);
    lz_socket_set(socket, ZMQ_ROUTER_MANDATORY, 1);
    lz_socket_set(socket, ZMQ_LINGER, PING_MS); // Long enough for the goodbyes.
    zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &(int64_t){FRAME_MAX_BYTES}, sizeof(int64_t));
    if (!lz_guard_bind(self->guard, LZ_GATE_WORKERS, "", &self->bound, socket, setup->endpoint,
                       diags)) {
        lz_dispatcher_destroy(&self);
    }
    return self;
}

void lz_dispatcher_destroy(lz_dispatcher **dispatcher)
{
    lz_dispatcher *self = *dispatcher;
    if (self == NULL) {
        return;
    }
    for (uint32_t i = 0; i < self->workers.count; i++) {
        worker *each = &self->workers.items[i];
        say_bye(self, &each->routing_id, "");
        LZ_FREE(&each->routing_id);
        LZ_FREE(&each->outgoing);
        LZ_FREE(&each->given.jobs);
    }
    for (int i = 0; i < 2 * LZ_WORKER_SERVICES; i++) {
        LZ_FREE(&self->crews[i / 2][i % 2].workers);
        LZ_FREE(&self->crews[i / 2][i % 2].waiting.jobs);
    }
    lz_unbind(&self->bound);
    LZ_FREE(&self->workers);
    LZ_FREE(&self->incoming);
    LZ_FREE(&self->failure);
    free(self);
    *dispatcher = NULL;
}

lz_transport *lz_dispatcher_transport(lz_dispatcher *dispatcher)
{
    return &dispatcher->transport;
}

const lz_bound *lz_dispatcher_socket(const lz_dispatcher *dispatcher)
{
    return &dispatcher->bound;
}

const lz_traffic *lz_dispatcher_traffic(const lz_dispatcher *dispatcher)
{
    return &dispatcher->traffic;
}

const char *lz_dispatcher_failure(lz_dispatcher *dispatcher)
{
    return lz_text_string(&dispatcher->failure);
}

void lz_dispatcher_processes(const lz_dispatcher *dispatcher, lz_process_visitor *visit,
                             void *context)
{
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        const lz_ids *workers = &dispatcher->crews[service][0].workers;
        for (uint32_t i = 0; i < workers->count; i++) {
            visit(context, service, dispatcher->workers.items[workers->items[i]].hello.pid);
        }
    }
}
