// Which worker holds which shard. A shard moves as its snapshot, so the run cannot tell.
#include "bus/dispatch/state.h"

enum {
    WINDOW_MS = 5000, // Costs are measured over this long.
    MOVES_AT_ONCE = 8,
    // Once settled, shards move only if the busiest worker has both this share more to do than the
    // idlest, and this many more microseconds of work in each second.
    TOLERATED_PERCENT = 25,
    TOLERATED_US = 20000,
    IDLE_COST_US = 200, // So that shards with nothing to do are shared out too.
};

typedef struct burden {
    lz_attendee *attendee;
    uint64_t weight;
} burden;

typedef struct scales {
    uint32_t first; // The service's actors.
    uint32_t end;
    uint64_t
        base; // Added to each cost, since what a shard will do is only partly what it has done.
    burden lightest;
    burden heaviest;
} scales;

uint64_t lz_dispatch_shards(const lz_dispatcher *self, const lz_attendee *attendee)
{
    lz_service service = attendee->hello.service;
    uint64_t shards = 0;
    for (uint32_t i = 0; !lz_service_is_pool(service) && i < lz_actor_count(service); i++) {
        shards |= (uint64_t)(self->owners[lz_first_actor(service) + i] == attendee) << i;
    }
    return shards;
}

static scales weigh(const lz_dispatcher *self, lz_service service)
{
    scales found = {lz_first_actor(service), lz_first_actor(service) + lz_actor_count(service)};
    for (uint32_t actor = found.first; actor < found.end; actor++) {
        found.base += self->costs[actor];
    }
    found.base = found.base / LZ_SHARDS / 2 + IDLE_COST_US;
    for (uint32_t i = 0; i < self->attendees.count; i++) {
        burden each = {self->attendees.items[i]};
        if (!lz_attendee_serves(each.attendee, service)) {
            continue;
        }
        for (uint32_t actor = found.first; actor < found.end; actor++) {
            each.weight +=
                self->owners[actor] == each.attendee ? found.base + self->costs[actor] : 0;
        }
        if (found.lightest.attendee == NULL || each.weight < found.lightest.weight) {
            found.lightest = each;
        }
        if (each.weight >= found.heaviest.weight) {
            found.heaviest = each;
        }
    }
    return found;
}

void lz_dispatch_deal(lz_dispatcher *self)
{
    for (uint32_t actor = 0; actor < LZ_STATEFUL_ACTORS; actor++) {
        self->owners[actor] = weigh(self, lz_actor_service(actor)).lightest.attendee;
        self->is_broken |= self->owners[actor] == NULL;
    }
}

// A leaving worker's shard, or else the one whose move evens the load best, or LZ_NONE.
static uint32_t choose_shard(const lz_dispatcher *self, const scales *now, bool is_unsettled)
{
    uint64_t gap = now->heaviest.weight - now->lightest.weight;
    bool matters = is_unsettled ||
                   (gap > TOLERATED_US && gap * 100 > now->heaviest.weight * TOLERATED_PERCENT);
    uint32_t chosen = LZ_NONE;
    uint64_t best_gap = gap;
    for (uint32_t actor = now->first; now->lightest.attendee != NULL && actor < now->end; actor++) {
        if (self->owners[actor]->is_leaving) {
            return actor;
        }
        uint64_t shift = 2 * (now->base + self->costs[actor]);
        uint64_t new_gap = shift > gap ? shift - gap : gap - shift;
        if (matters && self->owners[actor] == now->heaviest.attendee && new_gap < best_gap) {
            chosen = actor;
            best_gap = new_gap;
        }
    }
    return chosen;
}

static bool perform(lz_dispatcher *self, lz_job_kind kind, uint32_t actor)
{
    self->move.header = (lz_job_header){kind, actor};
    self->transport.submit(&self->transport, &self->move);
    return self->transport.await(&self->transport, &self->move) && !self->is_broken;
}

// Workers come and go while it waits, so the new owner is chosen once the snapshot is here.
static bool move_shard(lz_dispatcher *self, uint32_t actor)
{
    self->move.input.count = 0;
    if (!perform(self, LZ_JOB_SNAPSHOT, actor)) {
        return false;
    }
    lz_attendee *heir = weigh(self, lz_actor_service(actor)).lightest.attendee;
    if (heir == NULL) {
        return true;
    }
    lz_dispatch_give(self, self->owners[actor], &(lz_job){{LZ_JOB_DISMISS, actor}}, NULL);
    self->owners[actor] = heir;
    lz_words snapshot = self->move.output;
    self->move.output = self->move.input;
    self->move.input = snapshot;
    bool moved = perform(self, LZ_JOB_RESTORE, actor);
    self->is_broken |= moved && self->move.result.failed;
    return moved && !self->is_broken;
}

// Returns whether it is time to look at the new costs.
static bool close_window(lz_dispatcher *self)
{
    uint64_t length_ms = (uint64_t)(self->now_ms - self->window_began_ms);
    if (length_ms < WINDOW_MS) {
        return false;
    }
    self->window_began_ms = self->now_ms;
    for (uint32_t actor = 0; actor < LZ_STATEFUL_ACTORS; actor++) {
        self->costs[actor] = (self->costs[actor] + self->spent_us[actor] * 1000 / length_ms) / 2;
        self->spent_us[actor] = 0;
    }
    for (uint32_t i = 0; i < self->attendees.count; i++) {
        lz_attendee *each = self->attendees.items[i];
        each->load =
            each->spent_us < length_ms * 1000 ? (uint32_t)(each->spent_us / length_ms) : 1000;
        each->spent_us = 0;
    }
    return true;
}

bool lz_dispatcher_balance(lz_dispatcher *self)
{
    bool has_new_costs = close_window(self);
    bool is_well = !self->is_broken && self->failure.count == 0;
    uint32_t moves = 0;
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        while (is_well && !lz_service_is_pool(service) && moves < MOVES_AT_ONCE &&
               (has_new_costs || self->is_unsettled[service])) {
            scales now = weigh(self, service);
            uint32_t actor = choose_shard(self, &now, self->is_unsettled[service]);
            if (actor == LZ_NONE) {
                self->is_unsettled[service] = false;
                break;
            }
            is_well = move_shard(self, actor);
            moves++;
        }
    }
    if (is_well && moves > 0) {
        lz_job_free(&self->move);
    }
    return is_well;
}
