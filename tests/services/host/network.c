#include "network.h"

#include "bus/pulse.h"
#include "support/support.h"

#include <string.h>

enum {
    FRAMES_BETWEEN_FAULTS = 200,
    REPEATED_IN_A_HUNDRED = 3,
    STUCK_MS = 3600000,
};

struct node {
    network *network;
    uint32_t number; // Which is also its address.
    lz_hand hand;
    bool is_dead;
    int64_t wakes_at_ms; // Until then it has not started, or is frozen.
    int64_t cut_until_ms;
    int64_t beat_at_ms;
    int64_t last_due_ms[2]; // Each way, as a connection keeps its order.
};

static uint32_t roll(network *self, uint32_t bound)
{
    return lz_rng_below(&self->dice, bound);
}

static void post(network *self, packet sent, int64_t due_ms)
{
    packet copy = {due_ms, sent.worker, sent.is_for_stage, {sent.frame.kind, sent.frame.stamp}};
    lz_words_append(&copy.frame.body, sent.frame.body.items, sent.frame.body.count);
    uint32_t at = self->packets.count;
    while (at > 0 && self->packets.items[at - 1].due_ms > due_ms) {
        at--;
    }
    LZ_INSERT(&self->packets, at, copy);
}

static void carry(network *self, packet sent);

static void send_from_worker(void *context, const lz_bus_frame *frame)
{
    node *worker = context;
    carry(worker->network, (packet){.worker = worker, .is_for_stage = true, .frame = *frame});
}

static const lz_production *study(void *context, lz_reader welcome)
{
    (void)welcome;
    return ((node *)context)->network->production;
}

static void set_busy(void *context, bool is_busy)
{
    (void)context;
    (void)is_busy;
}

// Uneven, so that shards also move to even the load.
static lz_rng stopwatch;
static int64_t stopwatch_us;

static int64_t read_stopwatch(void)
{
    return stopwatch_us += lz_rng_below(&stopwatch, 8) == 0 ? 200000 : 10;
}

static void add_worker(network *self, lz_service service)
{
    for (uint32_t errands = 0; errands <= lz_service_is_pool(service); errands++) {
        node *worker = lz_alloc(1, sizeof *worker);
        *worker = (node){self, self->nodes.count, .wakes_at_ms = self->now_ms + roll(self, 400)};
        lz_hello hello = {service, worker->number, errands, {worker->number}};
        worker->hand.setup = (lz_hand_setup){
            hello, "simulated", send_from_worker, study, set_busy, read_stopwatch, worker};
        LZ_PUSH(&self->nodes, worker);
    }
}

// As an orchestrator would, it starts another in its place.
static void end_worker(network *self, node *worker)
{
    worker->is_dead = true;
    if (!worker->hand.setup.hello.errands) {
        add_worker(self, worker->hand.setup.hello.service);
    }
}

static fault choose_fault(network *self, const node *worker)
{
    fault kind = roll(self, FAULT_KINDS);
    bool is_death = kind == FAULT_KILL || kind == FAULT_KILL_STAGE;
    if ((is_death && self->deaths == LZ_DEATHS_MAX - 1) || worker->is_dead ||
        (kind == FAULT_KILL_STAGE && self->dispatcher == NULL) ||
        ((kind == FAULT_KILL || kind == FAULT_DRAIN) && worker->hand.setup.hello.errands)) {
        return FAULT_LOSE;
    }
    self->deaths += is_death;
    return kind;
}

// Returns whether the frame still goes its ordinary way.
static bool strike(network *self, packet sent)
{
    node *worker = sent.worker;
    fault kind = choose_fault(self, worker);
    int64_t until_ms = self->now_ms + roll(self, 2 * NETWORK_PATIENCE_MS);
    self->counts[kind]++;
    if (kind == FAULT_KILL) {
        end_worker(self, worker);
    } else if (kind == FAULT_KILL_STAGE) {
        lz_dispatcher_fail(self->dispatcher, "killed");
        self->dispatcher = NULL;
    } else if (kind == FAULT_FREEZE) {
        worker->wakes_at_ms = until_ms;
    } else if (kind == FAULT_PARTITION) {
        worker->cut_until_ms = until_ms;
    } else if (kind == FAULT_OVERTAKE || kind == FAULT_ECHO) {
        post(self, sent, until_ms);
    } else if (kind == FAULT_JOIN) {
        add_worker(self, worker->hand.setup.hello.service);
    } else if (kind == FAULT_DRAIN) {
        worker->hand.is_leaving = true;
    }
    return kind != FAULT_LOSE && kind != FAULT_OVERTAKE;
}

