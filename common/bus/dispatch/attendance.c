// Which workers are there: admits them, listens for their pulses, and lets them go.
#include "bus/dispatch/state.h"
#include "bus/identity.h"

#include <string.h>

enum {
    PING_MS = 500,
    // A longer pause between pumps was the stage's own, and is not held against the workers.
    LISTENING_MS = 1000,
    RELIEF_MS = 2000, // How long the last worker of a service stays after asking to leave.
    WORKERS_MAX = 2 * LZ_SHARDS, // Of one service, with room to replace them all at once.
    NAME_MAX_BYTES = 64,
    FRAMES_IN_A_PUMP = 4096,
};

bool lz_attendee_serves(const lz_attendee *attendee, lz_service service)
{
    return attendee->hello.service == service && !attendee->hello.errands && attendee->has_joined &&
           !attendee->is_leaving && !attendee->is_lost;
}

static bool is_same_crew(const lz_hello *one, const lz_hello *other)
{
    return one->service == other->service && one->errands == other->errands;
}

// How many connections like `kind` are staying.
static uint32_t count_crew(const lz_dispatcher *self, const lz_hello *kind, bool only_joined)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->attendees.count; i++) {
        const lz_attendee *each = self->attendees.items[i];
        count += is_same_crew(&each->hello, kind) && !each->is_leaving && !each->is_lost &&
                 (each->has_joined || !only_joined);
    }
    return count;
}

bool lz_dispatch_is_relieved(const lz_dispatcher *self, const lz_attendee *attendee)
{
    return attendee->is_leaving && count_crew(self, &attendee->hello, true) > 0;
}

void lz_dispatch_lose(lz_attendee *attendee, lz_loss_cause cause)
{
    if (!attendee->is_lost) {
        attendee->is_lost = true;
        attendee->cause = cause;
    }
}

void lz_attendee_free(lz_attendee *attendee)
{
    LZ_FREE(&attendee->address);
    LZ_FREE(&attendee->outgoing);
    LZ_FREE(&attendee->given.jobs);
    free(attendee->host);
    free(attendee);
}

static lz_worker_view view_of(const lz_dispatcher *self, const lz_attendee *attendee)
{
    const lz_job_queue *given = &attendee->given;
    lz_worker_view view = {attendee->hello.service,
                           attendee->hello.pid,
                           attendee->host,
                           "working",
                           lz_dispatch_shards(self, attendee),
                           .load = attendee->load};
    if (attendee->is_leaving) {
        view.state = "draining";
    } else if (!attendee->has_joined) {
        view.state = "joining";
    } else if (view.shards == 0 && !lz_service_is_pool(view.service)) {
        view.state = "standby";
    }
    if (given->first < given->jobs.count) {
        view.lag_ms = self->now_ms - given->jobs.items[given->first].since_ms;
    }
    return view;
}

static void log_change(const lz_dispatcher *self, const lz_attendee *attendee, const char *change)
{
    if (!attendee->hello.errands) {
        lz_log_write(self->setup.log, self->epoch > 0 ? LZ_LOG_INFO : LZ_LOG_DEBUG,
                     "The %s worker (process %u on %s) %s.",
                     lz_service_name(attendee->hello.service), attendee->hello.pid, attendee->host,
                     change);
    }
}

static bool is_sender(const lz_dispatcher *self, const lz_text *address)
{
    return address->count == self->address.count &&
           memcmp(address->items, self->address.items, address->count) == 0;
}

// Answers the sender of the incoming frame, who is not an attendee.
static void answer_stranger(lz_dispatcher *self, lz_frame_kind kind, const char *text)
{
    lz_bus_frame frame = {kind, self->incoming.stamp};
    lz_words_put_string(&frame.body, text);
    self->setup.carrier->send(self->setup.carrier, &self->address, &frame);
    LZ_FREE(&frame.body);
}

// A name from a peer, cut to length and to plain characters.
static char *read_name(lz_reader *body)
{
    size_t length = 0;
    const char *bytes = lz_read_bytes(body, &length);
    length = length < NAME_MAX_BYTES ? length : NAME_MAX_BYTES;
    char *name = lz_copy_bytes(bytes, length);
    for (size_t i = 0; i < length; i++) {
        if (name[i] < ' ' || name[i] > '~') {
            name[i] = '?';
        }
    }
    return name;
}

// A process is known by one visit at a time. Returns whether this hello begins a later one.
static bool supersede(lz_dispatcher *self, const lz_hello *hello)
{
    for (uint32_t i = 0; i < self->attendees.count; i++) {
        lz_attendee *each = self->attendees.items[i];
        if (each->is_lost || memcmp(&each->hello, hello, sizeof *hello) != 0) {
            continue;
        }
        if (self->incoming.stamp.attempt <= each->stamp.attempt) {
            each->silent_ms = 0; // A long story may still be on its way to it.
            return false;
        }
        lz_dispatch_lose(each, LZ_CUT_OFF);
    }
    return true;
}

