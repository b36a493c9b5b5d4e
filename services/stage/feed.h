// Publishes numbered events by topic. It drops what a slow subscriber has no room for, and spends
// nothing on events that nobody has asked for.
#pragma once

#include "bus/guard.h"
#include "bus/traffic.h"
#include "wire/event.h"

#include <jansson.h>

typedef struct lz_feed lz_feed;

typedef struct lz_feed_setup {
    const char *endpoint;
    lz_guard *guard;     // Or NULL. It must outlive the feed.
    const char *players; // Or NULL. The tcp endpoint of the first of the players' own feeds.
} lz_feed_setup;

/// Returns NULL after reporting if it cannot bind.
lz_feed *lz_feed_create(void *context, const lz_feed_setup *setup, lz_diags *diags);
void lz_feed_destroy(lz_feed **feed);

const lz_bound *lz_feed_socket(const lz_feed *feed);

/// The events published, each counted once however many subscribe to it.
const lz_traffic *lz_feed_traffic(const lz_feed *feed);

/// Takes note of the subscriptions that have come and gone. It never waits.
void lz_feed_update(lz_feed *feed);

/// Adds to a reply to `status` the caller's `feed`, and how many `topics` are subscribed to there.
void lz_feed_describe(lz_feed *feed, const lz_caller *caller, json_t *status);

/// For a run that carries on: says how many events it has had already.
void lz_feed_number_from(lz_feed *feed, uint64_t events);

void lz_feed_publish(lz_feed *feed, const lz_story *story, uint32_t tick, const lz_event *event);
