#include "stage/meter.h"

#include "bus/clock.h"
#include "bus/roster.h"
#include "wire/reply.h"

void lz_meter_count_event(lz_meter *meter, const lz_event *event)
{
    meter->running.events[event->kind]++;
    // A reason on `started` means that the act never got under way.
    meter->running.acts +=
        event->kind == LZ_EVENT_ACTION && event->status == LZ_STARTED && event->text[0] == '\0';
}

static void count_step(lz_meter_totals *totals, const lz_job *job)
{
    lz_service sender = lz_actor_service(job->header.actor);
    lz_reader letters = lz_reader_over(job->output.items, job->output.count);
    totals->services[sender].words += job->output.count;
    for (lz_mail mail; lz_mail_next(&letters, &mail);) {
        totals->services[sender].letters++;
        totals->letters[mail.kind]++;
        if (sender == LZ_PERCEPTION) {
            totals->percepts += lz_mail_service(mail.kind) == LZ_MIND;
        }
    }
    for (int kind = 0; kind < LZ_TALLY_KINDS; kind++) {
        totals->tallies[kind] += job->result.tally.of[kind];
    }
}

static void charge(lz_meter *meter, const lz_job *job, int64_t since_us)
{
    int64_t *account = job->header.kind == LZ_JOB_STEP
                           ? &meter->running.services[lz_actor_service(job->header.actor)].waited_us
                           : &meter->running.snapshots_us;
    *account += lz_clock_us() - since_us;
}

static void submit(lz_transport *transport, lz_job *job)
{
    lz_meter *meter = (lz_meter *)transport;
    int64_t began_us = lz_clock_us();
    meter->inner->submit(meter->inner, job);
    charge(meter, job, began_us);
}

static bool await(lz_transport *transport, lz_job *job)
{
    lz_meter *meter = (lz_meter *)transport;
    if (!job->done) {
        int64_t began_us = lz_clock_us();
        meter->inner->await(meter->inner, job);
        charge(meter, job, began_us);
    }
    if (job->done && job->header.kind == LZ_JOB_STEP) {
        count_step(&meter->running, job);
    }
    return job->done;
}

lz_transport *lz_meter_wrap(lz_meter *meter, lz_transport *inner)
{
    meter->transport = (lz_transport){submit, await};
    meter->inner = inner;
    return &meter->transport;
}

void lz_meter_lap(lz_meter *meter)
{
    int64_t now_us = lz_clock_us();
    lz_meter_totals *totals = &meter->running;
    if (meter->lap_began_us != 0) {
        int64_t busy_us = now_us - meter->lap_began_us - meter->rested_us;
        meter->tick_us[totals->ticks++ % LZ_METER_TICKS_KEPT] =
            busy_us < UINT32_MAX ? (uint32_t)busy_us : UINT32_MAX;
        totals->busy_us += busy_us;
        totals->elapsed_us += now_us - meter->lap_began_us;
        totals->bus = meter->bus != NULL ? *meter->bus : (lz_traffic){0};
        totals->feed = meter->feed != NULL ? *meter->feed : (lz_traffic){0};
        meter->settled = *totals;
    }
    meter->lap_began_us = now_us;
    meter->rested_us = 0;
}

void lz_meter_rested(lz_meter *meter, int64_t since_us)
{
    meter->rested_us += lz_clock_us() - since_us;
}

static void put(json_t *map, const char *key, uint64_t count)
{
    json_object_set_new(map, key, json_integer((json_int_t)count));
}

static void describe_work(json_t *reply, const lz_meter_totals *totals)
{
    json_t *counts = lz_document_put_map(reply, "counts");
    put(counts, "moves", totals->events[LZ_EVENT_MOVE]);
    put(counts, "percepts", totals->percepts);
    put(counts, "acts", totals->acts);
    put(counts, "arguments", totals->letters[LZ_MAIL_VERDICT]);
    put(counts, "plans", totals->letters[LZ_MAIL_PLAN]);
    put(counts, "recalls", totals->tallies[LZ_TALLY_RECALLS]);
    json_t *misses = lz_document_put_map(reply, "cache_misses");
    put(misses, "arguments", totals->tallies[LZ_TALLY_ARGUMENT_MISSES]);
    put(misses, "plans", totals->tallies[LZ_TALLY_PLAN_MISSES]);
    json_t *events = lz_document_put_map(reply, "events");
    for (lz_event_kind kind = 0; kind < LZ_EVENT_KINDS; kind++) {
        put(events, lz_event_kind_name(kind), totals->events[kind]);
    }
}

static void describe_traffic(json_t *map, const lz_traffic *traffic)
{
    put(map, "frames", traffic->frames);
    put(map, "bytes", traffic->bytes);
}

static void describe_costs(json_t *reply, const lz_meter_totals *totals)
{
    put(reply, "elapsed_us", (uint64_t)totals->elapsed_us);
    put(reply, "busy_us", (uint64_t)totals->busy_us);
    put(reply, "snapshots_us", (uint64_t)totals->snapshots_us);
    json_t *services = lz_document_put_map(reply, "services");
    for (lz_service service = LZ_WORLD; service < LZ_STAGE; service++) {
        json_t *each = lz_document_put_map(services, lz_service_name(service));
        put(each, "waited_us", (uint64_t)totals->services[service].waited_us);
        put(each, "letters", totals->services[service].letters);
        put(each, "bytes", totals->services[service].words * sizeof(uint32_t));
    }
    describe_traffic(lz_document_put_map(reply, "bus"), &totals->bus);
    describe_traffic(lz_document_put_map(reply, "feed"), &totals->feed);
}

static json_t *list_tick_times(const lz_meter *meter, uint64_t since)
{
    uint64_t end = meter->settled.ticks;
    uint64_t oldest = end > LZ_METER_TICKS_KEPT ? end - LZ_METER_TICKS_KEPT : 0;
    json_t *times = json_array();
    for (uint64_t tick = since > oldest ? since : oldest; tick < end; tick++) {
        json_array_append_new(times, json_integer(meter->tick_us[tick % LZ_METER_TICKS_KEPT]));
    }
    return times;
}

static uint32_t count_named_minds(const lz_story *story)
{
    uint32_t minds = 0;
    for (uint32_t object = 0; object < story->named_objects; object++) {
        minds += lz_story_role(story, object) != NULL;
    }
    return minds;
}

json_t *lz_meter_answer(const lz_meter *meter, const lz_story *story, const json_t *request)
{
    const json_t *since = json_object_get(request, "since");
    if (since != NULL && (!json_is_integer(since) || json_integer_value(since) < 0)) {
        return lz_reply_error("bad_request", "'since' must be the 'ticks' of an earlier reply");
    }
    json_t *reply = lz_reply_ok();
    put(reply, "crowd", story->first_spare - story->first_member);
    put(reply, "named", count_named_minds(story));
    put(reply, "ticks", meter->settled.ticks);
    describe_work(reply, &meter->settled);
    describe_costs(reply, &meter->settled);
    if (since != NULL) {
        json_object_set_new(reply, "tick_us",
                            list_tick_times(meter, (uint64_t)json_integer_value(since)));
    }
    return reply;
}