static void admit(lz_dispatcher *self, const lz_hello *hello, const char *host)
{
    lz_attendee *attendee = lz_alloc(1, sizeof *attendee);
    attendee->hello = *hello;
    attendee->host = lz_copy_string(host);
    attendee->stamp =
        (lz_stamp){self->incoming.stamp.attempt, self->setup.first_ticket + self->tickets++};
    lz_text_add_bytes(&attendee->address, self->address.items, self->address.count);
    LZ_PUSH(&self->attendees, attendee);
    // An errand connection needs no story.
    lz_dispatch_send(self, attendee, LZ_FRAME_WELCOME, hello->errands ? NULL : self->setup.welcome);
    self->ping_at_ms = 0; // It may have been started in place of one that has died.
}

static void greet(lz_dispatcher *self, lz_reader body)
{
    char *build = read_name(&body);
    char *host = read_name(&body);
    lz_hello hello;
    lz_read_record(&body, &hello, sizeof hello);
    lz_text refusal = {0};
    if (strcmp(build, lz_build_identity()) != 0) {
        lz_text_printf(&refusal,
                       "it is build %s and the stage is build %s; a run repeats exactly only "
                       "within one build, so give every host the same program",
                       build, lz_build_identity());
    } else if (body.failed || hello.service >= LZ_WORKER_SERVICES ||
               hello.errands > lz_service_is_pool(hello.service)) {
        lz_text_add(&refusal, "its greeting makes no sense");
    } else if (supersede(self, &hello)) {
        if (count_crew(self, &hello, false) < WORKERS_MAX) {
            admit(self, &hello, host);
        } else {
            lz_text_printf(&refusal, "the service has %d workers already", WORKERS_MAX);
        }
    }
    // A worker that has waited long for a stage says hello many times over.
    if (refusal.count > 0 && !is_sender(self, &self->last_refused)) {
        self->last_refused.count = 0;
        lz_text_add_bytes(&self->last_refused, self->address.items, self->address.count);
        lz_log_write(self->setup.log, LZ_LOG_WARNING, "A worker on %s was refused: %s.", host,
                     lz_text_string(&refusal));
    }
    if (refusal.count > 0) {
        answer_stranger(self, LZ_FRAME_BYE, lz_text_string(&refusal));
    }
    LZ_FREE(&refusal);
    free(host);
    free(build);
}

static lz_attendee *find_sender(const lz_dispatcher *self)
{
    for (uint32_t i = 0; i < self->attendees.count; i++) {
        lz_attendee *each = self->attendees.items[i];
        if (each->stamp.ticket == self->incoming.stamp.ticket && !each->is_lost &&
            each->stamp.attempt == self->incoming.stamp.attempt &&
            is_sender(self, &each->address)) {
            return each;
        }
    }
    return NULL;
}

static void hear(lz_dispatcher *self, lz_attendee *from, lz_reader body)
{
    lz_frame_kind kind = self->incoming.kind;
    from->received += lz_frame_is_counted(kind);
    if (kind == LZ_FRAME_RESULTS) {
        lz_dispatch_take_results(self, from, body);
    } else if (kind == LZ_FRAME_READY && !from->has_joined) {
        from->has_joined = true;
        self->is_unsettled[from->hello.service] = true;
        log_change(self, from, "has joined");
    } else if (kind == LZ_FRAME_PULSE && lz_read(&body) == 1 && !from->is_leaving) {
        from->is_leaving = true;
        from->leaving_since_ms = self->now_ms;
        self->is_unsettled[from->hello.service] = true;
        log_change(self, from, "is draining");
    }
}

static void handle_incoming(lz_dispatcher *self)
{
    const lz_words *column = &self->incoming.body;
    lz_traffic_add(&self->traffic, column->count * sizeof(uint32_t));
    lz_reader body = lz_reader_over(column->items, column->count);
    if (self->incoming.kind == LZ_FRAME_HELLO) {
        greet(self, body);
        return;
    }
    lz_attendee *from = find_sender(self);
    lz_arrival arrival =
        from != NULL ? lz_frame_arrival(&self->incoming, from->received) : LZ_AFTER_A_GAP;
    if (arrival == LZ_IN_ORDER) {
        from->silent_ms = 0;
        hear(self, from, body);
    } else if (arrival == LZ_AFTER_A_GAP) {
        answer_stranger(self, LZ_FRAME_REJOIN, "");
        if (from != NULL) {
            lz_dispatch_lose(from, LZ_CUT_OFF);
        }
    }
}

static void ping_all(lz_dispatcher *self)
{
    self->ping_at_ms = self->now_ms + PING_MS;
    for (uint32_t i = 0; i < self->attendees.count; i++) {
        lz_dispatch_send(self, self->attendees.items[i], LZ_FRAME_PING, NULL);
    }
}

