#include "load/clients.h"

#include "base/random.h"
#include "bus/clock.h"
#include "bus/endpoint.h"
#include "load/cluster.h"
#include "load/figures.h"
#include "load/receipts.h"
#include "load/stopwatch.h"
#include "wire/reply.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <zmq.h>

enum {
    FILES_FOR_CLIENT = 4, // Two sockets, each with a connection and a mailbox.
    FILES_TO_SPARE = 64,
    LOOK_UP_MS = 50,
    SILENCE_MS = 2000, // After which what has not arrived counts as lost.
    READY_MAX = 64,
    FROZEN_BUFFER_BYTES = 4096,
};

typedef struct client {
    void *requests;
    void *feed;
    LZ_ARRAY(int64_t) sent_us; // Of the requests that have no reply yet.
} client;

struct lz_clients {
    lz_clients_setup setup;
    uint32_t reading; // These come first, and the frozen after them.
    void *context;
    client *all;
    int epoll;
    pthread_t thread;
    bool has_thread;
    atomic_bool acting;
    atomic_bool stopping;
    // The rest is the thread's until it is joined.
    lz_rng dice;
    uint64_t turn;
    int64_t act_at_us;
    int64_t refused;
    lz_receipts receipts;
    lz_stopwatch stopwatch;
};

bool lz_clients_make_room(uint32_t count, lz_diags *diags)
{
    struct rlimit files = {0};
    rlim_t needed = (rlim_t)count * FILES_FOR_CLIENT + FILES_TO_SPARE;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= needed) {
        return true;
    }
    files.rlim_cur = needed;
    if (setrlimit(RLIMIT_NOFILE, &files) != 0) {
        lz_diags_error(diags, (lz_span){0},
                       "%u clients need %ju open files, and the limit is %ju; see 'ulimit -Hn'",
                       count, (uintmax_t)needed, (uintmax_t)files.rlim_max);
        return false;
    }
    return true;
}

// A socket's descriptor signals only a change, so each use must leave the socket empty.
static void take_replies(lz_clients *self, client *each)
{
    for (json_t *reply; (reply = lz_message_take(each->requests)) != NULL; json_decref(reply)) {
        self->refused += !lz_reply_is_ok(reply);
        if (each->sent_us.count > 0) {
            lz_stopwatch_reply(&self->stopwatch, reply, each->sent_us.items[0], lz_clock_us());
            LZ_REMOVE(&each->sent_us, 0);
        }
    }
}

static void take_events(lz_clients *self, uint32_t index)
{
    for (json_t *event; (event = lz_message_take(self->all[index].feed)) != NULL;
         json_decref(event)) {
        lz_receipts_add(&self->receipts, index, event);
        if (index == 0) {
            lz_stopwatch_event(&self->stopwatch, event, lz_clock_us());
        }
    }
}

static void listen_for(lz_clients *self, int milliseconds)
{
    struct epoll_event ready[READY_MAX];
    int count = epoll_wait(self->epoll, ready, READY_MAX, milliseconds);
    for (int i = 0; i < count; i++) {
        uint32_t index = ready[i].data.u32 / 2;
        if (ready[i].data.u32 % 2 == 0) {
            take_replies(self, &self->all[index]);
        } else {
            take_events(self, index);
        }
    }
}

static void act(lz_clients *self)
{
    const json_t *acts = self->setup.repertoire->acts;
    uint32_t index = (uint32_t)(self->turn % self->setup.count);
    client *each = &self->all[index];
    int64_t now_us = lz_clock_us();
    if (lz_request_send(each->requests, json_array_get(acts, self->turn % json_array_size(acts))) &&
        index < self->reading) {
        LZ_PUSH(&each->sent_us, now_us);
        take_replies(self, each);
    }
    self->turn++;
    // Uneven gaps make acts fall at every point of the tick.
    int64_t gap_us = (int64_t)self->setup.act_every_ms * 1000 / self->setup.count;
    self->act_at_us = (self->turn == 1 ? now_us : self->act_at_us) + 1 +
                      gap_us * (500 + lz_rng_below(&self->dice, 1000)) / 1000;
}

static void *serve(void *context)
{
    lz_clients *self = context;
    for (uint32_t i = 0; i < self->reading; i++) {
        take_events(self, i);
    }
    while (!self->stopping) {
        bool acting = self->acting;
        if (acting && lz_clock_us() >= self->act_at_us) {
            act(self);
        }
        int64_t wait_ms = acting ? (self->act_at_us - lz_clock_us() + 999) / 1000 : LOOK_UP_MS;
        listen_for(self, wait_ms < 0 ? 0 : wait_ms > LOOK_UP_MS ? LOOK_UP_MS : (int)wait_ms);
    }
    return NULL;
}

static void watch_socket(lz_clients *self, void *socket, uint32_t token)
{
    int descriptor = -1;
    zmq_getsockopt(socket, ZMQ_FD, &descriptor, &(size_t){sizeof descriptor});
    epoll_ctl(self->epoll, EPOLL_CTL_ADD, descriptor,
              &(struct epoll_event){EPOLLIN, {.u32 = token}});
}

