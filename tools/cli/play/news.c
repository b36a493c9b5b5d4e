// Following the feed. Events, replies and the cluster's exit come by three ways and in any order,
// and the player is shown every event all the same.
#include "../client.h"
#include "seat.h"

#include <poll.h>
#include <string.h>

enum {
    LAST_EVENTS_MS = 1000 // How long after the cluster's exit its events may still come.
};

// Keeps events without showing them, as an act's end may come before the reply that gives its id.
static void hear(lz_seat *seat, long patience_ms)
{
    zmq_pollitem_t item = {seat->feed, 0, ZMQ_POLLIN};
    while (seat->feed != NULL && !seat->has_heard_all && zmq_poll(&item, 1, patience_ms) > 0) {
        json_t *event = lz_message_take(seat->feed);
        seat->has_heard_all = strcmp(lz_document_text(event, "kind"), "end") == 0;
        json_array_append_new(seat->heard, event);
    }
}

bool lz_seat_goes_on(void *seat)
{
    lz_seat *self = seat;
    bool is_running = self->cluster.log < 0 || lz_cluster_watch(&self->cluster, 0);
    if (poll(&(struct pollfd){self->stop_signal, POLLIN}, 1, 0) != 0) {
        return false;
    }
    hear(self, is_running ? 0 : LAST_EVENTS_MS);
    self->has_heard_all |= !is_running;
    return !self->has_heard_all;
}

void lz_seat_catch_up(lz_seat *seat)
{
    for (bool more = true; more;) {
        json_t *reply = lz_seat_ask(seat, json_pack("{sssIso}", "type", "since", "seq", seat->seq,
                                                    "topics", lz_seat_topics(seat)));
        const json_t *events = json_object_get(reply, "events");
        for (size_t i = 0; i < json_array_size(events); i++) {
            lz_seat_show(seat, json_array_get(events, i));
        }
        more = json_is_true(json_object_get(reply, "more"));
        json_decref(reply);
    }
}

// Events may have passed before the subscription arrived, and the first to come shows that it has.
static void show_heard(lz_seat *seat)
{
    if (!seat->is_subscribed && json_array_size(seat->heard) > 0) {
        seat->is_subscribed = true;
        lz_seat_catch_up(seat);
    }
    for (size_t i = 0; i < json_array_size(seat->heard); i++) {
        lz_seat_show(seat, json_array_get(seat->heard, i));
    }
    json_array_clear(seat->heard);
}

void lz_seat_keep_up(lz_seat *seat)
{
    bool was_waiting = seat->awaited != 0;
    bool goes_on = lz_seat_goes_on(seat);
    show_heard(seat);
    if (goes_on && was_waiting && seat->awaited == 0) {
        lz_seat_catch_up(seat); // The rest of the act's tick, which may end the story.
        goes_on = lz_seat_goes_on(seat);
        show_heard(seat);
    }
    seat->is_over |= !goes_on;
}