// Workers that shared an epoch die together with their host, which says nothing of their work.
static bool is_suspect(lz_dispatcher *self, const lz_attendee *lost, bool had_actors)
{
    lz_death *last = &self->last_deaths[lost->hello.service];
    bool is_new = last->epoch != self->epoch ||
                  lost->stamp.ticket - self->setup.first_ticket >= last->tickets;
    if (lost->cause != LZ_DIED || lost->is_leaving || (lost->has_joined && !had_actors) ||
        !is_new) {
        return false;
    }
    *last = (lz_death){self->epoch, self->tickets};
    return true;
}

static void bury(lz_dispatcher *self, lz_attendee *lost)
{
    lz_loss loss = {view_of(self, lost), lost->cause};
    for (uint32_t actor = 0; actor < LZ_STATEFUL_ACTORS; actor++) {
        if (self->owners[actor] == lost) {
            self->owners[actor] = NULL;
            self->is_broken = true;
        }
    }
    lz_dispatch_reclaim(self, lost);
    if (!lost->hello.errands) {
        loss.is_suspect = is_suspect(self, lost, loss.worker.shards != 0);
        self->setup.on_loss(self->setup.context, &loss);
    }
}

// Returns whether a worker that has asked to leave now has nothing left to do.
static bool see_off(lz_dispatcher *self, lz_attendee *leaver)
{
    bool is_free = leaver->given.jobs.count == 0 && lz_dispatch_shards(self, leaver) == 0 &&
                   (!leaver->has_joined || lz_dispatch_is_relieved(self, leaver));
    if (is_free) {
        lz_dispatch_send(self, leaver, LZ_FRAME_BYE, NULL);
        log_change(self, leaver, "has left");
    } else if (count_crew(self, &leaver->hello, false) == 0 &&
               self->now_ms - leaver->leaving_since_ms >= RELIEF_MS) {
        lz_dispatch_send(self, leaver, LZ_FRAME_BYE, NULL);
        lz_dispatch_lose(leaver, LZ_WENT_HOME);
    }
    return is_free;
}

static void call_the_roll(lz_dispatcher *self, int64_t listened_ms)
{
    for (uint32_t i = 0; i < self->attendees.count;) {
        lz_attendee *each = self->attendees.items[i];
        if (each->silent_ms > self->setup.patience_ms) {
            lz_dispatch_lose(each, LZ_FROZE);
        }
        each->silent_ms += listened_ms;
        bool has_left = each->is_leaving && !each->is_lost && see_off(self, each);
        if (!has_left && !each->is_lost) {
            i++;
            continue;
        }
        LZ_REMOVE(&self->attendees, i);
        if (!has_left) {
            bury(self, each);
        }
        lz_attendee_free(each);
    }
}

bool lz_dispatcher_pump(lz_dispatcher *self)
{
    lz_carrier *carrier = self->setup.carrier;
    int64_t passed_ms = carrier->now_ms(carrier) - self->now_ms;
    self->now_ms += passed_ms;
    lz_dispatcher_flush(self);
    for (int i = 0;
         i < FRAMES_IN_A_PUMP && carrier->receive(carrier, &self->address, &self->incoming); i++) {
        handle_incoming(self);
    }
    if (self->now_ms >= self->ping_at_ms) {
        ping_all(self);
    }
    call_the_roll(self, passed_ms < LISTENING_MS ? passed_ms : 0);
    lz_dispatcher_flush(self);
    return !self->is_broken && self->failure.count == 0;
}

static bool is_staffed(const lz_dispatcher *self, const uint32_t *wanted)
{
    bool staffed = true;
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        uint32_t least = wanted != NULL ? wanted[service] : 1;
        bool needs_errands = wanted != NULL && lz_service_is_pool(service);
        staffed &=
            count_crew(self, &(lz_hello){service}, true) >= least &&
            (!needs_errands || count_crew(self, &(lz_hello){service, .errands = 1}, true) > 0);
    }
    return staffed;
}

bool lz_dispatcher_gather(lz_dispatcher *self, const uint32_t *wanted)
{
    int64_t began_ms = self->setup.carrier->now_ms(self->setup.carrier);
    self->ping_at_ms = 0; // Others may have died with the one that ended the last epoch.
    while (lz_dispatcher_pump(self) && !is_staffed(self, wanted)) {
        lz_dispatch_wait(self, began_ms);
    }
    return self->failure.count == 0;
}

void lz_dispatcher_missing(const lz_dispatcher *self, lz_text *names)
{
    const char *comma = "";
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        bool is_there = false;
        for (uint32_t i = 0; i < self->attendees.count; i++) {
            is_there |= is_same_crew(&self->attendees.items[i]->hello, &(lz_hello){service});
        }
        if (!is_there) {
            lz_text_printf(names, "%s%s", comma, lz_service_name(service));
            comma = ", ";
        }
    }
}

void lz_dispatcher_processes(const lz_dispatcher *self, lz_process_visitor *visit, void *context)
{
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        for (uint32_t i = 0; i < self->attendees.count; i++) {
            const lz_attendee *each = self->attendees.items[i];
            if (is_same_crew(&each->hello, &(lz_hello){service})) {
                lz_worker_view view = view_of(self, each);
                visit(context, &view);
            }
        }
    }
}