static void *open_socket(lz_clients *self, int type, uint32_t index)
{
    void *socket = lz_socket_open(self->context, type);
    if (index < self->reading) {
        watch_socket(self, socket, 2 * index + (type == ZMQ_SUB));
    } else {
        // With next to no room here, what it leaves unread backs up into the stage.
        lz_socket_set(socket, ZMQ_RCVHWM, 1);
        lz_socket_set(socket, ZMQ_RCVBUF, FROZEN_BUFFER_BYTES);
    }
    return socket;
}

// The last topic is the client's own and has no events. When the stage has it, it has the rest.
static void subscribe(const lz_clients *self, uint32_t index)
{
    const json_t *topics = self->setup.repertoire->topics;
    void *feed = self->all[index].feed;
    for (size_t i = 0; i < json_array_size(topics); i++) {
        const json_t *topic = json_array_get(topics, i);
        zmq_setsockopt(feed, ZMQ_SUBSCRIBE, json_string_value(topic), json_string_length(topic));
    }
    char own[32];
    zmq_setsockopt(feed, ZMQ_SUBSCRIBE, own, (size_t)snprintf(own, sizeof own, "~%u/", index));
}

static void expect_performers(lz_clients *self)
{
    const json_t *acts = self->setup.repertoire->acts;
    lz_stopwatch_expect(&self->stopwatch, "");
    for (size_t i = 0; i < json_array_size(acts); i++) {
        const json_t *first = json_array_get(json_object_get(json_array_get(acts, i), "args"), 0);
        lz_stopwatch_expect(&self->stopwatch,
                            json_is_string(first) ? json_string_value(first) : "");
    }
}

lz_clients *lz_clients_create(const lz_clients_setup *setup, const char *endpoint,
                              const json_t *status, lz_diags *diags)
{
    lz_clients *self = lz_alloc(1, sizeof *self);
    *self = (lz_clients){*setup, setup->count - setup->frozen, zmq_ctx_new(),
                         lz_alloc(setup->count, sizeof(client)), epoll_create1(EPOLL_CLOEXEC)};
    self->dice = lz_rng_stream(1, "clients", "gaps");
    self->stopwatch.rate = (uint32_t)lz_figure(status, "rate");
    expect_performers(self);
    zmq_ctx_set(self->context, ZMQ_MAX_SOCKETS, 2 * (int)setup->count);
    const char *feed = json_string_value(json_object_get(status, "feed"));
    bool connected = true;
    for (uint32_t i = 0; i < setup->count; i++) {
        self->all[i] = (client){open_socket(self, ZMQ_DEALER, i), open_socket(self, ZMQ_SUB, i)};
        connected = connected && lz_connect(self->all[i].requests, endpoint, diags) &&
                    lz_connect(self->all[i].feed, feed, diags);
        subscribe(self, i);
    }
    self->has_thread = connected && pthread_create(&self->thread, NULL, serve, self) == 0;
    if (!self->has_thread) {
        lz_diags_error(diags, (lz_span){0}, "cannot start the clients");
        lz_clients_destroy(&self);
    }
    return self;
}

uint32_t lz_clients_topics(const lz_clients *clients)
{
    return (uint32_t)json_array_size(clients->setup.repertoire->topics) + clients->setup.count;
}

void lz_clients_begin_acting(lz_clients *clients)
{
    clients->acting =
        clients->setup.act_every_ms > 0 && json_array_size(clients->setup.repertoire->acts) > 0;
}

static void stop_thread(lz_clients *self)
{
    self->stopping = true;
    if (self->has_thread) {
        pthread_join(self->thread, NULL);
        self->has_thread = false;
    }
}

json_t *lz_clients_finish(lz_clients *clients, uint32_t first, uint32_t end, int64_t published)
{
    stop_thread(clients);
    int64_t due = published * clients->reading;
    int64_t received = lz_receipts_count(&clients->receipts, first, end);
    for (int64_t heard_ms = lz_clock_ms();
         received < due && lz_clock_ms() - heard_ms < SILENCE_MS;) {
        listen_for(clients, LOOK_UP_MS);
        int64_t before = received;
        received = lz_receipts_count(&clients->receipts, first, end);
        heard_ms = received > before ? lz_clock_ms() : heard_ms;
    }
    json_t *report = json_object();
    lz_figure_put_count(report, "count", clients->setup.count);
    lz_figure_put_count(report, "frozen", clients->setup.frozen);
    lz_figure_put_count(report, "events_each", published);
    lz_figure_put_count(report, "lost", due - received);
    lz_figure_put_count(report, "out_of_order", clients->receipts.out_of_order);
    lz_figure_put_count(report, "refused", clients->refused);
    lz_stopwatch_report(&clients->stopwatch, first, end, report);
    return report;
}

void lz_clients_destroy(lz_clients **clients)
{
    lz_clients *self = *clients;
    if (self == NULL) {
        return;
    }
    stop_thread(self);
    for (uint32_t i = 0; i < self->setup.count; i++) {
        zmq_close(self->all[i].requests);
        zmq_close(self->all[i].feed);
        LZ_FREE(&self->all[i].sent_us);
    }
    lz_context_close(self->context);
    close(self->epoll);
    lz_receipts_free(&self->receipts);
    lz_stopwatch_free(&self->stopwatch);
    free(self->all);
    free(self);
    *clients = NULL;
}