static void carry(network *self, packet sent)
{
    bool goes = self->now_ms >= sent.worker->cut_until_ms;
    if (goes && self->faults_left > 0 && self->frames_to_fault-- == 0) {
        // Some come close together, to strike while the last is being put right.
        self->frames_to_fault = roll(self, roll(self, 3) == 0 ? 20 : FRAMES_BETWEEN_FAULTS);
        self->faults_left--;
        goes = strike(self, sent);
    }
    int64_t *due_ms = &sent.worker->last_due_ms[sent.is_for_stage];
    for (int copies = roll(self, 100) < REPEATED_IN_A_HUNDRED ? 2 : 1; goes && copies > 0;
         copies--) {
        int64_t arrival_ms = self->now_ms + roll(self, 4);
        *due_ms = arrival_ms > *due_ms ? arrival_ms : *due_ms;
        post(self, sent, *due_ms);
    }
}

static bool send_from_stage(lz_carrier *carrier, const lz_text *address, const lz_bus_frame *frame)
{
    network *self = (network *)carrier;
    uint32_t number = 0;
    memcpy(&number, address->items, sizeof number);
    node *worker = self->nodes.items[number];
    if (self->dispatcher != NULL && !worker->is_dead) {
        carry(self, (packet){.worker = worker, .frame = *frame});
    }
    return !worker->is_dead || self->dispatcher == NULL;
}

static bool take_due(network *self, bool for_stage, packet *taken)
{
    for (uint32_t i = 0; i < self->packets.count && self->packets.items[i].due_ms <= self->now_ms;
         i++) {
        *taken = self->packets.items[i];
        if (taken->is_for_stage == for_stage &&
            (for_stage || taken->worker->wakes_at_ms <= self->now_ms)) {
            LZ_REMOVE(&self->packets, i);
            return true;
        }
    }
    return false;
}

static bool receive_at_stage(lz_carrier *carrier, lz_text *address, lz_bus_frame *frame)
{
    network *self = (network *)carrier;
    packet taken;
    if (self->dispatcher == NULL || !take_due(self, true, &taken)) {
        return false;
    }
    address->count = 0;
    lz_text_add_bytes(address, (const char *)&taken.worker->number, sizeof taken.worker->number);
    LZ_FREE(&frame->body);
    *frame = taken.frame;
    return true;
}

static void run_workers(network *self)
{
    lz_diags diags = {0};
    for (packet taken; take_due(self, false, &taken); LZ_FREE(&taken.frame.body)) {
        node *worker = taken.worker;
        if (!worker->is_dead && !lz_hand_take(&worker->hand, &taken.frame, &diags)) {
            end_worker(self, worker);
        }
    }
    assert_int_equal(diags.errors, 0);
    for (uint32_t i = 0; i < self->nodes.count; i++) {
        node *worker = self->nodes.items[i];
        if (worker->is_dead || self->now_ms < worker->wakes_at_ms ||
            self->now_ms < worker->beat_at_ms) {
            continue;
        }
        worker->beat_at_ms = self->now_ms + LZ_PULSE_MS;
        if (worker->hand.is_leaving && !worker->hand.is_welcome) {
            end_worker(self, worker);
        } else {
            lz_hand_beat(&worker->hand);
        }
    }
}

static void wait_for_frame(lz_carrier *carrier, int milliseconds)
{
    network *self = (network *)carrier;
    int64_t until_ms = self->now_ms + milliseconds;
    for (uint32_t i = 0; i < self->packets.count; i++) {
        const packet *each = &self->packets.items[i];
        bool can_arrive = each->is_for_stage || each->worker->wakes_at_ms <= each->due_ms;
        until_ms = can_arrive && each->due_ms < until_ms ? each->due_ms : until_ms;
    }
    self->now_ms = until_ms > self->now_ms ? until_ms : self->now_ms + 1;
    assert_true(self->now_ms < STUCK_MS);
    run_workers(self);
}

static int64_t now_ms(lz_carrier *carrier)
{
    return ((network *)carrier)->now_ms;
}

void network_start(network *self, const lz_production *production, uint64_t seed, uint32_t faults,
                   uint64_t counts[FAULT_KINDS])
{
    *self = (network){{send_from_stage, receive_at_stage, wait_for_frame, now_ms},
                      production,
                      lz_rng_stream(seed, "network", "faults"),
                      .faults_left = faults};
    self->counts = counts;
    self->frames_to_fault = roll(self, FRAMES_BETWEEN_FAULTS);
    stopwatch = lz_rng_stream(seed, "network", "stopwatch");
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        for (uint32_t count = 1 + roll(self, 2); count > 0; count--) {
            add_worker(self, service);
        }
    }
}

void network_free(network *self)
{
    for (uint32_t i = 0; i < self->nodes.count; i++) {
        lz_hand_free(&self->nodes.items[i]->hand);
        free(self->nodes.items[i]);
    }
    for (uint32_t i = 0; i < self->packets.count; i++) {
        LZ_FREE(&self->packets.items[i].frame.body);
    }
    LZ_FREE(&self->nodes);
    LZ_FREE(&self->packets);
}
